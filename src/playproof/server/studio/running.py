"""Running a designer's program in the pool. Each program counts as a party of its own."""

from collections.abc import Callable, Hashable
from typing import Literal

from starlette.responses import Response

from playproof.server.http.replies import text_reply
from playproof.server.http.streams import Work
from playproof.server.services import Services
from playproof.server.studio.work.answers import as_json
from playproof.server.studio.work.programs import Draft

QUICK_SECONDS = 10.0
THINKING_SECONDS = 30.0  # for a move that the computer answers: it may first have to solve the game


async def quickly(
    site: Services,
    function: Callable[..., object],
    draft: Draft,
    *args: object,
    warm: Literal["play", "text"] | None = "play",
    seconds: float | None = None,
) -> Response:
    """What `function(draft, *args)` returns. It runs where that `warm` thing is cached."""
    answer = await site.pool.run(
        as_json,
        function,
        draft,
        *args,
        party=draft.source,
        seconds=seconds or QUICK_SECONDS,
        warm=hash((warm, draft.source)) if warm else None,
    )
    return text_reply(answer, "application/json")


def slowly(
    site: Services,
    function: Callable[..., object],
    draft: Draft,
    *args: object,
    seconds: float,
    warm: Hashable = None,
) -> Work:
    """The same as work to be streamed. Calls with the same `warm` go to the same worker."""
    return lambda on_progress: site.pool.run(
        as_json,
        function,
        draft,
        *args,
        party=draft.source,
        seconds=seconds,
        pace="slow",
        warm=None if warm is None else hash(warm),
        on_progress=on_progress,
    )
