"""`playproof sweeper`."""

import click

from playproof.cli.sweeper.files import book, circuit, convert, draw, sheet
from playproof.cli.sweeper.generate import generate
from playproof.cli.sweeper.play import play
from playproof.cli.sweeper.solve import grade, solve, why

__all__ = ["sweeper"]


@click.group(commands=[solve, why, grade, generate, play, draw, sheet, book, convert, circuit])
def sweeper() -> None:
    """Minesweeper and its colour variants, at every strength of logic.

    A BOARD is a file, a share code, a Mines ID, or - for standard input.

    \b
    Example:
      echo "2 A C / x B 2" | playproof sweeper solve -
      playproof sweeper play --size 8x8 --colours 3 --rule symmetry
    """
