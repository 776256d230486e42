"""The `ceptre` command, which stands in for the reference implementation."""

import sys
from typing import TYPE_CHECKING

import click

from playproof.base.errors import PlayproofError
from playproof.base.excerpts import printable
from playproof.cli.common import REFUTED, note, run_guarded, seed_option

if TYPE_CHECKING:
    from playproof.ceptre.kernel.program import Program


@click.command(context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("file")
@seed_option
def ceptre(file: str, seed: int | None) -> None:
    """Run a program with the reference Ceptre's menus and final report.

    Overwrites log.txt, ceptre.json and trace.dot in the working directory.

    \b
    Example:
      ceptre skirmish
    """
    from playproof.ceptre.frontend.checking import check_program
    from playproof.ceptre.frontend.files import read_source
    from playproof.ceptre.kernel.position import Setting
    from playproof.ceptre.reference.echo import echo
    from playproof.ceptre.reference.runner import Runner
    from playproof.ceptre.world import World

    print("Ceptre!")
    program = check_program(read_source(file))
    print(printable("\n".join(echo(program))))
    for warning in program.warnings:
        note(warning.render())
    _refuse_players(program)
    if not program.traces:
        return
    try:
        log = open("log.txt", "w", encoding="utf-8", errors="replace")  # noqa: SIM115
    except OSError as error:
        raise PlayproofError(f"cannot write log.txt: {error.strerror}") from None
    with log:
        runner = Runner(World(Setting(program)), seed, log)
        runner.run()
    if violated := runner.session.violated:
        note(f"the invariant `{violated}` is violated")
        sys.exit(REFUTED)


def _refuse_players(program: "Program") -> None:
    """The reference's menus have one player, and its files show every fact."""
    hint = "`playproof run` plays such a program"
    for rule in program.rules:
        if rule.by is not None:
            raise rule.place.error("the `ceptre` command has no players, so it takes no `by`", hint)
    if program.secrets:
        message = "the `ceptre` command logs every fact, so it cannot keep a `#secret`"
        raise program.secrets[0].place.error(message, hint)


def main() -> None:
    run_guarded(ceptre, "ceptre")


if __name__ == "__main__":
    main()
