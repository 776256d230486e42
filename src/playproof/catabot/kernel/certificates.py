"""The checker of every catabot certificate."""

from playproof.base.files import StrPath
from playproof.catabot.kernel.deduction.bodies import Sequent
from playproof.catabot.kernel.deduction.countermodels import COUNTERMODEL, check_countermodel
from playproof.catabot.kernel.deduction.proofs import DEDUCTION, check_deduction
from playproof.catabot.kernel.first_order import certificates as first_order
from playproof.catabot.kernel.problems import as_sequent, problems_in
from playproof.catabot.kernel.refutations import MODEL, REFUTATION, check_model, check_refutation
from playproof.logic.dimacs import Cnf
from playproof.logic.formulas import canonical
from playproof.logic.problems import Problem
from playproof.proof.certificate import Certificate

_CHECKERS = {
    REFUTATION: check_refutation,
    MODEL: check_model,
    DEDUCTION: check_deduction,
    COUNTERMODEL: check_countermodel,
}


def check(certificate: Certificate) -> str:
    """The claim that the evidence supports. Raises InvalidCertificate if there is none."""
    return _CHECKERS.get(certificate.kind, first_order.check)(certificate)


def concerns(certificate: Certificate, path: StrPath) -> bool:
    """Whether the file holds the certificate's problem. Order, repeats and names do not matter."""
    problems = problems_in(path).values()
    if certificate.kind in (REFUTATION, MODEL):
        wanted = set(map(frozenset, Cnf.from_json(certificate.problem).clauses))
        return any(
            isinstance(found, Cnf) and set(map(frozenset, found.clauses)) == wanted
            for found in problems
        )
    if certificate.kind in (DEDUCTION, COUNTERMODEL):
        meaning = _meaning(Sequent.from_json(certificate.problem))
        return any(_meaning(as_sequent(found)) == meaning for found in problems)
    in_syntax = all(isinstance(found, Problem) for found in problems)
    return in_syntax and first_order.concerns(certificate, path)


def _meaning(problem: Sequent) -> object:
    return {canonical(formula) for _, formula in problem.premises}, canonical(problem.conclusion)
