"""A catabot play, and the view that each of the games gives of it."""

from typing import Literal

from pydantic import Field

from playproof.server.http.replies import Reply
from playproof.server.plays.replies import PlayReply


class _View(Reply):
    won: bool
    steps: int
    moves: list[str]
    more_moves: bool = Field(description="Whether there are legal moves beyond those listed.")


class PlainView(_View):
    game: Literal["propositional"]
    catabots: list[list[int]] = Field(description="Each is a list of signed atom numbers.")
    parents: list[tuple[int, int, int]] = Field(description="Of each child, and their atom.")


class TankStack(Reply):
    tank: int


class BrickStack(Reply):
    brick: int
    on: "list[TankStack | BrickStack]"


class FuelBlock(Reply):
    look: int
    plug: bool
    fuel: list[TankStack | BrickStack]


class FuelCatabot(Reply):
    blocks: list[FuelBlock]
    tanks: int
    move: str | None
    parents: list[int]
    reserve: bool = Field(description="An axiom of equality, which is numbered but not shown.")


class FuelLook(Reply):
    sockets: int
    balance: bool


class FuelBrick(Reply):
    studs: int


class FuelFrame(Reply):
    """One drop or pipe of the last move, with that parent as it then looked."""

    side: int
    verb: str
    tank: int
    brick: int = 0
    other: int = 0
    blocks: list[FuelBlock]


class FuelAim(Reply):
    """A bare head wins, and so does any new catabot of at most `size` blocks, bricks and tanks."""

    size: int
    last: Literal["useful", "known", "too large"] | None = Field(description="Of the newest.")
    winner: int | None


class FuelView(_View):
    game: Literal["first-order"]
    assisted: bool
    catabots: list[FuelCatabot]
    looks: list[FuelLook]
    tray: list[FuelBrick]
    frames: list[FuelFrame]
    aim: FuelAim | None = None


class BuildingPart(Reply):
    """A shape or a stack."""

    kind: str
    look: int = 0
    network: int = 0
    room: int = 0
    parts: "list[BuildingPart]"


class BuildingPiece(Reply):
    role: Literal["body", "guest", "brick", "blueprint"]
    rooms: list[int]
    shape: BuildingPart
    parents: list[int]


class BuildingView(_View):
    game: Literal["deduction"]
    classical: bool
    goal: int
    pieces: list[BuildingPiece]
    plans: list[tuple[int, list[int]]]
    blocks: list[int] = Field(description="How many stacks each block carries.")
    bricks: list[int] = Field(description="How many stacks each brick carries.")


CatabotView = PlainView | FuelView | BuildingView


class CatabotPlay(PlayReply):
    view: CatabotView
    open: bool = Field(description="Whether it is of an open problem, and takes proposals.")
    formulas: list[str] | None = Field(description="Of each piece, where a teacher shows them.")
    shows_proof: bool = Field(description="Whether the player may read the proof after a win.")
    hint_lasts: bool = Field(description="Whether a telling hint also costs later plays a star.")
