"""What the play service needs of a play in any game."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from typing import Generic, TypeVar

from playproof.base.stored import Json

A = TypeVar("A", bound=Hashable)

#: A play as its player sees it.
Description = dict[str, Json]


class Session(ABC, Generic[A]):
    """One play in memory, which is a cache of what the database holds. `A` is its kind of action.

    Only the holder of `turn` may change it, or call its coroutines.
    """

    def __init__(self, table: str, id: int, player: int) -> None:
        self.key = (table, id)
        self.id = id
        self.player = player
        self.turn = asyncio.Lock()
        #: False while memory is known to differ from the database.
        self.loaded = False
        #: Whether another process has been seen to add to this play.
        self.shared = False
        #: Whether the terms of play can change, so that each action must read them first.
        self.has_terms = False
        #: The actions without a version that are being made now.
        self.under_way: set[A] = set()

    @property
    @abstractmethod
    def version(self) -> int:
        """A number that grows with each action that is stored."""

    @abstractmethod
    async def catch_up(self) -> None:
        """Learn what the database holds beyond `version`."""

    @abstractmethod
    async def attempt(self, action: A) -> Description | None:
        """Check an action and store it. None if another process stored one first.

        Raises IllegalMove if the game forbids it.
        """

    @abstractmethod
    async def describe(self) -> Description:
        """The play as it stands."""

    def actions_since(self, version: int) -> Sequence[A]:
        """The actions made from a version on, where the play keeps them."""
        return ()

    def knows_retries(self, action: A) -> bool:
        """Whether `is_retry` can be true of this action. If not, a repeat is made again."""
        return False

    def is_retry(self, action: A) -> bool:
        """Whether an action that comes without a version has been made already."""
        return False
