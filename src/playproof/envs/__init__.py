"""A Ceptre game as an environment for learning agents. It needs the extra `rl`."""

from importlib import import_module
from types import ModuleType
from typing import Any

from playproof.base.errors import PlayproofError
from playproof.ceptre.world import World

__all__ = ["openspiel_game", "pettingzoo_env"]


def pettingzoo_env(
    world: World,
    *,
    steps: int | None = None,
    spare_actions: int | None = None,
    render_mode: str | None = None,
) -> Any:
    """The `world` as a PettingZoo AEC environment, whose agents are its players.

    A play is cut off after `steps` steps: by default the limit of its `#trace`, or else 10,000.
    `spare_actions` is how many action numbers are kept for moves that sample plays did not meet.
    With `render_mode="ansi"`, `render` gives the state as text.
    """
    return _adapter("aec").CeptreEnv(world, steps, spare_actions, render_mode)


def openspiel_game(
    world: World, *, steps: int | None = None, spare_actions: int | None = None
) -> Any:
    """The `world` as a `pyspiel.Game`. The arguments are those of `pettingzoo_env`."""
    return _adapter("openspiel").game_of(world, steps, spare_actions)


def _adapter(name: str) -> ModuleType:
    try:
        return import_module(f"playproof.envs.{name}")
    except ModuleNotFoundError as error:
        raise PlayproofError(
            f"{error.name} is not installed; install Playproof with its extra `rl`"
        ) from None
