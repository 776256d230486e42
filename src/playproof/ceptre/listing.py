"""The moves of a state, from the Python engine's matches.

A play meets the same matches again and again, so each one's label and effect are worked out once.
The result is what `Position.moves` gives, in the same order.
"""

from collections.abc import Callable, Sequence
from functools import partial
from operator import attrgetter
from typing import Any, NamedTuple

from playproof.ceptre.engine.choosing import python_engine
from playproof.ceptre.engine.interface import Task
from playproof.ceptre.engine.python.machine import PythonMachine
from playproof.ceptre.kernel.moves import Firing, label_of
from playproof.ceptre.kernel.position import Position, Setting
from playproof.ceptre.kernel.program import Rule
from playproof.ceptre.kernel.search import Match
from playproof.ceptre.kernel.terms import Fact
from playproof.play.chance import Chance

_REMEMBERED = 50_000  # matches; then all are forgotten
_PILE = 6  # equal copies, from which the engine counts them and does not go through them
_FIRST_PLAN = 2000  # changes of state that a first plan is kept for
_ORDER = attrgetter("order")


class Move(NamedTuple):
    """One choice. `label` is its name for `Session.step`. Under random play, its odds are its
    `weight` over the sum of the weights of all moves."""

    label: str
    weight: int


class Option:
    """A move whose effect is worked out only if it is asked for."""

    __slots__ = ("_firing", "find_match", "move", "order", "rule")

    def __init__(self, rule: Rule, move: Move, find_match: Callable[[], Match]) -> None:
        self.rule = rule
        self.move = move
        self.order = rule.id, move.label
        self.find_match = find_match
        self._firing: Firing | None = None

    @classmethod
    def of(cls, firing: Firing) -> "Option":
        move = Move(firing.label, firing.weight)
        option = cls(firing.rule, move, partial(Match, firing.values))
        option._firing = firing
        return option

    def repeated(self, times: int) -> "Option":
        """The move that this match is, if several copies or proofs give the very same one."""

        def find_match() -> Match:
            match = self.find_match()
            return match._replace(weight=match.weight * times)

        return Option(self.rule, Move(self.move.label, self.move.weight * times), find_match)

    def firing(self, position: Position) -> Firing:
        if self._firing is not None:
            return self._firing
        [firing] = position.merge([(self.rule, self.find_match())])
        if not self.rule.comprehensions:  # whose effect depends on the rest of the state
            self._firing = firing
        return firing


#: A state's moves by label, in the order of the menu.
Menu = dict[str, Option]


class Lister:
    """The compiled rules of one setting, and the matches that its plays have met."""

    def __init__(self, setting: Setting) -> None:
        self._signature = setting.program.signature
        self._engine = python_engine(Task(setting, setting.invariants))
        self._chance = Chance(0)  # these machines never draw
        self._options: dict[tuple[int, int, Any], Option] = {}
        self._merged: dict[tuple[Option, ...], list[Option]] = {}
        # Turning a listed match into the kernel's form needs a machine, but not its state.
        self._match = self._engine.machine(self._chance).match

    def machine(self, position: Position | None) -> PythonMachine:
        """A machine that is planned for this position, or with None for the start."""
        start = None if position is None else self._engine.prepare(position)
        return self._engine.machine(self._chance, start)

    def menu(self, machine: PythonMachine, position: Position) -> Menu:
        known, options = self._options, []
        if len(known) > _REMEMBERED:
            known.clear()
            self._merged.clear()
        for rule, (weight, found) in machine.listed():
            # Some rules are matched by the kernel, whose matches hold a list.
            key = rule.id, weight, (*found.values, found.uses) if type(found) is Match else found
            option = known.get(key)
            if option is None:
                option = known[key] = self._option(rule, weight, found)
            options.append(option)
        options.sort(key=_ORDER)
        menu = {option.move.label: option for option in options}
        return menu if len(menu) == len(options) else self._merge(options, position)

    def _option(self, rule: Rule, weight: int, found: Any) -> Option:
        label = label_of(rule, found.values if type(found) is Match else found, self._signature)
        return Option(rule, Move(label, weight), partial(self._match, rule, weight, found))

    def _merge(self, options: list[Option], position: Position) -> Menu:
        """Where matches share a label, the kernel says which of them are one move."""
        groups: dict[str, list[Option]] = {}
        for option in options:
            groups.setdefault(option.move.label, []).append(option)
        moves = []
        for group in groups.values():
            merged = group if len(group) == 1 else self._merged.get(tuple(group))
            if merged is None and group.count(group[0]) == len(group):
                merged = [group[0].repeated(len(group))]
            elif merged is None:
                matches = [(option.rule, option.find_match()) for option in group]
                merged = [Option.of(firing) for firing in position.merge(matches)]
                if len(self._merged) < _REMEMBERED and not any(
                    r.comprehensions for r, _ in matches
                ):
                    self._merged[tuple(group)] = merged
            moves += merged
        return {option.move.label: option for option in sorted(moves, key=_ORDER)}


class Follower:
    """A machine that follows the facts of one play, and the moves that it has there.

    It is made when moves are first asked for, and again whenever the facts outgrow its plan.
    """

    def __init__(self, find_lister: Callable[[], Lister | None] | None) -> None:
        self.machine: PythonMachine | None = None
        self.menu: Menu | None = None
        self._find_lister = find_lister
        self._changes, self._next_plan = 0, _FIRST_PLAN
        self._piled: set[str] = set()

    def follow(self, removed: Sequence[Fact], added: Sequence[Fact], now: Position) -> None:
        self.menu = None
        self._changes += 1
        if self.machine is None:
            return
        self.machine.follow(removed, added, now.stage, now.phase)
        for fact in added:
            if now.facts.count(fact) >= _PILE and fact.predicate not in self._piled:
                self.machine = None
        if self._changes >= self._next_plan:
            self.machine, self._next_plan = None, 8 * self._changes

    def list_moves(self, position: Position) -> Menu:
        find = None if position.setting.clauses.sensors else self._find_lister
        if find is None or (lister := find()) is None:
            return {firing.label: Option.of(firing) for firing in position.moves()}
        if self.machine is None:
            self.machine = lister.machine(position if self._changes else None)
            self._piled = {fact.predicate for fact, copies in position.facts if copies >= _PILE}
        return lister.menu(self.machine, position)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "machine": None, "menu": None}

    def __del__(self) -> None:
        if self.machine is not None:
            self.machine.close()  # the world's next play then starts sooner
