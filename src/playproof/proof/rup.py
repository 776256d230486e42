"""Turn clauses that follow by unit propagation (RUP), as solvers list them, into resolution.

To derive a lemma, assume it false and propagate to a conflict. Resolving the conflict with the
reasons of its literals, latest first, leaves only assumed literals. Lemmas are visited from
last to first, as in drat-trim, so that those the refutation does not need cost nothing.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from playproof.logic.errors import InvalidCertificate
from playproof.proof.resolution import Derivation, Step

#: A conflicting clause, then each reason to resolve with and the literal that it implied.
Chain = tuple[int, list[tuple[int, int]]]


class UnprovedLemma(InvalidCertificate):
    """A lemma does not follow by unit propagation. `index` counts the lemmas from 0."""

    def __init__(self, index: int) -> None:
        super().__init__(f"lemma {index + 1} does not follow by unit propagation")
        self.index = index


def analyse(clauses: Sequence[Iterable[int]], conflict: int, reasons: dict[int, int]) -> Chain:
    """The chain behind a conflict. `reasons` maps implied literals to clauses, in trail order."""
    wanted, links = set(clauses[conflict]), []
    for literal in reversed(reasons):
        if -literal in wanted:
            links.append((reasons[literal], literal))
            wanted.update(clauses[reasons[literal]])
    return conflict, links


def follow(derivation: Derivation, chain: Chain, place: Callable[[int], int]) -> int:
    """Make a chain's steps. `place` gives the derivation's number for each of its clauses."""
    current = place(chain[0])
    for reason, literal in chain[1]:
        current = derivation.cut(current, place(reason), -literal)
    return current


def rebuild(
    inputs: Sequence[Iterable[int]],
    lemmas: Sequence[Iterable[int]],
    *,
    tick: Callable[[], None] = lambda: None,
) -> list[Step]:
    """The refutation in a DRUP proof. `tick` is called for each lemma, and may raise to stop."""
    clauses = [list(dict.fromkeys(clause)) for clause in (*inputs, *lemmas, ())]
    last = clauses.index([])
    propagator = _Propagator(clauses[:last], len(inputs))
    chains: dict[int, Chain] = {}
    needed = {last}
    for number in range(last, len(inputs) - 1, -1):
        if number in needed:
            tick()
            chain = chains[number] = propagator.refute(clauses[number], number)
            for parent in (chain[0], *(reason for reason, _ in chain[1])):
                if parent not in needed:
                    needed.add(parent)
                    propagator.prefer(parent)
    derivation = Derivation(inputs)
    places = {number: number for number in range(len(inputs))}
    for number in reversed(chains):
        tick()
        places[number] = follow(derivation, chains[number], places.__getitem__)
    return derivation.refutation()


class _Propagator:
    """Two watched literals, in two tiers: clauses that the proof already needs are tried first."""

    def __init__(self, clauses: list[list[int]], inputs: int) -> None:
        self.clauses = clauses
        self.inputs = inputs
        self.units = [number for number, clause in enumerate(clauses) if len(clause) == 1]
        self.tiers: list[dict[int, list[int]]] = [defaultdict(list), defaultdict(list)]
        for number in range(len(clauses)):
            self._watch(number, self.tiers[number >= inputs])

    def _watch(self, number: int, watches: dict[int, list[int]]) -> None:
        if len(self.clauses[number]) > 1:
            for literal in self.clauses[number][:2]:
                watches[literal].append(number)

    def prefer(self, number: int) -> None:
        if number >= self.inputs and len(self.clauses[number]) > 1:
            for literal in self.clauses[number][:2]:
                self.tiers[1][literal].remove(number)
            self._watch(number, self.tiers[0])

    def refute(self, lemma: list[int], limit: int) -> Chain:
        """Derive a lemma from the clauses below `limit`, which never rises between calls."""
        trail = [-literal for literal in lemma]
        true, reasons = set(trail), dict[int, int]()
        for number in self.units:
            literal = self.clauses[number][0]
            if number < limit and literal not in true:
                if -literal in true:
                    return analyse(self.clauses, number, reasons)
                true.add(literal)
                trail.append(literal)
                reasons[literal] = number
        done = [0, 0]
        while done[1] < len(trail):
            tier = int(done[0] == len(trail))
            false = -trail[done[tier]]
            done[tier] += 1
            conflict = self._visit(self.tiers[tier], false, limit, true, trail, reasons)
            if conflict is not None:
                return analyse(self.clauses, conflict, reasons)
        raise UnprovedLemma(limit - self.inputs)

    def _visit(
        self,
        watches: dict[int, list[int]],
        false: int,
        limit: int,
        true: set[int],
        trail: list[int],
        reasons: dict[int, int],
    ) -> int | None:
        """Move the watches off a literal that became false. Gives a conflicting clause."""
        watchers = iter(watches[false])
        kept = watches[false] = []
        for number in watchers:
            if number >= limit:
                continue
            clause = self.clauses[number]
            other = clause[0] + clause[1] - false
            if other in true:
                kept.append(number)
                continue
            for index in range(2, len(clause)):
                if -clause[index] not in true:
                    watches[clause[index]].append(number)
                    clause[0], clause[1], clause[index] = other, clause[index], false
                    break
            else:
                kept.append(number)
                if -other in true:
                    kept.extend(watchers)
                    return number
                true.add(other)
                trail.append(other)
                reasons[other] = number
        return None
