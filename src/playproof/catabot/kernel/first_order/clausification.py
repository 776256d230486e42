"""The checker of clause forms.

Take any model of the premises in which the conjecture is false. `negate` is true in it.
`define` and `skolemize` extend it to symbols that nothing before them mentions. `fold`,
`direction`, `normalize`, `rearrange` and the clauses are consequences. So the clauses have a model.
"""

from collections.abc import Collection

from playproof.base.clock import check_time
from playproof.base.errors import InvalidCertificate
from playproof.catabot.kernel.claims import quoted
from playproof.catabot.kernel.first_order.clause_form import ClauseForm, Preparation
from playproof.catabot.kernel.first_order.normal_forms import (
    conjuncts,
    negation_normal_form,
    skolemize,
)
from playproof.logic.clauses import Literal, as_literal
from playproof.logic.formulas import (
    EQUALS,
    FALSE,
    And,
    Atom,
    ForAll,
    Formula,
    Iff,
    Implies,
    Not,
    Or,
    alpha_equal,
    children,
    free_variables,
    functions_of,
    map_children,
    predicates_of,
    quantify,
)
from playproof.logic.terms import Var


def symbol_names(formula: Formula) -> set[str]:
    return {name for name, _ in (*predicates_of(formula), *functions_of(formula))}


def check_clause_form(form: ClauseForm) -> None:
    """Raises InvalidCertificate, naming the step, unless every clause is justified."""
    known = {statement.name: statement.formula for statement in form.problem.premises}
    used = {EQUALS}.union(*(symbol_names(each.formula) for each in form.problem.statements))
    conjectures = {statement.name for statement in form.problem.conjectures}
    for step in form.preparation:
        check_time()
        fault = _fault(step, known, used, form)
        if fault or step.name in known or step.name in conjectures:
            fault = fault or "its name is taken"
            raise InvalidCertificate(f"clausification step {quoted(step.name)}: {fault}")
        known[step.name] = step.formula
        used |= symbol_names(step.formula)
    parts = {name: conjuncts(formula) for name, formula in known.items()}
    for number, (literals, parent, conjunct, _) in enumerate(form.givens):
        there = 0 <= conjunct < len(parts.get(parent, ()))
        if not (there and _entails(parts[parent][conjunct], set(literals))):
            raise InvalidCertificate(f"clause {number} does not follow from {quoted(parent)}")


def _fault(step: Preparation, known: dict[str, Formula], used: set[str], form: ClauseForm) -> str:
    if free_variables(step.formula):
        return "it has a free variable"
    if step.rule == "negate":
        conjecture, names = form.problem.conjecture, [s.name for s in form.problem.conjectures]
        right = conjecture and step.formula == Not(conjecture) and list(step.parents) == names
        return "" if right else "it is not the negated conjecture"
    if not all(parent in known for parent in step.parents):
        return "it cites something that is neither a premise nor an earlier step"
    if step.rule == "define":
        return _fault_of_definition(step.formula, used)
    if not step.parents:
        return "it cites nothing"
    if len(set(step.symbols)) < len(step.symbols) or not used.isdisjoint(step.symbols):
        return "a Skolem symbol is not new"
    right = _follows(step, *(known[parent] for parent in step.parents))
    return (
        ""
        if right
        else f"it does not follow from {quoted(step.parents[0])} by `{quoted(step.rule)}`"
    )


def _follows(step: Preparation, parent: Formula, *definitions: Formula) -> bool:
    match step.rule:
        case "normalize":
            return alpha_equal(step.formula, negation_normal_form(parent))
        case "rearrange":
            return alpha_equal(negation_normal_form(step.formula), negation_normal_form(parent))
        case "skolemize":
            return alpha_equal(step.formula, skolemize(parent, iter(step.symbols)))
        case "direction" if found := _equivalence(parent):
            names, head, body = found
            halves = Implies(head, body), Implies(body, head)
            return any(step.formula == quantify(ForAll, names, half) for half in halves)
        case "fold":
            meanings = {found[1]: found[2] for d in definitions if (found := _equivalence(d))}
            return _unfolds_to(step.formula, parent, meanings)
    return False


def _equivalence(formula: Formula) -> tuple[list[str], Atom, Formula] | None:
    """The parts of `forall x1 ... xn. p(x1, ..., xn) <-> body`."""
    names = []
    while isinstance(formula, ForAll):
        names.append(formula.variable)
        formula = formula.body
    match formula:
        case Iff(Atom(_, args) as head, body) if args == tuple(map(Var, dict.fromkeys(names))):
            return names, head, body
    return None


def _fault_of_definition(formula: Formula, used: set[str]) -> str:
    found = _equivalence(formula)
    if found is None:
        return "it does not have the form of a definition"
    _, head, body = found
    new = head.predicate not in used and head.predicate not in symbol_names(body)
    return "" if new else f"the defined predicate {quoted(head.predicate)} is not new"


def _unfolds_to(folded: Formula, original: Formula, meanings: dict[Atom, Formula]) -> bool:
    pairs = [(folded, original)]
    while pairs:
        one, other = pairs.pop()
        if isinstance(one, Atom) and one != other:
            one = meanings.get(one, one)
        if map_children(one, lambda _: FALSE) != map_children(other, lambda _: FALSE):
            return False
        pairs += zip(children(one), children(other), strict=True)
    return True


def _entails(formula: Formula, clause: Collection[Literal]) -> bool:
    """Whether, for all values of the variables, the formula makes one of the literals true."""
    match formula:
        case And(left, right):
            return _entails(left, clause) or _entails(right, clause)
        case Or(left, right):
            return _entails(left, clause) and _entails(right, clause)
        case ForAll(_, body):
            return _entails(body, clause)
    return formula == FALSE or as_literal(formula) in clause
