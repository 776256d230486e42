"""Derivations that are being built, joined and trimmed. No checker needs any of this."""

from collections.abc import Collection, Iterable, Sequence

from playproof.proof.resolution import WIDE, Clause, Derivation, Resolution, resolve


def is_tautology(clause: Collection[int]) -> bool:
    return any(-literal in clause for literal in clause)


def in_order(clause: Iterable[int]) -> list[int]:
    """The literals by atom, as they are always shown."""
    return sorted(clause, key=lambda literal: (abs(literal), -literal))


class Draft(Derivation):
    """A derivation to work on. Each step that is added is still checked."""

    def __init__(self, inputs: Iterable[Iterable[int]], steps: Iterable[Resolution] = ()) -> None:
        super().__init__(inputs, steps)
        self._made: dict[Clause, int] = {}

    def cut(self, left: int, right: int, pivot: int) -> int:
        """Some clause within the resolvent, for parents that may be stronger than planned.

        No step is made if a parent will do, or if an earlier cut had the same child.
        """
        first, second = self.clauses[left], self.clauses[right]
        if pivot not in first or pivot in second:
            return left
        if -pivot not in second or -pivot in first:
            return right
        child = resolve(first, second, pivot)
        if child not in self._made:
            self._made[child] = self.add(Resolution(left, right, pivot))
        return self._made[child]

    def graft(self, leaves: Sequence[int], steps: Iterable[Resolution]) -> int:
        """Replay another derivation by cuts, with these clauses as its inputs. Gives its end."""
        places = list(leaves)
        for left, right, pivot in steps:
            places.append(self.cut(places[left], places[right], pivot))
        return places[-1]

    def truncate(self, count: int) -> None:
        """Take back all but the first `count` steps."""
        while len(self.steps) > count:
            self.steps.pop()
            child = self.clauses.pop()
            self._made.pop(child, None)
            if len(child) > WIDE:
                self._wide_literals -= len(child)

    def step_of(self, number: int) -> Resolution:
        return self.steps[number - self.inputs]

    def ancestry(self, root: int) -> list[int]:
        """A clause and all that it descends from, in order."""
        seen, waiting = {root}, [root]
        while waiting:
            if (number := waiting.pop()) >= self.inputs:
                parents = set(self.step_of(number)[:2]) - seen
                seen |= parents
                waiting.extend(parents)
        return sorted(seen)

    def steps_to(self, root: int) -> list[Resolution]:
        """Only the steps that a clause descends from, numbered anew after the same inputs."""
        derived = [number for number in self.ancestry(root) if number >= self.inputs]
        places = {number: self.inputs + index for index, number in enumerate(derived)}
        return [
            Resolution(places.get(left, left), places.get(right, right), pivot)
            for left, right, pivot in map(self.step_of, derived)
        ]

    def refutation(self) -> list[Resolution]:
        return self.steps_to(self.root())
