"""Interval arithmetic, for the numbers whose exact values a net has forgotten.

Every function here errs on the wide side: the true value always lies in the span that it gives.
"""

from math import inf
from typing import NamedTuple

from playproof.ceptre.kernel.patterns import OPERATIONS, Arithmetic, Pattern, Successor, Values, Var


class Span(NamedTuple):
    """The whole numbers from `low` to `high`. Either end may be infinite."""

    low: float
    high: float


#: Also the span of a term that is no number, about which nothing is then concluded.
ANYTHING = Span(-inf, inf)
NATURAL = Span(0, inf)

#: By slot, the span of each variable that can only be a number.
Spans = dict[int, Span]


def span_of(pattern: Pattern | None, values: Values, spans: Spans) -> Span:
    """A span that holds the pattern's value, whatever its unknown variables are."""
    if isinstance(pattern, Var):
        if values[pattern.slot] is None:
            return spans.get(pattern.slot, ANYTHING)
        pattern = values[pattern.slot]
    if isinstance(pattern, Successor):
        amount = span_of(pattern.amount, values, spans)
        return _calculate("+", span_of(pattern.base, values, spans), amount)
    if isinstance(pattern, Arithmetic):
        left, right = span_of(pattern.left, values, spans), span_of(pattern.right, values, spans)
        return _calculate(pattern.operator, left, right)
    return Span(pattern, pattern) if isinstance(pattern, int) else ANYTHING


def _calculate(operator: str, a: Span, b: Span) -> Span:
    if a.low == a.high and b.low == b.high:
        exact = OPERATIONS[operator](int(a.low), int(b.low))
        return Span(exact, exact)
    if any(1e100 < abs(end) < inf for end in (*a, *b)):  # too large to meet an infinite float
        return ANYTHING
    operation = OPERATIONS[operator]
    if operator in ("+", "min", "max"):  # these rise with both arguments
        return Span(operation(a.low, b.low), operation(a.high, b.high))  # type: ignore[arg-type]
    if operator in ("-", "minus"):  # these fall with the second
        return Span(operation(a.low, b.high), operation(a.high, b.low))  # type: ignore[arg-type]
    natural = a.low >= 0 and b.low >= 0
    if operator == "mod" and b.low > 0:
        return Span(0, min(a.high, b.high - 1) if natural else b.high - 1)
    if natural and operator in ("/", "mod"):
        return Span(0, a.high)
    if natural and operator == "times":
        return Span(a.low * b.low, a.high * b.high if a.high and b.high else 0)
    return NATURAL if operator == "distance" else ANYTHING


def narrow(pattern: Pattern, span: Span, values: Values, spans: Spans) -> bool:
    """Whether the pattern's value may lie in the span. If it does, `spans` notes what follows."""
    own = span_of(pattern, values, spans)
    low, high = max(own.low, span.low), min(own.high, span.high)
    if low > high:
        return False
    if isinstance(pattern, Successor):
        base = _calculate("minus", Span(low, high), Span(pattern.amount, pattern.amount))
        return narrow(pattern.base, base, values, spans)
    if isinstance(pattern, Var) and pattern.slot in spans:
        spans[pattern.slot] = Span(low, high)
    return True


def may_compare(operator: str, left: Pattern, right: Pattern, values: Values, spans: Spans) -> bool:
    """Whether a comparison may hold. If it does, `spans` notes what follows."""
    gap = _GAPS[operator]
    lefts = _calculate("+", span_of(right, values, spans), gap)
    rights = _calculate("minus", span_of(left, values, spans), gap)
    return narrow(left, lefts, values, spans) and narrow(right, rights, values, spans)


#: What the left side minus the right can be.
_GAPS = {
    "<": Span(-inf, -1),
    "<=": Span(-inf, 0),
    "==": Span(0, 0),
    "<>": ANYTHING,
    ">=": NATURAL,
    ">": Span(1, inf),
}
