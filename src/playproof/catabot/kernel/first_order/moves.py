"""The moves of the first-order game as text. Everything in them is a number counted from 0."""

import re
from typing import NamedTuple, Self

from playproof.base.errors import IllegalMove
from playproof.base.source import did_you_mean

USAGE = {
    "drop": "drop CATABOT TANK BRICK",
    "pipe": "pipe CATABOT TANK TANK",
    "factor": "factor CATABOT BLOCK BLOCK",
    "mate": "mate CATABOT CATABOT BLOCK BLOCK",
    "swap": "swap CATABOT CATABOT BALANCE PAN BLOCK SOCKET [STUD...]",
}
UNIFYING = ("factor", "mate", "swap")

_NUMBER = re.compile(r"[0-9]{1,9}")


class Move(NamedTuple):
    """A verb, the catabots that it works on, and where on them. See USAGE.

    A unifying move may lack its details, and then means the only such move that is legal.
    """

    verb: str
    parents: tuple[int, ...]
    details: tuple[int, ...] = ()

    def __str__(self) -> str:
        return " ".join([self.verb, *map(str, (*self.parents, *self.details))])

    @classmethod
    def parse(cls, text: str) -> Self:
        verb, *words = text.lower().split() or [""]
        if verb not in USAGE:
            hint = did_you_mean(verb[:20], USAGE) or f"the moves are {', '.join(USAGE)}"
            raise IllegalMove(f"`{verb[:20]}` is not a move: {hint}")
        parents = USAGE[verb].count("CATABOT")
        needed = len(USAGE[verb].removesuffix("[STUD...]").split()) - 1
        complete = len(words) == needed or (verb == "swap" and len(words) > needed)
        short = len(words) == parents and verb in UNIFYING
        if not ((complete or short) and all(map(_NUMBER.fullmatch, words))):
            raise IllegalMove(f"write `{USAGE[verb]}`, with a number for each")
        numbers = tuple(map(int, words))
        return cls(verb, numbers[:parents], numbers[parents:])
