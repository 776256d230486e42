"""Whether a certificate is about the problem in a file. Order, repeats and labels do not matter."""

from playproof.base.files import StrPath
from playproof.catabot.kernel.deduction.sequents import Sequent
from playproof.catabot.problems import as_sequent
from playproof.logic.cnf import Cnf
from playproof.logic.formulas import canonical
from playproof.logic.inputs import problems_in
from playproof.logic.problems import Problem
from playproof.proof.certificate import Certificate


def concerns(certificate: Certificate, path: StrPath) -> bool:
    """Whether the file holds the certificate's problem."""
    return any(_is_about(certificate, problem) for problem in problems_in(path).values())


def _is_about(certificate: Certificate, problem: Cnf | Problem) -> bool:
    if certificate.kind.startswith("catabot-deduction"):
        return _question(Sequent.from_json(certificate.problem)) == _question(as_sequent(problem))
    if certificate.kind.startswith("catabot-first-order"):
        own = Problem.from_json(certificate.problem)
        return isinstance(problem, Problem) and _statements(own) == _statements(problem)
    clauses = set(map(frozenset, Cnf.from_json(certificate.problem).clauses))
    return isinstance(problem, Cnf) and clauses == set(map(frozenset, problem.clauses))


def _question(problem: Sequent) -> object:
    return {canonical(formula) for _, formula in problem.premises}, canonical(problem.conclusion)


def _statements(problem: Problem) -> object:
    return {(role == "conjecture", canonical(formula)) for _, role, formula in problem.statements}
