"""`playproof prove`."""

import click

from playproof.ceptre.analysis import proving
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
    world = open_world(file, trace, never)
    with progress("States") as advance:
        found = proving.prove(world, max_states=max_states, seconds=seconds, progress=advance)
    if found.moves is not None:
        save_moves(world, found.moves, save)
    if proof is not None and found.certificate is not None:
        found.certificate.write(proof)
    elif proof is not None:
        note(f"note: {proof} is not written, as there is nothing that `verify` could check")
    lines = []
    for finding in found.findings:
        settled = finding.verdict != "unknown"
        lines.append(" ".join([f"{finding.name}: {finding.verdict}", *finding.reasons[:settled]]))
        details = [
            *(() if settled else finding.reasons),
            *finding.warnings,
            *finding.inequalities[:_SHOWN],
        ]
        lines += (f"    {detail}" for detail in details)
        if len(finding.inequalities) > _SHOWN:
            lines.append(f"    and {len(finding.inequalities) - _SHOWN} more")
        if finding.moves is not None:
            lines.append(show_moves(finding.moves))
    status = {"proved": DONE, "violated": REFUTED, "unknown": UNKNOWN}[found.verdict]
    finish(as_json, found.to_json(), "\n".join(lines), status)
