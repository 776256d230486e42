"""OpenSpiel's game and state. Chance's moves are explicit, so that CFR can weigh them.

OpenSpiel rebuilds a game from its parameters, to copy it to another process. So the whole program
is one of them.
"""

import json
import math
import zlib
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any, Self

import numpy as np
import pyspiel

from playproof.base.errors import IllegalMove, PlayproofError
from playproof.base.stored import parse_json
from playproof.ceptre.states import State
from playproof.ceptre.world import World
from playproof.envs.game import NumberedGame
from playproof.envs.outcomes import outcomes

_UNSET = -1
_DEFAULTS = {"program": "", "steps": _UNSET, "spare_actions": _UNSET}
_FEWEST_OUTCOMES = 64
_Type = pyspiel.GameType


def game_of(world: World, steps: int | None, spare_actions: int | None) -> "CeptreGame":
    # A parameter may hold no comma or parenthesis, and must not look like a number.
    program = "z" + zlib.compress(json.dumps(world.setup()).encode()).hex()
    given = {"program": program, "steps": steps, "spare_actions": spare_actions}
    return CeptreGame({name: value for name, value in given.items() if value is not None})


@lru_cache(maxsize=16)
def _numbered(program: str, steps: int, spare_actions: int) -> NumberedGame:
    if not program:
        raise PlayproofError("this game is made by `playproof.envs.openspiel_game(world)`")
    setup = parse_json(zlib.decompress(bytes.fromhex(program[1:])).decode(), "<program>")
    limits = [None if value == _UNSET else value for value in (steps, spare_actions)]
    return NumberedGame(World.restore(setup), *limits)


def _game_type(players: range, *, secrets: bool, chance: bool) -> Any:
    information, chance_mode = _Type.Information, _Type.ChanceMode
    return _Type(
        short_name="playproof",
        long_name="A Ceptre game",
        dynamics=_Type.Dynamics.SEQUENTIAL,
        chance_mode=chance_mode.EXPLICIT_STOCHASTIC if chance else chance_mode.DETERMINISTIC,
        information=information.IMPERFECT_INFORMATION
        if secrets
        else information.PERFECT_INFORMATION,
        utility=_Type.Utility.ZERO_SUM if list(players) == [2] else _Type.Utility.GENERAL_SUM,
        reward_model=_Type.RewardModel.TERMINAL,
        max_num_players=players[-1],
        min_num_players=players[0],
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=_DEFAULTS,
        default_loadable=False,
    )


class CeptreGame(pyspiel.Game):  # type: ignore[misc]
    def __init__(self, params: dict[str, Any] | None = None) -> None:
        params = {**_DEFAULTS, **(params or {})}
        key = params["program"], params["steps"], params["spare_actions"]
        game = _numbered(*key)
        players = len(game.world.players)
        has_chance = game.widest_draw > 1
        kind = _game_type(
            range(players, players + 1),
            secrets=bool(game.world.setting.program.secrets),
            chance=has_chance,
        )
        info = pyspiel.GameInfo(
            num_distinct_actions=len(game.actions.names),
            max_chance_outcomes=max(4 * game.widest_draw, _FEWEST_OUTCOMES) if has_chance else 0,
            num_players=players,
            min_utility=-math.inf,  # sample plays cannot bound the payoffs
            max_utility=math.inf,
            utility_sum=0.0 if players == 2 else None,
            max_game_length=2 * game.steps + 1,  # `(quiesce)` is a move, and not a step
        )
        super().__init__(kind, info, params)
        self._key = key

    def __reduce__(self) -> tuple[Any, ...]:
        return CeptreGame, (self.get_parameters(),)

    @property
    def action_names(self) -> list[str]:
        return _numbered(*self._key).actions.names

    @property
    def feature_names(self) -> list[str]:
        return _numbered(*self._key).features.names

    def new_initial_state(self) -> "CeptreState":
        return CeptreState(self, _replay(self._key, ()))

    def make_py_observer(self, iig_obs_type: Any = None, params: object = None) -> "_Observer":
        if params:
            raise PlayproofError("observations of a Ceptre game take no parameters")
        own = pyspiel.PrivateInfoType.SINGLE_PLAYER
        if iig_obs_type and not (iig_obs_type.public_info and iig_obs_type.private_info == own):
            raise PlayproofError("a Ceptre game is observed by one player, with all that they see")
        recall = bool(iig_obs_type and iig_obs_type.perfect_recall)
        return _Observer(_numbered(*self._key), perfect_recall=recall)


