"""Sides that keep to a fixed strategy: which turns are theirs, and what rules let them do."""

from playproof.base.source import Source
from playproof.base.stored import Field
from playproof.ceptre.kernel.check import check_pattern
from playproof.ceptre.kernel.games import Seat, Situation
from playproof.ceptre.kernel.moves import Firing
from playproof.ceptre.kernel.players import player_names, visible
from playproof.ceptre.kernel.position import Position, Setting
from playproof.ceptre.kernel.program import AtStage, Restriction
from playproof.ceptre.kernel.restrictions import check_restriction

#: Play at random is a restriction that restricts nothing.
AT_RANDOM = Restriction(frozenset(), ())


def find_seat(setting: Setting, name: str) -> Seat:
    """A side is a player, a stage, or a pattern. One with no stage leaves chance's stages alone."""
    program, players = setting.program, player_names(setting.program)
    taken = name in program.stages or name in program.signature.predicates
    if name in players and (program.has_by or not taken):
        return Seat(name, players.index(name), None, frozenset())
    text = f"stage {name}" if name in program.stages else name
    pattern = check_pattern(program, text, "--strategy")
    named = {p.name for p in pattern.premises if isinstance(p, AtStage) and p.name}
    owned = {rule.stage for rule in program.rules if rule.by is not None}
    return Seat(
        name, None, pattern, frozenset(named or owned or setting.interactive or setting.tiers)
    )


def as_seen(position: Position, player: int | None) -> Position:
    """The position without the facts that are hidden from a player. Chance sees everything."""
    if player is None or not position.setting.program.secrets:
        return position
    return Position(position.setting, visible(position, player), position.stage, position.phase)


def restricted_moves(restriction: Restriction, position: Position) -> list[Firing]:
    """The moves that a strategy's own rules have in a position."""
    search = position.search()
    found = [
        (rule, match)
        for rule in restriction.rules
        for match in search.matches(rule.query.premises, [None] * len(rule.query.variables))
    ]
    return position.merge(found)


class Restricted:
    """Gives the weights of the moves that a restriction allows or, if there is none, of all."""

    def __init__(self, restriction: Restriction) -> None:
        self.restriction = restriction

    def __call__(self, turn: Situation) -> list[int]:
        own = restricted_moves(self.restriction, as_seen(turn.position, turn.owner))
        effects = {(move.rule.name, move.effect.net()) for move in own}
        weights = []
        for move in turn.moves:
            is_free = move.rule.name not in self.restriction.names
            is_allowed = is_free or (move.rule.name, move.effect.net()) in effects
            weights.append(move.weight if is_allowed else 0)
        return weights if any(weights) else [move.weight for move in turn.moves]


def restore_side(setting: Setting, stored: Field) -> tuple[Seat, Restricted]:
    """A side of a certificate. It has the text of its `rules`, or the name of a `strategy`."""
    seat = find_seat(setting, stored["side"].text())
    if rules := stored.get("rules"):
        source = Source(rules.text(), "the strategy")
        return seat, Restricted(check_restriction(setting.program, source))
    known = {"random": AT_RANDOM, **setting.program.strategies}
    if stored["strategy"].text() not in known:
        raise stored["strategy"].error("is not one of the program's strategies")
    return seat, Restricted(known[stored["strategy"].text()])
