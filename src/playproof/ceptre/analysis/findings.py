"""What `explore` finds."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from playproof.base.frames import data_frame
from playproof.base.stored import Json
from playproof.ceptre.analysis.endings import Ending
from playproof.ceptre.analysis.limits import Number
from playproof.proof.certificate import Certificate

_SHORT_BITS = 10_000  # of a fraction's denominator, for it to be printed


class Trap(NamedTuple):
    """A shortest play into a soft-lock by one rule. `move` is the one that throws the goal away.

    If no play at all reaches the goal, `moves` is empty and `move` is None.
    """

    move: str | None
    moves: list[str]
    certificate: Certificate


@dataclass(frozen=True)
class Exploration:
    """The result of `explore`. If it is not complete, it holds what was learnt before `limit`."""

    states: int
    limit: str
    dead_ends: int
    #: The nearest dead ends, each as a shortest play and its last state.
    endings: list[tuple[list[str], list[str]]]
    unfired: list[str]
    #: A shortest play to the goal and its certificate, if one was asked for and found.
    moves: list[str] | None
    certificate: Certificate | None
    #: Fractions where the chain is small, and floats otherwise. Empty if not complete.
    odds: dict[str, Number]
    #: The probability that random play ends at all.
    ends: Number | None
    #: The dead ends in groups that are alike.
    groups: list[Ending] = field(default_factory=list)
    #: The states that play can reach before the goal, and from which the goal is out of reach.
    stuck: int | None = None
    #: Ways into such states, nearest first, one for each rule that was found to lead there.
    traps: list[Trap] = field(default_factory=list)
    #: The mean length of random play. None if it may never end, or if `ends` is None.
    expected_steps: Number | None = None
    #: The mean of each measure in a play's last state, and of each player's payoff.
    expected: dict[str, Number] = field(default_factory=dict)
    payoffs: dict[str, Number] = field(default_factory=dict)
    #: What may make the figures mislead, such as a strategy that matches no move.
    warnings: list[str] = field(default_factory=list)
    #: The engine that searched, `python` or `wasm`, and why that one did.
    engine: str = "python"
    engine_reason: str = ""

    @property
    def complete(self) -> bool:
        """Whether every state was visited."""
        return not self.limit

    @property
    def trap(self) -> list[str] | None:
        """A shortest play into a state from which the goal is out of reach, if one is known."""
        return self.traps[0].moves if self.traps else None

    def to_json(self) -> dict[str, Json]:
        """What `explore --json` prints, apart from `goal`."""
        result: dict[str, Json] = {
            "states": self.states,
            "complete": self.complete,
            "dead_ends": self.dead_ends,
            "endings": [{"moves": moves, "state": state} for moves, state in self.endings],
            "groups": [group._asdict() for group in self.groups],
            "unfired": self.unfired,
            "engine": self.engine,
            "engine_reason": self.engine_reason,
            "warnings": self.warnings,
        }
        if self.traps:
            result["traps"] = [{"move": trap.move, "moves": trap.moves} for trap in self.traps]
        if self.limit:
            result["limit"] = self.limit
        if self.ends is not None:
            steps = self.expected_steps
            result["ends"] = float(self.ends)
            result["expected_steps"] = None if steps is None else float(steps)
            result["odds"] = _floats(self.odds)
            result["expected"] = _floats(self.expected)
            result["payoffs"] = _floats(self.payoffs)
        if isinstance(self.ends, Fraction) and _is_short(self.odds.values()):
            result["fractions"] = {pattern: str(odds) for pattern, odds in self.odds.items()}
        return result

    def to_frame(self) -> Any:
        """Every figure as a row of a pandas DataFrame, with a `measure`, a `name` and a `value`."""
        singles = {
            "states": self.states,
            "dead ends": self.dead_ends,
            "moves to goal": None if self.moves is None else len(self.moves),
            "stuck": self.stuck,
            "ends": self.ends,
            "expected steps": self.expected_steps,
        }
        rows: list[tuple[str, str | None, Number]] = [
            (measure, None, value) for measure, value in singles.items() if value is not None
        ]
        rows += (("odds", *pair) for pair in self.odds.items())
        rows += (("expected", *pair) for pair in self.expected.items())
        rows += (("payoff", *pair) for pair in self.payoffs.items())
        rows += (("group", ", ".join(group.results), group.states) for group in self.groups)
        return data_frame({"measure": m, "name": name, "value": float(v)} for m, name, v in rows)

    def goal_json(self) -> dict[str, Json]:
        """What `explore --goal --json` prints as `goal`."""
        unreached = False if self.complete else None
        return {
            "reachable": self.moves is not None or unreached,
            "moves": self.moves,
            "stuck": self.stuck,
            "trap": self.trap,
        }


def _floats(numbers: Mapping[str, Number]) -> dict[str, float]:
    return {name: float(number) for name, number in numbers.items()}


def _is_short(numbers: Iterable[Number]) -> bool:
    return all(Fraction(number).denominator.bit_length() < _SHORT_BITS for number in numbers)
