"""The kernel's sequence form, with what a solver needs beside it: plays to show, and refusals."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from playproof.base.errors import LimitReached, PlayproofError
from playproof.ceptre.kernel.games import Game, Option, Question, Situation, Turn
from playproof.ceptre.kernel.players import Observation, player_names
from playproof.ceptre.kernel.sequences import MAX_NODES, Node, SequenceForm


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

    def __str__(self) -> str:
        labels = [trail.label for trail in self.backwards() if trail.before is not None]
        return ", ".join(reversed(labels))


class _CountingGame(Game):
    def __init__(self, question: Question, side_turns: Counter[int | None]) -> None:
        super().__init__(question)
        self._side_turns = side_turns

    def side_of(self, turn: Situation) -> int | None:
        side = super().side_of(turn)
        self._side_turns[side] += 1
        return side


class ViewTree(SequenceForm):
    """Refuses a game whose menus leak a secret, or whose plays can go round in a circle."""

    def __init__(self, question: Question, max_states: int) -> None:
        #: By the number of one of the question's sides, how many turns it has.
        self.side_turns: Counter[int | None] = Counter()
        #: By a player and their memory: the first play found that gives them a menu, and the menu.
        self.menus: dict[tuple[int, int], tuple[Trail, list[str]]] = {}
        self._trails: dict[Node, Trail] = {}
        self._trail = Trail(0, "", None)
        self._met: set[int] = set()
        self._recalled: list[tuple[int, Observation]] = []
        super().__init__(_CountingGame(question, self.side_turns), min(max_states, MAX_NODES))

    def turns(self, node: Node) -> Iterator[Turn]:
        trail = self._trail = self._trails.pop(node, self._trail)
        if node.state in self._met and sum(t.state == node.state for t in trail.backwards()) > 1:
            raise LimitReached(
                "a game with secrets can be solved only if every play ends, and this play comes "
                f"back to an earlier state: {trail}"
            )
        self._met.add(node.state)
        for turn in self.game.turns(node.state, lambda p: self.recall(node.memories[p or 0])):
            if turn.chooser is not None:
                self._check_menu(turn.chooser, node.memories[turn.chooser], turn)
            yield turn

    def _check_menu(self, player: int, memory: int, turn: Turn) -> None:
        here = self._trail, sorted(option.label for option in turn.options)
        first = self.menus.setdefault((player, memory), here)
        if first[1] != here[1]:
            name = player_names(self.game.question.setting.program)[player]
            plays = (
                f"  after: {trail}\n    moves: {', '.join(menu)}" for trail, menu in (first, here)
            )
            raise PlayproofError(
                f"the menu leaks a secret: two plays look alike to `{name}`, and offer different "
                "moves\n" + "\n".join(plays)
            )

    def after(self, node: Node, turn: Turn, option: Option) -> Node:
        following = super().after(node, turn, option)
        self._trails.setdefault(following, Trail(following.state, option.label, self._trail))
        return following

    def recall(self, memory: int) -> list[Observation]:
        """The observations that a memory stands for, one for each step."""
        newest = islice(reversed(self.memories), len(self.memories) - len(self._recalled))
        self._recalled += reversed(list(newest))
        observations = []
        while memory:
            memory, observation = self._recalled[memory - 1]
            observations.append(observation)
        return observations[::-1]
