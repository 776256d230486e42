"""`playproof catabot from-sweeper` and `from-rules`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from playproof.base.errors import InvalidCertificate
from playproof.base.stored import Json
from playproof.base.words import counted
from playproof.base.writing import check_writable, write_file
from playproof.cli.catabot.inputs import options, seconds_option
from playproof.cli.common import DONE, REFUTED, finish, json_option, note, progress, proof_option
from playproof.cli.sweeper import options as boards

if TYPE_CHECKING:
    from playproof.bridges.answers import Answer
    from playproof.logic.cnf import Cnf

_SECONDS = 60.0

crossing_options = options(
    click.option("--out", metavar="OUT.cnf", help="Write the problem as DIMACS."),
    click.option("--answer", metavar="FILE", help="Bring back a play of that problem, or a model."),
    click.option("--solve", is_flag=True, help="Let the machine answer instead."),
    proof_option,
    seconds_option,
    json_option,
)


def _check_wishes(
    file: str, out: str | None, answer: str | None, solve: bool, *files: str | None
) -> None:
    if not (out or answer or solve):
        raise click.UsageError("give --out to write the problem, or --answer or --solve")
    if answer and solve:
        raise click.UsageError("give --answer or --solve, not both")
    if any(files) and not (answer or solve):
        raise click.UsageError("there is nothing to write down without --answer or --solve")
    check_writable(out, *files, inputs=[file])


def _publish(cnf: Cnf, claim: str, out: str | None) -> tuple[dict[str, Json], list[str]]:
    """Write the problem, and describe it for scripts and for people."""
    atoms = max(abs(literal) for clause in cnf.clauses for literal in clause)
    result = {"claim": claim, "atoms": atoms, "clauses": len(cnf.clauses)}
    if not out:
        return result, []
    write_file(out, f"c A refutation shows that {' '.join(claim.split())}.\n{cnf.to_dimacs()}")
    size = f"{counted(len(cnf.clauses), 'clause')} over {counted(atoms, 'atom')}"
    return result, [f"Wrote {out}: {size}. A win shows that {claim}."]


def _answer(cnf: Cnf, file: str | None, seconds: float, *, with_play: bool) -> Answer:
    """From the file, or else from the machine. A play takes far longer to find than a verdict."""
    from playproof.base.budget import Budget
    from playproof.bridges.answers import Answer, read_answer
    from playproof.catabot.propositional.proof import mating
    from playproof.solvers.refutation import decide, find_model

    if file:
        return read_answer(cnf, file)
    with progress(f"Searching, for up to {seconds:g} s"):
        if not with_play:
            return Answer(find_model(cnf.clauses, Budget(seconds)), [])
        model, refutation = decide(cnf.clauses, Budget(seconds))
    return Answer(model, list(map(mating, refutation)))


@click.command("from-sweeper")
@boards.board_argument
@click.option("--cell", type=boards.CELL, required=True, help="The row and column, from 0.")
@boards.mines_option
@boards.start_option
@crossing_options
def from_sweeper(
    file: str,
    cell: tuple[int, int],
    mines: int | None,
    start: tuple[int, int] | None,
    out: str | None,
    answer: str | None,
    solve: bool,
    proof: str | None,
    seconds: float | None,
    as_json: bool,
) -> None:
    """Turn a sweeper deduction into a level, and the winning play into its certificate.

    The status is 1 if the cell is not forced.

    \b
    Example:
      playproof catabot from-sweeper board.txt --cell 2,3 --out level.cnf
      playproof catabot play level.cnf --lrat win.lrat
      playproof catabot from-sweeper board.txt --cell 2,3 --answer win.lrat --proof cell.json
    """
    from playproof import bridges, sweeper

    _check_wishes(file, out, answer, solve, proof)
    position, seconds = boards.load_position(file, mines, start), seconds or _SECONDS
    with progress("Finding the clues that matter"):
        level = bridges.from_sweeper(position, cell, seconds=seconds)
    if level is None:
        if proof and (both := sweeper.ambiguity(position, cell, seconds=seconds)):
            both.certificate().write(proof)
        name = position.grid.name(position.grid.tile(cell))
        finish(as_json, {"forced": None}, f"{name} is not forced, so there is no level.", REFUTED)
    result, lines = _publish(level.cnf, level.claim, out)
    if answer or solve:
        found = _answer(level.cnf, answer, seconds, with_play=True)
        if found.model is not None:
            raise InvalidCertificate(f"{answer} claims a model, but this level has none")
        certificate = level.certificate(found.moves)
        if proof:
            certificate.write(proof)
        result["steps"] = len(found.moves)
        lines.append(f"Proved in {counted(len(found.moves), 'step')}: {level.claim}.")
    finish(as_json, {"forced": level.colour, **result}, "\n".join(lines))


@click.command("from-rules")
@click.argument("file")
@click.option("--never", metavar="PATTERN", required=True, help="What no state may match.")
@click.option(
    "--depth", type=click.IntRange(min=0), metavar="K", required=True, help="Steps; links count."
)
@click.option("--trace", default=1, metavar="N", help="Start from the program's Nth #trace.")
@click.option(
    "--budget", type=click.IntRange(min=1), metavar="N", help="For grounding. [default: 5000000]"
)
@click.option("--save", metavar="OUT", help="Save a counterexample, for `run --resume`.")
@crossing_options
def from_rules(
    file: str,
    never: str,
    depth: int,
    trace: int,
    budget: int | None,
    save: str | None,
    out: str | None,
    answer: str | None,
    solve: bool,
    proof: str | None,
    seconds: float | None,
    as_json: bool,
) -> None:
    """Turn "no play of up to K steps reaches this" into a problem, and a model into such a play.

    With --answer or --solve, the status is 1 for a counterexample.

    \b
    Example:
      playproof catabot from-rules skirmish --never 'dead P' --depth 4 --out calm.cnf
      playproof catabot solve calm.cnf --lrat win.lrat
      playproof catabot from-rules skirmish --never 'dead P' --depth 4 --answer win.lrat
      playproof catabot from-rules skirmish --never 'health P 4' --depth 4 --solve
    """
    from playproof import catabot
    from playproof.bridges.rules import problem as rules
    from playproof.cli.ceptre.options import open_world, save_moves, show_moves

    _check_wishes(file, out, answer, solve, proof, save)
    world, seconds = open_world(file, trace), seconds or _SECONDS
    if (limit := world.setting.trace.limit) is not None and limit < depth:
        note(f"note: plays of up to {counted(depth, 'step')} count, whatever the #trace's limit")
    with progress("Grounding"):
        problem = rules.from_rules(
            world, never, depth, budget=budget or rules.DEFAULT_BUDGET, seconds=seconds
        )
    result, lines = _publish(problem.cnf, problem.claim, out)
    result["settled"] = problem.settled
    if not (answer or solve):
        if problem.settled is not None:
            truth = "true" if problem.settled else "false"
            lines.append(f"Grounding alone shows that to be {truth}, so the problem is trivial.")
        finish(as_json, result, "\n".join(lines))
    found = _answer(problem.cnf, answer, seconds, with_play=bool(proof))
    if found.model is None:
        if proof:
            game = catabot.game_of(problem.cnf)
            game.proof(catabot.replay(game, found.moves)).certificate().write(proof)
        how = (
            f"in {counted(len(found.moves), 'step')}"
            if found.moves
            else "by a SAT solver, unchecked"
        )
        lines += [f"Proved {how}: {problem.claim}.", problem.caveat]
        finish(as_json, {**result, "verdict": "proved"}, "\n".join(lines), DONE)
    play = problem.counterexample(found.model)
    if proof:
        play.certificate.write(proof)
    save_moves(world, play.moves, save)
    lines += [f"A play of {counted(play.steps, 'step')} reaches `{never}`:", show_moves(play.moves)]
    result |= {"verdict": "violated", "moves": play.moves}
    finish(as_json, result, "\n".join(lines), REFUTED)
