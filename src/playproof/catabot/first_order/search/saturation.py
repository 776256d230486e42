"""The given-clause loop, in the style of DISCOUNT: only active clauses simplify others."""

from collections.abc import Iterator, Sequence
from heapq import heapify, heappop, heappush, nsmallest
from itertools import count, cycle
from typing import NamedTuple

from playproof.catabot.first_order.search.calculus import Calculus
from playproof.catabot.first_order.search.derivations import Cut, Derived, Rewriting, Start
from playproof.catabot.first_order.search.index import Index
from playproof.catabot.first_order.search.nodes import (
    MAX_SIZE,
    Literals,
    Node,
    TooLarge,
    height,
    places,
)
from playproof.catabot.first_order.search.permutative import Permutations
from playproof.catabot.first_order.search.rewriting import Rewriter, rewritten, rules_of
from playproof.catabot.first_order.search.signature import Signature
from playproof.catabot.first_order.search.strategies import Strategy
from playproof.catabot.first_order.search.subsumption import Subsumers, Subsumption
from playproof.logic.clauses import Clause
from playproof.logic.terms import MAX_DEPTH

MAX_WAITING = 150_000  # clauses; beyond this the least promising half is dropped
_WORK_OF_A_GIVEN = 10  # in units of one generated clause


class Input(NamedTuple):
    number: int
    clause: Clause
    goal: int  #: as in `Derived`


class _Waiting:
    __slots__ = ("clause", "parents", "taken")

    def __init__(self, clause: Derived, parents: tuple[Derived, ...]) -> None:
        self.clause = clause
        self.parents = parents  #: once one of them retires, this clause is redundant
        self.taken = False


