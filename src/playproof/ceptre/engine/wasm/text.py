"""WebAssembly text, written with Python's operators. Every value is a signed 64-bit word.

A Python `int` serves as a constant. A `Value` is an expression that has not been worked out yet:
it reads its variables and memory where it is used, unless `let` has captured it. Nothing that a
user wrote enters the text, only numbers.
"""

from collections.abc import Iterator
from contextlib import contextmanager

_ACCESS = {1: ("load8_u", "store8"), 4: ("load32_u", "store32"), 8: ("load", "store")}


class Value:
    """`test` is the same value as a 32-bit condition, if it is the result of a comparison."""

    __slots__ = ("test", "text")

    def __init__(self, text: str, test: str = "") -> None:
        self.text, self.test = text, test

    def __add__(self, other: "Word") -> "Value":
        return self if other == 0 else operation("add", self, other)

    def __sub__(self, other: "Word") -> "Value":
        return self if other == 0 else operation("sub", self, other)

    def __rsub__(self, other: int) -> "Value":
        return operation("sub", other, self)

    def __mul__(self, other: "Word") -> "Value":
        return self if other == 1 else operation("mul", self, other)

    def __floordiv__(self, other: "Word") -> "Value":
        """Of numbers that are not negative, as is `%`."""
        return self if other == 1 else operation("div_u", self, other)

    def __mod__(self, other: "Word") -> "Value":
        return operation("rem_u", self, other)

    def __and__(self, other: "Word") -> "Value":
        if self.test and isinstance(other, Value) and other.test:
            return _truth(f"(i32.and {self.test} {other.test})")
        return self if other == -1 else operation("and", self, other)

    def __or__(self, other: "Word") -> "Value":
        if self.test and isinstance(other, Value) and other.test:
            return _truth(f"(i32.or {self.test} {other.test})")
        return self if other == 0 else operation("or", self, other)

    def __xor__(self, other: "Word") -> "Value":
        return operation("xor", self, other)

    def __invert__(self) -> "Value":
        return self ^ -1

    def __lshift__(self, other: "Word") -> "Value":
        """The distance counts modulo 64."""
        return self if other == 0 else operation("shl", self, other)

    def __rlshift__(self, other: int) -> "Value":
        return operation("shl", other, self)

    def __rshift__(self, other: "Word") -> "Value":
        """Zeros come in from the left."""
        return self if other == 0 else operation("shr_u", self, other)

    def __rrshift__(self, other: int) -> "Value":
        return operation("shr_u", other, self)

    def __lt__(self, other: "Word") -> "Value":
        return compare("lt_s", self, other)

    def __le__(self, other: "Word") -> "Value":
        return compare("le_s", self, other)

    def __gt__(self, other: "Word") -> "Value":
        return compare("gt_s", self, other)

    def __ge__(self, other: "Word") -> "Value":
        return compare("ge_s", self, other)

    __radd__, __rmul__, __rand__, __ror__ = __add__, __mul__, __and__, __or__


Word = Value | int


class Variable(Value):
    """A local variable or a place in memory. `setter` lacks only the value and a parenthesis."""

    __slots__ = ("setter",)

    def __init__(self, text: str, setter: str) -> None:
        super().__init__(text)
        self.setter = setter


def text(word: Word) -> str:
    if isinstance(word, Value):
        return word.text
    return f"(i64.const {(word + (1 << 63)) % (1 << 64) - (1 << 63)})"


def _truth(test: str) -> Value:
    return Value(f"(i64.extend_i32_u {test})", test)


def _condition(word: Word) -> str:
    return word.test if isinstance(word, Value) and word.test else differ(word, 0).test


def operation(name: str, *words: Word) -> Value:
    """One of WebAssembly's `i64` instructions, such as `popcnt` or `div_s`."""
    return Value(f"(i64.{name} {' '.join(map(text, words))})")


def compare(name: str, left: Word, right: Word) -> Value:
    return _truth(f"(i64.{name} {text(left)} {text(right)})")


def equal(left: Word, right: Word) -> Value:
    return compare("eq", left, right)


def differ(left: Word, right: Word) -> Value:
    return compare("ne", left, right)


def fails(test: Word) -> Value:
    return _truth(f"(i32.eqz {_condition(test)})")


def select(test: Word, yes: Word, no: Word) -> Value:
    """Both sides are worked out."""
    return Value(f"(select {text(yes)} {text(no)} {_condition(test)})")


def least(left: Word, right: Word) -> Value:
    return select(compare("lt_s", left, right), left, right)


def greatest(left: Word, right: Word) -> Value:
    return select(compare("gt_s", left, right), left, right)


