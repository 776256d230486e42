"""A sensor's reading as a move, so that a play replays without its sensors.

A reading is a list of lines, one for each fact sensed. A line of a `sense` predicate is its
arguments, checked against their types. The reference's three input predicates take any line.
"""

import json
from collections.abc import Sequence

from playproof.base.errors import IllegalMove
from playproof.base.words import did_you_mean
from playproof.ceptre.kernel.literals import read_terms, with_hint
from playproof.ceptre.kernel.sensing import Rows, is_sensor
from playproof.ceptre.kernel.signature import STRING, Signature
from playproof.ceptre.kernel.terms import Compound, Term

_DIRECTIONS = ("north", "south", "east", "west")
_SYNONYMS = {
    **{form: word for word in _DIRECTIONS for form in (word[0], word)},
    "q": "quit",
    "l": "look",
    "get": "take",
    "take": "take",
    "drop": "drop",
    "x": "examine",
    "examine": "examine",
    "quit": "quit",
    "look": "look",
}


def reading_move(sensor: str, lines: Sequence[str]) -> str:
    """The move that records a reading."""
    return f"? {sensor} {json.dumps(list(lines), ensure_ascii=False)}"


def parse_reading(signature: Signature, move: str) -> tuple[str, Rows]:
    sensor, _, rest = move.removeprefix("? ").partition(" ")
    try:
        lines = json.loads(rest)
    except (ValueError, RecursionError):
        lines = None
    if not isinstance(lines, list) or not all(isinstance(line, str) for line in lines):
        raise IllegalMove('a reading is written like `? input ["north"]`')
    if not is_sensor(signature, sensor):
        raise IllegalMove(f"`{sensor}` is not a sensor")
    if signature.predicates[sensor].kind == "sense":
        return sensor, tuple(_typed(signature, sensor, line) for line in lines)
    return sensor, tuple((_untyped(signature, sensor, line),) for line in lines if line.strip())


def _typed(signature: Signature, sensor: str, line: str) -> tuple[Term, ...]:
    kinds = signature.predicates[sensor].arguments
    if kinds == (STRING,):
        return (json.dumps(line, ensure_ascii=False),)
    row = read_terms(signature, line, kinds)
    if row is None:
        raise IllegalMove(
            f"`{sensor}` takes {' and '.join(f'a `{k}`' for k in kinds) or 'nothing'}"
        )
    stack = list(zip(row, kinds, strict=True))
    while stack:
        term, kind = stack.pop()
        if isinstance(term, int) or (kind == STRING and _is_string(term)):
            continue
        name, arguments = (
            (term.functor, term.arguments) if isinstance(term, Compound) else (term, ())
        )
        member = signature.constructors.get(name)
        if member is None or member.result != kind or len(member.arguments) != len(arguments):
            hint = did_you_mean(name, (other.name for other in signature.members(kind)))
            raise IllegalMove(with_hint(f"`{name}` is not a `{kind}`", hint))
        stack += zip(arguments, member.arguments, strict=True)
    return row


def _is_string(term: Term) -> bool:
    try:
        return isinstance(term, str) and isinstance(json.loads(term), str)
    except ValueError:
        return False


def _untyped(signature: Signature, sensor: str, line: str) -> Term:
    kind = signature.predicates[sensor].arguments[0]
    if sensor == "input":
        return signature.construct(line.strip(), (), kind)
    head, *words = line.split()
    if sensor == "inputCmd":
        head = _SYNONYMS.get(head.lower(), head)
    kinds = signature.argument_types(head, len(words))
    arguments = tuple(signature.construct(w, (), k) for w, k in zip(words, kinds, strict=True))
    return signature.construct(head, arguments, kind)
