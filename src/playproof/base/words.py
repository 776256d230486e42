"""English for messages."""

from collections.abc import Iterable


def counted(count: int, noun: str) -> str:
    """As in "no steps", "1 step" and "1,200 steps"."""
    return (f"{count:,} " if count else "no ") + noun + "s" * (count != 1)


def listed(words: Iterable[str], joint: str = "and") -> str:
    """Words as a sentence lists them: a, b and c."""
    *most, last = list(words) or [""]
    return f"{', '.join(most)} {joint} {last}" if most else last
