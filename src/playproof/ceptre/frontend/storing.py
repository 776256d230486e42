"""Writing down a problem, and a play of it. The kernel reads both back."""

import os
from collections.abc import Sequence

from playproof.base.stored import Json
from playproof.ceptre.kernel.position import Position
from playproof.ceptre.kernel.problem import Problem
from playproof.ceptre.kernel.runs import KIND, Ended
from playproof.proof.certificate import Certificate


def stored_problem(problem: Problem) -> dict[str, Json]:
    """What `Problem.restore` reads."""
    return {
        "name": os.path.basename(problem.program.source.name),
        "source": problem.program.source.text,
        "trace": problem.trace_number,
        "interactive": sorted(problem.interactive),
        "never": list(problem.never),
    }


def certify_run(
    end: Position, moves: Sequence[str], ended: Ended, violated: str | None = None
) -> Certificate:
    """`violated` names the invariant or the signature that the last state breaks."""
    evidence: dict[str, Json] = {
        "moves": list(moves),
        "stage": end.stage,
        "state": end.setting.program.signature.show_facts(end.facts),
        "ended": ended,
        "violated": violated,
    }
    return Certificate.make(KIND, stored_problem(end.setting), evidence)
