"""A simulation's result as a table, as CSV, and as one HTML file with charts."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from playproof.base.words import counted
from playproof.ceptre.analysis.tables import show_table
from playproof.ceptre.analysis.tallies import Mean, Tallies, mean_of

#: One result for each value of a sweep. Without a sweep, the only value is empty.
Results = Mapping[str, Tallies]

_ENDINGS = {"quiescent": "ended", "limit": "hit the step limit", "violated": "broke an invariant"}
_SAMPLES = 7  # steps at which the terminal shows a series
COLUMNS = ("measure", "name", "step", "value", "share", "low", "high")


def total(results: Results) -> Tallies:
    """All the runs of a sweep together."""
    whole = Tallies(next(iter(results.values())).seed)
    for balance in results.values():
        whole._add(balance)
    return whole


def _with_values(results: Results, rows: list[list[str]]) -> list[list[str]]:
    """The first column holds a sweep's values, and is left out if there is no sweep."""
    return [row[1:] for row in rows] if "" in results else rows


def _outcome_table(results: Results) -> list[list[str]]:
    rows = [["value", "last state matches", "runs", "share", "95% interval"]]
    for value, balance in results.items():
        for pattern in balance.counts:
            runs, share, low, high = balance.share(pattern)
            rows.append([value, pattern, f"{runs:,}", f"{share:.1%}", f"{low:.1%} to {high:.1%}"])
    return _with_values(results, rows)


def _means(balance: Tallies) -> dict[str, Mean]:
    return {
        "steps": mean_of(balance.lengths),
        **{f"payoff of {player}": balance.payoff(player) for player in balance.payoffs},
        **{f"last {pattern}": balance.final(pattern) for pattern in balance.finals},
    }


def _mean_table(results: Results) -> list[list[str]]:
    rows = [["value", "figure", "mean", "95% interval"]]
    for value, balance in results.items():
        for name, (mean, _, interval) in _means(balance).items():
            ends = " to ".join(f"{end:,.3f}" for end in interval or ())
            rows.append([value, name, f"{mean:,.3f}", ends])
    return _with_values(results, rows)


def _summary(balance: Tallies) -> str:
    endings = ", ".join(f"{n:,} {_ENDINGS[how]}" for how, n in balance.endings.most_common())
    return (
        f"{counted(balance.runs, 'run')}: {endings}. "
        f"Steps: mean {balance.steps / balance.runs:,.1f}, "
        f"median {balance.length(0.5):,}, from {balance.length(0):,} to {balance.length(1):,}."
    )


def _remarks(whole: Tallies) -> Iterator[str]:
    if whole.violation is not None:
        evidence = whole.violation.evidence
        name, count = evidence["violated"].text(), len(evidence["moves"].items())
        yield f"The invariant `{name}` is violated, in a play of {count} moves."
    if unfired := [rule for rule, count in whole.firings.items() if not count]:
        yield f"Never fired: {', '.join(unfired)}."
    if whole.unrestricted:
        yield f"At {whole.unrestricted:,} turns a strategy allowed no move, and any move was made."


def _provenance(whole: Tallies) -> str:
    why = f" ({whole.engine_reason})" if whole.engine_reason else ""
    return f"Played by the {whole.engine} engine{why}. Seed {whole.seed}."


def _rule_table(whole: Tallies) -> list[list[str]]:
    rows = [["rule", "firings a run", "in runs"]]
    for rule, count in whole.firings.items():
        if count:
            share = whole.coverage[rule] / whole.runs
            rows.append([rule, f"{count / whole.runs:,.2f}", f"{share:.1%}"])
    return rows


def _series_table(series: Mapping[str, Sequence[tuple[int, float]]]) -> list[list[str]]:
    steps = [step for step, _ in next(iter(series.values()))]
    places = sorted({round(part * (len(steps) - 1) / (_SAMPLES - 1)) for part in range(_SAMPLES)})
    rows = [[name, *(f"{points[p][1]:.2f}" for p in places)] for name, points in series.items()]
    return [["mean after step", *(str(steps[place]) for place in places)], *rows]


def as_text(results: Results) -> str:
    """The report for a terminal."""
    whole = total(results)
    summaries = (f"{v}: {_summary(b)}" if v else _summary(b) for v, b in results.items())
    tables = [_outcome_table(results)] if whole.counts else []
    tables += _mean_table(results), _rule_table(whole)
    if "" in results and (series := whole.series()):
        tables.append(_series_table(series))
    closing = [*_remarks(whole), _provenance(whole)]
    return "\n\n".join(["\n".join(summaries), *map(show_table, tables), "\n".join(closing)])


def as_csv(results: Results) -> str:
    """One row for each figure."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(("sweep", *COLUMNS))
    for value, balance in results.items():
        for figure in figures(balance):
            cells = [_as_cell(cell) for cell in (value, *figure)]
            writer.writerow(cells + [""] * (len(COLUMNS) - len(figure)))
    return text.getvalue()


def figures(balance: Tallies) -> Iterator[tuple[object, ...]]:
    """Each figure as the first few of the COLUMNS. A cell that does not apply is None."""
    yield "runs", None, None, balance.runs
    yield from (("outcome", pattern, None, *balance.share(pattern)) for pattern in balance.counts)
    yield from (("ending", how, None, runs) for how, runs in sorted(balance.endings.items()))
    yield from (("length", None, steps, runs) for steps, runs in sorted(balance.lengths.items()))
    yield from (("firings", rule, None, count) for rule, count in balance.firings.items())
    yield from (("coverage", rule, None, balance.coverage[rule]) for rule in balance.firings)
    for name, points in balance.series().items():
        yield from (("series", name, *point) for point in points)
    for name, (mean, _, interval) in _means(balance).items():
        yield "mean", name, None, mean, None, *(interval or ())


def _as_cell(value: object) -> object:
    """A spreadsheet would take a rule named `-x` for a formula, though not a number like `-3`."""
    if not isinstance(value, str) or re.fullmatch("-[0-9]+", value):
        return value
    return f"'{value}" if value.lstrip()[:1] in ("=", "+", "-", "@") else value


def as_html(
    results: Results, name: str, settings: Sequence[str] = (), *, as_page: bool = True
) -> str:
    """A report with charts: a whole page, or else a part of one.

    `settings` are sentences that say what the runs were made with.
    """
    # Only this report needs these, and they are slow to load.
    from jinja2 import Environment, StrictUndefined

    from playproof.ceptre.analysis import charts

    whole, outcomes = total(results), None
    if whole.counts and "" in results:
        outcomes = charts.bars({pattern: whole.share(pattern)[1:] for pattern in whole.counts})
    elif whole.counts:
        shares = {p: [each.share(p)[1:] for each in results.values()] for p in whole.counts}
        outcomes = charts.sweep(list(results), shares)
    coverage = {rule: (whole.coverage[rule] / whole.runs,) for rule in whole.firings}
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    template = Path(__file__).with_name("report.html.j2").read_text(encoding="utf-8")
    return environment.from_string(template).render(
        as_page=as_page,
        name=name,
        summary=_summary(whole),
        provenance=_provenance(whole),
        settings=settings,
        remarks=[*_remarks(whole), *(f"Warning: {warning}." for warning in whole.warnings)],
        outcomes=outcomes,
        outcome_table=_outcome_table(results),
        mean_table=_mean_table(results),
        lengths=charts.histogram(whole.lengths),
        coverage=charts.bars(coverage),
        series={text: charts.line(text, points) for text, points in whole.series().items()},
    )
