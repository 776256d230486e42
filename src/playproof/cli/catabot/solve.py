"""`playproof catabot solve` and `replay`."""

from typing import Any

import click

from playproof.base.budget import Budget, OutOfTime
from playproof.base.words import counted
from playproof.base.writing import check_writable
from playproof.cli.catabot.inputs import Reading, game_in, reading_options, seconds_option
from playproof.cli.catabot.outputs import (
    Outputs,
    finish_unproved,
    play_option,
    proof_options,
    result_of,
    save_play,
    summary_of,
)
from playproof.cli.catabot.searching import Search, search_options
from playproof.cli.common import finish, json_option

_SECONDS = 60.0
_SHORTENING_SECONDS = 10.0


@click.command()
@click.argument("file")
@click.option("--shortest", is_flag=True, help="Keep shortening, by default for 10 s at most.")
@seconds_option
@search_options
@reading_options
@proof_options
@play_option
@json_option
def solve(
    file: str,
    shortest: bool,
    seconds: float | None,
    save: str | None,
    as_json: bool,
    **values: Any,
) -> None:
    """Let the machine play a problem.

    FILE is DIMACS, TPTP, infix formulas or JSON levels, and may be compressed.

    \b
    Example:
      playproof catabot solve problem.cnf --shortest --lrat problem.lrat
      playproof catabot solve exercise.txt --deduction
    """
    from playproof.catabot.games import kind_of
    from playproof.catabot.records import Level, Solution

    outputs = Outputs.among(values)
    check_writable(save, *outputs)
    try:
        with Budget(seconds or (_SHORTENING_SECONDS if shortest else _SECONDS)) as budget:
            found = Reading.among(values).open(file)
    except OutOfTime as error:
        reason = f"{error} while the problem was being read"
        finish_unproved(Solution("unknown", reason=reason), outputs.proof, as_json)
    outputs.check(found.game if isinstance(found, Level) else kind_of(found).id)
    solution = Search.among(values).solve(found, budget, shortest=shortest)
    if (proof := solution.proof) is None:
        finish_unproved(solution, outputs.proof, as_json)
    outputs.write(proof)
    if save:
        save_play(game_in(found), proof, save)
    text = "" if as_json else outputs.shown(proof, summary_of(solution, shortest=shortest))
    finish(as_json, result_of(solution), text)


@click.command()
@click.argument("file")
@click.option("--problem", metavar="FILE", help="The problem that FILE proves.")
@reading_options
@proof_options
@play_option
@json_option
def replay(file: str, problem: str | None, save: str | None, as_json: bool, **values: Any) -> None:
    """Check a play or a proof, and write it in other forms.

    FILE is a saved play or a certificate or, with --problem, LRAT, DRUP or TSTP.

    \b
    Example:
      playproof catabot replay game.json --graph proof.svg
      playproof catabot replay problem.lrat --problem problem.cnf --save game.json
    """
    from playproof.catabot.plays import open_play, read_play
    from playproof.catabot.replaying import proof_of

    outputs = Outputs.among(values)
    check_writable(save, *outputs)
    if problem is None:
        game, moves = open_play(file)
    else:
        game = game_in(Reading.among(values).open(problem))
        moves = read_play(game, file)
    outputs.check(game.kind)
    proof = proof_of(game, moves, file)
    outputs.write(proof)
    if save:
        save_play(game, proof, save)
    text = "" if as_json else outputs.shown(proof, f"Proved in {counted(proof.length, 'step')}.")
    finish(as_json, {"status": "proved", "steps": proof.length, "moves": moves}, text)
