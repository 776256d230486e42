"""Playproof: a workbench for games that are logic. docs/python.md says which names are public."""

from playproof.base.errors import IllegalMove, InputError, LimitReached, PlayproofError

__all__ = ["IllegalMove", "InputError", "LimitReached", "PlayproofError"]
