"""The search's derivation of the empty clause, as moves of the game."""

from playproof.catabot.first_order.lifting import Copy, Lifter
from playproof.catabot.first_order.search.derivations import (
    Cut,
    Derived,
    EqualityFactoring,
    Instance,
    Resolution,
    Rewriting,
    Start,
    Superposition,
)
from playproof.catabot.first_order.search.nodes import (
    Bindings,
    Node,
    match,
    replaced,
    substitute,
    variable,
)
from playproof.catabot.first_order.search.rewriting import Link, history
from playproof.catabot.first_order.search.signature import decode_literal, decode_term
from playproof.catabot.kernel.first_order.inferences import variables_of
from playproof.logic.terms import Path


def replay(refutation: Derived, lifter: Lifter) -> Copy:
    copies: dict[Derived, Copy] = {}
    stack = [refutation]
    while stack:
        clause = stack[-1]
        if clause in copies:
            stack.pop()
        elif missing := [premise for premise in _premises(clause) if premise not in copies]:
            stack += missing[::-1]
        else:
            copies[clause] = _step(clause, copies, lifter)
    return copies[refutation]


def _premises(clause: Derived) -> list[Derived]:
    premises = [field for field in clause.reason if isinstance(field, Derived)]
    if isinstance(clause.reason, Rewriting):
        premises += [link.rule.equation for _, _, _, link in _rewrites(clause.reason)]
    return premises


def _rewrites(reason: Rewriting) -> list[tuple[Node, Path, Node, Link]]:
    """Each step with the literal as it then is, and the path and the term that change."""
    steps = []
    for literal in reason.premise.literals:
        for path, term, link in history(literal, (), reason.time):
            steps.append((literal, path, term, link))
            literal = replaced(literal, path, link.result)
    return steps


def _step(clause: Derived, copies: dict[Derived, Copy], lifter: Lifter) -> Copy:
    def under(premise: Derived, bindings: Bindings) -> Copy:
        names = {str(decode_term(old)): decode_term(new) for old, new in bindings.items()}
        return copies[premise].under(names)

    match clause.reason:
        case Start(number):
            copy = lifter.copy(number)
            names = enumerate(variables_of(copy.blocks))
            return lifter.tidy(
                copy.under({name: decode_term(variable(2 * i)) for i, name in names})
            )
        case Instance(premise, bindings):
            return lifter.tidy(under(premise, bindings))
        case Resolution(left, right, bindings, pivot):
            literal = decode_literal(substitute(pivot, bindings))
            return lifter.resolve(under(left, bindings), under(right, bindings), literal)
        case Cut(left, right, bindings, removed):
            return lifter.resolve(copies[right], under(left, bindings), decode_literal(removed))
        case Superposition(source, target, bindings, new, changed, path):
            one, other = under(source, bindings), under(target, bindings)
            return lifter.swap(one, other, decode_literal(changed), path, decode_term(new))
        case EqualityFactoring(premise, bindings, terms):
            return lifter.factor_equations(under(premise, bindings), *map(decode_term, terms))
    copy = copies[clause.reason.premise]
    for changed, path, term, (rule, result, _, _) in _rewrites(clause.reason):
        bindings = {}
        match(rule.left, term, bindings)
        equation = under(rule.equation, bindings)
        copy = lifter.swap(equation, copy, decode_literal(changed), path, decode_term(result))
    return copy
