"""Turn clauses that follow by unit propagation (RUP), as solvers list them, into resolution.

To derive a lemma, assume it false and propagate to a conflict. Resolving the conflict with the
reasons of its literals, latest first, leaves only assumed literals. Lemmas are visited from
last to first, as in drat-trim, so that those the refutation does not need cost nothing.
Literals that hold with no assumption are propagated once, and each is derived once, as a unit.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Container, Iterable, Iterator, Sequence
from typing import NamedTuple

from playproof.base.clock import check_time
from playproof.base.errors import InvalidCertificate
from playproof.proof.resolution import Resolution
from playproof.solvers.drafts import Draft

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


def follow(derivation: Draft, chain: Chain, place: Callable[[int], int]) -> int:
    """Make a chain's steps. `place` gives the derivation's number for each of its clauses."""
    current = place(chain[0])
    for reason, literal in chain[1]:
        current = derivation.cut(current, place(reason), -literal)
    return current


def rebuild(inputs: Sequence[Iterable[int]], lemmas: Sequence[Iterable[int]]) -> list[Resolution]:
    """The refutation in a DRUP proof. Raises UnprovedLemma if there is none."""
    clauses = [list(dict.fromkeys(clause)) for clause in (*inputs, *lemmas, ())]
    propagator = _Propagator(clauses, len(inputs))
    last, conflict = propagator.add_all()
    root = len(clauses) - 1
    chains, needed = {root: propagator.explain(conflict, {}, ())}, set[int]()

    def need(chain: Chain) -> None:
        for parent in (chain[0], *(reason for reason, _ in chain[1])):
            if parent not in needed:
                needed.add(parent)
                propagator.prefer(parent)

    need(chains[root])
    for number in reversed(range(last + 1)):
        for unit, chain in propagator.retract(number, needed):
            chains[unit] = chain
            need(chain)
        if number in needed and number >= len(inputs):
            check_time()
            chains[number] = propagator.refute(number)
            need(chains[number])
    derivation = Draft(inputs)
    places = {number: number for number in range(len(inputs))}
    for number in reversed(chains):
        check_time()
        places[number] = follow(derivation, chains[number], places.__getitem__)
    return derivation.refutation()


class Premises:
    """Some numbered clauses, for asking whether a clause follows from just them by propagation."""

    def __init__(self, clauses: Sequence[Collection[int]], numbers: Iterable[int]) -> None:
        self._clauses = clauses
        self._units: list[int] = []
        self.holding: dict[int, list[int]] = defaultdict(list)  #: the clauses with each literal
        for number in numbers:
            if len(clauses[number]) <= 1:
                self._units.append(number)
            for literal in clauses[number]:
                self.holding[literal].append(number)

    def chain(self, claim: Iterable[int]) -> Chain | None:
        """The chain that derives the claim, which must be no tautology, or a part of it."""
        check_time()
        false, reasons = set(claim), dict[int, int]()
        waiting = deque([*(n for literal in false for n in self.holding[literal]), *self._units])
        while waiting:
            number = waiting.popleft()
            left = [literal for literal in self._clauses[number] if literal not in false]
            if not left:
                return analyse(self._clauses, number, reasons)
            if len(left) == 1 and -left[0] not in false:
                false.add(-left[0])
                reasons[left[0]] = number
                waiting.extend(self.holding[-left[0]])
        return None


class _Fact(NamedTuple):
    """A literal that holds with no assumption, once clause `since` is there."""

    unit: int  #: a number for its unit clause, above those of all the clauses
    reason: int
    since: int


class _Propagator:
    """Two watched literals, in two tiers: clauses that the proof already needs are tried first."""

    def __init__(self, clauses: list[list[int]], inputs: int) -> None:
        self.clauses = clauses
        self.inputs = inputs
        self.limit = 0  # only the clauses below it count
        self.true: set[int] = set()
        self.facts: dict[int, _Fact] = {}
        self.tiers: list[dict[int, list[int]]] = [defaultdict(list), defaultdict(list)]

    def add_all(self) -> tuple[int, int]:
        """Add clauses until the facts conflict. Gives the last one added, and the false one."""
        for number, clause in enumerate(self.clauses):
            check_time()
            if not clause and number >= self.inputs:
                break
            self.limit = number + 1
            clause.sort(key=lambda literal: -literal in self.true)
            self._watch(number, self.tiers[number >= self.inputs])
            free = [literal for literal in clause[:2] if -literal not in self.true]
            if not free:
                return number, number
            if len(free) == 1 and free[0] not in self.true:
                reasons = {free[0]: number}
                conflict = self._propagate(free, reasons)
                for literal, reason in reasons.items():
                    unit = len(self.clauses) + len(self.facts)
                    self.facts[literal] = _Fact(unit, reason, number)
                if conflict is not None:
                    return number, conflict
        raise UnprovedLemma(self.limit - self.inputs)

    def _watch(self, number: int, watches: dict[int, list[int]]) -> None:
        if len(self.clauses[number]) > 1:
            for literal in self.clauses[number][:2]:
                watches[literal].append(number)

    def prefer(self, number: int) -> None:
        if self.inputs <= number < self.limit and len(self.clauses[number]) > 1:
            for literal in self.clauses[number][:2]:
                self.tiers[1][literal].remove(number)
            self._watch(number, self.tiers[0])

    def retract(self, number: int, needed: Container[int]) -> Iterator[tuple[int, Chain]]:
        """Take out the last clause and the facts that came with it. Yields those needed."""
        while self.facts and self.facts[literal := next(reversed(self.facts))].since == number:
            unit, reason, _ = self.facts.popitem()[1]
            self.true.remove(literal)
            if unit in needed:
                yield unit, self.explain(reason, {}, ())
        self.limit = number

    def explain(self, conflict: int, reasons: dict[int, int], kept: Container[int]) -> Chain:
        """The chain behind a conflict, and then units for the literals that facts make false."""
        _, links = analyse(self.clauses, conflict, reasons)
        used = (conflict, *(reason for reason, _ in links))
        literals = dict.fromkeys(literal for number in used for literal in self.clauses[number])
        false = (-literal for literal in literals if -literal in self.facts and literal not in kept)
        return conflict, [*links, *((self.facts[fact].unit, fact) for fact in false)]

    def refute(self, number: int) -> Chain:
        """Derive the lemma that was last retracted."""
        lemma, reasons = self.clauses[number], dict[int, int]()
        for literal in lemma:
            if literal in self.facts:
                return self.facts[literal].unit, []
        trail = [-literal for literal in lemma if -literal not in self.true]
        conflict = self._propagate(trail, reasons)
        self.true.difference_update(trail)
        if conflict is None:
            raise UnprovedLemma(number - self.inputs)
        return self.explain(conflict, reasons, set(lemma))

    def _propagate(self, trail: list[int], reasons: dict[int, int]) -> int | None:
        """Make the trail true, and extend it with what follows. Gives a conflicting clause."""
        self.true.update(trail)
        done = [0, 0]
        while done[1] < len(trail):
            tier = int(done[0] == len(trail))
            false = -trail[done[tier]]
            done[tier] += 1
            if (conflict := self._visit(self.tiers[tier], false, trail, reasons)) is not None:
                return conflict
        return None

    def _visit(
        self, watches: dict[int, list[int]], false: int, trail: list[int], reasons: dict[int, int]
    ) -> int | None:
        """Move the watches off a literal that became false. Gives a conflicting clause."""
        true, limit, watchers = self.true, self.limit, iter(watches[false])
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
