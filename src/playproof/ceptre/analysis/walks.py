"""What a breadth-first search of a program's states is asked, and what it finds."""

from array import array
from collections.abc import Callable, Sequence
from time import monotonic
from typing import Any, NamedTuple

from playproof.ceptre.kernel.exhaustion import identity, successors
from playproof.ceptre.kernel.position import Position
from playproof.ceptre.kernel.program import Query


class Request(NamedTuple):
    """`goals` are looked for in every state. Once all are found, `afterwards` more may follow."""

    goals: Sequence[Query]
    quiesce: bool
    states: int
    deadline: float
    afterwards: int = 0
    progress: Callable[[int], object] | None = None


class Walk:
    """States are numbered in the order of their discovery, and each knows its first parent."""

    def __init__(self, start: Any, decode: Callable[[Any], Position], request: Request) -> None:
        self.order = [start]
        self.parents = array("I", [0])
        self.decode = decode
        #: For each goal's number, the first state that matches it.
        self.hits: dict[int, int] = {}
        self.dead_ends = array("I")
        self.fired: set[int] = set()
        #: How many of the states are only the moment after `(quiesce)`.
        self.quiet = 0
        #: Why the search stopped before the end, if it did.
        self.limit = ""
        self.most = request.states
        self._request = request
        self._reported = 0

    def hit(self, goal: int, state: int) -> None:
        self.hits[goal] = state
        if len(self.hits) == len(self._request.goals):
            self.most = min(self.most, len(self.order) + self._request.afterwards - 1)

    def must_stop(self) -> bool:
        """To be asked now and then, and whenever there are more than `most` states."""
        if self._request.progress:
            self._request.progress(len(self.order) - self._reported)
            self._reported = len(self.order)
        if len(self.order) > self._request.states:
            self.limit = f"the limit of {self._request.states:,} states was reached"
        elif len(self.order) > self.most:
            self.limit = "the search stopped after the goal was found"
        elif monotonic() > self._request.deadline:
            self.limit = "the time limit was reached"
        return bool(self.limit)

    def path(self, state: int) -> tuple[list[str], Position]:
        """A shortest play to a state, as the kernel makes it, and where it ends."""
        chain = [state]
        while chain[-1]:
            chain.append(self.parents[chain[-1]])
        position, labels = self.decode(self.order[chain.pop()]), []
        for number in reversed(chain):
            wanted = identity(self.decode(self.order[number]))
            options = successors(position, quiesce=self._request.quiesce)
            label, _, position = next(each for each in options if identity(each[2]) == wanted)
            labels.append(label)
        return labels, position
