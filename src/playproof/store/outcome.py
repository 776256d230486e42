"""What background work hands to the store. Workers import this, so it needs no SQLAlchemy."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

from playproof.base.errors import LimitReached, PlayproofError, printable
from playproof.base.stored import Json

# The documents of a problem that are not forms of its proof.
SOURCE, INCLUDES, READING, SPLIT = PRIVATE = ("source", "includes", "reading", "split")

# A level that rests on lemmas, or may be unwinnable, waits behind the others.
READY, LATER = QUEUES = (0, 1)


class Outcome(NamedTuple):
    """What has been found out about a problem."""

    status: str
    detail: str = ""
    documents: Mapping[str, str] = {}
    length: int | None = None
    kind: str | None = None
    method: str | None = None
    levels: Sequence[Mapping[str, Json]] = ()
    shares: Mapping[str, int] = {}  #: the proof's steps, by the name of the level they come from

    @classmethod
    def of_error(cls, error: PlayproofError) -> Self:
        """`unknown` if a limit was reached, and otherwise `failed`."""
        return cls(
            "unknown" if isinstance(error, LimitReached) else "failed", printable(str(error))
        )
