"""Which stacks some ground equations make equal, and by which swaps.

Knuth-Bendix completion always ends on ground equations, and leaves one normal form in each class.
A rule keeps the swaps that it stands for, so no equation has to be derived in the game.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from playproof.catabot.deduction.goals import Body
from playproof.catabot.deduction.unknowns import depth_of
from playproof.logic.formulas import Atom
from playproof.logic.terms import App, Path, Term, subterms


class Swap(NamedTuple):
    """One use of an equation. Going `forward`, its right stack is put for its left."""

    equation: Body
    forward: bool
    place: Path = ()


def undone(swaps: Sequence[Swap]) -> list[Swap]:
    return [swap._replace(forward=not swap.forward) for swap in reversed(swaps)]


class Equalities:
    def __init__(self, equations: Iterable[Body]) -> None:
        self._rules: dict[Term, tuple[Term, list[Swap]]] = {}
        waiting = [(sides(body), [Swap(body, True)]) for body in equations]
        while waiting:
            pair, swaps = waiting.pop()
            (old, before), (new, after) = map(self.normal, pair)
            swaps = [*undone(before), *swaps, *after]
            if old == new:
                continue
            if _size(old) < _size(new):
                old, new, swaps = new, old, undone(swaps)
            for left in [left for left in self._rules if old in subterms([left])]:
                right, way = self._rules.pop(left)
                waiting.append(((left, right), way))
            self._rules[old] = new, swaps

    def normal(self, term: Term) -> tuple[Term, list[Swap]]:
        """The least stack that equals this one, and the swaps that lead to it."""
        assert isinstance(term, App)
        args, swaps = self.normal_all(term.args)
        if (term := App(term.symbol, args)) not in self._rules:
            return term, swaps
        right, way = self._rules[term]
        least, rest = self.normal(right)
        return least, [*swaps, *way, *rest]

    def normal_all(self, terms: Iterable[Term]) -> tuple[tuple[Term, ...], list[Swap]]:
        found = list(map(self.normal, terms))
        return tuple(term for term, _ in found), [
            swap._replace(place=(place, *swap.place))
            for place, (_, swaps) in enumerate(found)
            for swap in swaps
        ]


def sides(atom: Body) -> tuple[Term, ...]:
    assert isinstance(atom.formula, Atom)
    return atom.formula.args


def _size(term: Term) -> tuple[int, list[tuple[int, str, int]]]:
    """A total order that contexts keep, in which older bricks come first."""
    parts = [part for part in subterms([term]) if isinstance(part, App)]
    return len(parts), [(depth_of(part), part.symbol, len(part.args)) for part in parts]
