"""Versioned JSON documents, read with a check of every field's type."""

import json
from collections.abc import Mapping
from typing import Any, TypeVar

from playproof.logic.errors import PlayproofError
from playproof.logic.files import StrPath, decode, read_bytes
from playproof.logic.source import Source

Json = Any
T = TypeVar("T")


class Field:
    """A value in a document that knows its place, so that a fault can be named."""

    __slots__ = ("place", "value")

    def __init__(self, value: Json, place: str) -> None:
        self.value = value
        self.place = place

    def error(self, problem: str) -> PlayproofError:
        return PlayproofError(f"{self.place} {problem}")

    def _as(self, kind: type[T], description: str) -> T:
        if type(self.value) is not kind:
            raise self.error(f"must be {description}")
        return self.value

    def __getitem__(self, key: str) -> "Field":
        found = self.get(key)
        if found is None:
            raise self.error(f"has no `{key}`")
        return found

    def get(self, key: str) -> "Field | None":
        """A member of an object, or None if it is absent or null."""
        value = self._as(dict, "an object").get(key)
        return None if value is None else Field(value, f"{self.place}/{key}")

    def members(self) -> dict[str, "Field"]:
        found = self._as(dict, "an object")
        return {key: Field(value, f"{self.place}/{key}") for key, value in found.items()}

    def items(self, count: int | None = None) -> list["Field"]:
        values = self._as(list, "a list")
        if count is not None and len(values) != count:
            raise self.error(f"must have {count} items, not {len(values)}")
        return [Field(value, f"{self.place}/{i}") for i, value in enumerate(values)]

    def text(self) -> str:
        return self._as(str, "a string")

    def integer(self) -> int:
        return self._as(int, "a whole number")

    def flag(self) -> bool:
        return self._as(bool, "true or false")

    def texts(self) -> list[str]:
        return [item.text() for item in self.items()]

    def integers(self) -> list[int]:
        return [item.integer() for item in self.items()]


def parse_json(text: str, name: str) -> Field:
    try:
        return Field(json.loads(text), f"{name}#")
    except json.JSONDecodeError as error:
        offset = len(Source(text[: error.pos]).text)
        message = f"this is not JSON: {error.msg[0].lower()}{error.msg[1:]}"
        raise Source(text, name).error(offset, message) from None
    except (RecursionError, ValueError):
        raise PlayproofError(f"{name} nests too deeply or holds too long a number") from None


def read_json(path: StrPath) -> Field:
    return parse_json(decode(read_bytes(path), str(path)), str(path))


def check_format(document: Field, name: str, newest: int) -> int:
    """The version of a document, which must be in the named format and not from the future."""
    found = document.value.get("format") if isinstance(document.value, dict) else None
    file = document.place.removesuffix("#")
    if found != name:
        other = f", but a {found} file" if isinstance(found, str) else ""
        raise PlayproofError(f"{file} is not a {name} file{other}")
    version = document["version"].integer()
    if not 1 <= version <= newest:
        raise PlayproofError(
            f"{file} has format version {version}, and this Playproof reads up to {newest}"
        )
    return version


def dump(name: str, version: int, body: Mapping[str, Json]) -> str:
    """A document as text."""
    return json.dumps({"format": name, "version": version, **body}, ensure_ascii=False) + "\n"
