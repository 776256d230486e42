"""`playproof solve` and `tune`."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import islice
from typing import NoReturn

import click

from playproof.base.budget import Budget
from playproof.base.errors import IllegalMove, LimitReached, PlayproofError
from playproof.base.stored import Json, read_json
from playproof.base.words import counted, listed
from playproof.base.writing import check_writable
from playproof.ceptre.analysis import solution, tuning
from playproof.ceptre.analysis.advice import Mistake
from playproof.ceptre.analysis.limits import DEFAULT_SECONDS, DEFAULT_STATES, TooManyStates
from playproof.ceptre.analysis.solution import Solution
from playproof.ceptre.analysis.strategies import by_side
from playproof.ceptre.analysis.sweeps import vary
from playproof.ceptre.analysis.tables import show_table
from playproof.ceptre.engine.interface import EngineChoice
from playproof.ceptre.kernel.labels import apply_move
from playproof.ceptre.kernel.runs import open_run
from playproof.ceptre.session import Session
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
from playproof.cli.ceptre.options import open_world, trace_option
from playproof.cli.common import (
    DONE,
    UNKNOWN,
    finish,
    json_option,
    note,
    progress,
    proof_option,
    seed_option,
)
from playproof.proof.certificate import FORMAT as CERTIFICATE_FORMAT
from playproof.proof.certificate import Certificate

for_option = click.option(
    "--for", "player", metavar="PLAYER", help="Whose value to give. [default: the first player]"
)

_SHOWN = 20  # first moves, or turns of a strategy


@click.command()
@click.argument("file")
@for_option
@click.option("--goal", metavar="PATTERN", help="Play to end in a match, not for the payoffs.")
@strategy_option
@sweep_option
@click.option("--review", metavar="PLAY", help="Find the mistakes in a saved or certified play.")
@limit_options(DEFAULT_STATES, DEFAULT_SECONDS)
@engine_option
@trace_option
@proof_option
@json_option
def solve(
    file: str,
    player: str | None,
    goal: str | None,
    strategies: tuple[tuple[str, str], ...],
    sweep: str | None,
    review: str | None,
    max_states: int,
    seconds: float,
    engine: EngineChoice,
    trace: int,
    proof: str | None,
    as_json: bool,
) -> None:
    """Find a game's value under best play, and the best moves.

    The value is a player's expected payoff less their opponent's. A side with a --strategy keeps to
    it, and the others play their best.

    \b
    Example:
      playproof solve dinner --goal 'ending loan' --proof value.json
    """
    if sweep is not None and (proof or review):
        raise click.UsageError("a sweep has many starts, so it takes no --proof or --review")
    check_writable(proof, inputs=[file])
    with Budget(seconds):
        world = open_world(file, trace)
        note_unlimited(world)
        played = None if review is None else _read_play(review, world)
        ask = partial(
            solution.solve,
            player=player,
            goal=goal,
            strategies=by_side(strategies),
            max_states=max_states,
            seconds=seconds,
            engine=engine,
        )
        if sweep is not None:
            _finish_sweep(vary(world, sweep), ask, as_json)
        try:
            with progress("States") as advance:
                solved = ask(world, progress=advance)
        except LimitReached as error:
            finish(as_json, _unknown(error), "\n".join(_tell_unknown(error)), UNKNOWN)
        warn(solved.warnings)
        result = solved.to_json()
        lines = [*_tell(solved, goal, dict(strategies), bool(world.setting.program.secrets))]
        if played is not None:
            mistakes = solved.mistakes(played)
            result["mistakes"] = [_mistake_json(mistake) for mistake in mistakes]
            lines += map(_tell_mistake, mistakes) if mistakes else ["The play has no mistake."]
        remark, result["certified"] = _certify(solved, proof)
    if as_json and proof and not result["certified"]:
        note(f"note: {remark}")
    finish(as_json, result, "\n".join([*lines, remark]))


def _read_play(path: str, world: World) -> list[str]:
    """The moves of a saved play or of a play's certificate. They must be legal in this world."""
    if read_json(path)["format"].text() == CERTIFICATE_FORMAT:
        moves = open_run(Certificate.read(path))[1]
    else:
        moves = Session.resume(path).history
    position = world.setting.start()
    for number, move in enumerate(moves, 1):
        try:
            apply_move(position, move)
        except IllegalMove as error:
            raise PlayproofError(f"move {number} of {path} is not legal here: {error}") from None
    return moves


