"""Steps in words: "A+B=1 and A+B+C=2, so C is a mine"."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from playproof.base.stored import Json
from playproof.base.words import listed
from playproof.sweeper.board import Position
from playproof.sweeper.clue import Clue, CountRule
from playproof.sweeper.engine.reasoner import Reasoner
from playproof.sweeper.engine.scene import Equation, Step
from playproof.sweeper.engine.shorten import shortest
from playproof.sweeper.grid import IS_OPEN, Cell, Grid

_ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWYZ"  # X would look like a mine
_SPELLED_OUT = 8  # a longer run of tiles is summed up


class Explanation(NamedTuple):
    """One deduction, for people."""

    tier: str
    text: str
    clues: tuple[Clue, ...]
    #: The colours that each affected cell has left. None are left on a contradiction.
    left: Mapping[Cell, tuple[str, ...]]
    #: The cells that the text calls by a letter.
    letters: Mapping[Cell, str]
    #: The candidates, just before the step, of each tile that its clues are on or about.
    known: Mapping[int, int]

    def sentence(self, *, legend: bool = True) -> str:
        """The text as a whole sentence, by default followed by where its letters are."""
        named = sorted(self.letters.items(), key=lambda item: (len(item[1]), item[1]))
        places = ", ".join(f"{letter} is ({row},{column})" for (row, column), letter in named)
        text = self.text
        if text.split()[0].isalpha():  # a word, not an equation
            text = text[0].upper() + text[1:]
        return f"{text}. Here {places}." if legend and named else f"{text}."

    def to_json(self, grid: Grid) -> dict[str, Json]:
        return {
            "tier": self.tier,
            "text": self.text,
            "clues": [clue.to_json(grid) for clue in self.clues],
            "left": [[*cell, list(colours)] for cell, colours in self.left.items()],
            "letters": [[*cell, letter] for cell, letter in self.letters.items()],
        }

    def figure(self, grid: Grid) -> dict[str, Json]:
        """The step for drawing: a sentence, and each clue's `scope` and its `tiles` in doubt."""

        def reach(clue: Clue) -> dict[str, Json]:
            wanted = 1 << (clue.colour or 0) if isinstance(clue.rule, CountRule) else grid.anything
            scope = clue.scope[: clue.partners[-1] + 1] if clue.partners else clue.scope
            cells = {} if clue.on == "board" else {grid.cell(t): self.known[t] for t in scope}
            tiles = [cell for cell, mask in cells.items() if IS_OPEN[mask] and mask & wanted]
            return {"scope": list(cells), "tiles": tiles}

        clues = [clue.to_json(grid) | reach(clue) for clue in self.clues]
        return self.to_json(grid) | {"text": self.sentence(legend=False), "clues": clues}


def short_steps(reasoner: Reasoner, tiers: Sequence[str]) -> Iterator[Step]:
    """Steps one at a time, each as easy and short as can be found, and applied afterwards."""
    while steps := reasoner.next_steps(tiers):
        step = steps[0] if steps[0].tier == "basic" else shortest(reasoner.scene(), steps)
        yield step
        reasoner.remove(step.removed)


def explain(step: Step, reasoner: Reasoner) -> Explanation:
    """A step that the reasoner is about to take."""
    return _Wording(step, reasoner).explanation()


