# FORWARD: goes once playouts.py uses lineup.engine_sides

import os
import runpy
from collections.abc import Callable, Mapping, Sequence
from math import log, sqrt

from playproof.base.errors import PlayproofError
from playproof.base.source import Source, did_you_mean
from playproof.ceptre.analysis.strategies import Resolved as Strategy
from playproof.ceptre.analysis.strategies import Rules, TreeSearch, Turn
from playproof.ceptre.engine.compiler import Engine
from playproof.ceptre.engine.machine import Machine, Stop
from playproof.ceptre.kernel.check import check_pattern, check_restriction
from playproof.ceptre.kernel.moves import Firing
from playproof.ceptre.kernel.position import Setting
from playproof.ceptre.kernel.program import AtStage, Query, Restriction
from playproof.ceptre.session import Move
from playproof.play.chance import Chance

_EXPLORATION = 0.7  # UCT's constant, for rewards between 0 and 1
_HORIZON = 1000  # steps of one playout


class Sides:
    """The strategies of one simulation, and the engine that they play on."""

    def __init__(
        self,
        setting: Setting,
        strategies: Mapping[str, Strategy | Rules],
        patterns: Sequence[Query],
        *,
        record: bool = False,
    ) -> None:
        self._setting = setting
        self._queries = list(patterns)
        self._sides = [self._side(side, how) for side, how in strategies.items()]
        self.engine = Engine(
            setting, invariants=setting.invariants, patterns=self._queries, record=record
        )
        numbers = self.engine.schema.stages
        self._stops = {numbers[stage] for _, stages, _ in self._sides for stage in stages}
        #: Turns at which a restriction allowed no move, and all were allowed instead.
        self.stuck = 0

    def _pattern(self, text: str) -> int:
        self._queries.append(check_pattern(self._setting.program, text, "--strategy"))
        return len(self._queries) - 1

    def _side(self, side: str, how: Strategy | Rules) -> tuple[int, set[str], "_Chooser"]:
        """A side is a stage, or a pattern. One with no stage leaves chance's stages alone."""
        setting = self._setting
        pattern = self._pattern(f"stage {side}" if side in setting.program.stages else side)
        named = {
            p.name for p in self._queries[pattern].premises if isinstance(p, AtStage) and p.name
        }
        return (
            pattern,
            named or set(setting.interactive or setting.tiers),
            self._chooser(how, pattern),
        )

    def _chooser(self, how: Strategy | Rules, side: int) -> "_Chooser":
        program = self._setting.program
        if isinstance(how, TreeSearch):
            if how.playouts < 1:
                raise PlayproofError("tree search needs at least 1 playout")
            return _Search(self, side, self._pattern(how.goal), how.playouts).choose
        if isinstance(how, Rules):
            return self._restricted(check_restriction(program, Source(how.text, how.name)))
        if callable(how):
            return _ask(how)
        if how in program.strategies:
            return self._restricted(program.strategies[how])
        if how == "random":
            return lambda _, moves, chance: _draw(moves, chance)
        if ".py:" in how:
            return _ask(_import(how))
        hint = did_you_mean(how, ("random", *program.strategies))
        usage = "use random, a strategy's name, FILE.cep, FILE.py:FUNCTION or mcts:GOAL"
        raise PlayproofError(f"unknown strategy `{how}`; {hint or usage}")

    def _restricted(self, restriction: Restriction) -> "_Chooser":
        def choose(machine: Machine, moves: Sequence[Firing], chance: Chance) -> Firing:
            position = machine.position()
            search = position.search()
            found = [
                (rule, match)
                for rule in restriction.rules
                for match in search.matches(rule.query.premises, [None] * len(rule.query.variables))
            ]
            effects = {(move.rule.name, move.effect.net()) for move in position.merge(found)}
            allowed = [
                move
                for move in moves
                if move.rule.name not in restriction.names
                or (move.rule.name, move.effect.net()) in effects
            ]
            self.stuck += not allowed
            return _draw(allowed or moves, chance)

        return choose

    def mover(self, machine: Machine) -> tuple[int, "_Chooser"] | None:
        """The side whose turn it is."""
        mine = (side for side in self._sides if machine.stage in side[1] and machine.holds(side[0]))
        return next(((pattern, choose) for pattern, _, choose in mine), None)

    def to_decision(self, machine: Machine, limit: int) -> Stop:
        """Play until a side or a player has a move, which gives `stage`."""
        while (stop := machine.play(limit, self._stops)) == "stage":
            if (
                machine.stage in self._setting.interactive or self.mover(machine)
            ) and machine.has_move():
                break
            machine.play(machine.steps + 1)
        return stop

    def play(self, machine: Machine, limit: int, chance: Chance) -> Stop:
        while (stop := self.to_decision(machine, limit)) == "stage":
            if side := self.mover(machine):
                machine.apply(side[1](machine, machine.moves(), chance))
            else:
                machine.play(machine.steps + 1)
        return stop


