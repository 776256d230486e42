"""A SAT solver's answer with its evidence: a model, or a refutation by binary resolution."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Self

from pysat.solvers import Glucose4, Minisat22

from playproof.base.budget import Budget
from playproof.base.errors import LimitReached
from playproof.proof.resolution import Resolution
from playproof.solvers.rup import rebuild

_CONFLICTS_BETWEEN_CHECKS = 2000

# Glucose writes past the end of an array when assumptions make more levels than it has atoms.
_AssumingSolver = Minisat22
_Solver = Any


class Answer(NamedTuple):
    """The true literals of a model, or else None and the steps of a refutation."""

    model: list[int] | None
    steps: list[Resolution]


class _Numbering:
    """Atoms as 1, 2, 3...: the solver sets memory aside for every number below the largest."""

    def __init__(self, clauses: Iterable[Iterable[int]]) -> None:
        atoms = dict.fromkeys(abs(literal) for clause in clauses for literal in clause)
        self.count = len(atoms)
        self.dense = {s * atom: s * n for n, atom in enumerate(atoms, 1) for s in (1, -1)}
        self.given = {dense: given for given, dense in self.dense.items()}

    def load(self, solver: _Solver, clauses: Iterable[Iterable[int]]) -> None:
        for clause in clauses:
            solver.add_clause([self.dense[literal] for literal in clause])

    def model(self, solver: _Solver) -> list[int]:
        true = set(solver.get_model())
        return [self.given[n if n in true else -n] for n in range(1, self.count + 1)]


def _solve(solver: _Solver, budget: Budget, assumptions: Sequence[int] = ()) -> bool:
    while True:
        solver.conf_budget(_CONFLICTS_BETWEEN_CHECKS)
        # Otherwise the solver takes Ctrl-C for itself, and turns it into an error of its own.
        if (answer := solver.solve_limited(assumptions, expect_interrupt=True)) is not None:
            return bool(answer)
        budget.check()


def find_model(clauses: Sequence[Iterable[int]], budget: Budget) -> list[int] | None:
    """A model, or None if there is none. No refutation is built."""
    numbering = _Numbering(clauses)
    with Glucose4() as solver:
        numbering.load(solver, clauses)
        return sorted(numbering.model(solver), key=abs) if _solve(solver, budget) else None


def decide(clauses: Sequence[Iterable[int]], budget: Budget) -> Answer:
    """Answer a problem. Raises LimitReached when the time runs out."""
    numbering = _Numbering(clauses)
    with Glucose4(with_proof=True) as solver:
        numbering.load(solver, clauses)
        if _solve(solver, budget):
            return Answer(sorted(numbering.model(solver), key=abs), [])
        lines = [line for line in solver.get_proof() if not line.startswith("d")]
    lemmas = [[numbering.given[int(word)] for word in line.split()[:-1]] for line in lines]
    try:
        with budget:
            return Answer(None, rebuild(clauses, lemmas))
    except LimitReached as error:
        raise type(error)(f"the solver found no model, but {error} on building its proof") from None


class Subsets:
    """Many questions about which subsets of some clauses are satisfiable."""

    def __init__(self, clauses: Sequence[Iterable[int]], budget: Budget) -> None:
        self._numbering = _Numbering(clauses)
        self._budget = budget
        self._first = self._numbering.count + 1  # clause n counts while atom first + n is true
        self._solver = _AssumingSolver()
        for switch, clause in enumerate(clauses, self._first):
            self._solver.add_clause([-switch, *(self._numbering.dense[lit] for lit in clause)])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._solver.delete()

    def _holds(self, chosen: Iterable[int]) -> bool:
        self._budget.check()
        return _solve(self._solver, self._budget, [self._first + number for number in chosen])

    def model(self, chosen: Iterable[int]) -> list[int] | None:
        return self._numbering.model(self._solver) if self._holds(chosen) else None

    def rough_core(self, chosen: Sequence[int]) -> list[int]:
        """An unsatisfiable part of an unsatisfiable choice, from a few calls of the solver."""
        while not self._holds(chosen):
            used = sorted(switch - self._first for switch in self._solver.get_core())
            if len(used) >= 0.9 * len(chosen):
                return used
            chosen = used
        raise ValueError("these clauses are satisfiable")

    def core(self, chosen: Sequence[int]) -> list[int]:
        """An irreducible part of an unsatisfiable choice. Later clauses are dropped first."""
        waiting, kept = list(chosen), list[int]()
        while waiting:
            tried = waiting.pop()
            if self._holds([*kept, *waiting]):
                kept.append(tried)
            else:
                used = set(self._solver.get_core())
                waiting = [number for number in waiting if self._first + number in used]
        return sorted(kept)


class Assuming:
    """Many short questions about one set of clauses, each under its own assumptions."""

    def __init__(self, clauses: Sequence[Iterable[int]]) -> None:
        self._numbering = _Numbering(clauses)
        self._solver = _AssumingSolver()
        self._numbering.load(self._solver, clauses)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._solver.delete()

    def attempt(self, assumptions: Iterable[int], conflicts: int, budget: Budget) -> bool | None:
        """Whether there is a model, or None if that takes more conflicts to tell."""
        dense = self._numbering.dense
        literals = [dense[literal] for literal in assumptions if literal in dense]
        for done in range(0, conflicts, _CONFLICTS_BETWEEN_CHECKS):
            budget.check()
            self._solver.conf_budget(min(conflicts - done, _CONFLICTS_BETWEEN_CHECKS))
            if (answer := self._solver.solve_limited(literals, expect_interrupt=True)) is not None:
                return bool(answer)
        return None

    def model(self) -> list[int]:
        """The true literals, after `attempt` said yes."""
        return sorted(self._numbering.model(self._solver), key=abs)


class Circuit:
    """Gates that are added as they are needed, and questions about their values."""

    TRUE = 1

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._solver = _AssumingSolver(bootstrap_with=[[self.TRUE]])
        self._count = self.TRUE

    def atom(self) -> int:
        self._count += 1
        return self._count

    def require(self, *clause: int) -> None:
        self._solver.add_clause(clause)

    def all_of(self, *literals: int) -> int:
        gate = self.atom()
        self.require(gate, *(-literal for literal in literals))
        for literal in literals:
            self.require(-gate, literal)
        return gate

    def any_of(self, *literals: int) -> int:
        return -self.all_of(*(-literal for literal in literals))

    def allows(self, literals: Sequence[int]) -> bool:
        return _solve(self._solver, self._budget, literals)

    def model(self) -> set[int]:
        """The true literals, after `allows` said yes."""
        return set(self._solver.get_model())
