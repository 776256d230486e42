"""How a rule of inference says that it does not apply."""

from enum import Enum

from playproof.base.errors import IllegalMove


class Refusal(IllegalMove):
    """A side condition fails. A game can tell from `condition` how to say so in its own words."""

    def __init__(self, condition: Enum, *details: object) -> None:
        super().__init__(condition.value.format(*details))
        self.condition = condition
        self.details = details
