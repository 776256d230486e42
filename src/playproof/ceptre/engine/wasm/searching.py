"""Tree search inside the module. `engine.treesearch` is the specification.

A node is known by a hash of the moves that lead to it, and lies in an open-addressed table. The
table, and after it the path of the current playout, take up scratch memory that the caller gives.
"""

from math import log

from playproof.ceptre.engine.treesearch import DISTANT, EXPLORATION, PATIENCE
from playproof.ceptre.engine.wasm.basics import GOLDEN, real
from playproof.ceptre.engine.wasm.module import routine
from playproof.ceptre.engine.wasm.playing import LIMIT, STAGE
from playproof.ceptre.engine.wasm.rules import KEY, MARK
from playproof.ceptre.engine.wasm.text import (
    Function,
    Value,
    Word,
    at,
    differ,
    equal,
    fails,
    greatest,
    least,
    operation,
    select,
)
from playproof.ceptre.engine.wasm.turns import ANYONE, Turns

HASH, VISITS, REWARD, NODE_WORDS = range(4)
NO_GOAL = -1
SCRATCH_WORDS = 4 * NODE_WORDS + 2  # for each playout: at most four nodes, and a step of the path
#: The mode in which play pauses wherever a player or a side may have a turn.
DECISIONS = 1
_SCALE = 1 << 20  # scores are compared as whole numbers


def scratch_words(playouts: int) -> int:
    """The memory that a search needs."""
    return (playouts + 1) * SCRATCH_WORDS


