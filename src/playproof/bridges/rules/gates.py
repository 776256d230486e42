"""A formula as shared AND gates over signed numbers, and its clauses.

Constants fold as gates are made. Only what the root depends on is written out, and only in the
direction in which it is used (Plaisted and Greenbaum).
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from playproof.base.budget import Budget
from playproof.base.clock import check_time
from playproof.base.errors import LimitReached
from playproof.logic.cnf import Cnf
from playproof.solvers.refutation import find_model

TRUE, FALSE = 1, -1
# The two constants as problems. Not every solver takes an empty clause, or none at all.
ALWAYS, NEVER = Cnf(((1,),)), Cnf(((1,), (-1,)))

_PAIRWISE = 6  # choices of which "at most one" needs no extra atoms
_BETWEEN_CLOCKS = 5000  # units of work


class WorkLimit:
    """Work is counted in partial matches and inputs of gates, so it is the same everywhere."""

    def __init__(self, work: int) -> None:
        self.spent = 0
        self._work = work
        self._next_look = 0

    def spend(self, work: int) -> None:
        self.spent += work
        if self.spent >= self._next_look:
            if self.spent > self._work:
                raise LimitReached(f"grounding is over its budget of {self._work:,}")
            self._next_look = min(self.spent + _BETWEEN_CLOCKS, self._work + 1)
            check_time()


class Gates:
    """Makes atoms and gates. A literal is an atom's number, or its negative."""

    def __init__(self, work: WorkLimit) -> None:
        self.work = work
        self.names: dict[int, str] = {}
        self._count = TRUE
        self._gates: dict[frozenset[int], int] = {}
        self._inputs: dict[int, frozenset[int]] = {}
        self._guards: dict[int, int] = {}
        self._rivals: dict[int, list[int]] = {}
        self._satisfiable = {TRUE: True, FALSE: False}

    def atom(self) -> int:
        self._count += 1
        return self._count

    def choice(self, guards: Sequence[int]) -> list[int]:
        """Free atoms of which at most one is true, and that one only if its guard is."""
        atoms = [self.atom() for _ in guards]
        self._guards.update(zip(atoms, guards, strict=True))
        self._rivals.update(dict.fromkeys(atoms, atoms))
        return atoms

    def all_of(self, literals: Iterable[int]) -> int:
        inputs = frozenset(literals) - {TRUE}
        self.work.spend(1 + len(inputs))
        if FALSE in inputs:
            return FALSE
        if len(inputs) < 2:
            return next(iter(inputs), TRUE)
        if inputs not in self._gates:
            denied = {-literal for literal in inputs}
            if not all(denied.isdisjoint(self.conjuncts(literal)) for literal in inputs):
                return FALSE
            gate = self._gates[inputs] = self.atom()
            self._inputs[gate] = inputs
        return self._gates[inputs]

    def any_of(self, literals: Iterable[int]) -> int:
        return -self.all_of(-literal for literal in literals)

    def conjuncts(self, literal: int) -> frozenset[int]:
        """Some of what must be true if this is."""
        return self._inputs.get(literal) or frozenset((literal,))

    def satisfiable(self, literal: int) -> bool:
        if literal not in self._satisfiable:
            model = find_model(self.cnf(literal).clauses, Budget(None))
            self._satisfiable[literal] = model is not None
        return self._satisfiable[literal]

    def cnf(self, root: int) -> Cnf:
        """Clauses that have a model exactly if the root can be true."""
        if root in (TRUE, FALSE):
            return ALWAYS if root == TRUE else NEVER
        clauses: list[Sequence[int]] = [(root,)]
        used, waiting = {root}, [root]
        for literal in waiting:
            check_time()
            for options in self._meaning(literal):
                clauses.append((-literal, *options))
                waiting += (option for option in options if option not in used)
                used.update(options)
        for rivals in {atoms[0]: atoms for atoms in self._rivals.values()}.values():
            clauses += self._at_most_one([atom for atom in rivals if atom in used])
        atoms = sorted({abs(literal) for clause in clauses for literal in clause})
        dense = {atom: number for number, atom in enumerate(atoms, 1)}
        dense |= {-atom: -number for atom, number in dense.items()}
        names = {dense[atom]: self.names[atom] for atom in atoms if atom in self.names}
        return Cnf(tuple(tuple(map(dense.__getitem__, clause)) for clause in clauses), names)

    def _meaning(self, literal: int) -> list[Sequence[int]]:
        """The clauses that follow from a literal."""
        if -literal in self._inputs:
            return [[-each for each in sorted(self._inputs[-literal])]]
        follows = literal if literal in self._inputs else self._guards.get(literal, TRUE)
        return [[each] for each in sorted(self.conjuncts(follows)) if each != TRUE]

    def _at_most_one(self, atoms: list[int]) -> Iterator[Sequence[int]]:
        """Each run of a few atoms is summed up in a new one, which joins the rest."""
        while len(atoms) > _PAIRWISE:
            runs = [atoms[start : start + 3] for start in range(0, len(atoms), 3)]
            atoms = [self.atom() for _ in runs]
            for run, some in zip(runs, atoms, strict=True):
                yield from ((-one, -other) for one, other in combinations(run, 2))
                yield from ((-atom, some) for atom in run)
        yield from ((-one, -other) for one, other in combinations(atoms, 2))
