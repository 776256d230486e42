"""A number for each move, which means the same choice in every state.

A label names all of a rule's variables, though most of them only follow from the state. An action
keeps those that tell a menu's moves apart: in Connect Four the column, and not the row.
"""

from collections import Counter
from collections.abc import Sequence

from playproof.base.errors import LimitReached
from playproof.ceptre.kernel.moves import Firing
from playproof.ceptre.kernel.position import QUIESCE
from playproof.ceptre.kernel.program import Rule
from playproof.ceptre.states import State
from playproof.ceptre.world import World

_FEWEST_SPARE = 4


class Actions:
    """`names` describes each action. The last ones are spare: in any one state they go, in order
    of their labels, to the moves that have no action of their own."""

    def __init__(self, world: World, menus: Sequence[list[Firing]], spare: int | None) -> None:
        self._world = world
        self._chosen = _chosen_variables(menus)
        known = sorted({self._name(move) for menu in menus for move in menu}, key=_naturally)
        if world.interactive:
            known.append(QUIESCE)
        if spare is None:
            spare = max([_FEWEST_SPARE, *map(len, menus)])
        self._numbers = {name: number for number, name in enumerate(known)}
        self.names = [*known, *(f"(spare {number})" for number in range(spare))]

    def _name(self, move: Firing) -> str:
        variables, show = move.rule.query.variables, self._world.setting.program.signature.show
        words = [move.rule.name]
        for slot in self._chosen.get(move.rule.name, ()):
            if slot < move.rule.query.shown and (value := move.values[slot]) is not None:
                words.append(f"{variables[slot].name}={show(value, variables[slot].type)}")
        return " ".join(words)

    def legal(self, state: State) -> dict[int, str]:
        """The label that each legal action stands for in this state, where a player must choose."""
        names = {move.label: self._name(move) for move in state.options()}
        uses = Counter(names.values())
        legal: dict[int, str] = {}
        spare = len(self._numbers)
        for label in sorted(self._world.moves(state)):
            name = names.get(label, label)
            if name in self._numbers and uses[name] <= 1:
                legal[self._numbers[name]] = label
            else:
                legal[spare] = label
                spare += 1
        if spare > len(self.names):
            needed = spare - len(self._numbers)
            raise LimitReached(f"this state needs `spare_actions` to be at least {needed}")
        return dict(sorted(legal.items()))


def _chosen_variables(menus: Sequence[list[Firing]]) -> dict[str, list[int]]:
    """For each rule, the slots of the variables that its player chooses."""
    rivals: dict[str, list[list[Firing]]] = {}
    for menu in menus:
        by_rule: dict[str, list[Firing]] = {}
        for move in menu:
            by_rule.setdefault(move.rule.name, []).append(move)
        for name, moves in by_rule.items():
            rivals.setdefault(name, []).append(moves)
    return {name: _needed_slots(groups[0][0].rule, groups) for name, groups in rivals.items()}


def _needed_slots(rule: Rule, groups: list[list[Firing]]) -> list[int]:
    """Drop each variable that the others make needless, starting with those of most values."""
    rows = {frozenset(tuple(move.values[: rule.query.shown]) for move in group) for group in groups}
    width = min(len(row) for group in rows for row in group)  # rules may share a name
    kept = list(range(width))
    variety = [len({row[slot] for group in rows for row in group}) for slot in kept]
    for slot in sorted(kept, key=lambda slot: (-variety[slot], -slot)):
        others = [other for other in kept if other != slot]
        if all(
            len({tuple(row[i] for i in others) for row in group}) == len(group) for group in rows
        ):
            kept = others
    return kept


def _naturally(name: str) -> list[tuple[int, str]]:
    """A sort key that puts `C=9` before `C=10`."""
    rule, *choices = name.split()
    return [(0, rule), *((len(choice), choice) for choice in choices)]
