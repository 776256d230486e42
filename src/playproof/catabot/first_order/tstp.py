"""A TSTP refutation as a winning play. Nothing in the file is believed.

`footing` finds catabots for the clauses that the proof starts from, and `inferring` redoes each
inference. A step that does not come out so is a gap: the machine tries to prove it from its
parents, with a fixed amount of work, and the steps that it adds are reported as its own.
"""

from collections.abc import Iterator
from itertools import combinations, product

from playproof.base.budget import Budget
from playproof.base.clock import check_time
from playproof.base.errors import Diagnostic, IllegalMove
from playproof.base.source import Source
from playproof.catabot.first_order.aligning import translated
from playproof.catabot.first_order.board import Catabot
from playproof.catabot.first_order.following import Start, follow, freezing
from playproof.catabot.first_order.footing import Footing
from playproof.catabot.first_order.game import FirstOrderGame
from playproof.catabot.first_order.inferring import redo
from playproof.catabot.first_order.lifting import Lifter
from playproof.catabot.first_order.moves import Move, derive
from playproof.catabot.first_order.search.portfolio import search
from playproof.catabot.first_order.tstp_rules import Proved
from playproof.catabot.followed import GAP, UNFOUNDED, Followed
from playproof.catabot.kernel.first_order.clause_form import ClauseForm
from playproof.catabot.kernel.first_order.clausification import check_clause_form
from playproof.catabot.kernel.first_order.inferences import variables_of
from playproof.logic.clauses import Clause, arguments, normalized
from playproof.logic.subsumption import subsumer
from playproof.logic.terms import App, functions
from playproof.logic.tstp import Refutation, TstpStep

_WORK_ON_A_GAP = 30_000
_POLISH = 200
_OUR_RULES = ("resolution", "paramodulation", "factoring", "instantiation")


def play_of_tstp(game: FirstOrderGame, source: Source) -> list[str]:
    """The moves of `replay_tstp`, which fit this very game."""
    return replay_tstp(game, source).moves


def replay_tstp(game: FirstOrderGame, source: Source, *, extend: bool = False) -> Followed:
    """Follow a proof. Raises InputError at the first step that is needed and does not follow.

    With `extend`, the result may be for a game of the same problem that has further catabots: the
    clauses that the other prover made of its formulas, and those of that prover's definitions.
    """
    proof = Refutation(source)
    footing = Footing(game.board, proof, extend=extend)
    if footing.form is not game.board.form:
        check_clause_form(footing.form)
        game = FirstOrderGame(footing.form, assisted=game.assisted)
    follower = _Follower(game, proof, footing)
    for step in footing.needed:
        check_time()
        follower.take(step)
    state = follower.lifter.state
    assert state.winner is not None
    added = follower.machine_made.intersection(state.ancestry(state.winner))
    moves = game.proof(state).moves()
    return Followed(game, moves, tuple(follower.gaps), sum(map(state.is_scored, added)))


