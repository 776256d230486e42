"""`playproof sweeper solve`, `why` and `grade`."""

import sys
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

import click

from playproof import sweeper
from playproof.base.errors import LimitReached
from playproof.base.stored import Json
from playproof.base.words import counted, listed
from playproof.base.writing import check_writable
from playproof.cli.common import DONE, REFUTED, finish, json_option, note, proof_option
from playproof.cli.sweeper import options
from playproof.sweeper.grid import Cell

if TYPE_CHECKING:
    from fractions import Fraction

    from playproof.sweeper import Deductions, Explanation, Position

_SECONDS = 60


@click.command()
@options.board_argument
@options.load_option
@options.mines_option
@options.start_option
@options.tier_option("complete", "The strongest logic to use.")
@click.option(
    "--method",
    type=click.Choice(["auto", "sat", "ilp"]),
    default="auto",
    show_default=True,
    help="How the complete tier works: SAT, 0-1 integer programming, or whatever is quickest.",
)
@click.option("--probabilities", is_flag=True, help="Also give each cell's exact chance of a mine.")
@click.option("--brief", is_flag=True, help="Leave out the explanations.")
@options.timed(_SECONDS)
@proof_option
@json_option
def solve(
    file: str,
    mines: int | None,
    start: Cell | None,
    tier: str,
    method: str,
    probabilities: bool,
    brief: bool,
    proof: str | None,
    as_json: bool,
) -> None:
    """Find and explain every cell that the visible clues settle.

    \b
    Example:
      echo "2 A C / x B 2" | playproof sweeper solve - --tier linear
    """
    check_writable(proof, inputs=[file])
    position = options.load_position(file, mines, start)
    found = sweeper.solve(position, tier=tier, method=method)
    odds = sweeper.probabilities(position) if probabilities else {}
    if odds is None and not found.contradictory:
        found = sweeper.solve(position)
    if proof:
        found.certificate().write(proof)
    steps = [] if brief else _explanations(found)
    result: dict[str, Json] = {
        "tier": found.tier,
        "contradictory": found.contradictory,
        "forced": found.forced,
        "excluded": found.excluded,
        "steps": [step.to_json(position.grid) for step in steps],
    }
    if probabilities:
        sys.set_int_max_str_digits(0)  # exact odds on a large board run to thousands of digits
        result["probabilities"] = [[*cell, str(chance)] for cell, chance in (odds or {}).items()]
    lines = _numbered(steps, position)
    if found.contradictory:
        lines += _clash(position, result)
    else:
        lines += [*_summary(found), *_odds_table(position, odds or {})]
    if not as_json:
        _show_if_time_allows(position)
    finish(as_json, result, "\n".join(["", *lines]), REFUTED if found.contradictory else DONE)


def _show_if_time_allows(position: "Position") -> None:
    """An answer that was found in time is still printed if explaining it used up the rest."""
    with suppress(LimitReached):
        options.show(position)


def _explanations(found: "Deductions") -> list["Explanation"]:
    try:
        return found.explanations
    except LimitReached as error:
        note(f"note: the answer is known, but not explained: {error}")
        return []


def _numbered(
    steps: Iterable["Explanation"], position: "Position | None" = None, *, brief: bool = False
) -> list[str]:
    """Letters from the user's own file need no legend."""
    own, lines = set(position.letters.values()) if position else set(), []
    for number, step in enumerate(steps, 1):
        legend = not own.issuperset(step.letters.values())
        lines.append(f"{number}. [{step.tier}] {step.sentence(legend=legend)}")
        if not brief:
            lines += [f"   {line}" for line in step.readings()]
    return lines


def _clash(position: "Position", result: dict[str, Json]) -> list[str]:
    try:
        clues = sweeper.clash(position)
    except LimitReached as error:
        return [f"There is no solution. A minimal set of clashing clues is not known: {error}."]
    result["clash"] = [clue.to_json(position.grid) for clue in clues]
    facts = [f"  {clue['text']}" for clue in result["clash"]]
    return ["There is no solution. These clues clash, and none of them can be left out:", *facts]


def _summary(found: "Deductions") -> list[str]:
    if not (found.forced or found.excluded):
        return [f"Nothing follows at the {found.tier} tier."]
    cells: dict[str, list[str]] = {}
    for prefix, entries in (("", found.forced), ("not ", found.excluded)):
        for row, column, colour in entries:
            cells.setdefault(prefix + colour, []).append(f"({row},{column})")
    return [f"{verdict}: {' '.join(names)}" for verdict, names in sorted(cells.items())]


def _odds_table(position: "Position", odds: dict[Cell, "Fraction"]) -> list[str]:
    if not odds:
        return []
    grid = position.grid
    lines = [
        "",
        "Chance of a mine, in percent:",
        "    " + "".join(f"{c:>4}" for c in range(grid.width)),
    ]
    for row in range(grid.height):
        cells = (_percent(odds.get((row, column))) for column in range(grid.width))
        lines.append(f"{row:>4}" + "".join(f"{cell:>4}" for cell in cells))
    safest = min(odds, key=odds.__getitem__)
    return [*lines, "The safest cell is ({},{}), at {}.".format(*safest, odds[safest])]


