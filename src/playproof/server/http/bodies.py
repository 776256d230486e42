"""Types for the fields of requests."""

import unicodedata
from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field, StringConstraints

from playproof.store.schema import MAX_ID

_YEAR_3000 = 32_503_680_000
_DIRECTION_MARKS = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


class Body(BaseModel):
    """Keys that this version does not know are ignored."""


def _storable(text: str) -> str:
    if "\0" in text:
        raise ValueError("must be text, but holds a NUL character")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise ValueError("must be text, but holds half of a surrogate pair") from None
    return text


def _one_line(text: str) -> str:
    if any(unicodedata.category(c) in ("Cc", "Zl", "Zp") or c in _DIRECTION_MARKS for c in text):
        raise ValueError("must be one line, without control characters")
    return text


Text = Annotated[str, AfterValidator(_storable)]
Name = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=80),
    AfterValidator(_one_line),
]
Title = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=200),
    AfterValidator(_one_line),
]
Code = Annotated[str, StringConstraints(max_length=80)]
Count = Annotated[int, Field(ge=0, le=MAX_ID)]
Time = Annotated[float, Field(ge=0, le=_YEAR_3000, description="Seconds since 1970.")]


class Versioned(Body):
    version: Count | None = Field(
        default=None, description="The play's version as last seen. It makes a retry safe."
    )


class TypedCode(Body):
    code: Code
