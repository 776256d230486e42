"""Finite models by reduction to SAT, for one size of domain after another (McCune's MACE)."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

from pysat.solvers import Glucose4

from playproof.catabot.kernel.first_order.models import Model
from playproof.logic.clauses import Clause, arguments
from playproof.logic.terms import App, Term, functions, subterms

_MOST_INSTANCES = 400_000
_LARGEST_DOMAIN = 16
_INSTANCES_PER_WORK = 5  # about as slow as one clause of the given-clause loop
_CONFLICTS = 500


class _Cell(NamedTuple):
    """A predicate at some elements, or a function at some elements with its value last."""

    is_function: bool
    symbol: str
    elements: tuple[int, ...]


class _Flat(NamedTuple):
    """A clause in which every term has a number, to be replaced by each element in turn."""

    terms: int
    cells: list[tuple[bool, _Cell]]
    equations: list[tuple[bool, int, int]]


def _flatten(clause: Clause) -> _Flat:
    numbers = {term: i for i, term in enumerate(dict.fromkeys(subterms(arguments(clause))))}

    def numbered(terms: Sequence[Term]) -> tuple[int, ...]:
        return tuple(numbers[term] for term in terms)

    applications = (term for term in numbers if isinstance(term, App))
    cells = [(False, _Cell(True, t.symbol, numbered((*t.args, t)))) for t in applications]
    equations = []
    for literal in clause:
        if literal.is_equation:
            left, right = numbered(literal.args)
            equations.append((literal.positive, left, right))
        else:
            cells.append(
                (literal.positive, _Cell(False, literal.predicate, numbered(literal.args)))
            )
    return _Flat(len(numbers), cells, equations)


class ModelSearch:
    def __init__(self, clauses: Sequence[Clause]) -> None:
        self.model: Model | None = None
        self.ruled_out = 0  #: there is no model of this size or less
        self._clauses = clauses
        self._atoms: dict[tuple[bool, str, tuple[int, ...]], int] = {}

    def run(self) -> Iterator[int]:
        """Search, pausing often to report the work done. Ends with a `model`, or at its limits."""
        flat = []
        for number, clause in enumerate(self._clauses, 1):
            flat.append(_flatten(clause))
            if number % _INSTANCES_PER_WORK == 0:
                yield 1
        for size in range(1, _LARGEST_DOMAIN + 1):
            if self.model or sum(size**clause.terms for clause in flat) > _MOST_INSTANCES:
                return
            yield from self._try(flat, size)

    def _try(self, flat: list[_Flat], size: int) -> Iterator[int]:
        self._atoms.clear()
        with Glucose4() as solver:
            for count, clause in enumerate(self._ground(flat, size)):
                solver.add_clause(clause)
                if count % _INSTANCES_PER_WORK == 0:
                    yield 1
            answer = None
            while answer is None:
                solver.conf_budget(_CONFLICTS)
                answer = solver.solve_limited(expect_interrupt=True)
                yield _CONFLICTS if answer is None else 1
            if answer:
                true = set(solver.get_model())
                cells = [_Cell(*cell) for cell, atom in self._atoms.items() if atom in true]
                values = {(name, at[:-1]): at[-1] for is_function, name, at in cells if is_function}
                facts = frozenset((name, at) for is_function, name, at in cells if not is_function)
                self.model = Model(size, values, facts)
            else:
                self.ruled_out = size

    def _atom(self, is_function: bool, symbol: str, elements: tuple[int, ...]) -> int:
        return self._atoms.setdefault((is_function, symbol, elements), len(self._atoms) + 1)

    def _ground(self, flat: list[_Flat], size: int) -> Iterator[list[int]]:
        domain, constants = range(size), 0
        for name, arity in functions(arg for clause in self._clauses for arg in arguments(clause)):
            if arity == 0:
                constants += 1
            for args in product(domain, repeat=arity):
                values = [self._atom(True, name, (*args, value)) for value in domain]
                # The elements are interchangeable, so the nth constant may be among the first n.
                yield values if arity else values[:constants]
                yield from ([-one, -other] for one, other in combinations(values, 2))
        for terms, cells, equations in flat:
            for at in product(domain, repeat=terms):
                if not any((at[left] == at[right]) == sign for sign, left, right in equations):
                    yield [
                        self._atom(kind, name, tuple([at[i] for i in places])) * (1 if sign else -1)
                        for sign, (kind, name, places) in cells
                    ]
