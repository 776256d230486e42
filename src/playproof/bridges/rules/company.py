"""Which facts can stand together in one state: the exclusions of Blum and Furst's planning graph.

Two facts keep company once a move makes one where the other may be. Without this, every fact
might gain a copy at every step, and a figure might stand in two places at once.
"""

from collections.abc import Collection, Iterable

from playproof.bridges.rules.gates import Allowance
from playproof.ceptre.kernel.terms import Fact

ANYTHING = -1


class Company:
    """Sets of facts are bit masks. A `lasting` fact is in every state, and has no bit."""

    def __init__(self, start: Iterable[Fact], lasting: Collection[Fact], budget: Allowance) -> None:
        self._lasting = lasting
        self._budget = budget
        self._places: dict[Fact, int] = {}
        self._beside: list[int] = []
        together = self.mask(start)
        self._beside = [together] * len(self._beside)

    def mask(self, facts: Iterable[Fact]) -> int:
        mask = 0
        for fact in facts:
            if fact not in self._lasting:
                place = self._places.setdefault(fact, len(self._places))
                if place == len(self._beside):
                    self._budget.spend(place >> 9)  # for the memory of its mask
                    self._beside.append(0)
                mask |= 1 << place
        return mask

    def allows(self, mask: int, fact: Fact) -> bool:
        place = self._places.get(fact)
        return fact in self._lasting if place is None else bool(mask >> place & 1)

    def beside(self, facts: Iterable[Fact], among: int = ANYTHING) -> int | None:
        """The facts that may be in a state with all of these, or None if there is no such state."""
        for fact in facts:
            if (place := self._places.get(fact)) is not None:
                if not among >> place & 1:
                    return None
                among &= self._beside[place]
        return among

    def meet(self, fact: Fact, others: int) -> None:
        if (place := self._places.get(fact)) is None:
            return
        new, bit = others & ~self._beside[place], 1 << place
        self._budget.spend(new.bit_count() >> 3)
        self._beside[place] |= new
        while new:
            other = new.bit_length() - 1
            self._beside[other] |= bit
            new ^= 1 << other
