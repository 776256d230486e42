"""The machine player of the building game."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress

from playproof.base.budget import Budget
from playproof.base.errors import IllegalMove, LimitReached, PlayproofError
from playproof.catabot.counterexamples import of_worlds
from playproof.catabot.deduction.builder import Builder
from playproof.catabot.deduction.game import DeductionGame
from playproof.catabot.deduction.goals import MAX_NESTING, Body, Pause, Room, Shapes, Sketch, Stuck
from playproof.catabot.deduction.search import Search
from playproof.catabot.deduction.tableau import Tableau
from playproof.catabot.deduction.workshop import Workshop
from playproof.catabot.deduction.worlds import Worlds, countermodel_certificate
from playproof.catabot.effort import Effort, overtime
from playproof.catabot.first_order import player as first_order
from playproof.catabot.kernel.deduction.countermodels import World
from playproof.catabot.kernel.deduction.sequents import Sequent
from playproof.catabot.kernel.deduction.steps import terms_in
from playproof.catabot.records import Solution
from playproof.logic.formulas import FALSE, Formula
from playproof.logic.problems import Names, Problem, Statement

_FIRST_SHARE = 3000  # goals that each search gets; the shares then double
_PRUNING_WORLDS = 4
_MODEL_SECONDS = 2.0
_MODEL_SIZES = (1, 2, 3, 4, 6, 9, 14)

_Strategy = Callable[[Room, Body, int], Sketch | None]


def solve(problem: Sequent, effort: Effort) -> Solution:
    """Prove a sequent, find a countermodel, or give up in time."""
    budget = effort.budget
    with budget:
        game = DeductionGame(problem)
        *premises, conclusion = bodies = problem.bodies()
    try:
        if worlds := _countermodel(premises, conclusion, problem.classical, budget):
            evidence = countermodel_certificate(problem, worlds)
            return Solution(
                "satisfiable",
                model=evidence.evidence.value,
                evidence=evidence,
                counterexample=of_worlds(worlds, bodies),
            )
        if any(any(terms_in(body)) for body in bodies):
            if (by_resolution := _by_resolution(problem, budget)).status == "satisfiable":
                return by_resolution
            clash = by_resolution.contradictory_premises
        else:
            clash = conclusion != FALSE and not Worlds(1, budget).countermodel(premises, FALSE)
        builder = Builder(game, game.start())
        if not _search_for(builder, game.goal, budget, shortest=effort.shortest):
            return Solution("unknown", reason="an exhaustive search, unchecked, found no proof")
    except LimitReached as error:
        return Solution("unknown", reason=str(error))
    proof = game.proof(builder.state)
    return Solution("proved", proof, min(proof.length, 1), contradictory_premises=clash)


def finish(game: DeductionGame, state: Workshop, seconds: float) -> list[str]:
    """Moves that win from here. They carry on with the player's own plans where those can work."""
    builder = Builder(game, state)
    if not _carry_on(builder, game.goal, Budget(seconds)):
        raise PlayproofError("no play wins this level")
    return builder.moves


def _carry_on(builder: Builder, goal: int, budget: Budget) -> bool:
    for cites in _plans_for(builder.state, goal):
        state, count = builder.state, len(builder.moves)
        share = Budget(budget.left() * 0.75)
        with suppress(LimitReached):
            all(builder.is_built(n) or _carry_on(builder, n, share) for n in cites)
        if builder.is_built(goal):
            return True
        if not all(map(builder.is_built, cites)):
            builder.state = state
            del builder.moves[count:]
    return _search_for(builder, goal, budget)


def _plans_for(state: Workshop, goal: int) -> list[tuple[int, ...]]:
    """What the plans for a blueprint wait for, the latest first."""
    return [plan.step.cites for plan in reversed(state.plans) if plan.purpose == goal]


def _countermodel(
    premises: list[Formula], conclusion: Formula, classical: bool, budget: Budget
) -> list[World] | None:
    for size in _MODEL_SIZES[: 1 if classical else None]:
        if worlds := Worlds(size, budget).countermodel(premises, conclusion):
            return worlds
    return None


def _by_resolution(problem: Sequent, budget: Budget) -> Solution:
    """A short try in classical logic, which may find a model of several objects."""
    names = Names()
    statements = [Statement(names.like(name), "axiom", body) for name, body in problem.premises]
    if problem.conclusion != FALSE:
        statements.append(Statement(names.like("conclusion"), "conjecture", problem.conclusion))
    share = Budget(min(budget.left() / 5, _MODEL_SECONDS))
    try:
        return first_order.solve(Problem("", tuple(statements)), Effort(share))
    except LimitReached:
        return Solution("unknown")


def _search_for(builder: Builder, goal: int, budget: Budget, *, shortest: bool = False) -> bool:
    """Build a blueprint. False means that nothing can."""
    if builder.is_built(goal):
        return True
    classical = builder.game.problem.classical
    shapes = Shapes(Worlds(1 if classical else _PRUNING_WORLDS, budget))
    room, blueprint = Room(), shapes.of(builder.state.pieces[goal].formula)
    for line in builder.usable(goal).values():
        budget.check()
        room = room.plus(shapes.of(line.formula))
    if shapes.worlds.separates([body.outline for body in room.bodies], blueprint.outline):
        return False
    short, far = (Search(shapes, classical, price, budget).run for price in (1, 0))
    constant = builder.game.tray.constants[0]
    lazy, eager = (Tableau(shapes, constant, budget, lazy=lazy).run for lazy in (True, False))
    rough: list[_Strategy] = [lazy, eager, far] if classical else [far]
    try:
        if (sketch := _in_turns(short, rough, room, blueprint, shortest)) is None:
            return False
        builder.follow(sketch, goal, overtime(budget))
    except IllegalMove as error:
        raise LimitReached(f"the proof that was found is too large: {error}") from None
    except RecursionError:
        raise LimitReached("the search met goals and bodies that nest too deeply") from None
    return True


def _in_turns(
    short: _Strategy, rough: list[_Strategy], room: Room, goal: Body, shortest: bool
) -> Sketch | None:
    """A rough search's proof is taken at once, unless a short one is worth all the time."""
    waiting, found = deque((each, _FIRST_SHARE) for each in (short, *rough)), None
    try:
        while waiting:
            search, share = waiting.popleft()
            try:
                found = search(room, goal, share)
            except Pause:
                waiting.append((search, 2 * share))
            except Stuck:
                continue
            else:
                if search is short or found is None or not shortest:
                    return found
                waiting = deque(turn for turn in waiting if turn[0] is short)
        raise LimitReached(f"the search met goals nested over {MAX_NESTING} deep")
    except LimitReached:
        if found is None:
            raise
        return found
