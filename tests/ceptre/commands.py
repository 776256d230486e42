"""Commands run in this process, which is far quicker than starting one for each."""

import json
from pathlib import Path

from click.testing import CliRunner

from playproof.ceptre import load
from playproof.cli.main import playproof

GAMES = Path(__file__).with_name("games")


def game(name, **options):
    return load(GAMES / f"{name}.cep", **options)


def run(*arguments, status=0):
    """Gives the result. An error that the command would report is raised instead."""
    result = CliRunner().invoke(playproof, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def run_json(*arguments, status=0):
    return json.loads(run(*arguments, "--json", status=status).stdout)
