"""A sampling plan as Python functions, each written when it is first needed.

One step draws an integer that names a rule and one candidate for it, and draws again if the
candidate is no match, so each match has exactly the same odds. After as many failures as listing
the matches would have cost, the machine lists them; that is also the exact test for quiescence.
"""

from collections.abc import Callable, Sequence

from playproof.ceptre.engine.python.matching import JoinWriter
from playproof.ceptre.engine.python.storage import Storage
from playproof.ceptre.engine.python.writer import Name, Writer, as_tuple
from playproof.ceptre.kernel.patterns import Pattern
from playproof.ceptre.kernel.program import Rule
from playproof.ceptre.plan.sampling.steps import (
    Access,
    RuleSteps,
    Steps,
    TierSteps,
    bound_slots,
    produced,
)
from playproof.ceptre.plan.schema import Conjunction, Relation, Unless

#: Why a stage's function stopped early. It is left in `at[1]`, beside the stage in `at[0]`.
PLAYING, QUIESCENT, HALTED, BROKEN = range(4)


class Generator:
    """Generated code shares these with its machine: `at`, `bits`, `cap`, `fired`, `hard`, `log`,
    `mirror`, and the `host` itself."""

    def __init__(self, steps: Steps) -> None:
        self._steps, self._schema = steps, steps.schema
        self._out = Writer()
        self._storage = Storage(steps.indexes, self._out)
        self._relations = self._schema.all_relations()
        self._negations: dict[Access, int] = {}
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

    def preamble(self) -> str:
        """What all states share: the classes of tokens, and the relations that never change."""
        for relation in self._steps.indexes.relations:
            if relation.fixed is not None:
                self._storage.load(relation, f"fixed[{relation.id}]")
            elif relation.width:
                self._storage.declare(relation)
        return self._out.take().text

    def function(self, name: Name) -> tuple[str, dict[str, Name]]:
        """A function's source, inside one that declares what it shares, and those that it calls."""
        kind, number = name
        self._out.depth = 2
        parameters = ", ".join(self._writers[kind](number))
        body = self._out.take()
        shared = ", ".join(["host", *body.shared, *body.callees])
        header = f"def outer({shared}):\n def {kind}{number}({parameters}):\n  nonlocal {shared}\n"
        return header + body.text, body.callees

    def _changing(self) -> list[Relation]:
        return [relation for relation in self._steps.indexes.relations if relation.fixed is None]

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

    def _joiner(self, accesses: Sequence[Access]) -> JoinWriter:
        return JoinWriter(self._out, self._schema, self._storage, accesses, self._finder_name)

    def _finder_name(self, negation: Access) -> str:
        return self._out.callee("find", self._negations.setdefault(negation, len(self._negations)))

    def _finder(self, number: int) -> Sequence[str]:
        negation = list(self._negations)[number]
        assert isinstance(negation.condition, Unless)
        self._joiner(negation.inner).each(set(negation.condition.shared), "return False")
        self._out.line("return True")
        return [f"v{slot}" for slot in sorted(negation.condition.shared)]

    def _holds(self, number: int) -> Sequence[str]:
        if (planned := self._steps.pattern(number)) is None:
            return self._matches(number)
        self._joiner(planned[1]).each(set(), "return False")
        self._out.line("return True")
        return ()

    def _matches(self, number: int) -> Sequence[str]:
        if planned := self._steps.pattern(number):
            self._list(*planned, 1)
        else:
            self._out.line(f"return host.interpret_pattern({number})")
        return ()

    def _lister(self, number: int) -> Sequence[str]:
        rule = self._schema.program.rules[number]
        if planned := self._steps.rule(rule):
            self._list(planned.conjunction, planned.accesses, rule.weight)
        else:
            self._out.line(f"return host.interpret({number})")
        return ()

    def _list(self, conjunction: Conjunction, accesses: Sequence[Access], factor: Pattern) -> None:
        """A body that gives the weight and the values of each match."""
        out = self._out
        out.line("found = []")
        depth = out.depth
        weight = self._joiner(accesses).each(set(), "return found")
        if factor != 1:
            out.open(f"if w := {weight} * {out.term(factor)}:")
            weight = "w"
        out.line(f"found.append(({weight}, {_values(conjunction)}))")
        out.depth = depth
        out.line("return found")

    def _firer(self, number: int) -> Sequence[str]:
        """Fires a listed match."""
        out, rule = self._out, self._schema.program.rules[number]
        planned = self._steps.rule(rule)
        if planned is None or rule.comprehensions:
            out.line(f"host.fire_interpreted({rule.id}, values)")
        else:
            out.line(f"{_values(planned.conjunction, unbound='_')} = values")
            for _, scan, _ in planned.rewrite.consumed:
                columns = [out.term(argument) for argument in scan.arguments]
                call = f"{out.callee('remove', scan.relation.id)}({', '.join(columns)})"
                out.line(f"if not {columns[-1]}: {call}" if scan.relation.mixed else call)
            for relation, row in produced(self._schema, rule):
                out.line(f"{out.callee('add', relation.id)}({', '.join(map(out.term, row))})")
        self._finish(rule, "values")
        return ["values"]

    def _finish(self, rule: Rule, values: str) -> None:
        out = self._out
        out.line(f"{out.shared('fired')}[{rule.id}] += 1")
        if self._steps.record:
            out.line(f"{out.shared('log')}(({rule.id}, {values}))")
        if rule.link and rule.link.target:
            out.line(f"{out.shared('at')}[0] = {self._schema.stages[rule.link.target]}")
        elif rule.link:
            out.line(f"{out.shared('at')}[1] = {HALTED}")

    def _stage(self, number: int) -> Sequence[str]:
        """Takes up to `left` steps in one stage, and returns how many remain."""
        out = self._out
        with out.block("while left:"):
            for tier in self._schema.setting.tiers[list(self._schema.stages)[number]]:
                self._tier(self._steps.tier(tier))
            out.line(f"{out.shared('at')}[1] = {QUIESCENT}", "break")
        out.line("return left")
        return ["left"]

    def _tier(self, tier: TierSteps) -> None:
        """`u3` is the number of candidates of the rules up to rule 3."""
        out, before = self._out, ""
        for rule in tier.rules:
            planned = self._steps.rule(rule)
            if planned and planned.is_drawn:
                factors = self._joiner(planned.accesses).candidates()
                factors += [] if rule.weight == 1 else [out.term(rule.weight)]
                count = " * ".join(factors) or "1"
            else:
                out.line(f"m{rule.id} = {out.callee('list', rule.id)}()")
                out.line(f"host.work += len(m{rule.id}) + 1")
                count = f"sum(map(weight, m{rule.id}))"
            out.line(f"u{rule.id} = {before}{count}")
            before = f"u{rule.id} + "
        with out.block(f"if u{tier.rules[-1].id}:"):
            if tier.is_certain:
                self._dispatch(tier.rules, 0, 1)
            else:
                out.open(f"if {self._draw(tier.rules)}:")
            out.line("left -= 1")
            if tier.watched:
                checks = " or ".join(f"{out.callee('holds', number)}()" for number in tier.watched)
                out.line(f"if {checks}: {out.shared('at')}[1] = {BROKEN}; break")
            out.line("break" if tier.rules[0].link else "continue")

    def _draw(self, tier: tuple[Rule, ...]) -> str:
        """Write the loop of draws. Gives a test of whether a rule fired, then or by listing."""
        out, several = self._out, len(tier) > 1
        numbers, ends = as_tuple(str(r.id) for r in tier), as_tuple(f"u{r.id}" for r in tier)
        drawn, cap = f"u{tier[-1].id}", out.shared("cap")
        total = "total" if several else drawn
        if several:
            out.line(
                f"if {tier[0].id} in {out.shared('hard')}:",
                f" {ends}, total = host.thin({numbers}, {ends})",
                f"else: total = {drawn}",
            )
        out.line(
            f"width = ({total} - 1).bit_length()",
            f"tries = 2 * {total} + 1 if {total} < {cap} else 2 * {cap}",
        )
        with out.block("while tries := tries - 1:"):
            out.line(f"x = {out.shared('bits')}(width)")
            with out.block(f"if x >= {drawn}:"):
                if several:
                    out.line(f"if x < total: host.take(x - {drawn}); break")
                out.line("continue")
            self._dispatch(tier, 0, len(tier))
            out.line("break")
        return f"tries or host.choose({numbers}, {ends})"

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
        rule, planned = tier[first], self._steps.rule(tier[first])
        if first:
            out.line(f"x -= u{tier[first - 1].id}")
        if planned is None or not planned.is_drawn:
            out.line(f"{out.callee('fire', rule.id)}(locate(m{rule.id}, x))")
            return
        self._joiner(planned.accesses).draw(planned.unused, exact=planned.is_exact)
        if rule.comprehensions:
            out.line(f"{out.callee('fire', rule.id)}({_values(planned.conjunction)})")
        else:
            self._rewrite(planned)
            self._finish(rule, _values(planned.conjunction))

    def _rewrite(self, planned: RuleSteps) -> None:
        """Fire a drawn match."""
        out, storage = self._out, self._storage
        for position, scan, columns in planned.rewrite.consumed:
            relation, token = scan.relation, f"t{position}"
            if relation.mixed:
                with out.block(f"if not {token}.c{relation.arity}:"):
                    storage.remove(relation, token)
            elif columns is None:
                storage.remove(relation, token)
            else:
                storage.rewrite(relation, token, {c: out.term(new) for c, new in columns.items()})
        for relation, row in planned.rewrite.produced:
            storage.add(relation, [out.term(column) for column in row])


def _values(conjunction: Conjunction, unbound: str = "None") -> str:
    bound = bound_slots(conjunction)
    return as_tuple(f"v{slot}" if slot in bound else unbound for slot in range(conjunction.slots))