_Key = tuple[str, int, int]


class _Node:
    """A state after the `actions` so far. It never changes, so OpenSpiel's clones can share it."""

    def __init__(self, key: _Key, state: State, actions: tuple[int, ...]) -> None:
        self.key, self.game, self.actions = key, _numbered(*key), actions
        # Where chance has one move only, there is nothing to weigh.
        while not self.game.is_over(state) and len(odds := outcomes(self.game.world, state)) == 1:
            state = state.after(*odds)
        self.state = state
        # CFR walks one tree again and again.
        self._children: dict[int, _Node] = {}
        self._seen: dict[str, str] = {}

    @cached_property
    def odds(self) -> dict[str, Fraction]:
        return outcomes(self.game.world, self.state)

    @cached_property
    def player(self) -> int:
        if self.game.is_over(self.state):
            return int(pyspiel.PlayerId.TERMINAL)
        name = self.game.world.current_player(self.state)
        return int(pyspiel.PlayerId.CHANCE) if name is None else self.game.world.player_number(name)

    @cached_property
    def labels(self) -> dict[int, str]:
        if self.player >= 0:
            return self.game.actions.legal(self.state)
        return dict(enumerate(self.odds))

    def seen_by(self, player: str) -> str:
        if player not in self._seen:
            self._seen[player] = self.game.world.information_state(self.state, player)
        return self._seen[player]

    def after(self, action: int) -> "_Node":
        if action not in self.labels or self.player == pyspiel.PlayerId.TERMINAL:
            raise IllegalMove(f"the action {action} is not legal in this state")
        if action not in self._children:
            state = self.state.after(self.labels[action])
            self._children[action] = _Node(self.key, state, (*self.actions, action))
        return self._children[action]

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return _replay, (self.key, self.actions)


def _replay(key: _Key, actions: tuple[int, ...]) -> _Node:
    node = _Node(key, _numbered(*key).world.start(), ())
    for action in actions:
        node = node.after(action)
    return node


class CeptreState(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: CeptreGame, node: _Node) -> None:
        super().__init__(game)
        self.node = node

    def current_player(self) -> int:
        return self.node.player

    def is_terminal(self) -> bool:
        return bool(self.node.player == pyspiel.PlayerId.TERMINAL)

    def returns(self) -> list[float]:
        return self.node.game.returns(self.node.state)

    def chance_outcomes(self) -> list[tuple[int, float]]:
        odds = self.node.odds
        return [(action, float(odds[label])) for action, label in self.node.labels.items()]

    def _legal_actions(self, player: int) -> list[int]:
        return list(self.node.labels)

    def _apply_action(self, action: int) -> None:
        self.node = self.node.after(action)

    def _action_to_string(self, player: int, action: int) -> str:
        if player == self.node.player and action in self.node.labels:
            return self.node.labels[action]
        return self.node.game.actions.names[action] if player >= 0 else f"(outcome {action})"

    def __str__(self) -> str:
        return self.node.game.text(self.node.state)


class _Observer:
    """With perfect recall, a player's information state. Otherwise what they see now."""

    def __init__(self, game: NumberedGame, *, perfect_recall: bool) -> None:
        self._game, self._perfect_recall = game, perfect_recall
        self.tensor = np.zeros(0 if perfect_recall else len(game.features.names), np.float32)
        self.dict = {} if perfect_recall else {"observation": self.tensor}

    def set_from(self, state: CeptreState, player: int) -> None:
        if not self._perfect_recall:
            self.tensor[:] = self._game.features.observe(state.node.state, player)

    def string_from(self, state: CeptreState, player: int) -> str:
        name = self._game.world.players[player]
        if not self._perfect_recall:
            return self._game.text(state.node.state, name)
        # OpenSpiel's policies key on this text alone, so it also names the player.
        heading = f"{name} to move" if state.node.player == player else name
        return f"{heading}\n{state.node.seen_by(name)}"


pyspiel.register_game(_game_type(range(1, 1000), secrets=True, chance=True), CeptreGame)
