"""Breadth-first search inside the module. `python.exploring` is the specification.

The set of keys is also the queue. Everything else that a batch finds goes into arrays that the host
empties afterwards, so the module holds nothing for a state but its key and its entry.
"""

from playproof.ceptre.engine.graph import NO_RULE, Survey
from playproof.ceptre.engine.wasm.keys import KeySet
from playproof.ceptre.engine.wasm.layout import QUIET
from playproof.ceptre.engine.wasm.module import Module, routine
from playproof.ceptre.engine.wasm.packing import Packing
from playproof.ceptre.engine.wasm.playing import Playing
from playproof.ceptre.engine.wasm.rules import MARK, MAX_MOVES, OWNER, RULE, WEIGHT
from playproof.ceptre.engine.wasm.text import Array, Function, Word, at, equal, fails, least
from playproof.ceptre.engine.wasm.turns import Turns

#: What `expand` gives: it may go on, it has just found a goal for the first time, or it is full.
GO_ON, GOAL, FULL = range(3)
MAX_KEY_BYTES = 3 << 30
BATCH = 1 << 15  # states
_EDGES = 1 << 16  # a batch ends once it has more
_TOGETHER = 8  # new keys whose places in the table are fetched at once
_INTERACTIVE = 1


class Output:
    """An array that the module appends to, and that the host empties."""

    def __init__(self, module: Module, code: str, room: int) -> None:
        self.code = code  # as the `array` module has it
        self.items: Array = module.allocate(room, {"B": 1, "I": 4, "i": 4, "q": 8}[code])
        self.count = module.cell()

    def append(self, f: Function, word: Word) -> None:
        count = f.variable(self.count[0])
        f.set(self.items[count], word)
        f.set(self.count[0], count + 1)


