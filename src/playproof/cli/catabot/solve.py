"""`playproof catabot solve` and `replay`."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, Any, NoReturn

import click

from playproof.base.budget import Budget, OutOfTime
from playproof.base.errors import PlayproofError
from playproof.base.excerpts import printable
from playproof.base.stored import Json
from playproof.base.words import counted, listed
from playproof.base.writing import check_writable
from playproof.cli.catabot.inputs import (
    Chosen,
    Reading,
    game_in,
    note_warnings,
    reading_options,
    seconds_option,
    warnings_to_json,
)
from playproof.cli.catabot.outputs import (
    Outputs,
    answer_lines,
    finish_unproved,
    play_option,
    proof_options,
    result_of,
    save_play,
    status_of,
    summary_of,
)
from playproof.cli.catabot.searching import Search, search_options
from playproof.cli.common import DONE, UNKNOWN, finish, json_option

if TYPE_CHECKING:
    from playproof.catabot.records import Solution

_SECONDS = 60.0
_SHORTENING_SECONDS = 10.0
_VERDICTS = {"proved": "proved", "satisfiable": "not provable", "unknown": "unknown"}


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

    FILE is DIMACS, TPTP, formulas as textbooks, LaTeX or Prover9 write them, or JSON levels, and
    may be compressed. Each exercise of a sheet is answered, and they share the time.

    \b
    Example:
      playproof catabot solve problem.cnf --shortest --lrat problem.lrat
      playproof catabot solve exercise.txt --deduction
    """
    from playproof.catabot.games import kind_of
    from playproof.catabot.records import Level, Solution

    outputs = Outputs.among(values)
    check_writable(save, *outputs, inputs=[file])
    try:
        with Budget(seconds or (_SHORTENING_SECONDS if shortest else _SECONDS)) as budget:
            sheet = Reading.among(values).choose(file, whole_sheet=True)
    except OutOfTime as error:
        reason = f"{error} while the problem was being read"
        finish_unproved(Solution("unknown", reason=reason), outputs.proof, as_json)
    if len(sheet) > 1:
        if save or any(outputs):
            raise PlayproofError(
                f"{file} holds {len(sheet)} exercises, and an output file takes one proof; "
                f"name an exercise, as in --exercise {sheet[0].name}"
            )
        _answer_each(sheet, Search.among(values), budget, shortest=shortest, as_json=as_json)
    (chosen,) = sheet
    found = chosen.problem
    if chosen.read_as and not as_json:
        print(printable(chosen.reading()), end="\n\n", flush=True)
    outputs.check(found.game if isinstance(found, Level) else kind_of(found).id)
    solution = Search.among(values).solve(found, budget, shortest=shortest)
    if (proof := solution.proof) is None:
        finish_unproved(solution, outputs.proof, as_json, **_reading_of(chosen))
    outputs.write(proof)
    if save:
        save_play(game_in(found), proof, save)
    text = "" if as_json else outputs.shown(proof, summary_of(solution, shortest=shortest))
    finish(as_json, {**result_of(solution), **_reading_of(chosen)}, text)


def _reading_of(chosen: Chosen) -> dict[str, Json]:
    return {"read_as": chosen.read_as or None, "warnings": warnings_to_json(chosen.warnings)}


def _answer_each(
    sheet: list[Chosen], search: Search, budget: Budget, *, shortest: bool, as_json: bool
) -> NoReturn:
    """The whole is `proved` only if every exercise is, and `unknown` if any is."""
    results, counts = [], Counter[str]()
    for done, chosen in enumerate(sheet):
        solution = _in_time(chosen, search, budget.left() / (len(sheet) - done), shortest)
        counts[solution.status] += 1
        results.append({"name": chosen.name, **result_of(solution), **_reading_of(chosen)})
        if not as_json:
            proved = solution.proof is not None
            answer = [summary_of(solution, shortest=shortest)] if proved else answer_lines(solution)
            lines = [f"Exercise {chosen.name}", chosen.reading(), *answer]
            print(printable("\n".join(lines)), end="\n\n", flush=True)
    status = next(each for each in ("unknown", "satisfiable", "proved") if counts[each])
    tally = listed(f"{counts[each]} {word}" for each, word in _VERDICTS.items() if counts[each])
    result = {"status": status, "steps": None, "optimal": False, "exercises": results}
    text = f"Of {len(sheet)} exercises: {tally}. --exercise NAME shows one in full."
    finish(as_json, result, text, UNKNOWN if status == "unknown" else DONE)


def _in_time(chosen: Chosen, search: Search, seconds: float, shortest: bool) -> Solution:
    from playproof.catabot.records import Solution

    if seconds <= 0:
        return Solution("unknown", reason="the time ran out before this exercise was tried")
    return search.solve(chosen.problem, Budget(seconds), shortest=shortest)


@click.command()
@click.argument("file")
@click.option("--problem", metavar="FILE", help="The problem that FILE proves.")
@reading_options
@proof_options
@play_option
@json_option
def replay(file: str, problem: str | None, save: str | None, as_json: bool, **values: Any) -> None:
    """Check a play or a proof, and write it in other forms.

    FILE is a saved play or a certificate or, with --problem, LRAT, DRUP, DRAT or TSTP. A TSTP
    step that cannot be redone as it is stated is a gap: the machine tries to fill it, and says so.

    \b
    Example:
      playproof catabot replay game.json --graph proof.svg
      playproof catabot replay problem.lrat --problem problem.cnf --save game.json
    """
    from playproof.catabot.followed import Followed
    from playproof.catabot.plays import follow_file, open_play
    from playproof.catabot.replaying import proof_of

    outputs = Outputs.among(values)
    check_writable(save, *outputs, inputs=[problem])
    if problem is None:
        followed = Followed(*open_play(file))
    else:
        followed = follow_file(game_in(Reading.among(values).open(problem)), file, extend=True)
    game, moves, gaps, machine_steps = followed
    note_warnings(gaps)
    outputs.check(game.kind)
    proof = proof_of(game, moves, file)
    outputs.write(proof)
    if save:
        save_play(game, proof, save)
    summary = f"Proved in {counted(proof.length, 'step')}."
    if gaps:
        summary += (
            f" The machine found {machine_steps} of them, to fill {counted(len(gaps), 'gap')}."
        )
    result = {"status": status_of(proof), "steps": proof.length, "moves": moves}
    result |= {"gaps": warnings_to_json(gaps), "machine_steps": machine_steps}
    finish(as_json, result, "" if as_json else outputs.shown(proof, summary))
