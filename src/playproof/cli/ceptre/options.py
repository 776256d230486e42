"""What the commands for Ceptre programs share."""

from collections.abc import Sequence

import click

from playproof.base.words import counted
from playproof.ceptre.world import World, load
from playproof.cli.common import note
from playproof.play.history import Play

trace_option = click.option(
    "--trace", type=int, default=1, metavar="N", help="Start from the program's Nth #trace."
)
never_option = click.option(
    "--never", multiple=True, metavar="PATTERN", help="An invariant: no state may match this."
)
steps_option = click.option(
    "--steps", type=click.IntRange(min=0), metavar="N", help="Stop a run after this many steps."
)

_SHOWN = 5


def open_world(file: str, trace: int, never: Sequence[str] = ()) -> World:
    """Load a program, and show its first warnings."""
    world = load(file, trace=trace, never=never)
    # An unused variable is so common in working programs that only `check` lists those.
    serious = [w for w in world.warnings if not w.message.endswith("is used only once")][:_SHOWN]
    for warning in serious:
        note(warning.render())
    if others := len(world.warnings) - len(serious):
        more = "more " if serious else ""
        note(f"note: `playproof check {file}` lists {counted(others, f'{more}warning')}")
    return world


def show_moves(moves: Sequence[str]) -> str:
    return "\n".join(f"{n:>5}. {move}" for n, move in enumerate(moves, 1)) or "  (the start itself)"


def save_moves(world: World, moves: Sequence[str], path: str | None) -> None:
    """Write a saved play in which `undo` takes back one move at a time."""
    if path is not None:
        play = Play(world)
        for move in moves:
            play.move(move)
        play.save(path)
