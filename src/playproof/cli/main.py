"""The `playproof` command. A subcommand's module loads only when it is asked for."""

from importlib import import_module

import click

from playproof.cli.common import run_guarded

_COMMANDS = {
    "check": "ceptre.inspect:check",
    "moves": "ceptre.inspect:moves",
    "run": "ceptre.run:run",
    "simulate": "ceptre.simulate:simulate",
    "fuzz": "ceptre.simulate:fuzz",
    "why": "ceptre.why:why",
    "led-to": "ceptre.why:led_to",
    "same": "ceptre.why:same",
    "explore": "ceptre.explore:explore",
    "solve": "ceptre.solve:solve",
    "tune": "ceptre.solve:tune",
    "prove": "ceptre.prove:prove",
    "export": "ceptre.export:export",
    "celf": "ceptre.inspect:celf",
    "examples": "ceptre.inspect:examples",
    "catabot": "catabot:catabot",
    "sweeper": "sweeper:sweeper",
    "verify": "verify:verify",
    "lsp": "lsp:lsp",
    "serve": "serve:serve",
    "backup": "serve:backup",
    "restore": "serve:restore",
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module, _, name = _COMMANDS[cmd_name].partition(":")
        command: click.Command = getattr(import_module(f"playproof.cli.{module}"), name)
        return command


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="playproof")
def playproof() -> None:
    """A workbench for games that are logic: a play is a proof.

    \b
    Example:
      playproof run skirmish
    """


def main() -> None:
    run_guarded(playproof, "playproof")
