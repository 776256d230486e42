"""Formulas to clauses: negate the conjecture, name subformulas, Skolemise and distribute.

Every step is recorded for `kernel.first_order.clausification` to check. Subformulas are named
only where distributing would multiply clauses, and defined only in the directions that their
polarity needs (Plaisted and Greenbaum).
"""

from collections.abc import Iterator
from typing import NamedTuple

from playproof.base.clock import check_time
from playproof.base.errors import PlayproofError
from playproof.catabot.first_order.game import FirstOrderGame
from playproof.catabot.kernel.first_order.clause_form import ClauseForm, Given, Preparation
from playproof.catabot.kernel.first_order.clausification import symbol_names
from playproof.catabot.kernel.first_order.normal_forms import (
    conjuncts,
    negation_normal_form,
    skolemize,
)
from playproof.logic.clauses import (
    Clause,
    Literal,
    arguments,
    as_clause,
    as_literal,
    is_tautology,
    normalized,
)
from playproof.logic.formulas import (
    EQUALS,
    TRUE,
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
    free_variables,
    map_children,
    quantify,
    subformulas,
    substitute,
)
from playproof.logic.matching import depth_of
from playproof.logic.problems import Names, Problem, Statement
from playproof.logic.terms import MAX_STORED_DEPTH, Symbol, Term, Var, functions

_MOST_CLAUSES = 12  # that one connective may multiply its parts into
_FEWEST_CLAUSES = 4  # the same, for an equivalence whose sides are to be named
_BOTH = (True, False)


class _Counted(NamedTuple):
    """A formula, with the number of clauses that it gives and that its negation gives."""

    formula: Formula
    positive: int = 1
    negative: int = 1


def clausify(problem: Problem) -> ClauseForm:
    return Clausifier(problem).form


def game_of(problem: Problem, *, assisted: bool = True) -> FirstOrderGame:
    """The game whose wins prove the problem."""
    return FirstOrderGame(clausify(problem), assisted=assisted)


def game_with_named_sides(problem: Problem) -> FirstOrderGame | None:
    """Another game for the problem, if its goal is an equivalence that speaks of identity.

    Distributing crosses the clauses of the two sides, and equations between variables then swamp a
    search. With names for the sides, the two directions are refuted almost apart.
    """
    goal = problem.conjecture
    parts = subformulas(goal) if isinstance(goal, Iff) else ()
    if not any(isinstance(part, Atom) and part.predicate == EQUALS for part in parts):
        return None
    return FirstOrderGame(Clausifier(problem, name_sides=True).form)


def with_lemmas(problem: Problem) -> tuple[FirstOrderGame, list[tuple[str, Clause]]]:
    """The game, and the clauses to derive for the problem's lemmas, each with its lemma's name."""
    clausifier = Clausifier(problem)
    lemmas = [(each.name, c) for each in problem.lemmas for c in _lemma_clauses(each, clausifier)]
    return FirstOrderGame(clausifier.form), lemmas


def _lemma_clauses(lemma: Statement, clausifier: "Clausifier") -> list[Clause]:
    """A lemma's own clauses if they need no new symbol, and otherwise a name for it."""
    own = clausify(Problem(lemma.name, (lemma._replace(role="axiom"),)))
    invents = any(step.symbols or step.rule == "define" for step in own.preparation)
    if not invents and _symbols(own) <= _symbols(clausifier.form):
        clauses = [normalized(given.literals) for given in own.givens]
        return [clause for clause in clauses if not is_tautology(clause)]
    return [(Literal(True, clausifier.define(lemma.formula).predicate),)]


def _symbols(form: ClauseForm) -> set[tuple[bool, Symbol]]:
    literals = [literal for given in form.givens for literal in given.literals]
    inside = {(False, symbol) for symbol in functions(arguments(literals))}
    return inside | {(True, literal.symbol) for literal in literals}


