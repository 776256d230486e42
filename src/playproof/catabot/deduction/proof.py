"""A checked natural deduction, as text, a graph, a certificate and moves."""

from collections.abc import Iterable, Sequence

from playproof.base.errors import PlayproofError
from playproof.catabot.deduction.bodies import WORDS, moved, rests_on, step_to_json
from playproof.catabot.deduction.fitch import Fitch
from playproof.catabot.deduction.notation import Tray
from playproof.catabot.kernel.deduction.proofs import DEDUCTION, check_steps, is_counted
from playproof.catabot.kernel.deduction.rules import Line
from playproof.catabot.kernel.deduction.sequents import Sequent
from playproof.catabot.kernel.deduction.steps import Inference
from playproof.proof.certificate import Certificate
from playproof.proof.graph import Graph


def needed_steps(lines: Sequence[Line], root: int, premises: int) -> list[Inference]:
    """The steps that a line rests on, each after those it cites, numbered anew."""
    places = {number: number for number in range(premises)}
    steps, waiting = list[Inference](), [root]
    while waiting:
        number = waiting[-1]
        step = lines[number].step
        assert step is not None
        if number in places:
            waiting.pop()
        elif missing := [cited for cited in rests_on(step) if cited not in places]:
            waiting += sorted(missing, reverse=True)
        elif step.rule == "reiteration":
            places[number] = places[step.cites[0]]
        else:
            places[number] = premises + len(steps)
            steps.append(moved(step, places))
    return steps


class DeductionProof:
    """Steps that are checked to prove a sequent. Raises InvalidCertificate if they do not."""

    settles = True

    def __init__(self, problem: Sequent, steps: Iterable[Inference]) -> None:
        self.problem = problem
        self.steps = list(steps)
        self.lines, self.root = check_steps(problem, self.steps)
        needed = needed_steps(self.lines, self.root, len(problem.premises))
        if needed != self.steps:
            self.steps = needed
            self.lines, self.root = check_steps(problem, needed)

    @property
    def length(self) -> int:
        return sum(map(is_counted, self.steps))

    def text(self) -> str:
        return Fitch(self.problem, self.lines, self.root).text()

    def graph(self) -> Graph:
        return Fitch(self.problem, self.lines, self.root).graph()

    def certificate(self) -> Certificate:
        evidence = {"steps": [step_to_json(step) for step in self.steps]}
        return Certificate.make(DEDUCTION, self.problem.to_json(), evidence)

    def export(self, format: str) -> str:
        if format == "latex":
            return Fitch(self.problem, self.lines, self.root).latex()
        raise PlayproofError(f"a natural deduction has no {format} form; that is for resolution")

    def moves(self) -> list[str]:
        tray, count = Tray(self.problem.bodies()), len(self.problem.premises)
        # In the game, the blueprint is the piece after the premises.
        places = {n: n if n < count else n + 1 for n in range(len(self.lines))}
        return [_move(moved(step, places), tray) for step in self.steps]


def _move(step: Inference, tray: Tray) -> str:
    verb, *side = WORDS[step.rule].split()
    words = [verb, *map(str, step.cites), *side]
    try:
        words += [tray.spell(part) for part in (step.formula, step.term) if part is not None]
    except KeyError as error:
        raise PlayproofError(
            f"the proof uses {error.args[0].name}, which its problem lacks"
        ) from None
    if step.occurrences is not None:
        words += [f"#{copy}" for copy in step.occurrences] or ["none"]
    return " ".join(words if step.within is None else [*words, "in", str(step.within)])


def read_deduction(certificate: Certificate) -> DeductionProof:
    steps = [Inference.from_json(item) for item in certificate.evidence["steps"].items()]
    return DeductionProof(Sequent.from_json(certificate.problem), steps)
