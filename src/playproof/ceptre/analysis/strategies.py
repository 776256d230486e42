"""The ways in which a side can be told to play, and what a Python strategy is given."""

import os
import re
import runpy
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from random import Random
from typing import NamedTuple

from playproof.base.errors import PlayproofError
from playproof.base.source import Source
from playproof.ceptre.kernel.moves import Firing
from playproof.ceptre.kernel.players import Observation, player_names
from playproof.ceptre.kernel.position import Position
from playproof.ceptre.session import Move, query_position
from playproof.play.chance import Chance

USAGE = "random, a strategy's name, FILE.cep, FILE.py:FUNCTION, mcts, mcts:GOAL, best or best:GOAL"

_SEARCH = re.compile(r"mcts([0-9]{0,9})")


class Turn:
    """What a Python strategy is given. It returns one of `moves`, or its label.

    `player` names whose turn it is, and `stage` the current stage. Facts that are hidden from the
    player are in neither `state` nor `query`. In a program with secrets every move's weight is
    given as 1, since a weight can count hidden facts.
    """

    def __init__(
        self,
        position: Position,
        moves: Sequence[Firing],
        chance: Chance,
        *,
        player: int | None = None,
        recall: Callable[[], Sequence[Observation]] = tuple,
    ) -> None:
        program = position.setting.program
        self.player = None if player is None else player_names(program)[player]
        self.stage = position.stage
        self.moves = [Move(move.label, 1 if program.secrets else move.weight) for move in moves]
        self._position = position
        self._recall = recall
        self._seed = chance.bits(64)

    @cached_property
    def state(self) -> list[str]:
        """Each copy of each fact that the player can see, in alphabetical order."""
        return self._position.setting.program.signature.show_facts(self._position.facts)

    @cached_property
    def seen(self) -> list[str]:
        """In a program with secrets, the steps so far as the player saw them: their own by label,
        and all others by the name of the rule. Without secrets it is empty."""
        return [observation.step for observation in self._recall()]

    @cached_property
    def random(self) -> Random:
        """The source for any random choice. A simulation seeds it, so that its result can be
        repeated, and `solve` and `explore` follow each of its outcomes."""
        return Random(self._seed)

    def query(self, pattern: str) -> list[dict[str, str]]:
        """The distinct ways in which a pattern matches: each variable's name to its value."""
        return query_position(self._position, pattern)


class TreeSearch(NamedTuple):
    """Monte Carlo tree search, with so many `playouts` for each move.

    It plays for a last state that matches `goal`, or with no goal for the program's payoffs.
    """

    goal: str | None = None
    playouts: int = 100


class BestPlay(NamedTuple):
    """Play as `solve` would: for a last state that matches `goal`, or else for the payoffs."""

    goal: str | None = None


Function = Callable[[Turn], Move | str]

#: A text is one of those that USAGE lists.
Strategy = str | TreeSearch | BestPlay | Function


class Rules(NamedTuple):
    """The text of a restriction, which can travel to a machine that lacks its file."""

    name: str
    text: str


Resolved = Strategy | Rules


def resolve(strategy: Resolved) -> Resolved:
    """Read what a strategy's text names. A bare word may be the name of a `strategy` block, so it
    is left for `interpret`."""
    if isinstance(strategy, str) and ":" in strategy:
        strategy = interpret(strategy)
    if isinstance(strategy, str) and strategy.endswith(".cep"):
        return Rules(strategy, Source.read(strategy).text)
    return strategy


def interpret(text: str) -> Strategy:
    """The search or the best play that a text asks for, or else the text itself."""
    word, colon, rest = text.partition(":")
    goal = rest.strip() if colon else None
    if search := _SEARCH.fullmatch(word):
        return TreeSearch(goal, int(search[1] or 100))
    return BestPlay(goal) if word == "best" else text


def by_side(pairs: Iterable[tuple[str, Strategy]]) -> Mapping[str, Strategy]:
    """Strategies by side. Raises PlayproofError if a side is given two."""
    strategies: dict[str, Strategy] = {}
    for side, how in pairs:
        if strategies.setdefault(side, how) != how:
            raise PlayproofError(f"the side `{side}` has two strategies")
    return strategies


def load_function(name: str) -> Function:
    """The function that `FILE.py:FUNCTION` names."""
    path, _, function = name.rpartition(":")
    if not os.path.isfile(path):
        raise PlayproofError(f"there is no file {path}")
    try:
        found = runpy.run_path(path).get(function)
    except Exception as error:
        raise PlayproofError(f"{path} failed to load: {error!r}") from error
    if not callable(found):
        raise PlayproofError(f"{path} has no function `{function}`")
    choose: Function = found
    return choose
