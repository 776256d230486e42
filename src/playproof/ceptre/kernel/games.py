"""A program as a game between one player and, perhaps, an opponent: who chooses what, for what.

In each state chance first picks one owner among those who have moves, in proportion to the weights
of their moves. That owner then chooses, unless the owner is chance or keeps to a fixed strategy.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from playproof.base.clock import check_time
from playproof.base.errors import PlayproofError
from playproof.ceptre.kernel.moves import Firing
from playproof.ceptre.kernel.players import Observation, by_owner, payoffs
from playproof.ceptre.kernel.position import QUIESCE, Position, Setting
from playproof.ceptre.kernel.program import Query


class Seat(NamedTuple):
    """The turns of a side: a player's, or else those in `stages` at which `pattern` matches."""

    name: str
    player: int | None
    pattern: Query | None
    stages: frozenset[str]

    def covers(self, position: Position, owner: int | None) -> bool:
        if self.pattern is None:
            return owner == self.player
        return position.stage in self.stages and position.witness(self.pattern) is not None


def position_after(position: Position, move: Firing | None) -> Position:
    """A copy of the position, after a move or else after `(quiesce)`."""
    after = position.copy()
    if move is None:
        after.phase = "quiet"
    else:
        after.fire(move)
    return after


class Situation(NamedTuple):
    """A side's turn. `recall` gives all that its owner has observed, where there are secrets."""

    position: Position
    owner: int | None
    moves: Sequence[Firing]
    recall: Callable[[], Sequence[Observation]] = tuple


#: A fixed strategy gives each of a turn's moves a weight, and one of them more than 0.
Weigh = Callable[[Situation], Sequence[int | Fraction]]


#: The first side that covers a turn has it. One whose strategy is None plays its best.
Sides = Sequence[tuple[Seat, Weigh | None]]


class Question(NamedTuple):
    """Whose value is asked for, for what, and which sides keep to a fixed strategy."""

    setting: Setting
    player: int
    goal: Query | None
    sides: Sides
    #: Whether the one player of a program without `by` may end a stage with `(quiesce)`.
    quiesce: bool = True

    def require_solvable(self) -> None:
        """Raise PlayproofError unless this is a game of one player, or a zero-sum game of two."""
        if sensors := self.setting.clauses.sensors:
            raise PlayproofError(f"the game depends on what the sensor `{min(sensors)}` reads")
        players = set(range(len(self.setting.program.players)))
        fixed = {seat.player for seat, how in self.sides if how is not None}
        if len(players) > 2 and players - fixed - {self.player}:
            raise PlayproofError(
                f"a game of {len(players)} players has no single value; give all the others a "
                "--strategy to find one player's best reply, or `simulate` it with `mcts`"
            )

    def reward(self, position: Position) -> int:
        """What a play that ends here is worth to the player."""
        if self.goal is not None:
            return int(position.witness(self.goal) is not None)
        paid = payoffs(position)
        return paid[self.player] - (paid[1 - self.player] if len(paid) == 2 else 0)


class Option(NamedTuple):
    """A move, or with no `firing` `(quiesce)`. `odds` count only if no player chooses."""

    label: str
    odds: Fraction
    firing: Firing | None


class Turn(NamedTuple):
    """One owner's part of a state. `chooser` is the player who picks an option, if any does."""

    odds: Fraction
    chooser: int | None
    options: list[Option]


class Game:
    """The states of a question's game, numbered as they are met. State 0 is the start."""

    def __init__(self, question: Question) -> None:
        question.require_solvable()
        self.question = question
        self.positions = [question.setting.start()]
        self._numbers = {_identity(self.positions[0]): 0}
        self._moves: dict[int, list[Firing]] = {}
        self._targets: dict[tuple[int, str], int] = {}

    def turns(
        self, state: int, recall: Callable[[int | None], Sequence[Observation]] = lambda _: ()
    ) -> Iterator[Turn]:
        """The turns that chance picks from. There are none if the play has ended."""
        check_time()
        position = self.positions[state]
        if state not in self._moves:
            self._moves[state] = position.moves()
        total = sum(move.weight for move in self._moves[state])
        for owner, moves in by_owner(position.setting, self._moves[state]).items():
            odds = Fraction(sum(move.weight for move in moves), total)
            situation = Situation(position, owner, moves, partial(recall, owner))
            yield Turn(odds, *self._options(situation))

    def side_of(self, turn: Situation) -> int | None:
        """The number of the first side that covers a turn. A link is no side's."""
        sides = enumerate(() if turn.moves[0].rule.link else self.question.sides)
        return next((n for n, (seat, _) in sides if seat.covers(turn.position, turn.owner)), None)

    def _options(self, turn: Situation) -> tuple[int | None, list[Option]]:
        position, owner, moves = turn.position, turn.owner, turn.moves
        side = self.side_of(turn)
        how = None if side is None else self.question.sides[side][1]
        if how is None and owner is not None:
            options = [Option(move.label, Fraction(1), move) for move in moves]
            if self.question.quiesce and position.stage in position.setting.interactive:
                options.append(Option(QUIESCE, Fraction(1), None))
            return owner, options
        weights = [move.weight for move in moves] if how is None else how(turn)
        total, pairs = sum(weights), zip(moves, weights, strict=True)
        return None, [Option(m.label, Fraction(weight, total), m) for m, weight in pairs if weight]

    def after(self, state: int, option: Option) -> int:
        """The state that an option leads to."""
        if (state, option.label) not in self._targets:
            position = position_after(self.positions[state], option.firing)
            number = self._numbers.setdefault(_identity(position), len(self.positions))
            if number == len(self.positions):
                self.positions.append(position)
            self._targets[state, option.label] = number
        return self._targets[state, option.label]


def _identity(position: Position) -> object:
    return position.stage, position.phase, frozenset(position.facts)
