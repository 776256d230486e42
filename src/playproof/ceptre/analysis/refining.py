"""Which numbers a net should keep, where forgetting them all proves too little."""

import re
from collections.abc import Iterable, Iterator
from time import monotonic

from playproof.base.errors import LimitReached
from playproof.ceptre.kernel.abstraction import Argument, Net, Numbers, Unbounded
from playproof.ceptre.kernel.position import Setting
from playproof.ceptre.kernel.program import (
    Atom,
    Program,
    Query,
    all_conclusions,
    all_premises,
    within,
)

MAX_NUMBER = 1000

_LEAST = 12  # room for the numbers of a program that writes them in unary


def finer_nets(setting: Setting, pattern: Query, deadline: float) -> Iterator[Net]:
    """Nets that keep the pattern's own numbers, then those of the rules that make its facts,
    and so on backwards. Each keeps as many of those as stay small."""
    program, largest = setting.program, _largest(setting, pattern)
    tried: set[frozenset[Argument]] = {frozenset()}
    for predicates in _widening(program, _predicates(within(pattern.premises))):
        wanted = frozenset(
            (name, index)
            for name in predicates & program.signature.predicates.keys()
            for index, kind in enumerate(program.signature.predicates[name].arguments)
            if kind in program.signature.naturals
        )
        # What lacked a bound may find one among the newcomers, so all get another chance.
        unbounded: set[Argument] = set()
        while (arguments := wanted - unbounded) not in tried:
            if monotonic() > deadline:
                raise LimitReached("the search for numbers that stay small ran out of time")
            tried.add(arguments)
            try:
                net = Net(setting, numbers=Numbers(arguments, largest))
                net.boxes(pattern)
            except Unbounded as error:
                unbounded.add(error.argument)
            except LimitReached:
                return
            else:
                yield net


def _predicates(parts: Iterable[object]) -> set[str]:
    return {part.predicate for part in parts if isinstance(part, Atom)}


def _widening(program: Program, predicates: set[str]) -> Iterator[set[str]]:
    while True:
        yield predicates
        makers = (r for r in program.rules if predicates & _predicates(all_conclusions(r)))
        wider = predicates.union(*(_predicates(all_premises(rule)) for rule in makers))
        if wider == predicates:
            return
        predicates = wider


def _largest(setting: Setting, pattern: Query) -> int:
    """A guess: a number that passes twice the largest one written will not stop growing."""
    code = re.sub(r"%.*", "", setting.program.source.text)
    written = map(int, re.findall(r"\b[0-9]{1,9}\b", f"{code} {pattern.text}"))
    starting = (value for fact in setting.trace.facts for value in fact.arguments)
    small = (n for n in (*written, *starting) if isinstance(n, int) and n <= MAX_NUMBER)
    return min(max(_LEAST, 2 * max(small, default=0)), MAX_NUMBER)
