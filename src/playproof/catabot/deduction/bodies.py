"""Bodies, which are the building game's formulas, and steps among renumbered pieces."""

from collections.abc import Mapping

from playproof.base.stored import Json
from playproof.catabot.kernel.deduction.rules import map_terms
from playproof.catabot.kernel.deduction.steps import (
    STORED_RULES,
    Inference,
    eigenvariable,
    subproof_of,
    terms_in,
)
from playproof.logic.formulas import (
    FALSE,
    TRUE,
    And,
    Atom,
    Formula,
    Iff,
    Implies,
    Not,
    formula_to_json,
    map_children,
)
from playproof.logic.terms import Term, Var, term_to_json

#: The game's word for each rule, which certificates have too.
WORDS = {rule: word for word, rule in STORED_RULES.items()}


def readable(body: Formula) -> Formula:
    """The same formula with `~`, `<->` and `true` put back."""
    match body:
        case Implies(left, right) if right == FALSE:
            return TRUE if left == FALSE else Not(readable(left))
        case And(Implies(one, other), right) if right == Implies(other, one):
            return Iff(readable(one), readable(other))
    return map_children(body, readable)


def copies_at(pattern: Formula, hole: Var, term: Term) -> tuple[int, ...]:
    """Which copies of a term come from the hole, once the term is put into it."""
    found = [other for other in terms_in(pattern) if other in (hole, term)]
    return tuple(index for index, other in enumerate(found) if other == hole)


def rests_on(step: Inference) -> set[int]:
    """The lines that a step cites, opens a subproof in, or takes an eigenvariable from."""
    lines = {*step.cites, *step.eigenvariables()}
    return lines if step.within is None else lines | {step.within}


def moved(step: Inference, places: Mapping[int, int]) -> Inference:
    """The same step among lines that have other numbers."""

    def rename(term: Term) -> Term | None:
        subproof = subproof_of(term)
        return None if subproof is None else eigenvariable(places[subproof])

    return step._replace(
        cites=tuple(places[number] for number in step.cites),
        formula=step.formula and map_terms(step.formula, rename),
        term=step.term and next(terms_in(map_terms(Atom("", (step.term,)), rename))),
        within=None if step.within is None else places[step.within],
    )


def step_to_json(step: Inference) -> dict[str, Json]:
    """What `Inference.from_json` reads."""
    data = {
        "rule": WORDS[step.rule],
        "cites": list(step.cites),
        "shape": step.formula and formula_to_json(step.formula),
        "stack": step.term and term_to_json(step.term),
        "copies": None if step.occurrences is None else list(step.occurrences),
        "room": step.within,
        "name": step.variable,
    }
    return {key: value for key, value in data.items() if value is not None}
