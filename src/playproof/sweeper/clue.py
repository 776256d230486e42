"""Clues and rules as the game uses them: their meaning, with wording and a way to generate them."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from playproof.base.errors import PlayproofError
from playproof.base.stored import Json
from playproof.play.chance import Chance
from playproof.sweeper.grid import MINE, Grid
from playproof.sweeper.kernel.constraint import PLACES, Constraint, Count, Meaning, Place
from playproof.sweeper.kernel.diagram import Diagram
from playproof.sweeper.kernel.grid import Rectangle

__all__ = ["PLACES", "Clue", "CountRule", "Place", "Rule"]


class Clue(Constraint):
    """One statement about some tiles, such as a number or a line's count.

    `rule` gives its meaning. It stands `on` a tile, row, column or the board, and `at` says which.
    `scope` is the tiles that it is about, and `colour` and `number` are None if it has none.
    """

    __slots__ = ()
    rule: "Rule"

    def diagram(self, candidates: Sequence[int]) -> Diagram:
        """The clue's solutions, given every tile's candidates."""
        return _diagram(self, self.within(candidates))

    def where(self, grid: Grid) -> str:
        """Its place in words, such as `row 3`."""
        if self.on == "tile":
            row, column = grid.cell(self.at)
            return f"row {row + grid.origin}, column {column + grid.origin}"
        return "the board" if self.on == "board" else f"{self.on} {self.at + grid.origin}"

    def to_json(self, grid: Grid) -> dict[str, Json]:
        """Its fields, with the `label` to draw and its `text` in words."""
        return {
            "rule": self.rule.name,
            "on": self.on,
            "at": list(grid.cell(self.at)) if self.on == "tile" else self.at,
            "colour": None if self.colour is None else grid.palette[self.colour],
            "number": self.number,
            "label": self.rule.label(self, grid),
            "text": self.rule.describe(self, grid),
        }


def frozen(scope: Iterable[int]) -> Sequence[int]:
    """A scope that can be hashed, whatever collection a user's rule gave."""
    return scope if isinstance(scope, tuple | range) else tuple(scope)


def _diagram(clue: Clue, candidates: bytes) -> Diagram:
    """Every tier asks for the same diagrams. Those of long lines are too large to keep."""
    return (_kept_diagram if len(candidates) <= 10 else clue.rule.diagram)(clue, candidates)


@lru_cache(maxsize=1024)
def _kept_diagram(clue: Clue, candidates: bytes) -> Diagram:
    return clue.rule.diagram(clue, candidates)


