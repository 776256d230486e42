"""Find a step that uses as few clues as can be found."""

from collections.abc import Callable, Sequence
from functools import partial

from playproof.sweeper.engine import complete, linear, polytope
from playproof.sweeper.engine.scene import Inference, Scene
from playproof.sweeper.grid import MEMBERS

_Prover = Callable[[Scene, int, int], Inference | None]

_PROVERS: dict[str, _Prover] = {
    "linear": linear.prove,
    "lp": partial(polytope.prove, "lp"),
    "rounding": partial(polytope.prove, "rounding"),
    "complete": complete.prove,
}
_TRIED = 6  # conclusions whose proofs are compared


def shortest(scene: Scene, steps: Sequence[Inference]) -> Inference:
    """The shortest proof found of something that these steps of one tier conclude."""
    steps = sorted(steps, key=lambda step: len(step.clues))
    if steps[0].tier not in _PROVERS:
        return steps[0]
    goals = {
        (tile, 1 << colour): step
        for step in reversed(steps[:_TRIED])
        for tile, mask in reversed(step.removed.items())
        for colour in MEMBERS[mask]
    }
    chosen = list(goals.items())[-_TRIED:][::-1]
    proofs = (shortened(scene, step, tile, mask) for (tile, mask), step in chosen)
    return min(proofs, key=lambda step: len(step.clues))


def shortened(scene: Scene, step: Inference, tile: int, mask: int) -> Inference:
    """A proof, no longer than the step, that the tile has none of these colours."""
    prover = _PROVERS[step.tier]
    if step.removed[tile] == scene.candidates[tile]:
        if step.terms:
            return step
        mask = step.removed[tile]
    best = step if step.terms else step._replace(removed={tile: mask})
    local = scene.local()
    rings = local.rings(local.clues_on.get(tile, []))
    near = [index for ring in rings for index in ring]
    # Nearby clues often give a shorter proof than the one that a solver came upon.
    for reach in (1, 2, 3, 5, 8):
        within_reach = near[: sum(map(len, rings[:reach]))]
        if within_reach and (found := prover(scene.only(within_reach), tile, mask)):
            best = min(found, best, key=lambda step: len(step.clues))
            break
    rank = {index: place for place, index in enumerate(near)}

    def enough(clues: list[int]) -> bool:
        return bool(clues) and prover(scene.only(clues), tile, mask) is not None

    kept = irreducible(sorted(best.clues, key=lambda index: rank.get(index, len(near))), enough)
    return prover(scene.only(kept), tile, mask) or best


def irreducible(items: list[int], enough: Callable[[list[int]], bool]) -> list[int]:
    """A part of the items that is enough, and from which none can be dropped.

    Later items are dropped first, in runs that halve, so a small core takes few questions.
    """
    run = max(len(items) // 2, 1)
    while True:
        for end in range(len(items), 0, -run):
            trial = items[: max(end - run, 0)] + items[end:]
            if enough(trial):
                items = trial
        if run == 1:
            return items
        run //= 2
