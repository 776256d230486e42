"""Play a sketch out, with the moves that a player would make: backward from the blueprint."""

from collections.abc import Mapping
from typing import NamedTuple

from playproof.base.budget import Budget
from playproof.catabot.deduction.game import DeductionGame
from playproof.catabot.deduction.goals import Body, Sketch
from playproof.catabot.deduction.unknowns import Bindings, is_brick
from playproof.catabot.deduction.workshop import Workshop
from playproof.catabot.kernel.deduction.rules import Line, instance, map_terms
from playproof.catabot.kernel.deduction.steps import eigenvariable
from playproof.logic.formulas import (
    FALSE,
    And,
    Atom,
    ForAll,
    Formula,
    Implies,
    canonical,
    free_variables,
    substitute,
)
from playproof.logic.matching import positions
from playproof.logic.terms import Term, term_at


class _Names(NamedTuple):
    """What the search's unknowns and new bricks are in the game. Any stack does for the rest."""

    bindings: Bindings
    bricks: Mapping[Term, Term]
    anything: Term

    def body(self, formula: Formula) -> Formula:
        formula = substitute(formula, self.bindings)
        formula = substitute(formula, dict.fromkeys(free_variables(formula), self.anything))
        return map_terms(
            formula, lambda term: self.bricks.get(term, self.anything) if is_brick(term) else None
        )

    def stack(self, term: Term) -> Term:
        holder = self.body(Atom("", (term,)))
        assert isinstance(holder, Atom)
        return holder.args[0]

    def within(self, sketch: Sketch, room: int) -> "_Names":
        if sketch.stack is None:
            return self
        return self._replace(bricks={**self.bricks, sketch.stack: eigenvariable(room)})


class Builder:
    """`moves` lead from the state it was given to `state`."""

    def __init__(self, game: DeductionGame, state: Workshop) -> None:
        self.game = game
        self.state = state
        self.moves: list[str] = []
        self._open: list[int] = []
        self._budget = Budget(None)

    def is_built(self, piece: int) -> bool:
        return self.state.pieces[piece].step is not None

    def usable(self, goal: int) -> dict[int, Line]:
        rooms = self.state.pieces[goal].scope
        pieces = enumerate(self.state.pieces)
        return {number: line for number, line in pieces if line.is_asserted and line.reaches(rooms)}

    def follow(self, sketch: Sketch, goal: int, budget: Budget) -> None:
        self._open, self._budget = [], budget
        self._build(sketch, goal, _Names({}, {}, self.game.tray.constants[0]))

    def _find(self, body: Formula, goal: int) -> int | None:
        key = canonical(body)
        return next((n for n, line in self.usable(goal).items() if line.key == key), None)

    def _make(self, *words: object) -> int:
        """Make a move, and give the number of its first new piece."""
        self._budget.check()
        first = len(self.state.pieces)
        self.moves.append(" ".join(map(str, words)))
        self.state = self.game.apply(self.state, self.moves[-1])
        return first

    def _build(self, sketch: Sketch, goal: int, names: _Names) -> None:
        self._open.append(goal)
        if not self._overtaken():
            self._carry_out(sketch, goal, names)
        self._open.pop()

    def _overtaken(self) -> bool:
        """Whether a body made on the way has fitted one of the blueprints being worked on."""
        return any(map(self.is_built, self._open))

    def _carry_out(self, sketch: Sketch, goal: int, names: _Names) -> None:
        if sketch.bindings is not None:
            names = names._replace(bindings=sketch.bindings)
        if sketch.absurd and self.state.pieces[goal].formula != FALSE:
            goal = self._make("grow for", goal)
        source = self._take_apart(sketch, goal, names)
        if self._overtaken():
            return
        parts = sketch.parts[len(sketch.use.food) if sketch.use else 0 :]
        if sketch.move == "have":
            self._build(parts[0], goal, names)
            return
        first = self._make(*self._words(sketch, source, goal, names))
        if sketch.move in ("fold", "flip", "melt", "part", "unseal"):
            for index, part in enumerate(parts):
                room = first + 2 * index
                self._build(part, room + 1, names.within(sketch, room))
        else:
            for index, part in enumerate(parts):
                self._build(part, first + index, names)

    def _words(self, sketch: Sketch, source: int | None, goal: int, names: _Names) -> list[object]:
        match sketch.move:
            case "left" | "right":
                return ["build", goal, sketch.move]
            case "seal" if sketch.stack is not None:
                return ["build", goal, self.game.tray.spell(names.stack(sketch.stack))]
            case "flip":
                return ["flip for", goal]
            case "part" | "unseal":
                return [sketch.move, source, "for", goal]
            case "swap" | "unswap":
                return [sketch.move, source, "for", goal, f"#{self._copy(goal, sketch.place)}"]
        return ["build", goal]

    def _copy(self, goal: int, place: tuple[int, ...]) -> int:
        """Which copy of its stack stands at a place in a blueprint."""
        atom = self.state.pieces[goal].formula
        assert isinstance(atom, Atom)
        stack = term_at(atom.args, place)
        return [path for path, term in positions(atom.args) if term == stack].index(place)

    def _take_apart(self, sketch: Sketch, goal: int, names: _Names) -> int | None:
        """The piece that a sketch's use leads to. Parts that are there already are not remade."""
        if sketch.use is None:
            return None
        body, food = names.body(sketch.use.source.formula), iter(sketch.parts)
        for step in sketch.use.steps:
            if self._overtaken():
                return None
            source = self._find(body, goal)
            if isinstance(step, Body):
                assert isinstance(body, Implies)
                self._feed(source, body, next(food), goal, names)
                body = body.right
                continue
            if isinstance(step, str):
                assert isinstance(body, And)
                body, words = getattr(body, step), ("break", source, step)
            else:
                assert isinstance(body, ForAll)
                stack = names.stack(step)
                body, words = instance(body, stack), ("drop", source, self.game.tray.spell(stack))
            if self._find(body, goal) is None:
                self._make(*words)
        return self._find(body, goal)

    def _feed(
        self, mouth: int | None, body: Implies, food: Sketch, goal: int, names: _Names
    ) -> None:
        if self._find(body.right, goal) is not None:
            return
        if (ready := self._find(body.left, goal)) is not None:
            self._make("feed", mouth, ready)
        else:
            self._build(food, self._make("feed", mouth, "for", goal), names)
