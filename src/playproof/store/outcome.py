"""What background work hands to the store. Workers import this, so it needs no SQLAlchemy."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from playproof.base.stored import Json

# The documents of a problem that are not forms of its proof.
SOURCE, INCLUDES, SPLIT = PRIVATE = ("source", "includes", "split")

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
