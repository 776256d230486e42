"""Reading ground terms back from the text in which labels and readings show them."""

import re
from collections.abc import Sequence
from decimal import Decimal

from playproof.ceptre.kernel.signature import NUMBER, Signature
from playproof.ceptre.kernel.terms import Term

_PIECE = re.compile(r'"(?:[^"\\]|\\.)*"|[()]|[^\s()]+')


def read_terms(signature: Signature, text: str, kinds: Sequence[str]) -> tuple[Term, ...] | None:
    """The inverse of showing terms of these types side by side. Names are not checked."""
    # A frame is a constructor, its own type, its arguments' types and the arguments so far.
    frames: list[tuple[str, str, Sequence[str], list[Term]]] = [("", "", kinds, [])]
    pieces = iter(_PIECE.findall(text))
    for piece in pieces:
        _, _, expected, read = frames[-1]
        kind = expected[len(read)] if len(read) < len(expected) else ""
        if piece == "(":
            name = next(pieces, "")
            declaration = signature.constructors.get(name)
            frames.append((name, kind, declaration.arguments if declaration else (), []))
        elif piece != ")":
            read.append(_leaf(signature, piece, kind))
        elif len(frames) == 1:
            return None
        else:
            name, kind, _, read = frames.pop()
            frames[-1][3].append(signature.construct(name, tuple(read), kind))
    read = frames[0][3]
    return tuple(read) if len(frames) == 1 and len(read) == len(kinds) else None


def _leaf(signature: Signature, piece: str, kind: str) -> Term:
    numbers = signature.numbers.get(kind)
    digits = piece.removeprefix("-") if numbers and numbers.signed else piece
    if digits.isascii() and digits.isdigit() and (numbers or kind in ("", NUMBER)):
        return int(Decimal(piece))  # `int` alone refuses very long numerals
    return signature.construct(piece, (), kind)


def with_hint(message: str, hint: str) -> str:
    return f"{message}; {hint}" if hint else message
