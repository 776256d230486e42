"""A play in the form that the pages' player component draws."""

from collections.abc import Sequence

from playproof.base.stored import Json
from playproof.ceptre.kernel.moves import Firing
from playproof.ceptre.kernel.players import owner
from playproof.ceptre.views import heard, seen_step
from playproof.ceptre.world import World
from playproof.server.studio.work.replay import Replay

MOVES_LISTED = 2000
_FACTS_LISTED = 5000
_CELLS = ("column", "row", "from_column", "from_row")


def tiled(world: World) -> list[str]:
    """The predicates whose facts are drawn on the board."""
    return [tile["predicate"] for tile in world.appearance["tiles"]]


def table(replay: Replay, viewer: str | None) -> dict[str, Json]:
    """What a player sees now. With no `viewer` it is the designer's view, of everything."""
    world = replay.world
    view = world.view(replay.state(), viewer)
    is_choosing = view["player"] and not replay.ended
    return {
        **{key: view[key] for key in ("steps", "board", "turn", "violated", "payoffs")},
        "state": view["state"][:_FACTS_LISTED],
        "moves": view["moves"][:MOVES_LISTED] if is_choosing else [],
        "player": is_choosing,
        "may_quiesce": is_choosing and view["stage"] in world.interactive,
        "players": world.players,
        "tiled": tiled(world),
        "viewer": viewer,
    }


def shared_table(replay: Replay, watching: Sequence[str]) -> dict[str, Json]:
    """What all these players may see, at a turn that is none of theirs."""
    common = replay.world.common_view(replay.state().position(), watching)
    state = common["state"][:_FACTS_LISTED]
    return {**table(replay, watching[0]), "state": state, "board": common["board"], "viewer": None}


def entry(world: World, firing: Firing, watching: Sequence[str]) -> dict[str, Json]:
    """A step as all these players saw it. With nobody `watching`, as the designer does."""
    program, numbers = world.setting.program, list(map(world.player_number, watching))
    mover = owner(world.setting, firing)
    others = [number for number in numbers if number != mover]
    least_informed = next(iter(others or numbers), None)
    seen = seen_step(world.setting, world.appearance, firing, least_informed)
    by = None if mover is None else world.players[mover]
    if by is not None and others and program.secrets and len(world.players) > 2:
        by = "someone"  # among three or more, whose move it was may itself be a secret
    return {
        **{key: seen[key] for key in ("label", "caption", *_CELLS) if key in seen},
        "narration": [
            line
            for line in seen["narration"]
            if all(line in heard(program, firing, number) for number in numbers)
        ],
        "by": by,
    }
