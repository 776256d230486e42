"""Tell when two levels differ only in the order of catabots, and the names and signs of atoms.

Colour refinement gives each literal a colour that no renaming changes. Levels with equal colours
are then compared by a search that maps each atom to a literal of its own colour.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Generic, TypeVar

from playproof.proof.resolution import Clause

T = TypeVar("T")

Renaming = dict[int, int]  # of literals

_ROUNDS = 3


def _colours(clauses: Sequence[Clause]) -> dict[int, int]:
    colours = {sign * literal: 0 for clause in clauses for literal in clause for sign in (1, -1)}
    for _ in range(_ROUNDS):
        around: dict[int, list[int]] = defaultdict(list)
        for clause in clauses:
            colour = _blend(colours[literal] for literal in clause)
            for literal in clause:
                around[literal].append(colour)
        colours = {lit: hash((_blend(around[lit]), _blend(around[-lit]))) for lit in colours}
    return colours


def _blend(colours: Iterable[int]) -> int:
    return hash(tuple(sorted(colours)))


class _Coloured:
    def __init__(self, clauses: Sequence[Clause]) -> None:
        self.clauses = clauses
        self.colours = _colours(clauses)
        self.atoms = sorted(literal for literal in self.colours if literal > 0)

    def onto(self, other: "_Coloured", partial: Renaming) -> Renaming | None:
        """Extend a renaming of the first few atoms, if the clauses agree as far as it goes."""
        images = frozenset(partial.values())
        mine = (frozenset(partial[lit] for lit in c if lit in partial) for c in self.clauses)
        if Counter(mine) != Counter(clause & images for clause in other.clauses):
            return None
        if len(partial) == len(self.colours):
            return partial if len(partial) == len(other.colours) else None
        atom = self.atoms[len(partial) // 2]
        for image, colour in other.colours.items():
            if colour == self.colours[atom] and image not in images:
                found = self.onto(other, {**partial, atom: image, -atom: -image})
                if found is not None:
                    return found
        return None


class Catalogue(Generic[T]):
    """Clause sets, each with a value, that are looked up under any renaming."""

    def __init__(self) -> None:
        self._entries: dict[int, list[tuple[_Coloured, T]]] = defaultdict(list)

    def add(self, clauses: Sequence[Clause], value: T) -> None:
        entry = _Coloured(clauses)
        self._entries[_blend(entry.colours.values())].append((entry, value))

    def find(self, clauses: Sequence[Clause]) -> tuple[T, Renaming] | None:
        """An entry's value, and the renaming that turns the entry into these clauses."""
        wanted = _Coloured(clauses)
        for entry, value in self._entries.get(_blend(wanted.colours.values()), ()):
            if (renaming := entry.onto(wanted, {})) is not None:
                return value, renaming
        return None
