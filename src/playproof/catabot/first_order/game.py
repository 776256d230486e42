"""The first-order catabot game. Every move adds one catabot, and a bare head wins."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product
from typing import Self

from playproof.base.errors import IllegalMove, InvalidCertificate, PlayproofError
from playproof.base.stored import Field, Json
from playproof.catabot.first_order.board import Board, Catabot, State
from playproof.catabot.first_order.manual import shapes_agree
from playproof.catabot.first_order.moves import Move, derive
from playproof.catabot.first_order.options import is_idle_swap, options
from playproof.catabot.first_order.proof import Refutation
from playproof.catabot.first_order.usefulness import Aim
from playproof.catabot.first_order.views import describe
from playproof.catabot.kernel.first_order.clause_form import ClauseForm
from playproof.catabot.kernel.first_order.clausification import check_clause_form
from playproof.catabot.kernel.first_order.inferences import variables_of
from playproof.catabot.trail import Trail
from playproof.catabot.words import listed_moves
from playproof.logic.clauses import Clause, clause_from_json, clause_to_json, normalized

_PLAIN_VERSION, _AIM_VERSION = 1, 2  # of a setup
_MAX_OFFERED = 100  # the newest catabots whose moves a view lists
_MAX_CHOICES = 6


class FirstOrderGame:
    """Assisted play unifies for the player. In manual play, that takes drops and pipes.

    With an `aim`, a catabot that meets it wins as a bare head does.
    """

    kind = "catabot-first-order"

    def __init__(self, form: ClauseForm, *, assisted: bool = True, aim: Aim | None = None) -> None:
        self.board = Board(form)
        self.assisted = assisted
        self.aim = aim

    def setup(self) -> Json:
        """A level's setup has only its catabots. A problem's has the problem too."""
        form, common = (
            self.board.form,
            dict[str, Json](version=_PLAIN_VERSION, assisted=self.assisted),
        )
        if self.aim is not None:
            common |= {"version": _AIM_VERSION, "aim": self.aim.to_json()}
        if not form.problem.name:
            return {**common, "catabots": [clause_to_json(each) for each in self.board.givens]}
        return {**common, "problem": form.problem.to_json(), **form.to_json()}

    @classmethod
    def from_setup(cls, field: Field) -> Self:
        if field["version"].integer() not in (_PLAIN_VERSION, _AIM_VERSION):
            raise field["version"].error(
                f"must be {_PLAIN_VERSION} or {_AIM_VERSION} for this Playproof"
            )
        if field.get("problem") is None:
            form = ClauseForm.of_clauses(map(clause_from_json, field["catabots"].items()))
        else:
            form = ClauseForm.from_json(field["problem"], field)
            try:
                check_clause_form(form)
            except InvalidCertificate as error:
                raise field.error(f"does not fit its problem: {error}") from None
        aim = None if field.get("aim") is None else Aim.from_json(field["aim"])
        return cls(form, assisted=field["assisted"].flag(), aim=aim)

    def start(self) -> State:
        clauses = self.board.clauses
        return State(Trail(map(Catabot, clauses)), clauses.index(()) if () in clauses else None)

    def apply(self, state: State, move: str) -> State:
        return self.make(state, Move.parse(move))

    def make(self, state: State, move: Move) -> State:
        """`apply`, for a move that is already parsed."""
        for number in move.parents:
            if number >= len(state.catabots):
                known = f"they are numbered 0 to {len(state.catabots) - 1}"
                raise IllegalMove(f"there is no catabot {number}: {known}")
        parents = state.parents(move)
        if move.verb == "factor" and not self.assisted:
            raise IllegalMove("in manual play, drop and pipe until two blocks are the same")
        if not move.details:
            move = self._only(state, move)
        child = normalized(derive(move, parents, self.board.tray))
        if not self.assisted and len(parents) == 2 and not shapes_agree(move, parents):
            raise IllegalMove("a tank faces a brick: drop that brick into the tank first")
        winner = len(state.catabots) if state.winner is None and self.wins(child) else state.winner
        return State(state.catabots.plus(Catabot(child, move)), winner)

    def wins(self, clause: Clause) -> bool:
        """Whether breeding this catabot wins."""
        if self.aim is None or not clause:
            return not clause
        return self.aim.verdict(clause, self.board.givens) == "useful"

    def _only(self, state: State, move: Move) -> Move:
        """The one move that a verb and its catabots can mean."""
        found = self.ways(state, move) or self.ways(state, move, assisted=True)
        if not found:
            who = " and ".join(map(str, move.parents))
            noun = "catabot" if len(move.parents) == 1 else "catabots"
            raise IllegalMove(f"no {move.verb} fits {noun} {who}")
        if len(found) > 1:
            listed = ", ".join(f"`{way}`" for way in found[:_MAX_CHOICES])
            raise IllegalMove(f"there are {len(found)} ways to do that; choose, as in {listed}")
        return found[0]

    def ways(
        self, state: State, move: Move, *, assisted: bool = False, at_tanks: bool = False
    ) -> list[Move]:
        """The legal factorings, matings or swaps with the verb and the catabots of `move`."""
        parents = tuple(state.parents(move))
        found = options(move.verb, parents, assisted or self.assisted, at_tanks)
        return [move._replace(details=details) for details in found]

    def moves(self, state: State) -> list[str]:
        """Every legal move, with each mating and each pipe from one end only."""
        everyone = range(len(state.catabots))
        found = [*self._unifying(state, everyone, at_tanks=True)]
        for number, (clause, _) in enumerate(state.catabots):
            networks, bricks = range(len(variables_of(clause))), range(len(self.board.tray))
            found += [Move("drop", (number,), pair) for pair in product(networks, bricks)]
            found += [Move("pipe", (number,), pair) for pair in combinations(networks, 2)]
        return list(map(str, found))

    def _unifying(
        self, state: State, among: Sequence[int], *, at_tanks: bool = False
    ) -> Iterator[Move]:
        signs = {n: {each[:2] for each in state.catabots[n].clause} for n in among}
        for one in among:
            clause = state.catabots[one].clause
            opposites = {(not each.positive, each.predicate) for each in clause}
            balances = [each.args for each in clause if each.is_equation and each.positive]
            swaps = any(at_tanks or left != right for left, right in balances)
            yield from self.ways(state, Move("factor", (one,)))
            for other in among:
                if one <= other and not opposites.isdisjoint(signs[other]):
                    yield from self.ways(state, Move("mate", (one, other)))
                if swaps:
                    yield from self.ways(state, Move("swap", (one, other)), at_tanks=at_tanks)

    def outcome(self, state: State) -> str | None:
        return None if state.winner is None else "won"

    def view(self, state: State) -> dict[str, Json]:
        offered, shown = listed_moves(map(str, self.offers(state))), self._shown(state)
        return {
            "game": "first-order",
            "assisted": self.assisted,
            **describe(self.board, state),
            "moves": offered["moves"],
            "more_moves": offered["more_moves"] or len(shown) > _MAX_OFFERED,
            "steps": self.steps(state),
            "won": state.winner is not None,
            **self._aim_in_view(state),
        }

    def _shown(self, state: State) -> list[int]:
        return [n for n in range(len(state.catabots)) if not self.board.is_reserve(n)]

    def offers(self, state: State) -> Iterator[Move]:
        """The moves that a view lists: the unifying ones, but for those that no win needs."""
        laws = range(len(self.board.givens), len(self.board.clauses))
        for move in self._unifying(state, self._shown(state)[-_MAX_OFFERED:]):
            count = sum(parent in laws for parent in move.parents)
            if move.verb != "swap":
                if count < len(move.parents):
                    yield move
            elif count == 0 and not is_idle_swap(move, state.parents(move)):
                yield move

    def _aim_in_view(self, state: State) -> dict[str, Json]:
        if self.aim is None:
            return {}
        last, move = state.catabots[-1]
        verdict = self.aim.verdict(last, self.board.givens) if move else None
        return {"aim": {"size": self.aim.size, "last": verdict, "winner": state.winner}}

    def pieces(self, state: State) -> int:
        return len(state.catabots)

    def pattern(self, move: str) -> tuple[str, tuple[int, ...]]:
        verb, parents, details = Move.parse(move)
        return " ".join([verb, *["{}"] * len(parents), *map(str, details)]), parents

    def steps(self, state: State) -> int:
        return sum(map(state.is_scored, range(len(self.board.clauses), len(state.catabots))))

    def proof(self, state: State) -> Refutation:
        if state.winner is None:
            raise PlayproofError("this play has no bare head yet, so it is not a proof")
        return Refutation(self.board, state, state.winner)
