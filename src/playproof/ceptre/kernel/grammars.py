"""Whether a generative signature derives a given state, by exhaustion.

Terminals are never rewritten, so only the parts of the state can occur on the way to it. The parts
that each nonterminal derives are a least fixed point.
"""

from collections import Counter
from operator import add, le

from playproof.base.clock import check_time
from playproof.base.errors import LimitReached
from playproof.ceptre.kernel.program import Grammar, Production
from playproof.ceptre.kernel.terms import Facts

MAX_WORK = 20_000_000

Vector = tuple[int, ...]


def derives(grammar: Grammar, facts: Facts) -> bool:
    """Persistent facts count by copies, like linear ones."""
    state = dict(facts)
    whole = tuple(state.values())
    parts: dict[str, set[Vector]] = {p.nonterminal: set() for p in grammar.productions}
    work = 0

    def expand(production: Production, fresh: tuple[int, Vector] | None) -> set[Vector]:
        """What a production derives, with the nonterminal at one place fixed to one part."""
        nonlocal work
        own = Counter(production.terminals)
        if any(copies > state.get(fact, 0) for fact, copies in own.items()):
            return set()
        sums = {tuple(own[fact] for fact in state)}
        for place, name in enumerate(production.nonterminals):
            options = {fresh[1]} if fresh and fresh[0] == place else parts[name]
            if (work := work + len(sums) * len(options)) > MAX_WORK:
                raise LimitReached(f"the state is too large to compare with `{grammar.name}`")
            shorter, sums = sums, set()
            for one in shorter:
                check_time()
                grown = (tuple(map(add, one, other)) for other in options)
                sums.update(vector for vector in grown if all(map(le, vector, whole)))
        return sums

    waiting = [(p.nonterminal, v) for p in grammar.productions for v in expand(p, None)]
    while waiting:
        name, vector = waiting.pop()
        if vector not in parts[name]:
            parts[name].add(vector)
            for production in grammar.productions:
                for place, used in enumerate(production.nonterminals):
                    if used == name:
                        found = expand(production, (place, vector))
                        waiting += ((production.nonterminal, each) for each in found)
    return whole in expand(grammar.start, None)
