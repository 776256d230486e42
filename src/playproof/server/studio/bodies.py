"""The requests that carry a program."""

from typing import Annotated

from pydantic import Field

from playproof.server.http.bodies import Body, Count, Text, Title
from playproof.server.studio.work.programs import Draft
from playproof.server.studio.work.replay import MAX_MOVES

Phrase = Annotated[Text, Field(max_length=1000)]


class Program(Body):
    source: Text
    name: Title = Field("program.cep", description="For messages. It is never opened.")
    trace: Count = 1
    never: list[Phrase] = Field([], max_length=20)

    def draft(self) -> Draft:
        return Draft(self.source, self.name, self.trace, tuple(self.never))


class Position(Program):
    moves: list[Text] = Field([], max_length=MAX_MOVES)
