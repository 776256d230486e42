"""Bodies as players meet them: in moves, in views and in the terminal, never with their names.

    shape = head | couple(shape, shape) | fork(shape, shape) | mouth(shape, shape) | open(shape)
          | sealed(shape) | same(stack, stack) | blockN(stack...) | @PIECE | @PIECE.PART.PART...
    stack = brickN(stack...) | tankN | @ROOM

Brackets and commas only help the eye. `tank0` belongs to the outermost frame of the shape.
"""

import re
from collections import deque
from collections.abc import Iterable, Sequence

from playproof.base.errors import IllegalMove
from playproof.base.stored import Json
from playproof.catabot.kernel.deduction.rules import Line
from playproof.catabot.kernel.deduction.sequents import MAX_DEPTH
from playproof.catabot.kernel.deduction.steps import eigenvariable, subproof_of
from playproof.catabot.words import piece
from playproof.logic.formulas import (
    EQUALS,
    FALSE,
    TRUE,
    And,
    Atom,
    Binary,
    Exists,
    ForAll,
    Formula,
    Implies,
    Or,
    Quantified,
    children,
    free_variables,
    functions_of,
    predicates_of,
)
from playproof.logic.terms import App, Symbol, Term, Var, fresh_names

_BINARY: dict[str, type[Binary]] = {"couple": And, "fork": Or, "mouth": Implies}
_FRAMES: dict[str, type[Quantified]] = {"open": ForAll, "sealed": Exists}
_WORDS = {kind: word for word, kind in (*_BINARY.items(), *_FRAMES.items())}
_NUMBERED = re.compile(r"(block|brick|tank)([0-9]{1,6})")


class Tray:
    """The blocks and bricks of a level, numbered in order of first occurrence."""

    def __init__(self, bodies: Iterable[Formula]) -> None:
        blocks, bricks = dict[Symbol, None](), dict[Symbol, None]()
        for body in bodies:
            blocks |= dict.fromkeys(predicates_of(body))
            bricks |= dict.fromkeys(functions_of(body))
        blocks.pop(Symbol(EQUALS, 2), None)
        if all(symbol.arity for symbol in bricks):
            bricks[Symbol(next(fresh_names("c", {symbol.name for symbol in bricks})), 0)] = None
        self.blocks, self.bricks = list(blocks), list(bricks)
        self.constants = [App(symbol.name) for symbol in bricks if not symbol.arity]
        self._block_looks = {symbol: look for look, symbol in enumerate(blocks)}
        self._brick_looks = {symbol: look for look, symbol in enumerate(bricks)}

    def shape(self, body: Formula, frames: tuple[str, ...] = ()) -> dict[str, Json]:
        """A body as JSON to draw."""
        if isinstance(body, Atom):
            stacks = [self.stack(arg, frames) for arg in body.args]
            if body.is_equation:
                return {"kind": "same", "parts": stacks}
            return {"kind": "block", "look": self._block_looks[body.symbol], "parts": stacks}
        if isinstance(body, Quantified):
            inner = self.shape(body.body, (*frames, body.variable))
            return {"kind": _WORDS[type(body)], "network": len(frames), "parts": [inner]}
        parts = [self.shape(part, frames) for part in children(body)]
        return {"kind": _WORDS[type(body)] if isinstance(body, Binary) else "head", "parts": parts}

    def stack(self, term: Term, frames: tuple[str, ...] = ()) -> dict[str, Json]:
        if isinstance(term, Var):
            network = len(frames) - 1 - frames[::-1].index(term.name)
            return {"kind": "tank", "network": network, "parts": []}
        if (room := subproof_of(term)) is not None:
            return {"kind": "new", "room": room, "parts": []}
        look = self._brick_looks[Symbol(term.symbol, len(term.args))]
        return {"kind": "brick", "look": look, "parts": [self.stack(a, frames) for a in term.args]}

    def spell(self, part: Formula | Term) -> str:
        return spelled(self.shape(part) if isinstance(part, Formula) else self.stack(part))


