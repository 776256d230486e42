"""Whose move it is, what a play pays, and what each player sees.

A player is an index into `Program.players`, and None stands for chance.
"""

from collections.abc import Iterable
from typing import NamedTuple

from playproof.ceptre.kernel.moves import Firing
from playproof.ceptre.kernel.patterns import Values, build, match_all, number
from playproof.ceptre.kernel.position import Position, Setting
from playproof.ceptre.kernel.program import Program
from playproof.ceptre.kernel.terms import Fact, Facts


class Observation(NamedTuple):
    """What a player sees after a step. Players forget nothing, so two plays look alike to them
    exactly if the two sequences of observations are equal."""

    stage: str
    facts: frozenset[tuple[Fact, int]]
    step: str  # the label of their own move, and only the rule's name of another's
    narration: tuple[str, ...]


def player_names(program: Program) -> list[str]:
    return [program.signature.tell(player, program.player_type) for player in program.players]


def owner(setting: Setting, move: Firing) -> int | None:
    players, rule = setting.program.players, move.rule
    if rule.by is None:
        return 0 if rule.stage in setting.interactive and not rule.link else None
    if move.effect.player not in players:
        raise rule.place.error(f"the move `{move.label}` is by someone who is not a player")
    return players.index(move.effect.player)


def by_owner(setting: Setting, moves: Iterable[Firing]) -> dict[int | None, list[Firing]]:
    """Chance picks one of these owners, in proportion to the weights of their moves."""
    groups: dict[int | None, list[Firing]] = {}
    for move in moves:
        groups.setdefault(owner(setting, move), []).append(move)
    return groups


def payoffs(position: Position) -> tuple[int, ...]:
    """What each player is paid if the play ends here."""
    program = position.setting.program
    totals = dict.fromkeys(program.players, 0)
    for player, value, pattern, place in program.payoffs:
        assignments = {
            tuple(m.values[: pattern.shown]): m.values for m in position.matches(pattern)
        }
        for values in assignments.values():
            if (paid := build(player, values)) in totals:
                totals[paid] += number(build(value, values), place)
    return tuple(totals.values())


def is_hidden(program: Program, fact: Fact, player: int) -> bool:
    """Whether any `#secret` keeps this fact from this player."""
    for predicate, arguments, to, variables, _ in program.secrets:
        values: Values = [None] * len(variables)
        concerned = predicate == fact.predicate and match_all(arguments, fact.arguments, values)
        if concerned and (to is None or build(to, values) != program.players[player]):
            return True
    return False


def visible(position: Position, player: int) -> Facts:
    program = position.setting.program
    return Facts.counted(pair for pair in position.facts if not is_hidden(program, pair[0], player))


def observe(after: Position, move: Firing | None, player: int) -> Observation:
    """What a player sees once this move has led to `after`. At the start there is no move."""
    facts = frozenset(visible(after, player))
    if move is None:
        return Observation(after.stage, facts, "", ())
    step = move.label if owner(after.setting, move) == player else move.rule.name
    listeners = (None, after.setting.program.players[player])
    lines = zip(move.effect.narration, move.effect.audience, strict=True)
    return Observation(after.stage, facts, step, tuple(t for t, to in lines if to in listeners))
