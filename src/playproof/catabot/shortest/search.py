"""A refutation that is as short as time allows, and a bound below which there is none."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from playproof.base.budget import Budget
from playproof.base.errors import LimitReached
from playproof.catabot.shortest.exact import ExactSearch, strongest
from playproof.catabot.shortest.local import Shortener, regularise
from playproof.play.chance import Chance
from playproof.proof.resolution import Clause, Resolution
from playproof.solvers.drafts import Draft
from playproof.solvers.refutation import decide

_SMALL = 40  # clauses, and steps of the first proof
_HEAD_START = 0.3  # seconds
_DEEPEST = 200  # steps of an exact search, which recurses once or twice for each


class Shortest(NamedTuple):
    steps: list[Resolution]
    lower_bound: int


def shortest_refutation(clauses: Sequence[Sequence[int]], budget: Budget) -> Shortest | None:
    """The shortest refutation found in time, or None if none is."""
    try:
        model, steps = decide(clauses, budget)
    except LimitReached:
        return None
    return shorten(list(map(frozenset, clauses)), steps, budget, 0) if model is None else None


def shorten(
    clauses: Sequence[Clause], steps: list[Resolution], budget: Budget, seed: int
) -> Shortest:
    """Shorten a refutation until it is shown to be a shortest one, or the time is up."""
    if len(steps) <= 1:
        return Shortest(steps, len(steps))
    search = _Search(clauses, steps, Chance(seed, "shorten"))
    search.run(budget)
    return Shortest(search.shortener.best, search.bound)


def polish(
    clauses: Sequence[Clause], steps: list[Resolution], tries: int, chance: Chance
) -> list[Resolution]:
    """A fixed amount of shortening, whose result does not depend on the clock."""
    shortener = Shortener(clauses, regularise(clauses, steps), chance)
    for _ in range(tries if len(steps) > 1 else 0):
        shortener.attempt()
    return shortener.best


def renumbered(
    clauses: Sequence[Clause], chosen: Sequence[int], steps: Iterable[Resolution]
) -> list[Resolution]:
    """A refutation of the chosen clauses, as one of all the clauses."""
    derivation = Draft(clauses)
    return derivation.steps_to(derivation.graft(chosen, steps))


def another_refutation(
    clauses: Sequence[Clause], chance: Chance, budget: Budget
) -> list[Resolution]:
    """The solver's proof for the clauses in a random order. Such proofs differ much in length."""
    order = chance.sample(range(len(clauses)), len(clauses))
    shuffled = [chance.sample(sorted(clauses[n]), len(clauses[n])) for n in order]
    return regularise(clauses, renumbered(clauses, order, decide(shuffled, budget).steps))


class _Search:
    """Raises the lower bound and shortens the proof in turns, each longer than the last."""

    def __init__(self, clauses: Sequence[Clause], steps: list[Resolution], chance: Chance) -> None:
        self.clauses = clauses
        self.chance = chance
        self.shortener = Shortener(clauses, regularise(clauses, steps), chance)
        self.bound = 1
        self._useful = strongest(clauses)
        self._exact: ExactSearch | None = None

    def _open(self) -> bool:
        return self.bound < len(self.shortener.best)

    def run(self, budget: Budget) -> None:
        turn = 0.05
        if len(self._useful) <= _SMALL and len(self.shortener.best) <= _SMALL:
            # Most levels end here, with a proof that owes nothing to the clock.
            with suppress(LimitReached):
                self._raise_the_bound(Budget(min(_HEAD_START, budget.left() / 2)))
        while self._open() and budget.left() > 0:
            self._lower_the_proof(Budget(min(turn, budget.left())))
            # The exact search starts its current depth again each turn, so it gets longer ones.
            hopeful = len(self.shortener.best) <= 2 * self.bound + 10
            with suppress(LimitReached):
                self._raise_the_bound(Budget(min(turn * (10 if hopeful else 0.5), budget.left())))
            turn *= 4

    def _raise_the_bound(self, budget: Budget) -> None:
        if self._exact is None or self._exact.covers.rushed:
            self._exact = ExactSearch([self.clauses[n] for n in self._useful], budget)
            self.bound = max(
                self.bound, self._exact.covers.at_least(self._exact.covers.everything) - 1
            )
        while self._open() and self.bound <= _DEEPEST:
            if (steps := self._exact.within(self.bound, budget)) is None:
                self.bound += 1
            else:
                self.shortener.offer(renumbered(self.clauses, self._useful, steps))

    def _lower_the_proof(self, budget: Budget) -> None:
        with suppress(LimitReached):
            while len(self.shortener.best) > 60 and budget.left() > budget.seconds * 0.7:
                self.shortener.offer(another_refutation(self.clauses, self.chance, budget))
        while self._open() and budget.left() > 0:
            self.shortener.attempt()
