"""The code of expressions and joins. A slot is a local variable, and a join is a nest of loops."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext

from playproof.ceptre.engine.wasm.basics import GOLDEN, Basics
from playproof.ceptre.engine.wasm.layout import PLAYING, cell_number
from playproof.ceptre.engine.wasm.module import routine
from playproof.ceptre.engine.wasm.storage import Storage
from playproof.ceptre.engine.wasm.text import (
    Array,
    Function,
    Value,
    Variable,
    Word,
    at,
    compare,
    differ,
    equal,
    fails,
    greatest,
    least,
    operation,
    select,
)
from playproof.ceptre.plan.dense import steps
from playproof.ceptre.plan.dense.stores import MASK_BITS
from playproof.ceptre.plan.determinacy import Mode

_ANSWER_WORDS = 1 << 20
_KEPT_WORDS = 1 << 18
_MEMO_BITS = 14
_MAX_DEPTH = 2000  # of calls; the kernel goes deeper than a native stack can
_UNPOLLED = 1 << 18  # turns that a nest of loops can take, at worst, before it must be cancellable
_INSTRUCTIONS = {"+": "add", "-": "sub", "*": "mul", "quotient": "div_u", "remainder": "rem_u"}
_COMPARISONS = {"==": "eq", "<>": "ne", "<": "lt_s", "<=": "le_s"}


class Queries:
    """The functions that joins call. A procedure gives a linked list of its answers, each of which
    is a link, a number of proofs and the outputs. They are piled up from the `answers` pointer."""

    def __init__(self, basics: Basics) -> None:
        self.basics, self.module = basics, basics.module
        self.storage = Storage(basics)
        self.answers, self._kept = self.module.cell(), self.module.cell()
        self._ranks: dict[str, Array] = {}

    @property
    def first_answer(self) -> int:
        needed = self.basics.plan.procedures
        return self.basics.buffer("answers", _ANSWER_WORDS).start if needed else 0

    def joins(self, f: Function) -> "Joins":
        return Joins(self, f, self.first_answer, 0)

    def ranks(self, kind: str) -> Array:
        """Each code's place in alphabetical order."""
        if kind not in self._ranks:
            self._ranks[kind] = self.module.table(self.basics.plan.encoding.alphabetical(kind))
        return self._ranks[kind]

    @routine
    def prove(self, f: Function, depth: Word, *inputs: Word, mode: Mode) -> None:
        self.basics.limit(f, depth, "the depth of a proof", _MAX_DEPTH)
        self._take(f, 1)  # so that the room for answers also bounds the work
        joins, last = Joins(self, f, None, depth + 1), f.variable(0)
        for number, given in enumerate(inputs):
            f.set(joins.slot(-1 - number), given)
        for clause in self.basics.plan.procedures[mode]:
            with joins.each_match(clause.join):
                words = [last, *map(joins.value, (clause.join.weight, *clause.outputs))]
                answer = self._take(f, len(words))
                for offset, word in enumerate(words):
                    f.set(at(answer, offset), word)
                f.set(last, answer)
        f.give(last)

    def recall(self, f: Function, mode: Mode, inputs: Sequence[Word], free: Word) -> Variable:
        """Like `prove`, for a call that a rule makes. Its answers are remembered, if there is room.

        A place in the memo holds the first answer plus 1, and then the inputs.
        """
        memo = self.basics.buffer(f"memo {mode}", len(inputs) + 1 << _MEMO_BITS)
        mixed: Word = 0
        for given in inputs:
            mixed = (mixed + given) * GOLDEN
        place = f.variable(
            operation("shr_u", mixed, 64 - _MEMO_BITS) * (len(inputs) + 1) + memo.start
        )
        answer, missing = f.variable(at(place) - 1), fails(at(place))
        for offset, given in enumerate(inputs, 1):
            missing |= differ(at(place, offset), given)
        f.set(self.answers[0], free)
        with f.when(missing):
            f.set(answer, self._remember(place, *inputs, mode=mode))
        return answer

    @routine
    def _remember(self, f: Function, place: Word, *inputs: Word, mode: Mode) -> None:
        kept, width = self.basics.buffer("kept answers", _KEPT_WORDS), 2 + mode[1].count(False)
        first = f.variable(self.prove(0, *inputs, mode=mode))
        f.give(first, when=at(place))
        answer, end = f.variable(first), f.variable(self._kept[0])
        with f.repeat(answer):
            f.give(first, when=end + width > _KEPT_WORDS)
            self.basics.copy(f, end + kept.start, answer, width)
            f.set(answer, at(answer))
            f.set(kept[end], select(answer, end + (kept.start + width), 0))
            f.add(end, width)
        for offset, word in enumerate((select(first, self._kept[0] + kept.start, 0) + 1, *inputs)):
            f.set(at(place, offset), word)
        f.set(self._kept[0], end)
        f.give(first)

    def _take(self, f: Function, words: int) -> Value:
        start = f.variable(self.answers[0])
        f.add(self.answers[0], words)
        used = self.answers[0] - self.first_answer
        self.basics.limit(f, used, "the work of proving one premise", _ANSWER_WORDS)
        return start

    @routine
    def has_move(self, f: Function, free: Word) -> None:
        """Whether the stage itself has a move. Answers may be piled up from `free`."""
        plan, joins = self.basics.plan, Joins(self, f, free, 0)
        for stage, tiers in enumerate(plan.schema.setting.tiers.values()):
            with f.when(equal(self.basics.layout.place[0], 4 * stage + PLAYING)):
                for rule in (rule for tier in tiers for rule in tier if not rule.link):
                    with joins.each_group(plan.rules[rule.id].join) as mask:
                        f.give(1, when=mask)

    @routine
    def exists(self, f: Function, *, join: steps.Join) -> None:
        with self.joins(f).each_group(join) as mask:
            f.give(1, when=mask)


