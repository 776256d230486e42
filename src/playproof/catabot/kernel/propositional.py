"""The checker of refutations and models of propositional clauses."""

from playproof.base.errors import InvalidCertificate
from playproof.base.words import counted
from playproof.logic.cnf import Cnf
from playproof.proof.certificate import Certificate
from playproof.proof.resolution import Derivation, Resolution

REFUTATION = "catabot-refutation"
MODEL = "catabot-model"


def check(certificate: Certificate) -> str:
    """The claim that the evidence supports. Raises InvalidCertificate if there is none."""
    clauses = Cnf.from_json(certificate.problem).clauses
    problem = f"the problem of {counted(len(clauses), 'clause')}"
    if certificate.kind == MODEL:
        _check_model(clauses, set(certificate.evidence["model"].integers()))
        return f"{problem} is satisfiable"
    steps = steps_of(certificate)
    Derivation(clauses, steps).root()
    return f"{problem} is unsatisfiable, by {counted(len(steps), 'resolution step')}"


def steps_of(certificate: Certificate) -> list[Resolution]:
    """The steps of a refutation, not yet checked."""
    rows = [item.items(3) for item in certificate.evidence["steps"].items()]
    return [Resolution(*(field.integer() for field in row)) for row in rows]


def _check_model(clauses: tuple[tuple[int, ...], ...], true: set[int]) -> None:
    for literal in true:
        if -literal in true:
            raise InvalidCertificate(f"the model makes atom {abs(literal)} both true and false")
    for number, clause in enumerate(clauses):
        if true.isdisjoint(clause):
            raise InvalidCertificate(f"the model does not satisfy clause {number}")
