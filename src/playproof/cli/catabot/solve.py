"""`playproof catabot solve` and `replay`."""

from typing import Any

import click

from playproof.base.words import counted
from playproof.cli.catabot.inputs import Reading, game_in, reading_options, seconds_option
from playproof.cli.catabot.outputs import (
    Outputs,
    finish_unproved,
    play_option,
    proof_options,
    result_of,
    save_play,
)
from playproof.cli.common import finish, json_option, progress, seed_option

_SECONDS = 60.0
_SHORTENING_SECONDS = 10.0


@click.command()
@click.argument("file")
@click.option("--shortest", is_flag=True, help="Keep shortening, by default for 10 s at most.")
@seconds_option
@seed_option
@reading_options
@proof_options
@play_option
@json_option
def solve(
    file: str,
    shortest: bool,
    seconds: float | None,
    seed: int | None,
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
    from playproof.catabot import machine
    from playproof.catabot.games import kind_of
    from playproof.catabot.records import Level

    found, outputs = Reading.among(values).open(file), Outputs.among(values)
    outputs.check(found.game if isinstance(found, Level) else kind_of(found).id)
    if seconds is None:
        seconds = _SHORTENING_SECONDS if shortest else _SECONDS
    with progress(f"Searching, for up to {seconds:g} s"):
        if isinstance(found, Level):
            solution = machine.solve_level(
                found, seconds=seconds, shortest=shortest, seed=seed or 0
            )
        else:
            solution = machine.solve(found, seconds=seconds, shortest=shortest, seed=seed or 0)
    if (proof := solution.proof) is None:
        finish_unproved(solution, outputs.proof, as_json)
    outputs.write(proof)
    if save:
        save_play(game_in(found), proof, save)
    summary = f"Proved in {counted(proof.length, 'step')}."
    if shortest and solution.lower_bound > 1:
        bound = (
            "is shorter"
            if solution.optimal
            else f"has under {counted(solution.lower_bound, 'step')}"
        )
        summary += f" No proof {bound}; that rests on the search, which is unchecked."
    finish(as_json, result_of(solution), "" if as_json else outputs.shown(proof, summary))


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

    if problem is None:
        game, moves = open_play(file)
    else:
        game = game_in(Reading.among(values).open(problem))
        moves = read_play(game, file)
    outputs = Outputs.among(values)
    outputs.check(game.kind)
    proof = proof_of(game, moves, file)
    outputs.write(proof)
    if save:
        save_play(game, proof, save)
    text = "" if as_json else outputs.shown(proof, f"Proved in {counted(proof.length, 'step')}.")
    finish(as_json, {"status": "proved", "steps": proof.length, "moves": moves}, text)
