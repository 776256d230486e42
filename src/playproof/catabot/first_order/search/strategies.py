"""The settings that the searches of a portfolio differ in."""

from collections.abc import Callable
from typing import NamedTuple

from playproof.catabot.first_order.search.derivations import Derived
from playproof.catabot.first_order.search.nodes import VARIABLE, Literals, Node
from playproof.catabot.first_order.search.ordering import literal_greater

Priority = Callable[[Derived], float]  # the lowest goes first, and among equals the oldest


def maximal(literals: Literals) -> Literals:
    return tuple([x for x in literals if not any(literal_greater(y, x) for y in literals)])


def largest_negative(literals: Literals) -> Literals:
    """Select one negative literal if there is one, which makes the search work forwards."""
    negatives = [literal for literal in literals if not literal.head.positive]
    return (max(negatives, key=_restraint),) if negatives else maximal(literals)


def _restraint(literal: Node) -> tuple[bool, bool, int, int]:
    """Higher for a literal that fewer clauses are likely to resolve with."""
    vanishes = literal.head.is_equation and all(arg.head is VARIABLE for arg in literal.args)
    return vanishes, not literal.counts, literal.cost, literal.head.rank


def unless_one_maximal(literals: Literals) -> Literals:
    """Select a negative literal only where the ordering leaves a choice."""
    best = maximal(literals)
    return best if len(best) == 1 else largest_negative(literals)


def every(literals: Literals) -> Literals:
    return literals


def weight(clause: Derived) -> float:
    return sum([literal.cost for literal in clause.literals])


def weight_near_goal(clause: Derived) -> float:
    return weight(clause) * (1 if clause.goal else 3)


def age(_: Derived) -> float:
    return 0


def proof_size(clause: Derived) -> float:
    """The steps so far and one for each literal left, which favours short proofs."""
    return clause.steps + len(clause.literals) + weight(clause) / 100


class Strategy(NamedTuple):
    eligible: Callable[[Literals], Literals]  #: the literals that inferences may work on
    picks: tuple[Priority, ...]  #: the queues that given clauses come from, in turn
    share: int = 1  #: of the portfolio's work
    goal_cost: int = 4
    by_arity: bool = False
    support: bool = False  #: whether every inference must descend from the goal
    cuts: bool = True  #: whether clauses are shortened as soon as they can be


_BALANCED = (weight, weight, weight_near_goal, weight, weight_near_goal, weight, age)
_DIRECTED = (weight_near_goal,) * 5 + (age,)

BREADTH_FIRST = Strategy(every, (proof_size,), cuts=False)
PORTFOLIO = (
    Strategy(largest_negative, _BALANCED, share=4, goal_cost=2),
    Strategy(unless_one_maximal, _BALANCED, share=2, by_arity=True),
    Strategy(every, _DIRECTED, share=2, goal_cost=3, support=True),
    Strategy(maximal, _DIRECTED, goal_cost=1),
    BREADTH_FIRST,
)
