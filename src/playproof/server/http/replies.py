"""Declaring replies, and writing them.

A route returns a `Reply`, or names one as its `response_model` and returns `json_reply(...)`, which
skips FastAPI's slow walk over every value. The tests check each reply against its declaration.
"""

import csv
import io
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pydantic import BaseModel, ConfigDict
from pydantic_core import to_json
from starlette.responses import Response

from playproof.base.stored import Json

_PRIVATE = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def _only_declared_keys(schema: dict[str, Any]) -> None:
    """If the schema allowed any key, a misspelt one would pass the pages' type check."""
    schema.pop("additionalProperties", None)


class Reply(BaseModel):
    """A reply's shape. Keys that it does not declare are passed on, never dropped.

    A field with a default may be absent. Class names must differ, as they name the pages' types.
    """

    model_config = ConfigDict(extra="allow", json_schema_extra=_only_declared_keys)


def files_of(*media_types: str) -> dict[int | str, dict[str, Any]]:
    """The `responses` of a route that replies with a file of one of these types."""
    return {200: {"content": {each: {"schema": {"type": "string"}} for each in media_types}}}


def compact(value: Json) -> bytes:
    try:
        return to_json(value)
    except ValueError:  # it is several times as fast, but gives up on a tall stack of bricks
        return json.dumps(value, separators=(",", ":")).encode()


def json_reply(body: Json, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(compact(body), status, {**_PRIVATE, **(headers or {})}, "application/json")


def text_reply(text: str, media_type: str = "text/plain") -> Response:
    return Response(text, 200, _PRIVATE, media_type)


def download_headers(file: str) -> dict[str, str]:
    return {**_PRIVATE, "Content-Disposition": f'attachment; filename="{file}"'}


def csv_header(columns: Sequence[str]) -> str:
    """Without the byte-order mark, Excel takes UTF-8 for the local code page."""
    return "\ufeff" + ",".join(columns) + "\r\n"


def csv_rows(columns: Sequence[str], rows: Iterable[Mapping[str, Json]]) -> str:
    text = io.StringIO()
    # Quoted text stays one cell even where the spreadsheet splits at semicolons.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([_cell(row[name]) for name in columns] for row in rows)
    return text.getvalue()


def csv_reply(file: str, columns: Sequence[str], rows: Iterable[Mapping[str, Json]]) -> Response:
    text = csv_header(columns) + csv_rows(columns, rows)
    return Response(text, 200, download_headers(file), "text/csv")


def _cell(value: Json) -> Json:
    if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS):
        return "'" + value
    return int(value) if isinstance(value, bool) else value
