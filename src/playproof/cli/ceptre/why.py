"""`playproof why`, `led-to` and `same`."""

import json
from collections.abc import Iterator

import click

from playproof.base.stored import Json
from playproof.base.writing import check_writable, write_file
from playproof.ceptre.analysis import drawing, ordering
from playproof.ceptre.analysis.causes import Causes, Likeness, random_plays
from playproof.ceptre.analysis.tallies import share_of
from playproof.cli.ceptre.options import open_world
from playproof.cli.common import DONE, REFUTED, finish, json_option, progress, seed_option
from playproof.play.chance import fresh_seed

loose_option = click.option(
    "--loose", is_flag=True, help="Count a fact that a step consumes and makes again as read."
)


@click.command()
@click.argument("certificate")
@click.argument("fact", required=False)
@click.option("--actions", is_flag=True, help="Draw the steps alone, without the facts.")
@click.option("--stages", is_flag=True, help="Show the links between stages too.")
@loose_option
@click.option("--svg", metavar="OUT", help="Write the causal graph as a picture.")
@click.option("--dot", metavar="OUT", help="Write it for Graphviz.")
@click.option("--graph", metavar="OUT", help="Write it as JSON.")
@click.option("--term", metavar="OUT", help="Write it as a proof term.")
@json_option
def why(
    certificate: str,
    fact: str | None,
    actions: bool,
    stages: bool,
    loose: bool,
    svg: str | None,
    dot: str | None,
    graph: str | None,
    term: str | None,
    as_json: bool,
) -> None:
    """Show the steps that a fact depends on, or without one the structure of the whole play.

    \b
    Example:
      playproof run skirmish --auto --seed 1 --proof play.json
      playproof why play.json 'dead cedar' --actions --svg why.svg
    """
    check_writable(svg, dot, graph, term, inputs=[certificate])
    causes = Causes(certificate, loose=loose)
    labels = causes.labels
    goal = None if fact is None else causes.find(fact)
    steps = list(range(len(labels))) if fact is None else causes.numbers(fact, stages=stages)
    if svg or dot or graph:
        draw = drawing.action_graph if actions else drawing.fact_graph
        drawn = draw(causes, steps, goal, stages=stages)
        if svg:
            write_file(svg, drawn.to_svg())
        if dot:
            write_file(dot, drawn.to_dot())
        if graph:
            write_file(graph, json.dumps(drawn.to_json()))
    if term:
        write_file(term, drawing.proof_term(causes, steps))
    shown = [s for s in steps if fact or stages or not causes.events[s].firing.rule.link]
    groups = ordering.rounds(causes, shown)
    result = {
        "steps": [labels[step] for step in shown],
        "numbers": [step + 1 for step in shown],
        "concurrent": [[step + 1 for step in group] for group in groups],
    }
    if fact is not None:
        finish(as_json, result, causes.explain(fact, stages=stages))
    lines = ("  |  ".join(f"{step + 1}. {labels[step]}" for step in group) for group in groups)
    finish(as_json, result, "\n".join(["Steps on one line were concurrent.", *lines]))


@click.command("led-to")
@click.argument("cause")
@click.argument("effect")
@click.argument("files", nargs=-1, required=True)
@click.option(
    "--runs", type=click.IntRange(min=1), help="FILES is a program: play it so many times."
)
@click.option(
    "--steps", type=click.IntRange(min=0), default=1000, show_default=True, help="For each run."
)
@seed_option
@loose_option
@json_option
def led_to(
    cause: str,
    effect: str,
    files: tuple[str, ...],
    runs: int | None,
    steps: int,
    seed: int | None,
    loose: bool,
    as_json: bool,
) -> None:
    """Say whether, and how often, one kind of step led to another in certificates or new plays.

    CAUSE and EFFECT are each a rule with some of its first values, such as 'attack _ blue', or a
    fact that the step made, such as 'dead _'.

    \b
    Example:
      playproof led-to insult 'dead _' tragedy --runs 200
    """
    plays: Iterator[Causes]
    if runs is None:
        plays = (Causes(file, loose=loose) for file in files)
    elif len(files) == 1:
        seed = fresh_seed() if seed is None else seed
        plays = random_plays(open_world(files[0], 1).setting, runs, steps, seed, loose)
    else:
        raise click.UsageError("with --runs, name one program")
    total, tally = runs or len(files), {"cause": 0, "effect": 0, "led": 0}
    with progress("Tracing", total) as advance:
        for play in plays:
            before, after = (Likeness(play.setting.program, text) for text in (cause, effect))
            tally["cause"] += any(True for _ in before.among(play))
            tally["effect"] += any(True for _ in after.among(play))
            tally["led"] += play.links(before, after)
            advance(1)
    share = share_of(tally["led"], total)
    text = f"`{cause}` {'led' if tally['led'] else 'did not lead'} to `{effect}`."
    if total > 1:
        text = (
            f"`{cause}` led to `{effect}` in {share.runs:,} of {total:,} plays: "
            f"{share.share:.1%} (95% interval {share.low:.1%} to {share.high:.1%}).\n"
            f"`{cause}` happened in {tally['cause']:,}, and `{effect}` in {tally['effect']:,}."
        )
    result: dict[str, Json] = {"runs": total, **tally, "interval": share[2:]}
    if runs is not None:
        result["seed"], text = seed, f"{text}\nSeed {seed}."
    finish(as_json, result, text)


@click.command()
@click.argument("first")
@click.argument("second")
@json_option
def same(first: str, second: str, as_json: bool) -> None:
    """Test whether two plays differ only in the order of independent steps. Status 1 if not.

    \b
    Example:
      playproof same play.json play.json
    """
    reason = ordering.difference(first, second)
    text = (
        "The plays are the same up to reordering." if reason is None else f"They differ: {reason}."
    )
    finish(as_json, {"same": reason is None, "reason": reason}, text, REFUTED if reason else DONE)
