"""Every failure as JSON whose `detail` is a sentence."""

import logging
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from pydantic import Field
from starlette.responses import Response

from playproof.base.errors import InputError, LimitReached, PlayproofError
from playproof.base.excerpts import printable
from playproof.server.http.replies import Reply, json_reply
from playproof.server.http.shapes import Remark
from playproof.server.workers.pool import Busy
from playproof.store.database import DiskFull, Gone, StorageError

log = logging.getLogger("playproof")


class Failure(Reply):
    detail: str
    diagnostics: list[Remark] = Field([], description="Where a text is malformed.")
    limit: bool = Field(False, description="A limit was reached, so the answer is unknown.")
    busy: bool = Field(False, description="Nothing was done, and the request can be sent again.")


#: What any route may reply.
RESPONSES: dict[int | str, dict[str, Any]] = {
    "default": {"model": Failure, "description": "A failure."}
}


def install(app: FastAPI) -> None:
    app.exception_handler(PlayproofError)(_refused)
    app.exception_handler(RequestValidationError)(_malformed)
    app.exception_handler(Exception)(_unexpected)


def explained(error: PlayproofError) -> tuple[int, dict[str, Any]]:
    """The status for an error, and its `Failure`."""
    if isinstance(error, StorageError):
        log.error("%s", error)  # it names the database, so it is for the owner alone
        if isinstance(error, DiskFull):
            return 507, {"detail": "the server's disk is full, so this was not saved"}
        return 503, {"detail": "the database cannot be used just now; try again"}
    failure: dict[str, Any] = {"detail": printable(str(error))}
    if isinstance(error, Gone):
        return 404, failure
    if isinstance(error, Busy):
        return 503, failure | {"busy": True}
    if isinstance(error, InputError):
        failure["diagnostics"] = [each._asdict() for each in error.diagnostics]
    elif isinstance(error, LimitReached):
        failure["limit"] = True
    return 422, failure


async def _refused(_: Request, error: PlayproofError) -> Response:
    status, failure = explained(error)
    return json_reply(failure, status, {"Retry-After": "1"} if status == 503 else None)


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
    if "json" in request.headers.get("content-type", ""):
        return "the body must be a JSON object"
    return "the body must be a JSON object, sent as application/json"


async def _unexpected(request: Request, error: Exception) -> Response:
    if isinstance(error, StorageError):  # from the middleware, which is outside the other handler
        return await _refused(request, error)
    return json_reply({"detail": "the server has a fault; its log says where"}, 500)
