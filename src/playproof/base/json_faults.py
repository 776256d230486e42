"""Where in a JSON text a fault lies. Only a faulty document needs this."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from playproof.base.errors import InputError, PlayproofError
from playproof.base.source import Source

_KEYS_SHOWN = 6
_MARK = re.compile(r'"(?:[^"\\]++|\\.)*+"|[][{},:]')


def wrong_value(
    text: str | None, name: str, keys: Sequence[str | int], problem: str
) -> PlayproofError:
    """The error for the value that `keys` lead to, with a line and a column if there is a text."""
    shown = [str(key)[:40] for key in keys]
    if len(shown) > _KEYS_SHOWN:
        shown[_KEYS_SHOWN:] = ["..."]
    if text is None:
        return PlayproofError(f"{'/'.join((name, *shown))} {problem}")
    what = f"`{'/'.join(shown)}`" if keys else "this file"
    return _error_at(text, name.removesuffix("#"), _find(text, keys), f"{what} {problem}")


def wrong_syntax(name: str, error: json.JSONDecodeError) -> InputError:
    message = f"this is not JSON: {error.msg[0].lower()}{error.msg[1:]}"
    return _error_at(error.doc, name, error.pos, message)


def repeated_key(text: str, name: str) -> InputError:
    key = _first_repeat(text)
    message = f"the key {key[0][:40]} is given twice, so it is unclear which value counts"
    return _error_at(text, name, key.start(), message)


def _error_at(text: str, name: str, offset: int, message: str) -> InputError:
    # A Source has plain line ends, which shifts its offsets.
    return Source(text, name).error(len(Source(text[:offset]).text), message)


def _marks(text: str) -> Iterator[tuple[int, re.Match[str]]]:
    """The strings, brackets and separators of a JSON text, each with its depth."""
    depth = 0
    for mark in _MARK.finditer(text):
        depth += (mark[0] in "[{") - (mark[0] in "]}")
        yield depth, mark


def _find(text: str, keys: Sequence[str | int]) -> int:
    """Where the value that these keys lead to starts. The text is read once, whatever its depth."""
    found, start, index, word = 0, 0, 0, ""
    for depth, mark in _marks(text):
        if found == len(keys):
            break
        if depth == found + 1:
            index += mark[0] == ","
            key = keys[found]
            in_list = mark[0] in "[," and index == key
            if in_list or (mark[0] == ":" and json.loads(word) == key):
                found, start, index = found + 1, mark.end(), 0
            word = mark[0]
    return len(text) - len(text[start:].lstrip())


def _first_repeat(text: str) -> re.Match[str]:
    keys: dict[int, set[str]] = {}
    for (_, word), (depth, mark) in pairwise(_marks(text)):
        if word[0] == "{":
            keys[depth] = set()
        elif mark[0] == ":":
            if (key := json.loads(word[0])) in keys[depth]:
                return word
            keys[depth].add(key)
    raise AssertionError("no key is repeated")
