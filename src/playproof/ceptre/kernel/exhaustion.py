"""Every reachable position, found in the plainest way. The fast explorers must agree with it."""

from collections.abc import Iterator
from typing import NamedTuple

from playproof.base.clock import check_time
from playproof.base.errors import InvalidCertificate, LimitReached
from playproof.ceptre.kernel.claims import quoted
from playproof.ceptre.kernel.grammars import derives
from playproof.ceptre.kernel.position import QUIESCE, Position, Setting
from playproof.ceptre.kernel.problem import Problem
from playproof.ceptre.kernel.program import Grammar, Invariant

MAX_POSITIONS = 2_000_000


class Exit(NamedTuple):
    """A move, and the number of the position that it leads to. `(quiesce)` has no weight."""

    label: str
    weight: int
    target: int


def identity(position: Position) -> object:
    """A value that is equal for two positions exactly if they are the same."""
    return position.stage, position.phase, frozenset(position.facts)


def successors(position: Position, *, quiesce: bool) -> Iterator[tuple[str, int, Position]]:
    """Each move's label, its weight and where it leads. `quiesce` offers `(quiesce)` too."""
    moves = position.moves()
    for move in moves:
        check_time()
        after = position.copy()
        after.fire(move)
        yield move.label, move.weight, after
    if (
        quiesce
        and moves
        and not moves[0].rule.link
        and position.stage in position.setting.interactive
    ):
        after = position.copy()
        after.phase = "quiet"
        yield QUIESCE, 0, after


def reachable(setting: Setting, *, quiesce: bool) -> Iterator[tuple[Position, list[Exit]]]:
    """Breadth first, numbered from 0. There may be no end. The program must have no sensors."""
    order = [setting.start()]
    numbers = {identity(order[0]): 0}
    for position in order:
        exits = []
        for label, weight, after in successors(position, quiesce=quiesce):
            number = numbers.setdefault(identity(after), len(order))
            if number == len(order):
                order.append(after)
            exits.append(Exit(label, weight, number))
        yield position, exits


def check_exhaustion(problem: Problem, subjects: list[Invariant | Grammar], positions: int) -> None:
    """Raises InvalidCertificate unless there are so many positions, and none breaks a subject."""
    setting = Setting(problem.program, problem.trace_number, problem.interactive)
    if setting.clauses.sensors:
        raise InvalidCertificate("the plays of a program with sensors cannot be exhausted")
    if positions > MAX_POSITIONS:
        raise LimitReached(f"the checker visits at most {MAX_POSITIONS:,} states")
    seen = 0
    for seen, (position, _) in enumerate(reachable(setting, quiesce=True), 1):
        if seen > positions:
            break
        for subject in subjects:
            if isinstance(subject, Grammar):
                broken = not derives(subject, position.facts)
            else:
                broken = position.witness(subject.pattern) is not None
            if broken:
                name = quoted(subject.name)
                raise InvalidCertificate(f"{name}: position {seen} of the search violates it")
    if seen != positions:
        raise InvalidCertificate(f"there are not exactly {positions} positions")
