"""The computer's sides in a play that is made one move at a time."""

from collections.abc import Mapping
from functools import partial

from playproof.ceptre.analysis.beliefs import observations
from playproof.ceptre.analysis.lineup import Lineup
from playproof.ceptre.analysis.strategies import Strategy
from playproof.ceptre.kernel.games import Situation
from playproof.ceptre.kernel.labels import apply_move
from playproof.ceptre.kernel.players import Observation, by_owner, player_names
from playproof.ceptre.session import Session
from playproof.ceptre.world import World
from playproof.play.chance import Chance


class Opponents:
    """Chooses moves for the sides that have a strategy, from their player's view.

    `strategies` go by side, as for `simulate`. A choice depends on the session's seed and on the
    play so far, so undoing a move and making it again gets the same reply.
    """

    def __init__(self, world: World, strategies: Mapping[str, Strategy]) -> None:
        self._setting = world.setting
        self._lineup = Lineup(world.setting, strategies)
        self._policies = [self._lineup.policy(side) for side in range(len(strategies))]

    def choose(self, session: Session) -> str | None:
        """The label of the next move, or None if no side that has a strategy is to move."""
        if session.ended:
            return None
        ...
