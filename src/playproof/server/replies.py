"""Replies that are written without FastAPI's slow walk over every value."""

import csv
import io
import json
from collections.abc import Iterable, Mapping, Sequence

from pydantic_core import to_json
from starlette.responses import Response

from playproof.base.stored import Json

_PRIVATE = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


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
