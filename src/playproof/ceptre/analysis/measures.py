"""Numbers that are read off a state: how often a pattern matches, or the total of a variable."""

import re

from playproof.base.errors import PlayproofError
from playproof.ceptre.engine.interface import Measure
from playproof.ceptre.kernel.check import check_pattern
from playproof.ceptre.kernel.patterns import Var, build, number
from playproof.ceptre.kernel.position import Position
from playproof.ceptre.kernel.program import Program

_SUM = re.compile(r"\s*sum\s+([^\s:]+)\s*:(.*)", re.DOTALL)


def check_measure(program: Program, text: str, flag: str) -> Measure:
    """Read `PATTERN` or `sum N: PATTERN`. `flag` names the text in messages."""
    summed = _SUM.fullmatch(text)
    if summed is None:
        return Measure(check_pattern(program, text, flag))
    name, query = summed[1], check_pattern(program, summed[2], flag)
    for slot, variable in enumerate(query.variables[: query.shown]):
        if variable.name == name and variable.type in program.signature.numbers:
            return Measure(query, slot)
    raise PlayproofError(f"`{name}` is not a number that `{summed[2].strip()}` matches")


def take_measure(measure: Measure, position: Position) -> int:
    """A measure's value in one position."""
    matches = position.matches(measure.query)
    if measure.slot is None:
        return sum(match.weight for match in matches)
    place = position.setting.trace.place
    summed = Var(measure.slot)
    return sum(match.weight * number(build(summed, match.values), place) for match in matches)
