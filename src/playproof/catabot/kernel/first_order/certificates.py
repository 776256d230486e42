"""The checker of first-order refutations and finite models."""

from playproof.base.errors import IllegalMove, InvalidCertificate, PlayproofError
from playproof.base.files import StrPath
from playproof.base.words import counted
from playproof.catabot.kernel.first_order.clause_form import ClauseForm
from playproof.catabot.kernel.first_order.clausification import check_clause_form
from playproof.catabot.kernel.first_order.equality import expand_swap
from playproof.catabot.kernel.first_order.game import FirstOrderGame
from playproof.catabot.kernel.first_order.models import Model, objection
from playproof.catabot.kernel.first_order.refutation import KIND as REFUTATION
from playproof.logic.formulas import Formula, canonical
from playproof.logic.problems import Problem
from playproof.logic.reading import read_problem
from playproof.proof.certificate import Certificate

MODEL = "catabot-first-order-model"

_LONGEST_QUOTED = 120


def check(certificate: Certificate) -> str:
    """The claim that the evidence supports. Raises InvalidCertificate if there is none."""
    if certificate.kind == REFUTATION:
        return _check_refutation(certificate)
    if certificate.kind == MODEL:
        return _check_model(certificate)
    raise PlayproofError(f"unknown kind of certificate `{certificate.kind}`")


def concerns(certificate: Certificate, path: StrPath) -> bool:
    """Whether the file has the same premises and conjectures, in any order and under any names."""
    return _meaning(Problem.from_json(certificate.problem)) == _meaning(read_problem(path))


def _meaning(problem: Problem) -> set[tuple[bool, Formula]]:
    return {(role == "conjecture", canonical(formula)) for _, role, formula in problem.statements}


def _check_refutation(certificate: Certificate) -> str:
    form = ClauseForm.from_json(certificate.problem, certificate.evidence)
    check_clause_form(form)
    game = FirstOrderGame(form)
    state = game.start()
    for number, text in enumerate(certificate.evidence["moves"].texts(), 1):
        try:
            state = game.apply(state, text)
            child, move = state.catabots[-1]
            if move and move.verb == "swap" and expand_swap(move, state.parents(move)) != child:
                raise IllegalMove("the axioms of equality do not give its child")
        except IllegalMove as error:
            raise InvalidCertificate(f"move {number} (`{text[:60]}`) is illegal: {error}") from None
    if state.winner is None:
        raise InvalidCertificate("the moves do not reach the empty clause")
    steps = counted(game.proof(state).length, "step")
    return f"{_claim(form.problem, 'entail', 'unsatisfiable')}, by a refutation of {steps}"


def _check_model(certificate: Certificate) -> str:
    problem, model = Problem.from_json(certificate.problem), Model.from_json(certificate.evidence)
    if fault := objection(model, problem):
        raise InvalidCertificate(fault)
    elements = counted(model.size, "element")
    return f"{_claim(problem, 'do not entail', 'satisfiable')}, by a model of {elements}"


def _claim(problem: Problem, relation: str, status: str) -> str:
    premises = f"the premises ({len(problem.premises)})"
    if problem.conjecture is None:
        return f"{premises} are {status}"
    conjecture = str(problem.conjecture)
    short = len(conjecture) <= _LONGEST_QUOTED
    return f"{premises} {relation} {f'`{conjecture}`' if short else 'the conjecture'}"
