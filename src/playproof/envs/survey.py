"""What random plays of a world meet. Learning libraries need sizes that are fixed beforehand, and
a program with numbers has no end of possible moves and facts."""

from collections.abc import Iterator
from typing import NamedTuple

from playproof.ceptre.kernel.moves import Firing
from playproof.ceptre.kernel.terms import Fact
from playproof.ceptre.states import State
from playproof.ceptre.world import World
from playproof.envs.outcomes import outcomes
from playproof.play.chance import Chance

_PLAYS = 300
_MOVES_IN_A_PLAY = 500
_MOVES_IN_ALL = 4000


class Survey(NamedTuple):
    menus: list[list[Firing]]  # the moves that a player had at one moment
    facts: set[Fact]
    widest_draw: int  # the most outcomes that chance had at one moment


def survey(world: World) -> Survey:
    """The seed is fixed, so one program always gets the same actions and observations."""
    menus, widest_draw = [], 0
    facts = {fact for fact, _ in world.start().position().facts}
    for state in _visit(world, Chance(0)):
        options = state.options()
        facts.update(fact for move in options for fact in move.effect.produced)
        if world.current_player(state) is None:
            widest_draw = max(widest_draw, len(outcomes(world, state)))
        else:
            menus.append(options)
    return Survey(menus, facts, widest_draw)


def _visit(world: World, chance: Chance) -> Iterator[State]:
    """Moves are drawn without their weights, so that rare ones are met too."""
    visited = 0
    for _ in range(_PLAYS):
        state = world.start()
        for _ in range(_MOVES_IN_A_PLAY):
            if world.outcome(state):
                break
            yield state
            visited += 1
            state = state.after(chance.choice(list(world.odds(state)) or world.moves(state)))
        if visited >= _MOVES_IN_ALL:
            return
