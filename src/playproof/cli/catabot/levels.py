"""`playproof catabot levels` and `generate`."""

import re

import click

from playproof.cli.catabot.inputs import game_option
from playproof.cli.common import (
    DONE,
    UNKNOWN,
    cluster_option,
    finish,
    gathered,
    jobs_option,
    json_option,
    seed_option,
)


@click.command()
@game_option
@json_option
def levels(game: str, as_json: bool) -> None:
    """List a campaign's levels.

    \b
    Example:
      playproof catabot levels --game deduction
    """
    from playproof.catabot.games import campaign

    found = campaign(game)
    width = max(len(level.name) for level in found)
    rows = [
        f"{number:>3}  {level.name:{width}}  par {level.par:<2}  {level.lesson}".rstrip()
        for number, level in enumerate(found, 1)
    ]
    finish(as_json, {"levels": [level.to_json() for level in found]}, "\n".join(rows))


def _span(_: click.Context, __: click.Parameter, text: str) -> tuple[int, int]:
    if (found := re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", text)) is None:
        raise click.BadParameter(f"write a number or a range such as 4-6, not `{text}`")
    return int(found[1]), int(found[2] or found[1])


@click.command(context_settings={"show_default": True})
@click.option("--count", type=click.IntRange(min=1), default=1, help="How many levels.")
@click.option("--atoms", default=4, help="Kinds of block.")
@click.option("--catabots", default="7-9", callback=_span, help="Catabots in a level.")
@click.option("--blocks", default="2-4", callback=_span, help="Blocks in a catabot.")
@click.option("--steps", default="4-12", callback=_span, help="Length of the shortest play.")
@click.option("--out", metavar="DIR", help="Write each level as DIR/NAME.cnf.")
@seed_option
@jobs_option
@cluster_option
@json_option
def generate(
    count: int,
    atoms: int,
    catabots: tuple[int, int],
    blocks: tuple[int, int],
    steps: tuple[int, int],
    out: str | None,
    seed: int | None,
    jobs: int | None,
    cluster: str | None,
    as_json: bool,
) -> None:
    """Make random propositional levels whose shortest play has a chosen length.

    \b
    Example:
      playproof catabot generate --count 5 --steps 6-7 --seed 1 --out fresh
    """
    from playproof.batch.workers import core_count
    from playproof.catabot.folders import write_levels
    from playproof.catabot.propositional import generator
    from playproof.play.chance import fresh_seed

    seed = fresh_seed() if seed is None else seed
    settings = generator.Settings(atoms, catabots, blocks, steps)
    jobs = jobs or core_count()
    coming = generator.generate(count, seed=seed, settings=settings, jobs=jobs, cluster=cluster)
    made, failure = gathered("Levels", count, coming)
    if out:
        write_levels(out, made)
    rows = [f"{level.name}  par {level.par:<2}  {level.setup['clauses']}" for level in made]
    result = {"seed": seed, "levels": [level.to_json() for level in made], **failure}
    finish(as_json, result, "\n".join([*rows, f"Seed {seed}."]), UNKNOWN if failure else DONE)
