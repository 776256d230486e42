"""The report's charts, as inline SVG, so that the file needs no script and no network."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from html import escape
from math import ceil, floor, log10

_WIDTH, _LEFT, _RIGHT, _TOP = 760, 52, 20, 24
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#b0568c", "#8a6d00", "#444444")
_DASHES = ("", "7 4", "2 3", "10 3 2 3")

Scale = Callable[[float], float]


def _svg(title: str, height: float, parts: Sequence[str]) -> str:
    label = escape(title, quote=True)
    opening = f'<svg viewBox="0 0 {_WIDTH} {height}" role="img" aria-label="{label}">'
    return f"{opening}{''.join(parts)}</svg>"


def _text(x: float, y: float, text: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(text)}</text>'


def _path(points: Sequence[tuple[float, float]], look: str) -> str:
    return f'<path d="M{"L".join(f"{x:.1f} {y:.1f}" for x, y in points)}" {look}/>'


def _ticks(largest: float) -> list[float]:
    """Round numbers from 0 to at least `largest`."""
    unit = 10.0 ** floor(log10((largest or 1) / 5))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor * 5 >= (largest or 1))
    return [step * index for index in range(max(ceil(largest / step - 1e-9), 1) + 1)]


def _frame(
    height: float, xs: Mapping[float, str], top: float, percent: bool = False
) -> tuple[list[str], Scale, Scale]:
    """Axes with these labels along the bottom, and the scales from data to picture."""
    ticks, first, span = _ticks(top), min(xs), (max(xs) - min(xs)) or 1

    def x(value: float) -> float:
        return _LEFT + (_WIDTH - _LEFT - _RIGHT) * (value - first) / span

    def y(value: float) -> float:
        return height - 24 - (height - 24 - _TOP) * value / ticks[-1]

    parts = [_text(x(value), height - 6, label) for value, label in xs.items()]
    for tick in ticks:
        parts.append(_path([(_LEFT, y(tick)), (_WIDTH - _RIGHT, y(tick))], 'stroke="#dde3ea"'))
        parts.append(
            _text(_LEFT - 6, y(tick) + 4, f"{tick:.0%}" if percent else f"{tick:g}", "end")
        )
    return parts, x, y


def _steps_axis(longest: int) -> dict[float, str]:
    return {tick: f"{tick:,.0f}" for tick in _ticks(max(longest, 5))}


def bars(shares: Mapping[str, Sequence[float]], title: str) -> str:
    """A share for each name, perhaps followed by the ends of its interval."""
    parts, left, room = [], 240, _WIDTH - 300
    for row, (name, (share, *interval)) in enumerate(shares.items()):
        y = 24 * row + 4
        parts.append(_text(left - 8, y + 13, name if len(name) < 35 else name[:33] + "…", "end"))
        parts.append(f'<rect x="{left}" y="{y}" width="{room}" height="17" fill="#eef2f6"/>')
        parts.append(
            f'<rect x="{left}" y="{y}" width="{room * share:.1f}" height="17" fill="#6aaed6"/>'
        )
        if interval:
            ends = [(left + room * end, y + 8.5) for end in interval]
            parts.append(_path(ends, 'stroke="#1d2733" stroke-width="3"'))
        parts.append(_text(_WIDTH - 4, y + 13, f"{share:.1%}", "end"))
    return _svg(title, 24 * len(shares) + 8, parts)


def histogram(lengths: Mapping[int, int]) -> str:
    size = max(lengths) // 60 + 1
    bins: Counter[int] = Counter()
    for steps, runs in lengths.items():
        bins[steps - steps % size] += runs
    parts, x, y = _frame(200, _steps_axis(max(bins) + size), max(*bins.values(), 5))
    for start, runs in bins.items():
        corners = [(start, 0), (start, runs), (start + size * 0.9, runs), (start + size * 0.9, 0)]
        parts.append(_path([(x(a), y(b)) for a, b in corners], 'fill="#6aaed6"'))
    return _svg("Game length", 200, parts)


def line(title: str, points: Sequence[tuple[int, float]]) -> str:
    parts, x, y = _frame(150, _steps_axis(points[-1][0]), max(value for _, value in points))
    parts.append(_text(_LEFT, 14, title, "start"))
    look = f'fill="none" stroke="{_COLOURS[0]}" stroke-width="2"'
    return _svg(title, 150, [*parts, _path([(x(a), y(b)) for a, b in points], look)])


def sweep(values: Sequence[str], shares: Mapping[str, Sequence[Sequence[float]]]) -> str:
    """For each pattern, a line of shares inside a band of their intervals."""
    every = len(values) // 16 + 1
    labels = {float(i): value * (i % every == 0) for i, value in enumerate(values)}
    parts, x, y = _frame(280, labels, 1, percent=True)
    for index, (pattern, rows) in enumerate(shares.items()):
        colour, dashes = _COLOURS[index % len(_COLOURS)], _DASHES[index % len(_DASHES)]
        middle, low, high = (
            [(x(i), y(row[part])) for i, row in enumerate(rows)] for part in range(3)
        )
        look = f'fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"'
        parts += (_path(low + high[::-1], f'fill="{colour}" opacity=".15"'), _path(middle, look))
        key = 296 + 18 * index
        parts += (
            _path([(_LEFT, key), (_LEFT + 32, key)], look),
            _text(_LEFT + 40, key + 4, pattern, "start"),
        )
    return _svg("Outcomes by starting value", 292 + 18 * len(shares), parts)
