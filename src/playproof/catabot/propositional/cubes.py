"""Cases that are cut as work goes on, as in cube and conquer. A cube is a case's assumptions."""

from collections import defaultdict
from collections.abc import Iterable, KeysView, Sequence
from dataclasses import dataclass, field
from typing import Self

from playproof.base.budget import Budget
from playproof.base.stored import Field, Json
from playproof.catabot.propositional.cases import busiest, core_of
from playproof.catabot.propositional.cutting import Pool, assuming_false, fits
from playproof.proof.resolution import Clause
from playproof.solvers.drafts import in_order

MAX_CUBES = 5000  #: of one goal; after that, cases are searched for longer and no longer cut

_LAST_FEW = 12  # literals of a chain of units are assumed one at a time, and the others at once

Cube = tuple[int, ...]


@dataclass
class Goal:
    """A clause to derive. Its open and closed cubes are the leaves of one binary tree."""

    clause: Clause
    player: str
    open: list[Cube] = field(default_factory=lambda: [()])
    closed: list[Cube] = field(default_factory=list)

    @property
    def share_closed(self) -> float:
        return sum(0.5 ** len(cube) for cube in self.closed)

    def assumptions(self, cube: Cube) -> list[int]:
        return [*(-literal for literal in in_order(self.clause)), *cube]

    def open_within(self, top: Cube) -> list[Cube]:
        return [cube for cube in self.open if cube[: len(top)] == top]

    def cut(self, cube: Cube, literal: int) -> bool:
        """Replace an open cube by its two cases, if there is room. The literal's is on top."""
        if cube not in self.open or len(self.open) + len(self.closed) >= MAX_CUBES:
            return False
        self.open.remove(cube)
        self.open += [(*cube, -literal), (*cube, literal)]
        return True

    def close(self, cube: Cube) -> None:
        """Close a cube, with any cases that it has been cut into."""
        self.closed += self.open_within(cube)
        self.open = [each for each in self.open if each[: len(cube)] != cube]

    def to_json(self) -> Json:
        cubes = {"open": [*map(list, self.open)], "closed": [*map(list, self.closed)]}
        return {"clause": in_order(self.clause), "player": self.player, **cubes}

    @classmethod
    def from_json(cls, stored: Field) -> Self:
        open_, closed = (
            [tuple(item.integers()) for item in stored[key].items()] for key in ("open", "closed")
        )
        return cls(frozenset(stored["clause"].integers()), stored["player"].text(), open_, closed)


class Chooser:
    """Picks the atom to cut a case at. It never picks one that unit propagation settles."""

    def __init__(self, known: Pool) -> None:
        self._known = known
        self._units = [
            literal for clause in known.values() if len(clause) == 1 for literal in clause
        ]
        self._holders: dict[int, list[Clause]] = defaultdict(list)
        for clause in known.values():
            for literal in clause:
                self._holders[literal].append(clause)

    def implied(self, assumptions: Iterable[int]) -> KeysView[int]:
        """The literals that unit propagation makes true, in the order that it finds them."""
        true = dict.fromkeys([*assumptions, *self._units])
        waiting = list(true)
        while waiting:
            for clause in self._holders[-waiting.pop()]:
                free = [literal for literal in clause if -literal not in true]
                if len(free) == 1 and free[0] not in true:
                    true[free[0]] = None
                    waiting.append(free[0])
        return true.keys()

    def atom(self, assumptions: Sequence[int]) -> int:
        false = frozenset(-literal for literal in self.implied(assumptions))
        return busiest(assuming_false(self._known, false))


def smallest_core(known: Pool, assumptions: Sequence[int], budget: Budget) -> Pool:
    """The contradiction in a refutable case. Its units are assumed until it fits or has none."""
    core = core_of(assuming_false(known, frozenset(-literal for literal in assumptions)), budget)
    while not fits(core.values()):
        implied = list(Chooser(core).implied(()))
        if not implied:
            break
        count = max(1, len(implied) - _LAST_FEW)
        false = frozenset(-literal for literal in implied[:count])
        core = core_of(assuming_false(core, false), budget)
    return core
