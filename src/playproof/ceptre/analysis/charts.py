"""The report's charts, as inline SVG, so that the file needs no script and no network."""

import io
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import cycle
from typing import Any

import matplotlib
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

_WIDTH = 7.6  # inches
_BARS = 60  # of a histogram, at most
_LABELS = 16  # along a sweep's axis, at most
_FILL = "#6aaed6"
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#b0568c", "#8a6d00", "#444444")
_DASHES = ("-", "--", ":", "-.")


class _Chart:
    def __init__(self, axes: Axes) -> None:
        self.axes = axes
        self.svg = Markup()


@contextmanager
def _chart(height: float) -> Iterator[_Chart]:
    """Axes to draw on. Once the block is left, `svg` holds the picture."""
    style: dict[Any, object] = {
        "svg.fonttype": "none",  # text stays text
        "svg.hashsalt": "playproof",  # the same figures give the same file
        "text.parse_math": False,  # a pattern may hold `$`
        "font.size": 9,
        "axes.spines.top": False,
        "axes.spines.right": False,
    }
    with matplotlib.rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the browser's fonts draw the text
        figure = Figure(figsize=(_WIDTH, height), layout="constrained")
        chart = _Chart(figure.add_subplot())
        yield chart
        text = io.StringIO()
        unstamped = dict.fromkeys(("Date", "Creator", "Format", "Type"))
        figure.savefig(text, format="svg", metadata=unstamped)
    # Matplotlib escapes all text. What stands before the element is only for a file of its own.
    chart.svg = Markup(text.getvalue()[text.getvalue().index("<svg") :])


def _short(name: str) -> str:
    return name if len(name) <= 40 else name[:39] + "…"


def bars(shares: Mapping[str, Sequence[float]]) -> Markup:
    """A share for each name, perhaps followed by the ends of its interval."""
    with _chart(0.5 + 0.26 * len(shares)) as chart:
        axes, places = chart.axes, range(len(shares))
        axes.barh(places, [row[0] for row in shares.values()], color=_FILL)
        for place, (share, *interval) in enumerate(shares.values()):
            axes.plot(interval, [place] * len(interval), color="#1d2733")
            axes.text(1.02, place, f"{share:.1%}", va="center")
        axes.set_yticks(places, map(_short, shares))
        axes.set(xlim=(0, 1), ylim=(max(len(shares), 1) - 0.5, -0.5))
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    return chart.svg


def histogram(lengths: Mapping[int, int]) -> Markup:
    """Runs by their number of steps."""
    width = (max(lengths) - min(lengths)) // _BARS + 1
    edges = [steps - 0.5 for steps in range(min(lengths), max(lengths) + width + 1, width)]
    with _chart(2.2) as chart:
        axes = chart.axes
        axes.hist(list(lengths), edges, weights=list(lengths.values()), color=_FILL, rwidth=0.9)
        axes.set(xlabel="steps", ylabel="runs")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    return chart.svg


def line(title: str, points: Sequence[tuple[int, float]]) -> Markup:
    """A mean by step."""
    with _chart(1.7) as chart:
        axes = chart.axes
        axes.plot([step for step, _ in points], [mean for _, mean in points], color=_COLOURS[0])
        axes.axhline(0, color="#dde3ea", zorder=0)
        axes.set_title(title, loc="left", fontsize=9)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    return chart.svg


def sweep(values: Sequence[str], shares: Mapping[str, Sequence[Sequence[float]]]) -> Markup:
    """For each pattern, a line of shares inside a band of their intervals."""
    with _chart(3 + 0.2 * len(shares)) as chart:
        axes, places, lines = chart.axes, range(len(values)), []
        for rows, colour, dashes in zip(shares.values(), cycle(_COLOURS), cycle(_DASHES)):
            middle, low, high = zip(*rows, strict=True)
            axes.fill_between(places, low, high, color=colour, alpha=0.15, linewidth=0)
            lines += axes.plot(places, middle, color=colour, linestyle=dashes, marker=".")
        every = len(values) // _LABELS + 1
        axes.set_xticks(places[::every], map(_short, values[::every]))
        axes.set(ylim=(-0.02, 1.02), xlabel="starting value")
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.figure.legend(lines, list(shares), loc="outside lower left", frameon=False)
    return chart.svg
