"""The passes in order. A planner makes a new plan each time that one of its bounds has widened."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import inf

from playproof.base.clock import check_time
from playproof.ceptre.kernel.patterns import Pattern, Var
from playproof.ceptre.kernel.program import Call, Program, within
from playproof.ceptre.kernel.terms import Compound, Facts
from playproof.ceptre.plan.dense.bounds import MAX_NUMBER, Bound, Bounds, Passed, Unsupported
from playproof.ceptre.plan.dense.drawing import DrawOrderer
from playproof.ceptre.plan.dense.effects import Watchers, plan_rule
from playproof.ceptre.plan.dense.encoding import Encoding, Vocabulary
from playproof.ceptre.plan.dense.expressions import Scope
from playproof.ceptre.plan.dense.flattening import Flat, FlatClause, FlatRule
from playproof.ceptre.plan.dense.lowering import Lowerer
from playproof.ceptre.plan.dense.outline import Outline, locating
from playproof.ceptre.plan.dense.ranges import ANY, Ranges, prove_ranges
from playproof.ceptre.plan.dense.shapes import Shape, too_large
from playproof.ceptre.plan.dense.steps import ClausePlan, DensePlan, Join, RulePlan, Sum
from playproof.ceptre.plan.dense.stores import Store
from playproof.ceptre.plan.determinacy import Mode
from playproof.ceptre.plan.schema import NUMERAL, PERSISTENCE, Relation, Row, Solve, nested

_FAILURES = 3  # of one family of guesses, after which all of them widen
_MAX_WORDS = 1 << 24  # of all relations


class Planner:
    """`samples` are states that play can reach. A `generous` plan guesses nothing tightly, for a
    module that cannot be compiled again."""

    def __init__(
        self, outline: Outline, samples: Sequence[Facts], *, generous: bool = False
    ) -> None:
        self._outline, self._schema = outline, outline.schema
        self.bounds = Bounds()
        #: How often a bound has widened. A plan holds until this changes.
        self.widenings = 0
        self._plan: DensePlan | None = None
        self._failures: Counter[str] = Counter()
        self._drawn_from = inf
        self._room = 4 if generous else 1
        fitting = [sample for sample in samples if _fits(sample)]
        #: Whether play soon makes numbers that are too large for a word.
        self.overflows = len(fitting) < len(samples)
        rows = self._rows(fitting)
        terms = {t for each in rows.values() for sample in each for row in sample for t in row}
        terms = {term for term in terms if isinstance(term, str | Compound)}
        self._vocabulary = Vocabulary((*outline.flattener.terms, *terms))
        encoding = self._encoding()
        start = [(relation, row) for relation, each in rows.items() for row in each[0]]
        users = _users(outline.rules)
        with locating(self._schema.setting):
            for _, row in start:
                for term in row:
                    encoding.code(term)
            proved = prove_ranges(outline.rules, start, self._numeric())
            self._shapes = {
                relation: Shape(
                    relation,
                    each,
                    users[relation],
                    proved,
                    encoding,
                    self.bounds,
                    generous=generous,
                )
                for relation, each in rows.items()
            }
        self._orderer = DrawOrderer(self._shapes, _recursive(self._schema.program), self._schema)

    def _encoding(self) -> Encoding:
        return Encoding(self._schema.program.signature, self._vocabulary, self.bounds, self._room)

    def _rows(self, samples: Sequence[Facts]) -> dict[Relation, list[dict[Row, int]]]:
        """Each relation's rows at the start, and in each sample."""
        states = [Facts(self._schema.setting.trace.facts), *samples]
        rows: dict[Relation, list[dict[Row, int]]] = {}
        for relation in self._schema.all_relations():
            check_time()
            if relation.fixed is not None:
                rows[relation] = [Counter(relation.fixed)]
            else:
                held = (state.of(relation.name).items() for state in states)
                rows[relation] = [{relation.row(f): n for f, n in facts} for facts in held]
        return rows

    def _numeric(self) -> Ranges:
        numbers, found = self._schema.program.signature.numbers, Ranges()
        for relation in self._schema.all_relations():
            for column, kind in enumerate(relation.column_types):
                if kind == PERSISTENCE:
                    found[relation, column] = 0, 1
                elif kind == NUMERAL:
                    found[relation, column] = ANY
                elif kind in numbers:
                    found[relation, column] = ANY if numbers[kind].signed else (0, ANY[1])
        return found

    def draw_from(self, cost: float) -> None:
        """From now on, draw each rule that can be drawn and that costs this much to count.

        That changes the course of runs. States then hold more than their facts, so the plan does
        not suit restrictions or a search of all states.
        """
        self._drawn_from, self._plan = cost, None

    def widen(self, passed: Passed) -> bool:
        """Make room for a value that passed its bound. False if there can be none."""
        bound = passed.bound
        if not bound.can_widen(passed.value):
            return False
        self._failures[bound.family] += 1
        if bound.family and self._failures[bound.family] >= _FAILURES:
            # Each compilation takes time, and a large program may have hundreds of wrong guesses.
            self._failures[bound.family] = 0
            family = (each for each in self.bounds.all() if each.family == bound.family)
            wanted = {each: each.high + 1 for each in family if each.high < each.ceiling}
            if self._try_wider(wanted | {bound: passed.value}):
                return True
        if self._try_wider({bound: passed.value}):
            return True
        bound.floor, bound.ceiling = bound.low, bound.high
        return False

    def _try_wider(self, values: dict[Bound, int]) -> bool:
        """If the plan would become too large, everything stays as it was."""
        narrower, before = self._plan, [(bound, bound.low, bound.high) for bound in values]
        for bound, value in values.items():
            bound.widen(value)
        self._plan = None
        try:
            self.plan()
        except Unsupported:
            for bound, low, high in before:
                bound.low, bound.high = low, high
            self._plan = narrower
            return False
        self.widenings += 1
        return True

    def plan(self) -> DensePlan:
        """The plan for today's bounds. All plans try the matches of a rule in the same order."""
        if self._plan is None:
            parts = self._outline, self._encoding(), self.bounds, self._shapes, self._orderer
            with locating(self._schema.setting):
                self._plan = _Drafting(*parts).plan(self._drawn_from)
        return self._plan


