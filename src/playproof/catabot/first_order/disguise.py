"""Levels that hide their source: the order and the names in them depend on their shape alone.

Colour refinement tells symbols apart by how they are used, so levels that are equal up to renaming
nearly always come out identical, and need to be played only once.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from hashlib import blake2b

from playproof.logic.clauses import Clause, Literal, normalized
from playproof.logic.formulas import EQUALS
from playproof.logic.terms import App, Term, Var, subterms
from playproof.play.chance import Chance

Order = list[tuple[int, list[int]]]  # the clauses, and the literals of each, by their old places
_Name = tuple[bool, str, int]  # whether it is a predicate, its name and its arity

_ROUNDS = 3


def arrange(clauses: Sequence[Clause], seed: int) -> Order:
    colours: dict[_Name, str] = defaultdict(str)
    for _ in range(_ROUNDS):
        colours = _refined(clauses, colours)
    shapes = [[_shape(literal, clause, colours) for literal in clause] for clause in clauses]
    order = [
        (place, sorted(range(len(shapes[place])), key=shapes[place].__getitem__))
        for place in sorted(range(len(clauses)), key=lambda place: sorted(shapes[place]))
    ]
    Chance(seed, "level").shuffle(order)
    return order


def _names(literal: Literal) -> list[_Name]:
    terms = (term for term in subterms(literal.args) if isinstance(term, App))
    inside = [(False, term.symbol, len(term.args)) for term in terms]
    return [(True, literal.predicate, len(literal.args)), *inside]


def _shape(literal: Literal, clause: Clause, colours: dict[_Name, str]) -> str:
    """A literal without its names. A variable is told by where it is first, and how often."""
    everywhere = [term for each in clause for term in subterms(each.args) if isinstance(term, Var)]
    terms = list(subterms(literal.args))
    outline = [
        (terms.index(term), everywhere.count(term)) if isinstance(term, Var) else len(term.args)
        for term in terms
    ]
    painted = [colours[name] for name in _names(literal)]
    return _digest([literal.positive, literal.is_equation, outline, painted])


def _refined(clauses: Sequence[Clause], colours: dict[_Name, str]) -> dict[_Name, str]:
    uses = defaultdict(list)
    for clause in clauses:
        shapes = [_shape(literal, clause, colours) for literal in clause]
        for literal, shape in zip(clause, shapes, strict=True):
            for place, name in enumerate(_names(literal)):
                uses[name].append((sorted(shapes), shape, place))
    return {name: _digest(sorted(found)) for name, found in uses.items()}


def _digest(value: object) -> str:
    return blake2b(repr(value).encode(), digest_size=8).hexdigest()


def relabelled(clauses: Iterable[Clause]) -> tuple[Clause, ...]:
    """The clauses with their symbols named p0, f1, p2... as they appear."""
    labels: dict[_Name, str] = {(True, EQUALS, 2): EQUALS}

    def label(is_predicate: bool, name: str, arity: int) -> str:
        new = f"{'p' if is_predicate else 'f'}{len(labels) - 1}"
        return labels.setdefault((is_predicate, name, arity), new)

    def hide(term: Term) -> Term:
        if isinstance(term, Var):
            return term
        return App(label(False, term.symbol, len(term.args)), tuple(map(hide, term.args)))

    return tuple(
        normalized(
            Literal(sign, label(True, name, len(args)), tuple(map(hide, args)))
            for sign, name, args in clause
        )
        for clause in clauses
    )
