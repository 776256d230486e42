"""What the reply about a play of a level holds in every game."""

from pydantic import Field

from playproof.server.http.replies import Reply


class PlayResult(Reply):
    steps: int = Field(description="The scored moves played; in the sweeper, milliseconds.")
    length: int = Field(description="The moves that the win needed.")
    stars: int
    best: int = Field(description="The player's fewest `steps` on this level.")
    record: int | None = Field(description="Anyone's shortest `length` on it.")
    score: float | None


class PlayReply(Reply):
    """Each game's subclass adds its `view`."""

    id: int
    version: int
    source: str
    number: int | None
    contest: int | None
    par: int | None
    lesson: str
    opening: str | None = Field(description="In a lesson, the move to begin with.")
    confirmed: bool = Field(description="Whether the level is known to be winnable.")
    hidden: list[int]
    moves_made: int
    can_undo: bool
    can_redo: bool
    hints: bool = Field(description="Whether hints are allowed.")
    hinted: bool = Field(description="Whether a hint has given a move away.")
    result: PlayResult | None
