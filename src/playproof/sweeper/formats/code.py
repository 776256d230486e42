"""Share codes: a whole board in one short word that survives any change of letter case.

After `sw1-` comes base 32 of a bit string and a two-byte checksum. The bits hold the size, the
colours, the given tiles, the tiles that lack their number, and the other clues. Small numbers
take few bits (Elias gamma), and sets are stored as the gaps between their members.
"""

from base64 import b32decode, b32encode
from binascii import crc_hqx
from collections.abc import Iterable
from functools import cache
from itertools import accumulate, pairwise, product

from playproof.base.errors import PlayproofError
from playproof.sweeper.board import Board
from playproof.sweeper.clue import PLACES, Clue, Rule
from playproof.sweeper.grid import MINE, Grid
from playproof.sweeper.rules import BUILT_IN, rule_named
from playproof.sweeper.rules.counts import NUMBER

PREFIX = "sw1-"

_DAMAGED = "this share code is damaged or cut short; copy it again"
#: For each count of colours, how many tiles are packed together into how many bits.
_PACKING = {2: (1, 1), 3: (5, 8), 4: (1, 2)}


def _number(value: int) -> str:
    digits = f"{value + 1:b}"
    return "0" * (len(digits) - 1) + digits


def _optional(value: int | None) -> str:
    return _number(0 if value is None else value + 1)


def _numbers(values: list[int]) -> str:
    return "".join(map(_number, [len(values), *values]))


def _set(tiles: Iterable[int]) -> str:
    return _numbers([b - a - 1 for a, b in pairwise([-1, *sorted(tiles)])])


def _bearers(grid: Grid, solution: bytes) -> set[int]:
    bare = MINE if grid.classic else None
    return {tile for tile, colour in enumerate(solution) if colour != bare}


@cache
def _packs(base: int) -> dict[tuple[int, ...], str]:
    """The bits of each pack of colours. Its first tile is its lowest digit."""
    group, width = _PACKING[base]
    packs = enumerate(product(range(base), repeat=group))
    return {pack[::-1]: f"{value:0{width}b}" for value, pack in packs}


def _colours(grid: Grid, solution: bytes) -> str:
    base = len(grid.palette)
    group, _ = _PACKING[base]
    padded, bits = solution + bytes(-len(solution) % group), _packs(base)
    return "".join(bits[tuple(padded[at : at + group])] for at in range(0, len(padded), group))


def format_code(board: Board) -> str:
    grid = board.grid
    bits = [_number(grid.width), _number(grid.height), _optional(grid.colours)]
    bits.append(_colours(grid, board.solution))
    numbered = {clue.at for clue in board.clues if clue.rule == NUMBER}
    others = [clue for clue in board.clues if clue.rule != NUMBER]
    bits += [_set(board.given), _set(_bearers(grid, board.solution) - numbered)]
    bits += [_number(len(others)), *map(_clue_bits, others)]
    joined = "".join(bits)
    joined += "0" * (-len(joined) % 8)
    data = int(joined, 2).to_bytes(len(joined) // 8)
    return PREFIX + b32encode(data + crc_hqx(data, 1).to_bytes(2)).decode().rstrip("=").lower()


def _clue_bits(clue: Clue) -> str:
    if clue.rule in BUILT_IN:
        rule = _number(BUILT_IN.index(clue.rule))
    else:  # numbers are never listed, so their index is free to announce a name
        rule = _number(0) + _numbers([ord(letter) - ord("a") for letter in clue.rule.name])
    place = f"{PLACES.index(clue.on):02b}{_number(clue.at)}"
    return rule + place + _optional(clue.colour) + _optional(clue.number)


class _Bits:
    def __init__(self, data: bytes) -> None:
        self._bits = "".join(f"{byte:08b}" for byte in data)
        self._next = 0

    def take(self, count: int) -> int:
        start, self._next = self._next, self._next + count
        if self._next > len(self._bits):
            raise PlayproofError(_DAMAGED)
        return int(self._bits[start : self._next], 2)

    def number(self) -> int:
        zeros = self._bits.find("1", self._next, self._next + 32) - self._next
        if zeros < 0:
            raise PlayproofError(_DAMAGED)
        return self.take(2 * zeros + 1) - 1

    def optional(self) -> int | None:
        value = self.number()
        return value - 1 if value else None

    def numbers(self) -> list[int]:
        return [self.number() for _ in range(self.number())]

    def tiles(self) -> frozenset[int]:
        return frozenset(end - 1 for end in accumulate(gap + 1 for gap in self.numbers()))

    def colours(self, grid: Grid) -> bytes:
        base = len(grid.palette)
        group, width = _PACKING[base]
        packs = [self.take(width) for _ in range(0, grid.size, group)]
        return bytes(pack // base**i % base for pack in packs for i in range(group))[: grid.size]

    def rule(self) -> Rule:
        index = self.number()
        if index >= len(BUILT_IN):
            raise PlayproofError("this share code uses a rule from a newer Playproof")
        if index:
            return BUILT_IN[index]
        return rule_named("".join(chr(ord("a") + letter % 26) for letter in self.numbers()))

    def clue(self, grid: Grid) -> Clue:
        rule, on, at = self.rule(), PLACES[self.take(2)], self.number()
        return rule.clue(grid, on, at, colour=self.optional(), number=self.optional())


def parse_code(code: str) -> Board:
    if not code.lower().startswith(PREFIX):
        raise PlayproofError(f"this Playproof reads share codes that start with {PREFIX}")
    body = code[len(PREFIX) :]
    try:
        data = b32decode(body + "=" * (-len(body) % 8), casefold=True)
    except ValueError:
        raise PlayproofError(_DAMAGED) from None
    if crc_hqx(data, 1):  # the checksum of data followed by its checksum is zero
        raise PlayproofError(_DAMAGED)
    bits = _Bits(data[:-2])
    grid = Grid(bits.number(), bits.number(), bits.optional())
    solution, given = bits.colours(grid), bits.tiles()
    numbered = _bearers(grid, solution) - bits.tiles()
    clues = [
        NUMBER.read_off(grid, solution, "tile", t, grid.counted_by(solution[t])) for t in numbered
    ]
    clues += [bits.clue(grid) for _ in range(bits.number())]
    return Board(grid, solution, tuple(clues), given)
