"""Every failure as JSON whose `detail` is a sentence."""

import logging
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.responses import Response

from playproof.base.errors import InputError, LimitReached, PlayproofError, printable
from playproof.server.replies import json_reply
from playproof.server.runner import Busy
from playproof.store.database import DiskFull, Gone, StorageError

log = logging.getLogger("playproof")


def install(app: FastAPI) -> None:
    app.exception_handler(PlayproofError)(_refused)
    app.exception_handler(RequestValidationError)(_malformed)
    app.exception_handler(Exception)(_unexpected)


async def _refused(_: Request, error: PlayproofError) -> Response:
    body: dict[str, Any] = {"detail": printable(str(error))}
    status = 404 if isinstance(error, Gone) else 503 if isinstance(error, Busy) else 422
    if isinstance(error, StorageError):
        log.error("%s", error)  # it names the database, so it is for the owner alone
        status, body["detail"] = 503, "the database cannot be used just now; try again"
        if isinstance(error, DiskFull):
            status, body["detail"] = 507, "the server's disk is full, so this was not saved"
    elif isinstance(error, InputError):
        body["diagnostics"] = [each._asdict() for each in error.diagnostics]
    elif isinstance(error, LimitReached):
        body["limit"] = True
    return json_reply(body, status, {"Retry-After": "1"} if status == 503 else None)


async def _malformed(request: Request, error: RequestValidationError) -> Response:
    faults = [_fault(each, request) for each in error.errors()[:5]]
    return json_reply({"detail": printable("; ".join(faults))}, 422)


def _fault(fault: dict[str, Any], request: Request) -> str:
    if fault["type"] == "json_invalid":
        return f"the body is not JSON: {fault['ctx']['error']} at character {fault['loc'][-1]}"
    place = ".".join(str(part)[:40] for part in fault["loc"][1:])
    message = fault["msg"].removeprefix("Value error, ")
    if place:
        return f"`{place}`: {message[0].lower()}{message[1:]}"
    if fault["type"] == "value_error":
        return str(message)
    labelled = "json" in request.headers.get("content-type", "")
    return "the body must be a JSON object" + ", sent as application/json" * (not labelled)


async def _unexpected(request: Request, error: Exception) -> Response:
    if isinstance(error, StorageError):  # from the middleware, which is outside the other handler
        return await _refused(request, error)
    return json_reply({"detail": "the server has a fault; its log says where"}, 500)