class _Follower:
    def __init__(self, game: FirstOrderGame, proof: Refutation, footing: Footing) -> None:
        self.lifter = Lifter(game, game.start())
        self.gaps: list[Diagnostic] = []
        self.machine_made: set[int] = set()
        self._game, self._proof, self._footing = game, proof, footing
        self._proved: dict[str, Proved] = {}

    def take(self, step: TstpStep) -> None:
        clause = normalized(translated(step.clause or (), self._footing.glossary))
        parents = self._footing.clause_parents(step)
        try:
            number = self._inferred(step, clause, parents) if parents else self._given(step)
        except IllegalMove as error:
            raise self._proof.error(step, f"cannot be played: {error}") from None
        if number is None:
            number = self._filled(step, clause, parents)
        catabot = self.lifter.copy(number)
        instance = subsumer(catabot.blocks, clause)
        if instance is None:
            raise self._proof.error(step, "is too large to be followed")
        self._proved[step.name] = Proved(clause, self.lifter.tidy(catabot.under(instance)))

    def _number(self, clause: Clause) -> int:
        known = self.lifter.known(clause)
        assert known is not None
        return known.number

    def _given(self, step: TstpStep) -> int | None:
        catabot = self._footing.catabots.get(step.name)
        if catabot is not None:
            return self._number(catabot)
        if not step.parents:
            raise self._proof.error(step, UNFOUNDED)
        if stranger := self._footing.foreign_input(step):
            raise self._proof.error(stranger, "is not a formula of the problem")
        return None

    def _inferred(self, step: TstpStep, clause: Clause, parents: list[str]) -> int | None:
        if self._footing.cited_definitions(step):
            return None
        if len(step.inferences) == 1 and step.inferences[0].rule in _OUR_RULES:
            number = self._by_one_move(clause, [self._proved[p].copy.number for p in parents])
            if number is not None:
                return number
        copy = redo(self.lifter, self._proved[parents[0]], step.inferences, self._proved, clause)
        return None if copy is None else copy.number

    def _by_one_move(self, clause: Clause, parents: list[int]) -> int | None:
        """Our own proofs come back move for move. An assisted move is made by hand if need be."""
        state, board = self.lifter.state, self._game.board
        for move in self._moves(parents) if len(parents) <= 2 else ():
            child = normalized(derive(move, state.parents(move), board.tray))
            if child == clause:
                after = state._replace(catabots=state.catabots.plus(Catabot(child, move)))
                starts = {parent: self.lifter.copy(parent) for parent in move.parents}
                return follow(self.lifter, board, after, len(state.catabots), starts).number
        return None

    def _moves(self, parents: list[int]) -> Iterator[Move]:
        state, pair = self.lifter.state, (parents[0], parents[-1])
        for verb, who in product(("mate", "swap"), (pair, pair[::-1])):
            yield from self._game.ways(state, Move(verb, who), assisted=True, at_tanks=True)
        if len(parents) == 1:
            yield from self._game.ways(state, Move("factor", pair[:1]), assisted=True)
            variables = range(len(variables_of(state.catabots[pair[0]].clause)))
            drops = product(variables, range(len(self._game.board.tray)))
            yield from (Move("drop", pair[:1], details) for details in drops)
            yield from (Move("pipe", pair[:1], details) for details in combinations(variables, 2))

    def _filled(self, step: TstpStep, clause: Clause, parents: list[str]) -> int:
        numbers = [self._proved[name].copy.number for name in parents]
        numbers += map(self._number, self._footing.clauses_defining(step))
        numbers += self._distinctness(parents)
        before = len(self.lifter.state.catabots)
        number = self._searched(clause, numbers or list(range(len(self._game.board.givens))))
        if number is None:
            check_time()
            origin = "its parents" if parents else "the problem's catabots"
            raise self._proof.error(step, f"cannot be derived from {origin}")
        self.gaps.append(self._proof.warning(step, GAP))
        self.machine_made.update(range(before, len(self.lifter.state.catabots)))
        return number

    def _distinctness(self, parents: list[str]) -> list[int]:
        """The givens that tell these clauses' distinct objects apart, which provers never cite."""
        terms = (term for name in parents for term in arguments(self._proved[name].clause))
        objects = {App(symbol) for symbol, _ in functions(terms) if symbol.startswith('"')}
        return [
            number
            for number, given in enumerate(self._game.board.givens if objects else ())
            if len(given) == 1 and given[0].is_equation and objects.issuperset(given[0].args)
        ]

    def _searched(self, clause: Clause, parents: list[int]) -> int | None:
        premises = [self.lifter.copy(number) for number in parents]
        denials = [(literal.negated().under(freezing(clause, 0)),) for literal in clause]
        goals = range(len(premises), len(premises) + len(denials))
        form = ClauseForm.of_clauses([*(each.blocks for each in premises), *denials], goals=goals)
        level = FirstOrderGame(form)
        won = search(level, level.start(), Budget(None), budget=_WORK_ON_A_GAP, polish=_POLISH).won
        if won is None or won.winner is None:
            return None
        starts: dict[int, Start] = {**dict(enumerate(premises)), **dict.fromkeys(goals)}
        try:
            return follow(self.lifter, level.board, won, won.winner, starts).number
        except IllegalMove:
            return None
