"""An open first-order problem.

A proposal is a clause to derive: a lemma, or the denial of a case. Its levels assume that it is
false of some new constants, and lifting brings its literals back into whatever was bred.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from playproof.base.budget import Budget
from playproof.base.errors import IllegalMove, PlayproofError
from playproof.base.stored import Field, Json
from playproof.catabot.effort import Effort
from playproof.catabot.first_order import breeding, player, views
from playproof.catabot.first_order.board import State
from playproof.catabot.first_order.cutting import choices
from playproof.catabot.first_order.disguise import relabelled
from playproof.catabot.first_order.following import freezing
from playproof.catabot.first_order.game import FirstOrderGame
from playproof.catabot.first_order.pool import MAX_SIZE, Pool
from playproof.catabot.first_order.search.guidance import guided_searches
from playproof.catabot.first_order.search.portfolio import Portfolio, given_inputs, search
from playproof.catabot.first_order.search.replay import replay as make_moves
from playproof.catabot.first_order.search.signature import decode_clause
from playproof.catabot.first_order.usefulness import Profile, is_news, size
from playproof.catabot.kernel.first_order.clause_form import ClauseForm
from playproof.catabot.kernel.first_order.inferences import variables_of
from playproof.catabot.open_problems import WHOLE, Handout, OpenProblem
from playproof.catabot.pools import MACHINE, Contribution
from playproof.catabot.protocols import AnyGame
from playproof.catabot.records import Level
from playproof.catabot.replaying import replay
from playproof.logic.clauses import Clause, arguments, clause_from_json, clause_to_json, normalized
from playproof.logic.terms import functions

_HARVEST = 4  # clauses that are kept of each of the machine's searches, in each round
_MOST_STEPS_HARVESTED = 40  # for one such clause
_SHARE_OF_PROPOSALS = 0.25
_PROPOSALS_REMEMBERED = 200
_RECENT = 20  # clauses of the pool, around which levels are drawn


class Proposal(NamedTuple):
    clause: Clause
    player: str
    is_case: bool

    def denial(self) -> list[Clause]:
        return [(literal.negated().under(freezing(self.clause, 0)),) for literal in self.clause]


class OpenFirstOrder(OpenProblem[FirstOrderGame]):
    def __init__(self, game: FirstOrderGame, seed: int) -> None:
        super().__init__(game, seed)
        self.pool = Pool(game)
        self._proposals: list[Proposal] = []
        self._portfolio: Portfolio | None = None
        self._notice_win()

    @property
    def share_closed(self) -> float:
        """Proposed splits are independent, so each halves the rest once one of its cases closes."""
        if self.status == "proved":
            return 1.0
        cases = [each for each in self._proposals if each.is_case]
        return 1 - 0.5 ** sum(not self._is_open(case) for case in cases)

    @property
    def pool_size(self) -> int:
        return len(self.pool.kept)

    @property
    def open_proposals(self) -> int:
        return sum(map(self._is_open, self._proposals))

    def _is_open(self, proposal: Proposal) -> bool:
        return is_news(proposal.clause, self.pool.known())

    # Plays

    def add_whole_play(self, game: AnyGame, moves: Sequence[str], player: str) -> Contribution:
        if not isinstance(game, FirstOrderGame):
            raise PlayproofError("this is a play of another problem")
        ours, theirs = set(self.game.board.givens), set(game.board.givens)
        same = game.board.form.problem.statements == self.game.board.form.problem.statements
        if not (same or theirs <= ours):
            raise PlayproofError("this is a play of another problem")
        if ours < theirs:
            self._widen(FirstOrderGame(game.board.form))
        state = replay(game, moves)
        return Contribution(state.winner is not None, self._absorb(game, state, (), player))

    def _widen(self, game: FirstOrderGame) -> None:
        """Move to a game of the same problem that has further clauses, such as those of E."""
        old, self.game, self.pool = self.pool, game, Pool(game)
        lifted = self.pool.lift(old.game, old.state, (), MACHINE)
        for there, here in lifted.items():
            self.pool.makers[here] = old.makers[there]
        self._keep(lifted[number] for number in old.kept if number in lifted)

    def _whole(self) -> Handout:
        clauses = self.game.board.givens
        game = FirstOrderGame(ClauseForm.of_clauses(relabelled(clauses)))
        level = Level(WHOLE, game.kind, game.setup(), confirmed=False)
        return Handout(level, _origin(clauses, (), None, ()))

    def _lift(self, handout: Handout, moves: Sequence[str], player: str) -> Contribution:
        shown = FirstOrderGame.from_setup(Field(handout.level.setup, "setup"))
        won = replay(shown, moves).winner is not None
        game, assumed = _own_game(handout), Field(handout.origin, "origin")["assumed"].integers()
        return Contribution(won, self._absorb(game, replay(game, moves), assumed, player))

    def _absorb(
        self, game: FirstOrderGame, state: State, assumed: Sequence[int], player: str
    ) -> tuple[int, ...]:
        if self.status != "open":
            return ()
        lifted = self.pool.lift(game, state, assumed, player)
        kept = self._keep(dict.fromkeys(lifted.values()))
        self._notice_win()
        first = {here: there for there, here in reversed(lifted.items())}
        return tuple(sorted(first[number] - len(game.board.clauses) for number in kept))

    def _keep(self, candidates: Iterable[int]) -> set[int]:
        on_offer = (_clauses(origin) for origin in self._origins())
        pinned = {normalized(clause) for clauses in on_offer for clause in clauses}
        return self.pool.keep(candidates, pinned)

    def _notice_win(self, prover: str = "builtin") -> None:
        if self.pool.state.winner is not None:
            solution = player.proved(self.game, self.pool.state, Effort(Budget(0)))
            self._prove(solution._replace(prover=prover))

    # The machine

    def search(self, effort: Effort) -> None:
        if self.status != "open":
            return
        pool = self.pool
        sizes = {number: profile.size for number, profile in pool.kept.items()}
        guided = guided_searches(given_inputs(self.game), pool.state, sizes, pool.by_players())
        self._portfolio = Portfolio(self.game, pool.state, guided)
        outcome = player.race(self._portfolio, effort, list(pool.kept))
        if outcome.won:
            if outcome.game:  # which happens only while the pool is empty
                self._widen(outcome.game)
            self.pool.extend(outcome.won, MACHINE)
            self._notice_win(outcome.prover)
        else:
            self.solution = player.without_proof(self.game.board.form.problem, outcome)

    def _work(self, effort: Effort) -> None:
        # A proposal that a level can close is left to players.
        closable = [each["proposal"] for each in self._origins() if not each["answer"]]
        hard = [p for p in self._proposals if clause_to_json(p.clause) not in closable]
        if hard := list(filter(self._is_open, hard)):
            share = Budget(effort.budget.left() * _SHARE_OF_PROPOSALS)
            self._try_to_prove(self._chance().choice(hard), share)
        self.search(effort)
        if self.status == "open" and self._portfolio is not None:
            self._harvest(self._portfolio)
        self._portfolio = None

    def _try_to_prove(self, proposal: Proposal, budget: Budget) -> None:
        denial = proposal.denial()
        clauses, assumed = (
            [*denial, *(each.clause for each in self.pool.known())],
            range(len(denial)),
        )
        game = FirstOrderGame(ClauseForm.of_clauses(clauses, goals=assumed))
        if won := search(game, game.start(), budget, polish=0).won:
            self._absorb(game, replay(game, game.proof(won).moves()), assumed, MACHINE)

    def _harvest(self, portfolio: Portfolio) -> None:
        """Keep a few of the smallest clauses of each search, for the next round and for levels."""
        lifter, found = self.pool.lifter(), []
        for saturation in portfolio.saturations:
            cheap = (c for c in breeding.lightest(saturation) if c.steps <= _MOST_STEPS_HARVESTED)
            fresh = (c for c in cheap if is_news(decode_clause(c.literals), self.pool.known()))
            for clause in islice(fresh, _HARVEST):
                with suppress(IllegalMove):
                    found.append(make_moves(clause, lifter).number)
        self.pool.extend(lifter.state, MACHINE)
        self._keep(found)
        self._notice_win()

    # Levels

    def _is_live(self, handout: Handout) -> bool:
        origin, known = Field(handout.origin, "origin"), self.pool.known()
        wanted = origin.get("proposal") or origin["answer"]
        return is_news(clause_from_json(wanted), known)

    def _taken(self) -> list[Profile]:
        """What the machine's own wins of earlier levels breed. A new level must offer more."""
        answers = (Field(each.origin, "origin")["answer"] for each in self._handouts.values())
        return [Profile.of(clause) for clause in map(clause_from_json, answers) if clause]

    def _draw(self, budget: Budget) -> bool:
        goals = [each.clause for each in given_inputs(self.game) if each.goal]
        recent = [profile.clause for profile in self.pool.kept.values()][-_RECENT:]
        chance, known = self._chance(), self.pool.known()
        for seeds in (chance.choice([goals, recent]), [each.clause for each in known]):
            drawn = seeds and breeding.breeding_level(
                known, seeds, (), self._taken(), chance, budget
            )
            if drawn:
                self._offer(drawn.level, _origin(drawn.clauses, (), None, drawn.answer))
                return True
        return False

    def _draw_for_proposals(self, budget: Budget) -> None:
        served = [origin["proposal"] for origin in self._origins()]
        for proposal in reversed(self._proposals):
            if clause_to_json(proposal.clause) in served or not self._is_open(proposal):
                continue
            known, denial = self.pool.known(), proposal.denial()
            drawn = breeding.closing_level(known, denial, budget) or breeding.breeding_level(
                known, (), denial, self._taken(), self._chance(), budget
            )
            if drawn:
                assumed = [place for place, each in enumerate(drawn.clauses) if each in denial]
                self._offer(drawn.level, _origin(drawn.clauses, assumed, proposal, drawn.answer))

    # Proposals

    def add_proposal(self, clause: Clause, player: str, *, is_case: bool = False) -> None:
        """Ask for a clause over the problem's own symbols."""
        closed = [each for each in self._proposals if not self._is_open(each)]
        if closed and len(self._proposals) >= _PROPOSALS_REMEMBERED:
            self._proposals.remove(closed[0])
        self._proposals.append(Proposal(normalized(clause), player, is_case))

    def _add_lemma(self, handout: Handout, blocks: Field, player: str) -> None:
        clause = self._drawn(handout, blocks.items())
        if not clause:
            raise PlayproofError("a bare head is the whole problem; keep at least one block")
        self._check_is_news(clause)
        self.add_proposal(clause, player)

    def _add_cases(self, handout: Handout, block: Field, player: str) -> None:
        (literal,) = self._drawn(handout, [block])
        if variables_of([literal]):
            raise PlayproofError(
                "a block with a tank does not make two cases; fill its tanks first"
            )
        for case in (literal, literal.negated()):
            self._check_is_news((case,))
        for case in (literal, literal.negated()):
            self.add_proposal((case,), player, is_case=True)

    def _drawn(self, handout: Handout, blocks: Sequence[Field]) -> Clause:
        clause = normalized(views.literals_of(_own_game(handout).board, blocks))
        if size(clause) > MAX_SIZE:
            raise PlayproofError(f"a proposal may have {MAX_SIZE} blocks, bricks and tanks at most")
        if not set(functions(arguments(clause))) <= set(self.game.board.tray):
            raise PlayproofError("that holds a brick which exists only in this level")
        return clause

    def _check_is_news(self, clause: Clause) -> None:
        if not is_news(clause, self.pool.known()):
            raise PlayproofError("that is known already")
        if any(each.clause == clause for each in self._proposals):
            raise PlayproofError("that has been proposed already")

    # Credit and storage

    def _shares(self) -> Counter[str]:
        return self.pool.shares()

    def _proposers(self) -> Iterable[str]:
        clauses = (self.pool.state.catabots[number].clause for number in self.pool.used())
        # A clause that is shorter than the proposal may owe nothing to it.
        used = [Profile.of(clause) for clause in clauses]
        for clause, proposer, _ in self._proposals:
            if not is_news(clause, (each for each in used if len(each.clause) == len(clause))):
                yield proposer

    def _stored_work(self) -> Json:
        proposals = [[clause_to_json(clause), *rest] for clause, *rest in self._proposals]
        return {"pool": self.pool.to_json(), "proposals": proposals}

    def _restore_work(self, field: Field) -> None:
        self.pool.restore(field["pool"])
        for clause, proposer, is_case in (item.items(3) for item in field["proposals"].items()):
            self._proposals.append(
                Proposal(clause_from_json(clause), proposer.text(), is_case.flag())
            )
        self._notice_win()


def _origin(
    clauses: Sequence[Clause], assumed: Sequence[int], proposal: Proposal | None, answer: Clause
) -> Json:
    return {
        "clauses": [clause_to_json(clause) for clause in clauses],
        "choices": choices(clauses) if answer or proposal else 0,
        "assumed": list(assumed),
        "proposal": proposal and clause_to_json(proposal.clause),
        "answer": clause_to_json(answer),
    }


def _clauses(origin: Json) -> list[Clause]:
    return [clause_from_json(item) for item in Field(origin, "origin")["clauses"].items()]


def _own_game(handout: Handout) -> FirstOrderGame:
    """A level in the problem's own symbols. Moves hold no names, so they fit both."""
    return FirstOrderGame(ClauseForm.of_clauses(_clauses(handout.origin)))
