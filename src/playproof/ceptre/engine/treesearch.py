"""Monte Carlo tree search by UCT (Kocsis and Szepesvári). This is the module's specification.

The tree is open-loop: a node is a sequence of choices, whatever chance did between them, so one
tree serves several starts. Playouts go on to the end of the play.
"""

from collections.abc import Sequence
from math import log, sqrt

from playproof.base.clock import check_time
from playproof.ceptre.engine.interface import Engine, Machine, Search, Stop, Visits
from playproof.ceptre.engine.turns import (
    Turn,
    begin_turn,
    decision_stages,
    draw_move,
    reach_turn,
    side_stages,
)
from playproof.ceptre.kernel.moves import Firing
from playproof.ceptre.kernel.position import Position
from playproof.play.chance import Chance

EXPLORATION = 1.0  # UCT's constant, in units of the spread of the rewards seen so far
# A search gives up if this many first playouts are all cut at a distant limit with one result.
PATIENCE, DISTANT = 16, 1000


class _Node:
    def __init__(self) -> None:
        self.visits = 0
        self.reward = 0.0  # in all, for whoever made the choice that leads here
        self.children: dict[str, _Node] = {}


def utilities(payoffs: Sequence[int]) -> Sequence[int]:
    """What each player maximises: of two, their payoff less the other's, and else their own."""
    if len(payoffs) == 2:
        return payoffs[0] - payoffs[1], payoffs[1] - payoffs[0]
    return payoffs


def payoffs_at_end(machine: Machine, stop: Stop) -> tuple[int, ...]:
    """A play that is cut short pays nothing."""
    payoffs = machine.payoffs()
    return (0,) * len(payoffs) if any(payoffs) and stop == "limit" and machine.moves() else payoffs


class TreeSearch:
    """One tree. With a goal, every other side and player is taken to oppose the first mover."""

    def __init__(self, engine: Engine, how: Search, chance: Chance, steps: int) -> None:
        self._engine, self._how, self._chance, self._steps = engine, how, chance, steps
        self._stages = decision_stages(engine.task.setting) | side_stages(engine.task)
        self._root = _Node()
        self._least = self._most = 0.0

    def run(self, positions: Sequence[Position], owner: int | None) -> dict[str, Visits]:
        """The first moves that were tried, by label."""
        starts = [self._engine.prepare(position) for position in positions[: self._how.playouts]]
        endings = set()
        for number in range(self._how.playouts):
            check_time()
            machine = self._engine.machine(self._chance, starts[number % len(starts)])
            endings.add(self._playout(machine, owner))
            machine.close()
            futile = len(endings) == 1 and next(iter(endings))[0] == "limit"
            if number + 1 == PATIENCE and futile and self._steps > DISTANT:
                break
        return {label: Visits(n.visits, n.reward) for label, n in self._root.children.items()}

    def _playout(self, machine: Machine, owner: int | None) -> tuple[Stop, int]:
        """Gives how the playout ended, and the first mover's reward."""
        first = turn = begin_turn(machine, self._chance, owner)
        node, path = self._root, []
        while turn.moves:
            if turn is not first and (len(turn.moves) == 1 or turn.owner is turn.side is None):
                machine.apply(draw_move(turn.moves, self._chance))
            else:
                move = self._select(node, turn.moves)
                machine.apply(move)
                node = node.children.setdefault(move.label, _Node())
                path.append((node, turn))
            if not node.visits or reach_turn(machine, self._steps, self._stages) != "stage":
                break
            turn = begin_turn(machine, self._chance)
        stop = machine.play(self._steps)
        self._root.visits += 1
        rewards = self._rewards(machine, stop, first, [turn for _, turn in path])
        for (node, _), reward in zip(path, rewards, strict=True):
            node.visits += 1
            node.reward += reward
            self._least, self._most = min(self._least, reward), max(self._most, reward)
        return stop, rewards[0] if rewards else 0

    def _rewards(self, machine: Machine, stop: Stop, first: Turn, turns: list[Turn]) -> list[int]:
        if self._how.goal is not None:
            won = machine.holds(self._how.goal)
            return [int(won == ((t.owner, t.side) == (first.owner, first.side))) for t in turns]
        gains = utilities(payoffs_at_end(machine, stop))
        return [gains[turn.owner or 0] for turn in turns]

    def _select(self, node: _Node, moves: Sequence[Firing]) -> Firing:
        if untried := [move for move in moves if move.label not in node.children]:
            return self._chance.choice(untried)
        bonus = EXPLORATION * ((self._most - self._least) or 1) * sqrt(log(node.visits))

        def promise(move: Firing) -> float:
            child = node.children[move.label]
            return child.reward / child.visits + bonus / sqrt(child.visits)

        return max(moves, key=promise)
