"""Terms to arithmetic on codes. A test that the known ranges settle is left out."""

from playproof.ceptre.kernel.patterns import Arithmetic, Pattern, Struct, Successor, Var, variables
from playproof.ceptre.plan.dense import ranges
from playproof.ceptre.plan.dense.bounds import MAX_NUMBER, Bound, Bounds
from playproof.ceptre.plan.dense.encoding import Encoding
from playproof.ceptre.plan.dense.steps import (
    Alphabetical,
    Checked,
    Expression,
    Guard,
    Let,
    Operation,
    Operator,
    Slot,
    Step,
)

_WORD = 1 << 63
_KERNEL_NAMES = {"-": "minus", "*": "times", "quotient": "/", "remainder": "mod"}
_TESTS = ("==", "<>", "<", "<=", "and")


class Scope:
    """The slots that are known at some point of a join, and the steps that lead there."""

    def __init__(self, encoding: Encoding, bounds: Bounds, top: int) -> None:
        self.encoding, self.bounds = encoding, bounds
        self.known: dict[int, tuple[int, int]] = {}
        self.steps: list[Step] = []
        self.top = top

    def inner(self) -> "Scope":
        """A scope whose steps and slots do not outlast it."""
        scope = Scope(self.encoding, self.bounds, self.top)
        scope.known = dict(self.known)
        return scope

    def fresh(self, low: int, high: int) -> int:
        self.known[self.top] = low, high
        self.top += 1
        return self.top - 1

    def knows(self, pattern: Pattern) -> bool:
        return variables((pattern,)) <= self.known.keys()

    def let(self, value: Expression) -> Expression:
        """The same value, worked out here and only once."""
        if isinstance(value, int | Slot):
            return value
        slot = self.fresh(*self.range(value))
        self.steps.append(Let(slot, value))
        return Slot(slot)

    def require(self, operator: Operator, left: Expression, right: Expression) -> None:
        """Add a guard, and note what it says about a slot."""
        if (test := self.operate(operator, left, right)) == 1:
            return
        self.steps.append(Guard(test))
        if test != 0 and operator in ("<", "<="):
            gap, a, b = int(operator == "<"), self.range(left), self.range(right)
            if isinstance(left, Slot):
                self.known[left.number] = a[0], min(a[1], b[1] - gap)
            if isinstance(right, Slot):
                self.known[right.number] = max(b[0], a[0] + gap), b[1]

    def range(self, value: Expression) -> tuple[int, int]:
        if isinstance(value, int):
            return value, value
        if isinstance(value, Slot):
            return self.known[value.number]
        if isinstance(value, Alphabetical):
            return -_WORD, _WORD
        if isinstance(value, Checked):
            low, high = value.bound.low, value.bound.high
            least, most = self.range(value.value)
            return min(max(low, least), high), max(min(high, most), low)
        if value.operator in _TESTS:
            return 0, 1
        name = _KERNEL_NAMES.get(value.operator, value.operator)
        found = ranges.calculate(name, self.range(value.left), self.range(value.right))
        if value.operator == "times":
            return -MAX_NUMBER if found[0] < 0 else 0, MAX_NUMBER
        return int(found[0]), int(found[1])

    def operate(self, operator: Operator, left: Expression, right: Expression) -> Expression:
        """An operation, simplified. Its result may need `checked`."""
        (a, b), (c, d) = self.range(left), self.range(right)
        if operator in ("==", "<>") and (b < c or d < a or left == right or a == b == c == d):
            return int((b < c or d < a) == (operator == "<>"))
        if operator in ("<", "<="):
            gap = int(operator == "<")
            if b + gap <= c or a + gap > d:
                return int(b + gap <= c)
        if operator == "and" and (isinstance(left, int) or isinstance(right, int)):
            return 0 if 0 in (left, right) else right if left == 1 else left
        if operator == "times" and max(-a, b) * max(-c, d) < _WORD:
            operator = "*"
        if operator in ("/", "mod") and a >= 0 and c > 0:
            operator = "quotient" if operator == "/" else "remainder"
        if (operator, right) in (("+", 0), ("-", 0), ("*", 1), ("quotient", 1)):
            return left
        if (operator, left) in (("+", 0), ("*", 1)):
            return right
        if (operator == "max" and a >= d) or (operator == "remainder" and b < c):
            return left
        if operator in ("+", "-", "*") and isinstance(left, int) and isinstance(right, int):
            return self.range(Operation(operator, left, right))[0]
        return Operation(operator, left, right)

    def checked(self, value: Expression, bound: Bound) -> Expression:
        low, high = self.range(value)
        return value if bound.low <= low and high <= bound.high else Checked(value, bound)

    def value(self, pattern: Pattern) -> Expression:
        """The code of a pattern whose variables are known."""
        if isinstance(pattern, Var):
            return Slot(pattern.slot)
        if isinstance(pattern, Struct):
            return self._construct(pattern)
        if isinstance(pattern, Successor):
            result = self.operate("+", self.value(pattern.base), self.value(pattern.amount))
        elif isinstance(pattern, Arithmetic):
            result = self._calculate(pattern)
        else:
            return self.encoding.code(pattern)
        return self.checked(result, self.bounds.number)

    def _calculate(self, pattern: Arithmetic) -> Expression:
        left, right = self.value(pattern.left), self.value(pattern.right)
        match pattern.operator:
            case "-":
                return self.operate("max", self.operate("-", left, right), 0)
            case "minus":
                return self.operate("-", left, right)
            case "+" | "times" | "/" | "mod" | "min" | "max" | "distance" as operator:
                return self.operate(operator, left, right)
        raise AssertionError(f"no code for the operator {pattern.operator}")

    def _construct(self, pattern: Struct) -> Expression:
        constructor = self.encoding.constructor(pattern.functor)
        place: Expression = 0
        for field, argument in zip(constructor.fields, pattern.arguments, strict=True):
            digit = self.value(argument)
            if field.bound:
                digit = self.operate("-", self.checked(digit, field.bound), field.low)
            place = self.operate("+", self.operate("*", place, field.size), digit)
        return self.operate("+", place, constructor.first)

    def match(self, pattern: Pattern, value: Expression) -> None:
        """Add the steps that fit a pattern to a code, and bind its unknown variables."""
        if isinstance(pattern, Struct):
            self._take_apart(pattern, self.let(value))
        elif self.knows(pattern):
            self.require("==", self.value(pattern), value)
        elif isinstance(pattern, Var):
            self.steps.append(Let(pattern.slot, value))
            self.known[pattern.slot] = self.range(value)
        else:
            assert isinstance(pattern, Successor)
            value, amount = self.let(value), self.value(pattern.amount)
            self.require("<=", amount, value)
            self.match(pattern.base, self.operate("-", value, amount))

    def _take_apart(self, pattern: Struct, code: Expression) -> None:
        constructor = self.encoding.constructor(pattern.functor)
        self.require("<=", constructor.first, code)
        self.require("<", code, constructor.first + constructor.size)
        place = self.let(self.operate("-", code, constructor.first))
        unit = constructor.size
        for field, argument in zip(constructor.fields, pattern.arguments, strict=True):
            unit //= field.size
            digit = self.operate("remainder", self.operate("quotient", place, unit), field.size)
            self.match(argument, self.operate("+", digit, field.low))
