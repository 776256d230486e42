"""Circuit-SAT reduces to minesweeper: a position that has a solution exactly if a circuit does.

A wire is a chain of unknown tiles with a 1 between each two, so its value flips at every link.
Each signal runs down a column of blocks. A gate takes two rows of blocks: each taps one operand
and carries it right, across other columns, and the two meet in an OR at the top of a new column.
With a choice of flip at each tap, OR makes every other gate.

Circuits are read in the ISCAS `.bench` format: `INPUT(a)`, `OUTPUT(y)`, `y = NAND(a, b)`.
"""

import re
from functools import reduce
from graphlib import CycleError, TopologicalSorter
from itertools import count
from typing import NamedTuple

from playproof.base.budget import Budget
from playproof.base.clock import check_time
from playproof.base.errors import PlayproofError
from playproof.base.source import Source
from playproof.base.words import did_you_mean, listed
from playproof.sweeper.board import Position
from playproof.sweeper.deductions import find_solution
from playproof.sweeper.grid import MAX_SIDE, MAX_TILES, MINE, SAFE, Cell, Grid
from playproof.sweeper.rules.counts import NUMBER

# A block is 8 tiles square, and shares its ports with its neighbours: north at (0,2), south at
# (8,2), west at (4,0) and east at (4,8). A digit counts the mines among the `?` around it.
_SIDE = 8
_DOWN = "..?/..1/..?/..1/..?/..1/..?/..1/..?"  # south = north
_ACROSS = "////?1?1?1?1?"  # east = west
_TAP = ("//.....?/....1.1/..?1?.?1?", "////..?1?1?1?")  # east = north; east = not north
_CROSSING = "..?/..1/..?/1.22/?????1?1?/..2/..?/..1/..?"  # south = north, east = not west
_TURN = "////?1?/..1/..?/..1/..?"  # south = not west
_OR = "..?/..1/..?/1.3?/????/.2..1?/..?1.1/..1.?/..?"  # south = north or west
_REQUIRE = "..?/..1"  # north is true

_NAME = r"[^\s(),=#]+"
_PORT = re.compile(rf"\s*(input|output)\s*\(\s*({_NAME})\s*\)\s*", re.IGNORECASE)
_GATE = re.compile(rf"\s*({_NAME})\s*=\s*(\w+)\s*\(\s*({_NAME}(?:\s*,\s*{_NAME})*)\s*\)\s*")
_KINDS = ("AND", "OR", "XOR", "NOT", "NAND", "NOR", "XNOR", "BUFF", "BUF")
_MAX_GATES = 120  # two rows of blocks each, within the longest side of a board


class Reduction(NamedTuple):
    """A position, and for each input the cell that is a mine when that input is true."""

    position: Position
    inputs: dict[str, Cell]

    def satisfy(self, *, seconds: float | None = None) -> dict[str, bool] | None:
        """Inputs that make every output true, read off a solution of the position."""
        grid = self.position.grid
        solved = find_solution(self.position, (0, 0), grid.anything, Budget(seconds))
        if solved is None:
            return None
        colours = solved.colouring()
        return {name: colours[grid.tile(cell)] == MINE for name, cell in self.inputs.items()}


class _Gate(NamedTuple):
    kind: str
    operands: list[str]
    offset: int


