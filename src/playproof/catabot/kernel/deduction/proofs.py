"""A checked natural deduction."""

from collections.abc import Iterable, Sequence

from playproof.base.errors import IllegalMove, InvalidCertificate, PlayproofError
from playproof.base.words import counted
from playproof.catabot.kernel.deduction.bodies import Sequent
from playproof.catabot.kernel.deduction.fitch import Fitch
from playproof.catabot.kernel.deduction.notation import Tray
from playproof.catabot.kernel.deduction.rules import OPENERS, Line, Rules, Step
from playproof.logic.formulas import canonical
from playproof.proof.certificate import Certificate
from playproof.proof.graph import Graph

DEDUCTION = "catabot-deduction"

GIVEN = Step("given")


def is_scored(step: Step) -> bool:
    return step.rule not in (*OPENERS, "repeat", "given")


def needed_steps(lines: Sequence[Line], root: int, premises: int) -> list[Step]:
    """The steps that a line rests on, each after those it cites, numbered anew."""
    places = {number: number for number in range(premises)}
    steps, waiting = list[Step](), [root]
    while waiting:
        number = waiting[-1]
        step = lines[number].step
        assert step is not None
        if number in places:
            waiting.pop()
        elif missing := [cited for cited in step.rests_on() if cited not in places]:
            waiting += sorted(missing, reverse=True)
        elif step.rule == "repeat":
            places[number] = places[step.cites[0]]
        else:
            places[number] = premises + len(steps)
            steps.append(step.moved(places))
    return steps


class DeductionProof:
    """Steps that are checked to prove a sequent. Raises InvalidCertificate if they do not."""

    def __init__(self, problem: Sequent, steps: Iterable[Step]) -> None:
        self.problem = problem
        self.steps = list(steps)
        self._bodies = problem.bodies()
        self._check()
        needed = needed_steps(self.lines, self.root, len(problem.premises))
        if needed != self.steps:
            self.steps = needed
            self._check()

    def _check(self) -> None:
        self.lines = [Line.of(body, (), GIVEN) for body in self._bodies[:-1]]
        rules = Rules(self.lines, self.problem.classical)
        for index, step in enumerate(self.steps, 1):
            try:
                self.lines.append(rules.derive(step, len(self.lines)))
            except IllegalMove as error:
                raise InvalidCertificate(f"step {index}: {error}") from None
        goal = canonical(self._bodies[-1])
        for number, line in enumerate(self.lines):
            if not line.rooms and line.key == goal:
                self.root = number
                return
        raise InvalidCertificate("no step reaches the conclusion outside all rooms")

    @property
    def length(self) -> int:
        return sum(map(is_scored, self.steps))

    def text(self) -> str:
        return Fitch(self.problem, self.lines, self.root).text()

    def graph(self) -> Graph:
        return Fitch(self.problem, self.lines, self.root).graph()

    def certificate(self) -> Certificate:
        evidence = {"steps": [step.to_json() for step in self.steps]}
        return Certificate.make(DEDUCTION, self.problem.to_json(), evidence)

    def export(self, format: str) -> str:
        raise PlayproofError(f"a natural deduction has no {format} form; that is for resolution")

    def moves(self) -> list[str]:
        tray, count = Tray(self._bodies), len(self.problem.premises)
        # In the game, the blueprint is the piece after the premises.
        places = {number: number + (number >= count) for number in range(len(self.lines))}
        return [_move(step.moved(places), tray) for step in self.steps]


def _move(step: Step, tray: Tray) -> str:
    verb, *side = step.rule.split()
    words = [verb, *map(str, step.cites), *side]
    try:
        words += [tray.spell(part) for part in (step.shape, step.stack) if part is not None]
    except KeyError as error:
        raise PlayproofError(
            f"the proof uses {error.args[0].name}, which its problem lacks"
        ) from None
    if step.copies is not None:
        words += [f"#{copy}" for copy in step.copies] or ["none"]
    return " ".join(words if step.room is None else [*words, "in", str(step.room)])


def read_deduction(certificate: Certificate) -> DeductionProof:
    steps = [Step.from_json(item) for item in certificate.evidence["steps"].items()]
    return DeductionProof(Sequent.from_json(certificate.problem), steps)


def stated(problem: Sequent, verb: str) -> str:
    conclusion = str(problem.conclusion)
    shown = conclusion if len(conclusion) <= 200 else conclusion[:200] + "..."
    return f"`{shown}` {verb} from {counted(len(problem.premises), 'premise')}"


def check_deduction(certificate: Certificate) -> str:
    proof = read_deduction(certificate)
    logic = "classical" if any(step.rule == "flip" for step in proof.steps) else "intuitionistic"
    steps = counted(proof.length, "step")
    return f"{stated(proof.problem, 'follows')}, by {steps} of {logic} natural deduction"
