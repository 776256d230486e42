"""What a player sees, as a vector of numbers."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from playproof.ceptre.kernel.players import visible
from playproof.ceptre.kernel.terms import Fact
from playproof.ceptre.states import State
from playproof.ceptre.world import World

_MOST_OF_A_PREDICATE = 1000
_LARGEST = 2**100  # a sum of such numbers still fits a float32


class Features:
    """`names` says what each entry of the vector is.

    There is one for the viewer and the stage, and one that counts each fact met in the survey.
    Facts with numbers are also counted and summed by their other arguments, so a number that the
    survey did not meet still shows. Any further facts are counted by their predicate.
    """

    def __init__(self, world: World, facts: Iterable[Fact]) -> None:
        self._program = world.setting.program
        self._viewers = [f"(viewer {player})" for player in world.players]
        by_predicate: dict[str, list[Fact]] = {
            name: [] for name in self._program.signature.predicates
        }
        for fact in facts:
            by_predicate.setdefault(fact.predicate, []).append(fact)
        names = [*self._viewers, *(f"(stage {stage})" for stage in self._program.stage_names())]
        for predicate, met in by_predicate.items():
            sums = {name for fact in met for name, _ in self._sums(fact)}
            each = set(map(self._program.signature.show_fact, met))
            for group in (sums, each):
                if len(group) <= _MOST_OF_A_PREDICATE:
                    names += sorted(group)
            if predicate not in self._program.clauses:
                names.append(f"(other {predicate})")
        self.names = names
        self._places = {name: place for place, name in enumerate(names)}

    def _sums(self, fact: Fact) -> Iterator[tuple[str, int]]:
        """For `score ann 12`: that there is one `score ann _`, and that its number is 12."""
        numbers = [term for term in fact.arguments if isinstance(term, int)]
        if not numbers:
            return
        blanks = tuple("_" if isinstance(term, int) else term for term in fact.arguments)
        shape = self._program.signature.show_fact(fact._replace(arguments=blanks))
        yield f"(count {shape})", 1
        for place, number in enumerate(numbers, 1):
            yield f"(sum {place} {shape})", max(-_LARGEST, min(number, _LARGEST))

    def observe(self, state: State, player: int) -> NDArray[np.float32]:
        vector = np.zeros(len(self.names), np.float32)
        vector[self._places[self._viewers[player]]] = 1
        vector[self._places[f"(stage {state.stage})"]] = 1
        for fact, copies in visible(state.position(), player):
            name = self._program.signature.show_fact(fact)
            if name not in self._places:
                name = f"(other {fact.predicate})"
            for entry, value in ((name, 1), *self._sums(fact)):
                if entry in self._places:
                    vector[self._places[entry]] += float(value * copies)
        return vector
