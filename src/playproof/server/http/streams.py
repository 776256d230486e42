"""Slow work as one reply, in lines of JSON: `done` now and then, and last `result` or `detail`.

The work lasts only as long as its request. So hanging up cancels it, and no process has to remember
it for another.
"""

import asyncio
import json
from collections.abc import AsyncIterator, Callable, Coroutine
from typing import Any

from pydantic import create_model
from starlette.responses import JSONResponse, StreamingResponse

from playproof.base.errors import PlayproofError
from playproof.server.http.errors import Failure, explained
from playproof.server.http.replies import Reply

#: Is given a function to report its progress to, and returns JSON.
Work = Callable[[Callable[[int], None]], Coroutine[Any, Any, str]]

_BEAT_SECONDS = 0.15
_UNBUFFERED = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}


class WorkDone(Reply):
    done: int


class _Lines(JSONResponse):
    """Tells the OpenAPI document that the model is that of each line."""

    media_type = "application/x-ndjson"


def lines_ending_in(result: type[Reply]) -> dict[str, Any]:
    """The arguments with which a route declares that it is `streamed`, and what its result is."""
    last = create_model(f"{result.__name__}Line", __base__=Reply, result=(result, ...))
    return {"response_class": _Lines, "response_model": WorkDone | last | Failure}


def streamed(work: Work) -> StreamingResponse:
    return StreamingResponse(_lines(work), headers=_UNBUFFERED, media_type=_Lines.media_type)


async def _lines(work: Work) -> AsyncIterator[str]:
    progress = {"done": 0}
    task = asyncio.create_task(work(lambda done: progress.update(done=done)))
    try:
        while not task.done():
            await asyncio.wait([task], timeout=_BEAT_SECONDS)
            if not task.done():
                yield json.dumps(progress) + "\n"
        yield f'{{"result":{task.result()}}}\n'
    except PlayproofError as error:
        _, failure = explained(error)
        yield json.dumps(failure) + "\n"
    finally:
        task.cancel()
