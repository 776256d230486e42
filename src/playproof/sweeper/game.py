"""Playing a board, through the play layer.

    paint R C COLOUR     the tile shows its clue; a wrong colour loses
    exclude R C COLOUR   mark the tile "not this colour"; a mark is a note, and is not checked
    unmark R C [COLOUR]  take marks off
    chord R C            do what the tile's clue makes plain, trusting the marks
    chord row N, chord column N

On a classic board, to paint a tile safe is to open it. A flag is the mark "not safe", which
painting a mine also makes, and the game is won once every safe tile is open.
"""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

from playproof.logic.errors import IllegalMove, PlayproofError
from playproof.logic.source import Source
from playproof.logic.stored import Field, Json
from playproof.sweeper.engine import basic
from playproof.sweeper.engine.scene import Equation
from playproof.sweeper.kernel.board import Board, Position
from playproof.sweeper.kernel.clue import Clue, CountRule
from playproof.sweeper.kernel.formats.text import format_text, parse_text
from playproof.sweeper.kernel.grid import IS_OPEN, MEMBERS, MINE, SAFE
from playproof.sweeper.view import view_of

_TILE_MOVE = re.compile(r"(paint|exclude|unmark|chord) ([0-9]{1,6}) ([0-9]{1,6})(?: (\S{1,20}))?")
_LINE_MOVE = re.compile(r"chord (row|column) ([0-9]{1,6})")
_WHILE_OPEN = bytes(0xFF * is_open for is_open in IS_OPEN).ljust(256)
_FORMS = (
    "a move is paint, exclude or unmark with a row, a column and a colour, or chord with a place"
)


class State(NamedTuple):
    """A play so far. It holds nothing that the player has not seen."""

    painted: bytes  # the candidates that the board has confirmed
    marks: bytes  # for each tile, the colours that the player has excluded
    mistake: tuple[int, int] | None = None  # the tile and the wrong colour that lost the game

    def believed(self) -> bytes:
        """The candidates, if the marks are right."""
        return bytes(
            known & ~marked for known, marked in zip(self.painted, self.marks, strict=True)
        )


