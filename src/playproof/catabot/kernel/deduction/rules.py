"""Gentzen's rules in Fitch form. This module is the checker; the game calls it for every body.

Lines are numbered from 0, premises first. A line that opens a room is also that room's name.
Two invariants make the rules sound:

1. A line follows from the premises and the guests of the rooms around it.
2. A line holds a room's brand-new brick only if it stands inside that room.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Self, TypeVar

from playproof.base.errors import IllegalMove
from playproof.base.stored import Field, Json
from playproof.catabot.kernel.deduction.bodies import (
    MAX_DEPTH,
    MAX_SIZE,
    body_of,
    map_terms,
    new_brick,
    replace_copies,
    room_of,
    rooms_in,
    terms_in,
    too_large,
)
from playproof.logic.formulas import (
    EQUALS,
    FALSE,
    TRUE,
    And,
    Atom,
    Exists,
    ForAll,
    Formula,
    Implies,
    Or,
    Quantified,
    canonical,
    formula_from_json,
    formula_to_json,
    free_variables,
    functions_of,
    subformulas,
    substitute,
)
from playproof.logic.terms import Term, Var, fresh_names, term_from_json, term_to_json

F = TypeVar("F", bound=Formula)

OPENERS = ("assume", "enter", "unseal")
#: The rules that close rooms, and which of their citations are rooms. Each room's result follows.
CLOSERS = {"fold": (0,), "flip": (0,), "melt": (0,), "carry": (0,), "join": (1, 3)}

_NOUNS: dict[type[Formula], str] = {
    And: "a coupled body",
    Or: "a fork",
    Implies: "a mouth",
    ForAll: "an open network",
    Exists: "a sealed network",
    Atom: "a pair of equal stacks",
}


class Step(NamedTuple):
    """One use of a rule: the lines that it cites, and whatever else the rule needs."""

    rule: str
    cites: tuple[int, ...] = ()
    shape: Formula | None = None
    stack: Term | None = None
    copies: tuple[int, ...] | None = None  # of a stack; None means all
    room: int | None = None  # where a new room is opened; None is the outer room
    name: str | None = None  # wished for a new network; it matters only in print

    def _terms(self) -> Iterable[Term]:
        yield from terms_in(self.shape or FALSE)
        yield from terms_in(Atom("", () if self.stack is None else (self.stack,)))

    def bricks(self) -> set[int]:
        """The rooms whose brand-new bricks the step brings in."""
        return rooms_in(self._terms())

    def rests_on(self) -> set[int]:
        return {*self.cites, *self.bricks(), *(() if self.room is None else (self.room,))}

    def moved(self, places: Mapping[int, int]) -> "Step":
        """The same step among lines that have other numbers."""

        def rename(term: Term) -> Term | None:
            return None if (room := room_of(term)) is None else new_brick(places[room])

        stack = self.stack and next(terms_in(map_terms(Atom("", (self.stack,)), rename)))
        return self._replace(
            cites=tuple(places[number] for number in self.cites),
            shape=self.shape and map_terms(self.shape, rename),
            stack=stack,
            room=None if self.room is None else places[self.room],
        )

    def to_json(self) -> dict[str, Json]:
        data = {
            "rule": self.rule,
            "cites": list(self.cites),
            "shape": self.shape and formula_to_json(self.shape),
            "stack": self.stack and term_to_json(self.stack),
            "copies": None if self.copies is None else list(self.copies),
            "room": self.room,
            "name": self.name,
        }
        return {key: value for key, value in data.items() if value is not None}

    @classmethod
    def from_json(cls, field: Field) -> Self:
        shape, stack, copies, room, name = map(field.get, cls._fields[2:])
        return cls(
            field["rule"].text(),
            tuple(field["cites"].integers()),
            None if shape is None else formula_from_json(shape),
            None if stack is None else term_from_json(stack),
            None if copies is None else tuple(copies.integers()),
            None if room is None else room.integer(),
            None if name is None else name.text(),
        )


class Line(NamedTuple):
    """`rooms` are those around the line, outermost first. A blueprint has no `step` yet."""

    body: Formula
    key: Formula  # equal for bodies that differ only in the names of their networks
    rooms: tuple[int, ...]
    step: Step | None

    @classmethod
    def of(cls, body: Formula, rooms: tuple[int, ...], step: Step | None) -> Self:
        if too_large(body):
            raise IllegalMove(f"a body may have {MAX_SIZE} parts, nested {MAX_DEPTH} deep, at most")
        return cls(body, canonical(body), rooms, step)

    @property
    def is_body(self) -> bool:
        """Whether it can be used. The line that opens a room without a guest cannot."""
        return self.step is not None and self.step.rule != "enter"

    def reaches(self, rooms: tuple[int, ...]) -> bool:
        return rooms[: len(self.rooms)] == self.rooms


def innermost(places: Iterable[tuple[int, ...]]) -> tuple[int, ...]:
    """The one of these places from which all the others can be seen."""
    ordered = sorted(places, key=len, reverse=True) or [()]
    if any(ordered[0][: len(rooms)] != rooms for rooms in ordered):
        raise IllegalMove("these stand in different rooms, and nothing is usable outside its room")
    return ordered[0]


class Rules:
    """The rules over some lines. Each raises IllegalMove, saying why, where it does not apply."""

    def __init__(self, lines: Sequence[Line], classical: bool) -> None:
        self.lines = lines
        self.classical = classical

    def line(self, number: int) -> Line:
        if not 0 <= number < len(self.lines):
            raise IllegalMove(f"there is no piece {number}")
        return self.lines[number]

    def body(self, number: int) -> Line:
        line = self.line(number)
        if not line.is_body:
            what = "only a blueprint so far" if line.step is None else "a brick, not a body"
            raise IllegalMove(f"{number} is {what}")
        return line

    def shaped(self, number: int, kind: type[F]) -> F:
        body = self.body(number).body
        if not isinstance(body, kind) or (isinstance(body, Atom) and not body.is_equation):
            raise IllegalMove(f"body {number} is not {_NOUNS[kind]}")
        return body

    def room(self, number: int, openers: Sequence[str] = OPENERS) -> Line:
        line = self.line(number)
        if line.step is None or line.step.rule not in openers:
            raise IllegalMove(f"{number} is not a room opened by `{'` or `'.join(openers)}`")
        return line

    def homes(self, step: Step) -> list[tuple[int, ...]]:
        """The places that a step's own shape, stack and room tie it to."""
        if step.shape is not None and (too_large(step.shape) or body_of(step.shape) != step.shape):
            raise IllegalMove("that shape is too large, or is not made of the game's parts")
        loose = Atom("", () if step.stack is None else (step.stack,))
        if free_variables(step.shape or FALSE) or free_variables(loose):
            raise IllegalMove("a tank must stand within its network's frame")
        homes = [self.room(number, ("enter", "unseal")).rooms for number in step.bricks()]
        return homes if step.room is None else [*homes, self.room(step.room).rooms]

    def derive(self, step: Step, number: int) -> Line:
        """The line that a step makes, as line `number`."""
        homes = self.homes(step)
        if step.rule in CLOSERS:
            body, cited = self._close(step)
        else:
            cited = [self.body(line).rooms for line in step.cites]
            body = self._open(step, number) if step.rule in OPENERS else self._infer(step)
        rooms = innermost([*homes, *cited])
        return Line.of(body, (*rooms, number) if step.rule in OPENERS else rooms, step)

    def _open(self, step: Step, number: int) -> Formula:
        match step:
            case Step("assume", (), Formula() as guest):
                return guest
            case Step("enter", ()):
                return TRUE
            case Step("unseal", (sealed,)):
                return instance(self.shaped(sealed, Exists), new_brick(number))
        raise _malformed(step)

    def _infer(self, step: Step) -> Formula:
        match step:
            case Step("repeat", (one,)):
                return self.lines[one].body
            case Step("couple", (one, other)):
                return And(self.lines[one].body, self.lines[other].body)
            case Step("break left", (one,)):
                return self.shaped(one, And).left
            case Step("break right", (one,)):
                return self.shaped(one, And).right
            case Step("fit left", (one,), Formula() as prong):
                return Or(self.lines[one].body, prong)
            case Step("fit right", (one,), Formula() as prong):
                return Or(prong, self.lines[one].body)
            case Step("feed", (mouth, food)):
                if canonical(self.shaped(mouth, Implies).left) != self.lines[food].key:
                    raise IllegalMove(f"mouth {mouth} does not eat body {food}")
                return self.shaped(mouth, Implies).right
            case Step("grow", (head,), Formula() as shape):
                self._bare_head(head)
                return shape
        return self._infer_with_stacks(step)

    def _infer_with_stacks(self, step: Step) -> Formula:
        match step:
            case Step("drop", (one,), None, stack) if stack is not None:
                return instance(self.shaped(one, ForAll), stack)
            case Step("seal", (one,), None, stack) if stack is not None:
                return _bind(Exists, self.lines[one].body, stack, step)
            case Step("same", (), None, stack) if stack is not None:
                return Atom(EQUALS, (stack, stack))
            case Step("swap" | "unswap", (pair, one)):
                old, new = self.shaped(pair, Atom).args[:: 1 if step.rule == "swap" else -1]
                return replaced(self.lines[one].body, old, new, step.copies)
        raise _malformed(step)

    def _close(self, step: Step) -> tuple[Formula, list[tuple[int, ...]]]:
        match step:
            case Step("fold", (room, egg)):
                guest, outside = self._leave(room, "assume", egg)
                return Implies(guest, self.lines[egg].body), [outside]
            case Step("flip", (room, head)):
                self.need_classical()
                guest, outside = self._leave(room, "assume", head)
                self._bare_head(head)
                if not isinstance(guest, Implies) or guest.right != FALSE:
                    raise IllegalMove(f"guest {room} is not a mouth whose egg is a bare head")
                return guest.left, [outside]
            case Step("melt", (room, one)):
                _, outside = self._leave(room, "enter", one)
                return _bind(ForAll, self.lines[one].body, new_brick(room), step), [outside]
            case Step("carry", (room, one)):
                _, outside = self._leave(room, "unseal", one)
                if new_brick(room) in terms_in(self.lines[one].body):
                    raise IllegalMove(f"body {one} holds the room's own brick, which cannot leave")
                return self.lines[one].body, [outside]
            case Step("join", (fork, left_room, one, right_room, other)):
                prongs = self.shaped(fork, Or)
                left, first = self._leave(left_room, "assume", one)
                right, second = self._leave(right_room, "assume", other)
                if canonical(prongs) != canonical(Or(left, right)):
                    raise IllegalMove(f"the rooms' guests are not the prongs of fork {fork}")
                if self.lines[one].key != self.lines[other].key:
                    raise IllegalMove(f"bodies {one} and {other} are not the same")
                return self.lines[one].body, [self.lines[fork].rooms, first, second]
        raise _malformed(step)

    def _leave(self, room: int, opener: str, result: int) -> tuple[Formula, tuple[int, ...]]:
        """A room's guest and the place just outside it, if the result is usable in that room."""
        door = self.room(room, (opener,))
        if not self.body(result).reaches(door.rooms):
            raise IllegalMove(f"body {result} is not usable in room {room}")
        return door.body, door.rooms[:-1]

    def _bare_head(self, number: int) -> None:
        if self.body(number).body != FALSE:
            raise IllegalMove(f"body {number} is not a bare head")

    def need_classical(self) -> None:
        if not self.classical:
            raise IllegalMove("`flip` is switched off in this level")


def instance(network: Quantified, stack: Term) -> Formula:
    return substitute(network.body, {network.variable: stack})


def replaced(body: Formula, old: Term, new: Term, copies: tuple[int, ...] | None) -> Formula:
    present = sum(term == old for term in terms_in(body))
    for copy in copies or ():
        if not 0 <= copy < present:
            raise IllegalMove(f"there is no copy #{copy} of that stack: the body holds {present}")
    return replace_copies(body, old, new, copies)


def _bind(kind: type[Quantified], body: Formula, stack: Term, step: Step) -> Formula:
    taken = {part.variable for part in subformulas(body) if isinstance(part, Quantified)}
    taken |= {symbol.name for symbol in functions_of(body)}
    wished = (step.name or "x", "x", "y", "z", next(fresh_names("x", taken)))
    name = next(name for name in wished if name not in taken)
    copies = step.copies if kind is Exists else None  # no copy of a new brick may leave its room
    return kind(name, replaced(body, stack, Var(name), copies))


def _malformed(step: Step) -> IllegalMove:
    return IllegalMove(f"`{step.rule[:40]}` is no rule, or lacks what it needs")
