"""What a breadth-first search of a program's states is asked, and the graph that it gives."""

from array import array
from collections.abc import Callable, Sequence
from math import inf
from typing import Literal, NamedTuple, Self

from playproof.base.budget import OutOfTime
from playproof.base.clock import check_time
from playproof.ceptre.kernel.position import QUIESCE, Position
from playproof.ceptre.kernel.program import Query, Restriction

CHANCE = -1  # the owner of a move that is no player's
NO_RULE = -1  # the rule of `(quiesce)`
MAX_RESTRICTIONS = 8  # an edge has one byte for them
OUT_OF_TIME = "the time limit was reached"


class Survey(NamedTuple):
    """What to find out. Invariants and the `#trace`'s step limit do not end a play here."""

    #: Looked for in every state. `goals` and `ends` name some of them by number.
    patterns: Sequence[Query] = ()
    #: Once all of these have been found, the search stops after `afterwards` more states.
    goals: Sequence[int] = ()
    afterwards: int = 0
    #: A state that matches one of these gets no edges, though it is no dead end.
    ends: Sequence[int] = ()
    #: Whether `(quiesce)` is a move where the player has it.
    quiesce: bool = False
    #: The most states to find. The moments after `(quiesce)` do not count.
    states: int = 2_000_000
    edges: Literal["none", "targets", "full"] = "none"
    restrictions: Sequence[Restriction] = ()
    #: The state to begin with, if not the `#trace`'s. It must be one that play can reach.
    start: Position | None = None
    #: Is told how many more states have been found.
    progress: Callable[[int], object] | None = None


class StateGraph:
    """States are numbered in the order of their discovery, so each path to one is shortest.

    An edge is a match, so two states may have several between them. The arrays are ready for
    `numpy.asarray`. Weights and payoffs are lists if they do not fit in 64 bits.
    """

    def __init__(
        self,
        survey: Survey,
        position: Callable[[int], Position],
        number: Callable[[Position], int | None],
    ) -> None:
        self.survey = survey
        #: Give the state with a number, and the number of a state if it was found.
        self.position, self.number = position, number
        self.engine = self.reason = ""
        #: The states that were found, and how many of the first of them were looked into.
        self.count, self.expanded = 1, 0
        #: Why the search stopped before the end, if it did.
        self.limit = ""
        self.parents: Sequence[int] = array("I")
        #: A byte for each state that was looked into: whether it matches each pattern, and
        #: whether it is only the moment after `(quiesce)`.
        self.matches = [bytearray() for _ in survey.patterns]
        self.is_quiet = bytearray()
        #: How many of all the states that were found are such moments.
        self.quiet = 0
        #: The states without a move, and each player's payoff in each of them.
        self.dead_ends: Sequence[int] = array("I")
        self.payoffs: list[Sequence[int]] = []
        #: The numbers of the rules that can fire somewhere.
        self.fired: set[int] = set()
        #: State N's edges are those from `starts[N]` up to `starts[N + 1]`.
        self.starts: Sequence[int] = array("I")
        self.targets: Sequence[int] = array("I")
        #: For `full` edges. `(quiesce)` weighs 0. Bit K of `allowed` is for restriction K.
        self.weights: Sequence[int] = array("q")
        self.owners: Sequence[int] = array("i")
        self.rules: Sequence[int] = array("i")
        self.allowed: Sequence[int] = array("B")

    @classmethod
    def unsearched(cls, survey: Survey, start: Position) -> Self:
        """What is known if the time runs out before the search begins."""
        graph = cls(survey, lambda _: start.copy(), lambda _: None)
        graph.limit, graph.parents, graph.starts = OUT_OF_TIME, array("I", [0]), array("I", [0])
        graph.payoffs = [array("q") for _ in start.setting.program.players]
        return graph.made_by("python", "the time ran out before an engine was chosen")

    def made_by(self, engine: str, reason: str) -> Self:
        """Note which engine searched, and why that one did."""
        self.engine, self.reason = engine, reason
        return self

    @property
    def hits(self) -> dict[int, int]:
        """By a pattern's number, the nearest state that matches it."""
        firsts = (matching.find(1) for matching in self.matches)
        return {pattern: state for pattern, state in enumerate(firsts) if state >= 0}

    def path(self, state: int) -> tuple[list[str], Position]:
        """A shortest play to a state, as the kernel makes it, and where it ends."""
        chain = [state]
        while chain[-1]:
            chain.append(self.parents[chain[-1]])
        position, labels = self.position(chain.pop()), []
        for number in reversed(chain):
            label, position = _move_between(position, self.position(number))
            labels.append(label)
        return labels, position


def _move_between(position: Position, wanted: Position) -> tuple[str, Position]:
    if wanted.phase == "quiet":
        position.phase = "quiet"
        return QUIESCE, position
    facts = dict(wanted.facts)
    for move in position.moves():
        after = position.copy()
        after.fire(move)
        if (after.stage, after.phase) == (wanted.stage, wanted.phase) and dict(
            after.facts
        ) == facts:
            return move.label, after
    raise AssertionError("the engine made a move that the kernel does not allow")


class Limits:
    """Decides when a search must stop, and reports its progress."""

    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._reported = 0
        #: The search stops once it has found more states than this.
        self.most = survey.states

    def restart(self) -> None:
        """A search begins again, or goes back to an earlier one. Progress is not taken back."""
        self.most = self._survey.states

    def goals_found(self, count: int, patience: float = inf) -> None:
        """The last goal was found when there were `count` states. A slow explorer has the
        `patience` for only so many more, unless the survey asks for all."""
        more = self._survey.afterwards
        if more < self._survey.states:
            self.most = int(min(self.most, count + min(more, patience) - 1))

    def reached(self, count: int) -> str:
        """The limit that a search with so many states has reached, if any."""
        if self._survey.progress and count > self._reported:
            self._survey.progress(count - self._reported)
            self._reported = count
        if count > self._survey.states:
            return f"the limit of {self._survey.states:,} states was reached"
        if count > self.most:
            return "the search stopped after the goal was found"
        try:
            check_time()
        except OutOfTime:
            return OUT_OF_TIME
        return ""
