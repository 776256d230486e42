"""The options that bound and steer the questions about a game, and how their answers are shown."""

from collections.abc import Callable, Iterable
from fractions import Fraction

import click

from playproof.ceptre.world import World
from playproof.cli.common import note

Command = Callable[..., None]

engine_option = click.option(
    "--engine",
    type=click.Choice(["auto", "python", "wasm"]),
    default="auto",
    show_default=True,
    help="What runs the rules.",
)
sweep_option = click.option(
    "--sweep", metavar="SWEEP", help="Vary the start: 'N in 4..12: health _ N'."
)
strategy_option = click.option(
    "--strategy",
    "strategies",
    multiple=True,
    nargs=2,
    metavar="SIDE HOW",
    help="SIDE is a player, a stage or a pattern. HOW is random, a strategy's name, FILE.cep, "
    "FILE.py:FUNCTION, mcts, mcts:GOAL, best or best:GOAL.",
)

_SHORT = 10**8  # a fraction with a smaller denominator is worth showing


def limit_options(states: int | None, seconds: float) -> Callable[[Command], Command]:
    """`--max-states` and `--seconds`, with these defaults. None leaves the first to the command."""
    most = click.option(
        "--max-states",
        type=click.IntRange(min=1),
        default=states,
        show_default=True if states else "10,000,000",
        help="Stop after so many.",
    )
    time = click.option(
        "--seconds",
        type=click.FloatRange(min=0),
        default=seconds,
        show_default=True,
        help="Stop after so long.",
    )
    return lambda command: most(time(command))


def note_unlimited(world: World) -> None:
    """Say that a search takes no notice of a `#trace`'s step limit, if there is one."""
    if world.setting.trace.limit is not None:
        note("note: plays of every length are explored, whatever the #trace's limit")


def warn(warnings: Iterable[str]) -> None:
    """Show each warning once."""
    for warning in dict.fromkeys(warnings):
        note(f"warning: {warning}")


def show_number(number: Fraction | float) -> str:
    """Six decimals or, for a small number, six digits; and its fraction if that is short."""
    size = abs(float(number))
    text = f"{float(number):.6g}" if size < 1 else f"{float(number):,.6f}".rstrip("0").rstrip(".")
    if isinstance(number, Fraction) and 1 < number.denominator < _SHORT:
        return f"{text} = {number}"
    return text
