"""A propositional refutation as text, a graph, LRAT, TSTP and a certificate."""

from collections.abc import Callable, Iterable

from playproof.base.errors import PlayproofError
from playproof.catabot import latex
from playproof.catabot.kernel.propositional import MODEL, REFUTATION, steps_of
from playproof.logic.cnf import Cnf
from playproof.proof.certificate import Certificate
from playproof.proof.graph import Edge, Graph, Node, Role
from playproof.proof.resolution import Resolution
from playproof.solvers.drafts import Draft, in_order
from playproof.solvers.lrat import write_lrat


def mating(step: Resolution) -> str:
    return f"mate {step.left} {step.right} {abs(step.pivot)}"


class ResolutionProof:
    """A checked refutation, without unused steps. In print, clauses count from 1, as in LRAT."""

    settles = True

    def __init__(self, problem: Cnf, steps: Iterable[Resolution]) -> None:
        self.problem = problem
        self._derivation = Draft(problem.clauses, steps)
        needed = self._derivation.refutation()
        if needed != self._derivation.steps:
            self._derivation = Draft(problem.clauses, needed)

    @property
    def steps(self) -> list[Resolution]:
        return self._derivation.steps

    @property
    def length(self) -> int:
        return len(self._derivation.steps)

    def moves(self) -> list[str]:
        return [mating(step) for step in self._derivation.steps]

    def certificate(self) -> Certificate:
        steps = [list(step) for step in self._derivation.steps]
        return Certificate.make(REFUTATION, self.problem.to_json(), {"steps": steps})

    def _lines(self) -> list[tuple[int, Resolution | None]]:
        proof = self._derivation
        return [
            (number, proof.step_of(number) if number >= proof.inputs else None)
            for number in proof.ancestry(proof.root())
        ]

    def _atom(self, literal: int) -> str:
        return self.problem.names.get(abs(literal), f"p{abs(literal)}")

    def _literals(self, number: int) -> list[int]:
        return in_order(self._derivation.clauses[number])

    def _clause(self, number: int) -> str:
        return _disjunction(self._literals(number), self._atom, "~", " | ") or "false"

    def _reason(self, step: Resolution | None) -> str:
        if step is None:
            return "given"
        return f"from {step.left + 1} and {step.right + 1} on {self._atom(step.pivot)}"

    def text(self) -> str:
        rows = [(f"{n + 1}.", self._clause(n), self._reason(step)) for n, step in self._lines()]
        width = min(50, max(len(clause) for _, clause, _ in rows))
        return "\n".join(f"{n:>{len(rows[-1][0])}} {c:{width}}  {why}" for n, c, why in rows)

    def graph(self) -> Graph:
        nodes, edges = [], []
        for number, step in self._lines():
            role: Role = "given" if step is None else "fact"
            role = role if self._derivation.clauses[number] else "goal"
            nodes.append(Node(str(number + 1), self._clause(number), role))
            if step is not None:
                edges.append(Edge(str(step.left + 1), str(number + 1), self._atom(step.pivot)))
                edges.append(Edge(str(step.right + 1), str(number + 1)))
        return Graph(nodes, edges)

    def export(self, format: str) -> str:
        if format == "lrat":
            return write_lrat(self._derivation)
        if format == "tstp":
            return "".join(self._tstp(number, step) for number, step in self._lines())
        if format == "dimacs":
            return self.problem.to_dimacs()
        if format == "latex":
            return latex.document(self._latex(number, step) for number, step in self._lines())
        raise PlayproofError(f"a propositional proof has no {format} form")

    def _latex(self, number: int, step: Resolution | None) -> latex.Row:
        clause = _disjunction(
            self._literals(number), lambda lit: latex.name(self._atom(lit)), r"\lnot ", r" \lor "
        )
        return latex.Row(number + 1, clause or r"\bot", latex.text(self._reason(step)))

    def _tstp(self, number: int, step: Resolution | None) -> str:
        literals = self._literals(number)
        clause = _disjunction(literals, lambda lit: f"p{abs(lit)}", "~", " | ") or "$false"
        if step is None:
            return f"cnf(c{number + 1}, axiom, {clause}).\n"
        source = f"inference(resolution, [status(thm)], [c{step.left + 1}, c{step.right + 1}])"
        return f"cnf(c{number + 1}, plain, {clause}, {source}).\n"


def _disjunction(literals: list[int], atom: Callable[[int], str], negation: str, joint: str) -> str:
    return joint.join(atom(lit) if lit > 0 else negation + atom(lit) for lit in literals)


def model_certificate(problem: Cnf, model: list[int]) -> Certificate:
    return Certificate.make(MODEL, problem.to_json(), {"model": model})


def read_refutation(certificate: Certificate) -> ResolutionProof:
    return ResolutionProof(Cnf.from_json(certificate.problem), steps_of(certificate))
