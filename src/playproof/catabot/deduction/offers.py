"""The moves of the building game that need no shape to be invented."""

from collections.abc import Iterator

from playproof.catabot.deduction.notation import Tray
from playproof.catabot.deduction.workshop import Workshop
from playproof.catabot.kernel.deduction.rules import Line
from playproof.catabot.kernel.deduction.steps import eigenvariable, terms_in
from playproof.logic.formulas import FALSE, And, Atom, Exists, ForAll, Implies, Or, canonical
from playproof.logic.terms import Term, variables


class Offers:
    """Backward moves come first, and couplings, of which there are most, come last."""

    def __init__(self, state: Workshop, tray: Tray, classical: bool) -> None:
        self._pieces = state.pieces
        self._tray = tray
        self._classical = classical
        self._bodies = [(n, line) for n, line in enumerate(state.pieces) if line.is_asserted]
        self._doors = [
            (n, line, line.step.rule)
            for n, line in enumerate(state.pieces)
            if line.step is not None and line.scope[-1:] == (n,)
        ]

    def __iter__(self) -> Iterator[str]:
        for number, line in reversed(list(enumerate(self._pieces))):
            if line.step is None:
                yield from self._build(number, line)
                yield from self._use_for(number, line)
        for number, line in reversed(self._bodies):
            yield from self._use(number, line)
        for door in self._doors:
            yield from self._close(*door)
        for number, line in reversed(self._bodies):
            yield from (f"couple {number} {other}" for other, _ in self._near(line))

    def _near(self, line: Line) -> Iterator[tuple[int, Line]]:
        """The bodies that can meet this piece."""
        return ((n, other) for n, other in self._bodies if _meet(line, other))

    def _usable(self, line: Line) -> Iterator[tuple[int, Line]]:
        return ((n, other) for n, other in self._bodies if other.reaches(line.scope))

    def _stacks(self, line: Line, inward: bool) -> list[str]:
        """The ground stacks in sight. With `inward`, also those of one of the rooms within."""
        found: dict[Term, None] = dict.fromkeys(self._tray.constants)
        for number, other in enumerate(self._pieces):
            if other.reaches(line.scope) or (inward and line.reaches(other.scope)):
                if other.step is not None and other.step.rule in ("arbitrary", "witness"):
                    found[eigenvariable(number)] = None
                found |= {term: None for term in terms_in(other.formula) if not variables([term])}
        return [self._tray.spell(term) for term in found]

    def _build(self, goal: int, line: Line) -> Iterator[str]:
        match body := line.formula:
            case Or():
                yield from (f"build {goal} left", f"build {goal} right")
            case Exists():
                yield from (f"build {goal} {stack}" for stack in self._stacks(line, False))
            case And() | Implies() | ForAll():
                yield f"build {goal}"
            case Atom(_, (left, right)) if body.is_equation and left == right:
                yield f"build {goal}"
        if body != FALSE:
            yield f"grow for {goal}"
            if self._classical:
                yield f"flip for {goal}"

    def _use_for(self, goal: int, line: Line) -> Iterator[str]:
        verbs = {Implies: "feed", Or: "part", Exists: "unseal"}
        for number, other in self._usable(line):
            for kind, verb in verbs.items():
                if isinstance(other.formula, kind):
                    yield f"{verb} {number} for {goal}"
            if other.formula == FALSE:
                yield f"grow {number} @{goal}"
            yield from (f"{verb} {number} for {goal}{copy}" for verb, copy in _swaps(other, line))

    def _use(self, number: int, line: Line) -> Iterator[str]:
        match line.formula:
            case And():
                yield from (f"break {number} left", f"break {number} right")
            case Or():
                yield f"part {number}"
            case Exists():
                yield f"unseal {number}"
            case ForAll():
                yield from (f"drop {number} {stack}" for stack in self._stacks(line, True))
            case Implies(wanted):
                key = canonical(wanted)
                yield from (f"feed {number} {n}" for n, food in self._near(line) if food.key == key)
            case Atom():
                for n, other in self._near(line):
                    yield from (f"{verb} {number} {n}{copy}" for verb, copy in _swaps(line, other))

    def _close(self, room: int, door: Line, opener: str) -> Iterator[str]:
        denial = isinstance(door.formula, Implies) and door.formula.right == FALSE
        for number, line in self._usable(door):
            if opener == "arbitrary":
                yield f"melt {room} {number}"
            elif opener == "assumption":
                yield f"fold {room} {number}"
                if self._classical and denial and line.formula == FALSE:
                    yield f"flip {room} {number}"
            elif eigenvariable(room) not in terms_in(line.formula):
                yield f"carry {room} {number}"
        if opener == "assumption":
            yield from self._joins(room, door)

    def _joins(self, room: int, door: Line) -> Iterator[str]:
        for fork, line in self._usable(door):
            if not isinstance(line.formula, Or) or canonical(line.formula.left) != door.key:
                continue
            right = canonical(line.formula.right)
            for second, other, opener in self._doors:
                if (opener, other.key, other.scope[:-1]) == ("assumption", right, door.scope[:-1]):
                    results = {result.key: n for n, result in self._usable(other)}
                    for number, result in self._usable(door):
                        if result.scope == door.scope and result.key in results:
                            yield f"join {fork} {room} {number} {second} {results[result.key]}"


def _meet(one: Line, other: Line) -> bool:
    return one.reaches(other.scope) or other.reaches(one.scope)


def _swaps(pair: Line, line: Line) -> Iterator[tuple[str, str]]:
    """Each verb and copy, and all copies at once, that a pair of equal stacks can change."""
    if isinstance(pair.formula, Atom) and pair.formula.is_equation:
        for verb, stack in zip(("swap", "unswap"), pair.formula.args, strict=True):
            count = sum(term == stack for term in terms_in(line.formula))
            yield from ((verb, f" #{copy}") for copy in range(count))
            if count > 1:
                yield verb, ""
