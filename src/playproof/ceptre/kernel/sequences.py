"""The sequence form of a game with secrets (von Stengel), and a best reply in it.

Plays that look alike to a player make one *information set*, and a strategy gives odds to the
labels of each. A *sequence* is a number for all that one side has chosen so far; 0 is no choice
yet. As players forget nothing, a play's odds are chance's, times those of the two sides' sequences.
Side 0 is the player whose value is asked for, and side 1 is their opponent.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from playproof.base.errors import LimitReached, PlayproofError
from playproof.base.stored import Field
from playproof.ceptre.kernel.games import Game, Option, Turn
from playproof.ceptre.kernel.players import Observation, observe, player_names

MAX_NODES = 2_000_000

#: For each of a side's information sets, the odds of each of its labels.
Behaviour = Sequence[Sequence[Fraction]]


class Trail(NamedTuple):
    """A play, from its last step backwards."""

    state: int
    label: str
    before: "Trail | None"

    def backwards(self) -> Iterator["Trail"]:
        trail: Trail | None = self
        while trail is not None:
            yield trail
            trail = trail.before

    def labels(self) -> list[str]:
        return [trail.label for trail in self.backwards()][-2::-1]


class InformationSet(NamedTuple):
    """Its labels lead from the sequence `parent` to the sequences from `first` on."""

    player: int
    memory: int
    labels: list[str]
    parent: int
    first: int
    example: Trail


class _Node(NamedTuple):
    """Plays that agree in all of this have the same future, so they are followed as one."""

    state: int
    memories: tuple[int, ...]  # for each player, a number for all that they have observed
    sequences: tuple[int, ...]  # for each side


class SequenceForm:
    """Walks every play of a game, a step at a time. It may take at most `most` nodes."""

    def __init__(self, game: Game, most: int = MAX_NODES) -> None:
        self.game = game
        self.sets: tuple[list[InformationSet], list[InformationSet]] = ([], [])
        #: How many sequences each side has.
        self.sizes = [1, 1]
        #: For a sequence of each side: the rewards of the plays that end so, by chance's odds.
        self.rewards: dict[tuple[int, ...], Fraction] = defaultdict(Fraction)
        self.nodes = 0
        # Memory N is item N - 1: the memory before it, and one more observation.
        self._memories: list[tuple[int, Observation]] = []
        self._memory_numbers: dict[tuple[int, Observation], int] = {}
        self._observed: dict[tuple[int, str], list[Observation]] = {}
        self._sets: dict[tuple[int, int, int], InformationSet] = {}
        self._menus: dict[tuple[int, int], InformationSet] = {}
        self._players = range(len(game.question.setting.program.players))
        self._walk(most)

    def _walk(self, most: int) -> None:
        start = _Node(0, (0,) * len(self._players), (0, 0))
        layer, trails = {start: Fraction(1)}, {start: Trail(0, "", None)}
        met: set[int] = set()
        while layer:
            self.nodes += len(layer)
            following: dict[_Node, Fraction] = defaultdict(Fraction)
            onward: dict[_Node, Trail] = {}
            for node, odds in layer.items():
                if node.state in met:
                    _require_no_cycle(trails[node])
                for label, share, after in self._steps(node, odds, trails[node]):
                    following[after] += odds * share
                    onward.setdefault(after, Trail(after.state, label, trails[node]))
                if self.nodes + len(following) > most:
                    raise LimitReached(f"the limit of {most:,} states was reached")
            met.update(node.state for node in layer)
            layer, trails = following, onward

    def _steps(
        self, node: _Node, odds: Fraction, trail: Trail
    ) -> Iterator[tuple[str, Fraction, _Node]]:
        game = self.game
        turns = list(game.turns(node.state, lambda owner: self.recall(node.memories[owner or 0])))
        if not turns:
            self.rewards[node.sequences] += odds * game.question.reward(game.positions[node.state])
        for turn in turns:
            for option in turn.options:
                sequences = list(node.sequences)
                if turn.chooser is not None:
                    side = int(turn.chooser != game.question.player)
                    found = self._information_set(node, turn, turn.chooser, side, trail)
                    sequences[side] = found.first + found.labels.index(option.label)
                state = game.after(node.state, option)
                after = _Node(state, self._remember(node, option), tuple(sequences))
                yield option.label, turn.odds * option.odds, after

    def _information_set(
        self, node: _Node, turn: Turn, player: int, side: int, trail: Trail
    ) -> InformationSet:
        memory, parent = node.memories[player], node.sequences[side]
        labels = sorted(option.label for option in turn.options)
        if (player, memory, parent) not in self._sets:
            new = InformationSet(player, memory, labels, parent, self.sizes[side], trail)
            self._sets[player, memory, parent] = new
            self.sets[side].append(new)
            self.sizes[side] += len(labels)
        found = self._sets[player, memory, parent]
        alike = self._menus.setdefault((player, memory), found)
        if alike.labels != labels:
            name = player_names(self.game.question.setting.program)[player]
            raise PlayproofError(
                f"the menu leaks a secret: two plays look alike to `{name}`, and offer different "
                f"moves\n{_offer(alike.example, alike.labels)}\n{_offer(trail, labels)}"
            )
        return found

    def _remember(self, node: _Node, option: Option) -> tuple[int, ...]:
        key = node.state, option.label
        if key not in self._observed:
            position = self.game.positions[self.game.after(node.state, option)]
            self._observed[key] = [observe(position, option.firing, p) for p in self._players]
        memories = []
        for pair in zip(node.memories, self._observed[key], strict=True):
            if pair not in self._memory_numbers:
                self._memories.append(pair)
                self._memory_numbers[pair] = len(self._memories)
            memories.append(self._memory_numbers[pair])
        return tuple(memories)

    def recall(self, memory: int) -> list[Observation]:
        """The observations that a memory stands for, one for each step."""
        observations = []
        while memory:
            memory, observation = self._memories[memory - 1]
            observations.append(observation)
        return observations[::-1]

    def gains(self, side: int, other: Behaviour) -> list[Fraction]:
        """What each of a side's sequences wins against `other`, if its later choices are best.

        The gain of sequence 0 is thus that of a best reply.
        """
        plan = [Fraction(1)]
        for found, odds in zip(self.sets[1 - side], other, strict=True):
            plan += [plan[found.parent] * share for share in odds]
        gains = [Fraction(0)] * self.sizes[side]
        for sequences, reward in self.rewards.items():
            gains[sequences[side]] += (-reward if side else reward) * plan[sequences[1 - side]]
        for found in reversed(self.sets[side]):
            gains[found.parent] += max(gains[found.first : found.first + len(found.labels)])
        return gains

    def check_guarantee(self, side: int, evidence: Field) -> Fraction:
        """The least that a side gets, if it draws its moves by the `weights` in the evidence."""
        behaviour, sets = [], self.sets[side]
        for found, row in zip(sets, evidence["weights"].items(len(sets)), strict=True):
            weights = [weight.integer() for weight in row.items(len(found.labels))]
            if min(weights) < 0 or not any(weights):
                raise row.error("must have no negative weight, and one above 0")
            behaviour.append([Fraction(weight, sum(weights)) for weight in weights])
        return -self.gains(1 - side, behaviour)[0]


def _require_no_cycle(trail: Trail) -> None:
    if sum(step.state == trail.state for step in trail.backwards()) > 1:
        raise LimitReached(
            "a game with secrets can be solved only if every play ends, and this play comes back "
            f"to an earlier state: {', '.join(trail.labels())}"
        )


def _offer(trail: Trail, labels: Sequence[str]) -> str:
    return f"  after: {', '.join(trail.labels())}\n    moves: {', '.join(labels)}"
