"""How far `explore` and `solve` search, and what they say when they stop short."""

from fractions import Fraction

from playproof.base.errors import LimitReached
from playproof.ceptre.engine.graph import StateGraph

#: A Fraction where an answer is exact, and a float where that would take too long.
Number = Fraction | float

DEFAULT_STATES = 10_000_000
DEFAULT_SECONDS = 120
DRAWN_STATES = 300


class TooManyStates(LimitReached):
    """A search stopped before it had seen every state. `states` says how many it had seen,
    `engine` which engine ran, and `engine_reason` why."""

    def __init__(self, limit: str, states: int, engine: str, engine_reason: str) -> None:
        super().__init__(limit, states, engine, engine_reason)
        self.limit, self.states = limit, states
        self.engine, self.engine_reason = engine, engine_reason

    def __str__(self) -> str:
        return self.limit


def count_states(graph: StateGraph) -> int:
    """The one count that users see. It leaves out the moments just after `(quiesce)`."""
    return min(graph.count - graph.quiet, graph.survey.states)
