"""Redo another prover's inferences, which name their rules and premises but not where they apply.

The search runs on the clauses as the proof states them, through each place where a rule can apply,
until the stated conclusion comes out. Only then are moves made, by the lifter.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from playproof.base.clock import check_time
from playproof.catabot.first_order.lifting import Copy, Lifter
from playproof.catabot.first_order.tstp_rules import (
    MODULO_AC,
    Proved,
    Result,
    apart,
    instance_of,
    results,
    unchanged,
)
from playproof.logic.clauses import Clause, normalized
from playproof.logic.subsumption import is_absurd, subsumer
from playproof.logic.tstp import Inference


class _Attempt(NamedTuple):
    most_clauses: int
    backwards: bool = False  #: whether any equation may also rewrite from right to left
    may_skip: bool = False  #: where Skolem terms have lost arguments, one rule may do for two


_ATTEMPTS = (_Attempt(2000), _Attempt(4000, True), _Attempt(4000, True, True), _Attempt(100_000))


def redo(
    lifter: Lifter,
    start: Proved,
    inferences: Sequence[Inference],
    premises: Mapping[str, Proved],
    wanted: Clause,
) -> Copy | None:
    """A catabot for the wanted clause, if the inferences lead to it from the start."""
    if any(len(each.premises) > 1 and each.rule != MODULO_AC for each in inferences):
        return None
    for attempt in _ATTEMPTS:
        if found := _route(start.clause, inferences, premises, wanted, attempt):
            copy = start.copy
            for result in found:
                copy = result.play(lifter, copy)
            return copy
    return None


def _route(
    start: Clause,
    inferences: Sequence[Inference],
    premises: Mapping[str, Proved],
    wanted: Clause,
    attempt: _Attempt,
) -> list[Result]:
    """A result for each inference, found depth first, that ends in a part of the wanted clause."""
    path: list[Result] = []
    choices: list[Iterator[Result]] = [iter([unchanged(start)])]
    seen: set[tuple[int, Clause]] = set()
    while choices and len(seen) < attempt.most_clauses:
        check_time()
        done = len(choices) - 1
        result = next(choices[-1], None)
        if result is None:
            choices.pop()
            continue
        clause = tuple(each for each in dict.fromkeys(result.clause) if not is_absurd(each))
        if (key := (done, normalized(clause))) in seen:
            continue
        seen.add(key)
        path[done:] = [result]
        if done < len(inferences):
            rule, names = inferences[done]
            sides = [apart(premises[name], done) for name in names]
            skipped = [unchanged(clause)] if attempt.may_skip or not sides else []
            choices.append(chain(results(rule, clause, sides, attempt.backwards), skipped))
        elif (instance := subsumer(clause, wanted)) is not None:
            return [*path, instance_of(clause, instance)]
    return []
