"""Interval arithmetic, for numbers that a net has forgotten. A span always holds the true value."""

from math import inf
from typing import Any

from playproof.ceptre.kernel.patterns import OPERATIONS, Arithmetic, Pattern, Successor, Values, Var

#: The least and the greatest whole number. Either may be infinite.
Span = tuple[Any, Any]
#: Also the span of a term that is no number, about which nothing is then concluded.
ANYTHING: Span = (-inf, inf)
NATURAL: Span = (0, inf)


def span_of(pattern: Pattern | None, values: Values, spans: dict[int, Span]) -> Span:
    """The span of a pattern's value. `spans` are those of its unknown variables, by slot."""
    if isinstance(pattern, Var):
        if values[pattern.slot] is None:
            return spans.get(pattern.slot, ANYTHING)
        pattern = values[pattern.slot]
    if isinstance(pattern, Successor):
        return _calculate("+", span_of(pattern.base, values, spans), (pattern.amount,) * 2)
    if isinstance(pattern, Arithmetic):
        left, right = span_of(pattern.left, values, spans), span_of(pattern.right, values, spans)
        return _calculate(pattern.operator, left, right)
    return (pattern, pattern) if isinstance(pattern, int) else ANYTHING


def _calculate(operator: str, left: Span, right: Span) -> Span:
    operation, (low, high), (right_low, right_high) = OPERATIONS[operator], left, right
    if low == high and right_low == right_high:
        return operation(low, right_low), operation(low, right_low)
    if any(1e100 < abs(end) < inf for end in (*left, *right)):  # too large to add to a float
        return ANYTHING
    if operator in ("+", "min", "max"):  # these rise with both arguments
        return operation(low, right_low), operation(high, right_high)
    if operator in ("-", "minus"):  # these fall with the second
        return operation(low, right_high), operation(high, right_low)
    if low < 0 or right_low < 0:
        return ANYTHING
    if operator == "mod" and right_low > 0:
        return 0, min(high, right_high - 1)
    return (0, high) if operator in ("/", "mod") else NATURAL
