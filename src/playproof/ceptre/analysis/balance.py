"""What many plays add up to. Tallies are whole numbers, so their order of addition is free."""

from collections import Counter
from dataclasses import dataclass, field
from math import sqrt
from typing import NamedTuple

from playproof.base.stored import Json
from playproof.proof.certificate import Certificate

_Z = 1.959963984540054  # 95% of a normal distribution lies within this many deviations


class Share(NamedTuple):
    """A proportion of the runs, with its 95% Wilson interval."""

    runs: int
    share: float
    low: float
    high: float


def share_of(hits: int, runs: int) -> Share:
    centre = (hits + _Z**2 / 2) / (runs + _Z**2)
    radius = _Z * sqrt(hits * (runs - hits) / runs + _Z**2 / 4) / (runs + _Z**2)
    low, high = (centre - radius if hits else 0.0), (centre + radius if hits < runs else 1.0)
    return Share(hits, hits / runs, low, high)


def sample_step(index: int) -> int:
    """When facts are counted: after each of the first 64 steps, then 32 times in each doubling."""
    return index if index < 64 else (32 + index % 32) << (index // 32 - 1)


@dataclass
class Balance:
    """The result of `simulate`."""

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

    def share(self, pattern: str) -> Share:
        return share_of(self.counts[pattern], self.runs)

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
            if (seen := seen + runs) >= quantile * self.runs:
                return steps
        return max(self.lengths)

    def _add(self, other: "Balance") -> None:
        self.runs += other.runs
        self.steps += other.steps
        self.unrestricted += other.unrestricted
        self.counts.update(other.counts)
        self.endings.update(other.endings)
        self.lengths.update(other.lengths)
        self.firings.update(other.firings)
        self.coverage.update(other.coverage)
        for pattern, changes in other._changes.items():
            self._changes.setdefault(pattern, Counter()).update(changes)
        if self._first_violation is None:
            self._first_violation, self.violation = other._first_violation, other.violation

    def to_json(self) -> dict[str, Json]:
        mean = self.steps / self.runs
        spread = sum(runs * (steps - mean) ** 2 for steps, runs in sorted(self.lengths.items()))
        result: dict[str, Json] = {
            "seed": self.seed,
            "runs": self.runs,
            "steps": self.steps,
            "counts": dict(self.counts),
            "intervals": {pattern: self.share(pattern)[2:] for pattern in self.counts},
            "endings": dict(sorted(self.endings.items())),
            "length": {
                "mean": mean,
                "deviation": sqrt(spread / max(self.runs - 1, 1)),
                **{name: self.length(q) for name, q in _QUANTILES.items()},
            },
            "rules": {r: {"firings": n, "runs": self.coverage[r]} for r, n in self.firings.items()},
        }
        if self._changes:
            result["series"] = self.series()
        if self.unrestricted:
            result["unrestricted"] = self.unrestricted
        if self.violation is not None:
            result["violated"] = self.violation.evidence["violated"].text()
            result["moves"] = self.violation.evidence["moves"].texts()
        return result


_QUANTILES = {"min": 0.0, "p5": 0.05, "median": 0.5, "p95": 0.95, "max": 1.0}
