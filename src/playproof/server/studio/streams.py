"""Slow work as one reply, in lines of JSON: `done` now and then, and last `result` or `detail`.

The work lasts only as long as its request. So hanging up cancels it, and no process has to remember
it for another.
"""

import asyncio
import json
from collections.abc import AsyncIterator, Callable, Coroutine
from typing import Any

from starlette.responses import StreamingResponse

from playproof.base.errors import PlayproofError, printable
from playproof.store.database import StorageError

#: Is given a function to report its progress to, and returns JSON.
Work = Callable[[Callable[[int], None]], Coroutine[Any, Any, str]]

_BEAT_SECONDS = 0.15
_UNBUFFERED = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}


def streamed(work: Work) -> StreamingResponse:
    return StreamingResponse(_lines(work), headers=_UNBUFFERED, media_type="application/x-ndjson")


async def _lines(work: Work) -> AsyncIterator[str]:
    progress = {"done": 0}
    task = asyncio.create_task(work(lambda done: progress.update(done=done)))
    try:
        while not (await asyncio.wait([task], timeout=_BEAT_SECONDS))[0]:
            yield json.dumps(progress) + "\n"
        yield f'{{"result":{task.result()}}}\n'
    except StorageError:  # its words name the database
        yield json.dumps({"detail": "the database cannot be used just now; try again"}) + "\n"
    except PlayproofError as error:
        yield json.dumps({"detail": printable(str(error))}) + "\n"
    finally:
        task.cancel()
