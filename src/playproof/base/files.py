"""Reading users' files: one decoder for every reader."""

import codecs
import os
from collections.abc import Callable
from importlib import import_module
from io import BytesIO
from typing import IO

from playproof.base.errors import PlayproofError

StrPath = str | os.PathLike[str]

MAX_BYTES = 256 * 2**20

_COMPRESSION = {b"\x1f\x8b": "gzip", b"\xfd7zXZ\x00": "lzma", b"BZh91AY&SY": "bz2"}
# UTF-32's marks come first, since one of them starts like UTF-16's.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def read_bytes(path: StrPath) -> bytes:
    """The contents of a file, unpacked if it is gzip, xz or bzip2."""
    name = os.fspath(path)
    try:
        with open(name, "rb") as file:
            data = _bounded(file, name)
    except OSError as error:
        raise PlayproofError(f"cannot read {name}: {error.strerror}") from None
    for magic, module in _COMPRESSION.items():
        if data.startswith(magic):
            return _unpack(import_module(module).open, data, name)
    return data


def _unpack(opener: Callable[[BytesIO], IO[bytes]], data: bytes, name: str) -> bytes:
    try:
        return _bounded(opener(BytesIO(data)), name)
    except PlayproofError:
        raise
    except Exception as error:  # each library has errors of its own
        raise PlayproofError(f"{name} is a damaged archive: {error}") from None


def _bounded(file: IO[bytes], name: str) -> bytes:
    chunks, size = [], 0
    while chunk := file.read(2**20):
        chunks.append(chunk)
        size += len(chunk)
        if size > MAX_BYTES:
            raise PlayproofError(f"{name} is larger than the limit of {MAX_BYTES >> 20} MiB")
    return b"".join(chunks)


def decode(data: bytes, name: str) -> str:
    """Text from UTF-8, UTF-16, UTF-32 or Windows-1252."""
    if data.startswith(b"PK\x03\x04"):
        raise PlayproofError(
            f"{name} is a zip archive, such as a spreadsheet; unpack it, or save it as CSV or text"
        )
    encoding = _wide_encoding(data)
    try:
        text = data.decode(encoding or "utf-8-sig")
    except UnicodeDecodeError as error:
        if encoding:
            raise PlayproofError(f"{name} is broken {encoding} at byte {error.start}") from None
        text = data.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise PlayproofError(f"{name} is not a text file: line {line} holds a zero byte")
    return text


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows as a zero in most odd or most even places.
    head = data[:4096]
    for offset, encoding in enumerate(("utf-16-be", "utf-16-le")):
        if head[offset::2].count(0) * 4 > len(head):
            return encoding
    return None
