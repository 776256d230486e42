"""A solution as the evidence that `kernel/values.py` checks."""

import math
from collections import deque
from collections.abc import Sequence
from fractions import Fraction

from playproof.base.clock import check_time
from playproof.base.errors import InvalidCertificate, LimitReached
from playproof.base.stored import Field, Json
from playproof.ceptre.analysis.solving.hidden import Equilibrium
from playproof.ceptre.analysis.solving.perfect import PerfectPlay
from playproof.ceptre.kernel.games import Game, Option, Turn
from playproof.ceptre.kernel.guarantees import Branch, check_guarantee, follow

_EXACT_BITS = 256  # of a common denominator, beyond which bounds are rounded
_ROUNDED_BITS = 46  # well within a float's 53, so that rounding covers the solver's errors


def equilibrium_evidence(equilibrium: Equilibrium) -> Json:
    """Each side's odds, as whole weights."""
    return [{"weights": list(map(_whole, behaviour))} for behaviour in equilibrium.behaviours]


def _whole(odds: Sequence[Fraction]) -> list[int]:
    denominator = math.lcm(*(share.denominator for share in odds))
    return [int(share * denominator) for share in odds]


def perfect_evidence(play: PerfectPlay) -> Json:
    """Each side's strategy, and what it is sure of from each state that it can lead to."""
    game = Game(play.question)
    return [_guarantee(play, game, sign) for sign in (1, -1)]


def _guarantee(play: PerfectPlay, game: Game, sign: int) -> Json:
    labels: list[str] = []

    def number(state: int) -> int:
        found = play.graph.number(game.positions[state])
        assert found is not None, "the kernel made a move that the engine did not"
        return found

    def choose(state: int, turn: Turn) -> Option:
        assert turn.chooser is not None
        target = play.chosen_state(number(state), turn.chooser)
        option = next(each for each in turn.options if number(game.after(state, each)) == target)
        labels.append(option.label)
        return option

    reach = follow(game, sign, choose, play.graph.count)
    values = [sign * Fraction(play.value(number(state))) for state in reach.states]
    denominator = _common_denominator(values) if play.exact else None
    if denominator is None:
        size = int(max(map(abs, values))).bit_length()
        denominator = 1 << max(_ROUNDED_BITS - size, 0)
        # A speck above 0 would promise a gain where the play may never end.
        values = [min(v, Fraction(0)) if v <= play.tolerance else v for v in values]
    bounds = [math.floor(value * denominator) for value in values]
    _lower(bounds, reach.branches)
    evidence = {"moves": labels, "denominator": denominator, "bounds": bounds}
    try:
        check_guarantee(game, sign, Field(evidence, "evidence"))
    except InvalidCertificate:
        raise LimitReached("rounding errors are too large for a certificate") from None
    return evidence


def _common_denominator(values: Sequence[Fraction]) -> int | None:
    common = 1
    for denominator in {value.denominator for value in values}:
        common = math.lcm(common, denominator)
        if common.bit_length() > _EXACT_BITS:
            return None
    return common


def _lower(bounds: list[int], branches: Sequence[Sequence[Branch]]) -> None:
    """Bring each bound down to what those after it support, until all are supported.

    Rounding takes at most one unit at each throw of chance, so little is lost.
    """
    sources: list[list[int]] = [[] for _ in bounds]
    for place, row in enumerate(branches):
        for target in {target for branch in row for target in branch.targets}:
            sources[target].append(place)
    weights = [_whole([branch.odds for branch in row]) for row in branches]
    queue = deque(place for place in reversed(range(len(bounds))) if branches[place])
    queued = set(queue)
    while queue:
        check_time()
        place = queue.popleft()
        queued.remove(place)
        pairs = zip(weights[place], branches[place], strict=True)
        total = sum(weight * min(bounds[t] for t in branch.targets) for weight, branch in pairs)
        if (supported := total // sum(weights[place])) < bounds[place]:
            bounds[place] = supported
            fresh = [source for source in sources[place] if source not in queued]
            queue += fresh
            queued.update(fresh)
