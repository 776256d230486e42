"""The checker of natural deductions."""

from collections.abc import Iterable

from playproof.base.errors import InvalidCertificate
from playproof.base.words import counted
from playproof.catabot.kernel.deduction.rules import OPENERS, Line, Rules
from playproof.catabot.kernel.deduction.sequents import Sequent, stated
from playproof.catabot.kernel.deduction.steps import Inference
from playproof.catabot.kernel.refusals import Refusal
from playproof.logic.formulas import canonical
from playproof.proof.certificate import Certificate

DEDUCTION = "catabot-deduction"
PREMISE = Inference("premise")


def is_counted(step: Inference) -> bool:
    return step.rule not in (*OPENERS, "reiteration", "premise")


def check_steps(problem: Sequent, steps: Iterable[Inference]) -> tuple[list[Line], int]:
    """The lines of a deduction, and the number of the one that is its conclusion."""
    *premises, conclusion = problem.bodies()
    lines = [Line.of(premise, (), PREMISE) for premise in premises]
    rules = Rules(lines, problem.classical)
    for index, step in enumerate(steps, 1):
        try:
            lines.append(rules.derive(step, len(lines)))
        except Refusal as error:
            raise InvalidCertificate(f"step {index}: {error}") from None
    goal = canonical(conclusion)
    for number, line in enumerate(lines):
        if not line.scope and line.key == goal:
            return lines, number
    raise InvalidCertificate("no step reaches the conclusion outside all subproofs")


def check(certificate: Certificate) -> str:
    """The claim that the evidence supports. Raises InvalidCertificate if there is none."""
    problem = Sequent.from_json(certificate.problem)
    steps = [Inference.from_json(item) for item in certificate.evidence["steps"].items()]
    check_steps(problem, steps)
    logic = "classical" if any(step.rule == "reductio" for step in steps) else "intuitionistic"
    length = counted(sum(map(is_counted, steps)), "step")
    return f"{stated(problem, 'follows')}, by {length} of {logic} natural deduction"