class Joins:
    """Writes into one function. `free` is where answers may be put, or None within a procedure."""

    def __init__(self, queries: Queries, f: Function, free: Word | None, depth: Word) -> None:
        self._queries, self._basics, self._f = queries, queries.basics, f
        self._free, self._depth = free, depth
        self._turns = 1
        self._word: Word = 0

    def slot(self, number: int) -> Variable:
        return self._f.named(f"v{number}")

    def value(self, expression: steps.Expression) -> Word:
        """It may write checks first."""
        match expression:
            case steps.Slot(number):
                return self.slot(number)
            case steps.Checked(inner, bound):
                return self._basics.check(self._f, self.value(inner), bound)
            case steps.Operation(operator, left, right):
                return self._operate(operator, self.value(left), self.value(right))
            case steps.Alphabetical(inner, kind):
                return self._alphabetical(self.value(inner), kind)
        return expression

    def values(self, expressions: Sequence[steps.Expression]) -> list[Word]:
        return [self._f.let(self.value(expression)) for expression in expressions]

    def _operate(self, operator: steps.Operator, left: Word, right: Word) -> Word:
        f, basics = self._f, self._basics
        if operator in _INSTRUCTIONS:
            return operation(_INSTRUCTIONS[operator], left, right)
        if operator in _COMPARISONS:
            return compare(_COMPARISONS[operator], left, right)
        if operator == "and":
            return left & right
        if operator == "times":
            return basics.times(f, left, right)
        if operator == "distance":
            return basics.magnitude(f, left - right)
        left, right = f.let(left), f.let(right)
        if operator in ("min", "max"):
            return least(left, right) if operator == "min" else greatest(left, right)
        quotient = basics.divide(left, right)
        return quotient if operator == "/" else left - quotient * right

    def _alphabetical(self, code: Word, kind: str) -> Word:
        number = self._basics.plan.encoding.signature.numbers.get(kind)
        if number is None:
            return self._queries.ranks(kind)[code]
        # `(s z)` comes before `z`, and `(s (s z))` before both.
        return self._basics.as_decimal(code) if number.decimal else 0 - code

    @contextmanager
    def each_match(self, join: steps.Join) -> Iterator[None]:
        """The body runs once for each match."""
        with self._nest((*join.steps, *join.tail)):
            yield

    @contextmanager
    def each_group(self, join: steps.Join) -> Iterator[Word]:
        """The body gets a mask with a bit for each of some matches of one weight. It may be 0."""
        with self._nest(join.steps):
            if not join.tail:
                yield 1
                return
            assert isinstance(join.tail[0], steps.Pick)
            with self._each_word(join.tail[0]) as mask:
                yield mask

    def choose(self, join: steps.Join, mask: Word, rank: Word) -> None:
        """Within `each_group`, fill the tail's slots for the bit with so many others below it."""
        pick = join.tail[0]
        assert isinstance(pick, steps.Pick)
        bit = self._basics.select_bit(self._f, mask, rank, min(pick.size, MASK_BITS))
        self._f.set(self.slot(pick.slot), bit + self._word * MASK_BITS + pick.low)
        with self._nest(join.tail[1:]):
            pass

    @contextmanager
    def _nest(self, sequence: Sequence[steps.Step]) -> Iterator[None]:
        f, outer = self._f, (self._free, self._turns)
        with ExitStack() as loops:
            fail = loops.enter_context(f.block())
            for step in sequence:
                if turns := self._step(step, fail, loops):
                    fail = loops.enter_context(f.block())
                    self._turns *= turns
                    if self._turns > _UNPOLLED:
                        self._basics.poll(f)
            yield
        self._free, self._turns = outer

    def check(self, step: steps.Step, fail: str) -> None:
        """Write a step that goes on at most once."""
        with ExitStack() as loops:
            turns = self._step(step, fail, loops)
        assert not turns

    def _step(self, step: steps.Step, fail: str, loops: ExitStack) -> int:
        """If the step opens a loop, it gives the most turns that the loop can take."""
        f = self._f
        match step:
            case steps.Let(slot, value):
                f.set(self.slot(slot), self.value(value))
            case steps.Guard(test):
                f.jump(fail, when=fails(self.value(test)))
            case steps.Without(join):
                with self.each_group(join) as mask:
                    f.jump(fail, when=mask)
            case steps.InStage(None):
                f.jump(fail, when=self._queries.has_move(self._free or 0))
            case steps.InStage(int(stage)):
                f.jump(fail, when=differ(self._basics.layout.place[0] >> 2, stage))
            case steps.Pick():
                mask = loops.enter_context(self._each_word(step))
                first = self._word * MASK_BITS + step.low
                f.set(self.slot(step.slot), loops.enter_context(f.each_bit(mask)) + first)
                return step.size
            case steps.Span(slot, low, high):
                number = loops.enter_context(f.each(self.value(low), self.value(high) + 1))
                f.set(self.slot(slot), number)
                return _UNPOLLED
            case steps.Lookup():
                return self._look_up(step, fail, loops)
            case steps.Prove():
                loops.enter_context(self.each_answer(step))
                return _UNPOLLED // 8
        return 0

    @contextmanager
    def _each_word(self, pick: steps.Pick) -> Iterator[Word]:
        words = -(-pick.size // MASK_BITS)
        with self._f.each(0, words) if words > 1 else nullcontext(0) as word:
            self._word = word
            yield self._f.let(self.allowed(pick, word))

    def allowed(self, pick: steps.Pick, word: Word) -> Word:
        """One word of the mask of the values that a pick may take."""
        words = -(-pick.size // MASK_BITS)
        mask = self._window(pick.window, words, word)
        for source in pick.masks:
            mask &= self._mask(source, word)
        for source in pick.without:
            mask &= ~self._mask(source, word)
        for test, place in pick.exclusions:
            holds, bit = self.value(test), self._f.let(self.value(place))
            holds = holds & equal(bit >> 6, word) if words > 1 else holds
            mask &= ~operation("shl", holds, bit)
        return mask

    def _window(self, window: int, words: int, word: Word) -> Word:
        if window == -1 or words == 1:
            return window
        parts = memoryview(window.to_bytes(8 * words, "little")).cast("q")
        return self._basics.module.table(parts)[word]

    def _mask(self, mask: steps.Mask, word: Word) -> Value:
        store, words = mask.store, mask.store.words(mask.index)
        array = self._basics.layout[store].masks[mask.index]
        skipped, shift = divmod(mask.shift, MASK_BITS)
        group = cell_number(store, mask.index.given, [self.value(key) for key in mask.given])
        place = self._f.let(group * words + word + skipped)
        if not shift or skipped + 1 == words:
            return array[place] >> shift
        following = select(compare("lt_s", word + skipped + 1, words), array[place + 1], 0)
        return array[place] >> shift | following << (MASK_BITS - shift)

    def _look_up(self, step: steps.Lookup, fail: str, loops: ExitStack) -> int:
        f, store, storage = self._f, step.store, self._queries.storage
        key = [self.value(code) for code in step.key]
        if store.is_bits:
            f.jump(fail, when=fails(storage.has(f, store, key)))
            return 0
        row, start = storage.cell(f, store, key)
        if store.is_listed:
            row = loops.enter_context(self._each_row(row, start, 1 + len(store.values)))
        elif not step.certain:
            f.jump(fail, when=fails(at(row, start)))
        self.read_row(step, row, start)
        return store.rows.high if store.is_listed else 0

    def read_row(self, step: steps.Lookup, row: Word, start: int) -> None:
        """Fill a lookup's slots from the row that begins `start` words after a pointer."""
        for offset, slot in enumerate((step.copies, *step.values), start):
            if slot is not None:
                self._f.set(self.slot(slot), at(row, offset))

    @contextmanager
    def _each_row(self, first: Word, start: int, width: int) -> Iterator[Word]:
        row = self._f.variable(first)
        with self._f.repeat(at(row, start)):
            yield row
            self._f.add(row, width)

    @contextmanager
    def each_answer(self, step: steps.Prove) -> Iterator[None]:
        """The body runs for each answer of a call, with its slots filled."""
        f, queries = self._f, self._queries
        inputs = self.values(step.inputs)
        if self._free is None:
            answer = f.variable(queries.prove(self._depth, *inputs, mode=step.mode))
        else:
            answer = queries.recall(f, step.mode, inputs, self._free)
            self._free = f.variable(queries.answers[0])
        with f.repeat(answer):
            for offset, slot in enumerate((step.proofs, *step.outputs), 1):
                f.set(self.slot(slot), at(answer, offset))
            f.set(answer, at(answer))
            yield