def _percent(chance: "Fraction | None") -> str:
    """Only what is certain shows as 0 or 100."""
    if chance is None:
        return "."
    return str(100 * chance if chance in (0, 1) else min(max(round(100 * chance), 1), 99))


@click.command()
@options.board_argument
@options.load_option
@click.argument("cell", type=options.CELL, metavar="R,C")
@options.mines_option
@options.start_option
@options.timed(_SECONDS)
@proof_option
@json_option
def why(
    file: str,
    cell: Cell,
    mines: int | None,
    start: Cell | None,
    proof: str | None,
    as_json: bool,
) -> None:
    """Show why one cell is forced, or two solutions that differ on it.

    \b
    Example:
      echo "2 A C / x B 2" | playproof sweeper why - 0,1
    """
    check_writable(proof, inputs=[file])
    position = options.load_position(file, mines, start)
    grid = position.grid
    name = grid.name(tile := position.open_tile(cell))
    if open_cell := sweeper.ambiguity(position, cell):
        if proof:
            open_cell.certificate().write(proof)
        both = open_cell.first, open_cell.second
        rows = [[[t["colour"] for t in row] for row in sweeper.view_of(s)["tiles"]] for s in both]
        parts = (
            f"It can be {grid.phrase(s.candidates[tile])}:\n{sweeper.to_text(s)}" for s in both
        )
        text = "\n\n".join([f"{name} is not forced.", *parts])
        finish(as_json, {"contradictory": False, "forced": None, "solutions": rows}, text)
    found = sweeper.solve(position)
    if proof:
        found.certificate().write(proof)
    result: dict[str, Json] = {"contradictory": found.contradictory, "forced": None}
    if found.contradictory:
        text = "\n".join(_clash(position, result))
        finish(as_json, result, text, REFUTED)
    steps = found.reasons(cell)
    result["forced"] = steps[-1].left[cell][0]
    result["steps"] = [step.to_json(grid) for step in steps]
    if not as_json:
        options.show(position, steps[-1])
    finish(as_json, result, "\n".join(["", *_numbered(steps, position)]))


@click.command()
@options.board_argument
@options.load_option
@options.mines_option
@options.start_option
@click.option("--brief", is_flag=True, help="Give each hard step in one sentence only.")
@options.timed(_SECONDS)
@proof_option
@json_option
def grade(
    file: str,
    mines: int | None,
    start: Cell | None,
    brief: bool,
    proof: str | None,
    as_json: bool,
) -> None:
    """Find the lowest tiers that solve a board, the steps that need them, and its difficulty.

    A classic layout with no start is played from its first 0. A position with unknown cells is
    graded as a paper puzzle, in which nothing is uncovered.

    \b
    Example:
      playproof sweeper generate --size 9x9 --mines 15 --tier lp --out board.txt
      playproof sweeper grade board.txt
    """
    check_writable(proof, inputs=[file])
    puzzle = options.load(file)
    if isinstance(puzzle, sweeper.Position):
        puzzle = options.with_total(puzzle, mines)
    elif mines not in (None, len(puzzle.mines)):
        raise click.UsageError(f"this board has {counted(len(puzzle.mines), 'mine')}, not {mines}")
    if start is not None or options.is_whole(puzzle):
        puzzle = options.as_board(puzzle, start)
        start = puzzle.start
    found = sweeper.grade(puzzle)
    if proof:
        found.certificate().write(proof)
    grid = puzzle.grid
    result: dict[str, Json] = {
        "grade": found.tiers,
        "solvable": bool(found.tiers),
        "contradictory": found.contradictory,
        "start": start,
        "difficulty": found.difficulty,
        "steps": {t: [step.to_json(grid) for step in steps] for t, steps in found.steps.items()},
    }
    origin = " from ({},{})".format(*start) if start else ""
    if found.contradictory:
        finish(as_json, result, "There is no solution; `solve` shows the clash.", REFUTED)
    if found.stuck:
        result["stuck"] = sweeper.dumps(found.stuck).decode()
        text = f"No tier solves it{origin}. A guess is needed here:\n{sweeper.to_text(found.stuck)}"
        finish(as_json, result, text)
    lines = [f"Grade{origin}: {listed(found.tiers, 'or')}", f"Difficulty: {found.difficulty}"]
    for tier, steps in found.steps.items():
        if tally := Counter(step.tier for step in steps):
            kinds = listed(f"{count} at {name}" for name, count in tally.items())
            lines += ["", f"Steps above basic when playing at {tier}: {kinds}"]
            lines += _numbered(steps, brief=brief)
    finish(as_json, result, "\n".join(lines))
