"""English for messages."""

from collections.abc import Iterable


def counted(count: int, noun: str) -> str:
    """As in "no steps", "1 step" and "1,200 steps"."""
    return (f"{count:,} " if count else "no ") + noun + "s" * (count != 1)


def listed(words: Iterable[str], joint: str = "and") -> str:
    """Words as a sentence lists them: a, b and c."""
    *most, last = list(words) or [""]
    return f"{', '.join(most)} {joint} {last}" if most else last


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A hint that names the closest known word, or nothing if none is close."""
    from difflib import get_close_matches

    folded = {name.casefold(): name for name in known if name != word}
    close = get_close_matches(word.casefold(), folded, n=1)
    return f"did you mean `{folded[close[0]]}`?" if close else ""
