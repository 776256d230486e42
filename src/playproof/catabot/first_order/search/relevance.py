"""The premises that lie near the goal, by the SInE heuristic (Hoder and Voronkov)."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from playproof.catabot.first_order.search.saturation import Input
from playproof.logic.clauses import arguments
from playproof.logic.terms import Symbol, functions

_TOLERANCE = 2.0


def near_goal(inputs: Sequence[Input], depth: int) -> list[Input]:
    """A symbol that is wanted brings in each clause in which it is among the rarest."""
    symbols = [
        {*functions(arguments(each.clause)), *(literal.symbol for literal in each.clause)}
        for each in inputs
    ]
    uses = Counter(symbol for found in symbols for symbol in found)
    triggered: dict[Symbol, list[int]] = defaultdict(list)
    for place, found in enumerate(symbols):
        rarest = min((uses[symbol] for symbol in found), default=0)
        for symbol in found:
            if uses[symbol] <= _TOLERANCE * rarest:
                triggered[symbol].append(place)
    chosen = {place for place, each in enumerate(inputs) if each.goal}
    for _ in range(depth):
        wanted = {symbol for place in chosen for symbol in symbols[place]}
        chosen.update(place for symbol in wanted for place in triggered[symbol])
    return [inputs[place] for place in sorted(chosen)]
