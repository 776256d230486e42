"""What a clue means: a constraint on the colours of some tiles."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, ClassVar, Literal, NamedTuple, TypeVar

from playproof.sweeper.kernel.diagram import Diagram
from playproof.sweeper.kernel.grid import Rectangle

Place = Literal["tile", "row", "column", "board"]
PLACES: tuple[Place, ...] = ("tile", "row", "column", "board")


class Constraint(NamedTuple):
    """One statement about the tiles in `scope`. It stands on tile, row or column number `at`."""

    rule: "Meaning"
    on: Place
    at: int
    scope: Sequence[int]
    colour: int | None
    number: int | None
    partners: tuple[int, ...] = ()  # places in the scope where an arrow's partner may be

    def within(self, values: Sequence[int]) -> bytes:
        """The values of the tiles in scope, given a value for every tile."""
        return bytes([values[tile] for tile in self.scope])

    def diagram(self, candidates: Sequence[int]) -> Diagram:
        """The clue's solutions, given every tile's candidates."""
        return self.rule.diagram(self, self.within(candidates))


C = TypeVar("C", bound=Constraint)
#: The clue that a tile shows.
ClueAt = Callable[[int], Constraint | None]


def clue_order(clue: Constraint) -> tuple[int, int, str, int, int]:
    """Certificates name clues by their index in this order."""
    colour = -1 if clue.colour is None else clue.colour
    return PLACES.index(clue.on), clue.at, clue.rule.name, colour, clue.number or 0


class Meaning:
    """All that the checker knows of a rule. `holds` defines it.

    `start`, `step` and `accepts` are an automaton that reads the scope from left to right, and
    must accept just what `holds` does. By default its state is all that it has read.
    """

    name: ClassVar[str]
    #: Where its clues stand. A tile's clue is hidden until the tile is painted.
    on: ClassVar[Literal["tile", "line", "board"]] = "line"
    takes_colour: ClassVar[Literal["always", "optional", "never"]] = "always"
    takes_number: ClassVar[bool] = True
    start: ClassVar[Any] = ()

    def holds(self, clue: Constraint, colours: Sequence[int]) -> bool:
        """The meaning: whether these colours of the tiles in scope satisfy the clue."""
        raise NotImplementedError

    def scope(self, grid: Rectangle, on: Place, at: int, number: int | None) -> Sequence[int]:
        """The tiles that a clue is about: by default its neighbours, its line or the board."""
        if on == "tile":
            return grid.around(at)
        if on == "board":
            return range(grid.size)
        return grid.row(at) if on == "row" else grid.column(at)

    def constraint(
        self, grid: Rectangle, on: Place, at: int, colour: int | None, number: int | None
    ) -> Constraint:
        return Constraint(self, on, at, self.scope(grid, on, at, number), colour, number)

    def step(self, clue: Constraint, state: Any, colour: int) -> Any:
        """The automaton's state after one more tile, or None if the clue is already broken."""
        return (*state, colour)

    def accepts(self, clue: Constraint, state: Any) -> bool:
        """Whether the clue holds if the automaton ends in this state."""
        return self.holds(clue, state)

    def diagram(self, clue: Constraint, candidates: bytes) -> Diagram:
        """The clue's solutions within the candidates of its scope."""
        colours = range(max(candidates, default=0).bit_length())

        def moves(state: Any, place: int) -> Iterator[tuple[int, int, Any]]:
            for colour in colours:
                if (after := self.step(clue, state, colour)) is not None:
                    yield place, colour, after

        return Diagram.unfold(candidates, self.start, moves, lambda end: self.accepts(clue, end))

    def seen(self, clue: C, covered: Callable[[int], bool], at: ClueAt) -> C:
        """The clue as a player can read it, given which tiles are covered and what others show."""
        return clue


class Count(Meaning):
    """Exactly `number` tiles in scope have `colour`. Such a clue is one linear equation."""

    start = 0

    def holds(self, clue: Constraint, colours: Sequence[int]) -> bool:
        return colours.count(clue.colour) == clue.number

    def step(self, clue: Constraint, state: int, colour: int) -> int:
        return state + (colour == clue.colour)

    def accepts(self, clue: Constraint, state: int) -> bool:
        return state == clue.number
