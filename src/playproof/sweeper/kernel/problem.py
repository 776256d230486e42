"""A certificate's problem: a position or a whole board, in the text that Playproof writes.

The reader is strict. The one for files that people type is not part of the checker.
"""

import re
from collections.abc import Sequence

from playproof.base.errors import PlayproofError
from playproof.sweeper.kernel.constraint import PLACES, Constraint, Place, clue_order
from playproof.sweeper.kernel.grid import IS_OPEN, MEMBERS, MINE, SAFE, Rectangle
from playproof.sweeper.kernel.rules import MEANINGS
from playproof.sweeper.kernel.rules.symmetry import DIRECTIONS

_HEADER = re.compile(r"sweeper 1\n(?:classic|colours ([234]))\n(position|board)\n")
_COVERED = re.compile(r"\?|~([rbyg]+)")
_PAINTED = re.compile(rf"([rbyg.x]?)(?:([0-9])|>({'|'.join(DIRECTIONS)}))?(!?)")
_N = "([0-9]{1,9})"
_CLUE = re.compile(
    rf"(tile|row|column|board)(?: {_N})?(?: {_N})?: ([a-z]+)(?: ([a-z]+))?(?: {_N})?"
)


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise PlayproofError(f"the certificate's problem {fault}")


class Problem:
    """`candidates` is what a player knows at the start. Only a board has `given` tiles."""

    def __init__(self, text: str) -> None:
        header = _HEADER.match(text)
        if not header:
            raise PlayproofError("the certificate's problem lacks the header of `sweeper 1`")
        lines = text[header.end() :].replace("\nmines ", "\nboard: total mine ").splitlines()
        rows = [line.split() for line in lines if ":" not in line]
        _require(len({len(row) for row in rows}) == 1, "needs rows of one length")
        self.grid = Rectangle(len(rows[0]), len(rows), int(header[1]) if header[1] else None)
        self.is_board = header[2] == "board"
        self.given: list[int] = []
        self.clues: list[Constraint] = []
        words = (word for row in rows for word in row)
        self.written = written = bytes(
            self._read_tile(tile, word) for tile, word in enumerate(words)
        )
        for line in lines:
            if ":" in line:
                self._read_clue(line)
        self.clues.sort(key=clue_order)
        self._on_tile: dict[int, Constraint] = {}
        for clue in self.clues:
            if clue.on == "tile":
                can_show = written[clue.at] == 1 << SAFE or not self.grid.classic
                _require(can_show and not IS_OPEN[written[clue.at]], "has a clue that cannot show")
                _require(self._on_tile.setdefault(clue.at, clue) is clue, "has two clues on a tile")
        self.candidates = self._opening(written) if self.is_board else written

    def _read_tile(self, tile: int, word: str) -> int:
        """A tile's candidates. Its clue is noted on the way."""
        grid = self.grid
        signs = [".", "x"] if grid.classic else [name[0] for name in grid.palette]
        if covered := _COVERED.fullmatch(word):
            mask = sum(1 << c for c, sign in enumerate(signs) if sign not in (covered[1] or ""))
            _require(IS_OPEN[mask] and not self.is_board, f"cannot cover {grid.name(tile)}")
            return mask
        painted = _PAINTED.fullmatch(word)
        if not painted or (painted[1] or ".") not in signs:
            raise PlayproofError(f"the certificate's problem has no tile at {grid.name(tile)}")
        sign, number, arrow, given = painted.groups()
        colour = signs.index(sign or ".")
        if given:
            self.given.append(tile)
        if number:
            self._add("number", "tile", tile, grid.counted_by(colour), int(number))
        if arrow:
            self._add("symmetry", "tile", tile, None, DIRECTIONS.index(arrow))
        return 1 << colour

    def _read_clue(self, line: str) -> None:
        grid, found = self.grid, _CLUE.fullmatch(line)
        if not found or found[4] not in MEANINGS or found[5] not in (None, *grid.palette):
            raise PlayproofError(f"the certificate's problem has an unknown clue {line[:60]!r}")
        place, first, second, name, colour, number = found.groups()
        on, at = PLACES[PLACES.index(place)], int(first or 0)
        if on == "tile":
            at = grid.tile((at, int(second or 0)))
        places = {"tile": grid.size, "row": grid.height, "column": grid.width, "board": 1}
        _require(at < places[on], f"has no {on} {at}")
        index = grid.palette.index(colour) if colour else None
        self._add(name, on, at, index, int(number) if number else None)

    def _add(self, name: str, on: Place, at: int, colour: int | None, number: int | None) -> None:
        rule = MEANINGS[name]
        in_place = rule.on == ("line" if on in ("row", "column") else on)
        colour_fits = rule.takes_colour in ("optional", "never" if colour is None else "always")
        number_fits = rule.takes_number == (number is not None)
        _require(in_place and colour_fits and number_fits, f"has a malformed {name} clue")
        self.clues.append(rule.constraint(self.grid, on, at, colour, number))

    def _opening(self, painted: bytes) -> bytes:
        """What a board shows at its start: the given tiles, and all around a classic 0."""
        solution = [MEMBERS[mask][0] for mask in painted]
        for index in range(len(self.clues)):
            clue = self.visible(index, painted)
            _require(clue and clue.rule.holds(clue, clue.within(solution)), "has a false clue")
        known = bytearray([self.grid.anything]) * self.grid.size
        waiting = list(self.given)
        while waiting:
            tile = waiting.pop()
            if IS_OPEN[known[tile]]:
                known[tile], clue = painted[tile], self._on_tile.get(tile)
                if self.grid.classic and clue and clue.rule.name == "number" and not clue.number:
                    waiting += clue.scope
        return bytes(known)

    @property
    def mines(self) -> int | None:
        """The mine total of a classic problem, if it has one."""
        totals = [c.number for c in self.clues if c.rule.name == "total" and c.colour == MINE]
        return totals[-1] if totals and self.grid.classic else None

    def visible(self, index: int, candidates: Sequence[int]) -> Constraint | None:
        """A clue as read when this much is known, or None while its tile is covered.

        On a board, painting a tile uncovers its clue. On a position, nothing is ever uncovered.
        """
        shown, clue = candidates if self.is_board else self.candidates, self.clues[index]
        if clue.on == "tile" and IS_OPEN[shown[clue.at]]:
            return None
        return clue.rule.seen(clue, lambda tile: IS_OPEN[shown[tile]], self._on_tile.get)
