"""Goal-directed search for a normal natural deduction, by iterative deepening.

A blueprint is built from its parts, or got by taking a usable body apart. Stacks stay unknown until
unification settles them. One search runs at two tariffs. When every move costs, the first proof is
a short one. When only stacks cost, it decides propositional problems, and reaches further.

A goal that fails in a small Kripke model is dropped at once. A goal without unknowns is solved
apart from the rest, and its answer is remembered.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from playproof.base.budget import Budget
from playproof.catabot.deduction.goals import (
    MAX_NESTING,
    Body,
    Pause,
    Room,
    Shapes,
    Sketch,
    Stuck,
    Task,
    Use,
)
from playproof.catabot.deduction.unknowns import Bindings, brick, unify, unify_terms, unknown
from playproof.logic.formulas import And, Atom, Exists, ForAll, Implies, Or
from playproof.logic.matching import positions
from playproof.logic.terms import App, instantiate, replace_at


class Purse(NamedTuple):
    """What passes from one goal to the next."""

    budget: int
    bindings: Bindings
    fresh: int  #: the number of the next unknown


Found = Iterator[tuple[Sketch, Purse]]


class Search:
    def __init__(self, shapes: Shapes, classical: bool, price: int, deadline: Budget) -> None:
        """`price` is the cost of a move that brings in no stack: 1 or 0."""
        self._shapes = shapes
        self._classical = classical
        self._price = price
        self._deadline = deadline
        self._hopeless: dict[tuple[frozenset[Body], int], bool] = {}
        self._too_little: dict[object, int] = {}
        self._solved: dict[object, tuple[Sketch, int]] = {}
        self._goals_left = self._budget = 0
        self._short_of_budget = False  # whether any move has been too dear

    def run(self, room: Room, goal: Body, goals: int) -> Sketch | None:
        """A cheapest sketch, or None if there is none at all. Raises Pause after so many goals."""
        self._goals_left = goals
        while (found := self._cheapest(room, goal, self._budget, 0)) is None:
            if not self._short_of_budget:
                return None
            self._budget += 1
        return found[0]

    def _solve(self, room: Room, goal: Body, purse: Purse, nesting: int) -> Found:
        goal = goal.under(purse.bindings)
        if goal in room.known:
            yield Sketch("use", (), frozenset({goal}), Use(goal, (), (), 0, goal)), purse
        elif any(goal is earlier.under(purse.bindings) for earlier in room.trail):
            return
        elif goal.unknowns or room.unknowns:
            yield from self._distinct(room, goal, purse, nesting)
        elif found := self._cheapest(room, goal, purse.budget, nesting):
            yield found[0], purse._replace(budget=purse.budget - found[1])

    def _cheapest(
        self, room: Room, goal: Body, budget: int, nesting: int
    ) -> tuple[Sketch, int] | None:
        key = (room.known, room.opened, room.depth, goal)
        if key in self._solved:
            return self._solved[key] if self._solved[key][1] <= budget else None
        # A failure may be due to the loop check, so it counts only for the same trail.
        failure = (key, frozenset(room.trail))
        for cost in range(self._too_little.get(failure, -1) + 1, budget + 1):
            for sketch, purse in self._options(room, goal, Purse(cost, {}, 0), nesting):
                if sketch.bindings is None:
                    sketch = replace(sketch, bindings=purse.bindings)
                self._solved[key] = sketch, cost - purse.budget
                return self._solved[key]
            self._too_little[failure] = cost
        return None

    def _distinct(self, room: Room, goal: Body, purse: Purse, nesting: int) -> Found:
        """The answers that choose other stacks than those before them, or are cheaper."""
        outer = [each for body in (goal, *room.unknowns) for each in body.unknowns]
        untouched = tuple([instantiate(each, purse.bindings) for each in outer])
        best: dict[object, int] = {}
        for sketch, after in self._options(room, goal, purse, nesting):
            choices = tuple([instantiate(each, after.bindings) for each in outer])
            if after.budget > max(best.get(choices, -1), best.get(untouched, -1)):
                best[choices] = after.budget
                yield sketch, after
                if choices == untouched and (after.budget == purse.budget or not self._price):
                    return

    def _is_hopeless(self, room: Room, goal: Body) -> bool:
        key = (room.known, goal.outline)
        if key not in self._hopeless:
            premises = [body.outline for body in room.bodies]
            self._hopeless[key] = self._shapes.worlds.separates(premises, goal.outline)
        return self._hopeless[key]

    def _options(self, room: Room, goal: Body, purse: Purse, nesting: int) -> Found:
        self._goals_left -= 1
        if self._goals_left < 0:
            raise Pause
        self._deadline.check()
        if nesting > MAX_NESTING:
            raise Stuck
        if self._is_hopeless(room, goal):
            return
        room = room._replace(trail=(*room.trail, goal))
        for sketch, tasks, paid in self._moves(room, goal, purse):
            if paid.budget < 0:
                self._short_of_budget = True
            elif not any(self._is_hopeless(*task) for task in tasks):
                yield from self._complete(sketch, room, tasks, paid, nesting + 1)

    def _complete(
        self, sketch: Sketch, room: Room, tasks: Sequence[Task], purse: Purse, nesting: int
    ) -> Found:
        """Fill in a sketch's remaining parts, unless one of them makes the move needless."""
        if not tasks:
            yield sketch, purse
            return
        inner, goal = tasks[0]
        guests = inner.known - room.known
        for part, after in self._solve(inner, goal, purse, nesting):
            same_goal = goal is room.trail[-1] and sketch.move in ("part", "unseal")
            if (part.absurd or same_goal) and guests.isdisjoint(part.rests_on):
                yield part, after
                continue
            yield from self._complete(sketch.plus(part, guests), room, tasks[1:], after, nesting)

    def _moves(
        self, room: Room, goal: Body, purse: Purse
    ) -> Iterator[tuple[Sketch, list[Task], Purse]]:
        """Each first move, the goals that it leaves, and the purse once it is paid for."""
        # These can always be built from their parts, so other ways only save moves.
        splits = goal.kind in (And, Implies, ForAll)
        every = [use for body in room.bodies for use in body.uses(room.depth, purse.fresh)]
        uses = [use for use in every if self._cost(use) <= purse.budget]
        self._short_of_budget |= len(uses) < len(every)
        uses.sort(key=lambda use: len(use.food))
        absurd = goal is self._shapes.head
        for use in uses:
            if use.result.outline == goal.outline and (self._price or not (splits and use.food)):
                bindings = unify(use.result.formula, goal.formula, purse.bindings)
                if bindings is not None:
                    yield self._using(
                        "use", use, room, [], purse._replace(bindings=bindings), absurd
                    )
        seals = [use for use in uses if use.result.kind is Exists]
        if not splits:
            yield from self._unseal([use for use in seals if not use.food], room, goal, purse)
        yield from self._build(room, goal, purse)
        if splits and not self._price:
            return
        if isinstance(goal.formula, Atom):
            yield from self._swaps(uses, room, goal.formula, purse)
        paid = purse._replace(budget=purse.budget - self._price)
        for use in uses:
            if use.result is self._shapes.head and not absurd and not self._flips(room, goal, use):
                yield self._using("use", use, room, [], paid, True)
            elif use.result.kind is Or:
                prongs = use.result.under(purse.bindings).parts
                if room.known.isdisjoint(prongs):
                    cases = [(room.plus(prong), goal) for prong in prongs]
                    yield self._using("part", use, room, cases, paid, absurd)
        yield from self._unseal([use for use in seals if use.food or splits], room, goal, purse)
        if self._classical and not absurd and goal.denial not in room.known:
            yield Sketch("flip"), [(room.plus(goal.denial), self._shapes.head)], paid

    def _flips(self, room: Room, goal: Body, use: Use) -> bool:
        """Whether `flip` finds all that growing a bare head would, at no more cost."""
        return self._classical and bool(use.food) and goal.denial not in room.known

    def _cost(self, use: Use) -> int:
        return use.drops + self._price * (len(use.steps) - use.drops)

    def _using(
        self, move: str, use: Use, room: Room, more: list[Task], purse: Purse, absurd: bool
    ) -> tuple[Sketch, list[Task], Purse]:
        sketch = Sketch(move, (), frozenset({use.source}), use, absurd=absurd)
        paid = Purse(purse.budget - self._cost(use), purse.bindings, purse.fresh + use.drops)
        return sketch, [*((room, food) for food in use.food), *more], paid

    def _unseal(
        self, uses: list[Use], room: Room, goal: Body, purse: Purse
    ) -> Iterator[tuple[Sketch, list[Task], Purse]]:
        paid, new = purse._replace(budget=purse.budget - 1), brick(room.depth + 1)
        for use in uses:
            if use.result not in room.opened:
                task = room.opening(use.result).plus(use.result.filled(new)), goal
                absurd = goal is self._shapes.head
                sketch, tasks, after = self._using("unseal", use, room, [task], paid, absurd)
                yield replace(sketch, stack=new), tasks, after

    def _build(
        self, room: Room, goal: Body, purse: Purse
    ) -> Iterator[tuple[Sketch, list[Task], Purse]]:
        paid = purse._replace(budget=purse.budget - self._price)
        match goal.formula:
            case And():
                yield Sketch("build"), [(room, part) for part in goal.parts], paid
            case Or():
                for side, part in zip(("left", "right"), goal.parts, strict=True):
                    yield Sketch(side), [(room, part)], paid
            case Implies():
                yield Sketch("fold"), [(room.plus(goal.parts[0]), goal.parts[1])], paid
            case ForAll():
                paid, new = purse._replace(budget=purse.budget - 1), brick(room.depth + 1)
                yield Sketch("melt", stack=new), [(room.opening(goal), goal.filled(new))], paid
            case Exists():
                stack = unknown(room.depth, purse.fresh)
                paid = Purse(purse.budget - 1, purse.bindings, purse.fresh + 1)
                yield Sketch("seal", stack=stack), [(room, goal.filled(stack))], paid
            case Atom(_, (left, right)) if goal.is_equation:
                if (bindings := unify_terms(left, right, purse.bindings)) is not None:
                    yield Sketch("build"), [], paid._replace(bindings=bindings)

    def _swaps(
        self, uses: list[Use], room: Room, goal: Atom, purse: Purse
    ) -> Iterator[tuple[Sketch, list[Task], Purse]]:
        """Rewrite one stack of the goal by an equation."""
        for use in uses:
            if not use.result.is_equation:
                continue
            assert isinstance(use.result.formula, Atom)
            sides = use.result.formula.args
            for verb, (old, new) in (("swap", sides), ("unswap", sides[::-1])):
                for place, stack in positions(goal.args):
                    bindings = unify_terms(old, stack, purse.bindings)
                    if bindings is not None and isinstance(stack, App):
                        swapped = Atom(goal.predicate, replace_at(goal.args, place, new))
                        paid = Purse(purse.budget - 1, bindings, purse.fresh)
                        task = room, self._shapes.of(swapped)
                        sketch, tasks, paid = self._using(verb, use, room, [task], paid, False)
                        yield replace(sketch, place=place), tasks, paid
