"""The complete tier: the candidates that no solution uses."""

from collections.abc import Sequence
from contextlib import suppress

from playproof.solvers.sat import Sat
from playproof.sweeper.engine.counting import Layouts, TooTangled
from playproof.sweeper.engine.scene import Inference, Masks, Scene, masks_of
from playproof.sweeper.grid import MEMBERS, MINE, SAFE
from playproof.sweeper.kernel.cnf import Cnf

_GLANCE = 300  # conflicts spent on a candidate that a linear program can also judge
_OPPOSITE = {SAFE: 1 << MINE, MINE: 1 << SAFE}
QUICK_STATES = 20_000  # beyond this, SAT is faster than counting


class _Encoding(Cnf):
    """The kernel's clauses, but with long counts left to the solver."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene.candidates)
        self.limits: list[tuple[Sequence[int], int]] = []
        for clue in scene.clues.values():
            scene.budget.check()
            self.add(clue)

    def long_count(self, literals: list[int], count: int) -> None:
        self.limits.append((literals, count))
        self.limits.append(([-literal for literal in literals], len(literals) - count))


def solution(scene: Scene, *, tile: int = 0, mask: int = 15) -> bytes | None:
    """A colouring that satisfies the clues and gives the tile one of these colours."""
    cnf = _Encoding(scene)
    cnf.assume(tile, mask)
    with Sat(cnf.clauses, cnf.limits) as sat:
        if not sat.solve([], scene.budget):
            return None
        true = sat.model(cnf.variables)
    colours = bytearray(MEMBERS[candidates][0] for candidates in scene.candidates)
    for used, literals in cnf.literals.items():
        colours[used] = next(colour for colour, literal in literals.items() if literal in true)
    return bytes(colours)


def _unused_by_sat(scene: Scene, *, glance: bool) -> tuple[Masks | None, bool]:
    """The candidates of no solution, or None if there is no solution; and whether that is sure.

    At a glance, a candidate that is hard to judge is listed too.
    """
    cnf, sure = _Encoding(scene), True
    scene.budget.check()
    waiting = [
        (group, colour, {cnf.literal(tile, colour) for tile in group})
        for group, colour in scene.choices()
    ]
    unused = []
    with Sat(cnf.clauses, cnf.limits) as sat:

        def ask(assumptions: list[int]) -> bool | None:
            scene.budget.check()
            if glance:
                return sat.attempt(assumptions, _GLANCE)
            return sat.solve(assumptions, scene.budget)

        answer = ask([])
        if not answer:
            return None, answer is False
        while waiting:
            if answer:
                true = sat.model(cnf.variables)
                waiting = [choice for choice in waiting if true.isdisjoint(choice[2])]
                sat.prefer([min(literals) for _, _, literals in waiting])
            if waiting and not (answer := ask([min(waiting[-1][2])])):
                unused.append(waiting.pop()[:2])
                sure &= answer is False
    return masks_of(unused), sure


def _layouts(scene: Scene) -> Layouts | None:
    """The scene for counting, if it is numbers of one kind with at most one larger count."""
    equations = scene.equations
    if scene.others or any(equation.colour != MINE for equation in equations):
        return None
    if any(scene.candidates[tile] != 3 for tile in scene.clues_on):
        return None
    *numbers, last = sorted(equations, key=lambda equation: len(equation.tiles))
    total = last if len(last.tiles) == len(scene.clues_on) else None
    counts = [(e.tiles, e.need) for e in (numbers if total else equations)]
    if any(len(tiles) > 8 for tiles, _ in counts):
        return None
    unknown = bytearray(len(scene.candidates))
    for tile in scene.clues_on:
        unknown[tile] = 1
    return Layouts(
        counts, bytes(unknown), total.need if total else None, QUICK_STATES, scene.budget
    )


def _settle(scene: Scene, *, glance: bool) -> Masks | None:
    if "unused" in scene.notes:
        return scene.notes["unused"]
    with suppress(TooTangled):
        if layouts := _layouts(scene):
            values = layouts.forced()
            found = None if values is None else {t: _OPPOSITE[value] for t, value in values.items()}
            return scene.notes.setdefault("unused", found)
    found, sure = _unused_by_sat(scene, glance=glance)
    return scene.notes.setdefault("unused", found) if sure else found


def suspects(scene: Scene) -> Masks:
    """Every candidate that no solution uses, and perhaps others. It never searches for long."""
    found = _settle(scene, glance=True)
    return {tile: scene.candidates[tile] for tile in scene.clues_on} if found is None else found


def _steps(scene: Scene, removed: Masks | None) -> list[Inference]:
    if removed is None:
        return [scene.contradiction("complete", scene.clues)]
    return [Inference("complete", removed, tuple(scene.clues))] if removed else []


def survey(scene: Scene) -> list[Inference]:
    """By counting where that is quick, and otherwise by SAT."""
    return _steps(scene, _settle(scene, glance=False))


def survey_by_sat(scene: Scene) -> list[Inference]:
    return _steps(scene, _unused_by_sat(scene, glance=False)[0])


def prove(scene: Scene, tile: int, mask: int) -> Inference | None:
    if solution(scene, tile=tile, mask=mask) is None:
        return Inference("complete", {tile: mask}, tuple(scene.clues))
    return None
