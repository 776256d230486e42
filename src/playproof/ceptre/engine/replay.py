"""An engine's record of a play, made again by the kernel. Only that can go into a certificate."""

from playproof.ceptre.kernel.labels import apply_move, moves_named
from playproof.ceptre.kernel.moves import Firing, fire, label_of, outcome
from playproof.ceptre.kernel.position import Position, Setting
from playproof.ceptre.kernel.program import Rule
from playproof.ceptre.kernel.readings import reading_move
from playproof.ceptre.kernel.search import Match


def label_in(position: Position, rule: Rule, match: Match) -> str:
    """The label of the move that a match belongs to, with its `#2` if it has one."""
    setting = position.setting
    moves = moves_named(position, label_of(rule, match.values, setting.program.signature))
    if len(moves) > 1:
        made = outcome(rule, fire(rule, match, setting.clauses, position.facts, None))
        moves = [move for move in moves if outcome(move.rule, move.effect) == made]
    return moves[0].label


class Replay:
    """A play from the start, in which sensors never answer."""

    def __init__(self, setting: Setting) -> None:
        self.position = setting.start()
        self.made: list[tuple[str, Firing | None]] = []
        self._silence = [reading_move(sensor, []) for sensor in sorted(setting.clauses.sensors)]
        self._read_sensors()

    def make(self, label: str) -> None:
        self.made.append((label, apply_move(self.position, label)))
        if not self.position.readings:
            self._read_sensors()

    def _read_sensors(self) -> None:
        self.made += ((move, apply_move(self.position, move)) for move in self._silence)
