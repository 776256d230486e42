"""What a move leaves of each fact that it touches, given that it is the move made."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from playproof.base.errors import InputError
from playproof.bridges.rules.faults import Faults
from playproof.bridges.rules.gates import FALSE, TRUE, Gates
from playproof.bridges.rules.matching import Matcher, State, negations, real_uses
from playproof.bridges.rules.mutexes import Mutexes
from playproof.bridges.rules.tallies import ZERO, Tally
from playproof.ceptre.kernel.comprehensions import serving_order
from playproof.ceptre.kernel.patterns import Values, build_all
from playproof.ceptre.kernel.places import stage_fact
from playproof.ceptre.kernel.program import Atom, Conclusion, Every, Rule
from playproof.ceptre.kernel.search import Clauses, Match
from playproof.ceptre.kernel.terms import Fact


class Undecided(Exception):
    """Which of two proofs takes a fact first turns on a literal. Assume it, or its negation."""

    def __init__(self, literal: int) -> None:
        self.literal = literal


class Effect:
    """A move's effect on a state in which `guard` and all that is `assumed` are true.

    `possible` is the mask of the facts that such a state may have.
    """

    def __init__(
        self,
        clauses: Clauses,
        gates: Gates,
        mutexes: Mutexes,
        state: State,
        guard: int,
        possible: int,
        assumed: frozenset[int],
    ) -> None:
        self._clauses = clauses
        self._gates = gates
        self._mutexes = mutexes
        self._state = state
        self._known = gates.conjuncts(guard)
        self._assumed = assumed
        self.guard = gates.all_of((guard, *assumed))
        self.possible = possible
        #: The new count of each fact that the move may change.
        self.counts: dict[Fact, Tally] = {}
        #: Those of which it may add a copy.
        self.made: list[Fact] = []

    def _count(self, fact: Fact) -> Tally:
        if fact in self.counts:
            return self.counts[fact]
        if not self._mutexes.allows(self.possible, fact):
            return ZERO
        return self._state.get(fact, ZERO).given(self._known)

    def _add(self, fact: Fact, copies: int, when: int = TRUE) -> None:
        self.counts[fact] = self._count(fact).plus(self._gates, copies, when)

    def fire(self, rule: Rule, match: Match, faults: Faults) -> None:
        """As `kernel.moves.fire`: comprehensions see what is left, and none of the products."""
        consumed = Counter(use.fact for use in match.uses if use.consumed)
        products = Counter(_facts(rule.conclusions, match.values))
        if rule.link:
            target = rule.link.target
            consumed[stage_fact(rule.stage)] += 1
            products[stage_fact(target) if target else stage_fact(rule.stage, "halted")] += 1
        if not rule.comprehensions:
            consumed, products = consumed - products, products - consumed
        for fact, copies in consumed.items():
            self._add(fact, -copies)
        made = [(fact, copies, TRUE) for fact, copies in products.items()]
        for every in rule.comprehensions:
            made += self._comprehend(rule, every, match.values, faults)
        for fact, copies, when in made:
            self._add(fact, copies, when)
        self.made = list(dict.fromkeys(fact for fact, _, _ in made))

    def _comprehend(
        self, rule: Rule, every: Every, values: Values, faults: Faults
    ) -> Iterator[tuple[Fact, int, int]]:
        """Each copy that the comprehension may make, and when it does."""
        gates = self._gates
        gates.work.spend(len(self._state))
        left = {fact: self._count(fact) for fact in self._state}
        matcher = Matcher(self._clauses, gates, left, self._mutexes, assumed=self._assumed)
        found = matcher.find(every.premises, Match(values), faults, self.possible)
        for match in self._in_turn(rule, every, found):
            try:
                products = Counter(_facts(every.conclusions, match.values))
            except InputError as error:
                faults.given(matcher.holds(match)).add(error)
                continue
            claims = Counter(use.fact for use in match.uses if use.claimed)
            weight = matcher.weight(match)
            for turn in range(1, weight.most + 1):
                lasting = (self._count(fact).at_least(copies) for fact, copies in claims.items())
                fires = gates.all_of((weight.at_least(turn), *lasting))
                if fires == FALSE:
                    break
                for use in match.uses:
                    if use.consumed:
                        self._add(use.fact, -1, fires)
                yield from ((fact, copies, fires) for fact, copies in products.items())

    def _in_turn(self, rule: Rule, every: Every, found: list[Match]) -> list[Match]:
        signature = self._clauses.program.signature

        def turn(match: Match) -> tuple[list[str], ...]:
            return serving_order(rule, every, match._replace(uses=real_uses(match)), signature)

        ordered = sorted(found, key=turn)
        for tied in (list(group) for _, group in groupby(ordered, turn)):
            # The kernel merges equal proofs into the first that holds, so a tie depends on which.
            if len(set(map(real_uses, tied))) > 1:
                for literal in (literal for match in tied for literal in negations(match)):
                    raise Undecided(literal)
        return ordered


def _facts(conclusions: Sequence[Conclusion], values: Values) -> Iterator[Fact]:
    for part in conclusions:
        if isinstance(part, Atom):
            yield Fact(part.predicate, build_all(part.arguments, values), part.mark == "!")
