"""The code that runs one join: drawing one candidate, or listing every match.

Names in the code: `v2` is variable 2, `t1` the token that condition 1 took, `x` the digits of the
draw that are still unspent, and `w1` the weight of condition 1.
"""

from collections.abc import Callable, Sequence

from playproof.ceptre.engine.python.storage import Storage
from playproof.ceptre.engine.python.writer import Writer, as_key, as_tuple
from playproof.ceptre.kernel.patterns import Pattern, Struct, Successor, Var, variables
from playproof.ceptre.kernel.program import AtStage, Interval, Test
from playproof.ceptre.plan.sampling.steps import Access, is_counter
from playproof.ceptre.plan.schema import Scan, Schema, Solve, Unless

_REFUSALS = {"==": "!=", "<>": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}


class JoinWriter:
    """Writes one join once. `finder` gives the name of a function that finds a negation's match."""

    def __init__(
        self,
        out: Writer,
        schema: Schema,
        storage: Storage,
        accesses: Sequence[Access],
        finder: Callable[[Access], str],
    ) -> None:
        self._out = out
        self._schema = schema
        self._storage = storage
        self._accesses = accesses
        self._finder = finder
        self._known: set[int] = set()
        self._unused: set[int] = set()
        self._fail = "continue"

    def _key(self, access: Access, scan: Scan) -> list[str]:
        assert access.via
        return [self._out.term(scan.arguments[column]) for column in access.via.key]

    def _source(self, access: Access) -> str:
        """An expression for the rows that an access chooses among."""
        out, condition = self._out, access.condition
        if isinstance(condition, Scan):
            assert access.via
            return self._storage.group(condition.relation, access.via, self._key(access, condition))
        if isinstance(condition, Interval):
            low, high = map(out.term, condition.arguments[1:])
            return f"span({low}, {high}, {out.constant(condition.place)})"
        assert isinstance(condition, Solve)
        call = condition.call
        given = (a for a, known in zip(call.arguments, call.inputs, strict=True) if known)
        return f"{out.constant(condition)}[{as_key(map(out.term, given))}]"

    def _counter(self, access: Access) -> str:
        assert isinstance(access.condition, Scan)
        counter = self._storage.counter(access.condition.relation)
        return f"({counter} - {len(access.rivals)})" if access.rivals else counter

    def candidates(self) -> list[str]:
        """Factors whose product is the number of candidates."""
        factors = (self._counter(a) if is_counter(a) else self._radix(a) for a in self._accesses)
        return [factor for factor in factors if factor != "1"]

    def _radix(self, access: Access) -> str:
        if access.choices == "group":
            return f"len({self._source(access)})"
        if access.choices == "largest":
            assert access.via
            assert isinstance(access.condition, Scan)
            return self._storage.largest(access.condition.relation, access.via)
        return str(access.choices)

    def draw(self, unused: set[int], *, exact: bool) -> None:
        """Spend `x` on one candidate. It is `exact` if it is below the product of the radices."""
        self._unused = unused
        drawing = [access for access in self._accesses if access.choices != 1]
        for access in self._accesses:
            if access.listing == "check":
                self._check(access)
            elif not is_counter(access):
                last = not drawing or access is drawing[-1]
                self._pick(access, last=last, exact=exact and last)
                self._take(access)

    def _pick(self, access: Access, *, last: bool, exact: bool) -> None:
        out, radix, token = self._out, self._radix(access), f"t{access.position}"
        out.line(f"b = {self._source(access)}")
        if access.choices == 1:
            out.line("if not b: continue", f"{token} = b[0]")
        elif access.choices == "group" and last:
            out.line(f"{token} = b[x]" if exact else f"{token} = b[x % len(b)]")
        elif access.choices == "group":
            out.line(f"{token} = b[x % (j := len(b))]", "x //= j")
        elif exact:
            out.line("if x >= len(b): continue", f"{token} = b[x]")
        else:
            out.line(f"j = x % {radix}", "if j >= len(b): continue", f"{token} = b[j]")
            if not last:
                out.line(f"x //= {radix}")

    def each(self, known: set[int], give_up: str) -> str:
        """Open loops whose body runs for each match. Returns an expression for its weight."""
        self._known, self._fail = set(known), give_up
        factors = []
        for access in self._accesses:
            if access.listing == "check":
                self._check(access)
            elif access.listing == "count":
                factors.append(self._count(access))
            elif access.listing == "piles":
                factors.append(self._take_pile(access))
            else:
                self._out.open(f"for t{access.position} in {self._source(access)}:")
                self._fail = "continue"
                self._take(access)
                if isinstance(access.condition, Solve) and access.choices is None:
                    factors.append(f"t{access.position}[-1]")
        return " * ".join(factors) or "1"

    def _take_pile(self, access: Access) -> str:
        out, scan, row, copies = (
            self._out,
            access.condition,
            f"t{access.position}",
            f"w{access.position}",
        )
        assert access.via
        assert isinstance(scan, Scan)
        piles = self._storage.piles(scan.relation, access.via, self._key(access, scan))
        out.open(f"for {row}, {copies} in {piles}:")
        self._fail = "continue"
        if access.rivals:
            out.line(*(f"if {row} == t{position}: {copies} -= 1" for position, _ in access.rivals))
            out.line(f"if not {copies}: continue")
        self._bind(access, scan, is_row=True)
        return copies

    def _count(self, access: Access) -> str:
        out, scan, name = self._out, access.condition, f"w{access.position}"
        assert isinstance(scan, Scan)
        if is_counter(access):
            out.line(f"{name} = {self._counter(access)}")
        else:
            out.line(f"{name} = len({self._source(access)})")
            for _, other in access.rivals:
                pairs = zip(scan.arguments, other.arguments, strict=True)
                same = [f"{out.term(a)} == {out.term(b)}" for a, b in pairs if a != b]
                out.line(f"if {' and '.join(same) or 'True'}: {name} -= 1")
        out.line(f"if not {name}: {self._fail}")
        return name

    def _take(self, access: Access) -> None:
        token, condition = f"t{access.position}", access.condition
        if isinstance(condition, Solve):
            call = condition.call
            outputs = (a for a, known in zip(call.arguments, call.inputs, strict=True) if not known)
            for column, pattern in enumerate(outputs):
                self._match(pattern, f"{token}[{column}]")
        elif isinstance(condition, Interval):
            self._match(condition.arguments[0], token)
        elif isinstance(condition, Scan) and access.via:
            for position, _ in access.rivals:
                self._out.line(f"if {token} is t{position}: {self._fail}")
            if access.via.bare is not None:
                self._match(condition.arguments[access.via.bare], token)
            else:
                self._bind(access, condition, is_row=condition.relation.fixed is not None)

    def _bind(self, access: Access, scan: Scan, *, is_row: bool) -> None:
        token = f"t{access.position}"
        assert access.via
        for column, pattern in enumerate(scan.arguments):
            if column not in access.via.key:
                self._match(pattern, f"{token}[{column}]" if is_row else f"{token}.c{column}")

    def _check(self, access: Access) -> None:
        out, condition = self._out, access.condition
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
            out.line(f"if {self._present(access, condition)}: {self._fail}")
        elif isinstance(condition, AtStage) and condition.name is None:
            out.line(f"if host.has_move(): {self._fail}")
        elif isinstance(condition, AtStage):
            stage = self._schema.stages.get(condition.name or "")
            out.line(f"if {out.shared('at')}[0] != {stage}: {self._fail}")

    def _present(self, access: Access, negation: Unless) -> str:
        if access.is_lookup:
            (only,) = access.inner
            return self._counter(only) if is_counter(only) else self._source(only)
        return self._finder(access) + as_tuple(f"v{slot}" for slot in sorted(negation.shared))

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
