"""First-order terms: variables, and function symbols applied to terms."""

from collections.abc import Container, Iterable, Iterator, Mapping
from itertools import count
from typing import NamedTuple

from playproof.base.stored import Field, Json

#: Readers refuse deeper terms and formulas, so that code may recurse over them.
MAX_DEPTH = 200
#: Clausification may deepen what a reader accepted, so stored forms get some room.
MAX_STORED_DEPTH = 250
#: Symbols that stand between their two arguments.
INFIX_SIGNS = frozenset("=<≤∈⊆⊂+-*÷∘∪∩")


class Var(NamedTuple):
    name: str

    def __str__(self) -> str:
        return self.name


class App(NamedTuple):
    """A function symbol and its arguments. A constant has none."""

    symbol: str
    args: tuple["Term", ...] = ()

    def __str__(self) -> str:
        if not self.args:
            return self.symbol
        args = [arg.__str__() for arg in self.args]
        if len(args) == 2 and self.symbol in INFIX_SIGNS:
            return f"({args[0]} {self.symbol} {args[1]})"
        return f"(-{args[0]})" if self.symbol == "-" else f"{self.symbol}({', '.join(args)})"


Term = Var | App
Substitution = Mapping[str, Term]
Path = tuple[int, ...]  # argument places, from the outside in


class Symbol(NamedTuple):
    """One name with two arities is two symbols."""

    name: str
    arity: int


def subterms(terms: Iterable[Term]) -> Iterator[Term]:
    """The terms and all terms inside them, in reading order."""
    stack = list(terms)[::-1]
    while stack:
        term = stack.pop()
        yield term
        if isinstance(term, App):
            stack.extend(reversed(term.args))


def variables(terms: Iterable[Term]) -> list[str]:
    """The names of the variables, in order of first occurrence."""
    return list(dict.fromkeys(t.name for t in subterms(terms) if isinstance(t, Var)))


def functions(terms: Iterable[Term]) -> list[Symbol]:
    """The function symbols and constants, in order of first occurrence."""
    applications = (t for t in subterms(terms) if isinstance(t, App))
    return list(dict.fromkeys(Symbol(t.symbol, len(t.args)) for t in applications))


def instantiate(term: Term, substitution: Substitution) -> Term:
    """The term with all the variables that the substitution names replaced at once."""
    if isinstance(term, Var):
        return substitution.get(term.name, term)
    if not term.args:
        return term
    return App(term.symbol, tuple([instantiate(arg, substitution) for arg in term.args]))


def same_symbol(one: App, other: Term) -> bool:
    return isinstance(other, App) and (one.symbol, len(one.args)) == (other.symbol, len(other.args))


def term_at(args: tuple[Term, ...], path: Path) -> Term | None:
    """The term at the end of a path into a list of arguments, or None if there is none."""
    term = None
    for place in path:
        if not 0 <= place < len(args):
            return None
        term = args[place]
        args = term.args if isinstance(term, App) else ()
    return term


def replace_at(args: tuple[Term, ...], path: Path, new: Term) -> tuple[Term, ...]:
    """The arguments with another term at the end of a path, which must exist."""
    place = path[0]
    if len(path) > 1:
        outer = args[place]
        assert isinstance(outer, App)
        new = App(outer.symbol, replace_at(outer.args, path[1:], new))
    return (*args[:place], new, *args[place + 1 :])


def fresh_names(stem: str, taken: Container[str]) -> Iterator[str]:
    """`stem1`, `stem2` and so on, without those that are taken."""
    return (name for number in count(1) if (name := f"{stem}{number}") not in taken)


def term_to_json(term: Term) -> Json:
    """A variable is its name; anything else is a list of the symbol and its arguments."""
    if isinstance(term, Var):
        return term.name
    return [term.symbol, *[term_to_json(arg) for arg in term.args]]


def term_from_json(field: Field, depth: int = 0) -> Term:
    if isinstance(field.value, str):
        return Var(field.value)
    symbol, args = application_from_json(field, depth)
    return App(symbol, args)


def application_from_json(field: Field, depth: int = 0) -> tuple[str, tuple[Term, ...]]:
    """The symbol and the arguments of a term or an atom."""
    items = field.items()
    if not items:
        raise field.error("must start with a symbol")
    check_depth(field, depth)
    return items[0].text(), tuple([term_from_json(item, depth + 1) for item in items[1:]])


def check_depth(field: Field, depth: int) -> None:
    if depth > MAX_STORED_DEPTH:
        raise field.error(f"nests deeper than the limit of {MAX_DEPTH}")
