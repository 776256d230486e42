"""The computer's sides in a play that is made one move at a time."""

from collections.abc import Mapping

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
    """Chooses the moves of some sides of a world, each from its own player's view.

    `strategies` go by side, as for `simulate`. A choice depends on the session's seed and on the
    play so far, so undoing a move and making it again gets the same reply.
    """

    def __init__(self, world: World, strategies: Mapping[str, Strategy]) -> None:
        self._setting = world.setting
        self._lineup = Lineup(world.setting, strategies)
        self._policies = [self._lineup.policy(side) for side in range(len(strategies))]
        names = player_names(world.setting.program)
        #: The players whose every turn is played here.
        self.players = [names[s.player] for s in self._lineup.seats if s.player is not None]

    def plays(self, session: Session) -> bool:
        """Whether the next move of a session is one of these sides'."""
        return self._turn(session) is not None

    def choose(self, session: Session) -> str | None:
        """The label of the next move, or None if it is not one of these sides'."""
        found = self._turn(session)
        if found is None:
            return None
        side, turn = found
        chance = Chance(session.seed, len(session.history), "strategy")
        return self._policies[side].choose(turn, chance).label

    def _turn(self, session: Session) -> tuple[int, Situation] | None:
        if session.ended:
            return None
        name, setting = session.player, self._setting
        player = None if name is None else player_names(setting.program).index(name)
        position = session.play.state.position().copy()
        moves = by_owner(setting, position.moves()).get(player)
        if not moves or moves[0].rule.link:
            return None

        def recall() -> list[Observation]:
            replayed = setting.start()
            made = [(move, apply_move(replayed, move)) for move in session.history]
            return observations(setting, made, player or 0)

        for side, seat in enumerate(self._lineup.seats):
            if seat.covers(position, player):
                return side, Situation(position, player, moves, recall)
        return None
