"""Which matches of a rule's `every` parts fire, and in what order."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from playproof.base.clock import check_time
from playproof.base.errors import LimitReached
from playproof.ceptre.kernel.patterns import Values, Var, build_all
from playproof.ceptre.kernel.program import Every, Rule
from playproof.ceptre.kernel.search import Clauses, Match, Search
from playproof.ceptre.kernel.sensing import Readings
from playproof.ceptre.kernel.signature import Signature
from playproof.ceptre.kernel.terms import Facts

MAX_FIRINGS = 5_000_000  # of one match in one step


def inner_firings(
    rule: Rule, values: Values, clauses: Clauses, left: Facts, readings: Readings
) -> Iterator[tuple[Every, Match]]:
    """`left` are the facts that the rule's own premises have left. They are used up on the way."""
    for every in rule.comprehensions:
        found = Search(clauses, left, readings).matches(every.premises, values)
        if len(found) > 1:
            found.sort(key=partial(serving_order, rule, every, signature=clauses.program.signature))
        for match in found:
            needs = Counter(use.fact for use in match.uses if use.claimed)
            # A match stands for as many as its weight, which fire while the facts last.
            for done in range(match.weight):
                check_time()
                if any(left.count(fact) < copies for fact, copies in needs.items()):
                    break
                if done == MAX_FIRINGS:
                    limit = f"more than {MAX_FIRINGS:,} times"
                    raise LimitReached(f"`every` in `{rule.name}` fires {limit}")
                left.change([use.fact for use in match.uses if use.consumed], ())
                yield every, match


def serving_order(
    rule: Rule, every: Every, match: Match, signature: Signature
) -> tuple[list[str], ...]:
    """Matches that compete for a fact are served alphabetically, whatever the state's history."""
    kinds = (rule.query.variables[slot].type for slot in every.local)
    values = build_all(tuple(map(Var, every.local)), match.values)
    facts = [signature.show_fact(use.fact) for use in match.uses]
    return list(map(signature.show, values, kinds)), facts
