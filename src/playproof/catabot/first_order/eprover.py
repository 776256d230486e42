"""The prover E, run beside our own search. Its proofs count only once they have been replayed.

E does best with a problem's own formulas, so it gets those. Where its proof needs clauses of its
own making, E is asked again, with our clauses of only the formulas that it used.

What one strategy misses, another often proves at once. So while E's automatic mode runs, our search
steps aside for a few other strategies, and no more than two cores are ever busy.
"""

import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from typing import Self

from playproof.base.budget import Budget
from playproof.base.errors import LimitReached, PlayproofError
from playproof.base.source import Source
from playproof.catabot.effort import overtime
from playproof.catabot.first_order.board import Board, State
from playproof.catabot.first_order.disguise import relabelled
from playproof.catabot.first_order.e_process import (
    NAME,
    OTHER_STRATEGIES,
    PROVED,
    SATURATED,
    Process,
)
from playproof.catabot.first_order.following import follow
from playproof.catabot.first_order.game import FirstOrderGame
from playproof.catabot.first_order.lifting import Lifter
from playproof.catabot.first_order.search.portfolio import Outcome
from playproof.catabot.first_order.tstp import replay_tstp
from playproof.catabot.kernel.first_order.clause_form import ClauseForm
from playproof.catabot.replaying import replay
from playproof.logic.clauses import Clause
from playproof.logic.tptp_output import tptp_clause, tptp_formula, tptp_name

_SECONDS_ON_A_SECOND_RUN = 1.0
_OURS_FIRST = 0.3  # of the time, before the other strategies
_SHARE = 0.18  # of the time, for each of them
_LONGEST_SCHEDULE = 30.0  # seconds that these are shares of
_POLL = 0.01  # seconds


class _Clauses:
    """Some catabots of a state as a problem for E, which sees them under plain names."""

    def __init__(self, game: FirstOrderGame, state: State, numbers: Sequence[int]) -> None:
        self._game, self._state, self._numbers = game, state, numbers
        self._clauses = [state.catabots[number].clause for number in numbers]
        self._plain = ClauseForm.of_clauses(relabelled(self._clauses))

    def lines(self) -> Iterator[str]:
        goals = {number for number, given in enumerate(self._game.board.form.givens) if given.goal}
        for number, given in zip(self._numbers, self._plain.givens, strict=True):
            yield _cnf(given.parent, given.literals, is_goal=number in goals)

    def won(self, proof: Source) -> State:
        """Moves hold no names, so those that follow the proof fit the real catabots too."""
        own = FirstOrderGame(ClauseForm.of_clauses(self._clauses))
        won = replay(own, replay_tstp(FirstOrderGame(self._plain), proof).moves)
        assert won.winner is not None
        lifter = Lifter(self._game, self._state)
        follow(lifter, own.board, won, won.winner, dict(enumerate(map(lifter.copy, self._numbers))))
        return lifter.state


