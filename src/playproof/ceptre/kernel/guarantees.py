"""What one side of a game without secrets is sure to get, on average, by keeping to a strategy.

The evidence is the strategy, and a bound for each state that play can reach under it. The bounds
are right if:

1. where the play ends, the bound is at most the payoff;
2. elsewhere it is at most the mean of the bounds one step on, with the opponent choosing the least;
3. the opponent cannot keep the play for ever among states whose bound is above 0.

By 1 and 2 the bound is a submartingale along any play. A play that never ends settles, with
probability 1, in an end component, on which the bound is constant by 2, and so at most 0 by 3.
Such a play pays 0. So the expected payoff is at least the first state's bound.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from playproof.base.errors import InvalidCertificate
from playproof.base.stored import Field
from playproof.ceptre.kernel.games import Game, Option, Turn


class Branch(NamedTuple):
    """With these odds, play goes to one of `targets`. The opponent says which."""

    odds: Fraction
    targets: list[int]


class Reach(NamedTuple):
    """The states that play can reach, breadth first, and their branches by place in that order."""

    states: list[int]
    branches: list[list[Branch]]


def follow(game: Game, sign: int, choose: Callable[[int, Turn], Option], most: int) -> Reach:
    """Walk the game while one side keeps to `choose`: with sign 1 the player, with -1 the other.

    A game may have no end of states, so the walk stops once it has met more than `most`.
    """
    states, places = [0], {0: 0}
    branches: list[list[Branch]] = []

    def place(state: int, option: Option) -> int:
        target = game.after(state, option)
        if target not in places:
            places[target] = len(states)
            states.append(target)
        return places[target]

    while len(branches) < len(states) <= most:
        state = states[len(branches)]
        row: list[Branch] = []
        for turn in game.turns(state):
            if turn.chooser is None:
                row += [Branch(turn.odds * o.odds, [place(state, o)]) for o in turn.options]
            elif (turn.chooser == game.question.player) == (sign == 1) and len(turn.options) > 1:
                row.append(Branch(turn.odds, [place(state, choose(state, turn))]))
            else:
                row.append(Branch(turn.odds, [place(state, o) for o in turn.options]))
        branches.append(row)
    return Reach(states, branches)


def check_guarantee(game: Game, sign: int, evidence: Field) -> Fraction:
    """The least that a side gets. Its `moves` are in the order in which `follow` asks for them."""
    denominator, unused = evidence["denominator"].integer(), iter(evidence["moves"].texts())
    if denominator < 1:
        raise evidence["denominator"].error("must be at least 1")
    bounds = [Fraction(numerator, denominator) for numerator in evidence["bounds"].integers()]

    def choose(_: int, turn: Turn) -> Option:
        label = next(unused, None)
        for option in turn.options:
            if option.label == label:
                return option
        raise InvalidCertificate("a strategy lacks a legal move for one of its turns")

    reach = follow(game, sign, choose, len(bounds))
    if len(reach.states) != len(bounds):
        raise InvalidCertificate("the bounds are not one for each state that play can reach")
    for place, (state, row) in enumerate(zip(*reach, strict=True)):
        if row:
            ahead = sum(odds * min(bounds[t] for t in targets) for odds, targets in row)
        else:
            ahead = Fraction(sign * game.question.reward(game.positions[state]))
        if bounds[place] > ahead:
            raise InvalidCertificate(f"bound {place + 1} is more than its state can keep")
    gaining = {place for place, row in enumerate(reach.branches) if row and bounds[place] > 0}
    if _can_linger(reach.branches, gaining):
        raise InvalidCertificate("the bounds promise a gain in a play that need never end")
    return bounds[0]


def _can_linger(branches: list[list[Branch]], inside: set[int]) -> bool:
    """Whether the opponent can keep play among some of these states, whatever chance does."""
    sources: dict[int, list[int]] = {}
    for place in inside:
        for branch in branches[place]:
            for target in branch.targets:
                sources.setdefault(target, []).append(place)
    doubtful = list(inside)
    while doubtful:
        place = doubtful.pop()
        if place in inside and any(inside.isdisjoint(b.targets) for b in branches[place]):
            inside.remove(place)
            doubtful += sources.get(place, [])
    return bool(inside)
