"""The checker of first-order refutations.

Clauses are numbered from 0: the problem's, the axioms of equality, and then each conclusion.
"""

import re
from collections.abc import Sequence

from playproof.base.errors import InvalidCertificate
from playproof.base.words import counted
from playproof.catabot.kernel.first_order.claims import stated
from playproof.catabot.kernel.first_order.clause_form import ClauseForm
from playproof.catabot.kernel.first_order.clausification import check_clause_form
from playproof.catabot.kernel.first_order.conditions import Fault, pick
from playproof.catabot.kernel.first_order.equality import by_axioms, equality_axioms
from playproof.catabot.kernel.first_order.inferences import conclusion
from playproof.catabot.kernel.refusals import Refusal
from playproof.logic.clauses import Clause, arguments, normalized
from playproof.logic.terms import Symbol, fresh_names, functions
from playproof.proof.certificate import Certificate

REFUTATION = "catabot-first-order-refutation"

#: A step is stored as a word, its premises and further numbers. For each word: the rule, how
#: many premises it has, and how many numbers follow. Only a position can be longer than that.
STORED_RULES = {
    "drop": ("instantiate", 1, 2),
    "pipe": ("identify", 1, 2),
    "factor": ("factor", 1, 2),
    "mate": ("resolve", 2, 2),
    "swap": ("paramodulate", 2, 4),
}
_STEP = re.compile(rf"(?:{'|'.join(STORED_RULES)})(?: [0-9]{{1,9}})+")


def function_symbols(clauses: Sequence[Clause]) -> list[Symbol]:
    """Those of the clauses in order of occurrence, and then a new constant if they have none."""
    symbols = functions(arg for clause in clauses for arg in arguments(clause))
    if any(symbol.arity == 0 for symbol in symbols):
        return symbols
    return [*symbols, Symbol(next(fresh_names("c", {name for name, _ in symbols})), 0)]


def check(certificate: Certificate) -> str:
    """The claim that the evidence supports. Raises InvalidCertificate if there is none."""
    form = ClauseForm.from_json(certificate.problem, certificate.evidence)
    check_clause_form(form)
    clauses = [normalized(given.literals) for given in form.givens]
    symbols, steps = function_symbols(clauses), 0
    clauses += equality_axioms(clauses)
    for number, text in enumerate(certificate.evidence["moves"].texts(), 1):
        try:
            rule, parents, numbers = _read(text)
            premises = [pick(clauses, parent, Fault.NO_CLAUSE) for parent in parents]
            clauses.append(normalized(conclusion(rule, premises, numbers, symbols)))
            if rule == "paramodulate" and by_axioms(premises, numbers) != clauses[-1]:
                raise InvalidCertificate("the axioms of equality do not give its conclusion")
        except (Refusal, InvalidCertificate) as error:
            raise InvalidCertificate(f"step {number} ({text[:60]!r}): {error}") from None
        # A mere instance is not counted, unless it merges literals.
        steps += rule not in ("instantiate", "identify") or len(clauses[-1]) < len(premises[0])
    if () not in clauses:
        raise InvalidCertificate("the steps do not reach the empty clause")
    claim = stated(form.problem, "entail", "unsatisfiable")
    return f"{claim}, by a refutation of {counted(steps, 'step')}"


def _read(text: str) -> tuple[str, list[int], list[int]]:
    if not _STEP.fullmatch(text):
        raise InvalidCertificate("it is not a rule followed by numbers")
    word, *words = text.split()
    rule, premises, further = STORED_RULES[word]
    numbers = list(map(int, words))
    surplus = len(numbers) - premises - further
    if surplus < 0 or (surplus > 0 and rule != "paramodulate"):
        raise InvalidCertificate(f"`{rule}` takes {premises + further} numbers")
    return rule, numbers[:premises], numbers[premises:]
