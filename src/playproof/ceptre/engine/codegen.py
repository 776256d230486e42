"""A join plan as a Python module.

The module has one function, `build`, whose local variables are a state and whose inner functions
play on it. One step draws an integer that names a rule and one candidate for it, and draws again
if the candidate is no match, so each match has exactly the same odds. After as many failures as
listing the matches would have cost, it lists them; that is also the exact test for quiescence.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from playproof.ceptre.engine.matching import JoinWriter
from playproof.ceptre.engine.storage import Storage
from playproof.ceptre.engine.writer import Writer, as_tuple
from playproof.ceptre.kernel.patterns import Pattern, Var, parts
from playproof.ceptre.kernel.program import Atom, AtStage, Query, Rule, within
from playproof.ceptre.plan.joins import Join, Plan, bound_by
from playproof.ceptre.plan.schema import (
    Condition,
    Conjunction,
    Relation,
    Scan,
    Schema,
    Solve,
    Unless,
)

#: Why a stage's function stopped early. It is left in `at[1]`, beside the stage in `at[0]`.
PLAYING, QUIESCENT, HALTED, BROKEN = range(4)


BUILD = "def build(rows, host):"
_MAX_CLOSURES = 250  # Python takes their square to compile the inner functions of one function


def is_flat(schema: Schema) -> bool:
    """Whether the body of `build` is to run as a module, and so sets `functions`."""
    return len(schema.rules) + len(schema.relations) + len(schema.stages) > _MAX_CLOSURES


def generate(schema: Schema, plan: Plan, *, guards: int, record: bool) -> Writer:
    """The first `guards` patterns of the schema are invariants, checked after each step."""
    return _Module(schema, plan, guards, record).write()


class _Module:
    def __init__(self, schema: Schema, plan: Plan, guards: int, record: bool) -> None:
        self._schema = schema
        self._plan = plan
        self._guards = guards
        self._record = record
        self._out = Writer()
        self._storage = Storage(schema, plan, self._out)
        self._variables = set(self._storage.variables())
        self._negations: list[tuple[Unless, Join]] = []

    def write(self) -> Writer:
        out, schema, storage = self._out, self._schema, self._storage
        for relation in storage.relations:
            if relation.fixed is not None:
                storage.load(relation, f"fixed[{relation.id}]")
            elif relation.width:
                storage.declare(relation)
        changing = [r for r in schema.relations.values() if r.fixed is None]
        with out.block(BUILD):
            out.line(
                "at, bits, cap, fired, log = host.at, host.bits, host.cap, host.fired, host.log"
            )
            out.line("mirror, has_move, choose = host.mirror.add, host.has_move, host.choose")
            for relation in changing:
                if relation.scanned:
                    storage.load(relation, f"rows[{relation.id}]")
            for rule in schema.program.rules:
                self._lister(rule)
                self._firer(rule)
            for number in range(len(schema.patterns)):
                self._pattern(number)
            for name, number in schema.stages.items():
                self._stage(number, schema.setting.tiers[name])
            for number, (negation, join) in enumerate(self._negations):  # the list grows meanwhile
                self._finder(f"find{number}", negation.conditions, join, sorted(negation.shared))
            for relation in changing:
                columns = [f"c{column}" for column in range(relation.width)]
                with self._function(f"add{relation.id}", columns):
                    storage.add(relation, columns)
                with self._function(f"remove{relation.id}", columns):
                    storage.remove_row(relation, columns)
            kept = (r for r in changing if not r.mirrored)
            tokens = ", ".join(f"{r.id}: {storage.tokens(r)}" for r in kept)
            editors = ", ".join(f"{r.id}: (add{r.id}, remove{r.id})" for r in changing)
            out.line(
                "functions = Functions(" if is_flat(schema) else "return Functions(",
                as_tuple(f"stage{number}" for number in schema.stages.values()) + ",",
                as_tuple(f"list{rule.id}" for rule in schema.program.rules) + ",",
                as_tuple(f"fire{rule.id}" for rule in schema.program.rules) + ",",
                as_tuple(f"holds{number}" for number in range(len(schema.patterns))) + ",",
                as_tuple(f"matches{number}" for number in range(len(schema.patterns))) + ",",
                f"lambda: {{{editors}}}, lambda: {{{tokens}}})",
            )
        return out

    @contextmanager
    def _function(self, name: str, parameters: Sequence[str]) -> Iterator[None]:
        out = self._out
        with out.block(f"def {name}({', '.join(parameters)}):"):
            start, depth = len(out.lines), out.depth
            yield
            words = " ".join(out.lines[start:]).split()
            if assigned := sorted(self._variables.intersection(words)):
                scope = "global" if is_flat(self._schema) else "nonlocal"
                out.lines.insert(start, " " * depth + f"{scope} {', '.join(assigned)}")

    def _joiner(self, conditions: Sequence[Condition], join: Join) -> JoinWriter:
        return JoinWriter(self._out, self._schema, self._storage, conditions, join, self._negation)

    def _negation(self, negation: Unless, join: Join) -> str:
        if (negation, join) not in self._negations:
            self._negations.append((negation, join))
        return f"find{self._negations.index((negation, join))}"

    def _compiled(self, rule: Rule) -> tuple[Conjunction, Join] | None:
        conjunction, join = self._schema.rules[rule.id], self._plan.rules[rule.id]
        return None if conjunction is None or join is None else (conjunction, join)

    def _finder(
        self, name: str, conditions: Sequence[Condition], join: Join, given: list[int]
    ) -> None:
        with self._function(name, [f"v{slot}" for slot in given]):
            self._joiner(conditions, join).each(set(given), "return False")
            self._out.line("return True")

    def _pattern(self, number: int) -> None:
        conjunction, join = self._schema.patterns[number], self._plan.patterns[number]
        if conjunction is None or join is None:
            self._out.line(f"def holds{number}(): return host.interpret_pattern({number})")
            self._out.line(f"matches{number} = holds{number}")
        else:
            self._finder(f"holds{number}", conjunction.conditions, join, [])
            self._list(f"matches{number}", conjunction, join, 1)

    def _lister(self, rule: Rule) -> None:
        if compiled := self._compiled(rule):
            self._list(f"list{rule.id}", *compiled, rule.weight)
        else:
            self._out.line(f"def list{rule.id}(): return host.interpret({rule.id})")

    def _list(self, name: str, conjunction: Conjunction, join: Join, factor: Pattern) -> None:
        """A function that gives the weight and the values of each match."""
        out = self._out
        with self._function(name, ()):
            out.line("found = []")
            depth = out.depth
            weight = self._joiner(conjunction.conditions, join).each(set(), "return found")
            if factor != 1:
                out.open(f"if w := {weight} * {out.term(factor)}:")
                weight = "w"
            out.line(f"found.append(({weight}, {_values(conjunction)}))")
            out.depth = depth
            out.line("return found")

    def _firer(self, rule: Rule) -> None:
        """A function that fires a listed match."""
        out, compiled = self._out, self._compiled(rule)
        with self._function(f"fire{rule.id}", ["values"]):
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

    def _stage(self, number: int, tiers: Sequence[tuple[Rule, ...]]) -> None:
        """A function that takes up to `left` steps in one stage, and returns how many remain."""
        out = self._out
        with self._function(f"stage{number}", ["left"]):
            with out.block("while left:"):
                for tier in tiers:
                    self._tier(tier)
                out.line(f"at[1] = {QUIESCENT}", "break")
            out.line("return left")

    def _tier(self, tier: tuple[Rule, ...]) -> None:
        out, before = self._out, ""
        for rule in tier:
            if self._is_drawn(rule):
                count = " * ".join(self._factors(rule)) or "1"
            else:
                out.line(f"m{rule.id} = list{rule.id}()")
                count = f"sum(map(weight, m{rule.id}))"
            out.line(f"u{rule.id} = {before}{count}")
            before = f"u{rule.id} + "
        total = f"u{tier[-1].id}"
        with out.block(f"if {total}:"):
            out.line(
                f"width = ({total} - 1).bit_length()",
                f"tries = 2 * {total} + 2 if {total} < cap else 2 * cap",
            )
            with out.block("while tries := tries - 1:"):
                out.line("x = bits(width)", f"if x >= {total}: continue")
                self._dispatch(tier, 0, len(tier))
                out.line("break")
            with out.block(f"if tries or choose({as_tuple(str(r.id) for r in tier)}, {total}):"):
                out.line("left -= 1")
                if watched := self._watched(tier):
                    out.line(f"if {' or '.join(watched)}: at[1] = {BROKEN}; break")
                out.line("break" if tier[0].link else "continue")

    def _is_drawn(self, rule: Rule) -> bool:
        compiled = self._compiled(rule)
        if compiled is None or not isinstance(rule.weight, int):
            return False
        return all(c.bound is not None for c in compiled[0].conditions if isinstance(c, Solve))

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