def byte_address(pointer: Word, size: int = 8) -> str:
    """A pointer counts items of this size from the start of memory."""
    if isinstance(pointer, int):
        return f"(i32.const {pointer * size})"
    return f"(i32.mul (i32.wrap_i64 {pointer.text}) (i32.const {size}))"


class Array:
    """Items of `size` bytes, from the word with the number `start`."""

    def __init__(self, start: int, size: int = 8) -> None:
        self.start, self.size = start, size

    def __getitem__(self, index: Word) -> Variable:
        if isinstance(index, int):
            # A constant may lie outside memory in code that a guard never lets run.
            place = f"offset={(8 * self.start + index * self.size) % (1 << 32)} (i32.const 0)"
        else:
            place = f"offset={8 * self.start} {byte_address(index, self.size)}"
        load, store = _ACCESS[self.size]
        return Variable(f"(i64.{load} {place})", f"(i64.{store} {place} ")


def at(pointer: Word, offset: int = 0) -> Variable:
    """The word that lies `offset` words after a pointer."""
    return Array(offset)[pointer]


class Function:
    """A function under construction. It returns a word, which is 0 if it runs off its end."""

    def __init__(self, arity: int) -> None:
        self._lines: list[str] = []
        self._locals: dict[str, Variable] = {}
        self._labels = 0
        self.parameters = [self.named(f"p{number}") for number in range(arity)]

    def named(self, name: str) -> Variable:
        if name not in self._locals:
            self._locals[name] = Variable(f"(local.get ${name})", f"(local.set ${name} ")
        return self._locals[name]

    def variable(self, first: Word) -> Variable:
        variable = self.named(f"t{len(self._locals)}")
        self.set(variable, first)
        return variable

    def let(self, word: Word) -> Word:
        """The value that a word has here."""
        return word if isinstance(word, int) else self.variable(word)

    def set(self, target: Variable, word: Word) -> None:
        self._lines.append(f"{target.setter}{text(word)})")

    def add(self, target: Variable, word: Word) -> None:
        self.set(target, target + word)

    def do(self, word: Word) -> None:
        """Work a word out for its effects."""
        self._lines.append(f"(drop {text(word)})")

    def line(self, instructions: str) -> None:
        self._lines.append(instructions)

    def give(self, word: Word, *, when: Word = 1) -> None:
        """Return from the function."""
        returning = f"(return {text(word)})"
        self.line(returning if when == 1 else f"(if {_condition(when)} (then {returning}))")

    def jump(self, label: str, *, when: Word = 1) -> None:
        """Go to the end of a block, or to the start of a loop."""
        if when != 0:
            self.line(f"(br {label})" if when == 1 else f"(br_if {label} {_condition(when)})")

    @contextmanager
    def _scope(self, opening: str) -> Iterator[str]:
        self._labels += 1
        label = f"$L{self._labels}"
        self.line(f"{opening} {label}")
        yield label
        self.line("end")

    @contextmanager
    def block(self) -> Iterator[str]:
        with self._scope("block") as label:
            yield label

    @contextmanager
    def loop(self) -> Iterator[str]:
        """It repeats only by a jump to its label."""
        with self._scope("loop") as label:
            yield label

    @contextmanager
    def when(self, test: Word) -> Iterator[str]:
        with self._scope(f"{_condition(test)} if") as label:
            yield label

    def otherwise(self) -> None:
        """Begin the other branch of the innermost `when`."""
        self.line("else")

    @contextmanager
    def repeat(self, test: Word = 1) -> Iterator[str]:
        """Loop while the test holds. A jump to the label leaves the loop."""
        with self.block() as done, self.loop() as again:
            if test != 1:
                self.jump(done, when=fails(test))
            yield done
            self.jump(again)

    @contextmanager
    def each(self, first: Word, end: Word, step: int = 1) -> Iterator[Value]:
        """Loop over `range(first, end, step)`."""
        index, end = self.variable(first), self.let(end)
        with self.when(index < end), self.loop() as again:
            yield index
            self.add(index, step)
            self.jump(again, when=index < end)

    @contextmanager
    def each_bit(self, mask: Word) -> Iterator[Value]:
        """Loop over the places of the bits that are set, from the lowest."""
        left = self.variable(mask)
        with self.when(left), self.loop() as again:
            bit = self.variable(operation("ctz", left))
            self.set(left, left & (left - 1))
            yield bit
            self.jump(again, when=left)

    def source(self, name: str) -> str:
        names, arity = list(self._locals), len(self.parameters)
        parameters = "".join(f" (param ${each} i64)" for each in names[:arity])
        variables = "".join(f" (local ${each} i64)" for each in names[arity:])
        header = f"(func {name}{parameters} (result i64){variables}"
        return "\n".join((header, *self._lines, "(i64.const 0))"))
