"""Boards and steps as replies describe them. Rows and columns count from 0."""

from typing import Literal

from pydantic import Field

from playproof.server.http.replies import Reply
from playproof.server.http.shapes import Remark
from playproof.server.plays.replies import PlayReply

Cell = tuple[int, int]
#: The colour of each tile, row by row.
Colouring = list[list[str]]


class Tile(Reply):
    colour: str | None = Field(description="Null while the tile is covered.")
    excluded: list[str] = Field(alias="not")
    label: str | None


class Clue(Reply):
    rule: str
    on: Literal["tile", "row", "column", "board"]
    at: Cell | int
    colour: str | None
    number: int | None
    label: str | None
    text: str
    scope: list[Cell] = Field([], description="In a step: the tiles that it speaks of.")
    tiles: list[Cell] = Field([], description="In a step: those that it still bears on.")


class BoardView(Reply):
    width: int
    height: int
    classic: bool
    palette: list[str]
    mines: int | None
    tiles: list[list[Tile]]
    clues: list[Clue] = Field(description="All but the numbers.")


class SweeperView(BoardView):
    outcome: Literal["won", "lost"] | None
    mistake: tuple[int, int, str] | None = Field(description="Its row, column and colour.")
    chords: list[str] = Field(description="The chords that would do something.")
    title: str
    scored: bool
    warnings: list[Remark] = Field(description="About the text that the board was read from.")


class SweeperPlay(PlayReply):
    view: SweeperView
    seconds: float = Field(0, description="When the daily board is opened: since it was begun.")


class SweeperStep(Reply):
    tier: str
    text: str
    clues: list[Clue]
    left: list[tuple[int, int, list[str]]] = Field(description="Row, column and colours left.")
    letters: list[tuple[int, int, str]] = Field(description="What `text` calls each tile.")
