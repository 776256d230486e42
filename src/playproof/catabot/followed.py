"""An outside proof as a play."""

from typing import NamedTuple

from playproof.base.errors import Diagnostic
from playproof.catabot.protocols import AnyGame


class Followed(NamedTuple):
    """The moves that win a game by following a proof.

    A gap is a step of the proof that its stated inference does not give, so that the machine had to
    search for it. Each has a warning, and `machine_steps` counts the steps that the machine added.
    """

    game: AnyGame
    moves: list[str]
    gaps: tuple[Diagnostic, ...] = ()
    machine_steps: int = 0


#: What a gap's warning says of its step.
GAP = "could not be redone by the inference that it states, so the machine filled the gap"
#: What the error says of a step that cites nothing and is not given.
UNFOUNDED = "cites no parents, and is not a clause of the problem"