class Rule(Meaning):
    """A kind of clue. A new rule needs a `name` and `holds`; the rest follows from them.

    The basic operation, the convex hull and the CNF all come from an automaton that reads the
    scope from left to right. By default its state is all that it has read, which suits scopes
    of up to about eight tiles. Override `start`, `step` and `accepts` to remember less.
    """

    def __repr__(self) -> str:
        return f"<rule {self.name}>"

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self)

    def __hash__(self) -> int:
        return hash(self.name)

    def most(self, length: int) -> int:
        """The largest number that a clue about this many tiles can have."""
        return length

    def narrow(self, clue: Clue, candidates: bytes) -> bytes:
        """The basic operation: the candidates that remain, which are none on a contradiction."""
        return _diagram(clue, candidates).supported(len(candidates))

    def equal_places(self, clue: Clue, candidates: bytes) -> Sequence[tuple[int, int]]:
        """Pairs of places that must have one colour. They are the clue's linear equations."""
        return ()

    def describe(self, clue: Clue, grid: Grid) -> str:
        """The clue in words."""
        return f"{clue.where(grid)} has {self._in_full(clue, grid)}"

    def label(self, clue: Clue, grid: Grid) -> str:
        """What is drawn for the clue. On a tile there is room for about three characters."""
        if clue.on == "tile":
            return self.name[0].upper() + ("" if clue.number is None else str(clue.number))
        return self._in_full(clue, grid)

    def _in_full(self, clue: Clue, grid: Grid) -> str:
        colour = [] if clue.colour is None else [grid.palette[clue.colour]]
        number = [] if clue.number is None else [str(clue.number)]
        return " ".join([self.name, *colour, *number])

    def propose(self, grid: Grid, solution: bytes, chance: Chance) -> Iterator[Clue]:
        """True clues in random order, of which a generator takes the first few that have room."""
        for on, at in self._places(grid, solution, chance):
            colour = None
            if self.takes_colour == "always":
                drawn = solution[at] if on == "tile" else chance.below(len(grid.palette))
                colour = grid.counted_by(drawn)
            if found := self.read_off(grid, solution, on, at, colour):
                yield found

    def _places(self, grid: Grid, solution: bytes, chance: Chance) -> list[tuple[Place, int]]:
        places: list[tuple[Place, int]] = [("board", 0)]
        if self.on == "tile":
            places = [("tile", t) for t, c in enumerate(solution) if not grid.classic or c != MINE]
        elif self.on == "line":
            places = [("row", row) for row in range(grid.height)]
            places += [("column", column) for column in range(grid.width)]
        chance.shuffle(places)
        return places

    def read_off(
        self, grid: Grid, solution: bytes, on: Place, at: int, colour: int | None
    ) -> Clue | None:
        """The clue in this place that is true of the solution, if there is one."""
        blank = Clue(self, on, at, frozen(self.scope(grid, on, at, None)), colour, None)
        colours = blank.within(solution)
        numbers = range(self.most(len(colours)) + 1) if self.takes_number else [None]
        options = (blank._replace(number=number) for number in numbers)
        return next((clue for clue in options if self.holds(clue, colours)), None)

    def clue(
        self,
        grid: Grid,
        on: Place,
        at: int,
        *,
        colour: int | None = None,
        number: int | None = None,
    ) -> Clue:
        """A clue of this rule. Raises PlayproofError if no board could have it."""
        if self.on != ("line" if on in ("row", "column") else on):
            raise PlayproofError(f"a {self.name} clue stands on a {self.on}, not on a {on}")
        places = {"tile": grid.size, "row": grid.height, "column": grid.width, "board": 1}[on]
        if not 0 <= at < places:
            raise PlayproofError(f"there is no {on} {at}: they run from 0 to {places - 1}")
        if colour is None and self.takes_colour == "always":
            raise PlayproofError(f"{self.name} takes a colour")
        if colour is not None and self.takes_colour == "never":
            raise PlayproofError(f"{self.name} takes no colour")
        if colour is not None and not 0 <= colour < len(grid.palette):
            raise PlayproofError(f"there is no colour {colour}")
        if self.takes_number != (number is not None):
            raise PlayproofError(f"{self.name} takes {'a' if self.takes_number else 'no'} number")
        clue = Clue(self, on, at, frozen(self.scope(grid, on, at, number)), colour, number)
        if number is not None and not 0 <= number <= self.most(len(clue.scope)):
            raise PlayproofError(self.too_many(clue, grid))
        return clue

    def constraint(
        self, grid: Rectangle, on: Place, at: int, colour: int | None, number: int | None
    ) -> Constraint:
        """The clue for the checker. A registered rule thus always gets a `Grid` and a `Clue`."""
        whole = Grid(grid.width, grid.height, grid.colours)
        return self.clue(whole, on, at, colour=colour, number=number)

    def too_many(self, clue: Clue, grid: Grid) -> str:
        """The message for a number out of range."""
        most = self.most(len(clue.scope))
        return f"{clue.where(grid)} can have {self.name} from 0 to {most}, not {clue.number}"


class CountRule(Count, Rule):
    """Exactly `number` tiles in scope have `colour`. Such a clue is one linear equation."""

    def read_off(self, grid: Grid, solution: bytes, on: Place, at: int, colour: int | None) -> Clue:
        """The count in this place that is true of the solution."""
        scope = frozen(self.scope(grid, on, at, None))
        return Clue(self, on, at, scope, colour, [solution[t] for t in scope].count(colour or 0))
