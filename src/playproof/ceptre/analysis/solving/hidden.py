"""Best play in a game with secrets: an equilibrium, by linear programming in the sequence form.

This is the method of Koller, Megiddo and von Stengel. The solver works in floating point. Its odds
are then turned into fractions, and a best reply to each side's shows how far from exact they are.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property

from playproof.base.budget import Budget
from playproof.base.errors import LimitReached, PlayproofError
from playproof.ceptre.analysis.solving.views import ViewTree
from playproof.ceptre.kernel.games import Question, Situation
from playproof.ceptre.kernel.players import Observation
from playproof.ceptre.kernel.position import QUIESCE
from playproof.ceptre.kernel.sequences import InformationSet
from playproof.solvers.lp import Program, Row

Behaviour = list[list[Fraction]]

_DENOMINATORS = (10**2, 10**4, 10**6, 10**12)  # the simplest odds that are best are kept
_NEGLIGIBLE = 1e-10
_LARGEST_GAP = Fraction(1, 10**7)


class Equilibrium:
    """Solves a question. The value for its player is at least `low` and at most `high`."""

    def __init__(self, question: Question, max_states: int) -> None:
        self.question = question
        self.form = form = ViewTree(question, max_states)
        self.states = form.nodes
        self.engine = "python", "a game with secrets is searched play by play"
        #: For each side, the odds of each label of each of its information sets.
        self.behaviours: list[Behaviour]
        if form.sets[0] and form.sets[1]:
            self.behaviours = [self._rounded(side, self._plan(side)) for side in (0, 1)]
        else:
            self.behaviours = [[[] for _ in sets] for sets in form.sets]
        for side in (0, 1):
            self._complete(side)
        self.low = -form.gains(1, self.behaviours[0])[0]
        self.high = form.gains(0, self.behaviours[1])[0]
        if self.high - self.low > _LARGEST_GAP * (1 + sum(map(abs, form.rewards.values()))):
            raise LimitReached(
                f"rounding errors leave the value between {float(self.low)} and {float(self.high)}"
            )

    def start_value(self) -> Fraction | float:
        """The value of the game: a Fraction if the two strategies are exactly best."""
        return self.low if self.low == self.high else float((self.low + self.high) / 2)

    def side_turns(self) -> list[int]:
        """For each of the question's sides, how many of its turns play can reach."""
        return [self.form.side_turns[side] for side in range(len(self.question.sides))]

    def _plan(self, side: int) -> list[float]:
        """The odds of each of a side's sequences that make the opponent's best reply least.

        Beside those odds, the columns are a slack for each of the opponent's sequences, the value
        of each of their information sets as a difference of two columns, and the whole value.
        """
        form, other = self.form, 1 - side
        scale = max(map(abs, form.rewards.values())) or 1
        slacks = form.sizes[side]
        values = slacks + form.sizes[other]
        whole = values + 2 * len(form.sets[other])
        replies: list[dict[int, float]] = [{slacks + s: 1} for s in range(form.sizes[other])]
        for sequences, reward in form.rewards.items():
            if reward:
                replies[sequences[other]][sequences[side]] = float(reward / scale) * (2 * side - 1)
        for number, (found, choices) in enumerate(form.sets[other].items()):
            plus, minus = values + 2 * number, values + 2 * number + 1
            replies[found.parent] |= {plus: -1, minus: 1}
            for sequence in choices:
                replies[sequence] |= {plus: 1, minus: -1}
        # No column may be negative, so the last one holds the value plus more than any loss.
        replies[0][whole] = 1
        offset = float(sum(map(abs, form.rewards.values())) / scale)
        rows: list[Row] = [({0: 1}, 1), (replies[0], offset), *((row, 0) for row in replies[1:])]
        for found, choices in form.sets[side].items():
            rows.append(({found.parent: -1, **dict.fromkeys(choices, 1)}, 0))
        optimum = Program(whole + 1, rows).maximise([whole], Budget(None))
        if optimum is None:
            raise LimitReached("some odds are too small for floating point")
        return optimum.point[:slacks]

    def _rounded(self, side: int, plan: Sequence[float]) -> Behaviour:
        """The plan as fractions. A turn that the side's own choices avoid gets no odds yet."""
        candidates = [
            [_odds([plan[s] for s in choices], limit) for choices in self.form.sets[side].values()]
            for limit in _DENOMINATORS
        ]
        return min(
            candidates, key=lambda odds: self.form.gains(1 - side, self._filled(side, odds))[0]
        )

    def _filled(self, side: int, behaviour: Behaviour) -> Behaviour:
        pairs = zip(self.form.sets[side], behaviour, strict=True)
        return [odds or _surely(0, len(found.labels)) for found, odds in pairs]

    def _complete(self, side: int) -> None:
        """Where a side has no odds yet, it makes a best reply."""
        gains = self.form.gains(side, self._filled(1 - side, self.behaviours[1 - side]))
        for found, odds in zip(self.form.sets[side], self.behaviours[side], strict=True):
            if not odds:
                ranks = [
                    (gains[sequence], label != QUIESCE)
                    for sequence, label in zip(
                        self.form.sets[side][found], found.labels, strict=True
                    )
                ]
                odds += _surely(ranks.index(max(ranks)), len(ranks))

    def decisions(self, side: int) -> Iterator[tuple[InformationSet, dict[str, Fraction]]]:
        """The turns that a side's own strategy can lead to, with the odds of their labels."""
        plan = [Fraction(1)]
        for found, odds in zip(self.form.sets[side], self.behaviours[side], strict=True):
            plan += [plan[found.parent] * share for share in odds]
            if plan[found.parent]:
                yield found, dict(zip(found.labels, odds, strict=True))

    @cached_property
    def _by_memory(self) -> dict[tuple[int, tuple[Observation, ...]], dict[str, Fraction]]:
        table = {}
        for side in (0, 1):
            pairs = zip(self.form.sets[side], self.behaviours[side], strict=True)
            every = [(found, dict(zip(found.labels, odds, strict=True))) for found, odds in pairs]
            for found, odds in (*every, *self.decisions(side)):
                table[found.player, tuple(self.form.recall(found.memory))] = odds
        return table

    def odds_after(
        self, player: int, observations: Sequence[Observation]
    ) -> dict[str, Fraction] | None:
        """The odds of each label for a player who has observed this, if they then choose."""
        return self._by_memory.get((player, tuple(observations)))

    def weigh(self, turn: Situation) -> list[Fraction]:
        """The odds of each of a turn's moves."""
        odds = None if turn.owner is None else self.odds_after(turn.owner, turn.recall())
        if odds is None:
            raise PlayproofError("this play has left the states that were solved")
        return [odds[move.label] for move in turn.moves]

    def rule_verdicts(self, player: int) -> Iterator[tuple[str, bool, bool]]:
        """For each rule that a player can choose in place of another: its name, whether this
        equilibrium never takes it, and whether it always does where it is offered."""
        shares: dict[str, list[Fraction]] = defaultdict(list)
        contested: set[str] = set()
        for found, odds in self.decisions(int(player != self.question.player)):
            rules: dict[str, Fraction] = defaultdict(Fraction)
            for label, share in odds.items():
                if found.player == player and label != QUIESCE:
                    rules[label.partition(" ")[0]] += share
            for rule, share in rules.items():
                shares[rule].append(share)
            contested.update(rules if len(rules) > 1 else ())
        for rule, taken in shares.items():
            if rule in contested:
                yield rule, max(taken) == 0, min(taken) == 1


def _odds(weights: Sequence[float], denominator: int) -> list[Fraction]:
    weights = [max(weight, 0.0) for weight in weights]
    total = sum(weights)
    if total < _NEGLIGIBLE:
        return []
    odds = [Fraction(weight / total).limit_denominator(denominator) for weight in weights]
    rounded = sum(odds)
    return [share / rounded for share in odds] if rounded else []


def _surely(chosen: int, count: int) -> list[Fraction]:
    return [Fraction(place == chosen) for place in range(count)]
