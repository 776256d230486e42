"""What all generated code shares: the plan, the frame, faults, random numbers and arithmetic."""

from functools import cached_property

from playproof.ceptre.engine.wasm.layout import Layout
from playproof.ceptre.engine.wasm.module import PAGE_WORDS, Module, routine
from playproof.ceptre.engine.wasm.text import (
    Array,
    Function,
    Value,
    Word,
    at,
    byte_address,
    compare,
    differ,
    equal,
    fails,
    operation,
    select,
    text,
)
from playproof.ceptre.plan.dense.bounds import MAX_NUMBER, Bound
from playproof.ceptre.plan.dense.steps import DensePlan

#: A fault is the number of a bound that was passed, or one of these. The code then traps.
CANCELLED, PAUSED, NO_MEMORY = -1, -2, -3

GOLDEN = 0x9E3779B97F4A7C15
_MAX_UNROLLED = 128  # words of a copy; a longer one is left to the runtime, whose call costs more
_MAX_DIGITS = 17


class Basics:
    """Long loops look at a cell that the host may set from another thread, and copies use vectors.

    `portable` code does neither, so that it needs no optional part of WebAssembly for those.
    """

    def __init__(self, plan: DensePlan, *, portable: bool = False) -> None:
        self.plan = plan
        self.module = module = Module()
        self.fault, self.fault_value, self.cancel = module.cell(), module.cell(), module.cell()
        self.layout = Layout(module, plan)
        self.is_portable = portable
        self._buffers: dict[str, Array] = {}

    def buffer(self, name: str, words: int) -> Array:
        """Scratch memory, which only a module that needs it has."""
        if name not in self._buffers:
            self._buffers[name] = self.module.allocate(words)
        return self._buffers[name]

    def fail(self, f: Function, fault: Word, value: Word = 0, *, when: Word) -> None:
        with f.when(when):
            f.set(self.fault[0], fault)
            f.set(self.fault_value[0], value)
            f.line("unreachable")

    def check(self, f: Function, value: Word, bound: Bound) -> Word:
        """The value, once it is known to lie within the bound."""
        value = f.let(value)
        outside = compare("gt_u", value - bound.low, bound.high - bound.low)
        self.fail(f, bound.number, value, when=outside)
        return value

    def limit(self, f: Function, value: Word, subject: str, most: int) -> None:
        self.check(f, value, self.plan.bounds.fixed(subject, 0, most))

    def poll(self, f: Function) -> None:
        if not self.is_portable:
            # The load is atomic, so that the compiler cannot take it out of a loop.
            cancel = Value(f"(i64.atomic.load {byte_address(self.cancel.start)})")
            self.fail(f, CANCELLED, when=cancel)

    def copy(self, f: Function, target: Word, source: Word, words: int) -> None:
        to, origin = byte_address(f.let(target)), byte_address(f.let(source))
        if words > _MAX_UNROLLED:
            f.line(f"(memory.copy {to} {origin} (i32.const {8 * words}))")
            return
        for done in range(0, words, 1 if self.is_portable else 2):
            kind = "i64" if self.is_portable or done + 1 == words else "v128"
            offset = f"offset={8 * done}"
            f.line(f"({kind}.store {offset} {to} ({kind}.load {offset} {origin}))")

    def clear(self, f: Function, target: Word, words: Word) -> None:
        if isinstance(words, int) and words <= _MAX_UNROLLED // 4:
            for offset in range(words):
                f.set(at(target, offset), 0)
        else:
            f.line(f"(memory.fill {byte_address(target)} (i32.const 0) {byte_address(words)})")

    @routine
    def load_frame(self, f: Function, source: Word) -> None:
        self.copy(f, self.layout.origin, source, self.layout.frame_words)

    @routine
    def save_frame(self, f: Function, target: Word) -> None:
        self.copy(f, target, self.layout.origin, self.layout.frame_words)

    @routine
    def reserve(self, f: Function, end: Word) -> None:
        """Make memory reach at least to this word."""
        lacking = f.variable(end // PAGE_WORDS + 1 - Value("(i64.extend_i32_u (memory.size))"))
        with f.when(lacking > 0):
            grown = Value(f"(i64.extend_i32_s (memory.grow {byte_address(lacking, 1)}))")
            self.fail(f, NO_MEMORY, when=grown < 0)

    def mix(self, f: Function, word: Word) -> Value:
        """The output function of SplitMix64 (Steele, Lea and Flood)."""
        z = f.variable(word)
        f.set(z, (z ^ z >> 30) * 0xBF58476D1CE4E5B9)
        f.set(z, (z ^ z >> 27) * 0x94D049BB133111EB)
        return f.variable(z ^ z >> 31)

    def _random(self, f: Function) -> Value:
        f.add(self.layout.random[0], GOLDEN)
        return self.mix(f, self.layout.random[0])

    def below(self, f: Function, bound: Word) -> Value:
        """Each of 0 to `bound` - 1 with exactly equal odds, by Lemire's multiplication."""
        bound = f.let(bound)
        product = f.variable((self._random(f) >> 32) * bound)
        drawn = f.variable(product >> 32)
        with f.when((product & 0xFFFFFFFF) < bound):
            f.set(drawn, self._below_slowly(bound, product))
        return drawn

    @routine
    def _below_slowly(self, f: Function, bound: Word, product: Word) -> None:
        """Where the first draw may be one to reject, or the bound has more than 32 bits."""
        with f.when(fails(bound >> 32)):
            f.give(product >> 32, when=(product & 0xFFFFFFFF) >= operation("rem_u", 1 << 32, bound))
        with f.repeat():
            drawn = self._random(f)
            f.give(drawn % bound, when=compare("ge_u", drawn, operation("rem_u", 0 - bound, bound)))

    def select_bit(self, f: Function, mask: Word, rank: Word, size: int) -> Value:
        """The place of the bit that has `rank` others below it, in a mask of `size` bits.

        It halves the mask down to a byte, and looks that up. A loop would be mispredicted.
        """
        left, rank, place = f.variable(mask), f.variable(rank), f.variable(0)
        for half in (half for half in (32, 16, 8) if half < size):
            below = f.variable(operation("popcnt", left & (1 << half) - 1))
            skipped = f.variable(select(rank >= below, half, 0))
            f.set(rank, select(skipped, rank - below, rank))
            f.set(left, left >> skipped)
            f.add(place, skipped)
        return place + self._bit_places[(left & 255) * 8 + rank]

    @cached_property
    def _bit_places(self) -> Array:
        places = ([bit for bit in range(8) if byte >> bit & 1] for byte in range(256))
        return Array(self.module.table(int.from_bytes(bytes(p), "little") for p in places).start, 1)

    def times(self, f: Function, left: Word, right: Word) -> Value:
        """A product that must be a number."""
        left, right = f.let(left), f.let(right)
        product = f.variable(left * right)
        with f.when((left | right) >> 30):
            f.do(self._check_product(left, right))
        return product

    @routine
    def _check_product(self, f: Function, left: Word, right: Word) -> None:
        f.give(0, when=equal(left, 0))
        largest = operation("div_u", MAX_NUMBER, self.magnitude(f, left))
        number = self.plan.bounds.number
        self.fail(f, number.number, MAX_NUMBER + 1, when=self.magnitude(f, right) > largest)

    def magnitude(self, f: Function, word: Word) -> Value:
        value = f.variable(word)
        return select(value < 0, 0 - value, value)

    @routine
    def divide(self, f: Function, left: Word, right: Word) -> None:
        """Rounds down. Division by 0 gives 0."""
        f.give(0, when=equal(right, 0))
        inexact = differ(operation("rem_s", left, right), 0)
        f.give(operation("div_s", left, right) - (inexact & (operation("xor", left, right) < 0)))

    @routine
    def as_decimal(self, f: Function, number: Word) -> None:
        """A word that sorts as the number's digits do: the digits at the left, then their count."""
        digits = f.variable(self.magnitude(f, number))
        self.limit(f, digits, "a number that `every` sorts", 10**_MAX_DIGITS - 1)
        length = f.variable(_MAX_DIGITS)
        with f.repeat((digits < 10 ** (_MAX_DIGITS - 1)) & (length > 1)):
            f.set(digits, digits * 10)
            f.add(length, -1)
        f.give(digits * 32 + length - (compare("lt_s", number, 0) << 62))

    @routine
    def sort(self, f: Function, first: Word, end: Word, *, keys: int, width: int) -> None:
        """Insertion sort of rows, by their first `keys` words."""
        with f.each(first + width, end, width) as row:
            self.poll(f)
            later = f.variable(row)
            with f.repeat(later > first) as placed:
                earlier = f.variable(later - width)
                with f.block() as swap:
                    for key in range(keys):
                        f.jump(swap, when=at(later, key) < at(earlier, key))
                        f.jump(placed, when=at(later, key) > at(earlier, key))
                    f.jump(placed)
                for offset in range(width):
                    held = f.let(at(later, offset))
                    f.set(at(later, offset), at(earlier, offset))
                    f.set(at(earlier, offset), held)
                f.set(later, earlier)


def real(word: Word) -> str:
    """The text of a word as a floating-point number."""
    return f"(f64.convert_i64_s {text(word)})"
