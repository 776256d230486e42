"""What an analysis may ask of an engine. Both engines answer all of it, and nothing else."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol

from playproof.ceptre.kernel.moves import Firing
from playproof.ceptre.kernel.position import Phase, Position, Setting
from playproof.ceptre.kernel.program import Invariant, Query, Restriction
from playproof.play.chance import Chance

EngineChoice = Literal["auto", "python", "wasm"]
Stop = Literal["quiescent", "limit", "violated", "stage"]


class Search(NamedTuple):
    """Monte Carlo tree search, for the payoffs or for a last state that matches a pattern."""

    playouts: int
    goal: int | None = None  # the number of one of the task's patterns


#: Picks one of the moves. The machine must be left as it is.
Chooser = Callable[["Machine", Sequence[Firing], Chance], Firing]


class Side(NamedTuple):
    """Some turns, and how their moves are chosen. With no `how` they are chosen at random.

    The turns are a player's. With no player they are those in `stages` where `pattern` matches.
    """

    player: int | None
    pattern: int | None
    stages: frozenset[str]
    how: Restriction | Search | Chooser | None


class Measure(NamedTuple):
    """A pattern's number of matches or, with a `slot`, the total of that variable over them."""

    query: Query
    slot: int | None = None


class Task(NamedTuple):
    """All that an engine is compiled for. Patterns, sides and measures are known by number."""

    setting: Setting
    invariants: Sequence[Invariant] = ()  # a play stops where one is broken
    patterns: Sequence[Query] = ()
    sides: Sequence[Side] = ()
    measures: Sequence[Measure] = ()
    record: bool = False  # whether machines remember their moves


class Result(NamedTuple):
    """How one run ended. A run that is cut short at its limit pays nothing."""

    steps: int
    stop: Stop
    matches: tuple[bool, ...]  # for each pattern
    payoffs: tuple[int, ...]  # for each player
    measures: tuple[int, ...]


@dataclass
class Tally:
    """What some runs add up to. All figures are whole numbers, so their order is free."""

    results: Counter[Result] = field(default_factory=Counter)
    #: By a rule's number: how often it fired, and in how many runs.
    firings: Counter[int] = field(default_factory=Counter)
    coverage: Counter[int] = field(default_factory=Counter)
    #: By a side's number: its turns, and those at which its restriction allowed no move.
    turns: Counter[int] = field(default_factory=Counter)
    unrestricted: Counter[int] = field(default_factory=Counter)
    #: By a measure's number and a sample's: how the measure's sum over all runs changes there.
    changes: Counter[tuple[int, int]] = field(default_factory=Counter)
    first_violation: int | None = None

    def add(self, later: "Tally") -> None:
        """Take in some later runs."""
        self.results.update(later.results)
        self.firings.update(later.firings)
        self.coverage.update(later.coverage)
        self.turns.update(later.turns)
        self.unrestricted.update(later.unrestricted)
        self.changes.update(later.changes)
        if self.first_violation is None:
            self.first_violation = later.first_violation


def sample_step(index: int) -> int:
    """When measures are taken: after each of the first 64 steps, then 32 times in each doubling."""
    return index if index < 64 else (32 + index % 32) << (index // 32 - 1)


class Visits(NamedTuple):
    """How often a tree search tried a first move, and the total reward of those playouts."""

    playouts: int
    reward: float


class Machine(Protocol):
    """One play, which changes in place. Sensors never answer."""

    @property
    def steps(self) -> int: ...

    @property
    def fired(self) -> Sequence[int]:
        """How often each rule has fired."""

    @property
    def engine(self) -> "Engine": ...

    @property
    def stage(self) -> str: ...

    @property
    def phase(self) -> Phase: ...

    def position(self) -> Position:
        """A copy of the state, in the kernel's form."""

    def moves(self) -> list[Firing]:
        """The moves of the stage or, if it has none, those of its links."""

    def has_move(self) -> bool:
        """Whether the stage itself has a move."""

    def apply(self, move: Firing) -> None:
        """Make one of the moves that `moves` gave."""

    def quiesce(self) -> None:
        """End the stage as a player may, though it has moves."""

    def play(self, limit: int | None, stops: Collection[str] = ()) -> Stop:
        """Play at random until `steps` reaches the limit, or the stage is one of the stops."""

    def holds(self, pattern: int) -> bool:
        """Whether the task's pattern with this number matches."""

    def measure(self, index: int) -> int:
        """The value of one of the task's measures."""

    def broken(self) -> Invariant | None:
        """The first of the task's invariants that the state breaks."""

    def payoffs(self) -> tuple[int, ...]:
        """What each player gets if the play ends here."""

    def replay(self) -> tuple[Position, list[tuple[str, Firing | None]]]:
        """A recorded play from the start, made again by the kernel, and where it ends."""

    def close(self) -> None:
        """Let the next machine have this one's memory."""


class Engine(Protocol):
    """A compiled task. `name` is `python` or `wasm`, and `reason` says why it was chosen."""

    task: Task
    name: str
    reason: str

    def prepare(self, position: Position) -> Any:
        """A start for any number of machines."""

    def machine(self, chance: Chance, start: Any = None) -> Machine:
        """A play from the task's first state, or from one that `prepare` gave."""

    def tally(self, seed: int, runs: range, steps: int) -> Tally:
        """Play each run for at most `steps`. A run depends on the seed and its own number alone."""

    def moves_of(self, seed: int, run: int, steps: int) -> list[str]:
        """The moves that `tally` makes in one run, as the kernel names them."""

    def find_violation(self, seed: int, runs: range, steps: int) -> list[str] | None:
        """The moves of the first run that breaks an invariant. Its player may use `(quiesce)`."""

    def search(
        self,
        starts: Sequence[Position],
        how: Search,
        chance: Chance,
        steps: int,
        *,
        owner: int | None = None,
    ) -> dict[str, Visits]:
        """Grow one tree from the starts, taken in turn, and give its first moves by label.

        A playout takes at most `steps`. `owner` is the player to move, if there could be several.
        """
