"""The prover E as a process, and the strategies that it is run with."""

import math
import re
import subprocess
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from tempfile import TemporaryFile

from playproof.base.budget import Budget
from playproof.base.source import Source

NAME = "eprover"
PROVED = ("Unsatisfiable", "Theorem", "ContradictoryAxioms")
SATURATED = ("Satisfiable", "CounterSatisfiable")

_MEGABYTES = 2048
_LONGEST = 10**6  # seconds, for a search without a limit
_STATUS = re.compile(r"SZS status (\w+)")

_COMMON = "--forward-context-sr --destructive-er --prefer-initial-clauses -F1"
_NEAR_GOAL = "ConjectureRelativeSymbolWeight(ConstPrio,0.1,100,100,100,100,1.5,1.5,1.5)"
_OLDEST = "FIFOWeight(ConstPrio)"
#: E's options for searches that differ widely from its automatic mode and from each other.
OTHER_STRATEGIES = (
    # Only the premises that are near the goal.
    "--auto --sine=GSinE(CountFormulas,hypos,1.2,,2,20000,1.0)",
    # The goal's symbols first, under a path ordering, which unfolds definitions.
    f"{_COMMON} -tLPO4 -Ginvfreqconstmin -WSelectComplexExceptUniqMaxHorn "
    f"-H(6*{_NEAR_GOAL},1*{_OLDEST})",
    # Clauses are split into their independent parts.
    f"{_COMMON} --split-aggressive --split-clauses=4 -tKBO6 -winvfreqrank -c1 -Ginvfreq "
    "-WSelectMaxLComplexAvoidPosPred "
    f"-H(5*{_NEAR_GOAL},4*Refinedweight(SimulateSOS,3,2,2,1.5,2),1*{_OLDEST})",
)


class Process:
    """E at work on a problem. It ends when `resources` is closed, if not before."""

    def __init__(
        self, lines: Iterable[str], budget: Budget, resources: ExitStack, strategy: str = "--auto"
    ) -> None:
        problem = resources.enter_context(TemporaryFile())  # noqa: SIM115
        self._output = resources.enter_context(TemporaryFile())  # noqa: SIM115
        self._budget = budget
        problem.writelines(line.encode(errors="replace") for line in lines)
        problem.seek(0)
        # E's own limit ends it even if this process is killed.
        seconds = math.ceil(min(max(budget.left(), 0), _LONGEST)) + 1
        limits = f"--cpu-limit={seconds}", f"--memory-limit={_MEGABYTES}"
        self._process = subprocess.Popen(
            [NAME, *strategy.split(), "--silent", "--tstp-format", "--proof-object", *limits],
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
