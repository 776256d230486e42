"""Look for Kripke models of one object with a SAT solver. World 0 sees all the others."""

from collections.abc import Iterable, Sequence
from itertools import combinations

from playproof.base.budget import Budget
from playproof.catabot.kernel.deduction.countermodels import COUNTERMODEL, World
from playproof.catabot.kernel.deduction.sequents import Sequent
from playproof.logic.formulas import And, Atom, Formula, Implies, Or, Quantified
from playproof.logic.terms import Symbol
from playproof.proof.certificate import Certificate
from playproof.solvers.refutation import Circuit

Values = tuple[int, ...]  # for each world, the literal that says a formula holds there


class Worlds:
    """Models of at most `count` worlds. Terms are ignored, so all instances share their gates."""

    def __init__(self, count: int, budget: Budget) -> None:
        self._circuit = circuit = Circuit(budget)
        self._budget = budget
        self._worlds = range(count)
        self._sees = {
            (one, other): circuit.TRUE if one in (0, other) else circuit.atom()
            for one in self._worlds
            for other in self._worlds[one:]
        }
        for one, two, three in combinations(self._worlds, 3):
            circuit.require(-self._sees[one, two], -self._sees[two, three], self._sees[one, three])
        self._atoms: dict[Symbol, Values] = {}
        self._gates: dict[tuple[type[Formula], Values, Values], Values] = {}

    def literal(self, body: Formula) -> int:
        """The literal that says a body holds in world 0."""
        self._budget.check()
        return self._values(body)[0]

    def separates(self, premises: Iterable[int], goal: int) -> bool:
        return self._circuit.allows([*premises, -goal])

    def countermodel(self, premises: Iterable[Formula], goal: Formula) -> list[World] | None:
        if not self.separates(list(map(self.literal, premises)), self.literal(goal)):
            return None
        true = self._circuit.model()
        return [
            World(
                frozenset(symbol for symbol, at in self._atoms.items() if at[one] in true),
                frozenset(other for other in self._worlds[one:] if self._sees[one, other] in true),
            )
            for one in self._worlds
        ]

    def _values(self, body: Formula) -> Values:
        match body:
            case Atom() if not body.is_equation:
                return self._atom(body.symbol)
            case Quantified(_, inner):
                return self._values(inner)
            case And(left, right) | Or(left, right) | Implies(left, right):
                key = (type(body), self._values(left), self._values(right))
                if key not in self._gates:
                    self._gates[key] = self._connect(*key)
                return self._gates[key]
        return (Circuit.TRUE if isinstance(body, Atom) else -Circuit.TRUE,) * len(self._worlds)

    def _atom(self, symbol: Symbol) -> Values:
        if symbol not in self._atoms:
            values = self._atoms[symbol] = tuple(self._circuit.atom() for _ in self._worlds)
            for one, other in combinations(self._worlds, 2):
                self._circuit.require(-self._sees[one, other], -values[one], values[other])
        return self._atoms[symbol]

    def _connect(self, kind: type[Formula], left: Values, right: Values) -> Values:
        all_of, any_of = self._circuit.all_of, self._circuit.any_of
        if kind is not Implies:
            return tuple(map(all_of if kind is And else any_of, left, right))
        return tuple(
            all_of(*(any_of(-self._sees[one, n], -left[n], right[n]) for n in self._worlds[one:]))
            for one in self._worlds
        )


def countermodel_certificate(problem: Sequent, worlds: Sequence[World]) -> Certificate:
    evidence = {"worlds": [world.to_json() for world in worlds]}
    return Certificate.make(COUNTERMODEL, problem.to_json(), evidence)
