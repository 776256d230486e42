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
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

from playproof.base.errors import IllegalMove, PlayproofError
from playproof.base.source import Source
from playproof.base.stored import Field, Json
from playproof.sweeper.board import Board, Position
from playproof.sweeper.clue import Clue, CountRule
from playproof.sweeper.engine import basic
from playproof.sweeper.engine.scene import Equation
from playproof.sweeper.formats.text import format_text, parse_text
from playproof.sweeper.grid import IS_OPEN, MEMBERS, MINE, SAFE
from playproof.sweeper.tiles import Tiles
from playproof.sweeper.view import view_of

_TILE_MOVE = re.compile(r"(paint|exclude|unmark|chord) ([0-9]{1,6}) ([0-9]{1,6})(?: (\S{1,20}))?")
_LINE_MOVE = re.compile(r"chord (row|column) ([0-9]{1,6})")
_FORMS = (
    "a move is paint, exclude or unmark with a row, a column and a colour, or chord with a place"
)


class State(NamedTuple):
    """A play so far. It holds nothing that the player has not seen."""

    painted: Tiles  # the candidates that the board has confirmed
    believed: Tiles  # those that are left if the player's marks are right
    remaining: int  # the tiles that must still be painted to win
    mistake: tuple[int, int] | None = None  # the tile and the wrong colour that lost the game

    def marks_on(self, tile: int) -> int:
        """The colours that the player has excluded from a tile. A painted one keeps none."""
        return int(self.painted[tile] & ~self.believed[tile])

    @property
    def marks(self) -> bytes:
        """`marks_on` for every tile."""
        marks = int.from_bytes(bytes(self.painted)) ^ int.from_bytes(bytes(self.believed))
        return marks.to_bytes(len(self.painted))


class Sweeper:
    """A board as a game. `setup` holds the solution, and `view` never does."""

    kind = "sweeper"

    def __init__(self, board: Board) -> None:
        self.board = board
        self.grid = board.grid
        self._clues_at: dict[tuple[str, int], list[int]] = defaultdict(list)
        for index, clue in enumerate(board.clues):
            self._clues_at[clue.on, clue.at].append(index)

    @classmethod
    def from_setup(cls, setup: Field) -> Self:
        """The game that `setup` described, as a saved play holds it."""
        text = setup["text"]
        board = parse_text(Source(text.text(), text.place))
        if not isinstance(board, Board):
            raise text.error("must be a whole board, not a position")
        return cls(board)

    def setup(self) -> Json:
        """The whole board, for saving. It must not reach a player."""
        return {"text": format_text(self.board)}

    def start(self) -> State:
        """The state before the first move."""
        known = Tiles.of(self.board.candidates)
        covered = (tile for tile, mask in enumerate(known) if IS_OPEN[mask])
        if self.grid.classic:
            covered = (tile for tile in covered if self.board.solution[tile] == SAFE)
        return State(known, known, sum(1 for _ in covered))

    def position(self, state: State) -> Position:
        """What the board shows, without the player's marks."""
        return self.board.position(candidates=bytes(state.painted))

    def outcome(self, state: State) -> str | None:
        """`won`, `lost`, or None while the game goes on."""
        if state.mistake:
            return "lost"
        return None if state.remaining else "won"

    def view(self, state: State) -> dict[str, Json]:
        """What the player sees, as `view_of` gives it, with the `outcome` and any `mistake`."""
        view = view_of(self.position(state), marks=state.marks)
        view["outcome"], view["mistake"] = self.outcome(state), None
        if state.mistake:
            tile, colour = state.mistake
            view["mistake"] = [*self.grid.cell(tile), self.grid.palette[colour]]
        return view

    def moves(self, state: State) -> Sequence[str]:
        """Every move that is legal and changes something, right or wrong."""
        if self.outcome(state):
            return []
        moves, believed = [], bytes(state.believed)
        for tile, mask in enumerate(state.painted):
            if IS_OPEN[mask]:
                place = "{} {}".format(*self.grid.cell(tile))
                for name in self.grid.names(believed[tile]):
                    if IS_OPEN[believed[tile]] or not self._is_flag(name):
                        moves.append(f"paint {place} {name}")
                    if IS_OPEN[believed[tile]]:
                        moves.append(f"exclude {place} {name}")
                marks = self.grid.names(state.marks_on(tile))
                moves += [f"unmark {place} {name}" for name in marks]
        return moves + self.chords(state)

    def chords(self, state: State) -> list[str]:
        """The chords that would do something."""
        moves, believed, position = [], bytes(state.believed), self.position(state)
        for clue in position.clues:
            if clue.on != "board" and self._plain(clue, believed, position.candidates):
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
        """The state after a move, such as `paint 2 3 red`. Raises IllegalMove."""
        if outcome := self.outcome(state):
            raise IllegalMove(f"the game is {outcome}")
        if chorded := self._chorded(state, move):
            return self._narrowed(state, chorded)
        verb, tile, colour = self.read_move(move)
        name, marks = self.grid.name(tile), state.marks_on(tile)
        if not IS_OPEN[state.painted[tile]]:
            raise IllegalMove(f"{name} is already painted")
        mask = self.grid.anything if colour is None else 1 << colour
        if verb == "unmark":
            if not marks & mask:
                raise IllegalMove(f"{name} has no such mark")
            return _believing(state, {tile: state.believed[tile] | mask})
        if marks & mask:
            raise IllegalMove(f"{name} is marked not {self.grid.phrase(mask)}; unmark it first")
        if verb == "paint":
            return self._narrowed(state, {tile: mask})
        if marks | mask == self.grid.anything:
            raise IllegalMove(f"that would leave {name} no colour; unmark it first")
        return _believing(state, {tile: state.believed[tile] & ~mask})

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
        marked, chosen = {}, []
        for tile, mask in left.items():
            if IS_OPEN[mask] or (self.grid.classic and mask == 1 << MINE):
                marked[tile] = mask
            elif mask == self.board.painted[tile]:
                chosen.append(tile)
            else:
                return state._replace(mistake=(tile, MEMBERS[mask][0]))
        shown = {t: self.board.painted[t] for t in self.board.uncovered(state.painted, chosen)}
        painted, believed = state.painted.changed(shown), state.believed.changed(marked | shown)
        return State(painted, believed, state.remaining - len(shown))

    def _plain(self, clue: Clue, believed: Sequence[int], painted: Sequence[int]) -> dict[int, int]:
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
        there = self._clues_at.get((on, at), ())
        clues = [clue for index in there if (clue := self.board.visible(index, state.painted))]
        if not clues:
            raise IllegalMove("no clue shows there")
        for clue in clues:
            if left := self._plain(clue, state.believed, state.painted):
                return left
        raise IllegalMove("nothing follows from that clue alone and your marks")


def _believing(state: State, left: Mapping[int, int]) -> State:
    return state._replace(believed=state.believed.changed(left))
