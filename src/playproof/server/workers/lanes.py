"""A lane: a number of places for work to run in, shared fairly among those who ask for them."""

import asyncio
from collections import Counter, deque
from collections.abc import Hashable


class Lane:
    """A free place goes to the waiting party that holds the fewest, and among those, in turns.

    A party is whoever the work is for, such as one player. None holds more than `share` places.
    """

    def __init__(self, places: int, *, share: int | None = None) -> None:
        self.places = places
        self._share = places if share is None else share
        self._held: Counter[Hashable] = Counter()
        self._waiting: dict[Hashable, deque[asyncio.Future[None]]] = {}

    def try_enter(self, party: Hashable) -> bool:
        """Take a place if the party can have one now."""
        if self._held.total() >= self.places or self._held[party] >= self._share:
            return False
        self._held[party] += 1
        return True

    async def enter(self, party: Hashable) -> None:
        """Wait for a place."""
        if self.try_enter(party):
            return
        admitted: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(party, deque()).append(admitted)
        try:
            await admitted
        except asyncio.CancelledError:
            if not admitted.cancelled():  # the place came at the same moment
                self.leave(party)
            raise

    def leave(self, party: Hashable) -> None:
        """Give a place back."""
        self._held[party] -= 1
        if not self._held[party]:
            del self._held[party]
        while self._waiting:
            chosen = min(self._waiting, key=self._held.__getitem__)
            if not self._admit(chosen):
                break

    def _admit(self, party: Hashable) -> bool:
        """Let in the party's oldest request, unless it was cancelled. False if it must wait."""
        queue = self._waiting[party]
        if not queue[0].cancelled():
            if not self.try_enter(party):
                return False
            queue[0].set_result(None)
        queue.popleft()
        del self._waiting[party]
        if queue:
            self._waiting[party] = queue  # which puts the party behind the others
        return True
