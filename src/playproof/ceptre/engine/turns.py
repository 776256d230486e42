"""Play in which sides choose their moves. This is the specification of the module's own loop."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from playproof.base.clock import check_time
from playproof.ceptre.engine.interface import Machine, Search, Side, Stop, Task
from playproof.ceptre.kernel import players
from playproof.ceptre.kernel.moves import Firing
from playproof.ceptre.kernel.position import Position, Setting
from playproof.ceptre.kernel.program import Restriction
from playproof.ceptre.kernel.sides import restricted_moves
from playproof.play.chance import Chance

# A search gives up where play cannot end. Its side then moves at random until the run is twice as
# long, and this many steps more.
REST = 16


class Turn(NamedTuple):
    """The moves of the owner whom chance has picked, and the side that chooses among them."""

    moves: Sequence[Firing]
    owner: int | None
    side: int | None


def decision_stages(setting: Setting) -> frozenset[str]:
    """The stages in which a player may have a move."""
    owned = (rule.stage for rule in setting.program.rules if rule.by is not None)
    return setting.interactive.union(owned)


def side_stages(task: Task) -> frozenset[str]:
    """The stages in which one of a task's sides may have a turn."""
    played = decision_stages(task.setting)
    stages = (side.stages if side.player is None else played for side in task.sides)
    return frozenset().union(*stages)


def reach_turn(machine: Machine, limit: int, stages: frozenset[str]) -> Stop:
    """Play at random until one of these stages has a move, which gives `stage`."""
    while (stop := machine.play(limit, stages)) == "stage" and not machine.has_move():
        machine.play(machine.steps + 1)
    return stop


def begin_turn(machine: Machine, chance: Chance, owner: int | None = None) -> Turn:
    """Unless the owner is given, chance picks one in proportion to the weights of their moves."""
    task, moves = machine.engine.task, machine.moves()
    owners = [players.owner(task.setting, move) for move in moves]
    if owner is None and owners:
        several = len(set(owners)) > 1
        owner = owners[chance.weighted([move.weight for move in moves]) if several else 0]
    own = [move for move, whose in zip(moves, owners, strict=True) if whose == owner]
    fitting = (number for number, side in enumerate(task.sides) if _fits(side, machine, owner))
    return Turn(own, owner, next(fitting, None))


def _fits(side: Side, machine: Machine, owner: int | None) -> bool:
    if side.player is not None:
        return side.player == owner
    return machine.stage in side.stages and (side.pattern is None or machine.holds(side.pattern))


def draw_move(moves: Sequence[Firing], chance: Chance) -> Firing:
    """One of the moves, with odds in proportion to its weight."""
    return moves[chance.weighted([move.weight for move in moves])]


def allowed_effects(restriction: Restriction, position: Position) -> set[object]:
    """What `is_allowed` needs to know about a position."""
    return {(move.rule.name, move.effect.net()) for move in restricted_moves(restriction, position)}


def is_allowed(restriction: Restriction, effects: set[object], move: Firing) -> bool:
    """A restriction leaves a rule alone unless it names it."""
    return move.rule.name not in restriction.names or (move.rule.name, move.effect.net()) in effects


class Sides:
    """Plays a task's sides, and counts their turns."""

    def __init__(self, task: Task) -> None:
        self._sides = task.sides
        self._stages = side_stages(task)
        self.turns: Counter[int] = Counter()
        #: Turns at which a restriction allowed no move, so that all were allowed.
        self.unrestricted: Counter[int] = Counter()
        self._resting = 0

    def play(self, machine: Machine, chance: Chance, pause: int, limit: int) -> Stop:
        """Play until `steps` reaches `pause`. A search looks as far ahead as the run's `limit`."""
        self._resting = self._resting if machine.steps else 0
        while (stop := reach_turn(machine, pause, self._stages)) == "stage":
            check_time()
            machine.apply(self._choose(machine, begin_turn(machine, chance), chance, limit))
        return stop

    def _choose(self, machine: Machine, turn: Turn, chance: Chance, limit: int) -> Firing:
        if turn.side is None:
            return draw_move(turn.moves, chance)
        self.turns[turn.side] += 1
        how = self._sides[turn.side].how
        if how is None:
            return draw_move(turn.moves, chance)
        if isinstance(how, Restriction):
            effects = allowed_effects(how, machine.position())
            allowed = [move for move in turn.moves if is_allowed(how, effects, move)]
            self.unrestricted[turn.side] += not allowed
            return draw_move(allowed or turn.moves, chance)
        if isinstance(how, Search):
            if len(turn.moves) == 1 or machine.steps < self._resting:
                return draw_move(turn.moves, chance)
            starts, left = [machine.position()], limit - machine.steps
            visits = machine.engine.search(starts, how, chance, left, owner=turn.owner)
            if sum(tried.playouts for tried in visits.values()) < how.playouts:
                self._resting = 2 * machine.steps + REST
            return max((m for m in turn.moves if m.label in visits), key=lambda m: visits[m.label])
        return how(machine, turn.moves, chance)
