"""`playproof prove`."""

from collections.abc import Iterator

import click

from playproof.base.budget import Budget, OutOfTime
from playproof.base.words import listed
from playproof.base.writing import check_writable
from playproof.ceptre.analysis import proving
from playproof.ceptre.analysis.verdicts import Finding, Proof
from playproof.cli.ceptre.limits import limit_options
from playproof.cli.ceptre.options import (
    never_option,
    open_world,
    save_moves,
    show_moves,
    trace_option,
)
from playproof.cli.common import (
    DONE,
    REFUTED,
    UNKNOWN,
    finish,
    json_option,
    note,
    progress,
    proof_option,
)

_SHOWN = 8  # linear invariants of one proof
_READING = 1  # second beyond the limit, so that even `--seconds 0` reports a program's errors
_LEAST = 0.5  # seconds for the methods, however long the reading took


@click.command()
@click.argument("file")
@never_option
@limit_options(proving.DEFAULT_STATES, proving.DEFAULT_SECONDS)
@click.option("--save", metavar="OUT", help="Save a counterexample, for `run --resume`.")
@trace_option
@proof_option
@json_option
def prove(
    file: str,
    never: tuple[str, ...],
    max_states: int,
    seconds: float,
    save: str | None,
    trace: int,
    proof: str | None,
    as_json: bool,
) -> None:
    """Prove that no play breaks an invariant, or find a shortest one that does.

    With --never, only those patterns are decided. Without, the program's own invariants are.

    \b
    Examples:
      playproof prove skirmish --proof sound.json
      playproof prove skirmish --never 'dead ash * dead cedar'
    """
    check_writable(save, proof, inputs=[file])
    budget = Budget(seconds)
    try:
        with Budget(seconds + _READING):
            world = open_world(file, trace, never)
    except OutOfTime:
        reason = "the time ran out while the program was read"
        result = {"verdict": "unknown", "invariants": [], "error": reason}
        finish(as_json, result, f"unknown: {reason}", UNKNOWN)
    with progress("States") as advance:
        left = max(budget.left(), min(seconds, _LEAST))
        found = proving.prove(world, max_states=max_states, seconds=left, progress=advance)
    if found.moves is not None:
        save_moves(world, found.moves, save)
    if proof is not None:
        _write_certificate(found, proof)
    text = "\n".join(line for finding in found.findings for line in _describe(finding))
    status = {"proved": DONE, "violated": REFUTED, "unknown": UNKNOWN}[found.verdict]
    finish(as_json, found.to_json(), text, status)


def _write_certificate(found: Proof, path: str) -> None:
    if found.certificate is None:
        note(f"note: {path} is not written, as there is nothing that `verify` could check")
        return
    found.certificate.write(path)
    left_out = [f"`{each.name}`" for each in found.findings if each.certificate is None]
    if left_out and found.verdict != "violated":
        note(f"note: {path} leaves out {listed(left_out)}, for lack of a proof that can be checked")


def _describe(finding: Finding) -> Iterator[str]:
    if finding.verdict == "unknown":
        yield f"{finding.name}: unknown"
        yield from (f"    {reason}" for reason in finding.reasons)
    else:
        yield f"{finding.name}: {finding.verdict} {finding.reasons[0]}"
    yield from (f"    {line}" for line in (*finding.warnings, *finding.inequalities[:_SHOWN]))
    if len(finding.inequalities) > _SHOWN:
        yield f"    and {len(finding.inequalities) - _SHOWN} more"
    if finding.moves is not None:
        yield show_moves(finding.moves)
