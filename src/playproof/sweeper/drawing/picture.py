"""What to draw, whatever it is drawn with."""

from typing import NamedTuple

from playproof.base.clock import check_time
from playproof.sweeper.board import Position
from playproof.sweeper.explain.explanation import Explanation
from playproof.sweeper.grid import IS_OPEN, MEMBERS, Grid


class Tile(NamedTuple):
    colour: int | None  # None while it is covered
    label: str  # its clue, or the letter that an explanation calls it by
    excluded: tuple[int, ...]
    used: bool  # its clue is part of the explanation
    settled: bool  # the explanation concludes something about it
    cited: bool  # the explanation relies on an earlier conclusion about it


class Note(NamedTuple):
    """A clue that stands beside the board."""

    text: str
    used: bool


class Picture(NamedTuple):
    grid: Grid
    tiles: list[Tile]
    notes: dict[tuple[str, int], list[Note]]  # by place: ("row", 3)
    caption: str

    @classmethod
    def of(cls, position: Position, step: Explanation | None, marks: bytes | None) -> "Picture":
        """With a step, the tiles that it speaks of are as they were just before it."""
        grid, candidates = position.grid, bytearray(position.candidates)
        labels, settled, used = dict(position.letters), set(), set()
        if step:
            labels = {grid.tile(cell): letter for cell, letter in step.letters.items()}
            settled = {grid.tile(cell) for cell in step.left}
            used = {clue._replace(partners=()) for clue in step.clues}
            for tile, mask in step.known.items():
                candidates[tile] = mask
        notes: dict[tuple[str, int], list[Note]] = {}
        for clue in dict.fromkeys([*(c._replace(partners=()) for c in position.clues), *used]):
            if clue.on == "tile":
                labels[clue.at] = clue.rule.label(clue, grid)
            else:
                note = Note(clue.rule.label(clue, grid), clue in used)
                notes.setdefault((clue.on, clue.at), []).append(note)
        lit = {clue.at for clue in used if clue.on == "tile"}
        cited = {grid.tile(cell) for cell in step.exclusions} if step else set()
        tiles = []
        for tile, mask in enumerate(candidates):
            check_time()
            lost = grid.anything & ~mask | (marks[tile] if marks else 0)
            colour, excluded = (None, MEMBERS[lost]) if IS_OPEN[mask] else (MEMBERS[mask][0], ())
            label = labels.get(tile, "")
            tiles.append(Tile(colour, label, excluded, tile in lit, tile in settled, tile in cited))
        return cls(grid, tiles, notes, step.sentence(legend=False) if step else "")
