"""The lifting lemma as a player: a derivation on instances of catabots becomes real moves.

The search, `join` and the TSTP reader all reason about instances, and read an equation both ways.
The lifter keeps, for each such clause, a catabot that says at least as much. It adds the factorings
and symmetries that the game needs, and skips a step whose literal has already gone.
"""

from collections.abc import Sequence
from typing import NamedTuple

from playproof.catabot.first_order.board import State
from playproof.catabot.first_order.game import FirstOrderGame
from playproof.catabot.first_order.manual import touches
from playproof.catabot.first_order.moves import UNIFYING, Move, derive
from playproof.catabot.kernel.first_order.equality import (
    REFLEXIVITY,
    SYMMETRY,
    TRANSITIVITY,
    equation,
    predicate_congruence,
)
from playproof.catabot.kernel.first_order.inferences import variables_of
from playproof.logic.clauses import Clause, Literal, normalized
from playproof.logic.terms import App, Path, Substitution, Symbol, Term, Var, replace_at, term_at


class Copy(NamedTuple):
    """A catabot, and an instance of it, block for block."""

    number: int
    blocks: Clause

    def under(self, substitution: Substitution) -> "Copy":
        return Copy(self.number, tuple([block.under(substitution) for block in self.blocks]))

    def without(self, block: int) -> Clause:
        return self.blocks[:block] + self.blocks[block + 1 :]

    def find(self, literal: Literal) -> int | None:
        """The block that is this literal, or failing that, this equation turned round."""
        for reading in (literal, turned(literal)):
            if reading in self.blocks:
                return self.blocks.index(reading)
        return None


def turned(literal: Literal) -> Literal:
    return literal.with_args(literal.args[::-1]) if literal.is_equation else literal


def _is_absurd(literal: Literal) -> bool:
    return literal.is_equation and not literal.positive and literal.args[0] == literal.args[1]