class _Drafting:
    def __init__(
        self,
        outline: Outline,
        encoding: Encoding,
        bounds: Bounds,
        shapes: dict[Relation, Shape],
        orderer: DrawOrderer,
    ) -> None:
        self._outline, self._encoding, self._bounds = outline, encoding, bounds
        stores = {relation: shape.store(encoding) for relation, shape in shapes.items()}
        self._lowerer = Lowerer(outline.schema, stores, orderer)

    def _scope(self, flat: Flat) -> Scope:
        check_time()
        return Scope(self._encoding, self._bounds, flat.top)

    def plan(self, drawn_from: float) -> DensePlan:
        outline, lowerer = self._outline, self._lowerer
        program, questions = outline.schema.program, outline.questions
        rules = [self._rule(rule) for rule in outline.rules]
        watched = [rule.flat for rule in outline.rules[: len(program.rules)]]
        watchers = Watchers([*watched, *outline.queries[: len(questions.invariants)]])
        for flat, planned in zip(outline.rules[: len(program.rules)], rules, strict=False):
            watchers.disturb(flat, planned)
            if planned.join.cost >= drawn_from and isinstance(weight := flat.rule.weight, int):
                planned.draw = lowerer.draw(self._scope(flat.flat), flat.flat.conditions, weight)
        restrictions, first = [], len(program.rules)
        for restriction in questions.restrictions:
            restrictions.append((restriction.names, range(first, first + len(restriction.rules))))
            first += len(restriction.rules)
        flats = iter(outline.queries)
        plan = DensePlan(
            outline.schema,
            self._encoding,
            self._bounds,
            lowerer.stores,
            rules,
            restrictions,
            [self._exists(next(flats)) for _ in questions.invariants],
            [self._exists(next(flats)) for _ in questions.patterns],
            [self._measure(next(flats), slot) for _, slot in questions.measures],
            [
                self._payoff(next(flats), p.player, p.value, p.pattern.shown)
                for p in program.payoffs
            ],
            {
                mode: [self._clause(mode, clause) for clause in clauses]
                for mode, clauses in outline.flattener.clauses.items()
            },
        )
        for store in lowerer.stores.values():
            if store.is_bits:
                store.primary()
        if sum(store.total_words() for store in lowerer.stores.values()) > _MAX_WORDS:
            raise too_large(max(lowerer.stores.values(), key=Store.total_words).relation)
        return plan

    def _rule(self, flat: FlatRule) -> RulePlan:
        with locating(self._outline.schema.setting, flat.rule.place):
            return plan_rule(self._lowerer, self._scope(flat.flat), flat)

    def _exists(self, flat: Flat) -> Join:
        return self._lowerer.join(self._scope(flat), flat.conditions, None)

    def _measure(self, flat: Flat, slot: int | None) -> Sum:
        scope = self._scope(flat)
        join = self._lowerer.join(scope, flat.conditions, 1)
        amount = scope.operate("times", join.weight, 1 if slot is None else scope.value(Var(slot)))
        return Sum(join, scope.checked(amount, self._bounds.number), 0, None)

    def _payoff(self, flat: Flat, player: Pattern, value: Pattern, shown: int) -> Sum:
        scope = self._scope(flat)
        join = self._lowerer.join(scope, flat.conditions, None)
        named = [slot for slot in sorted(scope.known) if slot < flat.slots]
        calls = any(isinstance(condition, Solve) for condition, _ in nested(flat.conditions))
        repeats = calls or any(slot >= shown for slot in named)
        distinct = tuple(slot for slot in named if slot < shown) if repeats else None
        return Sum(join, scope.value(value), scope.value(player), distinct)

    def _clause(self, mode: Mode, clause: FlatClause) -> ClausePlan:
        scope, signature = self._scope(clause.flat), self._encoding.signature
        kinds = signature.argument_types(mode[0], len(mode[1]), predicate=True)
        inputs = [kind for kind, given in zip(kinds, mode[1], strict=True) if given]
        for number, kind in enumerate(inputs):
            scope.known[-1 - number] = self._lowerer.type_range(scope, kind)
        join = self._lowerer.join(scope, clause.flat.conditions, 1, frozenset(scope.known))
        return ClausePlan(join, tuple(map(scope.value, clause.outputs)))


def _users(rules: Sequence[FlatRule]) -> defaultdict[Relation, list[FlatRule]]:
    """The rules that take or make facts of each relation."""
    users = defaultdict(list)
    for rule in rules:
        parts = ((rule.flat, rule.made), *((every.flat, every.made) for every in rule.everies))
        taken = {scan.relation for flat, _ in parts for scan in flat.scans}
        for relation in taken.union(fact.relation for _, made in parts for fact in made):
            users[relation].append(rule)
    return users


def _fits(facts: Facts) -> bool:
    numbers = (term for fact, _ in facts for term in fact.arguments if isinstance(term, int))
    return max(map(abs, numbers), default=0) <= MAX_NUMBER


def _recursive(program: Program) -> set[str]:
    """The predicates from which a cycle of calls can be reached."""
    calls = {
        name: {
            g.predicate for clause in clauses for g in within(clause.body) if isinstance(g, Call)
        }
        for name, clauses in program.clauses.items()
    }
    recursive = set(calls)
    while ending := {name for name in recursive if recursive.isdisjoint(calls[name])}:
        recursive -= ending
    return recursive
