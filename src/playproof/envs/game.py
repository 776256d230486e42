"""A world as learning libraries see it: numbered actions, vectors, returns and a last step."""

from playproof.base.errors import PlayproofError
from playproof.ceptre.screen import show_view
from playproof.ceptre.states import State
from playproof.ceptre.world import World
from playproof.envs.actions import Actions
from playproof.envs.features import Features
from playproof.envs.survey import survey

_STEPS = 10_000


class NumberedGame:
    def __init__(self, world: World, steps: int | None, spare_actions: int | None) -> None:
        if sensors := world.setting.clauses.sensors:
            raise PlayproofError(
                f"{world.name} reads the sensor `{min(sensors)}`, which no agent can answer; "
                "make its readings the moves of a player"
            )
        for name, value in (("steps", steps), ("spare_actions", spare_actions)):
            if value is not None and (type(value) is not int or value < 0):
                raise PlayproofError(f"{name} must be a whole number from 0, not {value!r}")
        limits = (steps, world.setting.trace.limit, _STEPS)
        found = survey(world)
        self.world = world
        self.steps = next(limit for limit in limits if limit is not None)
        self.actions = Actions(world, found.menus, spare_actions)
        self.features = Features(world, found.facts)
        self.widest_draw = found.widest_draw

    def is_over(self, state: State) -> bool:
        return state.steps >= self.steps or self.world.outcome(state) is not None

    def returns(self, state: State) -> list[float]:
        """Each of two players gets their payoff minus the other's. A play that was cut off, or
        that broke an invariant, pays nothing."""
        if self.world.outcome(state) != "quiescent":
            return [0.0] * len(self.world.players)
        payoffs = list(self.world.payoffs(state).values())
        if len(payoffs) == 2:
            payoffs = [payoffs[0] - payoffs[1], payoffs[1] - payoffs[0]]
        return [float(payoff) for payoff in payoffs]

    def text(self, state: State, player: str | None = None) -> str:
        """The stage, the board and the facts that a player sees. With no player, all of them."""
        return show_view(self.world, self.world.view(state, player))
