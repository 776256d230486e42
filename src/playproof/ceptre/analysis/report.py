"""A simulation's result as a table, as CSV, and as one HTML file with charts."""

import csv
import io
from collections.abc import Iterator, Mapping, Sequence
from html import escape

from playproof.ceptre.analysis import charts
from playproof.ceptre.analysis.balance import Balance

#: One result for each value of a sweep. Without a sweep, the only value is empty.
Results = Mapping[str, Balance]

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1d2733; max-width: 760px; margin: 2em auto;
  padding: 0 1em }
h2 { margin: 1.6em 0 .3em; font-size: 1.2em } p { color: #4c5866; margin: .3em 0 }
svg { width: 100%; height: auto } svg text { font-size: 12px; fill: #1d2733 }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
td, th { padding: .15em 1em .15em 0; text-align: left; border-bottom: 1px solid #dde3ea }
.bad { color: #a3261b; font-weight: 600 }
"""


def _outcome_rows(results: Results) -> list[list[str]]:
    return [
        [
            *[value] * bool(value),
            pattern,
            f"{s.runs:,}",
            f"{s.share:.1%}",
            f"{s.low:.1%} to {s.high:.1%}",
        ]
        for value, balance in results.items()
        for pattern in balance.counts
        for s in [balance.share(pattern)]
    ]


def _outcome_table(results: Results) -> list[list[str]]:
    header = ["value"] * ("" not in results) + [
        "last state matches",
        "runs",
        "share",
        "95% interval",
    ]
    return [header, *_outcome_rows(results)]


def _summary(balance: Balance) -> str:
    words = {"quiescent": "ended", "limit": "hit the step limit", "violated": "broke an invariant"}
    endings = ", ".join(f"{n:,} {words[how]}" for how, n in balance.endings.most_common())
    return (
        f"{balance.runs:,} runs: {endings}. Steps: mean {balance.steps / balance.runs:,.1f}, "
        f"median {balance.length(0.5):,}, from {balance.length(0):,} to {balance.length(1):,}."
    )


def total(results: Results) -> Balance:
    whole = Balance(next(iter(results.values())).seed)
    for balance in results.values():
        whole._add(balance)
    return whole


def _remarks(results: Results) -> Iterator[str]:
    for balance in results.values():
        if balance.violation is not None:
            evidence = balance.violation.evidence
            name, count = evidence["violated"].text(), len(evidence["moves"].items())
            yield f"The invariant `{name}` is violated, in a play of {count} moves."
            break
    whole = total(results)
    if unfired := [rule for rule, count in whole.firings.items() if not count]:
        yield f"Never fired: {', '.join(unfired)}."
    if whole.unrestricted:
        yield f"At {whole.unrestricted:,} turns a strategy allowed no move, and any move was made."


def _columns(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def as_text(results: Results) -> str:
    whole = total(results)
    parts = ["\n".join(f"{value}: " * bool(value) + _summary(b) for value, b in results.items())]
    if whole.counts:
        parts.append(_columns(_outcome_table(results)))
    fired = [
        [rule, f"{count / whole.runs:,.2f}", f"{whole.coverage[rule] / whole.runs:.1%}"]
        for rule, count in whole.firings.items()
        if count
    ]
    parts.append(_columns([["rule", "firings a run", "in runs"], *fired]))
    if "" in results and (series := whole.series()):
        length = len(next(iter(series.values())))
        places = sorted({round(part * (length - 1) / 6) for part in range(7)})
        steps = [str(points[place][0]) for points in [*series.values()][:1] for place in places]
        rows = [[name, *(f"{points[p][1]:.2f}" for p in places)] for name, points in series.items()]
        parts.append(_columns([["mean after step", *steps], *rows]))
    return "\n\n".join([*parts, "\n".join([*_remarks(results), f"Seed {whole.seed}."])])


def as_csv(results: Results) -> str:
    """One row for each figure."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["sweep", "measure", "name", "step", "value", "share", "low", "high"])
    for value, balance in results.items():
        rows: list[tuple[object, ...]] = [("runs", "", "", balance.runs)]
        rows += [("outcome", pattern, "", *balance.share(pattern)) for pattern in balance.counts]
        rows += [("ending", how, "", runs) for how, runs in sorted(balance.endings.items())]
        rows += [("length", "", steps, runs) for steps, runs in sorted(balance.lengths.items())]
        rows += [("firings", rule, "", count) for rule, count in balance.firings.items()]
        rows += [("coverage", rule, "", balance.coverage[rule]) for rule in balance.firings]
        rows += [
            ("series", n, *point) for n, points in balance.series().items() for point in points
        ]
        writer.writerows([*map(_as_cell, (value, *row)), *[""] * (7 - len(row))] for row in rows)
    return text.getvalue()


def _as_cell(value: object) -> object:
    """A spreadsheet would take a rule named `-x` for a formula."""
    risky = isinstance(value, str) and value.lstrip()[:1] in ("=", "+", "-", "@")
    return f"'{value}" if risky else value


def as_html(results: Results, name: str, sweep: str = "") -> str:
    whole = total(results)
    body = [f"<h1>Balance of {escape(name)}</h1>", f"<p>{_summary(whole)} Seed {whole.seed}.</p>"]
    body += (f'<p class="bad">{escape(remark)}</p>' for remark in _remarks(results))
    if whole.counts:
        body.append(f"<h2>Outcomes</h2><p>Shares of runs, with 95% intervals. {escape(sweep)}</p>")
        if "" in results:
            body.append(charts.bars({p: whole.share(p)[1:] for p in whole.counts}, "Outcomes"))
        else:
            shares = {p: [b.share(p)[1:] for b in results.values()] for p in whole.counts}
            body.append(charts.sweep(list(results), shares))
        header, *rows = _outcome_table(results)
        cells = ["".join(f"<th>{escape(cell)}</th>" for cell in header)]
        cells += ("".join(f"<td>{escape(cell)}</td>" for cell in row) for row in rows)
        body.append("<table>" + "".join(f"<tr>{row}</tr>" for row in cells) + "</table>")
    body += (
        "<h2>Game length</h2><p>Runs by their number of steps.</p>",
        charts.histogram(whole.lengths),
    )
    coverage = {rule: (whole.coverage[rule] / whole.runs,) for rule in whole.firings}
    body += (
        "<h2>Rule coverage</h2><p>The share of runs in which each rule fired.</p>",
        charts.bars(coverage, "Rule coverage"),
    )
    if series := whole.series():
        body.append(
            "<h2>Facts over time</h2><p>Means by step. An ended run keeps its last value.</p>"
        )
        body += (charts.line(pattern, points) for pattern, points in series.items())
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>Balance of {escape(name)}</title><style>{_STYLE}</style></head>\n<body>\n"
        + "\n".join(body)
        + "\n</body></html>\n"
    )