class Lifter:
    """Plays on from a state, in the game's own mode, and never makes a catabot twice."""

    def __init__(self, game: FirstOrderGame, state: State) -> None:
        self.game = game
        self.state = state
        self._numbers: dict[Clause, int] = {}
        for number, (clause, _) in enumerate(state.catabots):
            self._numbers.setdefault(clause, number)

    def copy(self, number: int) -> Copy:
        return Copy(number, self._clause(number))

    def known(self, clause: Clause) -> Copy | None:
        """The catabot that is this clause but for the names of its variables, if there is one."""
        number = self._numbers.get(normalized(clause))
        return None if number is None else Copy(number, tuple(dict.fromkeys(clause)))

    def tidy(self, copy: Copy) -> Copy:
        """Merge the blocks that are equal in the instance, and remove each `t != t`."""
        places: dict[Literal, int] = {}
        for later, literal in enumerate(copy.blocks):
            if (first := places.setdefault(literal, later)) < later:
                return self.tidy(self._play("factor", [copy], (first, later)))
        for later, literal in enumerate(copy.blocks):
            if _is_absurd(literal):
                reflexivity = self._axiom(REFLEXIVITY, literal.negated())
                return self.tidy(self._mate(copy, reflexivity, later, 0))
            if literal.is_equation and places.get(turned(literal), later) < later:
                return self.tidy(self._turn(copy, later))
        return copy

    def resolve(self, left: Copy, right: Copy, pivot: Literal) -> Copy:
        """Resolve on a literal of the left instance."""
        left, right = self.tidy(left), self.tidy(right)
        one, other = left.find(pivot), right.find(pivot.negated())
        if one is None or other is None:
            return left if one is None else right
        if left.blocks[one].args != right.blocks[other].args:
            return self.resolve(self._turn(left, one), right, pivot)
        return self.tidy(self._mate(left, right, one, other))

    def swap(self, source: Copy, target: Copy, literal: Literal, path: Path, new: Term) -> Copy:
        """Put `new` at a path into a literal of the target, by an equation of the source."""
        source, target = self.tidy(source), self.tidy(target)
        old = term_at(literal.args, path)
        assert old is not None
        balance, block = source.find(equation(old, new)), target.find(literal)
        if block is None or old == new:
            return target
        if balance is None:
            return source
        if target.blocks[block] == source.blocks[balance].negated() and len(path) == 1:
            return self.tidy(self._mate(source, target, balance, block))
        if target.blocks[block] != literal:
            path = (1 - path[0], *path[1:])
        target = self._expose(target, block, path)
        blocks = [*target.blocks, *source.without(balance)]
        blocks[block] = literal.with_args(replace_at(blocks[block].args, path, new))
        details = (balance, source.blocks[balance].args.index(old), block, *path)
        return self.tidy(self._play("swap", [source, target], details, blocks))

    def factor_equations(self, copy: Copy, shared: Term, one: Term, other: Term) -> Copy:
        """From `shared = one | shared = other` to `one != other | shared = other`."""
        dropped = equation(shared, one)
        instance = equation(one, other).negated(), dropped.negated(), equation(shared, other)
        return self.resolve(copy, self._axiom(TRANSITIVITY, *instance), dropped)

    def excluded_middle(self, literal: Literal) -> Copy:
        """`literal | ~literal`, for a literal with arguments in a game with equality."""
        atom = literal._replace(positive=True)
        if atom.is_equation:
            return self._turn(self._axiom(SYMMETRY, atom.negated(), turned(atom)), 1)
        same = equation(atom.args[0], atom.args[0]).negated()
        congruence = predicate_congruence(atom.symbol, 0)
        return self.tidy(self._axiom(congruence, same, atom.negated(), atom))

    def _clause(self, number: int) -> Clause:
        return self.state.catabots[number].clause

    def _axiom(self, axiom: Clause, *instance: Literal) -> Copy:
        return Copy(self._numbers[axiom], instance)

    def _turn(self, copy: Copy, block: int) -> Copy:
        literal = copy.blocks[block]
        pair = literal.negated(), turned(literal)
        symmetry = self._axiom(SYMMETRY, *(pair if literal.positive else pair[::-1]))
        return self._mate(copy, symmetry, block, 0 if literal.positive else 1)

    def _mate(self, left: Copy, right: Copy, one: int, other: int) -> Copy:
        blocks = left.without(one) + right.without(other)
        return self._play("mate", [left, right], (one, other), blocks)

    def _expose(self, copy: Copy, block: int, path: Path) -> Copy:
        """Drop bricks until the catabot itself reaches to the end of the path."""
        for depth in range(1, len(path)):
            clause = self._clause(copy.number)
            there = term_at(clause[block].args, path[:depth])
            wanted = term_at(copy.blocks[block].args, path[:depth])
            if isinstance(there, Var) and isinstance(wanted, App):
                brick = self.game.board.bricks[Symbol(wanted.symbol, len(wanted.args))]
                copy = self._play("drop", [copy], (variables_of(clause).index(there.name), brick))
        return copy

    def _play(
        self,
        verb: str,
        parents: list[Copy],
        details: tuple[int, ...],
        blocks: Sequence[Literal] | None = None,
    ) -> Copy:
        """Make a move. `blocks` is its child's instance before merging; by default the parent's."""
        tray = self.game.board.tray
        clauses = [self._clause(parent.number) for parent in parents]
        if verb in UNIFYING and not self.game.assisted:
            # Only a factoring can merge blocks here, since those of a tidy instance all differ.
            for touch in touches(Move(verb, (), details), clauses, tray):
                parents[touch.side] = self._play(touch.verb, [parents[touch.side]], touch.details)
            if verb == "factor":
                return parents[0]
            clauses = [self._clause(parent.number) for parent in parents]
        move = Move(verb, tuple(parent.number for parent in parents), details)
        child = derive(move, clauses, tray)
        instances = dict(zip(child, parents[0].blocks if blocks is None else blocks, strict=True))
        clause = normalized(child)
        if clause not in self._numbers:
            self._numbers[clause] = len(self.state.catabots)
            self.state = self.game.make(self.state, move)
        return Copy(self._numbers[clause], tuple(instances.values()))
