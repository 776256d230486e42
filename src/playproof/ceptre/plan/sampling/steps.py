"""The form of a sampling plan, and the passes that make it. The code writer only translates it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from playproof.ceptre.kernel.patterns import Pattern, Var, parts
from playproof.ceptre.kernel.program import Atom, AtStage, Interval, Query, Rule, within
from playproof.ceptre.plan.sampling.indexes import Index, Indexes
from playproof.ceptre.plan.sampling.joins import Join, JoinStep, Plan, bound_by, is_free
from playproof.ceptre.plan.sampling.scope import SamplingSchema
from playproof.ceptre.plan.schema import Condition, Conjunction, Relation, Scan, Solve, Unless


class Access(NamedTuple):
    """One condition of a join, and how to get at its rows."""

    position: int  # of the condition in its conjunction
    condition: Condition
    #: Listing checks it, counts its equal copies, loops over distinct rows with their counts, or
    #: loops over everything.
    listing: Literal["check", "count", "piles", "loop"]
    #: A draw chooses among this many rows: the size of its own group, the most that any group has
    #: held, or a number. With None the rule cannot be drawn.
    choices: Literal["group", "largest"] | int | None
    via: Index | None = None
    #: The earlier scans whose token it may not take, each with its position.
    rivals: tuple[tuple[int, Scan], ...] = ()
    inner: "tuple[Access, ...]" = ()  # the join of a negation
    is_lookup: bool = False  # the negation only asks whether one group is empty


class Rewrite(NamedTuple):
    """What a drawn match changes. A token with `columns` stays, and gets those new terms."""

    consumed: Sequence[tuple[int, Scan, Mapping[int, Pattern] | None]]
    produced: Sequence[tuple[Relation, tuple[Pattern, ...]]]


class RuleSteps(NamedTuple):
    conjunction: Conjunction
    accesses: tuple[Access, ...]
    is_drawn: bool  # or else it is listed at each step
    is_exact: bool  # a draw is below the product of the choices, with nothing left over
    rewrite: Rewrite
    unused: set[int]  # slots that a draw need not fill


class TierSteps(NamedTuple):
    rules: tuple[Rule, ...]
    is_certain: bool  # there is nothing to draw, as with most links: one rule, which only counts
    watched: list[int]  # the invariants that a step could break


class Steps:
    """Each part is worked out when it is first needed, as a short play needs few of them.

    The schema's first `guards` patterns are invariants. With `record`, every value is needed.
    """

    def __init__(self, schema: SamplingSchema, plan: Plan, *, guards: int, record: bool) -> None:
        self.schema, self.record = schema, record
        self.indexes = Indexes(schema, plan)
        self._plan, self._guards = plan, guards
        self._rules: dict[int, RuleSteps] = {}

    def rule(self, rule: Rule) -> RuleSteps | None:
        """None if the kernel interprets the rule."""
        if rule.id not in self._rules:
            conjunction, join = self.schema.rules[rule.id], self._plan.rules[rule.id]
            if conjunction is None or join is None:
                return None
            self._rules[rule.id] = self._rule(rule, conjunction, join)
        return self._rules[rule.id]

    def _rule(self, rule: Rule, conjunction: Conjunction, join: Join) -> RuleSteps:
        accesses = self._accesses(conjunction.conditions, join)
        scans = [condition for condition in conjunction.conditions if isinstance(condition, Scan)]
        is_drawn = isinstance(rule.weight, int) and all(a.choices is not None for a in accesses)
        is_exact = rule.weight == 1 and all(scan.relation.width for scan in scans)
        rewrite = self._rewrite(rule, conjunction)
        unused = set() if self.record or rule.comprehensions else _unused(conjunction, rewrite)
        return RuleSteps(conjunction, accesses, is_drawn, is_exact, rewrite, unused)

    def pattern(self, number: int) -> tuple[Conjunction, tuple[Access, ...]] | None:
        """None if the kernel interprets the pattern."""
        conjunction, join = self.schema.patterns[number], self._plan.patterns[number]
        if conjunction is None or join is None:
            return None
        return conjunction, self._accesses(conjunction.conditions, join)

    def tier(self, rules: tuple[Rule, ...]) -> TierSteps:
        only = self.rule(rules[0]) if len(rules) == 1 else None
        is_certain = bool(only and only.is_drawn and all(map(is_counter, only.accesses)))
        changed = {name for rule in rules for name in self.schema.changes(rule)}
        watched = [
            number
            for number, query in enumerate(self.schema.queries[: self._guards])
            if _looks_at_stage(query) or not changed.isdisjoint(self.schema.reads(query))
        ]
        return TierSteps(rules, is_certain, watched)

    def _accesses(self, conditions: Sequence[Condition], join: Join) -> tuple[Access, ...]:
        return tuple(self._access(conditions, join, step) for step in join)

    def _access(self, conditions: Sequence[Condition], join: Join, step: JoinStep) -> Access:
        position, condition = step.position, conditions[step.position]
        if isinstance(condition, Scan):
            return self._scan(conditions, join, step, condition)
        if isinstance(condition, Solve):
            return Access(position, condition, "loop", self.schema.proofs(condition))
        if isinstance(condition, Interval) and not step.key:
            return Access(position, condition, "loop", None)
        if isinstance(condition, Unless):
            inner = self._accesses(condition.conditions, step.inner)
            return Access(position, condition, "check", 1, inner=inner, is_lookup=_is_lookup(inner))
        return Access(position, condition, "check", 1)

    def _scan(
        self, conditions: Sequence[Condition], join: Join, step: JoinStep, scan: Scan
    ) -> Access:
        claims = [
            (other, rival)
            for other in join
            if isinstance(rival := conditions[other.position], Scan)
            and (
                rival is scan
                or (scan.claimed and rival.claimed and rival.relation is scan.relation)
            )
        ]
        place = claims.index((step, scan))
        rivals = tuple((other.position, rival) for other, rival in claims[:place])
        if not scan.relation.width:
            return Access(step.position, scan, "count", 1, None, rivals)
        index = self.indexes.get(scan.relation, step.key)
        # Equal copies are counted and not gone through, if no later scan must avoid the token.
        counted = all(len(other.key) == scan.relation.width for other, _ in claims[place:])
        return Access(
            step.position,
            scan,
            "count" if counted else "piles" if index.piled else "loop",
            "group" if is_free(scan, step.key) else "largest",
            index,
            rivals,
        )

    def _rewrite(self, rule: Rule, conjunction: Conjunction) -> Rewrite:
        """Each consumed token becomes the likest fact that is produced, if there is one."""
        made = list(produced(self.schema, rule))
        consumed: list[tuple[int, Scan, Mapping[int, Pattern] | None]] = []
        for position, scan in enumerate(conjunction.conditions):
            if isinstance(scan, Scan) and scan.consumed:
                options = [
                    ({i: new for i, new in enumerate(row) if new != scan.arguments[i]}, place)
                    for place, (relation, row) in enumerate(made)
                    if relation is scan.relation and not relation.mixed
                ]
                columns = None
                if options:
                    columns, place = min(options, key=lambda option: len(option[0]))
                    del made[place]
                consumed.append((position, scan, columns))
        return Rewrite(consumed, made)


def produced(schema: SamplingSchema, rule: Rule) -> Iterator[tuple[Relation, tuple[Pattern, ...]]]:
    """The rows that a rule adds, outside its comprehensions."""
    for conclusion in rule.conclusions:
        if isinstance(conclusion, Atom):
            yield schema.relation_of(conclusion), schema.columns(conclusion)


def bound_slots(conjunction: Conjunction) -> set[int]:
    """The slots that a match fills."""
    return {slot for condition in conjunction.conditions for slot in bound_by(condition)}


def is_counter(access: Access) -> bool:
    """Whether it scans a relation without columns, which is kept as a number."""
    return isinstance(access.condition, Scan) and access.via is None


def _is_lookup(inner: Sequence[Access]) -> bool:
    only = inner[0].condition if len(inner) == 1 else None
    if not isinstance(only, Scan):
        return False
    key = inner[0].via.key if inner[0].via else ()
    rest = [argument for column, argument in enumerate(only.arguments) if column not in key]
    return all(isinstance(argument, Var) for argument in rest) and len(set(rest)) == len(rest)


def _unused(conjunction: Conjunction, rewrite: Rewrite) -> set[int]:
    """Variables that one scan binds, and that nothing reads."""
    patterns = [new for _, _, columns in rewrite.consumed for new in (columns or {}).values()]
    patterns += (column for _, row in rewrite.produced for column in row)
    kept: set[int] = set()
    for condition in conjunction.conditions:
        if isinstance(condition, Scan):
            patterns += condition.arguments
        else:
            kept |= condition.shared if isinstance(condition, Unless) else bound_by(condition)
    mentions = Counter(part.slot for part in parts(patterns) if isinstance(part, Var))
    return {slot for slot, count in mentions.items() if count == 1} - kept


def _looks_at_stage(query: Query) -> bool:
    return any(isinstance(premise, AtStage) for premise in within(query.premises))


def show_steps(steps: Steps) -> str:
    """Each rule's steps in running order, for a designer who wonders why play is slow."""
    lines: list[str] = []
    for rule in steps.schema.program.rules:
        if planned := steps.rule(rule):
            how = "drawn" if planned.is_drawn else "listed at each step"
            lines += (f"{rule.name} (stage {rule.stage}, {how})", *_show(planned.accesses, "  "))
        else:
            lines += (f"{rule.name} (stage {rule.stage})", "  interpreted")
    return "\n".join(lines)


def _show(accesses: Sequence[Access], indent: str) -> Iterator[str]:
    for access in accesses:
        condition = access.condition
        if isinstance(condition, Unless):
            yield f"{indent}unless"
            yield from _show(access.inner, indent + "  ")
        elif isinstance(condition, Solve):
            proofs = f"at most {access.choices}" if access.choices else "listed"
            yield f"{indent}prove   {condition.call.place.text}   (proofs: {proofs})"
        elif access.listing == "check":
            yield f"{indent}test    {condition.place.text}"
        elif is_counter(access):
            yield f"{indent}count   {condition.place.text}"
        elif access.via and access.via.key:
            columns = ", ".join(str(column + 1) for column in access.via.key)
            yield f"{indent}look up {condition.place.text}   (by argument {columns})"
        else:
            yield f"{indent}scan    {condition.place.text}"
