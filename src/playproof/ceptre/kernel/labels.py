"""Making a move that is given as text: a label, `(quiesce)` or a sensor's reading."""

import re
from collections.abc import Iterator

from playproof.base.errors import IllegalMove
from playproof.base.words import did_you_mean
from playproof.ceptre.kernel.literals import read_terms, with_hint
from playproof.ceptre.kernel.moves import Firing
from playproof.ceptre.kernel.patterns import Values
from playproof.ceptre.kernel.position import QUIESCE, Position
from playproof.ceptre.kernel.program import Rule
from playproof.ceptre.kernel.search import Match, Search
from playproof.ceptre.kernel.sensing import NeedsReading

__all__ = ["apply_move", "find_move", "may_quiesce", "moves_named", "read_terms"]

_RANK = re.compile(r" #[0-9]+$")


def may_quiesce(position: Position) -> bool:
    """Whether the player may end the stage now, with the move `(quiesce)`."""
    return position.stage in position.setting.interactive and position.stage_has_move()


def apply_move(position: Position, move: str) -> Firing | None:
    """Make a move. `(quiesce)` and readings are not steps, and return None."""
    try:
        if move.startswith("? "):
            from playproof.ceptre.kernel.readings import parse_reading

            sensor, rows = parse_reading(position.setting.program.signature, move)
            if sensor in (position.readings or ()):
                raise IllegalMove(f"`{sensor}` has already been read for this step")
            position.readings = {**(position.readings or {}), sensor: rows}
            return None
        if move == QUIESCE:
            if not may_quiesce(position):
                raise IllegalMove("only a player who has a move can end a stage")
            position.phase = "quiet"
            return None
        firing = find_move(position, move)
    except NeedsReading as need:
        raise IllegalMove(f"the sensor `{need.sensor}` must be read first") from None
    position.fire(firing)
    return firing


def find_move(position: Position, label: str) -> Firing:
    """The move with this label. Raises IllegalMove if there is none."""
    for move in moves_named(position, label):
        if move.label == label:
            return move
    name = label.partition(" ")[0]
    names = {rule.name for tier in position.tiers() for rule in tier}
    if not names:
        raise IllegalMove("the play is over")
    if name in names:
        raise IllegalMove(f"`{label}` does not match this state")
    message = f"the stage `{position.stage}` has no rule `{name}`"
    raise IllegalMove(with_hint(message, did_you_mean(name, names)))


def moves_named(position: Position, label: str) -> list[Firing]:
    """The moves with this label, whatever its `#2`, that nothing of higher rank holds back."""
    plain = _RANK.sub("", label)
    name, _, arguments = plain.partition(" ")
    tiers, search = position.tiers(), position.search()
    for rank, tier in enumerate(tiers):
        rules = [rule for rule in tier if rule.name == name]
        found = [(r, m) for r in rules for m in _instances(position, search, r, arguments)]
        moves = [move for move in position.merge(found) if _RANK.sub("", move.label) == plain]
        if moves and (first := position.enabled(tiers[:rank])):
            raise IllegalMove(f"`{label}` must wait, because `{first.name}` can fire")
        if moves:
            return moves
    return []


def _instances(position: Position, search: Search, rule: Rule, arguments: str) -> Iterator[Match]:
    query, setting = rule.query, position.setting
    values: Values = [None] * len(query.variables)
    # What was typed at a sensor need not read back as one term, so then nothing is assumed.
    if not setting.clauses.sensors:
        kinds = [variable.type for variable in query.variables[: query.shown]]
        terms = read_terms(setting.program.signature, arguments, kinds)
        if terms is None:
            return
        values[: len(terms)] = terms
    yield from search.matches(query.premises, values)
