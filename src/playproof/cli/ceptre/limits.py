"""The options that bound a search."""

from collections.abc import Callable

import click

Command = Callable[..., None]


def limit_options(states: int, seconds: float) -> Callable[[Command], Command]:
    most = click.option(
        "--max-states",
        type=click.IntRange(min=1),
        default=states,
        show_default=True,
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
