"""A join plan as Python functions, each written when it is first needed.

One step draws an integer that names a rule and one candidate for it, and draws again if the
candidate is no match, so each match has exactly the same odds. After as many failures as listing
the matches would have cost, the machine lists them; that is also the exact test for quiescence.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from playproof.ceptre.engine.python.matching import JoinWriter
from playproof.ceptre.engine.python.storage import Storage
from playproof.ceptre.engine.python.writer import Writer, as_tuple
from playproof.ceptre.kernel.patterns import Pattern, Var, parts
from playproof.ceptre.kernel.program import Atom, AtStage, Interval, Query, Rule, within
from playproof.ceptre.plan.sampling.joins import Join, Plan, bound_by
from playproof.ceptre.plan.sampling.scope import SamplingSchema
from playproof.ceptre.plan.schema import (
    Condition,
    Conjunction,
    Relation,
    Scan,
    Solve,
    Unless,
)

#: Why a stage's function stopped early. It is left in `at[1]`, beside the stage in `at[0]`.
PLAYING, QUIESCENT, HALTED, BROKEN = range(4)

#: A kind of function, and the number of its stage, rule, pattern, negation or relation.
Name = tuple[str, int]

# What generated code takes from its machine, beside the `host` itself.
_HOST = ("at", "bits", "cap", "fired", "hard", "log", "mirror")

_WORD = re.compile(r"(?<![\w.])([a-z]+)([0-9]*)")


class Generator:
    """The first `guards` patterns of the schema are invariants, checked after each step."""

    def __init__(self, schema: SamplingSchema, plan: Plan, *, guards: int, record: bool) -> None:
        self._schema = schema
        self._plan = plan
        self._guards = guards
        self._record = record
        self._out = Writer()
        self._storage = Storage(schema, plan, self._out)
        self._relations = schema.all_relations()
        self._negations: dict[tuple[Unless, Join], int] = {}
        #: For each kind of function, what writes its body and gives its parameters.
        self._writers: dict[str, Callable[[int], Sequence[str]]] = {
            "load": self._load,
            "tokens": self._tokens,
            "stage": self._stage,
            "list": self._lister,
            "fire": self._firer,
            "holds": self._holds,
            "matches": self._matches,
            "find": self._finder,
            "add": self._adder,
            "remove": self._remover,
        }
        #: The values that the source names. It grows as functions are written.
        self.constants = self._out.constants
        self._variables = {*_HOST, *self._storage.variables()}

    def preamble(self) -> str:
        """What all states share: the classes of tokens, and the relations that never change."""
        for relation in self._storage.relations:
            if relation.fixed is not None:
                self._storage.load(relation, f"fixed[{relation.id}]")
            elif relation.width:
                self._storage.declare(relation)
        return self._out.take()

    def function(self, name: Name) -> tuple[str, dict[str, Name]]:
        """A function's source, inside one that declares what it shares, and those that it calls."""
        kind, number = name
        self._out.depth = 2
        parameters = ", ".join(self._writers[kind](number))
        body = self._out.take()
        words = {stem + suffix: (stem, suffix) for stem, suffix in _WORD.findall(body)}
        callees = {
            w: (stem, int(n)) for w, (stem, n) in words.items() if n and stem in self._writers
        }
        shared = ", ".join(["host", *(w for w in words if w in self._variables or w in callees)])
        header = f"def outer({shared}):\n def {kind}{number}({parameters}):\n  nonlocal {shared}\n"
        return header + body, callees

    def _changing(self) -> list[Relation]:
        return [relation for relation in self._storage.relations if relation.fixed is None]

    def _load(self, _: int) -> Sequence[str]:
        for relation in self._changing():
            self._storage.load(relation, f"rows[{relation.id}]")
        return ["rows"]

    def _tokens(self, _: int) -> Sequence[str]:
        rows = (f"{r.id}: {self._storage.tokens(r)}" for r in self._changing() if not r.mirrored)
        self._out.line(f"return {{{', '.join(rows)}}}")
        return ()

    def _adder(self, number: int) -> Sequence[str]:
        columns = [f"c{column}" for column in range(self._relations[number].width)]
        self._storage.add(self._relations[number], columns)
        return columns

    def _remover(self, number: int) -> Sequence[str]:
        columns = [f"c{column}" for column in range(self._relations[number].width)]
        self._storage.remove_row(self._relations[number], columns)
        return columns

    def _joiner(self, conditions: Sequence[Condition], join: Join) -> JoinWriter:
        return JoinWriter(self._out, self._schema, self._storage, conditions, join, self._negation)

    def _negation(self, negation: Unless, join: Join) -> str:
        return f"find{self._negations.setdefault((negation, join), len(self._negations))}"

    def _compiled(self, rule: Rule) -> tuple[Conjunction, Join] | None:
        conjunction, join = self._schema.rules[rule.id], self._plan.rules[rule.id]
        return None if conjunction is None or join is None else (conjunction, join)

    def _finder(self, number: int) -> Sequence[str]:
        negation, join = list(self._negations)[number]
        self._joiner(negation.conditions, join).each(set(negation.shared), "return False")
        self._out.line("return True")
        return [f"v{slot}" for slot in sorted(negation.shared)]

    def _holds(self, number: int) -> Sequence[str]:
        conjunction, join = self._schema.patterns[number], self._plan.patterns[number]
        if conjunction is None or join is None:
            return self._matches(number)
        self._joiner(conjunction.conditions, join).each(set(), "return False")
        self._out.line("return True")
        return ()

    def _matches(self, number: int) -> Sequence[str]:
        conjunction, join = self._schema.patterns[number], self._plan.patterns[number]
        if conjunction is None or join is None:
            self._out.line(f"return host.interpret_pattern({number})")
        else:
            self._list(conjunction, join, 1)
        return ()

    def _lister(self, number: int) -> Sequence[str]:
        rule = self._schema.program.rules[number]
        if compiled := self._compiled(rule):
            self._list(*compiled, rule.weight)
        else:
            self._out.line(f"return host.interpret({number})")
        return ()

    def _list(self, conjunction: Conjunction, join: Join, factor: Pattern) -> None:
        """A body that gives the weight and the values of each match."""
        out = self._out
        out.line("found = []")
        depth = out.depth
        weight = self._joiner(conjunction.conditions, join).each(set(), "return found")
        if factor != 1:
            out.open(f"if w := {weight} * {out.term(factor)}:")
            weight = "w"
        out.line(f"found.append(({weight}, {_values(conjunction)}))")
        out.depth = depth
        out.line("return found")

    def _firer(self, number: int) -> Sequence[str]:
        """Fires a listed match."""
        out, rule = self._out, self._schema.program.rules[number]
        compiled = self._compiled(rule)
        if compiled is None or rule.comprehensions:
            out.line(f"host.fire_interpreted({rule.id}, values)")
        else:
            out.line(f"{_values(compiled[0]).replace('None', '_')} = values")
            for _, scan in _consumed(compiled[0]):
                columns = [out.term(argument) for argument in scan.arguments]
                call = f"remove{scan.relation.id}({', '.join(columns)})"
                out.line(f"if not {columns[-1]}: {call}" if scan.relation.mixed else call)
            for atom in _produced(rule):
                columns = [out.term(argument) for argument in self._columns(atom)]
                out.line(f"add{self._schema.relation_of(atom).id}({', '.join(columns)})")
        self._finish(rule, "values")
        return ["values"]

    def _columns(self, atom: Atom) -> tuple[Pattern, ...]:
        mixed = self._schema.relation_of(atom).mixed
        return (*atom.arguments, int(atom.mark == "!")) if mixed else atom.arguments

    def _finish(self, rule: Rule, values: str) -> None:
        self._out.line(f"fired[{rule.id}] += 1")
        if self._record:
            self._out.line(f"log(({rule.id}, {values}))")
        if rule.link and rule.link.target:
            self._out.line(f"at[0] = {self._schema.stages[rule.link.target]}")
        elif rule.link:
            self._out.line(f"at[1] = {HALTED}")

    def _stage(self, number: int) -> Sequence[str]:
        """Takes up to `left` steps in one stage, and returns how many remain."""
        out = self._out
        with out.block("while left:"):
            for tier in self._schema.setting.tiers[list(self._schema.stages)[number]]:
                self._tier(tier)
            out.line(f"at[1] = {QUIESCENT}", "break")
        out.line("return left")
        return ["left"]

    def _tier(self, tier: tuple[Rule, ...]) -> None:
        """`u3` is the number of candidates of the rules up to rule 3."""
        out, before = self._out, ""
        for rule in tier:
            if self._is_drawn(rule):
                count = " * ".join(self._factors(rule)) or "1"
            else:
                out.line(f"m{rule.id} = list{rule.id}()")
                count = f"sum(map(weight, m{rule.id}))"
            out.line(f"u{rule.id} = {before}{count}")
            before = f"u{rule.id} + "
        with out.block(f"if u{tier[-1].id}:"):
            if self._is_certain(tier):
                self._dispatch(tier, 0, 1)
            else:
                out.open(f"if {self._draw(tier)}:")
            out.line("left -= 1")
            if watched := self._watched(tier):
                out.line(f"if {' or '.join(watched)}: at[1] = {BROKEN}; break")
            out.line("break" if tier[0].link else "continue")

    def _is_certain(self, tier: tuple[Rule, ...]) -> bool:
        """Whether there is nothing to draw, as with most links: one rule, which only counts."""
        compiled = self._compiled(tier[0]) if len(tier) == 1 and self._is_drawn(tier[0]) else None
        return compiled is not None and all(
            isinstance(c, Scan) and not c.relation.width for c in compiled[0].conditions
        )

    def _draw(self, tier: tuple[Rule, ...]) -> str:
        """Write the loop of draws. Gives a test of whether a rule fired, then or by listing."""
        out, several = self._out, len(tier) > 1
        numbers, ends = (as_tuple(f"{letter}{r.id}" for r in tier) for letter in ("", "u"))
        drawn = f"u{tier[-1].id}"
        total = "total" if several else drawn
        if several:
            out.line(
                f"if {tier[0].id} in hard: {ends}, total = host.thin({numbers}, {ends})",
                f"else: total = {drawn}",
            )
        out.line(
            f"width = ({total} - 1).bit_length()",
            f"tries = 2 * {total} + 1 if {total} < cap else 2 * cap",
        )
        with out.block("while tries := tries - 1:"):
            out.line("x = bits(width)")
            with out.block(f"if x >= {drawn}:"):
                if several:
                    out.line(f"if x < total: host.take(x - {drawn}); break")
                out.line("continue")
            self._dispatch(tier, 0, len(tier))
            out.line("break")
        return f"tries or host.choose({numbers}, {ends})"

    def _is_drawn(self, rule: Rule) -> bool:
        compiled = self._compiled(rule)
        if compiled is None or not isinstance(rule.weight, int):
            return False
        conditions = ((compiled[0].conditions[step.position], step) for step in compiled[1])
        return not any(
            self._schema.proofs(c) is None
            if isinstance(c, Solve)
            else isinstance(c, Interval) and not step.key
            for c, step in conditions
        )

    def _factors(self, rule: Rule) -> list[str]:
        compiled = self._compiled(rule)
        assert compiled is not None
        factors = self._joiner(compiled[0].conditions, compiled[1]).candidates()
        return factors if rule.weight == 1 else [*factors, self._out.term(rule.weight)]

    def _dispatch(self, tier: tuple[Rule, ...], first: int, end: int) -> None:
        """Find the rule that `x` names, by halving."""
        out = self._out
        if end - first > 1:
            middle = (first + end) // 2
            with out.block(f"if x < u{tier[middle - 1].id}:"):
                self._dispatch(tier, first, middle)
            with out.block("else:"):
                self._dispatch(tier, middle, end)
            return
        rule = tier[first]
        if first:
            out.line(f"x -= u{tier[first - 1].id}")
        compiled = self._compiled(rule)
        if compiled is None or not self._is_drawn(rule):
            out.line(f"fire{rule.id}(locate(m{rule.id}, x))")
            return
        conjunction, join = compiled
        scans = [c for c in conjunction.conditions if isinstance(c, Scan)]
        exact = rule.weight == 1 and all(scan.relation.width for scan in scans)
        unused = set() if self._record or rule.comprehensions else self._unused(rule, conjunction)
        self._joiner(conjunction.conditions, join).draw(unused, exact=exact)
        if rule.comprehensions:
            out.line(f"fire{rule.id}({_values(conjunction)})")
            return
        self._rewrite(rule, conjunction)
        self._finish(rule, _values(conjunction))

    def _unused(self, rule: Rule, conjunction: Conjunction) -> set[int]:
        """Variables that a draw need not look at: one scan binds them, and nothing reads them."""
        reuses, made = self._reuses(rule, conjunction)
        patterns = [column for changes in reuses.values() for column in changes.values()]
        patterns += (column for _, columns in made for column in columns)
        kept: set[int] = set()
        for condition in conjunction.conditions:
            if isinstance(condition, Scan):
                patterns += condition.arguments
            else:
                kept |= condition.shared if isinstance(condition, Unless) else bound_by(condition)
        mentions = Counter(part.slot for part in parts(patterns) if isinstance(part, Var))
        return {slot for slot, count in mentions.items() if count == 1} - kept

    def _reuses(
        self, rule: Rule, conjunction: Conjunction
    ) -> tuple[dict[int, dict[int, Pattern]], list[tuple[Relation, tuple[Pattern, ...]]]]:
        """Each consumed token becomes the likest fact that is produced, if there is one. Gives the
        columns that change for each such premise, and the facts that need new tokens."""
        reuses = {}
        made = [(self._schema.relation_of(a), self._columns(a)) for a in _produced(rule)]
        for position, scan in _consumed(conjunction):
            options = [
                ({i: new for i, new in enumerate(columns) if new != scan.arguments[i]}, place)
                for place, (other, columns) in enumerate(made)
                if other is scan.relation and not other.mixed
            ]
            if options:
                reuses[position], place = min(options, key=lambda option: len(option[0]))
                del made[place]
        return reuses, made

    def _rewrite(self, rule: Rule, conjunction: Conjunction) -> None:
        """Fire a drawn match."""
        out, storage = self._out, self._storage
        reuses, made = self._reuses(rule, conjunction)
        for position, scan in _consumed(conjunction):
            relation, token = scan.relation, f"t{position}"
            if relation.mixed:
                with out.block(f"if not {token}.c{relation.arity}:"):
                    storage.remove(relation, token)
            elif position in reuses:
                changes = {column: out.term(new) for column, new in reuses[position].items()}
                storage.rewrite(relation, token, changes)
            else:
                storage.remove(relation, token)
        for relation, columns in made:
            storage.add(relation, [out.term(column) for column in columns])

    def _watched(self, tier: tuple[Rule, ...]) -> list[str]:
        """Calls that check the invariants which a step of this tier could break."""
        changed = {name for rule in tier for name in self._schema.changes(rule)}
        return [
            f"holds{number}()"
            for number, query in enumerate(self._schema.queries[: self._guards])
            if _looks_at_stage(query) or not changed.isdisjoint(self._schema.reads(query))
        ]


def _looks_at_stage(query: Query) -> bool:
    return any(isinstance(premise, AtStage) for premise in within(query.premises))


def _values(conjunction: Conjunction) -> str:
    bound = {slot for condition in conjunction.conditions for slot in bound_by(condition)}
    return as_tuple(f"v{slot}" if slot in bound else "None" for slot in range(conjunction.slots))


def _consumed(conjunction: Conjunction) -> list[tuple[int, Scan]]:
    numbered = enumerate(conjunction.conditions)
    return [(place, c) for place, c in numbered if isinstance(c, Scan) and c.consumed]


def _produced(rule: Rule) -> list[Atom]:
    return [conclusion for conclusion in rule.conclusions if isinstance(conclusion, Atom)]
