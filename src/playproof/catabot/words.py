"""Small helpers for the words of moves, views and claims."""

import re
from collections.abc import Iterable
from itertools import islice

from playproof.base.errors import IllegalMove
from playproof.base.stored import Json
from playproof.base.words import counted

MOVES_IN_VIEW = 2000

_NUMBER = re.compile(r"[0-9]{1,10}")


def number(word: str, what: str) -> int:
    if not _NUMBER.fullmatch(word):
        raise IllegalMove(f"`{word[:40]}` is not the number of a {what}")
    return int(word)


def piece(word: str, count: int, what: str) -> int:
    """The number of one of `count` pieces."""
    found = number(word, what)
    if found >= count:
        raise IllegalMove(
            f"there is no {what} {found}" + (f"; the last is {count - 1}" if count else "")
        )
    return found


def standing(steps: int, *, won: bool) -> str:
    """How a play stands, as the last line of a screen."""
    made = counted(steps, "step")
    return f"Won in {made}." if won else f"{made.capitalize()} so far."


def listed_moves(moves: Iterable[str]) -> dict[str, Json]:
    """The part of a view that says which moves are possible."""
    first = list(islice(moves, MOVES_IN_VIEW + 1))
    return {"moves": first[:MOVES_IN_VIEW], "more_moves": len(first) > MOVES_IN_VIEW}
