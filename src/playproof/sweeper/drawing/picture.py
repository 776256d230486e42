"""What to draw, whatever it is drawn with."""

from collections import defaultdict
from typing import NamedTuple

from playproof.sweeper.explain import Explanation
from playproof.sweeper.kernel.board import Position
from playproof.sweeper.kernel.grid import IS_OPEN, MEMBERS, Grid


class Tile(NamedTuple):
    colour: int | None  # None while it is covered
    label: str  # its clue, or the letter that an explanation calls it by
    excluded: tuple[int, ...]
    used: bool  # its clue is part of the explanation
    settled: bool  # the explanation concludes something about it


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
        """With a step, the tiles are as they were just before it."""
        grid = position.grid
        used = {(c.rule, c.on, c.at, c.colour) for c in (step.clues if step else ())}
        labels = {grid.tile(cell): name for cell, name in (step.letters if step else {}).items()}
        settled = {grid.tile(cell) for cell in (step.left if step else ())}
        lit, notes = set(), defaultdict(list)
        for clue in position.clues:
            text = clue.rule.label(clue, grid)
            is_used = (clue.rule, clue.on, clue.at, clue.colour) in used
            if clue.on == "tile":
                labels[clue.at] = text
                lit.update([clue.at] * is_used)
            else:
                notes[str(clue.on), clue.at].append(Note(text, is_used))
        tiles = []
        for tile, mask in enumerate(step.before if step else position.candidates):
            colour = None if IS_OPEN[mask] else MEMBERS[mask][0]
            lost = grid.anything & ~mask | (marks[tile] if marks else 0) if IS_OPEN[mask] else 0
            label = labels.get(tile) or (
                "" if step or colour is not None else position.letters.get(tile, "")
            )
            tiles.append(Tile(colour, label, MEMBERS[lost], tile in lit, tile in settled))
        return cls(grid, tiles, dict(notes), step.sentence(legend=False) if step else "")
