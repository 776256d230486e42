"""The kernel's search, on a state in which the number of each fact is a formula.

The search runs on the most copies that there can be, so it finds every match of every real state.
A match holds where the state has the copies that it uses. A negation does not prune: it adds a
condition, which is stored as one more fact that the match reads.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence

from playproof.base.errors import InputError
from playproof.bridges.rules.faults import Faults
from playproof.bridges.rules.gates import FALSE, TRUE, Gates, WorkLimit
from playproof.bridges.rules.mutexes import ANYTHING, Mutexes
from playproof.bridges.rules.tallies import ZERO, Tally
from playproof.ceptre.kernel.program import Absent, AtStage, Call, Premise
from playproof.ceptre.kernel.search import Answer, Clauses, Goal, Match, Search, Use
from playproof.ceptre.kernel.terms import Fact, Facts
from playproof.ceptre.kernel.trampoline import Deep

State = Mapping[Fact, Tally]

_CONDITION = ""  # the predicate of a fact whose one argument is a literal
_MATCH_WORK = 4  # a partial match takes about as long as this many inputs of gates
_DEEP = 256  # calls; from here on, at each doubling, a solver is asked if any play goes so deep


def real_uses(match: Match) -> tuple[Use, ...]:
    return tuple(use for use in match.uses if use.fact.predicate != _CONDITION)


def negations(match: Match) -> Iterator[int]:
    """The literals that a match rests on, beside its facts."""
    return (_literal(use.fact) for use in match.uses if use.fact.predicate == _CONDITION)


def _literal(condition: Fact) -> int:
    [literal] = condition.arguments
    assert isinstance(literal, int)
    return literal


class _Metered(Search):
    """A search of clauses that look at no fact, which is therefore the same in every play."""

    def __init__(self, clauses: Clauses, work: WorkLimit) -> None:
        super().__init__(clauses, Facts(()))
        self._work_limit = work

    def conjunction(self, premises: Sequence[Premise], start: Match) -> Deep[list[Match]]:
        self._work_limit.spend(_MATCH_WORK * len(premises))
        found = yield from super().conjunction(premises, start)
        self._work_limit.spend(_MATCH_WORK * len(found))
        return found


class Matcher(Search):
    """With `mutexes`, matches on facts that exclude each other are left out.

    The literals in `assumed` are taken to be true where a negation turns on them.
    """

    def __init__(
        self,
        clauses: Clauses,
        gates: Gates,
        state: State,
        mutexes: Mutexes | None,
        *,
        at_stage: Callable[[str | None], int] = lambda _: FALSE,
        assumed: frozenset[int] = frozenset(),
    ) -> None:
        super().__init__(clauses, Facts.counted((f, n.most) for f, n in state.items() if n.most))
        gates.work.spend(len(state) // 2)
        self._gates = gates
        self._state = state
        self._mutexes = mutexes
        self._stage_literal = at_stage
        self._assumed = assumed
        self._pure = _Metered(clauses, gates.work)
        self._facts_possible = ANYTHING
        self._faults = Faults(gates)

    def find(
        self, premises: Sequence[Premise], start: Match, faults: Faults, possible: int = ANYTHING
    ) -> list[Match]:
        """The matches that may hold in a state whose facts all lie in the mask `possible`."""
        found, self._facts_possible = [start], possible
        for premise in premises:
            so_far, found = found, []
            for partial in so_far:
                self._faults = faults
                try:
                    found += self.extend((premise,), partial)
                except InputError as error:
                    faults.given(*self.conditions(partial)).add(error)
        return found

    def conjunction(self, premises: Sequence[Premise], start: Match) -> Deep[list[Match]]:
        found = [start]
        for premise in premises:
            so_far, found = found, []
            for partial in so_far:
                more = yield from self._premise(premise, partial)
                self._gates.work.spend(_MATCH_WORK * (1 + len(more)))
                found += filter(self._possible, more)
        return found

    def _premise(self, premise: Premise, partial: Match) -> Deep[list[Match]]:
        """An error ends only the search from this partial match, which may hold in no play."""
        faults = self._faults
        if isinstance(premise, Absent):
            self._faults = faults.given(*self.conditions(partial))
            against = yield self.conjunction(premise.premises, Match(partial.values))
            self._faults = faults
            return self._provided(partial, -self._gates.any_of(map(self.holds, against)))
        if isinstance(premise, AtStage):
            return self._provided(partial, self._stage_literal(premise.name))
        try:
            if isinstance(premise, Call) and premise.predicate not in self._clauses.stateful:
                return self._pure.extend((premise,), partial)
            return (yield from super().conjunction((premise,), partial))
        except InputError as error:
            faults.given(*self.conditions(partial)).add(error)
            return []

    def _solve(self, call: Call, goal: Goal, uses: tuple[Use, ...]) -> Deep[list[Answer]]:
        """A call can be endless on all possible facts together, and yet end in each real state."""
        depth, so_far = len(self._open), Match([], 1, uses)
        looking = depth >= _DEEP and depth.bit_count() == 1
        if looking and not self._faults.given(*self.conditions(so_far)).can_occur():
            return []
        try:
            return (yield from super()._solve(call, goal, uses))
        except InputError as error:
            if len(self._open) > depth:  # a clause itself is at fault, and not this call
                raise
            self._faults.given(*self.conditions(so_far)).add(error)
            return []

    def _provided(self, match: Match, literal: int) -> list[Match]:
        if literal == TRUE or literal in self._assumed:
            return [match]
        if literal == FALSE or -literal in self._assumed:
            return []
        condition = Use(Fact(_CONDITION, (literal,)), consumed=False, claimed=False)
        return [match._replace(uses=(*match.uses, condition))]

    def _possible(self, match: Match) -> bool:
        if self._mutexes is None:
            return True
        return (
            self._mutexes.compatible((use.fact for use in match.uses), self._facts_possible)
            is not None
        )

    def _count(self, fact: Fact) -> Tally:
        if fact.predicate != _CONDITION:
            return self._state.get(fact, ZERO)
        return Tally(0, (_literal(fact),))

    def conditions(self, match: Match) -> Iterator[int]:
        """That the state has the copies that a match claims, and one of each fact that it reads."""
        needs = Counter(use.fact for use in match.uses if use.claimed)
        needs |= Counter({use.fact for use in match.uses})
        return (self._count(fact).at_least(copies) for fact, copies in needs.items())

    def holds(self, match: Match) -> int:
        return self._gates.all_of(self.conditions(match))

    def weight(self, match: Match) -> Tally:
        """How many matches this one stands for: its proofs, times its choices of copies."""
        proofs, choices, claimed = match.weight, Tally(1), Counter[Fact]()
        for use in match.uses:
            count = self._count(use.fact)
            taken = claimed[use.fact] if use.claimed else 0
            proofs //= count.most - taken
            choices = choices.times(self._gates, count.plus(self._gates, -taken))
            if use.claimed:
                claimed[use.fact] += 1
        return Tally(proofs).times(self._gates, choices)
