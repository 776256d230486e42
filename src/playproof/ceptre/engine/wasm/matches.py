"""The module's listed or recorded matches, in the kernel's terms."""

from collections.abc import Iterable, Sequence

from playproof.ceptre.engine.replay import Replay, label_in
from playproof.ceptre.engine.wasm.host import Instance
from playproof.ceptre.engine.wasm.playing import NO_RULE
from playproof.ceptre.engine.wasm.rules import RULE, VALUES, WEIGHT
from playproof.ceptre.kernel.patterns import Values
from playproof.ceptre.kernel.position import QUIESCE, Position
from playproof.ceptre.kernel.program import Rule
from playproof.ceptre.kernel.search import Match
from playproof.ceptre.plan.dense.steps import DensePlan

Row = Sequence[int]


def read_rows(instance: Instance, first: int, end: int, width: int) -> list[Row]:
    words = instance.read(first, end - first)
    return [words[start : start + width] for start in range(0, len(words), width)]


def match_of(plan: DensePlan, row: Row) -> tuple[Rule, Match]:
    """A recorded match has no weight, but a listed one has."""
    planned = plan.rules[row[RULE]]
    variables = planned.rule.query.variables
    values: Values = [None] * planned.conjunction.slots
    for slot, code in zip(planned.slots, row[VALUES:], strict=False):
        named = slot < len(variables)
        values[slot] = plan.encoding.term(code, variables[slot].type) if named else code
    return planned.rule, planned.conjunction.match(planned.rule, row[WEIGHT], values)


def label_of_row(plan: DensePlan, position: Position, row: Row) -> str:
    return QUIESCE if row[RULE] == NO_RULE else label_in(position, *match_of(plan, row))


def follow(plan: DensePlan, replay: Replay, rows: Iterable[Row]) -> None:
    """Let the kernel make recorded moves."""
    for row in rows:
        replay.make(label_of_row(plan, replay.position, row))
