"""Rules that a user wrote in a Python file."""

import os
import runpy
import traceback

from playproof.base.errors import PlayproofError
from playproof.base.files import StrPath
from playproof.sweeper.clue import Rule
from playproof.sweeper.rules import register_rule

_MODULE = "playproof_rules"


def load_rules(path: StrPath) -> list[str]:
    """Run a Python file, register each `Rule` with a `name` that it defines, and give the names.

    The file runs with all your rights, so load only what you trust. Raises PlayproofError if it
    fails or defines no rule.
    """
    file = os.fspath(path)
    if not os.path.isfile(file):
        raise PlayproofError(f"cannot read {file}: there is no such file")
    try:
        defined = runpy.run_path(file, run_name=_MODULE).values()
        instances = {type(value): value for value in defined if isinstance(value, Rule)}
        rules = [instances.get(kind) or kind() for kind in defined if _is_own_rule(kind)]
    except Exception as error:  # a user's program can raise anything
        raise PlayproofError(f"{file}{_line_of(error, file)}: {_described(error)}") from None
    if not rules:
        raise PlayproofError(f"{file} defines no subclass of sweeper.Rule that has a `name`")
    for rule in rules:
        register_rule(rule)
    return [rule.name for rule in rules]


def _is_own_rule(value: object) -> bool:
    is_rule = isinstance(value, type) and issubclass(value, Rule)
    return is_rule and value.__module__ == _MODULE and hasattr(value, "name")


def _line_of(error: Exception, file: str) -> str:
    if isinstance(error, SyntaxError):
        return f":{error.lineno}"
    frames = [
        frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file
    ]
    return f":{frames[-1].lineno}" if frames else ""


def _described(error: Exception) -> str:
    return f"{type(error).__name__}: {error.msg if isinstance(error, SyntaxError) else error}"
