"""What holds on one branch of the tableau, where atoms count up to the branch's equations."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace

from playproof.catabot.deduction.equalities import Equalities, Swap, sides, undone
from playproof.catabot.deduction.goals import Body, Room, Sketch
from playproof.logic.formulas import And, Atom, Exists, ForAll, Implies, Or, Truth
from playproof.logic.terms import Term

_SAME = "same"  # the class of every equation that holds


class Classes:
    """Names each body's class under some equations. Only atoms share one."""

    def __init__(self, equations: tuple[Body, ...]) -> None:
        self.equalities = Equalities(equations)
        self._known: dict[Body, Hashable] = {}

    def of(self, body: Body) -> Hashable:
        if not isinstance(body.formula, Atom):
            return body
        if body not in self._known:
            args, _ = self.equalities.normal_all(body.formula.args)
            if body.is_equation:
                self._known[body] = _SAME if args[0] == args[1] else frozenset(args)
            else:
                self._known[body] = body.formula.predicate, args
        return self._known[body]


class Branch:
    def __init__(self, room: Room, classes: Classes) -> None:
        self.room = room
        self._classes = classes
        self._true = {_SAME: None, **{classes.of(body): body for body in room.bodies}}
        self._false = {classes.of(body.denied) for body in room.bodies if body.denied}

    def has(self, body: Body) -> bool:
        return self._classes.of(body) in self._true

    def denies(self, body: Body) -> bool:
        return self._classes.of(body) in self._false

    def least(self, stacks: Iterable[Term]) -> tuple[Term, ...]:
        """One stack of each class."""
        return tuple(dict.fromkeys(self._classes.equalities.normal_all(stacks)[0]))

    def recall(self, goal: Body) -> Sketch:
        """How to get a body that the branch `has`: by swaps, if it is not there as it is."""
        source = goal if goal in self.room.known else self._true[self._classes.of(goal)]
        if source is goal:
            return Sketch.using("use", goal)
        normal_all = self._classes.equalities.normal_all
        swaps: list[Swap] = normal_all(sides(goal))[1]
        sketch = Sketch("build")
        if source is not None and not goal.is_equation:
            swaps, sketch = (
                swaps + undone(normal_all(sides(source))[1]),
                Sketch.using("use", source),
            )
        for equation, forward, place in reversed(swaps):
            step = replace(Sketch.using("swap" if forward else "unswap", equation), place=place)
            sketch = step.plus(sketch, frozenset())
        return sketch

    def to_build(self, body: Body) -> int:
        """How many branches stay open if one sets out to build a body."""
        if self.has(body):
            return 0
        if body.kind is And:
            return sum(map(self.to_build, body.parts))
        if body.kind is Or:
            return min(1, *map(self.to_build, body.parts))
        if body.kind is Implies:
            return 0 if self.denies(body.parts[0]) else self.to_build(body.parts[1])
        return 1

    def takes_a_brick(self, body: Body) -> bool:
        """Whether setting out to build a body opens a room with a new brick."""
        if self.has(body):
            return False
        if body.kind is Implies:
            return self.takes_a_brick(body.parts[1])
        if body.kind in (And, Or):
            return any(map(self.takes_a_brick, body.parts))
        return body.kind is ForAll

    def to_refute(self, body: Body) -> int:
        """How many branches stay open once a body is in the room."""
        if body.kind is Or:
            return sum(map(self.to_refute, body.parts))
        if body.kind is And:
            return min(1, *map(self.to_refute, body.parts))
        if body.kind is Implies:
            return min(1, self.to_build(body.parts[0]) + self.to_refute(body.parts[1]))
        return int(body.kind is not Truth and not (body.kind is Atom and self.denies(body)))

    def holds(self, body: Body) -> bool:
        if self.has(body):
            return True
        if body.kind is Implies:
            return self.fails(body.parts[0]) or self.holds(body.parts[1])
        if body.kind is And:
            return all(map(self.holds, body.parts))
        return body.kind is Or and any(map(self.holds, body.parts))

    def fails(self, body: Body) -> bool:
        if body.kind is And:
            return any(map(self.fails, body.parts))
        if body.kind is Implies:
            return self.holds(body.parts[0]) and self.fails(body.parts[1])
        if body.kind is ForAll:
            return body in self.room.opened
        return body.kind is Truth or self.denies(body)


class LeastModel:
    """The model over some stacks in which only a branch's own atoms are true."""

    def __init__(self, branch: Branch, stacks: Sequence[Term], tick: Callable[[], None]) -> None:
        self._branch = branch
        self._stacks = stacks
        self._tick = tick
        self._values: dict[Body, bool] = {}

    def satisfies(self, body: Body) -> bool:
        if body not in self._values:
            self._values[body] = self._value(body)
        return self._values[body]

    def _value(self, body: Body) -> bool:
        if body.kind is Implies:
            return not self.satisfies(body.parts[0]) or self.satisfies(body.parts[1])
        if body.kind in (Atom, Truth):
            return self._branch.has(body)
        self._tick()
        parts = body.parts if body.kind in (And, Or) else map(body.filled, self._stacks)
        return (any if body.kind in (Or, Exists) else all)(map(self.satisfies, parts))
