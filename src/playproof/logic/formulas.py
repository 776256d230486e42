"""First-order formulas. `str` prints them in the infix syntax, which reads them back."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce

from playproof.base.stored import Field, Json
from playproof.logic.terms import (
    INFIX_SIGNS,
    App,
    Substitution,
    Symbol,
    Term,
    Var,
    application_from_json,
    check_depth,
    fresh_names,
    functions,
    instantiate,
    term_to_json,
    variables,
)

EQUALS = "="
_LONGEST_CHAIN = 16


class Formula:
    """An Atom, a Truth, a Not, one of the Binary kinds or one of the Quantified kinds."""

    __slots__ = ()

    def __str__(self) -> str:
        return _show(self)


@dataclass(frozen=True, slots=True)
class Atom(Formula):
    """A predicate and its arguments. A proposition has none; an equation's predicate is EQUALS."""

    predicate: str
    args: tuple[Term, ...] = ()

    @property
    def symbol(self) -> Symbol:
        return Symbol(self.predicate, len(self.args))

    @property
    def is_equation(self) -> bool:
        return self.predicate == EQUALS and len(self.args) == 2


@dataclass(frozen=True, slots=True)
class Truth(Formula):
    value: bool


@dataclass(frozen=True, slots=True)
class Not(Formula):
    body: Formula


@dataclass(frozen=True, slots=True)
class Binary(Formula):
    left: Formula
    right: Formula


@dataclass(frozen=True, slots=True)
class Quantified(Formula):
    variable: str
    body: Formula


class And(Binary):
    __slots__ = ()


class Or(Binary):
    __slots__ = ()


class Implies(Binary):
    __slots__ = ()


class Iff(Binary):
    __slots__ = ()


class ForAll(Quantified):
    __slots__ = ()


class Exists(Quantified):
    __slots__ = ()


TRUE, FALSE = Truth(True), Truth(False)

_BINARY: dict[str, type[Binary]] = {"and": And, "or": Or, "implies": Implies, "iff": Iff}
_QUANTIFIED: dict[str, type[Quantified]] = {"forall": ForAll, "exists": Exists}
_WORDS = {kind: word for word, kind in (*_BINARY.items(), *_QUANTIFIED.items())}
_SIGNS: dict[type[Binary], str] = {And: "&", Or: "|", Implies: "->", Iff: "<->"}


def chain(kind: type[And] | type[Or], parts: Sequence[Formula]) -> Formula:
    """A conjunction or disjunction, grouped to the left; a long one is balanced to stay shallow."""
    if not parts:
        return Truth(kind is And)
    if len(parts) <= _LONGEST_CHAIN:
        return reduce(kind, parts)
    middle = len(parts) // 2
    return kind(chain(kind, parts[:middle]), chain(kind, parts[middle:]))


def operands(kind: type[And] | type[Or], formula: Formula) -> list[Formula]:
    """The parts of a conjunction or disjunction, however it is grouped."""
    found, stack = [], [formula]
    while stack:
        part = stack.pop()
        if isinstance(part, kind):
            stack += part.right, part.left
        else:
            found.append(part)
    return found


def quantify(kind: type[Quantified], names: Sequence[str], body: Formula) -> Formula:
    for name in reversed(names):
        body = kind(name, body)
    return body


def children(formula: Formula) -> tuple[Formula, ...]:
    if isinstance(formula, Binary):
        return formula.left, formula.right
    return (formula.body,) if isinstance(formula, Not | Quantified) else ()


def map_children(formula: Formula, change: Callable[[Formula], Formula]) -> Formula:
    """The same connective or quantifier over changed parts."""
    match formula:
        case Not(body):
            return Not(change(body))
        case Binary(left, right):
            return type(formula)(change(left), change(right))
        case Quantified(variable, body):
            return type(formula)(variable, change(body))
    return formula


def subformulas(formula: Formula) -> Iterator[Formula]:
    """The formula and all formulas inside it, in reading order."""
    stack = [formula]
    while stack:
        part = stack.pop()
        yield part
        stack.extend(reversed(children(part)))


def atoms(formula: Formula) -> Iterator[Atom]:
    return (part for part in subformulas(formula) if isinstance(part, Atom))


def predicates_of(formula: Formula) -> list[Symbol]:
    """The predicates, equality among them, in order of first occurrence."""
    return list(dict.fromkeys(atom.symbol for atom in atoms(formula)))


def functions_of(formula: Formula) -> list[Symbol]:
    """The function symbols and constants, in order of first occurrence."""
    return functions(arg for atom in atoms(formula) for arg in atom.args)