class Saturation:
    """One search. It ends with a `refutation`, or with nothing left to derive.

    In the second case the clauses are satisfiable, provided that the search is still `complete`.
    """

    def __init__(
        self, inputs: Sequence[Input], strategy: Strategy, *, partial: bool = False
    ) -> None:
        self.refutation: Derived | None = None
        self.complete = not (partial or strategy.support)
        self.chosen = 0  #: how many given clauses there have been
        self.active: list[Derived] = []  #: in order, those that have retired among them
        self._inputs = inputs
        self.strategy = strategy
        self._equality = any(x.is_equation and x.positive for each in inputs for x in each.clause)
        self._calculus = Calculus(strategy.eligible, equality=self._equality)
        self._rewriter = Rewriter()
        self._permutations = Permutations()
        self._subsumers = Subsumers()
        self._subterms = Index[tuple[Node, Derived]]()
        self._queues = {pick: list[tuple[float, int, _Waiting]]() for pick in strategy.picks}
        self._seen: dict[Literals, _Waiting] = {}
        self._ages = count()

    def run(self) -> Iterator[int]:
        """Search, pausing often to report the work done since the last pause."""
        yield from self._load()
        for pick in cycle(self.strategy.picks):
            given = None if self.refutation else self._take(self._queues[pick])
            if given is None:
                return
            if self.chosen > len(self._inputs) + self.strategy.patience:
                self.complete = False
                return
            self.chosen += 1
            yield _WORK_OF_A_GIVEN
            try:
                yield from self._process(given)
            except (TooLarge, RecursionError):
                self.complete = False

    def _load(self) -> Iterator[int]:
        strategy, clauses = self.strategy, [each.clause for each in self._inputs]
        goals = [each.clause for each in self._inputs if each.goal]
        signature = Signature(
            clauses, goals, goal_cost=strategy.goal_cost, by_arity=strategy.by_arity
        )
        for clause in goals if strategy.goal_terms else ():
            _abbreviate(signature.encode(clause), strategy.goal_cost)
        for number, clause, goal in self._inputs:
            rank = (-1 if goal else -2) if strategy.inputs_first else None
            self._offer(Derived(signature.encode(clause), Start(number), 0, goal), (), rank)
            yield 1

    def _take(self, queue: list[tuple[float, int, _Waiting]]) -> Derived | None:
        while queue:
            waiting = heappop(queue)[2]
            if not waiting.taken:
                waiting.taken = True
                if not any(parent.retired for parent in waiting.parents):
                    return waiting.clause
                del self._seen[waiting.clause.literals]
        return None

    def _process(self, clause: Derived) -> Iterator[int]:
        given = self._fully_simplified(clause)
        if given is None or self.refutation:
            return
        self._activate(given)
        if self.strategy.inputs_first and self.strategy.support and not given.goal:
            return  # each clause of the set of support meets this one when its own turn comes
        for child, partner in self._calculus.children(given):
            if child.goal or not self.strategy.support:
                self._offer(child, (given, partner))
            if self.refutation:
                return
            yield 1

    def _fully_simplified(self, clause: Derived) -> Derived | None:
        while simpler := self._simplified(clause):
            found = self._subsumers.forward(simpler)
            if found and found.cut is None:
                return None
            if not (found and self.strategy.cuts):
                return simpler.renamed(0)
            clause = _cut(simpler, found)
        return None

    def _simplified(self, clause: Derived) -> Derived | None:
        """The clause after the cheap simplifications, or None if it is redundant."""
        if self._rewriter.time:
            clause = self._rewritten(clause)
        literals = _tidy(clause.literals)
        if literals is None:
            return None
        if self._permutations.commutative and any(map(self._permutations.explain, literals)):
            self.complete = False
            return None
        if self._equality and any(map(self._subsumers.in_context, literals)):
            return None
        clause.literals = literals
        for literal in literals:
            if found := self._subsumers.by_unit(literal):
                if found.cut is None:
                    return None
                if self.strategy.cuts or len(literals) == 1:
                    clause = _cut(clause, found)
        if not clause.literals:
            self.refutation = self.refutation or clause
        return clause

    def _rewritten(self, clause: Derived) -> Derived:
        literals = tuple([self._rewriter.normal_literal(each) for each in clause.literals])
        if literals == clause.literals:
            return clause
        # Rewriting a whole side of an equation can lose a refutation, though hardly ever.
        self.complete = self.complete and not any(
            old is not new and old.head.is_equation and old.head.positive
            for old, new in zip(clause.literals, literals, strict=True)
        )
        reason = Rewriting(clause, self._rewriter.time)
        return Derived(literals, reason, clause.steps + 1, clause.goal)

    def _offer(
        self, child: Derived, parents: tuple[Derived, ...], rank: float | None = None
    ) -> None:
        """Let a clause wait its turn. A `rank` stands in for its priority in every queue."""
        if _too_large(child.literals):
            self.complete = False
            return
        clause = self._simplified(child)
        if clause is None:
            return
        clause = clause.renamed(0)
        if len(clause.literals) == 1:
            self.refutation = self.refutation or self._calculus.conflict(clause)
        if twin := self._seen.get(clause.literals):
            twin.parents = ()
            if clause.steps >= twin.clause.steps or twin.taken:
                return
            twin.taken = True
            parents = ()
        self._seen[clause.literals] = waiting = _Waiting(clause, parents)
        age = next(self._ages)
        for priority, queue in self._queues.items():
            heappush(queue, (priority(clause) if rank is None else rank, age, waiting))
        if len(queue) > MAX_WAITING:
            self._prune()

    def _prune(self) -> None:
        self.complete = False
        share = MAX_WAITING // 2 // len(self._queues)
        alive = [[e for e in queue if not e[2].taken] for queue in self._queues.values()]
        kept = {entry[2] for queue in alive for entry in nsmallest(share, queue)}
        for queue, entries in zip(self._queues.values(), alive, strict=True):
            queue[:] = [entry for entry in entries if entry[2] in kept]
            heapify(queue)
        self._seen = {key: w for key, w in self._seen.items() if w.taken or w in kept}

    def _activate(self, given: Derived) -> None:
        """Add a clause, and send those that it simplifies back to wait."""
        simpler = []
        for old, found in list(self._subsumers.backward(given)):
            if found.cut is None or self.strategy.cuts:
                self._retire(old)
                simpler += [_cut(old, found)] if found.cut else []
        first, *others = given.literals
        if first.head.is_equation and first.head.positive and not others:
            self._permutations.notice(first)
            for rule in rules_of(given):
                self._rewriter.add(rule)
                for term, old in self._subterms.instances(rule.left):
                    if not old.retired and rewritten(rule, term):
                        self._retire(old)
                        simpler.append(old)
        self.active.append(given)
        self._subsumers.add(given)
        self._calculus.add(given)
        if self._equality:
            sides = (arg for literal in given.literals for arg in literal.args)
            for term in dict.fromkeys(term for side in sides for _, term in places(side, ())):
                self._subterms.add(term, (term, given), given)
        for clause in simpler:
            if self.strategy.inputs_first:
                clause.goal |= given.goal
            self._offer(clause, (), -1 if self.strategy.inputs_first else None)

    def _retire(self, clause: Derived) -> None:
        clause.retired = True
        for holder in (self._subsumers, self._calculus, self._rewriter, self._subterms):
            holder.remove(clause)


def _abbreviate(literals: Literals, cost: int) -> None:
    """Let each ground term weigh as a name for it would (Smallbone's goal transformation)."""
    for side in (arg for literal in literals for arg in literal.args):
        for _, term in places(side, ()):
            if not term.counts:
                term.cost = cost


def _cut(clause: Derived, found: Subsumption) -> Derived:
    general, bindings, removed = found
    assert removed is not None
    literals = tuple([literal for literal in clause.literals if literal is not removed])
    steps = clause.steps + general.steps + 1
    reason = Cut(general, clause, bindings, removed)
    return Derived(literals, reason, steps, clause.goal | general.goal)


def _tidy(literals: Literals) -> Literals | None:
    """Without repeated literals and `t != t`. None for a tautology."""
    kept: dict[Node, None] = {}
    for literal in literals:
        head, args = literal.head, literal.args
        if head.opposite.table.get(args) in kept:
            return None
        if head.is_equation:
            trivial, turned = args[0] is args[1], args[::-1]
            if (trivial and head.positive) or head.opposite.table.get(turned) in kept:
                return None
            if trivial or head.table.get(turned) in kept:
                continue
        kept[literal] = None
    return tuple(kept)


def _too_large(literals: Literals) -> bool:
    size = sum([literal.size for literal in literals])
    return size > MAX_DEPTH and (size > MAX_SIZE or height(literals) > MAX_DEPTH)
