"""Which rules and patterns become Python code, and which the kernel interprets."""

from collections.abc import Iterable, Sequence

from playproof.base.clock import check_time
from playproof.ceptre.kernel.parts import all_premises
from playproof.ceptre.kernel.patterns import Pattern, Var, parts
from playproof.ceptre.kernel.position import Setting
from playproof.ceptre.kernel.program import (
    Absent,
    Atom,
    AtStage,
    Call,
    Interval,
    Premise,
    Query,
    Rule,
    Test,
    within,
)
from playproof.ceptre.kernel.signature import STRING
from playproof.ceptre.plan.schema import Conjunction, Relation, Scan, Schema, nested

# Python nests at most 20 loops and 200 parentheses.
_MAX_LOOPS = 18
_MAX_PARTS = 40
_MAX_PREMISES = 100  # planning takes their cube


class SamplingSchema(Schema):
    """A schema with a conjunction for each of the program's rules and each pattern.

    Where a conjunction is None, the kernel interprets the rule: it senses, it calls clauses that
    look at the state, or it may meet terms that were never type-checked. The kernel also carries
    out every firing of a rule that has a comprehension.
    """

    def __init__(self, setting: Setting, patterns: Sequence[Query] = ()) -> None:
        super().__init__(setting, patterns, setting.program.rules)
        signature = self.program.signature
        unclosed = any(not number.closed for number in signature.numbers.values())
        self._loose = bool(signature.open_types) or unclosed
        self.rules = [self._rule(rule) for rule in self.program.rules]
        self.patterns = [self._query(pattern, within(pattern.premises), ()) for pattern in patterns]
        for relation in self.relations.values():
            relation.mirrored |= not relation.scanned

    def is_small(self, relation: Relation, column: int) -> bool:
        """Whether a column's type has few enough values to keep an empty group for each."""
        if column == relation.arity:
            return True
        kind, signature = relation.types[column], self.program.signature
        if (
            self._loose
            or kind == STRING
            or kind in signature.numbers
            or kind not in signature.types
        ):
            return False
        return not any(member.arguments for member in signature.members(kind))

    def _rule(self, rule: Rule) -> Conjunction | None:
        self._mirror(p for every in rule.comprehensions for p in within(every.premises))
        made = [a for c in rule.conclusions if isinstance(c, Atom) for a in c.arguments]
        return self._query(rule.query, all_premises(rule), (*made, rule.weight))

    def _query(
        self, query: Query, premises: Iterable[Premise], made: Sequence[Pattern]
    ) -> Conjunction | None:
        check_time()
        premises = list(premises)
        if not self._can_compile(premises, made):
            self._mirror(premises)
            return None
        conjunction = self.conjunction(query.premises, len(query.variables))
        for condition, _ in nested(conjunction.conditions):
            if isinstance(condition, Scan):
                condition.relation.scanned = True
        return conjunction

    def _can_compile(self, premises: Sequence[Premise], made: Sequence[Pattern]) -> bool:
        plain = [premise for premise in premises if not isinstance(premise, Absent | AtStage)]
        if any(isinstance(p, Call) and p.predicate in self.setting.clauses.stateful for p in plain):
            return False
        terms = [*made, *(argument for premise in plain for argument in premise.arguments)]
        largest = max((len(list(parts((term,)))) for term in terms), default=0)
        weighted = bool(made) and isinstance(made[-1], Var)
        if self._loose and (largest > 1 or weighted or any(map(_needs_numbers, plain))):
            return False
        loops = sum(
            bool(self.relation_of(p).width) if isinstance(p, Atom) else not isinstance(p, Test)
            for p in plain
        )
        return largest <= _MAX_PARTS and len(premises) <= _MAX_PREMISES and loops <= _MAX_LOOPS

    def _mirror(self, premises: Iterable[Premise]) -> None:
        for atom in self.atoms(premises):
            self.relation_of(atom).mirrored = True


def _needs_numbers(premise: Premise) -> bool:
    ordering = isinstance(premise, Test) and premise.operator not in ("==", "<>")
    return ordering or isinstance(premise, Interval)
