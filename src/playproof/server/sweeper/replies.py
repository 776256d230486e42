"""Boards and steps as replies describe them. Rows and columns count from 0."""

from typing import Literal

from pydantic import Field

from playproof.server.http.replies import Reply
from playproof.server.http.shapes import Remark
from playproof.server.plays.replies import PlayReply

Cell = tuple[int, int]
#: The colour of each tile, row by row.
Colouring = list[list[str]]
#: A row, a column and some colours, for each of some tiles.
Colours = list[tuple[int, int, list[str]]]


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
    notes: list[str] = Field(description="Where the board falls short of what was asked for.")


class SweeperPlay(PlayReply):
    view: SweeperView
    seconds: float = Field(0, description="When the daily board is opened: since it was begun.")


class ArgumentLine(Reply):
    """A `suppose` or a `case` holds for the deeper lines after it, which end in a `clash`."""

    depth: int
    kind: Literal["suppose", "case", "then", "clash", "so"]
    text: str
    clues: list[int] = Field(description="Places in the step's `clues`.")
    left: Colours


class Addend(Reply):
    clue: int = Field(description="Its place in the step's `clues`.")
    times: int
    text: str


class SumOfClues(Reply):
    addends: list[Addend]
    total: str
    reason: str


class SweeperStep(Reply):
    tier: str
    text: str
    clues: list[Clue]
    left: Colours = Field(description="The colours that it leaves.")
    letters: list[tuple[int, int, str]] = Field(description="What `text` calls each tile.")
    exclusions: Colours = Field(description="The colours ruled out earlier that it relies on.")
    words: list[ArgumentLine] = Field(description="Above `basic`, the argument in words.")
    cases: int = Field(description="How many suppositions end in a clash.")
    sum: SumOfClues | None
