"""A program and how it is to be played: what a certificate or a saved play is about."""

from collections.abc import Iterable, Sequence
from typing import Self

from playproof.base.errors import PlayproofError
from playproof.base.source import Source
from playproof.base.stored import Field
from playproof.ceptre.kernel.check import EXTRAS, check_pattern, check_program
from playproof.ceptre.kernel.program import Invariant, Program
from playproof.ceptre.kernel.search import Clauses
from playproof.ceptre.kernel.syntax import Place


class Problem:
    """A program, the `#trace` to start from, the stages in which a player chooses, and any patterns
    that must never match beside the program's own."""

    #: Narration tells moves apart, so only a checker that never lists moves can do without it.
    _NARRATED = False

    def __init__(
        self,
        program: Program,
        trace: int = 1,
        interactive: frozenset[str] | None = None,
        never: Sequence[str] = (),
    ) -> None:
        if not program.traces:
            end = len(program.source.text.rstrip())
            raise Place(program.source, end, end + 1).fault("nothing to run")
        if not 1 <= trace <= len(program.traces):
            count = len(program.traces)
            raise PlayproofError(f"there is no trace {trace}: {program.source.name} has {count}")
        self.program = program
        self.trace_number = trace
        self.trace = program.traces[trace - 1]
        # Where rules say whose they are, no stage is a player's and there is no `(quiesce)`.
        self.interactive = (
            program.interactive if interactive is None or program.has_by else interactive
        )
        self.clauses = Clauses(program)
        self.never = tuple(never)
        given = (Invariant(text, check_pattern(program, text, "--never")) for text in never)
        self.invariants = (*program.invariants, *given)

    @classmethod
    def restore(cls, stored: Field, extras: Iterable[str] = EXTRAS) -> Self:
        source = Source(stored["source"].text(), stored["name"].text())
        program = check_program(source, extras, narrated=cls._NARRATED)
        interactive = frozenset(stored["interactive"].texts())
        if not interactive.issubset(program.stages):
            raise stored["interactive"].error("names a stage that the program does not have")
        return cls(program, stored["trace"].integer(), interactive, stored["never"].texts())