def free_variables(formula: Formula) -> list[str]:
    """The names of the free variables, in order of first occurrence."""
    found: dict[str, None] = {}
    stack: list[tuple[Formula, frozenset[str]]] = [(formula, frozenset())]
    while stack:
        part, bound = stack.pop()
        if isinstance(part, Atom):
            found.update((name, None) for name in variables(part.args) if name not in bound)
        elif isinstance(part, Quantified):
            stack.append((part.body, bound | {part.variable}))
        else:
            stack.extend((child, bound) for child in reversed(children(part)))
    return list(found)


def substitute(formula: Formula, substitution: Substitution) -> Formula:
    """Replace free variables at once, renaming each bound variable that would capture one."""
    if not substitution:
        return formula
    if isinstance(formula, Atom):
        args = tuple([instantiate(arg, substitution) for arg in formula.args])
        return Atom(formula.predicate, args)
    if not isinstance(formula, Quantified):
        return map_children(formula, lambda part: substitute(part, substitution))
    free = free_variables(formula)
    inner = {name: substitution[name] for name in free if name in substitution}
    # A constant cannot be captured, but printed under a variable of its name it would seem to be.
    arriving = {*variables(inner.values()), *(name for name, _ in functions(inner.values()))}
    variable = formula.variable
    if variable in arriving:
        present = {*free, *(name for name, _ in functions_of(formula))}
        variable = next(fresh_names(variable, arriving | present))
        inner[formula.variable] = Var(variable)
    return type(formula)(variable, substitute(formula.body, inner))


def canonical(formula: Formula) -> Formula:
    """The one formula that stands for all that differ only in the names of bound variables."""
    supply = fresh_names("_", set(free_variables(formula)))

    def rename(part: Formula, names: dict[str, Term]) -> Formula:
        if isinstance(part, Atom):
            return substitute(part, names)
        if isinstance(part, Quantified):
            new = next(supply)
            return type(part)(new, rename(part.body, {**names, part.variable: Var(new)}))
        return map_children(part, lambda child: rename(child, names))

    return rename(formula, {})


def alpha_equal(one: Formula, other: Formula) -> bool:
    """Whether two formulas are equal up to the names of bound variables."""
    return canonical(one) == canonical(other)


def _show(formula: Formula) -> str:
    match formula:
        case Atom(predicate, args):
            text = str(App(predicate, args))
            return text[1:-1] if len(args) == 2 and predicate in INFIX_SIGNS else text
        case Truth(value):
            return "true" if value else "false"
        case Not(Atom(_, args) as body) if body.is_equation:
            return f"{args[0]} != {args[1]}"
        case Not(body):
            return "~" + _operand(body)
        case Binary(left, right):
            chained = isinstance(formula, And | Or) and type(left) is type(formula)
            first = _show(left) if chained else _operand(left, formula)
            return f"{first} {_SIGNS[type(formula)]} {_operand(right, formula)}"
    assert isinstance(formula, Quantified)
    return f"{_WORDS[type(formula)]} {formula.variable}. {_show(formula.body)}"


def _operand(part: Formula, outer: Binary | None = None) -> str:
    binds_tighter = isinstance(part, And | Or) and isinstance(outer, Implies | Iff)
    bare = binds_tighter or not isinstance(part, Binary | Quantified)
    return _show(part) if bare else f"({_show(part)})"


def formula_to_json(formula: Formula) -> Json:
    """A truth value, or a list that starts with `atom`, `not`, `and`, `forall` and so on."""
    match formula:
        case Truth(value):
            return value
        case Atom(predicate, args):
            return ["atom", [predicate, *map(term_to_json, args)]]
        case Not(body):
            return ["not", formula_to_json(body)]
        case Binary(left, right):
            return [_WORDS[type(formula)], formula_to_json(left), formula_to_json(right)]
    assert isinstance(formula, Quantified)
    return [_WORDS[type(formula)], formula.variable, formula_to_json(formula.body)]


def formula_from_json(field: Field, depth: int = 0) -> Formula:
    if isinstance(field.value, bool):
        return Truth(field.value)
    check_depth(field, depth)
    items = field.items()
    word = items[0].text() if items else ""
    if word == "atom":
        return Atom(*application_from_json(field.items(2)[1], depth))
    if word == "not":
        return Not(formula_from_json(field.items(2)[1], depth + 1))
    if word not in _BINARY and word not in _QUANTIFIED:
        raise field.error("is not a formula")
    _, first, second = field.items(3)
    last = formula_from_json(second, depth + 1)
    if word in _BINARY:
        return _BINARY[word](formula_from_json(first, depth + 1), last)
    return _QUANTIFIED[word](first.text(), last)
