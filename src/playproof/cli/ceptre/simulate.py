"""`playproof simulate` and `fuzz`."""

import click

from playproof.base.words import counted
from playproof.base.writing import check_writable, write_file
from playproof.batch.workers import core_count
from playproof.ceptre.analysis import playouts
from playproof.ceptre.analysis.strategies import by_side
from playproof.ceptre.engine.interface import EngineChoice
from playproof.ceptre.kernel.parts import all_conclusions
from playproof.ceptre.kernel.program import Atom
from playproof.ceptre.world import World
from playproof.cli.ceptre.limits import engine_option, strategy_option, sweep_option, warn
from playproof.cli.ceptre.options import (
    never_option,
    open_world,
    save_moves,
    show_moves,
    steps_option,
    trace_option,
)
from playproof.cli.common import (
    DONE,
    REFUTED,
    cluster_option,
    finish,
    jobs_option,
    json_option,
    note,
    progress,
    proof_option,
    seed_option,
)
from playproof.play.chance import fresh_seed

runs_option = click.option(
    "--runs", type=click.IntRange(min=1), default=1000, show_default=True, help="How many plays."
)

_TRACKED = 12  # predicates that a report follows unasked


@click.command()
@click.argument("file")
@runs_option
@steps_option
@seed_option
@jobs_option
@cluster_option
@click.option(
    "--count", multiple=True, metavar="PATTERN", help="Count runs that end matching this."
)
@click.option(
    "--track",
    multiple=True,
    metavar="PATTERN",
    help="Follow its matches, or 'sum N: PATTERN', over time.",
)
@sweep_option
@strategy_option
@engine_option
@click.option("--csv", "csv_path", metavar="OUT", help="Write every figure as CSV.")
@click.option("--html", metavar="OUT", help="Write a one-file report with charts.")
@never_option
@trace_option
@proof_option
@json_option
def simulate(
    file: str,
    runs: int,
    steps: int | None,
    seed: int | None,
    jobs: int | None,
    cluster: str | None,
    count: tuple[str, ...],
    track: tuple[str, ...],
    sweep: str | None,
    strategies: tuple[tuple[str, str], ...],
    engine: EngineChoice,
    csv_path: str | None,
    html: str | None,
    never: tuple[str, ...],
    trace: int,
    proof: str | None,
    as_json: bool,
) -> None:
    """Play many times, and report outcomes, game length and rule coverage.

    A run stops after --steps, or the #trace's limit, or else 100,000 steps. --proof writes the
    first run that breaks an invariant.

    \b
    Examples:
      playproof simulate skirmish --count 'winner blue' --count 'winner yellow'
      playproof simulate skirmish --count 'winner blue' --strategy 'playing blue' friendly
    """
    from playproof.ceptre.analysis import report, sweeps

    check_writable(csv_path, html, proof, inputs=[file])
    world = open_world(file, trace, never)
    if sensors := world.setting.clauses.sensors:
        note(f"note: in a simulation nothing answers the sensor {', '.join(sorted(sensors))}")
    worlds = {"": world} if sweep is None else sweeps.vary(world, sweep)
    seed = fresh_seed() if seed is None else seed
    with progress("Playing", runs * len(worlds)) as advance:
        results = {
            value: playouts.simulate(
                variant,
                runs=runs,
                steps=steps,
                seed=seed,
                count=count,
                track=track or (_produced(world) if html else ()),
                strategies=by_side(strategies),
                engine=engine,
                jobs=jobs or core_count(),
                cluster=cluster,
                progress=advance,
            )
            for value, variant in worlds.items()
        }
    if csv_path is not None:
        write_file(csv_path, report.as_csv(results))
    if html is not None:
        settings = [f"`{side}` plays by `{how}`." for side, how in strategies]
        if sweep is not None:
            settings.append(f"The start is varied by `{sweep}`.")
        if trace != 1:
            settings.append(f"Plays start from trace {trace}.")
        if steps is not None:
            settings.append(f"A run stops after {counted(steps, 'step')}.")
        write_file(html, report.as_html(results, world.name, settings))
    total = report.total(results)
    warn(total.warnings)
    if proof is not None and total.violation is not None:
        total.violation.write(proof)
    result = total.to_json()
    if sweep is not None:
        result["sweep"] = [
            {"value": value, "start": value, **each.to_json()} for value, each in results.items()
        ]
    finish(as_json, result, report.as_text(results), DONE if total.violation is None else REFUTED)


def _produced(world: World) -> list[str]:
    """Each predicate that rules make: its count, or if it ends in a number their sum."""
    program, patterns = world.setting.program, []
    made = (part for rule in program.rules for part in all_conclusions(rule))
    for name in dict.fromkeys(part.predicate for part in made if isinstance(part, Atom)):
        kinds = program.signature.predicates[name].arguments
        numbers = program.signature.numbers.get(kinds[-1]) if kinds else None
        summed = numbers and numbers.closed and not program.signature.open_types
        atom = name + " _" * len(kinds)
        patterns.append(f"sum N: {atom[:-1]}N" if summed else atom)
    return patterns[:_TRACKED]


@click.command()
@click.argument("file")
@never_option
@runs_option
@click.option(
    "--steps", type=click.IntRange(min=0), default=1000, show_default=True, help="For each run."
)
@seed_option
@trace_option
@click.option("--save", metavar="OUT", help="Save the failing play, for `run --resume`.")
@proof_option
@engine_option
@json_option
def fuzz(
    file: str,
    never: tuple[str, ...],
    runs: int,
    steps: int,
    seed: int | None,
    trace: int,
    save: str | None,
    proof: str | None,
    engine: EngineChoice,
    as_json: bool,
) -> None:
    """Look for a play that breaks an invariant, with random choices and input, and shrink it.

    \b
    Example:
      playproof fuzz skirmish --never 'dead P * dead Q' --save failure.json
    """
    from playproof.ceptre.analysis import fuzzing

    check_writable(save, proof, inputs=[file])
    world = open_world(file, trace, never)
    seed = fresh_seed() if seed is None else seed
    with progress("Playing", runs) as advance:
        failure = fuzzing.fuzz(
            world, runs=runs, steps=steps, seed=seed, progress=advance, engine=engine
        )
    if failure is None:
        text = f"No failure in {runs:,} runs with seed {seed}. Only `prove` rules one out."
        finish(as_json, {"seed": seed, "violated": None}, text)
    if proof is not None:
        failure.certificate.write(proof)
    save_moves(world, failure.moves, save)
    headline = (
        f"`{failure.invariant}` is violated by this play, shrunk from {failure.found_at} moves:"
    )
    result = {"seed": seed, "violated": failure.invariant, "moves": failure.moves}
    finish(as_json, result, f"{headline}\n{show_moves(failure.moves)}", REFUTED)
