"""`playproof catabot`."""

import click

from playproof.cli.catabot.bridges import from_rules, from_sweeper
from playproof.cli.catabot.levels import generate, levels
from playproof.cli.catabot.play import play
from playproof.cli.catabot.solve import replay, solve
from playproof.cli.catabot.split import join, split


@click.group(
    commands=[play, levels, solve, replay, split, join, generate, from_sweeper, from_rules]
)
def catabot() -> None:
    """Logic problems as games, and plays as proofs.

    \b
    Example:
      playproof catabot play
      playproof catabot solve problem.cnf --shortest
    """
