# FORWARD
from importlib import import_module


def format_text(puzzle: object) -> str:
    return str(import_module("playproof.sweeper.formats.text").format_text(puzzle))
