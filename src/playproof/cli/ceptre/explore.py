"""`playproof explore`."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import NoReturn

import click

from playproof.base.budget import Budget
from playproof.base.stored import Json
from playproof.base.words import counted
from playproof.base.writing import check_writable, write_file
from playproof.ceptre.analysis import exploration
from playproof.ceptre.analysis.endings import Ending
from playproof.ceptre.analysis.findings import Exploration
from playproof.ceptre.analysis.limits import DEFAULT_SECONDS, DRAWN_STATES, Number
from playproof.ceptre.analysis.strategies import by_side
from playproof.ceptre.analysis.sweeps import vary
from playproof.ceptre.analysis.tables import show_table
from playproof.ceptre.engine.interface import EngineChoice
from playproof.ceptre.printing import show_state
from playproof.ceptre.world import World
from playproof.cli.ceptre.limits import (
    engine_option,
    limit_options,
    note_unlimited,
    show_number,
    strategy_option,
    sweep_option,
    warn,
)
from playproof.cli.ceptre.options import open_world, save_moves, show_moves, trace_option
from playproof.cli.common import DONE, UNKNOWN, finish, json_option, note, progress, proof_option

_SHOWN_MOVES = 8  # the last of a play to a dead end
_SHOWN_FACTS = 24


@click.command()
@click.argument("file")
@click.option("--goal", metavar="PATTERN", help="Find a shortest play to a match, and soft-locks.")
@click.option("--odds", multiple=True, metavar="PATTERN", help="The odds that random play ends so.")
@click.option("--length", is_flag=True, help="The expected steps and payoffs of random play.")
@click.option(
    "--expect",
    multiple=True,
    metavar="PATTERN",
    help="The mean of its matches, or of 'sum N: PATTERN', when random play ends.",
)
@sweep_option
@strategy_option
@limit_options(None, DEFAULT_SECONDS)
@engine_option
@click.option("--svg", metavar="OUT", help=f"Draw the nearest {DRAWN_STATES} states.")
@click.option("--dot", metavar="OUT", help="Write them for Graphviz.")
@click.option("--save", metavar="OUT", help="Save the play to the goal, for `run --resume`.")
@click.option("--save-trap", metavar="OUT", help="Save the shortest play into a soft-lock.")
@trace_option
@proof_option
@json_option
def explore(
    file: str,
    goal: str | None,
    odds: tuple[str, ...],
    length: bool,
    expect: tuple[str, ...],
    sweep: str | None,
    strategies: tuple[tuple[str, str], ...],
    max_states: int | None,
    seconds: float,
    engine: EngineChoice,
    svg: str | None,
    dot: str | None,
    save: str | None,
    save_trap: str | None,
    trace: int,
    proof: str | None,
    as_json: bool,
) -> None:
    """Visit every reachable state: dead ends, unused rules, soft-locks, and exact odds.

    \b
    Example:
      playproof explore dinner --goal 'ending loan' --odds 'ending loan'
    """
    outputs = svg, dot, save, save_trap, proof
    if sweep is not None and any(outputs):
        raise click.UsageError("a sweep has many starts, so it writes no picture, play or proof")
    check_writable(*outputs, inputs=[file])
    by_chance = bool(odds or length or expect)
    with Budget(seconds):
        world = open_world(file, trace)
        note_unlimited(world)
        # Drawn first, since a search that does not finish uses all the time there is.
        drawn = _draw(world, goal, svg, dot, seconds) if svg or dot else None
        with progress("States") as advance:
            search = partial(
                exploration.explore,
                goal=goal,
                odds=odds,
                length=length,
                expect=expect,
                strategies=by_side(strategies),
                max_states=max_states,
                seconds=seconds,
                engine=engine,
                progress=advance,
            )
            worlds = {"": world} if sweep is None else vary(world, sweep)
            results = {value: search(variant) for value, variant in worlds.items()}
    warn(warning for each in results.values() for warning in each.warnings)
    status = DONE if all(_is_answered(each, by_chance) for each in results.values()) else UNKNOWN
    if sweep is not None:
        _finish_sweep(results, goal, by_chance, as_json, status)
    found = results[""]
    if drawn is not None and strategies:
        note("note: the picture shows every move, whatever the strategies")
    elif drawn is not None and found.states > drawn:
        note(f"note: only the nearest {drawn} states are drawn")
    _save(world, found, save, save_trap, proof)
    text = "\n".join(_tell(found, goal, "Play" if strategies else "Random play"))
    finish(as_json, _to_json(found, goal, by_chance), text, status)


def _draw(world: World, goal: str | None, svg: str | None, dot: str | None, seconds: float) -> int:
    from playproof.ceptre.analysis.drawing import state_graph

    graph = state_graph(world, goal=goal)
    if dot:
        write_file(dot, graph.to_dot())
    if svg:
        with Budget(seconds / 2):  # the rest is for the search
            write_file(svg, graph.to_svg())
    return len(graph.nodes)


def _save(
    world: World, found: Exploration, save: str | None, save_trap: str | None, proof: str | None
) -> None:
    if found.moves is not None and found.certificate is not None:
        save_moves(world, found.moves, save)
        if proof is not None:
            found.certificate.write(proof)
    elif proof or save:
        note("note: no file is written, as there is no play to a goal")
    if found.trap is not None:
        save_moves(world, found.trap, save_trap)
    elif save_trap:
        note(f"note: {save_trap} is not written, as no soft-lock was found")


def _is_answered(found: Exploration, by_chance: bool) -> bool:
    return found.complete or (found.moves is not None and (found.ends is not None or not by_chance))


def _to_json(found: Exploration, goal: str | None, by_chance: bool) -> dict[str, Json]:
    result = found.to_json()
    if goal is not None:
        result["goal"] = found.goal_json()
    if by_chance:
        result.setdefault("expected_steps", None)
    return result


def _figures(found: Exploration) -> dict[str, Number]:
    payoffs = {f"payoff of {player}": mean for player, mean in found.payoffs.items()}
    return {**found.odds, **{f"mean of {k}": mean for k, mean in found.expected.items()}, **payoffs}


def _finish_sweep(
    results: Mapping[str, Exploration],
    goal: str | None,
    by_chance: bool,
    as_json: bool,
    status: int,
) -> NoReturn:
    rows: list[dict[str, str]] = []
    for value, found in results.items():
        row = {"start": value, "states": f"{found.states:,}", "dead ends": f"{found.dead_ends:,}"}
        if found.moves is not None:
            row["moves to goal"] = str(len(found.moves))
        elif goal is not None and found.complete:
            row["moves to goal"] = "none"
        if found.stuck is not None:
            row["stuck"] = f"{found.stuck:,}"
        if found.ends is not None:
            steps = found.expected_steps
            row["steps"] = "endless" if steps is None else show_number(float(steps))
        row |= {name: show_number(float(figure)) for name, figure in _figures(found).items()}
        if found.limit:
            note(f"note: at the value {value}, {found.limit}")
        rows.append(row)
    header = list(dict.fromkeys(name for row in rows for name in row))
    table = [header, *([row.get(name, "unknown") for name in header] for row in rows)]
    result = {
        "states": sum(found.states for found in results.values()),
        "complete": all(found.complete for found in results.values()),
        "engine": next(iter(results.values())).engine,
        "sweep": [
            {"value": value, "start": value, **_to_json(found, goal, by_chance)}
            for value, found in results.items()
        ],
    }
    finish(as_json, result, show_table(table), status)


def _tell(found: Exploration, goal: str | None, play: str) -> Iterator[str]:
    so_far = "" if found.complete else " so far"
    yield f"{counted(found.states, 'state')}{so_far}, with {counted(found.dead_ends, 'dead end')}."
    if len(found.groups) > 1 or (found.groups and goal is not None):
        yield from (f"  {group.states:>7,}  {_kind(group)}" for group in found.groups)
        if others := found.dead_ends - sum(group.states for group in found.groups):
            yield f"  {others:>7,}  not grouped"
    if found.limit:
        yield f"Incomplete: {found.limit}."
    if found.unfired:
        yield f"Never fired{so_far}: {', '.join(found.unfired)}."
    if goal is not None:
        yield from _tell_goal(found, goal)
    if found.ends is not None:
        yield f"{play} ends with probability {show_number(found.ends)}."
        yield from (f"  {name}: {show_number(figure)}" for name, figure in _figures(found).items())
        if found.expected_steps is None:
            yield "It may never end, so it has no expected length."
        else:
            yield f"Its expected number of steps is {show_number(found.expected_steps)}."
    elif goal is None:
        for group in found.groups[:3]:
            last = group.moves[-_SHOWN_MOVES:]
            shown = ", ".join(last if last == group.moves else ["…", *last])
            yield f"\nA dead end after {counted(len(group.moves), 'move')}: {shown}"
            yield show_state(group.state, most=_SHOWN_FACTS)
    if found.engine_reason:
        yield f"The {found.engine} engine ran: {found.engine_reason}."


def _kind(group: Ending) -> str:
    parts = [] if group.goal is None else ["at the goal" if group.goal else "short of the goal"]
    if group.results:
        parts.append("with " + ", ".join(group.results))
    if group.payoffs:
        paid = ", ".join(f"{n} to {name}" for name, n in group.payoffs.items())
        parts.append(f"the nearest paying {paid}" if group.mixed else f"paying {paid}")
    return "; ".join(parts) or "with no result"


def _tell_goal(found: Exploration, goal: str) -> Iterator[str]:
    if found.moves is None and found.complete:
        yield f"No play reaches `{goal}`. This rests on the search; `prove` gives a certificate."
    elif found.moves is None:
        yield f"Whether a play reaches `{goal}` is unknown."
    else:
        yield f"A shortest play to `{goal}`:\n{show_moves(found.moves)}"
        if found.stuck is None:
            yield "Soft-locks are known only once every state is visited; raise --max-states."
        elif not found.stuck:
            yield f"No soft-lock: `{goal}` stays within reach until it is reached."
        else:
            yield f"Soft-locks: `{goal}` is out of reach from {found.stuck:,} of the states."
        for trap in found.traps:
            yield f"`{trap.move}` throws it away in this play:\n{show_moves(trap.moves)}"
