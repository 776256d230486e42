"""A position as JSON, for pages to draw."""

from playproof.base.stored import Json
from playproof.sweeper.board import Position
from playproof.sweeper.grid import IS_OPEN, Grid


def colour_rows(grid: Grid, colours: bytes) -> list[list[str]]:
    """The name of each tile's colour, row by row."""
    return [[grid.palette[colours[tile]] for tile in grid.row(r)] for r in range(grid.height)]


def view_of(position: Position, *, marks: bytes | None = None) -> dict[str, Json]:
    """A position as JSON, for a page to draw. `marks` is the player's, as in `State.marks`.

    `tiles` is rows of `{colour, not, label}`. A covered tile's colour is null.
    `not` lists the colours that the position, or the player's marks, exclude from a covered tile.
    """
    grid = position.grid
    labels = {clue.at: clue.rule.label(clue, grid) for clue in position.clues if clue.on == "tile"}

    def tile_view(tile: int) -> dict[str, Json]:
        mask = position.candidates[tile]
        if not IS_OPEN[mask]:
            return {"colour": grid.names(mask)[0], "not": [], "label": labels.get(tile)}
        excluded = grid.anything & ~mask | (marks[tile] if marks else 0)
        return {"colour": None, "not": list(grid.names(excluded)), "label": None}

    return {
        "width": grid.width,
        "height": grid.height,
        "classic": grid.classic,
        "palette": list(grid.palette),
        "mines": position.mines,
        "tiles": [[tile_view(tile) for tile in grid.row(row)] for row in range(grid.height)],
        "clues": [clue.to_json(grid) for clue in position.clues if clue.rule.name != "number"],
    }
