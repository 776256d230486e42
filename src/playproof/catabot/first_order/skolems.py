"""Clausify a formula again as another prover did, by steps that our checker accepts.

Our own clauses may be of no use to the other's proof: it names other subformulas, and pushes
quantifiers less far in, so that one Skolem function does the work of several of ours.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from playproof.base.errors import LimitReached
from playproof.catabot.kernel.first_order.clause_form import ClauseForm, Given, Preparation
from playproof.catabot.kernel.first_order.clausification import symbol_names
from playproof.catabot.kernel.first_order.normal_forms import (
    conjuncts,
    negation_normal_form,
    skolemize,
)
from playproof.logic.clauses import Clause, Literal, as_literal
from playproof.logic.formulas import (
    FALSE,
    And,
    Atom,
    Binary,
    Exists,
    ForAll,
    Formula,
    Iff,
    Implies,
    Not,
    Or,
    Quantified,
    Truth,
    alpha_equal,
    canonical,
    free_variables,
    map_children,
    quantify,
    subformulas,
)
from playproof.logic.problems import Names, Statement
from playproof.logic.subsumption import is_absurd
from playproof.logic.terms import Var

_MOST_CLAUSES = 2000  # of one formula that are tried for one clause of the proof


class Known(NamedTuple):
    """A premise or a step of the clause form."""

    name: str
    formula: Formula


class Definition(NamedTuple):
    name: str
    head: Atom
    body: Formula
    directions: tuple[Known, ...]


def as_definition(formula: Formula) -> tuple[Atom, Formula] | None:
    """The head and the body of `p(x, y) <-> body`, or of `~p <-> body` as E has it for a case."""
    while isinstance(formula, ForAll):
        formula = formula.body
    if not isinstance(formula, Iff):
        return None
    head, body = formula.left, formula.right
    if isinstance(head, Not):
        head, body = head.body, Not(body)
    if not isinstance(head, Atom):
        return None
    names = [arg.name for arg in head.args if isinstance(arg, Var)]
    proper = len(set(names)) == len(head.args) and set(free_variables(body)) <= set(names)
    return (head, body) if proper and head.predicate not in symbol_names(body) else None


class Extension:
    """A clause form that grows."""

    def __init__(self, form: ClauseForm) -> None:
        self._problem = form.problem
        self._steps = list(form.preparation)
        self._givens = dict.fromkeys(form.givens)
        self._own_givens = form.givens
        everything: list[Statement | Preparation] = [*form.problem.statements, *form.preparation]
        self._names = Names(each.name for each in everything)
        self._symbols = Names(name for each in everything for name in symbol_names(each.formula))

    @property
    def form(self) -> ClauseForm:
        """The old form, the new givens after its own, and the steps that those need."""
        own = set(self._own_givens)
        givens = (*self._own_givens, *(given for given in self._givens if given not in own))
        needed = {given.parent for given in givens}
        for step in reversed(self._steps):
            # A definition that nothing cites may still give a symbol of another its meaning.
            if step.name in needed or step.rule in ("define", "negate"):
                needed.update((step.name, *step.parents))
        steps = tuple(step for step in self._steps if step.name in needed)
        return ClauseForm(self._problem, steps, givens)

    def add(self, given: Given) -> None:
        self._givens[given] = None

    def new_symbol(self, like: str) -> str:
        return self._symbols.like(like)

    def _step(
        self, rule: str, formula: Formula, *parents: str, symbols: tuple[str, ...] = ()
    ) -> Known:
        self._steps.append(Preparation(self._names.numbered("f"), rule, formula, parents, symbols))
        return Known(self._steps[-1].name, formula)

    def define(self, head: Atom, body: Formula) -> Definition:
        names = free_variables(head)
        step = self._step("define", quantify(ForAll, names, Iff(head, body)))
        directions = tuple(
            self._step("direction", quantify(ForAll, names, half), step.name)
            for half in (Implies(head, body), Implies(body, head))
        )
        return Definition(step.name, head, body, directions)

    def fold(
        self, known: Known, folded: Formula, definitions: Iterable[Definition]
    ) -> Known | None:
        """`folded` as a step, if it is the known formula with names for some of its parts."""
        meanings = {each.head: each for each in definitions}
        unfolded = _unfolded(folded, {head: each.body for head, each in meanings.items()})
        if not _rearranges(known.formula, unfolded):
            return None
        plain = self._step("rearrange", unfolded, known.name)
        return self._step("fold", folded, plain.name, *(each.name for each in meanings.values()))

    def skolem_form(self, known: Known, style: Callable[[Formula], Formula]) -> Known | None:
        """The formula without `exists`, after one of the STYLES has placed its quantifiers."""
        try:
            usual = negation_normal_form(known.formula)  # first, for its limit on growth
        except LimitReached:
            return None
        normal = canonical(style(known.formula))
        if alpha_equal(normal, usual):
            step = self._step("normalize", normal, known.name)
        elif _rearranges(known.formula, normal):
            step = self._step("rearrange", normal, known.name)
        else:
            return None
        witnesses = (part for part in subformulas(normal) if isinstance(part, Exists))
        symbols = tuple(self._symbols.numbered("sk") for _ in witnesses)
        if not symbols:
            return step
        return self._step("skolemize", skolemize(normal, iter(symbols)), step.name, symbols=symbols)


def with_names(formula: Formula, definitions: Iterable[Definition]) -> Formula:
    """The formula with each part that is the body of a definition replaced by its head."""
    heads = {each.body: each.head for each in definitions}

    def visit(part: Formula) -> Formula:
        named = heads.get(part) or map_children(part, visit)
        return heads.get(named, named)

    return visit(formula)


def _rearranges(one: Formula, other: Formula) -> bool:
    try:
        return alpha_equal(negation_normal_form(one), negation_normal_form(other))
    except LimitReached:
        return False


def _unfolded(formula: Formula, meanings: Mapping[Atom, Formula]) -> Formula:
    if isinstance(formula, Atom) and formula in meanings:
        return _unfolded(meanings[formula], meanings)
    return map_children(formula, lambda part: _unfolded(part, meanings))


def _negations_in(formula: Formula, positive: bool = True) -> Formula:
    """Negation normal form, with each quantifier left where it is."""
    match formula:
        case Truth(value):
            return Truth(value == positive)
        case Not(body):
            return _negations_in(body, not positive)
        case Iff(left, right):
            forth = Or(_negations_in(left, False), _negations_in(right, positive))
            return And(forth, Or(_negations_in(left), _negations_in(right, not positive)))
        case Implies(left, right):
            return _negations_in(Or(Not(left), right), positive)
        case Binary(left, right):
            connective = And if isinstance(formula, And) == positive else Or
            return connective(_negations_in(left, positive), _negations_in(right, positive))
        case Quantified(variable, body):
            kind = ForAll if isinstance(formula, ForAll) == positive else Exists
            return kind(variable, _negations_in(body, positive))
    return formula if positive else Not(formula)


def _quantifiers_in(formula: Formula, *, split_witnesses: bool) -> Formula:
    """Push quantifiers past one connective at a time, as the formula is bracketed."""

    def push(kind: type[Quantified], variable: str, body: Formula) -> Formula:
        if variable not in free_variables(body):
            return body
        if isinstance(body, Binary):
            in_both = all(variable in free_variables(side) for side in (body.left, body.right))
            splits = (
                isinstance(body, And)
                if kind is ForAll
                else split_witnesses and isinstance(body, Or)
            )
            if splits or not in_both:
                return map_children(body, lambda side: push(kind, variable, side))
        return kind(variable, body)

    def visit(part: Formula) -> Formula:
        part = map_children(part, visit)
        return push(type(part), part.variable, part.body) if isinstance(part, Quantified) else part

    return visit(_negations_in(formula))


#: Ways to place quantifiers before Skolemising: ours, then ever less far in.
STYLES: tuple[Callable[[Formula], Formula], ...] = (
    negation_normal_form,
    lambda formula: _quantifiers_in(formula, split_witnesses=True),
    lambda formula: _quantifiers_in(formula, split_witnesses=False),
    _negations_in,
)


def clauses_of(known: Known, within: Clause | None = None) -> list[Given]:
    """The clauses of a Skolem form, or only those with no other signed predicates than `within`."""
    signs = {literal[:2] for literal in within or ()}

    def allowed(literal: Literal) -> bool:
        return within is None or literal[:2] in signs or is_absurd(literal)

    givens = (
        Given(clause, known.name, number)
        for number, conjunct in enumerate(conjuncts(known.formula))
        for clause in _distributed(conjunct, allowed)
    )
    return list(islice(givens, _MOST_CLAUSES))


def _distributed(formula: Formula, allowed: Callable[[Literal], bool]) -> Iterator[Clause]:
    match formula:
        case And(left, right):
            yield from _distributed(left, allowed)
            yield from _distributed(right, allowed)
        case Or(left, right):
            endings = list(islice(_distributed(right, allowed), _MOST_CLAUSES))
            for start in _distributed(left, allowed) if endings else ():
                yield from (tuple(dict.fromkeys(start + ending)) for ending in endings)
        case ForAll(_, body):
            yield from _distributed(body, allowed)
        case _ if formula == FALSE:
            yield ()
        case _ if (literal := as_literal(formula)) and allowed(literal):
            yield (literal,)
