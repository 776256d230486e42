"""Warnings about strategies that do not do what their author is likely to have meant."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from playproof.base.words import counted
from playproof.ceptre.analysis.lineup import Lineup, plain_side
from playproof.ceptre.analysis.policies import ByRules
from playproof.ceptre.analysis.strategies import Resolved, Rules
from playproof.ceptre.engine.choosing import python_engine
from playproof.ceptre.engine.interface import Machine, Task
from playproof.ceptre.kernel.games import Situation
from playproof.ceptre.kernel.moves import Firing
from playproof.ceptre.kernel.players import owner
from playproof.ceptre.kernel.position import Setting
from playproof.ceptre.kernel.program import Query, Restriction
from playproof.ceptre.kernel.sides import as_seen, restricted_moves
from playproof.play.chance import Chance

# The sample of play in which a strategy's rules are watched.
_RUNS, _STEPS, _TURNS = 200, 1000, 1000


def strategy_warnings(
    setting: Setting, strategies: Mapping[str, Resolved], turns: Mapping[str, int], steps: int
) -> list[str]:
    """`turns` says how many each side had, in plays of at most `steps`."""
    lineup = Lineup(setting, strategies, steps=steps)
    return lineup_warnings(lineup, [turns.get(side, 0) for side in strategies])


def lineup_warnings(lineup: Lineup, turns: Sequence[int]) -> list[str]:
    """Sides that never move, and strategies whose rules match no move."""
    idle = [seat.name for seat, count in zip(lineup.seats, turns, strict=True) if not count]
    found = [f"the side `{name}` never has a move, so its strategy is not used" for name in idle]
    for side, watch in _watch(lineup).items():
        given = lineup.given[side]
        name = given.name if isinstance(given, Rules) else given
        found += (
            f"the strategy `{name}` of `{lineup.seats[side].name}` {fault}"
            for fault in watch.faults()
        )
    return found


class _Watch:
    """Plays by a restriction, and notes which of its rules come to allow a move."""

    def __init__(self, restriction: Restriction) -> None:
        self._restriction = restriction
        self.turns = 0
        self._offered: Counter[str] = Counter()
        self._matched: set[str] = set()
        self._unused = {rule.name for rule in restriction.rules}

    def is_content(self) -> bool:
        return not self._unused and bool(self._offered)

    def choose(self, machine: Machine, moves: Sequence[Firing], chance: Chance) -> Firing:
        position = machine.position()
        turn = Situation(position, owner(position.setting, moves[0]), moves)
        real = {(move.rule.name, move.effect.net()) for move in moves}
        offered = {name for name, _ in real} & self._restriction.names
        self.turns += 1
        self._offered.update(offered)
        for move in restricted_moves(self._restriction, as_seen(position, turn.owner)):
            self._matched |= {move.rule.name} & offered
            if (move.rule.name, move.effect.net()) in real:
                self._unused.discard(move.rule.name)
        return ByRules(self._restriction).choose(turn, chance)

    def faults(self) -> Iterator[str]:
        if self.turns and not self._offered:
            yield "matches no move: in sample plays the side was offered none of its rules"
        for name in sorted(self._unused & self._offered.keys()):
            if name in self._matched:
                yield (
                    f"matches no move of `{name}`: its version of the rule has another effect than "
                    "the program's"
                )
            else:
                turns = counted(self._offered[name], "turn")
                yield f"matches no move of `{name}` in sample plays, though {turns} offered one"


def _watch(lineup: Lineup) -> dict[int, _Watch]:
    """The sample is the same every time. Sides that do not play by rules play at random in it."""
    hows = enumerate(lineup.hows)
    watches = {n: _Watch(how) for n, how in hows if isinstance(how, Restriction) and how.names}
    if not watches:
        return {}
    patterns: list[Query] = []
    sides = [plain_side(seat, patterns) for seat in lineup.seats]
    for side, watch in watches.items():
        sides[side] = sides[side]._replace(how=watch.choose)
    engine = python_engine(Task(lineup.setting, patterns=patterns, sides=sides))
    for run in range(_RUNS):
        engine.tally(0, range(run, run + 1), min(lineup.steps, _STEPS))
        if all(watch.is_content() or watch.turns >= _TURNS for watch in watches.values()):
            break
    return watches
