"""What background work hands to the store. Workers import this, so it needs no SQLAlchemy."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple, Self

from playproof.base.errors import LimitReached, PlayproofError
from playproof.base.excerpts import printable
from playproof.base.stored import Json

# The documents of a problem that are not forms of its proof.
SOURCE, INCLUDES, READING, SPLIT = "source", "includes", "reading", "split"
COUNTEREXAMPLE = "counterexample"  # a model, in words
POOL, STANDING = "pool", "standing"  # an open problem's whole state, and its figures
PRIVATE = (SOURCE, INCLUDES, READING, SPLIT, COUNTEREXAMPLE, POOL, STANDING)

# The methods that only the server tells apart. One has a pool, and the other is a single level.
OPEN, WHOLE = "open", "whole"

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


class UnpooledPlay(NamedTuple):
    """A play of an open problem, with more actions than the `pooled` that its pool has had."""

    id: int
    level: str
    actions: Sequence[tuple[str, str]]
    pooled: int


class Proposal(NamedTuple):
    """A lemma or a split into cases, in blocks as the view of its level draws them."""

    id: int
    play: int
    level: str
    form: str
    blocks: Json


class Backlog(NamedTuple):
    """What waits to go into an open problem."""

    plays: Sequence[UnpooledPlay]
    proposals: Sequence[Proposal]
    machine_plays: Mapping[str, Sequence[str]]  #: by the name of their level


class Round(NamedTuple):
    """An open problem after some work. The outcome's levels are all that are now on offer."""

    outcome: Outcome
    pooled: Mapping[int, int] = {}  #: for each play, how many of its actions the pool has had
    proposals: Collection[int] = ()  #: that have been dealt with
    useful_rules: Collection[int] = ()
    unfinished: bool = False  #: whether some of the backlog may be left
    #: Once proved: each play's steps in the proof, and whether the proof goes by its proposal.
    credit: Mapping[int, tuple[int, bool]] = {}
