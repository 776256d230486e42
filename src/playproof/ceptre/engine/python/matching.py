"""The code that runs one join: drawing one candidate, or listing every match.

Names in the code: `v2` is variable 2, `t1` the token that condition 1 took, `x` the digits of the
draw that are still unspent, and `w` the weight so far.
"""

from collections.abc import Callable, Sequence

from playproof.ceptre.engine.python.storage import Storage
from playproof.ceptre.engine.python.writer import Writer, as_key, as_tuple
from playproof.ceptre.kernel.patterns import Pattern, Struct, Successor, Var, variables
from playproof.ceptre.kernel.program import Interval, Test
from playproof.ceptre.plan.sampling.joins import Join, Step, is_free
from playproof.ceptre.plan.sampling.scope import SamplingSchema
from playproof.ceptre.plan.schema import Condition, Scan, Solve, Unless

_REFUSALS = {"==": "!=", "<>": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}


class JoinWriter:
    """Writes one join once. `negation` gives the name of a function that finds a match."""

    def __init__(
        self,
        out: Writer,
        schema: SamplingSchema,
        storage: Storage,
        conditions: Sequence[Condition],
        join: Join,
        negation: Callable[[Unless, Join], str],
    ) -> None:
        self._out = out
        self._schema = schema
        self._storage = storage
        self._conditions = conditions
        self._join = join
        self._negation = negation
        self._known: set[int] = set()
        self._unused: set[int] = set()
        self._fail = "continue"

    def _scans(self) -> list[tuple[Step, Scan]]:
        pairs = ((step, self._conditions[step.position]) for step in self._join)
        return [(step, scan) for step, scan in pairs if isinstance(scan, Scan)]

    def _rivals(self, step: Step, scan: Scan) -> list[tuple[Step, Scan]]:
        """The scans, this one among them, that may not share a token with it."""
        same = (pair for pair in self._scans() if pair[1].relation is scan.relation)
        return [pair for pair in same if pair[1].claimed] if scan.claimed else [(step, scan)]

    def _earlier(self, step: Step, scan: Scan) -> list[tuple[Step, Scan]]:
        rivals = self._rivals(step, scan)
        return rivals[: [other for other, _ in rivals].index(step)]

    def _group(self, step: Step, scan: Scan) -> str:
        terms = (self._out.term(scan.arguments[column]) for column in step.key)
        return self._storage.group(scan.relation, step.key, terms)

    def _counter(self, step: Step, scan: Scan) -> str:
        taken = len(self._earlier(step, scan))
        return f"(n{scan.relation.id} - {taken})" if taken else f"n{scan.relation.id}"

    def candidates(self) -> list[str]:
        """Factors whose product is the number of candidates."""
        factors = []
        for step in self._join:
            condition = self._conditions[step.position]
            if isinstance(condition, Scan) and not condition.relation.width:
                factors.append(self._counter(step, condition))
            elif (radix := self._radix(step)) != "1":
                factors.append(radix)
        return factors

    def _radix(self, step: Step) -> str:
        condition = self._conditions[step.position]
        if isinstance(condition, Solve):
            return str(self._schema.proofs(condition))
        if not isinstance(condition, Scan) or not condition.relation.width:
            return "1"
        if is_free(condition, step.key):
            return f"len({self._group(step, condition)})"
        return self._storage.largest(condition.relation, step.key)

    def draw(self, unused: set[int], *, exact: bool) -> None:
        """Spend `x` on one candidate. It is `exact` if it is below the product of the radices."""
        self._unused = unused
        drawing = [step for step in self._join if self._radix(step) != "1"]
        for step in self._join:
            condition = self._conditions[step.position]
            if isinstance(condition, Scan) and not condition.relation.width:
                continue
            if isinstance(condition, Scan | Solve):
                last = not drawing or step is drawing[-1]
                self._pick(step, condition, last=last, exact=exact and last)
                self._take(step, condition)
            else:
                self._check(step, condition)

    def _pick(self, step: Step, condition: Scan | Solve, *, last: bool, exact: bool) -> None:
        out, radix, token = self._out, self._radix(step), f"t{step.position}"
        out.line(f"b = {self._source(step, condition)}")
        free = isinstance(condition, Scan) and is_free(condition, step.key)
        if radix == "1":
            out.line("if not b: continue", f"{token} = b[0]")
        elif free and last:
            out.line(f"{token} = b[x]" if exact else f"{token} = b[x % len(b)]")
        elif free:
            out.line(f"{token} = b[x % (j := len(b))]", "x //= j")
        elif exact:
            out.line("if x >= len(b): continue", f"{token} = b[x]")
        else:
            out.line(f"j = x % {radix}", "if j >= len(b): continue", f"{token} = b[j]")
            if not last:
                out.line(f"x //= {radix}")

    def _source(self, step: Step, condition: Scan | Solve) -> str:
        if isinstance(condition, Scan):
            return self._group(step, condition)
        call = condition.call
        given = (a for a, known in zip(call.arguments, call.inputs, strict=True) if known)
        return f"{self._out.constant(condition)}[{as_key(map(self._out.term, given))}]"

    def each(self, known: set[int], give_up: str) -> str:
        """Open loops whose body runs for each match. Returns an expression for its weight."""
        self._known, self._fail = set(known), give_up
        factors = []
        for step in self._join:
            condition = self._conditions[step.position]
            if isinstance(condition, Scan) and self._is_counted(step, condition):
                factors.append(self._count(step, condition))
            elif isinstance(condition, Scan) and (piles := self._piles(step, condition)):
                factors.append(self._take_pile(step, condition, piles))
            elif isinstance(condition, Scan | Solve):
                self._out.open(f"for t{step.position} in {self._source(step, condition)}:")
                self._fail = "continue"
                self._take(step, condition)
                if isinstance(condition, Solve) and self._schema.proofs(condition) is None:
                    factors.append(f"t{step.position}[-1]")
            elif isinstance(condition, Interval) and not step.key:
                self._span(step, condition)
            else:
                self._check(step, condition)
        return " * ".join(factors) or "1"

    def _span(self, step: Step, interval: Interval) -> None:
        out, (number, low, high) = self._out, interval.arguments
        numbers = f"span({out.term(low)}, {out.term(high)}, {out.constant(interval.place)})"
        out.open(f"for t{step.position} in {numbers}:")
        self._fail = "continue"
        self._match(number, f"t{step.position}")

    def _piles(self, step: Step, scan: Scan) -> str | None:
        terms = (self._out.term(scan.arguments[column]) for column in step.key)
        return self._storage.piles(scan.relation, step.key, terms)

    def _take_pile(self, step: Step, scan: Scan, piles: str) -> str:
        out, row, copies = self._out, f"t{step.position}", f"w{step.position}"
        out.open(f"for {row}, {copies} in {piles}:")
        self._fail = "continue"
        if earlier := self._earlier(step, scan):
            out.line(*(f"if {row} == t{other.position}: {copies} -= 1" for other, _ in earlier))
            out.line(f"if not {copies}: continue")
        self._bind(step, scan, is_row=True)
        return copies

    def _is_counted(self, step: Step, scan: Scan) -> bool:
        """Equal copies are counted and not gone through, if no later scan must avoid the token."""
        rivals = self._rivals(step, scan)[len(self._earlier(step, scan)) :]
        return all(len(other.key) == scan.relation.width for other, _ in rivals)

    def _count(self, step: Step, scan: Scan) -> str:
        out, name = self._out, f"w{step.position}"
        if not scan.relation.width:
            out.line(f"{name} = {self._counter(step, scan)}")
        else:
            out.line(f"{name} = len({self._group(step, scan)})")
            for _, other in self._earlier(step, scan):
                pairs = zip(scan.arguments, other.arguments, strict=True)
                same = [f"{out.term(a)} == {out.term(b)}" for a, b in pairs if a != b]
                out.line(f"if {' and '.join(same) or 'True'}: {name} -= 1")
        out.line(f"if not {name}: {self._fail}")
        return name

    def _take(self, step: Step, condition: Scan | Solve) -> None:
        token = f"t{step.position}"
        if isinstance(condition, Solve):
            call = condition.call
            outputs = (a for a, known in zip(call.arguments, call.inputs, strict=True) if not known)
            for column, pattern in enumerate(outputs):
                self._match(pattern, f"{token}[{column}]")
            return
        for other, _ in self._earlier(step, condition):
            self._out.line(f"if {token} is t{other.position}: {self._fail}")
        if (bare := self._storage.bare(condition.relation, step.key)) is not None:
            self._match(condition.arguments[bare], token)
        else:
            self._bind(step, condition, is_row=condition.relation.fixed is not None)

    def _bind(self, step: Step, scan: Scan, *, is_row: bool) -> None:
        token = f"t{step.position}"
        for column, pattern in enumerate(scan.arguments):
            if column not in step.key:
                self._match(pattern, f"{token}[{column}]" if is_row else f"{token}.c{column}")

    def _check(self, step: Step, condition: Condition) -> None:
        out = self._out
        if isinstance(condition, Test):
            left, right = condition.arguments
            if not variables((left,)) <= self._known:
                self._match(left, out.term(right))
            elif not variables((right,)) <= self._known:
                self._match(right, out.term(left))
            else:
                refusal = _REFUSALS[condition.operator]
                out.line(f"if {out.term(left)} {refusal} {out.term(right)}: {self._fail}")
        elif isinstance(condition, Interval):
            number, low, high = map(out.term, condition.arguments)
            out.line(f"if not {low} <= {number} <= {high}: {self._fail}")
        elif isinstance(condition, Unless):
            out.line(f"if {self._present(condition, step.inner)}: {self._fail}")
        elif not isinstance(condition, Scan | Solve):
            stage = self._schema.stages.get(condition.name or "")
            out.line(
                f"if {'host.has_move()' if stage is None else f'at[0] != {stage}'}: {self._fail}"
            )

    def _present(self, negation: Unless, join: Join) -> str:
        only = negation.conditions[0] if len(join) == 1 else None
        if isinstance(only, Scan):
            rest = [a for column, a in enumerate(only.arguments) if column not in join[0].key]
            if not only.relation.width:
                return f"n{only.relation.id}"
            if all(isinstance(a, Var) for a in rest) and len(set(rest)) == len(rest):
                return self._group(join[0], only)
        arguments = as_tuple(f"v{slot}" for slot in sorted(negation.shared))
        return self._negation(negation, join) + arguments

    def _match(self, pattern: Pattern, term: str) -> None:
        out = self._out
        if isinstance(pattern, Var) and pattern.slot not in self._known:
            self._known.add(pattern.slot)
            if pattern.slot not in self._unused:
                out.line(f"v{pattern.slot} = {term}")
        elif isinstance(pattern, Struct):
            name, functor = out.temporary(), out.constant(pattern.functor)
            out.line(
                f"{name} = {term}",
                f"if type({name}) is not Compound or {name}.functor != {functor}: {self._fail}",
            )
            for index, argument in enumerate(pattern.arguments):
                self._match(argument, f"{name}.arguments[{index}]")
        elif isinstance(pattern, Successor):
            name = out.temporary()
            out.line(f"{name} = {term} - {out.constant(pattern.amount)}")
            out.line(f"if {name} < 0: {self._fail}")
            self._match(pattern.base, name)
        else:
            out.line(f"if {term} != {out.term(pattern)}: {self._fail}")
