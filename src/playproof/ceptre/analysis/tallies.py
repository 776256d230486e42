"""What many plays add up to. Tallies are whole numbers, so their order of addition is free."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from math import sqrt
from typing import NamedTuple

from playproof.base.stored import Json
from playproof.ceptre.engine.interface import sample_step
from playproof.proof.certificate import Certificate

_Z = 1.959963984540054  # 95% of a normal distribution lies within this many deviations
_FIRST_T = (12.7062, 4.3027, 3.1824, 2.7764, 2.5706)  # the same for Student's t, from 1 degree
_QUANTILES = {"min": 0.0, "p5": 0.05, "median": 0.5, "p95": 0.95, "max": 1.0}


class Share(NamedTuple):
    """A proportion of the runs, with its 95% Wilson interval."""

    runs: int
    share: float
    low: float
    high: float


def share_of(hits: int, runs: int) -> Share:
    """The share that so many hits are of so many runs."""
    centre = (hits + _Z**2 / 2) / (runs + _Z**2)
    radius = _Z * sqrt(hits * (runs - hits) / runs + _Z**2 / 4) / (runs + _Z**2)
    low = centre - radius if hits else 0.0
    high = centre + radius if hits < runs else 1.0
    return Share(hits, hits / runs, low, high)


class Mean(NamedTuple):
    """A figure's mean over the runs, and its standard deviation.

    `interval` is the mean's 95% interval by Student's t. A single run has none.
    """

    mean: float
    deviation: float
    interval: tuple[float, float] | None


def mean_of(figures: Mapping[int, int]) -> Mean:
    """`figures` gives, for each value, the number of runs that had it."""
    runs = sum(figures.values())
    mean = Fraction(sum(value * count for value, count in figures.items()), runs)
    if runs == 1:
        return Mean(float(mean), 0.0, None)
    squares = sum(value * value * count for value, count in figures.items())
    deviation = sqrt((squares - runs * mean**2) / (runs - 1))
    radius = _student(runs - 1) * deviation / sqrt(runs)
    return Mean(float(mean), deviation, (mean - radius, mean + radius))


def _student(degrees: int) -> float:
    """By the Cornish-Fisher series, as importing SciPy takes longer than most simulations."""
    if degrees <= len(_FIRST_T):
        return _FIRST_T[degrees - 1]
    first = (_Z**3 + _Z) / 4
    second = (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96
    third = (3 * _Z**7 + 19 * _Z**5 + 17 * _Z**3 - 15 * _Z) / 384
    return _Z + first / degrees + second / degrees**2 + third / degrees**3


@dataclass
class Tallies:
    """The figures of a simulation."""

    seed: int
    runs: int = 0
    #: In all runs together.
    steps: int = 0
    #: For each pattern, the runs whose last state matches it.
    counts: Counter[str] = field(default_factory=Counter)
    #: The runs by how they ended: `quiescent`, `limit` or `violated`.
    endings: Counter[str] = field(default_factory=Counter)
    #: The runs by their number of steps.
    lengths: Counter[int] = field(default_factory=Counter)
    #: For each rule, how often it fired, and in how many runs.
    firings: Counter[str] = field(default_factory=Counter)
    coverage: Counter[str] = field(default_factory=Counter)
    #: Turns at which a strategy's rules allowed no move, so that all were allowed.
    unrestricted: int = 0
    #: The first run that broke an invariant.
    violation: Certificate | None = None
    _first_violation: int | None = None
    # For each tracked pattern, how the sum over all runs changes at each sample.
    _changes: dict[str, Counter[int]] = field(default_factory=dict)
    #: For each player, the runs by their payoff. Empty if the program has no `#payoff`.
    payoffs: dict[str, Counter[int]] = field(default_factory=dict)
    #: For each tracked pattern, the runs by its last value.
    finals: dict[str, Counter[int]] = field(default_factory=dict)
    #: For each side that has a strategy, its turns in all runs together.
    turns: Counter[str] = field(default_factory=Counter)
    #: What may make the figures mislead, such as a strategy that matches no move.
    warnings: list[str] = field(default_factory=list)
    #: The engine that played, `python` or `wasm`, and why that one did.
    engine: str = "python"
    engine_reason: str = ""

    def share(self, pattern: str) -> Share:
        """The share of runs that ended in a match of one of the counted patterns."""
        return share_of(self.counts[pattern], self.runs)

    def payoff(self, player: str) -> Mean:
        """A player's mean payoff. A run that hit the step limit paid 0."""
        return mean_of(self.payoffs[player])

    def final(self, pattern: str) -> Mean:
        """The mean of a tracked pattern's value at the end of a run."""
        return mean_of(self.finals[pattern])

    def series(self) -> dict[str, list[tuple[int, float]]]:
        """Each tracked pattern's mean value by step. A run that has ended keeps its last value."""
        longest = max(self.lengths)
        series: dict[str, list[tuple[int, float]]] = {}
        for pattern, changes in self._changes.items():
            total, points = 0, series.setdefault(pattern, [])
            while not points or points[-1][0] < longest:
                total += changes[len(points)]
                points.append((min(sample_step(len(points)), longest), total / self.runs))
        return series

    def length(self, quantile: float) -> int:
        """The least length that this share of the runs stays within."""
        seen = 0
        for steps, runs in sorted(self.lengths.items()):
            seen += runs
            if seen >= quantile * self.runs:
                return steps
        return max(self.lengths)

    def _add(self, other: "Tallies") -> None:
        self.runs += other.runs
        self.steps += other.steps
        self.unrestricted += other.unrestricted
        self.counts.update(other.counts)
        self.endings.update(other.endings)
        self.lengths.update(other.lengths)
        self.firings.update(other.firings)
        self.coverage.update(other.coverage)
        self.turns.update(other.turns)
        _add_each(self._changes, other._changes)
        _add_each(self.payoffs, other.payoffs)
        _add_each(self.finals, other.finals)
        self.warnings += [warning for warning in other.warnings if warning not in self.warnings]
        self.engine, self.engine_reason = other.engine, other.engine_reason
        if self._first_violation is None:
            self._first_violation, self.violation = other._first_violation, other.violation

    def to_json(self) -> dict[str, Json]:
        """What `simulate --json` prints."""
        quantiles = {name: self.length(quantile) for name, quantile in _QUANTILES.items()}
        result: dict[str, Json] = {
            "seed": self.seed,
            "runs": self.runs,
            "steps": self.steps,
            "counts": dict(self.counts),
            "intervals": {pattern: self.share(pattern)[2:] for pattern in self.counts},
            "endings": dict(sorted(self.endings.items())),
            "length": {**mean_of(self.lengths)._asdict(), **quantiles},
            "rules": {r: {"firings": n, "runs": self.coverage[r]} for r, n in self.firings.items()},
            "engine": self.engine,
            "engine_reason": self.engine_reason,
            "warnings": self.warnings,
        }
        if self.payoffs:
            result["payoffs"] = {player: self.payoff(player)._asdict() for player in self.payoffs}
        if self._changes:
            result["series"] = self.series()
            result["finals"] = {pattern: self.final(pattern)._asdict() for pattern in self.finals}
        if self.unrestricted:
            result["unrestricted"] = self.unrestricted
        if self.violation is not None:
            result["violated"] = self.violation.evidence["violated"].text()
            result["moves"] = self.violation.evidence["moves"].texts()
        return result


def _add_each(totals: dict[str, Counter[int]], more: Mapping[str, Counter[int]]) -> None:
    for name, counts in more.items():
        totals.setdefault(name, Counter()).update(counts)
