"""Every reachable position, found in the plainest way. The fast explorers must agree with it."""

from collections.abc import Iterator
from typing import NamedTuple

from playproof.base.budget import check_time
from playproof.ceptre.kernel.position import QUIESCE, Position, Setting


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
