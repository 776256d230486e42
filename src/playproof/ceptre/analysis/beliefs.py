"""States that fit all that a player has observed, for a search that must not see secrets.

This is a particle filter. It follows every play that looks alike, with other players taken to move
at random, and keeps a sample once there are too many. If a later observation rules out the whole
sample, the hidden steps of one play are changed until it fits. Nothing here sees the true state.
"""

from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from cachetools import LRUCache

from playproof.base.clock import check_time
from playproof.ceptre.kernel.exhaustion import identity
from playproof.ceptre.kernel.games import position_after
from playproof.ceptre.kernel.moves import Firing
from playproof.ceptre.kernel.players import Observation, observe, owner
from playproof.ceptre.kernel.position import QUIESCE, Position, Setting
from playproof.play.chance import Chance

_PARTICLES = 200
_FEW = 8  # with fewer particles than this, more are sought by repair
_REPAIRS = 60  # changes tried on one play
_CLUE = 30  # how much more often a change is tried if it names something that was just revealed


def observations(
    setting: Setting, made: Iterable[tuple[str, Firing | None]], player: int
) -> list[Observation]:
    """What a player observed at each move of a play. A sensor's reading shows nothing."""
    position, seen = setting.start(), []
    for label, firing in made:
        if firing is not None:
            position.fire(firing)
        if firing is not None or label == QUIESCE:
            seen.append(observe(position, firing, player))
    return seen


class _Play(NamedTuple):
    """A play from its last step backwards, with the odds of that step."""

    position: Position
    label: str
    odds: float
    before: "_Play | None"

    def forwards(self) -> list["_Play"]:
        steps = [self]
        while steps[-1].before is not None:
            steps.append(steps[-1].before)
        return steps[::-1]


class _Layer(NamedTuple):
    """The plays that fit so far, their weights, and whether others have been left out."""

    plays: list[_Play]
    weights: list[float]
    is_sample: bool


class Beliefs:
    """One player's. The result depends on the observations alone, whatever was asked before."""

    def __init__(self, setting: Setting, player: int) -> None:
        self._setting, self._player = setting, player
        start = Position(setting, setting.start().facts, setting.trace.stage)
        self._layers = [_Layer([_Play(start, "", 1, None)], [1], is_sample=False)]
        self._seen: list[Observation] = []
        self._fitting: LRUCache[object, list[tuple[Position, str, float]]] = LRUCache(20_000)

    def sample(self, seen: Sequence[Observation], count: int, chance: Chance) -> list[Position]:
        """So many states, each drawn by how likely it is. Empty if none was found."""
        pairs = enumerate(zip(self._seen, seen, strict=False))
        shared = next((n for n, (a, b) in pairs if a != b), min(len(self._seen), len(seen)))
        del self._seen[shared:], self._layers[shared + 1 :]
        for observation in seen[shared:]:
            self._seen.append(observation)
            self._layers.append(self._advance(self._layers[-1]))
        plays, weights, _ = self._layers[-1]
        drawn = Random(chance.bits(64)).choices(plays, weights, k=count) if plays else []
        return [play.position for play in drawn]

    def _advance(self, layer: _Layer) -> _Layer:
        random = Random(len(self._seen))
        plays: dict[object, _Play] = {}
        weights: dict[object, float] = {}
        for play, weight in zip(layer.plays, layer.weights, strict=True):
            for after in self._onward(play, self._seen[-1]):
                key = identity(after.position)
                plays.setdefault(key, after)
                weights[key] = weights.get(key, 0) + weight * after.odds
        total = sum(weights.values())
        found, shares = list(plays.values()), [weight / total for weight in weights.values()]
        if len(found) > _PARTICLES:
            kept = random.choices(found, shares, k=_PARTICLES)
            return _Layer(kept, [1] * _PARTICLES, is_sample=True)
        if layer.is_sample and layer.plays and len(found) < _FEW:
            tried = (self._repair(play, random) for play in random.choices(layer.plays, k=_FEW))
            found += filter(None, tried)
            shares = [1] * len(found)
        return _Layer(found, shares, layer.is_sample)

    def _onward(self, play: _Play, observation: Observation) -> list[_Play]:
        """The plays one step longer that look like this."""
        check_time()
        key = identity(play.position), observation
        if key not in self._fitting:
            self._fitting[key] = list(self._steps(play.position, observation))
        return [_Play(*step, play) for step in self._fitting[key]]

    def _steps(
        self, position: Position, observation: Observation
    ) -> Iterator[tuple[Position, str, float]]:
        if not observation.step:
            if position.stage_has_move():
                yield position_after(position, None), QUIESCE, 1
            return
        moves = position.moves()
        total = sum(move.weight for move in moves)
        own = [move for move in moves if owner(self._setting, move) == self._player]
        for move in moves:
            if observation.step in (move.label, move.rule.name):
                after = position_after(position, move)
                if observe(after, move, self._player) == observation:
                    # The player's own choice is no evidence, but that they had the turn is.
                    weight = sum(each.weight for each in own) if move in own else move.weight
                    yield after, move.label, weight / total

    def _repair(self, play: _Play, random: Random) -> _Play | None:
        """Change hidden steps of a play that fits all but the last observation, until it fits."""
        steps, clues = play.forwards(), self._clues()
        for _ in range(_REPAIRS):
            changes = [
                (depth, other)
                for depth in range(1, len(steps))
                for other in self._onward(steps[depth - 1], self._seen[depth - 1])
                if other.label != steps[depth].label
            ]
            if not changes:
                return None
            lacking = clues - {word for depth, _ in changes for word in steps[depth].label.split()}
            odds = [_CLUE ** len(lacking.intersection(p.label.split())) for _, p in changes]
            depth, changed = random.choices(changes, odds)[0]
            longer = self._resume(changed, [s.label for s in steps[depth + 1 :]], depth, random)
            if len(longer) > len(self._seen):
                return longer[-1]
            if len(longer) == len(steps):
                steps = longer
        return None

    def _clues(self) -> set[str]:
        """The words of the facts that the last step revealed."""
        before = self._seen[-2].facts if len(self._seen) > 1 else frozenset()
        show = self._setting.program.signature.show_fact
        return {word for fact, _ in self._seen[-1].facts - before for word in show(fact).split()}

    def _resume(self, play: _Play, labels: list[str], depth: int, random: Random) -> list[_Play]:
        """Go on as far as the observations allow, by the same labels where they still fit."""
        for observation, label in zip(self._seen[depth:], [*labels, ""], strict=True):
            options = self._onward(play, observation)
            if not options:
                break
            play = next((each for each in options if each.label == label), random.choice(options))
        return play.forwards()
