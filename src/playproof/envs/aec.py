"""PettingZoo's agent environment cycle. Chance moves between the agents' turns."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from playproof.base.errors import IllegalMove, PlayproofError
from playproof.ceptre.session import Session
from playproof.ceptre.world import World
from playproof.envs.game import NumberedGame
from playproof.play.chance import Chance, fresh_seed


class CeptreEnv(AECEnv):  # type: ignore[misc]
    """`session` is the play in progress, and shows everything, secrets too."""

    def __init__(
        self, world: World, steps: int | None, spare_actions: int | None, render_mode: str | None
    ) -> None:
        super().__init__()
        if render_mode not in (None, "ansi"):
            raise PlayproofError(f"render_mode must be None or 'ansi', not {render_mode!r}")
        self._game = game = NumberedGame(world, steps, spare_actions)
        self._seeds = Chance(fresh_seed())
        self.metadata = {"name": world.name, "render_modes": ["ansi"], "is_parallelizable": False}
        self.render_mode = render_mode
        self.possible_agents = world.players
        self.action_names = game.actions.names
        self.feature_names = game.features.names
        actions, largest = len(self.action_names), np.finfo(np.float32).max
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in world.players}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-largest, largest, (len(self.feature_names),), np.float32),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in world.players
        }

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        if seed is not None:
            self._seeds = Chance(int(seed))
        self.session = Session(self._game.world, seed=self._seeds.bits(63), limit=self._game.steps)
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[0]
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._advance()

    def step(self, action: int | None) -> None:
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        if action is None or int(action) not in self._legal:
            raise IllegalMove(f"{agent} cannot take action {action}; try {list(self._legal)}")
        self.session.step(self._legal[int(action)])
        self._advance()

    def _advance(self) -> None:
        """Let chance play, and note whose turn it is, or how the play ended."""
        session = self.session
        session.advance()
        state, player = session.play.state, session.player
        has_ended = self._game.world.outcome(state) is not None
        self._legal = {} if player is None else self._game.actions.legal(state)
        self.agent_selection = player or self.agent_selection
        self.terminations = dict.fromkeys(self.agents, has_ended)
        self.truncations = dict.fromkeys(self.agents, player is None and not has_ended)
        self.rewards = dict(zip(self.agents, self._game.returns(state), strict=True))
        broken = {"violated": session.violated} if session.violated else {}
        self.infos = {agent: dict(broken) for agent in self.agents}
        self._accumulate_rewards()

    def observe(self, agent: str) -> dict[str, Any]:
        player = self._game.world.player_number(agent)
        mask = np.zeros(len(self.action_names), np.int8)
        if agent == self.agent_selection:
            mask[list(self._legal)] = 1
        vector = self._game.features.observe(self.session.play.state, player)
        return {"observation": vector, "action_mask": mask}

    def labels(self) -> dict[int, str]:
        """The move that each legal action stands for now."""
        return dict(self._legal)

    def information_state(self, agent: str) -> str:
        """All that an agent has seen so far, as text."""
        return self.session.information_state(agent)

    def render(self) -> str | None:
        return self._game.text(self.session.play.state) if self.render_mode else None

    def close(self) -> None:
        """Nothing is held open."""
