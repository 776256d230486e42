"""Which facts can stand together in one state: the mutexes of Blum and Furst's planning graph.

Two facts exclude each other until a move makes one where the other may be. Without this, every fact
might gain a copy at every step, and a figure might stand in two places at once.
"""

from collections.abc import Collection, Iterable

from playproof.bridges.rules.gates import WorkLimit
from playproof.ceptre.kernel.terms import Fact

ANYTHING = -1


class Mutexes:
    """Sets of facts are bit masks. A `lasting` fact is in every state, so it needs no bit."""

    def __init__(self, start: Iterable[Fact], lasting: Collection[Fact], work: WorkLimit) -> None:
        self._lasting = lasting
        self._work_limit = work
        self._places: dict[Fact, int] = {}
        self._compatible: list[int] = []
        together = self.mask(start)
        self._compatible = [together] * len(self._compatible)

    def mask(self, facts: Iterable[Fact]) -> int:
        """The set of these facts. One that is new gets a bit, and as yet excludes all others."""
        mask = 0
        for fact in facts:
            if fact not in self._lasting:
                place = self._places.setdefault(fact, len(self._places))
                if place == len(self._compatible):
                    self._work_limit.spend(place // 512)  # for the memory of its mask
                    self._compatible.append(0)
                mask |= 1 << place
        return mask

    def allows(self, mask: int, fact: Fact) -> bool:
        place = self._places.get(fact)
        return fact in self._lasting if place is None else bool(mask >> place & 1)

    def compatible(self, facts: Iterable[Fact], possible: int = ANYTHING) -> int | None:
        """The facts that may be in a state with all of these, or None if there is no such state."""
        for fact in facts:
            if (place := self._places.get(fact)) is not None:
                if not possible >> place & 1:
                    return None
                possible &= self._compatible[place]
        return possible

    def lift(self, fact: Fact, others: int) -> None:
        """Note that a fact may now be in one state with each of the others."""
        if (place := self._places.get(fact)) is None:
            return
        new, bit = others & ~self._compatible[place], 1 << place
        self._work_limit.spend(new.bit_count() // 8)
        self._compatible[place] |= new
        while new:
            other = new.bit_length() - 1
            self._compatible[other] |= bit
            new ^= 1 << other
