"""The same world with one starting value changed."""

import re

from playproof.base.clock import check_time
from playproof.base.errors import InputError, PlayproofError
from playproof.ceptre.frontend.checking import read_fact, require_typed_start
from playproof.ceptre.kernel.check import check_pattern
from playproof.ceptre.kernel.labels import read_terms
from playproof.ceptre.kernel.patterns import Values, build_all, match_all, variables
from playproof.ceptre.kernel.position import Setting
from playproof.ceptre.kernel.program import Atom, Query
from playproof.ceptre.kernel.terms import Fact
from playproof.ceptre.world import World, parse

MAX_VALUES = 1000
_MAX_COPIES = 1_000_000

_STRING = r'"(?:[^"\\]|\\.)*"'
_SWEEP = re.compile(rf'\s*(\S+)\s+in\s+((?:{_STRING}|[^:"])+):(.+)', re.DOTALL)
_VALUE = re.compile(rf'(?:{_STRING}|[^,"])+')
_RANGE = re.compile(r"(-?[0-9]{1,9})\s*\.\.\s*(-?[0-9]{1,9})(?:\s+by\s+([1-9][0-9]{0,8}))?")


def vary(world: World, sweep: str) -> dict[str, World]:
    """A world for each value of a sweep, such as `N in 4..12 by 2: health _ N`.

    Values may also be listed with commas. They replace the variable in each starting fact that
    matches. If the fact lacks the variable, as in `N in 0..5: coin`, they are its number of copies.
    """
    setting = world.setting
    require_typed_start(setting)
    found = _SWEEP.fullmatch(sweep)
    if found is None:
        raise PlayproofError("a sweep is written like `N in 1..5: health _ N` or `N in 0,10: coin`")
    name, values, fact = (part.strip() for part in found.groups())
    query = check_pattern(setting.program, fact, "--sweep")
    if len(query.premises) != 1 or not isinstance(atom := query.premises[0], Atom):
        raise PlayproofError(f"a sweep changes one kind of fact, which `{fact}` is not")
    change = _replace if any(variable.name == name for variable in query.variables) else _repeat
    return {v: _starting(setting, change(setting, query, atom, name, v)) for v in _values(values)}


def _values(text: str) -> list[str]:
    span = _RANGE.fullmatch(text)
    values: range | list[str] = _VALUE.findall(text)
    if span:
        values = range(int(span[1]), int(span[2]) + 1, int(span[3] or 1))
    if not 1 <= len(values) <= MAX_VALUES:
        raise PlayproofError(
            f"a sweep takes 1 to {MAX_VALUES} values, and `{text}` has {len(values)}"
        )
    return [str(value).strip() for value in values]


def _replace(setting: Setting, query: Query, atom: Atom, name: str, text: str) -> list[Fact]:
    slot = [variable.name for variable in query.variables].index(name)
    kind = query.variables[slot].type
    read = read_terms(setting.program.signature, text, [kind])
    if read is None:
        raise PlayproofError(f"`{text}` is not a `{kind}`")
    facts, changed = [], False
    for fact in setting.trace.facts:
        values: Values = [None] * len(query.variables)
        if fact.predicate == atom.predicate and match_all(atom.arguments, fact.arguments, values):
            values[slot], changed = read[0], True
            fact = fact._replace(arguments=build_all(atom.arguments, values))
            _require_typed(setting, fact, f"`{text}` is not a `{kind}`")
        facts.append(fact)
    if not changed:
        raise PlayproofError(f"no starting fact matches `{query.text}`")
    return facts


def _require_typed(setting: Setting, fact: Fact, complaint: str) -> None:
    """A value is right if the fact that holds it reads back as itself."""
    try:
        if read_fact(setting.program, setting.program.signature.show_fact(fact)) == fact:
            return
    except InputError:
        pass
    raise PlayproofError(complaint)


def _repeat(setting: Setting, query: Query, atom: Atom, name: str, text: str) -> list[Fact]:
    if variables(atom.arguments):
        raise PlayproofError(f"`{query.text}` must hold `{name}`, or have no variables at all")
    if not (text.isascii() and text.isdigit() and len(text) < 10 and int(text) <= _MAX_COPIES):
        raise PlayproofError(f"`{text}` is not a number of copies up to {_MAX_COPIES:,}")
    fact = Fact(atom.predicate, build_all(atom.arguments, []), atom.mark == "!")
    return [other for other in setting.trace.facts if other != fact] + [fact] * int(text)


def _starting(setting: Setting, facts: list[Fact]) -> World:
    """The new start goes into the text, so that a certificate of its plays stands alone."""
    check_time()
    program, trace = setting.program, setting.trace
    listed = ", ".join(map(program.signature.show_fact, facts))
    limit = "_" if trace.limit is None else trace.limit
    text = f"{program.source.text}\n#trace {limit} {trace.stage} {{{listed}}}.\n"
    world = parse(
        text, name=program.source.name, trace=len(program.traces) + 1, never=setting.never
    )
    chance = world.interactive - setting.interactive
    return world.handing(to_player=setting.interactive, to_chance=chance)
