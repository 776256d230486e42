"""Write the reference of the public Python names from their docstrings."""

import inspect
import re
from collections.abc import Iterator
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).with_name("reference")
MODULES = (
    "playproof",
    "playproof.bridges",
    "playproof.catabot",
    "playproof.ceptre",
    "playproof.envs",
    "playproof.sweeper",
    "playproof.verify",
)
NOTICE = "<!-- Made from the docstrings by `python3 start.py reference`. Edit those instead. -->"


def call(name: str, function: Any) -> str:
    """How a function is called: its parameters and their defaults, without their types."""
    signature = inspect.signature(function)
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in signature.parameters.values()
        if parameter.name != "self"
    ]
    text = str(signature.replace(parameters=parameters, return_annotation=signature.empty))
    return name + re.sub(r"=<.*?>(?=[,)])", "=...", text)


def members(kind: type) -> Iterator[str]:
    """A list item for each method or property that has a docstring."""
    for name, member in inspect.getmembers(kind):
        is_property = isinstance(member, property | cached_property)
        is_ours = str(getattr(member, "__module__", "")).startswith("playproof")
        if name.startswith("_") or not (is_property or (is_ours and callable(member))):
            continue
        if text := inspect.getdoc(member):
            head = name if is_property else call(name, member)
            yield f"- `{head}`: {' '.join(text.split())}"


def section(name: str, value: Any) -> Iterator[str]:
    yield f"## {name}"
    if not callable(value):
        yield f"`{value!r}`"
        return
    if not inspect.isclass(value):
        yield f"`{call(name, value)}`"
    elif not issubclass(value, Exception) and not getattr(value, "_is_protocol", False):
        yield f"`class {call(name, value)}`"
    yield inspect.getdoc(value) or ""
    if inspect.isclass(value):
        yield "\n".join(members(value))


def page(name: str) -> str:
    module = import_module(name)
    parts = [NOTICE, f"# `{name}`", inspect.getdoc(module) or ""]
    for public in sorted(module.__all__, key=str.casefold):
        parts += section(public, getattr(module, public))
    return "\n\n".join(filter(None, parts)) + "\n"


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for module_name in MODULES:
        (FOLDER / f"{module_name}.md").write_text(page(module_name), "utf-8")
