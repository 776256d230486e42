"""The clauses that have been derived from an open propositional problem."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence

from playproof.base.budget import Budget
from playproof.base.errors import InvalidCertificate
from playproof.base.stored import Field, Json
from playproof.catabot.pools import MACHINE, within_limits
from playproof.catabot.propositional.cutting import assuming_false
from playproof.proof.resolution import Clause, Resolution
from playproof.solvers.drafts import Draft, is_tautology
from playproof.solvers.refutation import decide

MAX_WIDTH = 150  #: literals in a clause of the pool


class Pool:
    """`kept` are the clauses worth keeping. The derivation's others are only their ancestors."""

    def __init__(self, inputs: Sequence[Sequence[int]]) -> None:
        self.derivation = Draft(inputs)
        self.makers: list[str] = []  #: of each step
        self.kept: list[int] = []
        self._inputs = list(self.derivation.clauses)
        self._by_least: dict[int, list[Clause]] = defaultdict(list)
        for clause in self._inputs:
            self._by_least[min(clause, default=0)].append(clause)

    @property
    def is_refuted(self) -> bool:
        return frozenset() in self.derivation.clauses

    def known(self) -> dict[int, Clause]:
        """The pool's clauses and then the problem's, by their numbers."""
        numbers = [*self.kept, *range(len(self._inputs))]
        return {number: self.derivation.clauses[number] for number in numbers}

    def is_news(self, clause: Clause) -> bool:
        """Whether it is no tautology, and no known clause says as much."""
        inputs = (other for literal in (0, *clause) for other in self._by_least.get(literal, ()))
        kept = (self.derivation.clauses[number] for number in self.kept)
        return not is_tautology(clause) and not any(other <= clause for other in (*inputs, *kept))

    def lift(
        self, leaves: Sequence[Clause], steps: Iterable[Resolution], maker: str
    ) -> dict[int, int]:
        """Make a level's steps again on the whole clauses. Gives the clause that each step yields.

        Nothing is made from a leaf that we do not have, or have no longer.
        """
        numbers = {clause: number for number, clause in self.known().items()}
        places = {n: numbers[leaf] for n, leaf in enumerate(leaves) if leaf in numbers}
        lifted = {}
        for index, (left, right, pivot) in enumerate(steps):
            if left in places and right in places:
                child = self.derivation.cut(places[left], places[right], pivot)
                lifted[index] = places[len(leaves) + index] = child
        self.credit(maker)
        return lifted

    def derive(self, wanted: Clause, budget: Budget) -> int | list[int]:
        """A clause within the wanted one, by the SAT solver, or a model in which it is false."""
        rest = assuming_false(self.known(), wanted)
        for number, clause in rest.items():
            if not clause:
                return number
        model, steps = decide(list(rest.values()), budget)
        if model is not None:
            return model
        derived = self.derivation.graft(list(rest), steps)
        self.credit(MACHINE)
        return derived

    def credit(self, maker: str) -> None:
        """Put the latest steps down to their maker."""
        self.makers += [maker] * (len(self.derivation.steps) - len(self.makers))

    def keep(self, candidates: Iterable[int], pinned: Collection[Clause]) -> set[int]:
        """Keep the candidates that are news, and drop all that the limits have no room for.

        Gives those that were kept, by the numbers that they had. The `pinned` clauses stay.
        """
        clauses, before = self.derivation.clauses, set(self.kept)
        for number in candidates:
            if len(new := clauses[number]) <= MAX_WIDTH and self.is_news(new):
                self.kept = [n for n in self.kept if not new <= clauses[n] or clauses[n] in pinned]
                self.kept.append(number)
        if self.is_refuted:
            return set(self.kept) - before
        ranked = sorted(self.kept, key=lambda n: (clauses[n] not in pinned, len(clauses[n])))
        kept, steps = within_limits(ranked, self._ancestry)
        self._renumber(kept, sorted(steps))
        return set(kept) - before

    def _ancestry(self, number: int, known: Collection[int]) -> set[int]:
        found, waiting = set(), [number]
        while waiting:
            if (n := waiting.pop()) >= len(self._inputs) and n not in found and n not in known:
                found.add(n)
                waiting += self.derivation.step_of(n)[:2]
        return found

    def _renumber(self, kept: Sequence[int], needed: Sequence[int]) -> None:
        places = {old: new for new, old in enumerate(needed, len(self._inputs))}
        steps = [self.derivation.step_of(old) for old in needed]
        self.derivation.truncate(0)
        for left, right, pivot in steps:
            self.derivation.add(Resolution(places.get(left, left), places.get(right, right), pivot))
        self.makers = [self.makers[old - len(self._inputs)] for old in needed]
        self.kept = [places[old] for old in kept]

    def used(self) -> set[int]:
        """The derived clauses that the empty clause descends from."""
        return self._ancestry(self.derivation.root(), ())

    def shares(self) -> Counter[str]:
        return Counter(self.makers[number - len(self._inputs)] for number in self.used())

    def to_json(self) -> Json:
        steps = [list(step) for step in self.derivation.steps]
        return {"steps": steps, "makers": list(self.makers), "kept": list(self.kept)}

    def restore(self, field: Field) -> None:
        for item in field["steps"].items():
            try:
                self.derivation.add(Resolution(*(part.integer() for part in item.items(3))))
            except InvalidCertificate as error:
                raise item.error(f"does not replay: {error}") from None
        self.makers = [item.text() for item in field["makers"].items(len(self.derivation.steps))]
        self.kept = field["kept"].integers()
        if not all(len(self._inputs) <= n < len(self.derivation.clauses) for n in self.kept):
            raise field["kept"].error("must be the numbers of derived clauses")
