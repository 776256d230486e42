"""A classical search by cases, for problems that the goal-directed one finds hard.

It is a ground tableau, written down as a natural deduction: `flip` puts a goal's denial into the
room, and the room is then shown to be absurd. No choice is taken back. It is enough to choose
fairly, and to drop each move whose guest turns out to be unused.

A lazy tableau acts only where the branch's atoms, taken as all that is true, break a body. That is
model generation, as in Manthey and Bry's SATCHMO, and suits puzzles with many rules.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from playproof.base.budget import Budget
from playproof.catabot.deduction.branches import Branch, Classes, LeastModel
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
from playproof.catabot.deduction.unknowns import brick, depth_of, unknown
from playproof.logic.formulas import And, Atom, Exists, ForAll, Implies, Or
from playproof.logic.matching import height
from playproof.logic.terms import Term, subterms

_ACTIONS_PER_GOAL = 10  # to look at so many is about as much work as one goal of the other search


class _Action(NamedTuple):
    """A use whose result cannot be taken further apart.

    A denied fork or seal is fed by `choice`, which picks a prong or a stack. `needs` are the
    bodies to build: the food, or else what was picked.
    """

    use: Use
    choice: Sketch | None
    needs: tuple[Body, ...]
    height: int
    age: int  #: the depth of its newest brick


class Tableau:
    def __init__(self, shapes: Shapes, constant: Term, budget: Budget, *, lazy: bool) -> None:
        self._lazy = lazy
        self._head = shapes.head
        self._constant = constant
        self._budget = budget
        self._actions: dict[tuple[Body, tuple[Term, ...]], list[_Action]] = {}
        self._classes: dict[tuple[Body, ...], Classes] = {}
        self._looks_left = 0

    def run(self, room: Room, goal: Body, goals: int) -> Sketch:
        """Raises Pause after its share of work, and Stuck at a branch that stays open."""
        self._looks_left = goals * _ACTIONS_PER_GOAL
        return self._prove(room, goal, 0)

    def _prove(self, room: Room, goal: Body, nesting: int) -> Sketch:
        if nesting > MAX_NESTING:
            raise Stuck
        if (branch := self._branch(room)).has(goal):
            return branch.recall(goal)
        if goal.kind is And:
            return self._fill(Sketch("build"), room, [(room, p) for p in goal.parts], nesting)
        if goal.kind is Implies:
            task = room.plus(goal.parts[0]), goal.parts[1]
            return self._fill(Sketch("fold"), room, [task], nesting)
        if goal.kind is ForAll:
            new = brick(room.depth + 1)
            task = room.opening(goal), goal.filled(new)
            return self._fill(Sketch("melt", stack=new), room, [task], nesting)
        for side, prong in _prongs(goal):
            if not branch.to_build(prong):
                return self._fill(Sketch(side), room, [(room, prong)], nesting)
        if goal is self._head or goal.denial in room.known:
            return self._act(room, self._choose(branch), nesting)
        return self._fill(Sketch("flip"), room, [(room.plus(goal.denial), self._head)], nesting)

    def _branch(self, room: Room) -> Branch:
        equations = tuple(body for body in room.bodies if body.is_equation)
        if equations not in self._classes:
            self._classes[equations] = Classes(equations)
        return Branch(room, self._classes[equations])

    def _fill(self, sketch: Sketch, room: Room, tasks: Sequence[Task], nesting: int) -> Sketch:
        for inner, goal in tasks:
            part, guests = self._prove(inner, goal, nesting + 1), inner.known - room.known
            if part.absurd and guests.isdisjoint(part.rests_on):
                return part
            sketch = sketch.plus(part, guests)
        return sketch

    def _act(self, room: Room, action: _Action, nesting: int) -> Sketch:
        use, result = action.use, action.use.result
        tasks = [(room, body) for body in action.needs]
        move, new = "use", None
        if result.kind is Or:
            move = "part"
            tasks += [(room.plus(prong), self._head) for prong in result.parts]
        elif result.kind is Exists:
            move, new = "unseal", brick(room.depth + 1)
            tasks.append((room.opening(result).plus(result.filled(new)), self._head))
        elif result.kind is Atom:
            move = "have"
            tasks.append((room.plus(result), self._head))
        sketch = Sketch(move, (), frozenset({use.source}), use, new, absurd=True)
        if action.choice is None:
            return self._fill(sketch, room, tasks, nesting)
        food = self._fill(action.choice, room, tasks, nesting)
        return food if food.absurd else sketch.plus(food, frozenset())

    def _choose(self, branch: Branch) -> _Action:
        """One that closes the branch, or else a simple one that adds something new to it."""
        room = branch.room
        found = (stack for body in reversed(room.bodies) for stack in body.stacks)
        bricks = map(brick, range(1, room.depth + 1))
        stacks = branch.least(dict.fromkeys([*found, *bricks])) or (self._constant,)
        best: tuple[int, _Action] | None = None
        model = LeastModel(branch, stacks, self._look)
        for body in room.bodies:
            if self._lazy and model.satisfies(body):
                continue
            for action in self._actions_of(body, stacks):
                self._look()
                if self._lazy and not _is_broken(model, action):
                    continue
                result = action.use.result
                branches = sum(map(branch.to_build, action.needs)) + branch.to_refute(result)
                if not branches and (result is self._head or not _is_done(branch, action)):
                    return action
                # Actions that bring in a brick wait their turn by age, or they would never end.
                plain = branches == 1 and result.kind is not Exists
                plain &= not any(map(branch.takes_a_brick, action.needs))
                weight = 4 * action.height + (0 if plain else action.age + 2 * branches)
                if (best is None or weight < best[0]) and not _is_done(branch, action):
                    best = weight, action
        if best is None:
            raise Stuck
        return best[1]

    def _look(self) -> None:
        self._looks_left -= 1
        if self._looks_left < 0:
            raise Pause
        self._budget.check()

    def _actions_of(self, body: Body, stacks: tuple[Term, ...]) -> list[_Action]:
        if (body, stacks) not in self._actions:
            self._actions[body, stacks] = list(self._instances(body, stacks))
        return self._actions[body, stacks]

    def _instances(self, body: Body, stacks: tuple[Term, ...]) -> Iterator[_Action]:
        if (denied := body.denied) and denied.kind in (Or, Exists):
            use = Use(body, (denied,), (denied,), 0, self._head)
            for side, prong in _prongs(denied):
                yield _action(use, Sketch(side), (prong,), ())
            for stack in stacks if denied.kind is Exists else ():
                yield _action(use, Sketch("seal", stack=stack), (denied.filled(stack),), (stack,))
            return
        for use in body.uses(0, 0):
            if use.result.kind not in (And, Implies, ForAll):
                names = [unknown(0, number).name for number in range(use.drops)]
                for chosen in product(stacks, repeat=use.drops):
                    self._look()
                    ground = use.under(dict(zip(names, chosen, strict=True)))
                    yield _action(ground, None, ground.food, chosen)


def _prongs(body: Body) -> list[tuple[str, Body]]:
    return list(zip(("left", "right"), body.parts, strict=True)) if body.kind is Or else []


def _action(
    use: Use, choice: Sketch | None, needs: tuple[Body, ...], stacks: tuple[Term, ...]
) -> _Action:
    age = max(map(depth_of, subterms(stacks)), default=0)
    return _Action(use, choice, needs, max(1, height(stacks)), age)


def _is_broken(model: LeastModel, action: _Action) -> bool:
    return all(map(model.satisfies, action.needs)) and not model.satisfies(action.use.result)


def _is_done(branch: Branch, action: _Action) -> bool:
    """Whether one of the action's branches would add nothing."""
    result = action.use.result
    if any(map(branch.fails, action.needs)):
        return True
    if result.kind is Or:
        return any(map(branch.holds, result.parts))
    return result in branch.room.opened if result.kind is Exists else branch.has(result)
