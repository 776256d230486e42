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

from playproof.base.errors import LimitReached
from playproof.base.stored import Field
from playproof.ceptre.kernel.games import Game, Option, Turn
from playproof.ceptre.kernel.players import Observation, observe

MAX_NODES = 2_000_000


class InformationSet(NamedTuple):
    """A player's turn: what they have observed, their side's sequence so far, and their menu."""

    player: int
    memory: int
    parent: int
    labels: tuple[str, ...]


class Node(NamedTuple):
    """Plays that agree in all of this have the same future, so they are followed as one."""

    state: int
    memories: tuple[int, ...]  # for each player
    sequences: tuple[int, ...]  # for each side


class SequenceForm:
    """Walks every play of a game, a step at a time. It may take at most `most` nodes."""

    def __init__(self, game: Game, most: int = MAX_NODES) -> None:
        self.game = game
        #: For each side: its information sets, each with the sequences that its labels lead to.
        self.sets: tuple[dict[InformationSet, range], ...] = ({}, {})
        self.sizes = [1, 1]  # how many sequences each side has
        #: For a sequence of each side: the rewards of the plays that end so, by chance's odds.
        self.rewards: dict[tuple[int, ...], Fraction] = defaultdict(Fraction)
        #: A memory is a number for an earlier memory and one more observation. 0 is none.
        self.memories: dict[tuple[int, Observation], int] = {}
        self.nodes = 0
        layer = {Node(0, (0,) * len(game.question.setting.program.players), (0, 0)): Fraction(1)}
        while layer:
            self.nodes += len(layer)
            following: dict[Node, Fraction] = defaultdict(Fraction)
            for node, odds in layer.items():
                if not (turns := list(self.turns(node))):
                    reward = game.question.reward(game.positions[node.state])
                    self.rewards[node.sequences] += odds * reward
                for turn in turns:
                    for option in turn.options:
                        following[self.after(node, turn, option)] += odds * turn.odds * option.odds
                if self.nodes + len(following) > most:
                    raise LimitReached(f"the limit of {most:,} states was reached")
            layer = following

    def turns(self, node: Node) -> Iterator[Turn]:
        return self.game.turns(node.state)

    def after(self, node: Node, turn: Turn, option: Option) -> Node:
        state, sequences = self.game.after(node.state, option), list(node.sequences)
        if (player := turn.chooser) is not None:
            side = int(player != self.game.question.player)
            labels = tuple(sorted(each.label for each in turn.options))
            found = InformationSet(player, node.memories[player], sequences[side], labels)
            if found not in self.sets[side]:
                self.sets[side][found] = range(self.sizes[side], self.sizes[side] + len(labels))
                self.sizes[side] += len(labels)
            sequences[side] = self.sets[side][found][labels.index(option.label)]
        memories = []
        for player, memory in enumerate(node.memories):
            seen = observe(self.game.positions[state], option.firing, player)
            memories.append(self.memories.setdefault((memory, seen), len(self.memories) + 1))
        return Node(state, tuple(memories), tuple(sequences))

    def gains(self, side: int, other: Sequence[Sequence[Fraction]]) -> list[Fraction]:
        """What each of a side's sequences wins, if its later choices are best.

        `other` has the odds of each label of each of the opponent's information sets. The gain of
        sequence 0 is that of a best reply.
        """
        plan = [Fraction(1)]
        for found, odds in zip(self.sets[1 - side], other, strict=True):
            plan += [plan[found.parent] * share for share in odds]
        gains = [Fraction(0)] * self.sizes[side]
        for sequences, reward in self.rewards.items():
            gains[sequences[side]] += (-reward if side else reward) * plan[sequences[1 - side]]
        for found, choices in reversed(self.sets[side].items()):
            gains[found.parent] += max(gains[choice] for choice in choices)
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
