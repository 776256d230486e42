"""Versioned JSON documents, read with a check of every field's type."""

import json
from typing import Any, TypeVar

from playproof.base.errors import PlayproofError
from playproof.base.files import StrPath, decode, read_bytes

Json = Any
T = TypeVar("T")


class Field:
    """A value in a document that knows its place, so that a fault can be named.

    `name` is that of a whole document, or the key or index of a part `within` another. A document
    that was read from a `text` gives its faults a line and a column.
    """

    __slots__ = ("_name", "_text", "_within", "value")

    def __init__(
        self, value: Json, name: str | int, within: "Field | None" = None, text: str | None = None
    ) -> None:
        self.value = value
        self._name = name
        self._within = within
        self._text = text

    def _path(self) -> tuple["Field", list[str | int]]:
        field, keys = self, []
        while field._within is not None:
            keys.append(field._name)
            field = field._within
        return field, keys[::-1]

    @property
    def place(self) -> str:
        document, keys = self._path()
        return "/".join(map(str, (document._name, *keys)))

    def error(self, problem: str) -> PlayproofError:
        from playproof.base.json_faults import wrong_value

        document, keys = self._path()
        return wrong_value(document._text, str(document._name), keys, problem)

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
        return None if value is None else Field(value, key, self)

    def members(self) -> dict[str, "Field"]:
        found = self._as(dict, "an object")
        return {key: Field(value, key, self) for key, value in found.items()}

    def items(self, count: int | None = None) -> list["Field"]:
        values = self._as(list, "a list")
        if count is not None and len(values) != count:
            raise self.error(f"must have {count} items, not {len(values)}")
        return [Field(value, i, self) for i, value in enumerate(values)]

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


class _Repeated(Exception):
    """An object has a key twice."""


def _object(pairs: list[tuple[str, Json]]) -> dict[str, Json]:
    if len(members := dict(pairs)) < len(pairs):
        raise _Repeated
    return members


def parse_json(text: str, name: str) -> Field:
    try:
        value = json.loads(text, object_pairs_hook=_object)
    except json.JSONDecodeError as error:
        from playproof.base.json_faults import wrong_syntax
        from playproof.base.source import Source

        # No-break spaces may belong to a string, so they are replaced only if they must be.
        if (plain := Source(text).text) != text:
            return parse_json(plain, name)
        raise wrong_syntax(name, error) from None
    except _Repeated:
        from playproof.base.json_faults import repeated_key

        raise repeated_key(text, name) from None
    except (RecursionError, ValueError):
        raise PlayproofError(f"{name} nests too deeply or holds too long a number") from None
    return Field(value, f"{name}#", text=text)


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
