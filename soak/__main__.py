"""Run the trials of each module in this folder on fresh seeds, and count what happened.

A trial takes a seed, and raises an error if Playproof claims something false. Otherwise it returns
a few words on the case that it met, so that the counts show whether the trials reach hard cases.
"""

import pkgutil
import secrets
import sys
import traceback
from collections import Counter
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module

import click

import soak
from playproof.batch.workers import Workers, core_count

FAILED = "FAILED"


@cache
def trials() -> dict[str, Callable[[int], str]]:
    areas = [m.name for m in pkgutil.iter_modules(soak.__path__) if not m.name.startswith("_")]
    return {
        f"{area}.{name}": trial
        for area in areas
        for name, trial in import_module(f"soak.{area}").TRIALS.items()
    }


def attempt(name: str, seed: int) -> str:
    try:
        return trials()[name](seed)
    except Exception:
        traceback.print_exc()
        print(f"To repeat: python -m soak '{name}' --seed {seed} --count 1", file=sys.stderr)
        return FAILED


@click.command()
@click.argument("prefixes", nargs=-1)
@click.option("--count", default=1000, show_default=True, help="Seeds for each trial.")
@click.option("--seed", type=int, help="The first seed. [default: a fresh one]")
@click.option("--jobs", default=core_count(), help="Processes to use. [default: all cores]")
def main(prefixes: tuple[str, ...], count: int, seed: int | None, jobs: int) -> None:
    """Run the trials whose names start with one of PREFIXES, or all of them."""
    names = [name for name in trials() if name.startswith(prefixes or "")]
    if not names:
        raise click.UsageError(f"no such trial; there are: {', '.join(trials())}")
    first = secrets.randbelow(10**12) if seed is None else seed
    print(f"Seeds {first} to {first + count - 1}")
    failures = 0
    for name in names:
        outcomes = Counter(Workers(jobs).map(partial(attempt, name), range(first, first + count)))
        failures += outcomes[FAILED]
        print(f"{name}: " + "; ".join(f"{n:,} {what}" for what, n in outcomes.most_common()))
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main()
