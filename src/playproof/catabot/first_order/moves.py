"""The moves of the first-order game: the kernel's rules of inference, in the game's words.

Everything in a move is a number counted from 0.
"""

import re
from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple, Self

from playproof.base.errors import IllegalMove
from playproof.base.words import did_you_mean
from playproof.catabot.kernel.first_order.conditions import Fault
from playproof.catabot.kernel.first_order.inferences import Literals, conclusion
from playproof.catabot.kernel.first_order.refutations import STORED_RULES
from playproof.catabot.kernel.refusals import Refusal
from playproof.logic.clauses import Literal
from playproof.logic.terms import Symbol, Term, term_at

USAGE = {
    "drop": "drop CATABOT TANK BRICK",
    "pipe": "pipe CATABOT TANK TANK",
    "factor": "factor CATABOT BLOCK BLOCK",
    "mate": "mate CATABOT CATABOT BLOCK BLOCK",
    "swap": "swap CATABOT CATABOT BALANCE PAN BLOCK SOCKET [STUD...]",
}
UNIFYING = ("factor", "mate", "swap")

REFUSALS: dict[Enum, str] = {
    Fault.NO_CLAUSE: "there is no catabot {}: {}",
    Fault.NO_LITERAL: "there is no block {}: {}",
    Fault.NO_VARIABLE: "there is no tank {}: {}",
    Fault.NO_FUNCTION: "there is no brick {}: {}",
    Fault.NO_SIDE: "there is no pan {}: {}",
    Fault.NO_TERM: "there is no stack in that place",
    Fault.SAME_VARIABLE: "a pipe joins two different tanks",
    Fault.SAME_LITERAL: "it takes two different blocks to factor",
    Fault.UNLIKE_LITERALS: "only blocks with the same look and the same tips can become one",
    Fault.OTHER_PREDICATE: "these blocks do not have the same look",
    Fault.SAME_SIGN: "these blocks have the same tips: a plug needs a socket",
    Fault.NO_EQUATION: "a swap needs a balance block with plugs",
    Fault.CLASH: "two different bricks would have to be in the same place",
    Fault.OCCURS: "a tank would have to hold a stack that stands on itself",
    Fault.TOO_LARGE: (
        "the child would pass the limit of {} bricks and tanks, or of {} on top of each other"
    ),
}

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


def derive(move: Move, parents: Sequence[Literals], tray: Sequence[Symbol]) -> list[Literal]:
    """The child of a move with all its details, not yet merged. Raises IllegalMove, saying why."""
    try:
        return conclusion(STORED_RULES[move.verb][0], parents, move.details, tray)
    except Refusal as refusal:
        raise IllegalMove(REFUSALS[refusal.condition].format(*refusal.details)) from None


def facing(move: Move, parents: Sequence[Literals]) -> tuple[Sequence[Term], Sequence[Term]]:
    """The terms that a legal factor, mate or swap unifies."""
    first, second, *rest = move.details
    if move.verb != "swap":
        return parents[0][first].args, parents[-1][second].args
    old = term_at(parents[1][rest[0]].args, tuple(rest[1:]))
    assert old is not None
    return [parents[0][first].args[second]], [old]
