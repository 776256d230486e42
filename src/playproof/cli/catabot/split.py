"""`playproof catabot split` and `join`."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from playproof.base.budget import Budget
from playproof.base.errors import LimitReached, PlayproofError
from playproof.base.words import counted
from playproof.base.writing import check_writable
from playproof.cli.catabot.inputs import (
    Reading,
    game_in,
    note_warnings,
    reading_options,
    seconds_option,
)
from playproof.cli.catabot.outputs import (
    Outputs,
    finish_unproved,
    proof_options,
    result_of,
    summary_of,
)
from playproof.cli.catabot.searching import Search, search_options
from playproof.cli.common import finish, json_option, progress, proof_option

if TYPE_CHECKING:
    from playproof.catabot.followed import Followed

_SECONDS = 60.0
_STORED_PROOF = re.compile(r'\s*\{.*?"format"\s*:\s*"playproof-(?:certificate|play)"', re.S)
_METHODS = {
    "cases": "by cases, which owe nothing to a machine's proof",
    "lemmas": "by lemmas",
    "open": "as an open problem, since no proof was found and cut in time",
}


def _proof_in(file: str, problem: str | None, reading: Reading) -> Followed | None:
    """The winning play in a file that holds a proof, or None if it holds a problem."""
    from playproof.base.source import Source
    from playproof.catabot.followed import Followed
    from playproof.catabot.plays import follow_file, open_play
    from playproof.catabot.replaying import won_state

    if problem is not None:
        followed = follow_file(game_in(reading.open(problem)), file, extend=True)
        note_warnings(followed.gaps)
        return followed
    if not (os.path.isfile(file) and _STORED_PROOF.match(Source.read(file).text)):
        return None
    game, moves = open_play(file)
    won_state(game, moves, file)
    return Followed(game, moves)


def _check_folder(path: str) -> None:
    """Fail now, before the work starts, if the folder could not be made or written in."""
    nearest = next(each for each in (Path(path), *Path(path).absolute().parents) if each.exists())
    if not nearest.is_dir():
        raise PlayproofError(f"cannot make the folder {path}: {nearest} is a file")
    check_writable(nearest / "split.json")


@click.command()
@click.argument("file")
@click.option("--out", metavar="DIR", required=True, help="The folder for the levels.")
@click.option(
    "--method",
    type=click.Choice(["auto", "cases", "lemmas"]),
    default="auto",
    show_default=True,
    help="By cases, by lemmas cut from a machine's proof, or by whichever makes fewer levels.",
)
@click.option("--lemmas", metavar="FILE", help="Your own lemmas, as DIMACS clauses.")
@click.option("--problem", metavar="FILE", help="The problem, where FILE is a proof of it.")
@seconds_option
@search_options
@reading_options
@proof_option
@json_option
def split(
    file: str,
    out: str,
    method: str,
    lemmas: str | None,
    problem: str | None,
    seconds: float | None,
    proof: str | None,
    as_json: bool,
    **values: Any,
) -> None:
    """Cut a problem into small levels that hide their source.

    Hand out the levels, and keep DIR/split.json, which holds the problem. A satisfiable problem
    gives its model instead. One that the machine cannot prove stays open: its levels are for
    breeding useful catabots, and `--with DIR` goes on from their plays.

    FILE may also be any proof that `replay` reads, which is then cut into levels.

    \b
    Example:
      playproof catabot split problem.cnf --out levels
      playproof catabot play levels
      playproof catabot join levels --lrat problem.lrat
    """
    from playproof.base.source import Source
    from playproof.catabot import splitting
    from playproof.catabot.folders import write_levels
    from playproof.catabot.records import Solution
    from playproof.logic.dimacs import parse_dimacs

    search, reading = Search.among(values), Reading.among(values)
    check_writable(proof, inputs=[problem or file])
    _check_folder(out)
    try:
        with Budget(seconds or _SECONDS) as budget:
            followed = _proof_in(file, problem, reading)
            found = None if followed else reading.problem(file)
            clauses = parse_dimacs(Source.read(lemmas)).clauses if lemmas else ()
        with progress("Splitting"):
            effort = search.effort(budget)
            if found is not None:
                whole = splitting.cut(found, method, clauses, effort, search.plays)
            elif lemmas or search.plays or method == "cases":
                raise PlayproofError("a proof is cut as it is, without --lemmas, --with or cases")
            elif followed is not None:
                whole = splitting.cut_proof(followed.game, followed.moves, effort)
    except LimitReached as error:
        finish_unproved(Solution("unknown", reason=str(error)), None, as_json, levels=[])
    if isinstance(whole, Solution) and whole.proof is not None:
        if proof:
            whole.proof.certificate().write(proof)
        text = f"{summary_of(whole, shortest=False)} No level is needed."
        finish(as_json, {**result_of(whole), "levels": []}, text)
    if isinstance(whole, Solution):
        write_levels(out, ())
        finish_unproved(whole, proof, as_json, levels=[])
    write_levels(out, whole.levels, whole)
    names = [level.name for level in whole.levels]
    doubtful = [level.name for level in whole.levels if not level.confirmed]
    how = _METHODS.get(whole.method, f"by {whole.method}")
    text = f"Split {how}: {counted(len(names), 'level')} in {out}."
    if doubtful:
        text += f"\nNot known to be winnable, and may be skipped: {', '.join(doubtful)}."
    if whole.method == "open":
        text += f"\nPlay them, and then give `--with {out}` to `solve` or `split`."
    result = {"status": "open", "method": whole.method, "levels": names, "unconfirmed": doubtful}
    finish(as_json, result, text)


@click.command()
@click.argument("folder", metavar="DIR")
@click.option("--fill", is_flag=True, help="Use the machine's play where a level has none.")
@proof_options
@json_option
def join(folder: str, fill: bool, as_json: bool, **values: Any) -> None:
    """Assemble the plays of a split's levels into one proof.

    The play of level NAME is DIR/NAME with .lrat, .drup, .tstp, .play.json or .proof.json.

    \b
    Example:
      playproof catabot join levels --lrat problem.lrat
    """
    from playproof.catabot import splitting
    from playproof.catabot.folders import plays_in, read_split

    whole, outputs = read_split(folder), Outputs.among(values)
    outputs.check(whole.game)
    check_writable(*outputs)
    with progress("Joining"):
        followed = plays_in(folder, whole)
        plays = {name: play.moves for name, play in followed.items()}
        unplayed = [level for level in whole.levels if level.name not in plays]
        filled = {level.name: level.solution for level in unplayed if fill and level.confirmed}
        proof = splitting.join(whole, {**plays, **filled})
    outputs.write(proof)
    summary = f"Proved in {counted(proof.length, 'step')}."
    if filled:
        summary += f" The machine played {len(filled)} of the {len(whole.levels)} levels."
    note_warnings([gap for play in followed.values() for gap in play.gaps])
    if added := sum(play.machine_steps for play in followed.values()):
        summary += f" The machine added {counted(added, 'step')} to fill gaps in the plays."
    result = {"status": "proved", "steps": proof.length, "filled": list(filled)}
    result["machine_steps"] = added
    finish(as_json, result, "" if as_json else outputs.shown(proof, summary))