class Exploring:
    """`outputs` are named as in `StateGraph`, with a number for a pattern or a player."""

    def __init__(self, playing: Playing, survey: Survey) -> None:
        self._playing, self._survey = playing, survey
        self._rules, self._basics, self._layout = (
            playing.rules,
            playing.basics,
            playing.basics.layout,
        )
        self.module = module = playing.module
        self._turns = Turns(playing, ())
        self._packing = Packing(self._basics, self._rules.queries.storage)
        self.states = KeySet(self._basics, self._packing.width)
        self._key = module.allocate(_TOGETHER * self._packing.width)
        program = playing.plan.schema.program
        playing.stop_in(playing.plan.schema.setting.interactive, _INTERACTIVE)
        self.expanded, self.quiet, self._edges = module.cell(), module.cell(), module.cell()
        #: Not 0 for each rule that can fire somewhere, and for each pattern that has matched.
        self.fired = module.allocate(len(program.rules))
        self.found = module.allocate(len(survey.patterns))
        for_state = {"is_quiet": "B", "dead_ends": "I", "starts": "I"}
        for_state |= {f"matches {number}": "B" for number in range(len(survey.patterns))}
        for_state |= {f"payoffs {number}": "q" for number in range(len(program.players))}
        for_edge = {"parents": "I", "targets": "I", "weights": "q"}
        for_edge |= {"owners": "i", "rules": "i", "allowed": "B"}
        self.outputs = {name: Output(module, code, BATCH) for name, code in for_state.items()}
        for name, code in for_edge.items():
            self.outputs[name] = Output(module, code, _EDGES + MAX_MOVES + 1)

    @routine
    def begin(self, f: Function, heap: Word) -> None:
        """Make the current frame the first state."""
        f.do(self.states.reset(heap, 10))
        f.do(self._packing.pack(self._key.start))
        f.do(self.states.find(self._key.start, add=True))

    @routine
    def number(self, f: Function) -> None:
        """The number of the current frame's state, or -1."""
        f.do(self._packing.pack(self._key.start))
        f.give(self.states.find(self._key.start, add=False))

    @routine
    def visit(self, f: Function, number: Word) -> None:
        f.do(self._packing.unpack(self.states.key(number)))

    @routine
    def expand(self, f: Function, most: Word) -> None:
        """Look into one batch of states, as long as no more than `most` have been found."""
        survey, states, number = self._survey, self.states, self.expanded[0]
        end, edges = f.let(number + BATCH), f.let(self._edges[0] + _EDGES)
        count = states.count[0]
        with f.repeat(
            (number < count)
            & (number < end)
            & (count - self.quiet[0] <= most)
            & (self._edges[0] < edges)
        ):
            self._basics.poll(f)
            f.do(self.visit(number))
            f.set(self._turns.end[0], self._playing.list_moves())
            moves = f.let((self._turns.end[0] - self._rules.moves) // self._rules.row_words)
            with f.repeat(count + moves >= states.room):
                f.give(FULL, when=states.grown_words > MAX_KEY_BYTES // 8)
                f.do(states.grow())
            is_end, is_goal = f.variable(0), f.variable(0)
            for pattern, join in enumerate(self._playing.plan.patterns):
                matches = f.let(self._rules.queries.exists(join=join))
                self.outputs[f"matches {pattern}"].append(f, matches)
                if pattern in survey.ends:
                    f.set(is_end, is_end | matches)
                if pattern in survey.goals:
                    f.set(is_goal, is_goal | matches & fails(self.found[pattern]))
                    f.set(self.found[pattern], self.found[pattern] | matches)
            self.outputs["is_quiet"].append(f, self._layout.place[0] & QUIET)
            with f.when(fails(is_end)), f.when(moves):
                self._follow_moves(f)
                f.otherwise()
                self._dead_end(f)
            if survey.edges != "none":
                self.outputs["starts"].append(f, self._edges[0])
            f.add(number, 1)
            f.give(GOAL, when=is_goal)
        f.give(GO_ON)

    def _dead_end(self, f: Function) -> None:
        with f.when(fails(self._layout.place[0] & QUIET)):
            self.outputs["dead_ends"].append(f, self.expanded[0])
            f.do(self._rules.pay())
            for player in range(len(self._playing.plan.schema.program.players)):
                self.outputs[f"payoffs {player}"].append(f, self._rules.payoffs[player])

    def _follow_moves(self, f: Function) -> None:
        basics, layout, root = self._basics, self._layout, self._turns.root.start
        if self._survey.edges == "full":
            for number in range(len(self._survey.restrictions)):
                f.do(self._turns.restrict(number=number))
        basics.copy(f, root, layout.origin, layout.fact_words + 1)
        width, group = self._rules.row_words, _TOGETHER * self._rules.row_words
        with f.each(self._rules.moves, self._turns.end[0], group) as first:
            end, key = f.let(least(first + group, self._turns.end[0])), f.variable(self._key.start)
            with f.each(first, end, width) as row:
                f.set(self.fired[at(row, RULE)], 1)
                f.do(self._rules.fire_row(row))
                f.do(self._packing.pack(key))
                f.add(key, self.states.width)
                basics.copy(f, layout.origin, root, layout.fact_words + 1)
            self.states.prefetch(f, self._key.start, key)
            f.set(key, self._key.start)
            with f.each(first, end, width) as row:
                f.do(self._edge(key, *(at(row, field) for field in (WEIGHT, OWNER, RULE, MARK))))
                f.add(key, self.states.width)
        if self._survey.quiesce and self._playing.plan.schema.setting.interactive:
            own = fails(self._playing.is_link(self._rules.moves))
            with f.when(self._playing.stops[layout.place[0]] & own):
                f.add(layout.place[0], QUIET)
                f.do(self._packing.pack(self._key.start))
                f.add(self.quiet[0], f.let(self._edge(self._key.start, 0, 0, NO_RULE, -1)))

    @routine
    def _edge(
        self, f: Function, key: Word, weight: Word, owner: Word, rule: Word, allowed: Word
    ) -> None:
        """Add an edge to the state with this key. Gives 1 if that state is new."""
        count = f.let(self.states.count[0])
        target = f.let(self.states.find(key, add=True))
        f.add(self._edges[0], 1)
        if self._survey.edges != "none":
            self.outputs["targets"].append(f, target)
        if self._survey.edges == "full":
            described = {"weights": weight, "owners": owner, "rules": rule, "allowed": allowed}
            for name, word in described.items():
                self.outputs[name].append(f, word)
        with f.when(equal(target, count)):
            self.outputs["parents"].append(f, self.expanded[0])
            f.give(1)