class Clausifier:
    def __init__(self, problem: Problem, *, name_sides: bool = False) -> None:
        everything = (*problem.statements, *problem.lemmas)
        self._problem = problem
        self._named_apart = problem.conjecture if name_sides else None
        self._symbols = Names(name for each in everything for name in symbol_names(each.formula))
        self._names = Names(statement.name for statement in problem.statements)
        self._steps: list[Preparation] = []
        self._givens: list[Given] = []
        self._definitions: dict[Formula, tuple[str, Atom]] = {}
        self._directions: set[tuple[str, bool]] = set()
        self._cited: dict[str, None] = {}  # the definitions in the formula at hand
        self._pending: list[tuple[str, Formula]] = []  # and their directions
        for name, role, formula in problem.premises:
            self._add(name, formula, goal=role == "negated_conjecture")
        if (conjecture := problem.conjecture) is not None:
            parents = [statement.name for statement in problem.conjectures]
            self._add(self._step("negate", Not(conjecture), *parents), Not(conjecture), goal=True)

    @property
    def form(self) -> ClauseForm:
        return ClauseForm(self._problem, tuple(self._steps), tuple(self._givens))

    def define(self, formula: Formula) -> Atom:
        """Add clauses that make a new proposition equivalent to a closed formula, and return it."""
        self._definitions.clear()
        head = self._name(self._fold(formula, _BOTH).formula, _BOTH)
        self._flush(goal=False)
        return head

    def _step(
        self, rule: str, formula: Formula, *parents: str, symbols: tuple[str, ...] = ()
    ) -> str:
        if depth_of(formula) > MAX_STORED_DEPTH:
            raise PlayproofError(f"a formula of {self._problem.name} nests too deeply to clausify")
        self._steps.append(Preparation(self._names.numbered("f"), rule, formula, parents, symbols))
        return self._steps[-1].name

    def _add(self, name: str, formula: Formula, *, goal: bool) -> None:
        check_time()
        self._cited.clear()
        folded = self._fold(formula, (True,)).formula
        if self._cited:
            name = self._step("fold", folded, name, *self._cited)
        self._pending.insert(0, (name, folded))
        self._flush(goal=goal)
        if goal:  # a later premise must not rest on clauses that count as the goal's
            self._definitions.clear()

    def _flush(self, *, goal: bool) -> None:
        for name, formula in self._pending:
            stated = as_clause(formula) is not None
            if not stated:
                name, formula = self._skolem_form(name, formula)
            for number, conjunct in enumerate(conjuncts(formula)):
                clauses = dict.fromkeys(tuple(dict.fromkeys(c)) for c in _distribute(conjunct))
                kept = (clause for clause in clauses if stated or not is_tautology(clause))
                self._givens += [Given(clause, name, number, goal) for clause in kept]
        self._pending.clear()

    def _skolem_form(self, name: str, formula: Formula) -> tuple[str, Formula]:
        normal = _rectify(negation_normal_form(formula), {}, Names())
        name = self._step("normalize", normal, name)
        witnesses = (part for part in subformulas(normal) if isinstance(part, Exists))
        symbols = tuple(self._symbols.numbered("sk") for _ in witnesses)
        if not symbols:
            return name, normal
        result = skolemize(normal, iter(symbols))
        return self._step("skolemize", result, name, symbols=symbols), result

    def _fold(self, formula: Formula, polarities: tuple[bool, ...]) -> _Counted:
        """The formula with names in place of the parts that would multiply."""
        opposite = tuple(not polarity for polarity in polarities)
        if isinstance(formula, Not):
            body, positive, negative = self._fold(formula.body, opposite)
            return _Counted(Not(body), negative, positive)
        if isinstance(formula, Quantified):
            inner = self._fold(formula.body, polarities)
            return inner._replace(formula=type(formula)(formula.variable, inner.formula))
        if not isinstance(formula, Binary):
            return _Counted(formula)
        kind = type(formula)
        sides = {Iff: (_BOTH, _BOTH), Implies: (opposite, polarities)}.get(kind, (polarities,) * 2)
        parts = [self._fold(formula.left, sides[0]), self._fold(formula.right, sides[1])]
        most = _FEWEST_CLAUSES if formula is self._named_apart else _MOST_CLAUSES
        while _multiplies(kind, parts, polarities, most):
            sizes = [
                max(part.positive if polarity else part.negative for polarity in side)
                for part, side in zip(parts, sides, strict=True)
            ]
            larger = sizes.index(max(sizes))
            parts[larger] = _Counted(self._name(parts[larger].formula, sides[larger]))
        return _combine(kind, *parts)

    def _name(self, body: Formula, polarities: tuple[bool, ...]) -> Atom:
        free = free_variables(body)
        if body not in self._definitions:
            head = Atom(self._symbols.numbered("def"), tuple(map(Var, free)))
            step = self._step("define", quantify(ForAll, free, Iff(head, body)))
            self._definitions[body] = step, head
        step, head = self._definitions[body]
        self._cited[step] = None
        for polarity in polarities:
            if (step, polarity) not in self._directions:
                self._directions.add((step, polarity))
                implication = Implies(head, body) if polarity else Implies(body, head)
                half = quantify(ForAll, free, implication)
                self._pending.append((self._step("direction", half, step), half))
        return head


def _combine(kind: type[Binary], left: _Counted, right: _Counted) -> _Counted:
    formula, (_, p, n), (_, q, m) = kind(left.formula, right.formula), left, right
    if kind is Iff:
        return _Counted(formula, n * q + p * m, n * m + p * q)
    if kind is And:
        return _Counted(formula, p + q, n * m)
    return _Counted(formula, p * q, n + m) if kind is Or else _Counted(formula, n * q, p + m)


def _multiplies(
    kind: type[Binary], parts: list[_Counted], polarities: tuple[bool, ...], most: int
) -> bool:
    left, right = parts
    if kind is Iff:
        return max(_combine(kind, left, right)[1:]) > most
    multiplying = kind is not And  # the polarity in which this connective is a disjunction
    if multiplying not in polarities:
        return False
    one = left.positive if kind is Or else left.negative
    other = right.negative if kind is And else right.positive
    return one * other > max(most, one + other)


def _rectify(formula: Formula, scope: dict[str, Term], names: Names) -> Formula:
    """Give each quantifier its own variable, so that the quantifiers can be dropped."""
    if isinstance(formula, Atom):
        return substitute(formula, scope)
    if isinstance(formula, Quantified):
        new = names.like(formula.variable)
        inner = {**scope, formula.variable: Var(new)}
        return type(formula)(new, _rectify(formula.body, inner, names))
    return map_children(formula, lambda part: _rectify(part, scope, names))


def _distribute(formula: Formula) -> Iterator[Clause]:
    match formula:
        case And(left, right):
            yield from _distribute(left)
            yield from _distribute(right)
        case Or(left, right):
            endings = list(_distribute(right))
            for start in _distribute(left):
                yield from (start + ending for ending in endings)
        case ForAll(_, body):
            yield from _distribute(body)
        case _ if formula != TRUE:
            literal = as_literal(formula)
            yield (literal,) if literal else ()
