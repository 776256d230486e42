"""What a solved game says about one play: the best moves now, and the mistakes so far."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from playproof.base.errors import PlayproofError
from playproof.ceptre.analysis.beliefs import observations
from playproof.ceptre.analysis.limits import Number
from playproof.ceptre.analysis.solving.hidden import Equilibrium
from playproof.ceptre.analysis.solving.perfect import PerfectPlay
from playproof.ceptre.kernel.games import position_after
from playproof.ceptre.kernel.labels import apply_move, may_quiesce
from playproof.ceptre.kernel.moves import Firing
from playproof.ceptre.kernel.players import by_owner, owner, player_names
from playproof.ceptre.kernel.position import QUIESCE, Position


class Prospect(NamedTuple):
    """One of the moves in a position. `player` is its owner, or None for chance.

    Without secrets, `value` is the value after the move, and `best` says that it is its player's to
    choose and gives nothing away. With secrets, `odds` says how often best play makes it, and it is
    `best` if they are above 0.
    """

    label: str
    player: str | None
    best: bool
    value: Number | None = None
    odds: Fraction | None = None


class Advice(NamedTuple):
    """A position's value for the solution's player, or None if there are secrets, and its moves."""

    value: Number | None
    moves: list[Prospect]

    @property
    def best(self) -> list[str]:
        """The labels of the best moves."""
        return [move.label for move in self.moves if move.best]


class Mistake(NamedTuple):
    """The `number`th move of a play, from 1, by which `player` gave something away.

    `before` and `after` are values for the solution's player, and `best` the moves that kept it.
    """

    number: int
    player: str
    label: str
    before: Number
    after: Number
    best: list[str]


class Adviser:
    """Reads positions off a solved game."""

    def __init__(self, solved: PerfectPlay | Equilibrium) -> None:
        self._solved = solved
        self._setting = solved.question.setting
        self._names = player_names(self._setting.program)

    def advise(self, moves: Sequence[str]) -> Advice:
        """See `Solution.advise`."""
        position = self._setting.start()
        made = [(move, apply_move(position, move)) for move in moves]
        if isinstance(self._solved, PerfectPlay):
            value = self._solved.value(self._solved.state_of(position))
            return Advice(value, self._prospects(self._solved, position))
        prospects = []
        for player, options in self._options(position).items():
            odds = None
            if player is not None:
                odds = self._solved.odds_after(player, observations(self._setting, made, player))
            for label in options:
                share = odds[label] if odds else None
                prospects.append(Prospect(label, self._name(player), bool(share), None, share))
        return Advice(None, prospects)

    def _name(self, player: int | None) -> str | None:
        return None if player is None else self._names[player]

    def _options(self, position: Position) -> dict[int | None, dict[str, Firing | None]]:
        options: dict[int | None, dict[str, Firing | None]] = {
            player: {move.label: move for move in moves}
            for player, moves in by_owner(self._setting, position.moves()).items()
        }
        if may_quiesce(position):
            options[0][QUIESCE] = None
        return options

    def _prospects(self, solved: PerfectPlay, position: Position) -> list[Prospect]:
        prospects, state = [], solved.state_of(position)
        for player, options in self._options(position).items():
            node = None if player is None else solved.turn_of(state, player)
            kept = set() if node is None else solved.best_states(node)
            targets = {
                label: solved.graph.number(position_after(position, move))
                for label, move in options.items()
            }
            best = [label for label, target in targets.items() if target in kept]
            # Ending the stage is worth a mention only where no real move does as well.
            best = [label for label in best if label != QUIESCE] or best
            for label, target in targets.items():
                value = (
                    solved.value(target) if target is not None and solved.knows(target) else None
                )
                prospects.append(Prospect(label, self._name(player), label in best, value))
        return prospects

    def mistakes(self, moves: Sequence[str]) -> Iterator[Mistake]:
        """See `Solution.mistakes`."""
        solved = self._solved
        if isinstance(solved, Equilibrium):
            raise PlayproofError(
                "with secrets, a single play cannot show that a move was a mistake"
            )
        position = self._setting.start()
        for number, label in enumerate(moves, 1):
            earlier = position.copy()
            firing = apply_move(position, label)
            player = 0 if firing is None else owner(self._setting, firing)
            node = None if player is None else solved.turn_of(solved.state_of(earlier), player)
            target = solved.state_of(position)
            if player is not None and node is not None and target not in solved.best_states(node):
                name = self._names[player]
                best = [
                    p.label for p in self._prospects(solved, earlier) if p.best and p.player == name
                ]
                yield Mistake(number, name, label, solved.value(node), solved.value(target), best)
