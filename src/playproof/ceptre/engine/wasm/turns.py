"""Turns, and the moves that a restriction allows. `engine.turns` is the specification."""

from collections.abc import Sequence

from playproof.ceptre.engine.interface import Side
from playproof.ceptre.engine.wasm.basics import GOLDEN
from playproof.ceptre.engine.wasm.module import routine
from playproof.ceptre.engine.wasm.playing import LIMIT, STAGE, Playing
from playproof.ceptre.engine.wasm.rules import KEY, MARK, OWNER, RULE, WEIGHT
from playproof.ceptre.engine.wasm.text import Function, Word, at, differ, equal, fails

#: For an owner whom chance has yet to pick, and for a turn that is no side's.
ANYONE, NO_SIDE = -2, -1
_MAX_TOTAL = 1 << 62


class Turns:
    """The moves of the current turn are listed up to `end`.

    While the code tries moves out, `looking` is set and the real frame is kept in `root`.
    """

    def __init__(self, playing: Playing, sides: Sequence[Side]) -> None:
        self.playing, self.rules, self.basics = playing, playing.rules, playing.basics
        self.module = module = playing.module
        self._sides, self._layout = sides, self.basics.layout
        self.end, self.owner, self.side = module.cell(), module.cell(), module.cell()
        self.looking, self.root = module.cell(), module.allocate(self._layout.frame_words)

    def look_ahead(self, f: Function) -> Word:
        """Gives what `come_back` needs."""
        f.do(self.basics.save_frame(self.root.start))
        f.set(self.looking[0], 1)
        recording = f.let(self.playing.recording[0])
        f.set(self.playing.recording[0], 0)
        return recording

    def come_back(self, f: Function, recording: Word) -> None:
        f.do(self.basics.load_frame(self.root.start))
        f.set(self.looking[0], 0)
        f.set(self.playing.recording[0], recording)

    @routine
    def reach_turn(self, f: Function, limit: Word, mode: Word) -> None:
        """Play until a stage of this mode has a move, and list its moves."""
        playing, first = self.playing, self.rules.moves
        with f.repeat():
            stop = f.variable(playing.play(limit, mode))
            f.give(stop, when=differ(stop, STAGE))
            f.set(self.end[0], playing.list_moves())
            with f.when(self.end[0] > first):
                f.give(STAGE, when=fails(playing.is_link(first)))
            f.set(stop, playing.play(self._layout.steps[0] + 1, 0))
            f.give(stop, when=differ(stop, LIMIT))

    @routine
    def draw(self, f: Function, marks: Word) -> None:
        """One of the listed moves that have one of these marks, by weight. 0 if there is none."""
        first, width, total = self.rules.moves, self.rules.row_words, f.variable(0)
        with f.each(first, self.end[0], width) as row, f.when(at(row, MARK) & marks):
            f.add(total, at(row, WEIGHT))
            self.basics.limit(f, total, "the total weight of all moves", _MAX_TOTAL)
        f.give(0, when=equal(total, 0))
        drawn = f.variable(self.basics.below(f, total))
        with f.each(first, self.end[0], width) as row, f.when(at(row, MARK) & marks):
            f.set(drawn, drawn - at(row, WEIGHT))
            f.give(row, when=drawn < 0)

    @routine
    def begin_turn(self, f: Function, given: Word) -> None:
        """Keep only one owner's listed moves, and find their side."""
        first, width, owner = self.rules.moves, self.rules.row_words, f.variable(given)
        mixed = f.variable(0)
        with f.when(equal(given, ANYONE)):
            f.set(owner, at(first, OWNER))
        with f.each(first, self.end[0], width) as row:
            f.set(mixed, mixed | at(row, OWNER) ^ owner)
        with f.when(mixed):
            with f.when(equal(given, ANYONE)):
                f.set(owner, at(self.draw(-1), OWNER))
            kept = f.variable(first)
            with f.each(first, self.end[0], width) as row, f.when(equal(at(row, OWNER), owner)):
                self.basics.copy(f, kept, row, width)
                f.add(kept, width)
            f.set(self.end[0], kept)
        f.set(self.owner[0], owner)
        f.set(self.side[0], self._side_of(owner))

    @routine
    def _side_of(self, f: Function, owner: Word) -> None:
        stages = self.basics.plan.schema.stages
        for number, side in enumerate(self._sides):
            if side.player is not None:
                f.give(number, when=equal(owner, side.player))
                continue
            for stage in sorted(side.stages):
                with f.when(equal(self._layout.place[0] >> 2, stages[stage])):
                    f.give(
                        number, when=1 if side.pattern is None else self.rules.holds(side.pattern)
                    )
        f.give(NO_SIDE)

    @routine
    def restrict(self, f: Function, *, number: int) -> None:
        """Clear the mark with this number on each listed move that the restriction forbids.

        A move is allowed if a rule of the same name in the restriction leaves the same facts.
        """
        plan, width = self.basics.plan, self.rules.row_words
        restricted, own = plan.restrictions[number]
        if not restricted:
            return
        names = sorted(restricted)
        ranks = (names.index(r.rule.name) + 1 if r.rule.name in names else 0 for r in plan.rules)
        name_of = self.module.table(ranks)
        wanted = self.basics.buffer("wanted", self._layout.frame_words).start
        recording, end = self.look_ahead(f), f.variable(self.end[0])
        for each in own:
            f.set(end, self.rules.list_matches(end, number=each))
        with f.each(self.end[0], end, width) as other:
            self._try(f, other)
            f.set(at(other, KEY), self._digest() + name_of[at(other, RULE)])
        with f.each(self.rules.moves, self.end[0], width) as row:
            name = f.let(name_of[at(row, RULE)])
            with f.when(name) as allowed:
                self._try(f, row)
                digest = f.let(self._digest() + name)
                f.do(self.basics.save_frame(wanted))
                with (
                    f.each(self.end[0], end, width) as other,
                    f.when(equal(at(other, KEY), digest)),
                ):
                    self._try(f, other)
                    f.jump(allowed, when=self._has_facts_of(wanted))
                f.set(at(row, MARK), at(row, MARK) & ~(1 << number))
        self.come_back(f, recording)

    def _try(self, f: Function, row: Word) -> None:
        self.basics.poll(f)
        f.do(self.basics.load_frame(self.root.start))
        f.do(self.rules.fire_row(row))

    @routine
    def _digest(self, f: Function) -> None:
        layout, digest = self._layout, f.variable(0)
        with f.each(layout.origin, layout.origin + layout.fact_words) as word:
            f.add(digest, (at(word) ^ at(word) >> 29) * (word * word * GOLDEN | 1))
        f.give(digest)

    @routine
    def _has_facts_of(self, f: Function, frame: Word) -> None:
        with f.each(0, self._layout.fact_words) as word:
            f.give(0, when=differ(at(word, self._layout.origin), at(frame + word)))
        f.give(1)
