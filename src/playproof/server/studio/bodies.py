"""The requests that carry a program."""

from typing import Annotated

from pydantic import Field

from playproof.server.http.bodies import Body, Count, Text, Title
from playproof.server.studio.work import analyses
from playproof.server.studio.work.computer import Skill
from playproof.server.studio.work.programs import Draft
from playproof.server.studio.work.replay import MAX_MOVES

Phrase = Annotated[Text, Field(max_length=1000)]
ComputerPlayers = Annotated[
    dict[Phrase, Skill],
    Field(max_length=100, description="Each player whom the computer plays, and how."),
]


class Program(Body):
    source: Text
    name: Title = Field("program.cep", description="For messages. It is never opened.")
    trace: Count = 1
    never: list[Phrase] = Field([], max_length=20)

    def draft(self) -> Draft:
        return Draft(self.source, self.name, self.trace, tuple(self.never))


class Position(Program):
    moves: list[Text] = Field([], max_length=MAX_MOVES)


class Side(Body):
    side: Phrase = Field(description="A player, a stage, or a pattern.")
    strategy: Phrase | None = Field(None, description="The name of a `strategy` block.")
    goal: Phrase | None = Field(
        None, description="A pattern for tree search to seek. If blank, it plays for the payoffs."
    )
    playouts: int = Field(50, ge=1, le=10_000)
    best: bool = Field(False, description="Best play for the `goal`, in place of tree search.")

    def plain(self) -> analyses.Side:
        return analyses.Side(**self.model_dump())
