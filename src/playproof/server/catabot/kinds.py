"""The names of the catabot games, as requests and replies give them."""

from typing import TYPE_CHECKING, Literal

from playproof.catabot.games import GAMES

NAMES = tuple(GAMES)

if TYPE_CHECKING:
    Kind = str
else:
    Kind = Literal[NAMES]

#: The game that is meant where a request names none.
DEFAULT = "propositional"

#: The rules that an uploaded problem is proved by.
Calculus = Literal["resolution", "deduction", "intuitionistic"]
