"""All that one server process holds. None of it is needed to carry on after a crash."""

import os
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from playproof.server.background import Background
from playproof.server.catalogue import Catalogue
from playproof.server.gate import Gate
from playproof.server.limits import Rates
from playproof.server.runner import MEMORY, Runner
from playproof.server.sessions import Sessions
from playproof.store.database import Database


class Services:
    def __init__(self, database: Database, owner_token: str | None, memory: int = MEMORY) -> None:
        size = min(4, max(2, os.cpu_count() or 1))
        self.database = database
        self.memory = memory
        self.gate = Gate(database, owner_token)
        self.rates = Rates()
        #: For work that a player waits for.
        self.runner = Runner(size, queue=400, memory=memory)
        #: For work of many seconds, which must not hold that up.
        self.slow_runner = Runner(2, queue=20, memory=memory)
        self.background = Background(database, memory)
        self.sessions = Sessions(database, self.background.wake)
        self.catalogue = Catalogue(database, self.runner)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            for part in (self.runner, self.slow_runner, self.background):
                stack.push_async_callback(part.close)
            self.background.start()
            yield
