"""The settings that the searches of a portfolio differ in."""

import math
from collections.abc import Callable
from typing import NamedTuple

from playproof.catabot.first_order.search.derivations import Derived
from playproof.catabot.first_order.search.nodes import VARIABLE, Literals, Node, renaming
from playproof.catabot.first_order.search.ordering import greater, literal_greater

Priority = Callable[[Derived], float]  # the lowest goes first, and among equals the oldest


def maximal(literals: Literals) -> Literals:
    return tuple([x for x in literals if not any(literal_greater(y, x) for y in literals)])


def largest_negative(literals: Literals) -> Literals:
    """Select one negative literal if there is one, which makes the search work forwards."""
    return _selected(literals, _restraint) or maximal(literals)


def narrowest_negative(literals: Literals) -> Literals:
    """Select the negative literal with the fewest variables, as a database orders its joins."""
    return _selected(literals, _narrowness) or maximal(literals)


def _selected(literals: Literals, key: Callable[[Node], tuple[int, ...]]) -> Literals:
    negatives = [literal for literal in literals if not literal.head.positive]
    return (max(negatives, key=key),) if negatives else ()


def _restraint(literal: Node) -> tuple[int, ...]:
    """Higher for a literal that fewer clauses are likely to resolve with."""
    return _vanishes(literal), not literal.counts, literal.cost, literal.head.rank


def _narrowness(literal: Node) -> tuple[int, ...]:
    return _vanishes(literal), -len(renaming((literal,), 0)), literal.size


def _vanishes(literal: Node) -> bool:
    return literal.head.is_equation and all(arg.head is VARIABLE for arg in literal.args)


def unless_one_maximal(literals: Literals) -> Literals:
    """Select a negative literal only where the ordering leaves a choice."""
    best = maximal(literals)
    return best if len(best) == 1 else largest_negative(literals)


def rarest_predicate(literals: Literals) -> Literals:
    """Order literals by their predicates first, which unfolds definitions from the top down."""
    ranks = [-1 if literal.head.is_equation else literal.head.rank for literal in literals]
    top = max(ranks)
    best = maximal(tuple([x for x, rank in zip(literals, ranks, strict=True) if rank == top]))
    return _selected(best, _restraint) or best


def every(literals: Literals) -> Literals:
    return literals


def weight(clause: Derived) -> float:
    return sum([literal.cost for literal in clause.literals])


def weight_near_goal(clause: Derived) -> float:
    return weight(clause) * (1 if clause.goal else 3)


def weight_of_claims(clause: Derived) -> float:
    """Positive literals count double, and triple if they are equations that cannot be oriented."""
    return sum([x.cost * _factor(x) for x in clause.literals])


def _factor(literal: Node) -> int:
    if not literal.head.positive:
        return 1
    if literal.head.is_equation and not (greater(*literal.args) or greater(*literal.args[::-1])):
        return 3
    return 2


def heaviest_literal(clause: Derived) -> float:
    """Mild on long clauses, which are the stages of a resolution with many premises."""
    return max([x.cost for x in clause.literals], default=0) + 4 * len(clause.literals)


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
    goal_terms: bool = False  #: whether a ground term of the goal weighs as one symbol
    support: bool = False  #: whether every inference must descend from the goal
    inputs_first: bool = False  #: whether all inputs are taken up before any of their children
    patience: float = math.inf  #: given clauses, beyond one for each input, before it gives up
    cuts: bool = True  #: whether clauses are shortened as soon as they can be


_BALANCED = (weight, weight, weight_near_goal, weight, weight_near_goal, weight, age)
_DIRECTED = (weight_near_goal,) * 5 + (age,)
_UNFOLDING = (weight_near_goal,) * 20 + (age,)
_EQUATIONAL = (weight_of_claims,) * 12 + (age,)
_RELATIONAL = (heaviest_literal, weight_of_claims) * 4 + (age,)

PORTFOLIO = (
    Strategy(largest_negative, _BALANCED, share=2, goal_cost=2),
    Strategy(unless_one_maximal, _EQUATIONAL, share=3, goal_cost=3, by_arity=True, goal_terms=True),
    Strategy(narrowest_negative, _RELATIONAL, share=3, goal_cost=1),
    Strategy(every, _DIRECTED, goal_cost=3, support=True),
    Strategy(rarest_predicate, _UNFOLDING, goal_cost=1, goal_terms=True),
    Strategy(every, (proof_size,), cuts=False),
)
#: For the few catabots of a level: everything that follows, short derivations first.
EXHAUSTIVE = Strategy(every, (proof_size, weight))