def _unknown(error: LimitReached) -> dict[str, Json]:
    result: dict[str, Json] = {"value": None, "states": None, "best": None, "error": str(error)}
    if isinstance(error, TooManyStates):
        result.update(states=error.states, engine=error.engine)
    return result


def _tell_unknown(error: LimitReached) -> Iterator[str]:
    yield f"The value is unknown: {error}."
    if isinstance(error, TooManyStates):
        yield _tell_search(error)
    yield "`simulate` with `mcts` can still play the game."


def _tell_search(search: Solution | TooManyStates) -> str:
    why = f" ({search.engine_reason})" if search.engine_reason else ""
    return f"The {search.engine} engine searched {counted(search.states, 'state')}{why}."


def _certify(solved: Solution, proof: str | None) -> tuple[str, bool]:
    """What to say about the certificate, and whether one was written."""
    reason = solved.uncertified
    if not reason and proof is None:
        return "--proof writes a certificate of this value, for `verify`.", False
    if not reason and proof is not None:
        try:
            solved.certificate().write(proof)
            return (
                f"`playproof verify {proof}` checks this value, and states its error bound.",
                True,
            )
        except LimitReached as error:
            reason = str(error)
    unwritten = f" {proof} is not written." if proof else ""
    return f"This answer is not checked: {reason}.{unwritten}", False


def _tell(
    solved: Solution, goal: str | None, strategies: Mapping[str, str], has_secrets: bool
) -> Iterator[str]:
    what = "the value" if goal is None else f"the chance of `{goal}`"
    keeping = listed(f"`{side}` keeps to `{how}`" for side, how in strategies.items())
    given = f", if {keeping}" if strategies else ""
    yield f"Under best play {what} for {solved.player} is {show_number(solved.value)}{given}."
    yield _tell_search(solved)
    yield from _tell_strategy(solved) if has_secrets else _tell_first_moves(solved)
    for player, rules in solved.never_needed.items():
        if rules:
            yield f"Best play by {player} can do without: {_names(rules)}."
    for player, rules in solved.always_enough.items():
        if rules:
            yield f"Always good enough for {player}, wherever it is offered: {_names(rules)}."


def _names(rules: list[str]) -> str:
    return ", ".join(f"`{rule}`" for rule in rules)


def _tell_first_moves(solved: Solution) -> Iterator[str]:
    moves = solved.advise().moves
    if not any(move.best for move in moves):
        return
    shown = sorted(moves, key=lambda move: not move.best)[:_SHOWN]
    rows = [["first move", "by", "value", ""]]
    for move in shown:
        value = "unknown" if move.value is None else show_number(move.value)
        rows.append([move.label, move.player or "chance", value, "best" if move.best else ""])
    yield f"\n{show_table(rows)}"
    yield f"… and {len(moves) - len(shown):,} more\n" if len(moves) > len(shown) else ""


def _tell_strategy(solved: Solution) -> Iterator[str]:
    decisions = (each for each in solved.decisions() if len(each.odds) > 1)
    for player, seen, _, odds in islice(decisions, _SHOWN):
        taken = {label: share for label, share in odds.items() if share}
        plays = ", ".join(f"{label} ({float(share):.1%})" for label, share in taken.items())
        when = f"after {', '.join(seen)}" if seen else "at the start"
        yield f"  {player}, {when}:\n      {plays if len(taken) > 1 else min(taken)}"
    if more := sum(1 for _ in decisions):
        yield f"  … and {more:,} more turns, which --json lists"


def _first_few(labels: list[str]) -> str:
    return ", ".join(labels if len(labels) <= 3 else [*labels[:3], "…"])


