"""The prover E, run beside our own search. Its proofs count only once they have been replayed.

E does best with a problem's own formulas, so it gets those. Where its proof needs clauses of its
own making, E is asked again, with our clauses of only the formulas that it used.
"""

import math
import re
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from tempfile import TemporaryFile
from typing import Self

from playproof.base.budget import Budget
from playproof.base.errors import LimitReached, PlayproofError
from playproof.base.source import Source
from playproof.catabot.effort import overtime
from playproof.catabot.first_order.board import State
from playproof.catabot.first_order.disguise import relabelled
from playproof.catabot.first_order.following import follow
from playproof.catabot.first_order.game import FirstOrderGame
from playproof.catabot.first_order.lifting import Lifter
from playproof.catabot.first_order.search.portfolio import Outcome
from playproof.catabot.first_order.tstp import replay_tstp
from playproof.catabot.kernel.first_order.clause_form import ClauseForm
from playproof.catabot.replaying import replay
from playproof.logic.tptp_output import tptp_clause, tptp_formula, tptp_name

NAME = "eprover"

_MEGABYTES = 2048
_LONGEST = 10**6  # seconds, for a search without a limit
_SECONDS_ON_A_SECOND_RUN = 1.0
_STATUS = re.compile(r"SZS status (\w+)")
_PROVED = ("Unsatisfiable", "Theorem", "ContradictoryAxioms")


class _Process:
    """E at work on a problem. It ends when `resources` is closed, if not before."""

    def __init__(self, lines: Iterable[str], budget: Budget, resources: ExitStack) -> None:
        problem = resources.enter_context(TemporaryFile())  # noqa: SIM115
        self._output = resources.enter_context(TemporaryFile())  # noqa: SIM115
        self._budget = budget
        problem.writelines(line.encode(errors="replace") for line in lines)
        problem.seek(0)
        # E's own limit ends it even if this process is killed.
        seconds = math.ceil(min(max(budget.left(), 0), _LONGEST)) + 1
        limits = f"--cpu-limit={seconds}", f"--memory-limit={_MEGABYTES}"
        self._process = subprocess.Popen(
            [NAME, "--auto", "--silent", "--tstp-format", "--proof-object", *limits],
            stdin=problem,
            stdout=self._output,
            stderr=subprocess.DEVNULL,
        )
        resources.callback(self._process.wait)
        resources.callback(self._process.kill)

    def result(self, wait: bool) -> tuple[str, Source] | None:
        """E's status and its output, or None if it is still at work."""
        if wait:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(min(self._budget.left(), _LONGEST))
        if self._process.poll() is None:
            return None
        self._output.seek(0)
        text = self._output.read().decode(errors="replace")
        status = found[1] if (found := _STATUS.search(text)) else "an error"
        return status, Source(text, "E's proof")


class _Clauses:
    """Some catabots of a state as a problem for E, which sees them under plain names."""

    def __init__(self, game: FirstOrderGame, state: State, numbers: Sequence[int]) -> None:
        self._game, self._state, self._numbers = game, state, numbers
        self._clauses = [state.catabots[number].clause for number in numbers]
        self._plain = ClauseForm.of_clauses(relabelled(self._clauses))

    def lines(self) -> Iterator[str]:
        goals = {number for number, given in enumerate(self._game.board.form.givens) if given.goal}
        for number, given in zip(self._numbers, self._plain.givens, strict=True):
            role = "negated_conjecture" if number in goals else "axiom"
            yield f"cnf({given.parent}, {role}, {tptp_clause(given.literals)}).\n"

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
        self._process: _Process | None = None
        self._clauses: _Clauses | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    def answer(self, wait: bool) -> Outcome | None:
        """E's outcome, or None while it has none. The first call starts it."""
        if self.report or (self._process is None and self._budget.left() <= 0):
            return None
        self._process = self._process or _Process(self._lines(), self._budget, self._resources)
        if (result := self._process.result(wait)) is None:
            return None
        status, proof = result
        self.report = f"E ended with {status}"
        if status in ("Satisfiable", "CounterSatisfiable"):
            return Outcome(saturated=True, prover=NAME)
        try:
            with overtime(self._budget) as budget:
                return self._replayed(proof, budget) if status in _PROVED else None
        except LimitReached:
            self.report = "E found a proof, but there was no time to replay it"
        except PlayproofError:
            self.report = "E found a proof, but it does not replay"
        return None

    def _lines(self) -> Iterator[str]:
        board = self._game.board
        if board.form.preparation and len(self._state.catabots) == len(board.clauses):
            return _formulas(board.form)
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
        used = _statements_used(game, won)
        sources = _sources(self._game.board.form)
        givens = enumerate(self._game.board.form.givens)
        numbers = [n for n, given in givens if given.goal or sources[given.parent] <= used]
        clauses = _Clauses(self._game, self._state, numbers)
        short = Budget(min(_SECONDS_ON_A_SECOND_RUN, budget.left() / 2))
        result = _Process(clauses.lines(), short, self._resources).result(wait=True)
        if result is not None and result[0] in _PROVED:
            with suppress(PlayproofError):
                return Outcome(clauses.won(result[1]), prover=NAME)
        return Outcome(won, prover=NAME, game=game)


def _formulas(form: ClauseForm) -> Iterator[str]:
    for name, role, formula in form.problem.premises:
        yield f"fof({tptp_name(name)}, {role}, {tptp_formula(formula)}).\n"
    if (conjecture := form.problem.conjecture) is not None:
        name = tptp_name(form.problem.conjectures[0].name)
        yield f"fof({name}, conjecture, {tptp_formula(conjecture)}).\n"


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
