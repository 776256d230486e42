"""Is there a refutation of at most so many steps? A complete depth-first search.

Take a shortest refutation whose parents have the fewest literals in all. It obeys these rules,
so the search may too:

1. No child is a tautology or is subsumed by an earlier clause.
2. A clause is not used once a later one subsumes it.
3. Every child is used.
4. Steps come in order of (later parent, earlier parent).
5. The unused children and a few other clauses cover all assignments (see `covers`).
"""

from collections.abc import Sequence

from playproof.base.budget import Budget
from playproof.catabot.shortest.covers import Covers
from playproof.proof.resolution import Clause, Resolution
from playproof.solvers.drafts import is_tautology


def strongest(clauses: Sequence[Clause]) -> list[int]:
    """The numbers of the clauses that are no tautology, and that no other subsumes."""
    kept: dict[int, list[Clause]] = {}  # by one of their literals
    numbers = []
    for number in sorted(range(len(clauses)), key=lambda n: len(clauses[n])):
        clause = clauses[number]
        rivals = (other for literal in (0, *clause) for other in kept.get(literal, ()))
        if not is_tautology(clause) and not any(other <= clause for other in rivals):
            kept.setdefault(min(clause, default=0), []).append(clause)
            numbers.append(number)
    return sorted(numbers)


class ExactSearch:
    """Over clauses of which none subsumes another. Atom n is bits 2n and 2n + 1 of a clause."""

    def __init__(self, clauses: Sequence[Clause], budget: Budget) -> None:
        self.covers = Covers(clauses, budget)
        atoms = sorted({abs(literal) for clause in clauses for literal in clause})
        self._literals = [sign * atom for atom in atoms for sign in (1, -1)]
        self._positive = sum(1 << 2 * index for index in range(len(atoms)))
        bits = {literal: 1 << index for index, literal in enumerate(self._literals)}
        self._inputs = [sum(bits[literal] for literal in clause) for clause in clauses]
        self._facts: dict[int, tuple[int, int]] = {}

    def _learn(self, clause: int) -> tuple[int, int]:
        """A clause with every sign turned, and the assignments that it spares."""
        turned = (clause & self._positive) << 1 | (clause >> 1) & self._positive
        literals = (lit for bit, lit in enumerate(self._literals) if clause >> bit & 1)
        facts = self._facts[clause] = (turned, self.covers.spared_by(literals))
        return facts

    def within(self, limit: int, budget: Budget) -> list[Resolution] | None:
        """A refutation of `limit` steps, given that none is shorter. Raises LimitReached."""
        self.covers.budget = budget
        if not self.covers.can_cover(self.covers.everything, limit + 1):
            return None
        self._clauses: list[int] = []
        self._spared: list[int] = []
        matings: list[tuple[int, int, int]] = []
        for clause in self._inputs:
            matings += self._add(clause, self._clauses, 0)
        steps = self._extend(matings, [], limit, 0)
        return None if steps is None else steps[::-1]

    def _add(self, clause: int, earlier: list[int], dead: int) -> list[tuple[int, int, int]]:
        """Append a clause, and give its useful matings: (earlier parent, later parent, child)."""
        turned, spared = self._facts.get(clause) or self._learn(clause)
        matings, number = [], len(earlier)
        for index, other in enumerate(earlier):
            clash = other & turned
            if clash and not clash & (clash - 1) and not dead >> index & 1:
                pair = 3 << (clash.bit_length() - 1 & ~1)
                matings.append((index, number, (clause | other) ^ pair))
        self._clauses.append(clause)
        self._spared.append(spared)
        return matings

    def _extend(
        self, matings: list[tuple[int, int, int]], unused: list[int], left: int, dead: int
    ) -> list[Resolution] | None:
        """The remaining steps, last first. `dead` is the set of subsumed clauses."""
        self.covers.budget.check()
        self.covers.forget_if_full()
        clauses, spared, facts = self._clauses, self._spared, self._facts
        lemmas = [n for n in range(len(self._inputs), len(clauses)) if not dead >> n & 1]
        for position, (first, second, child) in enumerate(matings):
            if not child:
                return [self._step(first, second)]
            waiting = [n for n in unused if n != first and n != second]
            spare = left - len(waiting) - 1  # leaves to come, besides the unused children
            if spare < 0 or child.bit_count() >= left:
                continue
            points = (facts.get(child) or self._learn(child))[1]
            for number in waiting:
                points &= spared[number]
            if not self._coverable(points, spare, [spared[n] for n in lemmas if n not in waiting]):
                continue
            killed = self._subsumed_by(child)
            if killed is None or any(killed >> n & 1 for n in waiting):
                continue
            later = [
                mating
                for mating in matings[position + 1 :]
                if child & ~mating[2] and not (killed >> mating[0] | killed >> mating[1]) & 1
            ]
            later += self._add(child, clauses, dead | killed)
            steps = self._extend(later, [*waiting, len(clauses) - 1], left - 1, dead | killed)
            clauses.pop()
            spared.pop()
            if steps is not None:
                return [*steps, self._step(first, second)]
        return None

    def _subsumed_by(self, child: int) -> int | None:
        """The set of clauses that a child subsumes, or None if one subsumes the child."""
        killed = 0
        for number, clause in enumerate(self._clauses):
            common = clause & child
            if common == clause:
                return None
            if common == child:
                killed |= 1 << number
        return killed

    def _coverable(self, points: int, count: int, lemmas: list[int]) -> bool:
        """Whether `count` clauses cover the points, where some may be these used children."""
        can_cover = self.covers.can_cover
        if can_cover(points, count):
            return True
        rest = points
        for spared in lemmas:
            rest &= spared
        if rest == points or not can_cover(rest, count - 1):
            return False
        return any(
            self._coverable(points & spared, count - 1, lemmas[index + 1 :])
            for index, spared in enumerate(lemmas)
        )

    def _step(self, first: int, second: int) -> Resolution:
        clash = self._clauses[first] & self._facts[self._clauses[second]][0]
        return Resolution(first, second, self._literals[clash.bit_length() - 1])
