"""Positions, which are what a player sees, and boards, which also hold what is hidden."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib import import_module
from itertools import filterfalse, product
from typing import Self

from playproof.base.errors import Diagnostic, PlayproofError
from playproof.sweeper.clue import Clue, frozen
from playproof.sweeper.grid import IS_OPEN, MEMBERS, MINE, SAFE, Cell, Grid
from playproof.sweeper.kernel.constraint import clue_order
from playproof.sweeper.rules.counts import NUMBER, TOTAL

_LARGEST_SHOWN = 10_000  # tiles


class FalseClue(PlayproofError):
    """A clue does not fit the tiles of its own board."""

    def __init__(self, message: str, clue: Clue) -> None:
        super().__init__(message)
        self.clue = clue


def _in_order(clues: Iterable[Clue]) -> tuple[Clue, ...]:
    """Certificates name clues by their index in this order."""
    hashable = (
        clue if isinstance(clue.scope, tuple | range) else clue._replace(scope=frozen(clue.scope))
        for clue in clues
    )
    return tuple(sorted(hashable, key=clue_order))


def _by_tile(grid: Grid, clues: Sequence[Clue], candidates: bytes) -> dict[int, Clue]:
    """The clues that stand on tiles, each of which must be able to show one."""
    if len(candidates) != grid.size or not 0 < min(candidates) <= max(candidates) <= grid.anything:
        raise PlayproofError(f"a {grid} board needs {grid.size} tiles, each in its palette")
    bearers = (1 << SAFE,) if grid.classic else (1, 2, 4, 8)
    found = {}
    for clue in clues:
        if clue.on == "tile":
            if clue.at in found:
                raise FalseClue(f"{clue.where(grid)} has two clues", clue)
            if candidates[clue.at] not in bearers:
                raise FalseClue(f"{clue.where(grid)} is covered or a mine, so has no clue", clue)
            found[clue.at] = clue
    return found


def _is_mine_total(clue: Clue) -> bool:
    return clue.rule == TOTAL and clue.colour == MINE


@dataclass(frozen=True)
class Position:
    """What a player sees: each tile's `candidates`, and the visible `clues`.

    A tile's candidates are the colours that it may still have, as a set of bits. A tile with one
    candidate is painted.
    """

    grid: Grid
    candidates: bytes
    clues: tuple[Clue, ...]
    #: Letters that a file gave to unknown tiles, for explanations to use.
    letters: Mapping[int, str] = field(default_factory=dict, compare=False, kw_only=True)
    #: What the reader had to assume about the file that this came from.
    warnings: tuple[Diagnostic, ...] = field(default=(), compare=False, repr=False, kw_only=True)

    def __post_init__(self) -> None:
        shown = _by_tile(self.grid, self.clues, self.candidates)
        seen = (clue.rule.seen(clue, self._covered, shown.get) for clue in self.clues)
        object.__setattr__(self, "clues", _in_order(seen))

    def _repr_svg_(self) -> str | None:
        return _notebook_picture(self)

    def _covered(self, tile: int) -> bool:
        return IS_OPEN[self.candidates[tile]]

    @property
    def mines(self) -> int | None:
        """The mine total of a classic position, known mines included, if it has one."""
        totals = (clue.number for clue in reversed(self.clues) if _is_mine_total(clue))
        return next(totals, None) if self.grid.classic else None

    def with_mines(self, mines: int | None) -> Self:
        """The same position with another mine total, or with none."""
        if not self.grid.classic:
            raise PlayproofError("only a classic board has a mine total")
        total = [] if mines is None else [mine_total(self.grid, mines)]
        return replace(self, clues=(*filterfalse(_is_mine_total, self.clues), *total))

    def open_tile(self, cell: Cell) -> int:
        """The tile of a cell that is asked about, which must still be unknown."""
        tile = self.grid.tile(cell)
        if not IS_OPEN[self.candidates[tile]]:
            raise PlayproofError(f"{self.grid.name(tile)} is already known")
        return tile

    def painted_as(self, candidates: bytes) -> Self:
        """The same clues with fewer candidates. Nothing is uncovered, so no arrow learns more."""
        narrowed = copy(self)
        object.__setattr__(narrowed, "candidates", candidates)
        return narrowed

    def colouring(self) -> bytes:
        """The colour of each tile of a fully painted position."""
        return bytes(MEMBERS[mask][0] for mask in self.candidates)

    def visible(self, index: int, candidates: Sequence[int]) -> Clue | None:
        """A clue, as read once more is known. Reasoning about a position uncovers nothing."""
        return self.clues[index]

    def admits(self, colouring: Sequence[int]) -> bool:
        """Whether a colour for every tile is a solution."""
        return (
            len(colouring) == self.grid.size
            and all(c in MEMBERS[mask] for c, mask in zip(colouring, self.candidates, strict=True))
            and all(clue.rule.holds(clue, clue.within(colouring)) for clue in self.clues)
        )

    def solutions(self) -> Iterator[bytes]:
        """Every solution, by trying every colouring. This is what all solvers must agree with."""
        colourings = product(*(MEMBERS[mask] for mask in self.candidates))
        return (bytes(colouring) for colouring in colourings if self.admits(colouring))


@dataclass(frozen=True)
class Board:
    """A whole puzzle, with what is hidden from the player.

    `solution` is every tile's colour, `clues` includes those under covered tiles, and `given` is
    the tiles that start painted.
    """

    grid: Grid
    solution: bytes
    clues: tuple[Clue, ...]
    given: frozenset[int]
    #: What the reader had to assume about the file that this came from.
    warnings: tuple[Diagnostic, ...] = field(default=(), compare=False, repr=False, kw_only=True)

    def __post_init__(self) -> None:
        if max(self.solution, default=0) >= len(self.grid.palette):
            raise PlayproofError("a tile has a colour outside the board's palette")
        if not all(0 <= tile < self.grid.size for tile in self.given):
            raise PlayproofError("a given tile is off the board")
        object.__setattr__(self, "clues", _in_order(self.clues))
        shown = self.tile_clues.get
        for clue in self.clues:
            seen = clue.rule.seen(clue, lambda _: False, shown)
            if not clue.rule.holds(seen, clue.within(self.solution)):
                claim = clue.rule.describe(clue, self.grid)
                message = f"the clue at {clue.where(self.grid)} is wrong: it is false that {claim}"
                raise FalseClue(message, clue)

    def _repr_svg_(self) -> str | None:
        return _notebook_picture(self)

    @classmethod
    def classic(
        cls, width: int, height: int, mines: Iterable[Cell], *, start: Cell | None = None
    ) -> Self:
        """A minesweeper board with `mines` at these cells, every number, and a first click."""
        grid = Grid(width, height)
        layout = bytearray(grid.size)
        for cell in mines:
            layout[grid.tile(cell)] = MINE
        solution = bytes(layout)
        numbers = grid.neighbour_sums(solution)
        clues = [
            Clue(NUMBER, "tile", tile, scope, MINE, numbers[tile])
            for tile, scope in enumerate(grid.neighbourhoods())
            if solution[tile] == SAFE
        ]
        clues.append(mine_total(grid, solution.count(MINE)))
        given = frozenset() if start is None else _first_click(grid, solution, start)
        # These clues are true and in order, and checking that would take most of the time.
        board = object.__new__(cls)
        vars(board).update(grid=grid, solution=solution, clues=tuple(clues), given=given)
        return board

    @classmethod
    def from_layout(cls, layout: Position) -> Self:
        """The board that a fully painted position shows, with no tile given.

        A classic layout gets its mine total, and its numbers too if it shows no clue at all.
        """
        grid = layout.grid
        if unknown := [tile for tile, mask in enumerate(layout.candidates) if IS_OPEN[mask]]:
            raise PlayproofError(
                f"this is a position, not a whole board: {grid.name(unknown[0])} is unknown"
            )
        solution = layout.colouring()
        if grid.classic and layout.mines is None:
            layout = layout.with_mines(solution.count(MINE))
        board = cls(
            grid, solution, tuple(c._replace(partners=()) for c in layout.clues), frozenset()
        )
        bare = grid.classic and len(layout.clues) == 1
        return cls.classic(grid.width, grid.height, board.mines) if bare else board

    @cached_property
    def painted(self) -> bytes:
        """The candidates of the finished board."""
        return bytes([1 << colour for colour in self.solution])

    @cached_property
    def tile_clues(self) -> Mapping[int, Clue]:
        """The clue on each tile that has one."""
        return _by_tile(self.grid, self.clues, self.painted)

    @property
    def mines(self) -> list[Cell]:
        """Where a classic board's mines are."""
        tiles = [t for t, colour in enumerate(self.solution) if colour == MINE]
        return [self.grid.cell(tile) for tile in tiles] if self.grid.classic else []

    @property
    def start(self) -> Cell | None:
        """The first click, if exactly one tile is given."""
        return self.grid.cell(min(self.given)) if len(self.given) == 1 else None

    def starting_at(self, cell: Cell) -> Self:
        """The same board with only this tile given."""
        return replace(self, given=_first_click(self.grid, self.solution, cell))

    @cached_property
    def candidates(self) -> bytes:
        """What is known before the first move."""
        known = bytearray([self.grid.anything]) * self.grid.size
        for tile in self.uncovered(known, self.given):
            known[tile] = self.painted[tile]
        return bytes(known)

    def uncovered(self, candidates: Sequence[int], tiles: Iterable[int]) -> set[int]:
        """The covered tiles that painting these shows. A classic 0 opens its neighbours."""
        waiting, found = list(tiles), set()
        while waiting:
            tile = waiting.pop()
            if tile not in found and IS_OPEN[candidates[tile]]:
                found.add(tile)
                clue = self.tile_clues.get(tile)
                if self.grid.classic and clue and clue.number == 0 and clue.rule == NUMBER:
                    waiting += clue.scope
        return found

    def visible(self, index: int, candidates: Sequence[int]) -> Clue | None:
        """A clue as read when this much is known, or None while its tile is covered."""
        clue = self.clues[index]
        if clue.on == "tile" and IS_OPEN[candidates[clue.at]]:
            return None
        return clue.rule.seen(clue, lambda tile: IS_OPEN[candidates[tile]], self.tile_clues.get)

    def position(self, *, candidates: bytes | None = None) -> Position:
        """What a player sees at the start, or once these candidates are all that is left."""
        known = self.candidates if candidates is None else candidates
        shown = (clue for clue in self.clues if clue.on != "tile" or not IS_OPEN[known[clue.at]])
        return Position(self.grid, known, tuple(shown))


Puzzle = Position | Board


def _notebook_picture(puzzle: Puzzle) -> str | None:
    """What a player sees, unless it is too large for a notebook to show."""
    if puzzle.grid.size > _LARGEST_SHOWN:
        return None
    # Drawing builds on this module, so it can only be loaded when a notebook asks.
    picture: str = import_module("playproof.sweeper.drawing.svg").to_svg(puzzle)
    return picture


def mine_total(grid: Grid, mines: int) -> Clue:
    return TOTAL.clue(grid, "board", 0, colour=MINE, number=mines)


def _first_click(grid: Grid, solution: bytes, cell: Cell) -> frozenset[int]:
    if grid.classic and solution[grid.tile(cell)] == MINE:
        raise PlayproofError("the start at row {}, column {} is a mine".format(*cell))
    return frozenset([grid.tile(cell)])
