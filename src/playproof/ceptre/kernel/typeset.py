"""Tokens that are not ASCII: names in other scripts, and marks as slides and papers set them."""

from unicodedata import category, normalize

from playproof.ceptre.kernel.syntax import Node, Report

SPELLINGS = {
    **{f"{dash}o": "-o" for dash in "—–−"},
    **{f"o{dash}": "o-" for dash in "—–−"},
    "⊸": "-o",
    "⊗": "*",
    "×": "times",
    "¬": "~",
    "≠": "<>",
    "≤": "<=",
    "≥": ">=",
    "←": "<-",
    "→": "->",
    "−": "-",
}
_PRIMES = str.maketrans("’′", "''")
_JOINERS = "\u200c\u200d"


def foreign_name(report: Report, text: str, at: int) -> str:
    """A name in its one canonical spelling."""
    text = text.translate(_PRIMES)
    for offset, char in enumerate(text, at):
        # Punctuation and invisible marks would make names that look alike and are not.
        unfit = category(char)[0] in "CP" and category(char) != "Cn" and char not in _JOINERS
        if unfit and not char.isascii():
            report.error(Node("stray", char, offset, offset + 1), "stray")
            report.faulty_names.add(normalize("NFC", text))
    return normalize("NFC", text)