_Chooser = Callable[[Machine, Sequence[Firing], Chance], Firing]


def _draw(moves: Sequence[Firing], chance: Chance) -> Firing:
    return moves[chance.weighted([move.weight for move in moves])]


def _import(name: str) -> Callable[[Turn], Move | str]:
    path, _, function = name.rpartition(":")
    if not os.path.isfile(path):
        raise PlayproofError(f"there is no file {path}")
    try:
        found = runpy.run_path(path).get(function)
    except Exception as error:
        raise PlayproofError(f"{path} failed to load: {error!r}") from error
    if not callable(found):
        raise PlayproofError(f"{path} has no function `{function}`")
    choose: Callable[[Turn], Move | str] = found
    return choose


def _ask(function: Callable[[Turn], Move | str]) -> _Chooser:
    name = getattr(function, "__name__", "the strategy")

    def choose(machine: Machine, moves: Sequence[Firing], chance: Chance) -> Firing:
        try:
            answer = function(Turn(machine.position(), moves, chance))
        except PlayproofError:
            raise
        except Exception as error:
            raise PlayproofError(f"the strategy `{name}` raised {error!r}") from error
        for move in moves:
            if move.label == (answer.label if isinstance(answer, Move) else answer):
                return move
        raise PlayproofError(f"the strategy `{name}` returned {answer!r}, which is not a move")

    return choose


class _Node:
    """Open-loop: a node is a sequence of choices, whatever chance did between them."""

    def __init__(self) -> None:
        self.visits = 0
        self.wins = 0
        self.children: dict[str, _Node] = {}


class _Search:
    """UCT. Other sides and players are taken to oppose the goal, and chance to be chance."""

    def __init__(self, sides: Sides, side: int, goal: int, playouts: int) -> None:
        self._sides, self._side, self._goal, self._playouts = sides, side, goal, playouts

    def choose(self, machine: Machine, moves: Sequence[Firing], chance: Chance) -> Firing:
        if len(moves) == 1:
            return moves[0]
        engine, root = machine.engine, _Node()
        layout = engine.lay_out(machine.facts(), engine.start)
        for _ in range(self._playouts):
            self._playout(Machine(engine, chance, layout, machine.stage), root, moves, chance)
        tried = [(root.children[m.label], m) for m in moves if m.label in root.children]
        return max(tried, key=lambda pair: (pair[0].visits, pair[0].wins))[1]

    def _playout(
        self, machine: Machine, root: _Node, moves: Sequence[Firing], chance: Chance
    ) -> None:
        path = [root]
        while True:
            node = path[-1]
            move = self._select(node, moves, machine.holds(self._side), chance)
            machine.apply(move)
            path.append(node.children.setdefault(move.label, _Node()))
            if not path[-1].visits or self._sides.to_decision(machine, _HORIZON) != "stage":
                break
            moves = machine.moves()
        machine.play(_HORIZON)
        won = machine.holds(self._goal)
        machine.close()
        for node in path:
            node.visits += 1
            node.wins += won

    @staticmethod
    def _select(node: _Node, moves: Sequence[Firing], ours: bool, chance: Chance) -> Firing:
        if untried := [move for move in moves if move.label not in node.children]:
            return chance.choice(untried)

        def promise(move: Firing) -> float:
            child = node.children[move.label]
            share = child.wins / child.visits
            bonus = _EXPLORATION * sqrt(log(node.visits) / child.visits)
            return (share if ours else 1 - share) + bonus

        return max(moves, key=promise)
