"""The prover E, run beside our own search. Nothing it says is believed until it is replayed."""

import math
import re
import subprocess
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from functools import cached_property
from tempfile import TemporaryFile
from typing import IO, Self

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
from playproof.catabot.first_order.tstp import play_of_tstp
from playproof.catabot.kernel.first_order.clause_form import ClauseForm
from playproof.catabot.replaying import replay
from playproof.logic.clauses import Clause
from playproof.logic.tptp_output import tptp_clause

NAME = "eprover"

_MEGABYTES = 2048
_LONGEST = 10**6  # seconds, for a search without a limit
_STATUS = re.compile(r"SZS status (\w+)")


class Eprover:
    """A run of E on a game's givens and some `lemmas` of a state, which ends with the `with`."""

    def __init__(
        self, game: FirstOrderGame, state: State, lemmas: Sequence[int], budget: Budget
    ) -> None:
        self.report = ""  #: why E gave no answer, once it has ended
        self._game = game
        self._state = state
        self._numbers = [*range(len(game.board.givens)), *lemmas]
        self._budget = budget
        self._resources = ExitStack()
        self._run: tuple[subprocess.Popen[bytes], IO[bytes]] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    def answer(self, wait: bool) -> Outcome | None:
        """E's outcome, or None while it has none. The first call starts it."""
        if self.report:
            return None
        self._run = self._run or self._start()
        process, output = self._run
        if wait:
            with suppress(subprocess.TimeoutExpired):
                process.wait(min(self._budget.left(), _LONGEST))
        if process.poll() is None:
            return None
        output.seek(0)
        return self._outcome(output.read().decode(errors="replace"))

    def _clauses(self) -> list[Clause]:
        return [self._state.catabots[number].clause for number in self._numbers]

    @cached_property
    def _plain(self) -> ClauseForm:
        """E sees plain names. Moves hold no names, so they fit the problem's own clauses too."""
        return ClauseForm.of_clauses(relabelled(self._clauses()))

    def _won(self, moves: list[str]) -> State:
        if len(self._state.catabots) == len(self._game.board.clauses):
            return replay(self._game, moves)
        own, lifter = (
            FirstOrderGame(ClauseForm.of_clauses(self._clauses())),
            Lifter(self._game, self._state),
        )
        won = replay(own, moves)
        assert won.winner is not None
        follow(lifter, own.board, won, won.winner, dict(enumerate(map(lifter.copy, self._numbers))))
        return lifter.state

    def _start(self) -> tuple[subprocess.Popen[bytes], IO[bytes]]:
        goals = {number for number, given in enumerate(self._game.board.form.givens) if given.goal}
        problem, output = (self._resources.enter_context(TemporaryFile()) for _ in range(2))  # noqa: SIM115
        for number, given in enumerate(self._plain.givens):
            role = "negated_conjecture" if number in goals else "axiom"
            problem.write(f"cnf({given.parent}, {role}, {tptp_clause(given.literals)}).\n".encode())
        problem.seek(0)
        # E's own limit ends it even if this process is killed.
        seconds = math.ceil(min(max(self._budget.left(), 0), _LONGEST)) + 1
        limits = f"--cpu-limit={seconds}", f"--memory-limit={_MEGABYTES}"
        command = [NAME, "--auto", "--silent", "--tstp-format", "--proof-object", *limits]
        process = subprocess.Popen(command, stdin=problem, stdout=output, stderr=subprocess.DEVNULL)
        self._resources.callback(process.wait)
        self._resources.callback(process.kill)
        return process, output

    def _outcome(self, text: str) -> Outcome | None:
        status = found[1] if (found := _STATUS.search(text)) else "an error"
        self.report = f"E ended with {status}"
        if status in ("Satisfiable", "CounterSatisfiable"):
            return Outcome(saturated=True, prover=NAME)
        if status not in ("Unsatisfiable", "Theorem", "ContradictoryAxioms"):
            return None
        try:
            with overtime(self._budget):
                moves = play_of_tstp(FirstOrderGame(self._plain), Source(text, "E's proof"))
            return Outcome(self._won(moves), prover=NAME)
        except LimitReached:
            self.report = "E found a proof, but there was no time to replay it"
        except PlayproofError:
            self.report = "E found a proof, but it does not replay"
        return None