class Eprover:
    """A run of E on a game and some `lemmas` of a state. It ends with the `with` block."""

    def __init__(
        self, game: FirstOrderGame, state: State, lemmas: Sequence[int], budget: Budget
    ) -> None:
        self.report = ""  #: what became of E, once it has ended
        self._game, self._state, self._lemmas, self._budget = game, state, lemmas, budget
        self._resources = ExitStack()
        self._process: Process | None = None
        self._clauses: _Clauses | None = None
        self._problem: list[str] = []
        self._started, self._ended = time.monotonic(), False
        self._strategies = list(OTHER_STRATEGIES)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    def answer(self, wait: bool) -> Outcome | None:
        """E's outcome, or None while it has none. The first call starts it."""
        if self._process is None:
            if self._budget.left() <= 0:
                return None
            self._problem = list(self._lines())
            self._process = Process(self._problem, self._budget, self._resources)
        while not (outcome := self._automatic() or self._others()):
            if not wait or self._budget.left() <= 0 or (self._ended and not self._strategies):
                break
            time.sleep(_POLL)
        return outcome

    def _automatic(self) -> Outcome | None:
        assert self._process is not None
        if self._ended or (result := self._process.result(wait=False)) is None:
            return None
        status, proof = result
        self._ended, self.report = True, f"E ended with {status}"
        if status in SATURATED:
            return Outcome(saturated=True, prover=NAME)
        return self._outcome(proof) if status in PROVED else None

    def _others(self) -> Outcome | None:
        """Only a proof counts here, since these strategies are not all complete."""
        budget = self._budget
        seconds = min(budget.seconds, _LONGEST_SCHEDULE)
        is_late = time.monotonic() - self._started > _OURS_FIRST * seconds
        # Lemmas steer our own searches, which then deserve all of their time.
        is_due = self._ended or (is_late and not self._lemmas)
        while is_due and self._strategies and budget.left() > 0:
            turn, result = Budget(min(_SHARE * seconds, budget.left())), None
            with ExitStack() as resources:
                process = Process(self._problem, turn, resources, self._strategies.pop(0))
                while turn.left() > 0 and (result := process.result(wait=False)) is None:
                    if outcome := self._automatic():
                        return outcome
                    time.sleep(_POLL)
            if result and result[0] in PROVED and (outcome := self._outcome(result[1])):
                return outcome
        return None

    def _outcome(self, proof: Source) -> Outcome | None:
        try:
            with overtime(self._budget) as budget:
                return self._replayed(proof, budget)
        except LimitReached:
            self.report = "E found a proof, but there was no time to replay it"
        except PlayproofError:
            self.report = "E found a proof, but it does not replay"
        return None

    def _lines(self) -> Iterator[str]:
        board = self._game.board
        if len(self._state.catabots) == len(board.clauses):
            return _formulas(board.form) if board.form.preparation else _givens(board)
        numbers = [*range(len(board.givens)), *self._lemmas]
        self._clauses = _Clauses(self._game, self._state, numbers)
        return self._clauses.lines()

    def _replayed(self, proof: Source, budget: Budget) -> Outcome:
        if self._clauses is not None:
            return Outcome(self._clauses.won(proof), prover=NAME)
        game, moves, *_ = replay_tstp(self._game, proof, extend=True)
        assert isinstance(game, FirstOrderGame)
        won = replay(game, moves)
        if game is self._game:
            return Outcome(won, prover=NAME)
        if not self._game.board.form.preparation:  # so a second run would be the same
            return Outcome(won, prover=NAME, game=game)
        used = _statements_used(game, won)
        sources = _sources(self._game.board.form)
        givens = enumerate(self._game.board.form.givens)
        numbers = [n for n, given in givens if given.goal or sources[given.parent] <= used]
        clauses = _Clauses(self._game, self._state, numbers)
        short = Budget(min(_SECONDS_ON_A_SECOND_RUN, budget.left() / 2))
        result = Process(clauses.lines(), short, self._resources).result(wait=True)
        if result is not None and result[0] in PROVED:
            with suppress(PlayproofError):
                return Outcome(clauses.won(result[1]), prover=NAME)
        return Outcome(won, prover=NAME, game=game)


def _formulas(form: ClauseForm) -> Iterator[str]:
    for name, role, formula in form.problem.premises:
        yield f"fof({tptp_name(name)}, {role}, {tptp_formula(formula)}).\n"
    if (conjecture := form.problem.conjecture) is not None:
        name = tptp_name(form.problem.conjectures[0].name)
        yield f"fof({name}, conjecture, {tptp_formula(conjecture)}).\n"


def _givens(board: Board) -> Iterator[str]:
    for given, clause in zip(board.form.givens, board.givens, strict=True):
        yield _cnf(given.parent, clause, is_goal=given.goal)


def _cnf(name: str, clause: Clause, *, is_goal: bool) -> str:
    role = "negated_conjecture" if is_goal else "axiom"
    return f"cnf({tptp_name(name)}, {role}, {tptp_clause(clause)}).\n"


def _sources(form: ClauseForm) -> dict[str, set[str]]:
    """The statements that each formula comes from. A definition comes from none."""
    sources = {statement.name: {statement.name} for statement in form.problem.statements}
    for step in form.preparation:
        sources[step.name] = set().union(*(sources[parent] for parent in step.parents))
    return sources


def _statements_used(game: FirstOrderGame, won: State) -> set[str]:
    assert won.winner is not None
    givens, sources = game.board.form.givens, _sources(game.board.form)
    used = (givens[number] for number in won.ancestry(won.winner) if number < len(givens))
    return {name for given in used for name in sources[given.parent]}
