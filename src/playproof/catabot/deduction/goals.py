"""Bodies as the search holds them, the ways to use one, and sketches of proofs."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from playproof.catabot.deduction.unknowns import Bindings, unknown
from playproof.catabot.deduction.worlds import Worlds
from playproof.catabot.kernel.deduction.rules import instance
from playproof.catabot.kernel.deduction.steps import terms_in
from playproof.logic.formulas import (
    FALSE,
    And,
    Atom,
    ForAll,
    Formula,
    Implies,
    Quantified,
    canonical,
    children,
    free_variables,
    substitute,
)
from playproof.logic.terms import Term, Var, variables

MAX_NESTING = 160  # goals within goals; each takes a few of Python's frames


class Shapes:
    """Makes one Body for each formula, so that bodies compare and hash by identity."""

    def __init__(self, worlds: Worlds) -> None:
        self.worlds = worlds
        self._bodies: dict[Formula, Body] = {}
        self.head = self.of(FALSE)

    def of(self, formula: Formula) -> "Body":
        key = canonical(formula)
        if key not in self._bodies:
            self._bodies[key] = Body(key, self)
        return self._bodies[key]


class Body:
    """A formula, whose free variables are unknowns, and what has been worked out about it."""

    def __init__(self, formula: Formula, shapes: Shapes) -> None:
        self.formula = formula
        self.kind = type(formula)
        self.unknowns = tuple(map(Var, free_variables(formula)))
        #: Bodies with different outlines do not unify.
        self.outline = shapes.worlds.literal(formula)
        self._shapes = shapes
        self._instances: dict[Hashable, Body] = {}
        self._uses: dict[tuple[int, int], list[Use]] = {}

    @cached_property
    def parts(self) -> tuple["Body", ...]:
        """Of a couple, a fork or a mouth."""
        return tuple(map(self._shapes.of, children(self.formula)))

    @cached_property
    def denial(self) -> "Body":
        return self._shapes.of(Implies(self.formula, FALSE))

    @cached_property
    def denied(self) -> "Body | None":
        """What this is the denial of."""
        is_denial = self.kind is Implies and self.parts[1] is self._shapes.head
        return self.parts[0] if is_denial else None

    @cached_property
    def stacks(self) -> list[Term]:
        return [term for term in terms_in(self.formula) if not variables([term])]

    @property
    def is_equation(self) -> bool:
        return isinstance(self.formula, Atom) and self.formula.is_equation

    def filled(self, stack: Term) -> "Body":
        """What a network holds once a stack is put into it."""
        if stack not in self._instances:
            assert isinstance(self.formula, Quantified)
            self._instances[stack] = self._shapes.of(instance(self.formula, stack))
        return self._instances[stack]

    def under(self, bindings: Bindings) -> "Body":
        values = tuple([bindings.get(variable.name) for variable in self.unknowns])
        if not any(values):
            return self
        key = ("under", values)
        if key not in self._instances:
            self._instances[key] = self._shapes.of(substitute(self.formula, bindings))
        return self._instances[key]

    def uses(self, depth: int, first: int) -> list["Use"]:
        """Each way to take the body apart. New unknowns are numbered from `first`."""
        if (depth, first) not in self._uses:
            self._uses[depth, first] = list(_uses(Use(self, (), (), 0, self), depth, first))
        return self._uses[depth, first]


class Use(NamedTuple):
    """Breaks, drops and feeds that lead from a usable body to one of its parts."""

    source: Body
    steps: tuple[str | Term | Body, ...]  #: a side to break off, a stack to drop, or food
    food: tuple[Body, ...]
    drops: int
    result: Body

    def under(self, bindings: Bindings) -> "Use":
        steps = (bindings.get(s.name, s) if isinstance(s, Var) else s for s in self.steps)
        food = tuple(body.under(bindings) for body in self.food)
        return Use(self.source, tuple(steps), food, self.drops, self.result.under(bindings))


def _uses(use: Use, depth: int, first: int) -> Iterator[Use]:
    yield use
    source, steps, food, drops, body = use
    further = []
    if body.kind is And:
        for side, part in zip(("left", "right"), body.parts, strict=True):
            further.append(Use(source, (*steps, side), food, drops, part))
    elif body.kind is Implies:
        eaten, egg = body.parts
        further.append(Use(source, (*steps, eaten), (*food, eaten), drops, egg))
    elif body.kind is ForAll:
        stack = unknown(depth, first + drops)
        further.append(Use(source, (*steps, stack), food, drops + 1, body.filled(stack)))
    for longer in further:
        yield from _uses(longer, depth, first)


@dataclass(frozen=True, slots=True, eq=False)
class Sketch:
    """How to build a blueprint: a move, and a sketch for each blueprint that it leaves."""

    move: str
    parts: tuple["Sketch", ...] = ()  #: first for the food of `use`
    rests_on: frozenset[Body] = frozenset()
    use: Use | None = None
    stack: Term | None = None  #: a witness or a new brick
    place: tuple[int, ...] = ()  #: of the stack to swap
    absurd: bool = False  #: it builds a bare head, and so will do for any blueprint
    bindings: Bindings | None = None  #: where it was found apart from the rest, its own choices

    @classmethod
    def using(cls, move: str, body: Body) -> "Sketch":
        """A move with a usable body, as it is."""
        use, absurd = Use(body, (), (), 0, body), body.formula == FALSE
        return cls(move, (), frozenset({body}), use, absurd=absurd)

    def plus(self, part: "Sketch", guests: frozenset[Body]) -> "Sketch":
        rests_on = self.rests_on | (part.rests_on - guests)
        return replace(self, parts=(*self.parts, part), rests_on=rests_on)


class Pause(Exception):
    """The search has used its share of goals. It keeps what it has learnt."""


class Stuck(Exception):
    """The search cannot go on, though there may be a proof."""


class Room(NamedTuple):
    """What a goal may use, and how the search came to it."""

    bodies: tuple[Body, ...] = ()
    known: frozenset[Body] = frozenset()
    opened: frozenset[Body] = frozenset()  #: the networks that have had a new brick
    unknowns: tuple[Body, ...] = ()  #: the bodies that hold any
    depth: int = 0  #: rooms with a new brick
    trail: tuple[Body, ...] = ()  #: the goals since the last new body; to repeat one is a loop

    def plus(self, guest: Body) -> "Room":
        if guest in self.known:
            return self
        unknowns = (*self.unknowns, guest) if guest.unknowns else self.unknowns
        return Room((guest, *self.bodies), self.known | {guest}, self.opened, unknowns, self.depth)

    def opening(self, network: Body) -> "Room":
        return self._replace(opened=self.opened | {network}, depth=self.depth + 1)


Task = tuple[Room, Body]
