"""The slow questions about a program: is it balanced, and do its invariants hold?"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from playproof.base.errors import PlayproofError
from playproof.base.stored import Json
from playproof.base.words import did_you_mean
from playproof.ceptre.analysis.playouts import simulate
from playproof.ceptre.analysis.proving import prove
from playproof.ceptre.analysis.strategies import BestPlay, Strategy, TreeSearch
from playproof.ceptre.world import World
from playproof.server.studio.work.programs import Draft, checked_world, naming_patterns
from playproof.server.workers.inside import report_progress

_BARS = 40


class Side(NamedTuple):
    """How a player, a stage or a pattern is played: by a `strategy` block, by `best` play or tree
    search for a `goal`, or else at random. A blank goal stands for the payoffs."""

    side: str
    strategy: str | None = None
    goal: str | None = None
    playouts: int = 50
    best: bool = False


class Experiment(NamedTuple):
    runs: int
    steps: int | None
    seed: int
    outcomes: Sequence[str] = ()
    tracked: Sequence[str] = ()
    sides: Sequence[Side] = ()


def balance(draft: Draft, experiment: Experiment) -> dict[str, Json]:
    world = draft.world()
    with naming_patterns(draft):
        result = simulate(
            world,
            runs=experiment.runs,
            steps=experiment.steps,
            seed=experiment.seed,
            count=experiment.outcomes,
            track=experiment.tracked,
            strategies=strategies(world, experiment.sides),
            progress=report_progress,
        )
    return {
        **result.to_json(),
        "lengths": _histogram(result.lengths),
        "sensors": sorted(world.setting.clauses.sensors),
    }


def strategies(world: World, sides: Sequence[Side]) -> dict[str, Strategy]:
    """The `sides` as the library takes them."""
    names = Counter(side.side for side in sides)
    if twice := [name for name, count in names.items() if count > 1]:
        raise PlayproofError(f"the side `{twice[0]}` has two strategies")
    return {side.side: _strategy(world, side) for side in sides}


def _strategy(world: World, side: Side) -> Strategy:
    """The library also takes a file or a Python function by name, so names are checked here."""
    if side.best or side.goal is not None:
        goal = (side.goal or "").strip() or None
        if goal is None and not world.setting.program.payoffs:
            raise PlayproofError(f"the side `{side.side}` needs a goal, as there is no `#payoff`")
        return BestPlay(goal) if side.best else TreeSearch(goal, side.playouts)
    if side.strategy is None:
        return "random"
    if side.strategy not in (known := world.setting.program.strategies):
        message = f"the program has no strategy `{side.strategy}`"
        hint = did_you_mean(side.strategy, known)
        raise PlayproofError(f"{message}; {hint}" if hint else message)
    return side.strategy


def _histogram(lengths: Counter[int]) -> list[dict[str, int]]:
    """Bars of equal width, each from `low` steps up to but not including `high`."""
    least = min(lengths)
    width = (max(lengths) - least) // _BARS + 1
    bars: Counter[int] = Counter()
    for steps, runs in lengths.items():
        bars[steps - (steps - least) % width] += runs
    return [{"low": low, "high": low + width, "runs": runs} for low, runs in sorted(bars.items())]


def invariants(draft: Draft, seconds: float) -> dict[str, Json]:
    """Decide the draft's `never` patterns, or without any the program's own invariants."""
    proof = prove(checked_world(draft), seconds=seconds, progress=report_progress)
    findings = [
        {**found.to_json(), "certificate": found.certificate and found.certificate.dumps()}
        for found in proof.findings
    ]
    return {"findings": findings}
