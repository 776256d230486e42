"""Writing users' files, whole or not at all."""

import json
import os
import stat
from collections.abc import Iterable, Mapping
from contextlib import suppress

from playproof.base.errors import PlayproofError
from playproof.base.files import StrPath
from playproof.base.stored import Json


def check_writable(*paths: StrPath | None, inputs: Iterable[StrPath | None] = ()) -> None:
    """Fail now, before the work starts, if one of these outputs could not be written after it, or
    would replace one of the `inputs`."""
    kept = {os.path.realpath(path) for path in inputs if path and os.path.isfile(path)}
    for path in paths:
        if path is None:
            continue
        if os.path.isdir(path):
            raise PlayproofError(f"cannot write {os.fspath(path)}: it is a folder")
        if os.path.realpath(path) in kept:
            raise PlayproofError(f"cannot write {os.fspath(path)}: it is this command's input")
        if _is_device(path):
            continue
        draft = _draft_beside(os.path.realpath(path))
        try:
            open(draft, "xb").close()
            os.unlink(draft)
        except OSError as error:
            raise PlayproofError(f"cannot write {os.fspath(path)}: {error.strerror}") from None


def write_file(path: StrPath, content: str | bytes) -> None:
    """Write a file whole or not at all: a crash or a full disk leaves the old one."""
    data = content.encode(errors="replace") if isinstance(content, str) else content
    try:
        if _is_device(path):
            with open(path, "wb") as device:  # a pipe or a device must not be replaced
                device.write(data)
        else:
            _replace(os.path.realpath(path), data)
    except OSError as error:
        raise PlayproofError(f"cannot write {os.fspath(path)}: {error.strerror}") from None


def _replace(target: str, data: bytes) -> None:
    draft = _draft_beside(target)
    try:
        with open(draft, "xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            os.chmod(draft, stat.S_IMODE(os.stat(target).st_mode))
        os.replace(draft, target)
    except BaseException:
        with suppress(OSError):
            os.unlink(draft)
        raise


def _is_device(path: StrPath) -> bool:
    return os.path.exists(path) and not os.path.isfile(path)


def _draft_beside(target: str) -> str:
    return os.path.join(os.path.dirname(target), f".playproof-{os.urandom(6).hex()}")


def dump(name: str, version: int, body: Mapping[str, Json]) -> str:
    """A document as text."""
    return json.dumps({"format": name, "version": version, **body}, ensure_ascii=False) + "\n"