class _Netlist:
    """A circuit as two-input ORs. Signals count from 1, inputs first; minus means not."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._gates: dict[str, _Gate] = {}
        self._wanted: dict[str, int] = {}
        for line in re.finditer(r"^[^#\n]+", source.text, re.MULTILINE):
            if line[0].strip():
                self._read(line[0], line.start() + len(line[0]) - len(line[0].lstrip()))
        self.inputs = [name for name, gate in self._gates.items() if gate.kind == "INPUT"]
        self.ors: list[tuple[int, int]] = []
        signals = {name: number for number, name in enumerate(self.inputs, 1)}
        for name in self._in_order():
            if name not in signals:
                kind, operands, _ = self._gates[name]
                signals[name] = self._build(kind, [signals[operand] for operand in operands])
        self.outputs = [signals[name] for name in self._wanted]

    def _read(self, line: str, offset: int) -> None:
        if (port := _PORT.fullmatch(line)) and port[1].upper() == "OUTPUT":
            self._wanted[port[2]] = offset
            return
        if port:
            name, gate = port[2], _Gate("INPUT", [], offset)
        elif found := _GATE.fullmatch(line):
            name, gate = found[1], _Gate(found[2].upper(), re.findall(_NAME, found[3]), offset)
            if gate.kind not in _KINDS:
                message = f"there is no gate `{found[2]}`; use {listed(_KINDS[:-1], 'or')}"
                raise self._source.error(offset, message)
            if gate.kind in ("NOT", "BUFF", "BUF") and len(gate.operands) > 1:
                raise self._source.error(offset, f"{gate.kind} takes one signal")
        else:
            raise self._source.error(offset, "expected INPUT(a), OUTPUT(y) or y = AND(a, b)")
        if self._gates.setdefault(name, gate) is not gate:
            raise self._source.error(offset, f"`{name}` is defined twice")

    def _in_order(self) -> list[str]:
        if not self._wanted:
            raise self._source.error(len(self._source.text), "the circuit has no OUTPUT line")
        uses = [(name, gate.offset) for gate in self._gates.values() for name in gate.operands]
        for name, offset in (*uses, *self._wanted.items()):
            if name not in self._gates:
                hint = did_you_mean(name, self._gates)
                raise self._source.error(offset, f"`{name}` is not defined", hint=hint)
        try:
            graph = {name: gate.operands for name, gate in self._gates.items()}
            return list(TopologicalSorter(graph).static_order())
        except CycleError as error:
            name = error.args[1][0]
            raise self._source.error(
                self._gates[name].offset, f"`{name}` depends on itself"
            ) from None

    def _or(self, a: int, b: int) -> int:
        self.ors.append((a, b))
        if len(self.ors) > _MAX_GATES:
            raise PlayproofError(
                f"{self._source.name} needs more than {_MAX_GATES} two-input gates, counting "
                "three for an XOR, which is all that a board has room for"
            )
        return len(self.inputs) + len(self.ors)

    def _build(self, kind: str, operands: list[int]) -> int:
        if kind in ("AND", "NAND"):
            signal = -reduce(self._or, (-operand for operand in operands))
        elif kind in ("XOR", "XNOR"):
            signal = reduce(lambda a, b: self._or(-self._or(a, -b), -self._or(-a, b)), operands)
        else:
            signal = reduce(self._or, operands)
        return -signal if kind in ("NOT", "NAND", "NOR", "XNOR") else signal


class _Drawing:
    def __init__(self, netlist: _Netlist) -> None:
        self.signs: dict[Cell, str] = {}
        self._row = self._width = 0
        self._columns = {signal: signal - 1 for signal in range(1, len(netlist.inputs) + 1)}
        for column in self._columns.values():
            self._stamp("..?", column)
        for done, (a, b) in enumerate(netlist.ors):
            later = (s for pair in netlist.ors[done + 1 :] for s in pair)
            needed = {abs(signal) for signal in (*later, *netlist.outputs)}
            leftmost = max(self._columns[abs(a)], self._columns[abs(b)]) + 1
            target = next(c for c in count(leftmost) if c not in self._columns.values())
            self._carry(-a, target, _TURN)
            self._carry(b, target, _OR)
            self._columns[len(netlist.inputs) + done + 1] = target
            self._columns = {s: c for s, c in self._columns.items() if s in needed}
        for signal in netlist.outputs:
            # A row of its own, since one signal may be required to be both true and false.
            target = max(self._columns.values()) + 1
            self._carry(-signal, target, _TURN)
            self._stamp(_REQUIRE, target)
            self._carry_down()

    def _stamp(self, block: str, column: int) -> None:
        self._width = max(self._width, column * _SIDE)
        height = self._row * _SIDE
        if max(self._width, height) > MAX_SIDE or self._width * height > MAX_TILES:
            raise PlayproofError(
                f"this circuit needs a board of more than {MAX_SIDE} tiles a side, "
                f"or {MAX_TILES:,} in all"
            )
        check_time()
        for r, row in enumerate(block.split("/"), self._row * _SIDE):
            self.signs |= {(r, c): s for c, s in enumerate(row, column * _SIDE) if s != "."}

    def _carry_down(self, *, crossed: range = range(0)) -> None:
        """End a row of blocks."""
        for column in self._columns.values():
            self._stamp(_CROSSING if column in crossed else _DOWN, column)
        self._row += 1

    def _carry(self, signal: int, target: int, end: str) -> None:
        """A row that brings a signal to the west port of the block `end`."""
        source = self._columns[abs(signal)]
        between = range(source + 1, target)
        clear = [column for column in between if column not in self._columns.values()]
        flips = len(between) - len(clear) + (1 if signal < 0 else 0)  # each crossing negates
        self._stamp(_TAP[flips % 2], source)
        for column in clear:
            self._stamp(_ACROSS, column)
        self._stamp(end, target)
        self._carry_down(crossed=between)


def compile_circuit(source: Source | str) -> Reduction:
    """A position that has a solution exactly if some inputs make every output true.

    `source` is the circuit's text, in the ISCAS `.bench` format. The position is true minesweeper:
    other tiles beside an unknown one are mines, and the rest have numbers.
    """
    netlist = _Netlist(Source(source) if isinstance(source, str) else source)
    signs = _Drawing(netlist).signs
    grid = Grid(2 + max(c for _, c in signs), 2 + max(r for r, _ in signs))
    drawn = {grid.tile(cell): sign for cell, sign in signs.items()}
    candidates = bytearray([1 << SAFE]) * grid.size
    for tile in (tile for tile, sign in drawn.items() if sign == "?"):
        candidates[tile] = grid.anything
        for other in set(grid.around(tile)).difference(drawn):
            candidates[other] = 1 << MINE
    known = grid.neighbour_sums(bytes(mask == 1 << MINE for mask in candidates))
    clues = (
        NUMBER.clue(grid, "tile", tile, colour=MINE, number=known[tile] + int(drawn.get(tile, 0)))
        for tile, mask in enumerate(candidates)
        if mask == 1 << SAFE
    )
    inputs = {name: (0, column * _SIDE + 2) for column, name in enumerate(netlist.inputs)}
    return Reduction(Position(grid, bytes(candidates), tuple(clues)), inputs)