def _mistake_json(mistake: Mistake) -> Json:
    return {**mistake._asdict(), "before": float(mistake.before), "after": float(mistake.after)}


def _tell_mistake(mistake: Mistake) -> str:
    before, after = (show_number(float(value)) for value in (mistake.before, mistake.after))
    return (
        f"Move {mistake.number}, `{mistake.label}` by {mistake.player}, took the value from "
        f"{before} to {after}. Best was {listed((f'`{label}`' for label in mistake.best), 'or')}."
    )


def _finish_sweep(
    worlds: Mapping[str, World], ask: Callable[[World], Solution], as_json: bool
) -> NoReturn:
    rows, results = [["start", "value", "states", "best first moves"]], []
    warnings: list[str] = []
    with progress("Solving", len(worlds)) as advance:
        for start, world in worlds.items():
            try:
                solved = ask(world)
                results.append({"start": start, **solved.to_json()})
            except LimitReached as error:
                results.append({"start": start, **_unknown(error)})
                rows.append([start, "unknown", "", str(error)])
            else:
                value = show_number(float(solved.value))
                rows.append([start, value, f"{solved.states:,}", _first_few(solved.best or [])])
                warnings += solved.warnings
            advance(1)
    warn(warnings)
    only = results[0] if len(results) == 1 else {"value": None, "engine": results[0].get("engine")}
    status = UNKNOWN if any("error" in result for result in results) else DONE
    finish(as_json, {**only, "sweep": results}, show_table(rows), status)


@click.command()
@click.argument("file")
@click.option("--sweep", required=True, metavar="SWEEP", help="What to vary: 'N in 1..9: gold N'.")
@click.option("--goal", metavar="PATTERN", help="A play is won if it ends in a match.")
@click.option("--rate", type=float, help="The wanted rate. [default: 0.5, or with no goal 0]")
@click.option("--best", is_flag=True, help="Under best play. With no --goal, tune the value.")
@for_option
@strategy_option
@click.option("--runs", type=click.IntRange(min=1), help="Simulate so many plays of each value.")
@seed_option
@limit_options(DEFAULT_STATES, DEFAULT_SECONDS)
@engine_option
@trace_option
@json_option
def tune(
    file: str,
    sweep: str,
    goal: str | None,
    rate: float | None,
    best: bool,
    player: str | None,
    strategies: tuple[tuple[str, str], ...],
    runs: int | None,
    seed: int | None,
    max_states: int,
    seconds: float,
    engine: EngineChoice,
    trace: int,
    as_json: bool,
) -> None:
    """Find the starting value that gives a wanted rate of wins, under random or best play.

    \b
    Example:
      playproof tune skirmish --sweep 'N in 1..4: attack ash N' --goal 'winner blue' --runs 200
    """
    with Budget(seconds), progress("Values") as advance:
        found = tuning.tune(
            open_world(file, trace),
            sweep,
            goal=goal,
            rate=rate,
            best=best,
            player=player,
            strategies=by_side(strategies),
            runs=runs,
            seed=seed,
            max_states=max_states,
            seconds=seconds,
            engine=engine,
            progress=advance,
        )
    warn(found.warnings)
    finish(as_json, found.to_json(), "\n".join(_tell_tuning(found, goal or "value")))


def _tell_tuning(found: tuning.Tuning, measure: str) -> Iterator[str]:
    rows = [["start", measure, "95% interval" if found.intervals else "", ""]]
    for start, rate in found.rates.items():
        interval = " to ".join(f"{end:.3f}" for end in found.intervals.get(start, ()))
        mark = "nearest" if start == found.nearest else ""
        rows.append([start, show_number(float(rate)), interval, mark])
    yield show_table(rows)
    nearest = show_number(float(found.rates[found.nearest]))
    yield f"\nNearest to {found.wanted:g} is {found.nearest}, which gives {nearest}."
    if not found.bracketed:
        yield f"All the values lie on one side of {found.wanted:g}, so a wider sweep may do better."
    if found.seed is not None:
        yield f"Seed {found.seed}."
