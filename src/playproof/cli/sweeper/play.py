"""`playproof sweeper play`."""

from typing import Any

import click
from click.core import ParameterSource

from playproof import sweeper
from playproof.base.writing import check_writable
from playproof.cli.common import save_option
from playproof.cli.sweeper import options
from playproof.cli.sweeper.generate import library_settings, settings_options

_OF_A_NEW_BOARD = ("size", "mines", "colours", "rules", "tier", "paper", "hard_steps", "difficulty")


@click.command()
@click.argument("file", metavar="[BOARD]", required=False)
@settings_options
@save_option
@click.option("--resume", metavar="FILE", help="Go on with a saved play.")
def play(file: str | None, save: str | None, resume: str | None, **settings: Any) -> None:
    """Play a board in the terminal, with hints. Without BOARD, a new one is made.

    \b
    Example:
      playproof sweeper play --size 8x8 --colours 3 --rule symmetry --tier pairs
    """
    from playproof.cli.sweeper.screen import SweeperScreen
    from playproof.play.history import Play, SavedPlay
    from playproof.play.terminal import Terminal

    if file and resume:
        raise click.UsageError("give a BOARD or --resume, not both")
    context = click.get_current_context()
    if (file or resume) and any(
        context.get_parameter_source(name) is ParameterSource.COMMANDLINE
        for name in _OF_A_NEW_BOARD
    ):
        raise click.UsageError("options such as --size describe a new board, and one is given")
    check_writable(save, inputs=[file])
    if resume:
        current = Play.resume(SavedPlay.read(resume), "sweeper", sweeper.Sweeper.from_setup)
    elif file:
        current = Play(sweeper.Sweeper(options.as_board(options.load(file), settings["start"])))
    else:
        current = Play(sweeper.Sweeper(next(sweeper.generate(**library_settings(**settings)))))
    Terminal(SweeperScreen(current), save=save).run()
