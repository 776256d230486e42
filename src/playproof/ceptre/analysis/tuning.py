"""The starting value that gives a wanted rate of wins."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from playproof.base.budget import Budget
from playproof.base.errors import LimitReached, PlayproofError
from playproof.base.frames import data_frame
from playproof.base.stored import Json
from playproof.ceptre.analysis.exploration import explore
from playproof.ceptre.analysis.limits import DEFAULT_SECONDS, DEFAULT_STATES, Number
from playproof.ceptre.analysis.playouts import simulate
from playproof.ceptre.analysis.solution import solve
from playproof.ceptre.analysis.strategies import Strategy
from playproof.ceptre.analysis.sweeps import vary
from playproof.ceptre.engine.interface import EngineChoice
from playproof.ceptre.world import World
from playproof.play.chance import fresh_seed


class Tuning(NamedTuple):
    """The result of `tune`: for each starting value, the rate that it gives.

    Simulated rates also have 95% `intervals`, and the `seed` that repeats them.
    """

    wanted: float
    rates: dict[str, Number]
    intervals: dict[str, tuple[float, float]]
    seed: int | None
    warnings: list[str]

    @property
    def nearest(self) -> str:
        """The value whose rate is nearest to the wanted one. Of equals, the first."""
        return min(self.rates, key=lambda value: abs(self.rates[value] - self.wanted))

    @property
    def bracketed(self) -> bool:
        """Whether the wanted rate lies among those found. If not, a wider sweep may do better."""
        return min(self.rates.values()) <= self.wanted <= max(self.rates.values())

    def to_frame(self) -> Any:
        """A pandas DataFrame with each `start`, its `rate` and, if simulated, `low` and `high`."""
        return data_frame(
            {
                "start": value,
                "rate": float(rate),
                **dict(zip(("low", "high"), self.intervals.get(value, ()), strict=False)),
                "nearest": value == self.nearest,
            }
            for value, rate in self.rates.items()
        )

    def to_json(self) -> dict[str, Json]:
        """What `tune --json` prints."""
        return {
            "nearest": self.nearest,
            "rate": float(self.rates[self.nearest]),
            "wanted": self.wanted,
            "bracketed": self.bracketed,
            "sweep": [
                {"start": value, "rate": float(rate), "interval": self.intervals.get(value)}
                for value, rate in self.rates.items()
            ],
            "seed": self.seed,
            "warnings": self.warnings,
        }


def tune(
    world: World,
    sweep: str,
    *,
    goal: str | None = None,
    rate: float | None = None,
    best: bool = False,
    player: str | None = None,
    strategies: Mapping[str, Strategy] | None = None,
    runs: int | None = None,
    seed: int | None = None,
    max_states: int = DEFAULT_STATES,
    seconds: float = DEFAULT_SECONDS,
    engine: EngineChoice = "auto",
    progress: Callable[[int], object] | None = None,
) -> Tuning:
    """Find the value of a `sweep` at which the chance of ending in `goal` is nearest to `rate`.

    Play is random, and the chances are exact. With `best` they are those of best play, in which
    `player` seeks the goal; the goal may then be left out, to tune the game's value instead. The
    rate is by default an even game: a chance of 0.5, or a value of 0. With
    `runs` they are simulated from `seed`, which suits a game that is too large to search. A side in
    `strategies` keeps to its strategy. Every value is tried, so the rate need not rise or fall
    steadily. `progress` is told of each. Raises LimitReached if one value has more than
    `max_states`, or all take more than `seconds`.
    """
    if best and runs is not None:
        raise PlayproofError("best play is solved, not simulated: leave out --runs or --best")
    if goal is None and not best:
        raise PlayproofError("say what counts as a win with --goal")
    if rate is None:
        rate = 0.0 if goal is None else 0.5
    if goal is not None and not 0 <= rate <= 1:
        raise PlayproofError(f"a rate lies between 0 and 1, such as 0.5, and {rate:g} does not")
    if player is not None and not best:
        raise PlayproofError("--for says who plays for the goal, so it needs --best")
    if seed is None:
        seed = fresh_seed()
    tuning = Tuning(rate, {}, {}, None if runs is None else seed, [])

    def measure(value: str, variant: World) -> tuple[Number, list[str]]:
        if best or goal is None:
            solved = solve(
                variant,
                player=player,
                goal=goal,
                strategies=strategies,
                max_states=max_states,
                seconds=seconds,
                engine=engine,
            )
            return solved.value, solved.warnings
        if runs is not None:
            played = simulate(
                variant, runs=runs, seed=seed, count=goal, strategies=strategies, engine=engine
            )
            _, share, low, high = played.share(goal)
            tuning.intervals[value] = low, high
            return share, played.warnings
        found = explore(
            variant,
            odds=goal,
            strategies=strategies,
            max_states=max_states,
            seconds=seconds,
            engine=engine,
        )
        if found.limit:
            raise LimitReached(f"{found.limit}; --runs simulates instead")
        return found.odds[goal], found.warnings

    with Budget(seconds):
        for value, variant in vary(world, sweep).items():
            try:
                tuning.rates[value], warnings = measure(value, variant)
            except LimitReached as error:
                raise LimitReached(f"at the value {value}, {error}") from None
            tuning.warnings.extend(w for w in warnings if w not in tuning.warnings)
            if progress:
                progress(1)
    return tuning