class Sweeper:
    """A board as a game. `setup` holds the solution, and `view` never does."""

    kind = "sweeper"

    def __init__(self, board: Board) -> None:
        self.board = board
        self.grid = board.grid

    @classmethod
    def from_setup(cls, setup: Field) -> Self:
        text = setup["text"]
        board = parse_text(Source(text.text(), text.place))
        if not isinstance(board, Board):
            raise text.error("must be a whole board, not a position")
        return cls(board)

    def setup(self) -> Json:
        return {"text": format_text(self.board)}

    def start(self) -> State:
        return State(self.board.candidates, bytes(self.grid.size))

    def position(self, state: State) -> Position:
        """What the board shows, without the player's marks."""
        return self.board.position(candidates=state.painted)

    def outcome(self, state: State) -> str | None:
        if state.mistake:
            return "lost"
        if self.grid.classic:
            done = state.painted.count(1 << SAFE) == self.board.solution.count(SAFE)
        else:
            done = not any(IS_OPEN[mask] for mask in set(state.painted))
        return "won" if done else None

    def view(self, state: State) -> dict[str, Json]:
        view = view_of(self.position(state), marks=state.marks)
        view["outcome"], view["mistake"] = self.outcome(state), None
        if state.mistake:
            tile, colour = state.mistake
            view["mistake"] = [*self.grid.cell(tile), self.grid.palette[colour]]
        return view

    def moves(self, state: State) -> Sequence[str]:
        if self.outcome(state):
            return []
        moves, believed = [], state.believed()
        for tile, mask in enumerate(state.painted):
            if IS_OPEN[mask]:
                place = "{} {}".format(*self.grid.cell(tile))
                for name in self.grid.names(believed[tile]):
                    if IS_OPEN[believed[tile]] or not self._is_flag(name):
                        moves.append(f"paint {place} {name}")
                    if IS_OPEN[believed[tile]]:
                        moves.append(f"exclude {place} {name}")
                moves += [f"unmark {place} {name}" for name in self.grid.names(state.marks[tile])]
        return moves + self.chords(state)

    def chords(self, state: State) -> list[str]:
        """The chords that would do something."""
        moves, believed = [], state.believed()
        for clue in self.position(state).clues:
            if clue.on != "board" and self._plain(clue, believed, state.painted):
                place = "{} {}".format(*self.grid.cell(clue.at))
                moves.append(f"chord {place if clue.on == 'tile' else clue.where(self.grid)}")
        return list(dict.fromkeys(moves))

    def _is_flag(self, name: str) -> bool:
        return self.grid.classic and name == "mine"

    def read_move(self, move: str) -> tuple[str, int, int | None]:
        """The verb, tile and colour of a move on one tile."""
        found = _TILE_MOVE.fullmatch(" ".join(move.lower().split()))
        if not found:
            raise IllegalMove(_FORMS)
        verb, row, column, name = found.groups()
        if (name is None and verb in ("paint", "exclude")) or (name and verb == "chord"):
            raise IllegalMove(_FORMS)
        try:
            colour = None if name is None else self.grid.colour(name)
            return verb, self.grid.tile((int(row), int(column))), colour
        except PlayproofError as error:
            raise IllegalMove(str(error)) from None

    def apply(self, state: State, move: str) -> State:
        if outcome := self.outcome(state):
            raise IllegalMove(f"the game is {outcome}")
        if chorded := self._chorded(state, move):
            return self._narrowed(state, chorded)
        verb, tile, colour = self.read_move(move)
        name, marks = self.grid.name(tile), state.marks[tile]
        if not IS_OPEN[state.painted[tile]]:
            raise IllegalMove(f"{name} is already painted")
        mask = self.grid.anything if colour is None else 1 << colour
        if verb == "unmark":
            if not marks & mask:
                raise IllegalMove(f"{name} has no such mark")
            return _marked(state, {tile: marks & ~mask})
        if marks & mask:
            raise IllegalMove(f"{name} is marked not {self.grid.phrase(mask)}; unmark it first")
        if verb == "paint":
            return self._narrowed(state, {tile: mask})
        if marks | mask == self.grid.anything:
            raise IllegalMove(f"that would leave {name} no colour; unmark it first")
        return _marked(state, {tile: marks | mask})

    def claims(self, state: State, move: str) -> dict[int, int]:
        """The candidates that a move says some tiles have. Taking a mark off claims nothing."""
        if chorded := self._chorded(state, move):
            return chorded
        verb, tile, colour = self.read_move(move)
        if verb == "unmark" or colour is None:
            return {}
        return {tile: 1 << colour if verb == "paint" else self.grid.anything & ~(1 << colour)}

    def _narrowed(self, state: State, left: Mapping[int, int]) -> State:
        """Paint the tiles that have one colour left, and mark the others."""
        painted, marks = bytearray(state.painted), {}
        for tile, mask in left.items():
            if IS_OPEN[mask] or (self.grid.classic and mask == 1 << MINE):
                marks[tile] = self.grid.anything & ~mask
            elif mask == self.board.painted[tile]:
                self.board.uncover(painted, [tile])
            else:
                return state._replace(mistake=(tile, MEMBERS[mask][0]))
        return _marked(state._replace(painted=bytes(painted)), marks)

    def _plain(self, clue: Clue, believed: bytes, painted: bytes) -> dict[int, int]:
        """The candidates that a clue's basic operation leaves, where that is something to do."""
        if isinstance(clue.rule, CountRule):
            step = basic.count_step(Equation.of(0, clue, believed), clue, believed)
        else:
            step = basic.narrowing_step(0, clue, believed)
        left = {t: believed[t] & ~mask for t, mask in (step.removed if step else {}).items()}
        if not all(left.values()):
            return {}
        # A tile that the marks leave one colour is as good as painted, unless it is a flag.
        flag = 1 << MINE if self.grid.classic else 0
        ready = (t for t in clue.scope if IS_OPEN[painted[t]] and not IS_OPEN[believed[t]])
        return {tile: believed[tile] for tile in ready if believed[tile] != flag} | left

    def _chorded(self, state: State, move: str) -> dict[int, int] | None:
        """The candidates that a chord leaves, or None for a move of another kind."""
        if line := _LINE_MOVE.fullmatch(" ".join(move.lower().split())):
            on, at = line[1], int(line[2])
        else:
            on, (verb, at, _) = "tile", self.read_move(move)
            if verb != "chord":
                return None
        clues = [clue for clue in self.position(state).clues if (clue.on, clue.at) == (on, at)]
        if not clues:
            raise IllegalMove("no clue shows there")
        for clue in clues:
            if left := self._plain(clue, state.believed(), state.painted):
                return left
        raise IllegalMove("nothing follows from that clue alone and your marks")


def _marked(state: State, changes: Mapping[int, int]) -> State:
    """New marks on some tiles. A painted tile keeps none."""
    marks = bytearray(state.marks)
    for tile, mask in changes.items():
        marks[tile] = mask
    kept = int.from_bytes(marks) & int.from_bytes(state.painted.translate(_WHILE_OPEN))
    return state._replace(marks=kept.to_bytes(len(marks)))
