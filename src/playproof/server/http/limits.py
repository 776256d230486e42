"""Limits on the size of bodies and on the rate of requests from one address."""

import math
import time
from collections.abc import Awaitable, Callable, Mapping
from typing import NamedTuple

from cachetools import LRUCache
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

BODY_LIMIT = 64 * 2**10
#: A body that may be larger than this is read only once its sender's token has been checked.
OPEN_BODY_LIMIT = 2 * 2**20

_JSON = b"application/json"
_ADDRESSES = 100_000
_DISCARDED = 256 * 2**20


class Rate(NamedTuple):
    name: str
    per_second: float
    burst: int


REQUESTS = Rate("requests", 10_000, 50_000)
NEW_PLAYERS = Rate("new players", 50, 5000)
NEW_PLAYS = Rate("new plays", 500, 20_000)
CODES = Rate("codes", 10, 2000)
HINTS = Rate("hints", 200, 5000)


def address_of(scope: Scope) -> str:
    """Where a request comes from."""
    client = scope.get("client")
    return str(client[0]) if client else ""


class Rates:
    """A token bucket for each rate and address."""

    def __init__(self) -> None:
        self._buckets: LRUCache[tuple[str, str], tuple[float, float]] = LRUCache(_ADDRESSES)

    def spend(self, rate: Rate, scope: Scope) -> None:
        key, now = (rate.name, address_of(scope)), time.monotonic()
        left, then = self._buckets.get(key, (rate.burst, now))
        left = min(rate.burst, left + (now - then) * rate.per_second)
        self._buckets[key] = (left - 1 if left >= 1 else left, now)
        if left < 1:
            wait = math.ceil((1 - left) / rate.per_second)
            detail = f"too many {rate.name} from this address; try again in {wait} s"
            raise HTTPException(429, detail, {"Retry-After": str(wait)})


class Limits:
    """Middleware that refuses a request before the application holds its body."""

    def __init__(
        self,
        app: ASGIApp,
        rates: Rates,
        body_limits: Mapping[str, int],
        may_upload: Callable[[Headers], Awaitable[object]],
    ) -> None:
        self._app = app
        self._rates = rates
        self._body_limits = body_limits
        self._may_upload = may_upload

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        path, body = scope["path"], _Body(receive)
        sizes = (size for start, size in self._body_limits.items() if path.startswith(start))
        limit = next(sizes, BODY_LIMIT)
        try:
            self._rates.spend(REQUESTS, scope)
            if limit > OPEN_BODY_LIMIT:
                await self._may_upload(Headers(scope=scope))
            await body.read(limit)
        except HTTPException as error:
            await body.discard()
            refusal = JSONResponse({"detail": error.detail}, error.status_code, error.headers)
            return await refusal(scope, receive, send)
        return await self._app(_labelled(scope), body.receive, send)


def _labelled(scope: Scope) -> Scope:
    """Every body is JSON, but `curl -d` and urllib call theirs a form unless they are told.

    A browser, which shows by its Origin, must say so itself: another site's form cannot.
    """
    headers = dict(scope["headers"])
    if b"origin" in headers or headers.get(b"content-type") == _JSON:
        return scope
    others = [pair for pair in scope["headers"] if pair[0] != b"content-type"]
    return {**scope, "headers": [*others, (b"content-type", _JSON)]}


class _Body:
    def __init__(self, receive: Receive) -> None:
        self._receive = receive
        self._more = True
        self._whole: Message | None = None

    async def _chunk(self) -> bytes:
        message = await self._receive()
        self._more = message.get("more_body", False)
        if message["type"] != "http.request":
            raise HTTPException(400, "the request was cut short")
        return bytes(message.get("body", b""))

    async def read(self, limit: int) -> None:
        data = bytearray()
        while self._more:
            data += await self._chunk()
            if len(data) > limit:
                size = f"{limit >> 20} MiB" if limit >> 20 else f"{limit >> 10} KiB"
                raise HTTPException(413, f"the body is larger than the limit of {size}")
        self._whole = {"type": "http.request", "body": bytes(data), "more_body": False}

    async def discard(self) -> None:
        """Most clients read no answer until they have sent everything."""
        size = 0
        while self._more and size < _DISCARDED:
            message = await self._receive()
            self._more = message.get("more_body", False)
            size += len(message.get("body", b""))

    async def receive(self) -> Message:
        whole, self._whole = self._whole, None
        return whole or await self._receive()
