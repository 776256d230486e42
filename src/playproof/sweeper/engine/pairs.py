"""The pairs tier: two counts whose sum or difference leaves no room.

If count(S) - count(T) is the number of tiles only in S, those have the colour and the tiles
only in T do not. Counts of two colours add instead: they may fill all their tiles, or be used
up by the tiles that can have no third colour.

An arrow with several possible partners also belongs here: what holds for each of them holds.
"""

from collections.abc import Iterator
from itertools import combinations

from playproof.sweeper.engine.basic import lost
from playproof.sweeper.engine.scene import Equation, Inference, Scene
from playproof.sweeper.kernel.sums import Term


def survey(scene: Scene) -> list[Inference]:
    steps = [*_two_counts(scene), *_every_case(scene)]
    return [step for step in steps if step.removed]


def _two_counts(scene: Scene) -> Iterator[Inference]:
    equations = {equation.clue: equation for equation in scene.equations}
    shared: dict[tuple[int, int], list[int]] = {}
    for tile, clues in scene.clues_on.items():
        for pair in combinations(clues, 2):
            shared.setdefault(pair, []).append(tile)
    for (one, other), tiles in shared.items():
        if one in equations and other in equations:
            signs = _tight_signs(equations[one], equations[other], tiles, scene.candidates)
            if signs:
                yield scene.summed("pairs", [Term(one, signs[0]), Term(other, signs[1])])


def _tight_signs(
    first: Equation, second: Equation, shared: list[int], candidates: bytes
) -> tuple[int, int] | None:
    only_first, only_second = len(first.tiles) - len(shared), len(second.tiles) - len(shared)
    if first.colour == second.colour:
        if first.need == second.need and not (only_first or only_second):
            return None
        if first.need - second.need >= only_first:
            return -1, 1
        return (1, -1) if second.need - first.need >= only_second else None
    both, need = 1 << first.colour | 1 << second.colour, first.need + second.need
    if need >= only_first + only_second + len(shared):
        return -1, -1
    return (1, 1) if need <= sum(candidates[tile] == both for tile in shared) else None


def _every_case(scene: Scene) -> Iterator[Inference]:
    for index, clue in scene.others.items():
        if len(clue.partners) > 1:
            before = clue.within(scene.candidates)
            after = clue.diagram(scene.candidates).supported(len(before))
            yield Inference("pairs", lost(clue, before, after), (index,))