class Searching:
    def __init__(self, turns: Turns) -> None:
        self._turns, self._playing, self._rules = turns, turns.playing, turns.rules
        self._basics, self.module = turns.basics, turns.module
        self._table, self._last = self.module.cell(), self.module.cell()
        self._players = len(self._basics.plan.schema.program.players)

    @routine
    def search(
        self,
        f: Function,
        starts: Word,
        count: Word,
        playouts: Word,
        limit: Word,
        goal: Word,
        owner: Word,
        scratch: Word,
    ) -> None:
        """Grow a tree from `count` frames. Gives the number of playouts that it made."""
        basics, layout = self._basics, self._basics.layout
        nodes = f.variable(1 << 64 - operation("clz", 2 * playouts))
        f.set(self._table[0], scratch)
        f.set(self._last[0], nodes - 1)
        basics.clear(f, scratch, nodes * NODE_WORDS)
        path = f.variable(scratch + nodes * NODE_WORDS)
        lowest, highest, first, futile = (f.variable(word) for word in (0, 0, 0, 1))
        with f.each(0, playouts) as made:
            f.do(basics.load_frame(starts + made % count * layout.frame_words))
            distant = f.let(limit - layout.steps[0] > DISTANT)
            end = f.variable(self._descend(made, limit, owner, path, greatest(highest - lowest, 1)))
            stop = f.variable(self._playing.play(limit, 0))
            won = f.variable(0)
            with f.when(equal(goal, NO_GOAL)):
                f.do(self.pay_at_end(stop))
                f.otherwise()
                f.set(won, self._rules.holds(goal))
            with f.each(path, end, 2) as entry:
                reward = f.variable(equal(won, equal(at(entry, 1), at(path, 1))))
                with f.when(equal(goal, NO_GOAL)):
                    f.set(reward, self._utility(greatest((at(entry, 1) >> 32) - 1, 0)))
                f.add(at(at(entry), VISITS), 1)
                f.add(at(at(entry), REWARD), reward)
                f.set(lowest, least(lowest, reward))
                f.set(highest, greatest(highest, reward))
                with f.when(equal(entry, path)):
                    f.set(first, select(made, first, reward))
                    f.set(futile, futile & equal(stop, LIMIT) & equal(reward, first))
            f.give(PATIENCE, when=equal(made, PATIENCE - 1) & futile & distant)
        f.give(playouts)

    @routine
    def pay_at_end(self, f: Function, stop: Word) -> None:
        """Fill in the payoffs. A play that is cut short pays nothing."""
        rules = self._rules
        if self._basics.plan.payoffs:
            f.do(rules.pay())
            with f.when(equal(stop, LIMIT)), f.when(self._playing.list_moves() > rules.moves):
                self._basics.clear(f, rules.payoffs.start, self._players)

    def _utility(self, player: Value) -> Value:
        payoffs = self._rules.payoffs
        return payoffs[player] - payoffs[1 - player] if self._players == 2 else payoffs[player]

    @routine
    def _descend(
        self, f: Function, made: Word, limit: Word, owner: Word, path: Word, spread: Word
    ) -> None:
        """Follow the tree to a new node. Each node goes on the path, with who chose it."""
        turns, first = self._turns, self._rules.moves
        end, parent, visits = f.variable(path), f.variable(0), f.variable(made)
        f.set(turns.end[0], self._playing.list_moves())
        f.do(turns.begin_turn(owner))
        with f.repeat(turns.end[0] > first):
            forced = equal(turns.end[0], first + self._rules.row_words)
            with f.when((end > path) & (forced | ((turns.owner[0] & turns.side[0]) < 0))):
                f.do(self._playing.apply(turns.draw(-1)))
                f.otherwise()
                row = f.variable(self._select(parent, visits, spread))
                f.set(parent, self._child(f, parent, row))
                node = f.variable(self._node(parent))
                f.set(at(node, HASH), parent)
                f.set(at(end), node)
                f.set(at(end, 1), (turns.owner[0] + 1 << 32) + turns.side[0] + 1)
                f.add(end, 2)
                f.do(self._playing.apply(row))
                f.set(visits, at(node, VISITS))
                f.give(end, when=equal(visits, 0))
            f.give(end, when=differ(turns.reach_turn(limit, DECISIONS), STAGE))
            f.do(turns.begin_turn(ANYONE))
        f.give(end)

    def _child(self, f: Function, parent: Word, row: Word) -> Value:
        return self._basics.mix(f, parent * GOLDEN + at(row, KEY)) | 1

    @routine
    def _node(self, f: Function, wanted: Word) -> None:
        """The node with this hash, or the empty place for it."""
        place = f.variable(wanted >> 1)
        with f.repeat():
            node = f.variable(self._table[0] + (place & self._last[0]) * NODE_WORDS)
            f.give(node, when=equal(at(node, HASH), wanted) | fails(at(node, HASH)))
            f.add(place, 1)

    @routine
    def _select(self, f: Function, parent: Word, visits: Word, spread: Word) -> None:
        """A listed move that is untried, at random, or else the one with the best UCT score."""
        # A double's bits, read as a whole number, follow its logarithm to base 2 within 0.09.
        bits = Value(f"(i64.reinterpret_f64 {real(greatest(visits, 1))})") - (1023 << 52)
        logarithm = f"(f64.mul {real(bits)} (f64.const {log(2) / (1 << 52)}))"
        size = f"(f64.mul {real(spread)} (f64.const {EXPLORATION * _SCALE}))"
        bonus = f.let(Value(f"(i64.trunc_sat_f64_s (f64.mul {size} (f64.sqrt {logarithm})))"))
        best, top, untried = f.variable(0), f.variable(-1 << 63), f.variable(0)
        with f.each(self._rules.moves, self._turns.end[0], self._rules.row_words) as row:
            node = f.variable(self._node(self._child(f, parent, row)))
            with f.when(at(node, VISITS)):
                tries, reward = real(at(node, VISITS)), real(at(node, REWARD))
                mean = f"(f64.div (f64.mul {reward} (f64.const {_SCALE})) {tries})"
                total = f"(f64.add {mean} (f64.div {real(bonus)} (f64.sqrt {tries})))"
                score = f.variable(Value(f"(i64.trunc_sat_f64_s {total})"))
                better = f.let((score >= top) & fails(untried))
                f.set(best, select(better, row, best))
                f.set(top, select(better, score, top))
                f.otherwise()
                f.add(untried, 1)
                f.set(best, select(self._basics.below(f, untried), best, row))
        f.give(best)

    @routine
    def mark_nodes(self, f: Function) -> None:
        """After a search, make each listed move's mark a pointer to its node. Gives the move that
        was tried most, or of those the one that paid most."""
        best = f.variable(self._rules.moves)
        with f.each(self._rules.moves, self._turns.end[0], self._rules.row_words) as row:
            f.set(at(row, MARK), self._node(self._child(f, 0, row)))
            this, that = (f.let(at(each, MARK)) for each in (row, best))
            richer = equal(at(this, VISITS), at(that, VISITS)) & (
                at(this, REWARD) > at(that, REWARD)
            )
            f.set(best, select((at(this, VISITS) > at(that, VISITS)) | richer, row, best))
        f.give(best)
