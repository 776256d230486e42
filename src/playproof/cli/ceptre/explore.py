"""`playproof explore`."""

from collections.abc import Iterator
from fractions import Fraction

import click

from playproof.base.words import counted
from playproof.base.writing import write_file
from playproof.ceptre.analysis import exploration
from playproof.ceptre.screen import show_state
from playproof.cli.ceptre.limits import limit_options
from playproof.cli.ceptre.options import (
    open_world,
    save_moves,
    show_moves,
    trace_option,
)
from playproof.cli.common import (
    DONE,
    UNKNOWN,
    finish,
    json_option,
    note,
    progress,
    proof_option,
)

_SHOWN = 8  # moves to one dead end


@click.command()
@click.argument("file")
@click.option("--goal", metavar="PATTERN", help="Find a shortest play to a matching state.")
@click.option("--odds", multiple=True, metavar="PATTERN", help="The odds that random play ends so.")
@limit_options(exploration.DEFAULT_STATES, exploration.DEFAULT_SECONDS)
@click.option("--svg", metavar="OUT", help=f"Draw the nearest {exploration.DRAWN_STATES} states.")
@click.option("--dot", metavar="OUT", help="Write them for Graphviz.")
@click.option("--save", metavar="OUT", help="Save the play to the goal, for `run --resume`.")
@trace_option
@proof_option
@json_option
def explore(
    file: str,
    goal: str | None,
    odds: tuple[str, ...],
    max_states: int,
    seconds: float,
    svg: str | None,
    dot: str | None,
    save: str | None,
    trace: int,
    proof: str | None,
    as_json: bool,
) -> None:
    """Visit every reachable state: dead ends, unused rules, a way to a goal, and exact odds.

    \b
    Example:
      playproof explore dinner --goal 'ending loan' --odds 'ending loan'
    """
    world = open_world(file, trace)
    if world.setting.trace.limit is not None:
        note("note: plays of every length are explored, whatever the #trace's limit")
    with progress("States") as advance:
        found = exploration.explore(
            world, goal=goal, odds=odds, max_states=max_states, seconds=seconds, progress=advance
        )
    if svg or dot:
        graph = exploration.state_graph(world, goal=goal)
        if found.states > len(graph.nodes):
            note(f"note: only the nearest {len(graph.nodes)} states are drawn")
        for path, write in ((svg, graph.to_svg), (dot, graph.to_dot)):
            if path:
                write_file(path, write())
    result = found.to_json()
    if goal is not None:
        unreached = False if found.complete else None
        result["goal"] = {"reachable": found.moves is not None or unreached, "moves": found.moves}
    if found.moves is not None and found.certificate is not None:
        save_moves(world, found.moves, save)
        if proof is not None:
            found.certificate.write(proof)
    elif proof or save:
        note("note: no file is written, as there is no play to a goal")
    answered = found.complete or (found.moves is not None and (not odds or bool(found.odds)))
    finish(as_json, result, "\n".join(_tell(found, goal)), DONE if answered else UNKNOWN)


def _tell(found: exploration.Exploration, goal: str | None) -> Iterator[str]:
    so_far = "" if found.complete else " so far"
    yield f"{counted(found.states, 'state')}{so_far}, with {counted(found.dead_ends, 'dead end')}."
    if found.limit:
        yield f"Incomplete: {found.limit}."
    if found.unfired:
        yield f"Never fired{so_far}: {', '.join(found.unfired)}."
    if found.moves is not None:
        yield f"A shortest play to `{goal}`:\n{show_moves(found.moves)}"
    elif goal is not None and found.complete:
        yield f"No play reaches `{goal}`. This rests on the search; `prove` gives a certificate."
    elif goal is not None:
        yield f"Whether a play reaches `{goal}` is unknown."
    if found.ends is not None:
        yield f"Random play ends with probability {_number(found.ends)}."
        yield from (f"  {pattern}: {_number(odds)}" for pattern, odds in found.odds.items())
    elif goal is None:
        for moves, state in found.endings:
            last = ", ".join(["…"] * (len(moves) > _SHOWN) + moves[-_SHOWN:])
            yield f"\nA dead end after {counted(len(moves), 'move')}: {last}"
            yield show_state(state, most=24)


def _number(odds: Fraction | float) -> str:
    short = isinstance(odds, Fraction) and 1 < odds.denominator < 10**12
    return f"{float(odds):.6g}" + (f" = {odds}" if short else "")