class _Wording:
    def __init__(self, step: Step, reasoner: Reasoner) -> None:
        puzzle = reasoner.puzzle
        self._step = step
        self._grid = puzzle.grid
        self._before = reasoner.candidates
        self._clues = {index: puzzle.clues[index] for index in sorted(step.clues)}
        self._equations = {
            index: Equation.of(index, clue, self._before)
            for index, clue in self._clues.items()
            if isinstance(clue.rule, CountRule)
        }
        self._left = {
            tile: self._before[tile] & ~mask for tile, mask in sorted(step.removed.items())
        }
        self._rest = self._lumped()
        self._names = self._lettered(puzzle.letters if isinstance(puzzle, Position) else {})

    def _lumped(self) -> set[int]:
        """The tiles that only a total speaks of, if they are too many to name."""
        uses = Counter(tile for equation in self._equations.values() for tile in equation.tiles)
        totals = (e for e in self._equations.values() if self._clues[e.clue].on == "board")
        rest = {tile for equation in totals for tile in equation.tiles if uses[tile] == 1}
        return rest if len(rest) > _SPELLED_OUT else set()

    def _lettered(self, given: Mapping[int, str]) -> dict[int, str]:
        tiles = {tile for equation in self._equations.values() for tile in equation.tiles}
        tiles = (tiles | self._left.keys()) - self._rest
        if len(self._clues) == 1:
            return {tile: given[tile] for tile in self._left if tile in given}
        names = (f"{letter}{round or ''}" for round in count() for letter in _ALPHABET)
        fresh = (name for name in names if name not in given.values())
        return {t: given.get(t) or next(fresh) for t in sorted(tiles) if IS_OPEN[self._before[t]]}

    def explanation(self) -> Explanation:
        grid, clues = self._grid, self._clues.values()
        tiles = {tile for clue in clues for tile in clue.scope}
        tiles.update(clue.at for clue in clues if clue.on == "tile")
        return Explanation(
            self._step.tier,
            self._text(),
            tuple(clues),
            {grid.cell(tile): grid.names(mask) for tile, mask in self._left.items()},
            {grid.cell(tile): name for tile, name in self._names.items()},
            {tile: self._before[tile] for tile in tiles},
        )

    def _text(self) -> str:
        facts = self._single() if len(self._clues) == 1 else listed(map(self._fact, self._clues))
        if not all(self._left.values()):
            return f"{facts}, which cannot {'all ' if len(self._clues) > 1 else ''}be satisfied"
        if self._step.tier == "complete":
            return f"{facts}; in every case that fits, {self._conclusion()}"
        return f"{facts}{self._combination()}, so {self._conclusion()}"

    def _single(self) -> str:
        [(index, clue)] = self._clues.items()
        fact = clue.rule.describe(clue, self._grid)
        if index in self._equations and all(self._left.values()):
            if self._equations[index].need:
                return f"{fact} and has only just enough room"
            return f"{fact}, already found" if clue.number else fact
        return f"{fact}, wherever that partner is" if self._step.tier == "pairs" else fact

    def _fact(self, index: int) -> str:
        if index not in self._equations:
            return self._clues[index].rule.describe(self._clues[index], self._grid)
        _, colour, tiles, need = self._equations[index]
        return self._equation(dict.fromkeys(tiles, 1), colour, need)

    def _equation(self, weights: Mapping[int, int], colour: int, right: int) -> str:
        named = {
            self._names.get(tile, "rest"): weight for tile, weight in weights.items() if weight
        }
        ordered = sorted(named.items(), key=lambda item: (item[1] < 0, len(item[0]), item[0]))
        terms = (f"{'-' if w < 0 else '+'}{abs(w) if abs(w) > 1 else ''}{n}" for n, w in ordered)
        left = "".join(terms).removeprefix("+") or "0"
        if self._grid.classic and colour:
            return f"{left}={right}"
        return f"{self._grid.palette[colour]}({left})={right}"

    def _combination(self) -> str:
        """The sum, where it is one equation and more than a glance away."""
        colours = {equation.colour for equation in self._equations.values()}
        plain = len(self._equations) == len(self._clues) and len(colours) == 1
        if not plain or (len(self._clues) < 3 and self._step.tier != "rounding"):
            return ""
        weights: dict[int, int] = defaultdict(int)
        right = sum(term.times * self._equations[term.clue].need for term in self._step.terms)
        for term in self._step.terms:
            for tile in self._equations[term.clue].tiles:
                weights[tile] += term.times
        sign = -1 if (right or sum(weights.values())) < 0 else 1
        signed = {tile: sign * weight for tile, weight in weights.items()}
        return f" combine to {self._equation(signed, colours.pop(), sign * right)}"

    def _conclusion(self) -> str:
        groups = defaultdict(list)
        for tile, left in self._left.items():
            groups[self._verdict(tile, left)].append(self._names.get(tile) or self._grid.name(tile))
        parts = []
        for verdict, names in groups.items():
            if len(names) == 1:
                parts.append(f"{names[0]} is {verdict}")
                continue
            if len(names) > _SPELLED_OUT:
                names[_SPELLED_OUT - 2 :] = [f"{len(names) - _SPELLED_OUT + 2} more"]
            parts.append(f"{listed(names)} are {verdict.replace('a mine', 'mines')}")
        return ", and ".join(parts)

    def _verdict(self, tile: int, left: int) -> str:
        if IS_OPEN[left]:
            return f"not {self._grid.phrase(self._before[tile] & ~left)}"
        return self._grid.phrase(left)
