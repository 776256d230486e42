"""The players whom the computer plays, one move at a time."""

from functools import lru_cache
from typing import Literal

from playproof.base.errors import PlayproofError
from playproof.ceptre.analysis.opponents import Opponents
from playproof.ceptre.world import World

Skill = Literal["random", "mcts", "mcts1000", "best"]

#: Each such player's name, with how well they play.
Computer = tuple[tuple[str, Skill], ...]


@lru_cache(maxsize=4)  # best play solves the game at its first move, and then remembers
def opponents(world: World, computer: Computer) -> Opponents:
    """What chooses these players' moves."""
    program = world.setting.program
    sides: dict[str, Skill] = {}
    for player, skill in computer:
        world.player_number(player)
        if skill != "random" and not program.payoffs:
            raise PlayproofError("the computer has nothing to play for; add a `#payoff`")
        # Without `by`, the one player is known by the stages in which they move.
        sides |= dict.fromkeys([player] if program.has_by else sorted(world.interactive), skill)
    return Opponents(world, sides)