def spelled(drawing: dict[str, Json]) -> str:
    """A shape or stack of a view, as a move names it."""
    kind, parts = drawing["kind"], drawing["parts"]
    if kind == "new":
        return f"@{drawing['room']}"
    word = f"{kind}{drawing['network'] if kind == 'tank' else drawing.get('look', '')}"
    return f"{word}({', '.join(map(spelled, parts))})" if parts else word


class Words:
    """The words of a move, taken from the front."""

    def __init__(self, move: str, tray: Tray, lines: Sequence[Line]) -> None:
        self._words: deque[str] = deque(re.findall(r"[^\s(),]+", move))
        self._tray = tray
        self._lines = lines

    def __bool__(self) -> bool:
        return bool(self._words)

    def take(self, what: str) -> str:
        if not self._words:
            raise IllegalMove(f"the move ends where {what} should come")
        return self._words.popleft()

    def skip(self, word: str) -> bool:
        """Take this word if it comes next."""
        if found := bool(self._words) and self._words[0] == word:
            self._words.popleft()
        return found

    def end(self) -> None:
        if self._words:
            raise IllegalMove(f"the move is complete before `{self._words[0][:40]}`")

    def piece(self) -> int:
        return piece(self.take("the number of a piece"), len(self._lines), "piece")

    def side(self) -> str:
        if (word := self.take("`left` or `right`")) not in ("left", "right"):
            raise IllegalMove(f"expected `left` or `right`, not `{word[:40]}`")
        return word

    def copies(self) -> tuple[int, ...] | None:
        if self.skip("none"):
            return ()
        found = []
        while self._words and re.fullmatch(r"#[0-9]{1,6}", self._words[0]):
            found.append(int(self._words.popleft()[1:]))
        return tuple(found) or None

    def shape(self, frames: int = 0, depth: int = 0) -> Formula:
        word = self._deeper("a shape", depth)
        if word in _BINARY:
            return _BINARY[word](self.shape(frames, depth + 1), self.shape(frames, depth + 1))
        if word in _FRAMES:
            return _FRAMES[word](f"X{frames + 1}", self.shape(frames + 1, depth + 1))
        if word == "head":
            return FALSE
        if word.startswith("@"):
            return self._part(word)
        symbol = Symbol(EQUALS, 2) if word == "same" else _look(word, "block", self._tray.blocks)
        return Atom(symbol.name, tuple(self.stack(frames, depth + 1) for _ in range(symbol.arity)))

    def stack(self, frames: int = 0, depth: int = 0) -> Term:
        word = self._deeper("a stack", depth)
        if word.startswith("@"):
            return eigenvariable(piece(word[1:], len(self._lines), "piece"))
        if (found := _NUMBERED.fullmatch(word)) and found[1] == "tank":
            if int(found[2]) >= frames:
                raise IllegalMove(f"{word} has no frame around it")
            return Var(f"X{int(found[2]) + 1}")
        symbol = _look(word, "brick", self._tray.bricks)
        return App(symbol.name, tuple(self.stack(frames, depth + 1) for _ in range(symbol.arity)))

    def _deeper(self, what: str, depth: int) -> str:
        if depth >= MAX_DEPTH:
            raise IllegalMove(f"a shape may nest {MAX_DEPTH} deep at most")
        return self.take(what)

    def _part(self, word: str) -> Formula:
        first, *path = word[1:].split(".")
        body = self._lines[piece(first, len(self._lines), "piece")].formula
        for place in path:
            body = children(body)[piece(place, len(children(body)), "part")]
        if body == TRUE or free_variables(body):
            raise IllegalMove(f"{word[:40]} is not a whole body")
        return body


def _look(word: str, kind: str, symbols: Sequence[Symbol]) -> Symbol:
    found = _NUMBERED.fullmatch(word)
    if found is None or found[1] != kind:
        raise IllegalMove(f"`{word[:40]}` is not a {'shape' if kind == 'block' else 'stack'}")
    return symbols[piece(found[2], len(symbols), kind)]
