"""Reading users' files: one way to unpack and decode them, for every reader."""

import json
import os
from io import BytesIO
from typing import IO

from charset_normalizer import from_bytes
from xopen import xopen

from playproof.base.errors import PlayproofError

StrPath = str | os.PathLike[str]

MAX_BYTES = 256 * 2**20


def read_bytes(path: StrPath) -> bytes:
    """The contents of a file, unpacked if it is compressed, whatever its name says."""
    name = os.fspath(path)
    try:
        with open(name, "rb") as file:
            stored = _bounded(file, name)
    except OSError as error:
        raise PlayproofError(f"cannot read {name}: {error.strerror}") from None
    try:
        return _bounded(xopen(BytesIO(stored), "rb", threads=0), name)
    except PlayproofError:
        raise
    except Exception as error:  # each compression has errors of its own
        raise PlayproofError(f"{name} is a damaged archive: {error}") from None


def _bounded(file: IO[bytes], name: str) -> bytes:
    data = bytearray()
    while chunk := file.read(2**20):  # one large read would set all of its memory aside
        data += chunk
        if len(data) > MAX_BYTES:
            raise PlayproofError(f"{name} is larger than the limit of {MAX_BYTES >> 20} MiB")
    return bytes(data)


def decode(data: bytes, name: str) -> str:
    """Text from UTF-8, UTF-16, UTF-32 or Windows-1252."""
    encodings = [json.detect_encoding(data).removesuffix("-sig"), "cp1252", "latin_1"]
    # Formulas and boards do not look like prose, so the library gets no sample to judge them by.
    found = from_bytes(
        data, steps=1, chunk_size=0, cp_isolation=encodings, preemptive_behaviour=False
    )
    text = str(found.best())
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise PlayproofError(
            f"{name} is not a text file: line {line} holds a zero byte. "
            "If it is a zip archive, such as a spreadsheet, unpack it or save it as CSV"
        )
    return text
