"""The kernel's search, on a state in which the number of each fact is a formula.

The search runs on the most copies that there can be, so it finds every match of every real state.
A match holds where the state has the copies that it uses. A negation does not prune: it adds a
condition, in the guise of one more fact that the match reads.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from playproof.bridges.rules.company import ANYTHING, Company
from playproof.bridges.rules.gates import FALSE, TRUE, Gates
from playproof.bridges.rules.tallies import ZERO, Tally
from playproof.ceptre.kernel.grounding import needs
from playproof.ceptre.kernel.program import Absent, AtStage, Call, Premise
from playproof.ceptre.kernel.search import Clauses, Match, Search, Use
from playproof.ceptre.kernel.terms import Fact, Facts
from playproof.ceptre.kernel.trampoline import Deep
from playproof.logic.errors import InputError, LimitReached, PlayproofError

State = Mapping[Fact, Tally]

_CONDITION = ""  # the predicate of a fact whose one argument is a literal
_MATCH_WORK = 4  # a partial match takes about as long as this many inputs of gates


class Fault(NamedTuple):
    """An error that a play runs into if the literal is true."""

    when: int
    error: PlayproofError


def real_uses(match: Match) -> tuple[Use, ...]:
    return tuple(use for use in match.uses if use.fact.predicate != _CONDITION)


class Matcher(Search):
    """With a `company`, matches on facts that exclude each other are left out."""

    def __init__(
        self,
        clauses: Clauses,
        gates: Gates,
        state: State,
        company: Company | None,
        at_stage: Callable[[str | None], int] = lambda _: FALSE,
    ) -> None:
        super().__init__(clauses, Facts.counted((f, n.most) for f, n in state.items() if n.most))
        gates.budget.spend(len(state) >> 1)
        self._gates = gates
        self._state = state
        self._company = company
        self._stage_literal = at_stage
        self._among = ANYTHING

    def find(
        self,
        premises: Sequence[Premise],
        start: Match,
        fail: Callable[[Fault], None],
        among: int = ANYTHING,
    ) -> list[Match]:
        """The matches that may hold in a state whose facts are `among` these."""
        found, self._among = [start], among
        for premise in premises:
            so_far, found = found, []
            for partial in so_far:
                try:
                    found += self.extend((premise,), partial)
                except InputError as error:
                    fail(Fault(self.holds(partial), self._blame(premise, error)))
        return found

    def _blame(self, premise: Premise, error: InputError) -> PlayproofError:
        """A search among facts that are never there at once can fail where no real one does."""
        stateful = isinstance(premise, Call) and premise.predicate in self._clauses.stateful
        if stateful or isinstance(premise, Absent):
            reason = error.diagnostics[0].message
            return LimitReached(f"`{premise.place.text}` cannot be grounded, because {reason}")
        return error

    def conjunction(self, premises: Sequence[Premise], start: Match) -> Deep[list[Match]]:
        found = [start]
        for premise in premises:
            so_far, found = found, []
            for partial in so_far:
                if isinstance(premise, Absent):
                    against = yield self.conjunction(premise.premises, Match(partial.values))
                    more = _provided(partial, -self._gates.any_of(map(self.holds, against)))
                elif isinstance(premise, AtStage):
                    more = _provided(partial, self._stage_literal(premise.name))
                else:
                    more = yield from super().conjunction((premise,), partial)
                self._gates.budget.spend(_MATCH_WORK * (1 + len(more)))
                found += filter(self._possible, more)
        return found

    def _possible(self, match: Match) -> bool:
        if self._company is None:
            return True
        return self._company.beside((use.fact for use in match.uses), self._among) is not None

    def _count(self, fact: Fact) -> Tally:
        if fact.predicate != _CONDITION:
            return self._state.get(fact, ZERO)
        [literal] = fact.arguments
        assert isinstance(literal, int)
        return Tally(0, (literal,))

    def conditions(self, match: Match) -> Iterator[int]:
        return (self._count(fact).at_least(copies) for fact, copies in needs(match).items())

    def holds(self, match: Match) -> int:
        return self._gates.all_of(self.conditions(match))

    def weight(self, match: Match) -> Tally:
        """How many matches this one stands for: its proofs, times its choices of copies."""
        proofs, choices, claimed = match.weight, Tally(1), Counter[Fact]()
        for use in match.uses:
            count, taken = self._count(use.fact), claimed[use.fact] * use.claimed
            proofs //= count.most - taken
            choices = choices.times(self._gates, count.plus(self._gates, -taken))
            claimed[use.fact] += use.claimed
        return Tally(proofs).times(self._gates, choices)


def _provided(match: Match, literal: int) -> list[Match]:
    if literal in (TRUE, FALSE):
        return [match] * (literal == TRUE)
    condition = Use(Fact(_CONDITION, (literal,)), consumed=False, claimed=False)
    return [match._replace(uses=(*match.uses, condition))]
