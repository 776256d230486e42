"""Shorten a refutation by local search.

One try picks a clause of the proof and a few of the atoms resolved on above it, and derives that
clause again in the cheapest way. Clauses that the rest of the proof needs anyway are free. Those
that only this clause needs get a random price, so that shared lemmas both appear and go.
"""

from collections.abc import Sequence

from playproof.play.chance import Chance
from playproof.proof.resolution import Clause, Resolution
from playproof.solvers.drafts import Draft, is_tautology

_SMALL = 60  # steps; such a proof is soon at a local optimum, and may get worse to leave it
_WINDOW = 7  # atoms, in a larger proof


def regularise(inputs: Sequence[Clause], steps: Sequence[Resolution]) -> list[Resolution]:
    """Skip each step whose pivot is resolved again on every path down to the empty clause.

    This is RecyclePivotsWithIntersection, by Fontaine, Merz and Woltzenlogel Paleo.
    """
    count = len(inputs)
    safe = {count + len(steps) - 1: frozenset[int]()}
    bypass: dict[int, int] = {}
    for number in reversed(range(count, count + len(steps))):
        if (literals := safe.pop(number, None)) is None:
            continue
        left, right, pivot = steps[number - count]
        parents = [(left, pivot), (right, -pivot)]
        for parent, literal in parents:
            if literal in literals:
                bypass[number], parents = parent, [(parent, literal)]
                break
        for parent, literal in parents:
            if parent >= count:
                below = literals | {literal}
                safe[parent] = safe[parent] & below if parent in safe else below
    derivation, places = Draft(inputs), list(range(count))
    for number, (left, right, pivot) in enumerate(steps, count):
        skipped = number in bypass
        places.append(
            places[bypass[number]]
            if skipped
            else derivation.cut(places[left], places[right], pivot)
        )
    return derivation.refutation()


class Shortener:
    """`best` is the shortest refutation so far. The same seed and tries give the same one."""

    def __init__(self, inputs: Sequence[Clause], steps: list[Resolution], chance: Chance) -> None:
        self.best = steps
        self._inputs = inputs
        self._usable = [n for n, clause in enumerate(inputs) if not is_tautology(clause)]
        self._chance = chance
        self._proof = Draft(inputs, steps)

    def offer(self, steps: list[Resolution]) -> None:
        """Go on from another refutation, unless it is longer."""
        longest = len(self._proof.steps)
        if len(steps) <= min(_SMALL, len(self.best) + 2) and self._chance.below(8) == 0:
            longest += 1
        if len(steps) <= longest:
            self._proof = Draft(self._inputs, steps)
            if len(steps) < len(self.best):
                self.best = steps

    def attempt(self) -> None:
        from playproof.catabot.shortest.trees import MAX_ATOMS, Trees  # loads NumPy

        proof, chance = self._proof, self._chance
        size, root = len(proof.steps), len(proof.clauses) - 1
        small = size <= _SMALL
        target = root if small and chance.below(2) else proof.inputs + chance.below(size)
        own = self._own_steps(target)
        atoms = self._window(target, own, MAX_ATOMS if small else _WINDOW)
        prices, below = self._prices(target, own, atoms)
        found = Trees(proof, atoms, prices).derive(chance)
        shorter = None if found is None else self._replace(target, found, below)
        proof.truncate(size)
        if shorter is not None:
            self.offer(shorter)

    def _own_steps(self, target: int) -> set[int]:
        """The derived clauses that the proof needs only by way of the target."""
        proof = self._proof
        outside, own = {len(proof.clauses) - 1} - {target}, {target}
        for number in reversed(range(proof.inputs, len(proof.clauses))):
            if number != target and number in outside:
                outside.update(proof.step_of(number)[:2])
            else:
                own.add(number)
        return own

    def _window(self, target: int, own: set[int], size: int) -> list[int]:
        """Pivots of a random connected part of the target's own steps, and then nearby atoms."""
        proof, chance = self._proof, self._chance
        assumed = {abs(literal) for literal in proof.clauses[target]}
        atoms: dict[int, None] = {}
        waiting, seen = [target], {target}
        while waiting:
            left, right, pivot = proof.step_of(waiting.pop(chance.below(len(waiting))))
            if abs(pivot) not in assumed and abs(pivot) not in atoms:
                if len(atoms) == size:
                    continue
                atoms[abs(pivot)] = None
            for parent in (left, right):
                if parent in own and parent not in seen:
                    seen.add(parent)
                    waiting.append(parent)
        inside = proof.clauses[target].union(atoms, (-atom for atom in atoms))
        most_outside = 2 if len(atoms) < 6 else 1
        near = [
            rest for n in self._usable if 0 < len(rest := self._inputs[n] - inside) <= most_outside
        ]
        others = sorted({abs(literal) for rest in near for literal in rest} - assumed)
        return [*atoms, *chance.sample(others, min(len(others), size - len(atoms), 3))]

    def _prices(
        self, target: int, own: set[int], atoms: list[int]
    ) -> tuple[dict[int, float], list[int]]:
        """What each usable clause costs, and the clauses that descend from the target."""
        proof, chance = self._proof, self._chance
        allowed = proof.clauses[target].union(atoms, (-atom for atom in atoms))
        noise = chance.choice((0.01, 0.3, 1.0))
        prices = {n: noise * chance.unit() for n in self._usable if proof.clauses[n] <= allowed}
        below, work = {target: None}, dict[int, int]()
        for number, (left, right, _) in enumerate(proof.steps, proof.inputs):
            if number == target or left in below or right in below:
                below[number] = None
                continue
            if number in own:
                work[number] = min(len(own), 1 + work.get(left, 0) + work.get(right, 0))
            if proof.clauses[number] <= allowed and not is_tautology(proof.clauses[number]):
                prices[number] = work.get(number, 0) * 1.5 * chance.unit()
        return prices, list(below)

    def _replace(self, target: int, found: int, below: list[int]) -> list[Resolution]:
        proof, places = self._proof, {target: found}
        for number in below[1:]:
            left, right, pivot = proof.step_of(number)
            places[number] = proof.cut(places.get(left, left), places.get(right, right), pivot)
        return proof.steps_to(places[below[-1]])
