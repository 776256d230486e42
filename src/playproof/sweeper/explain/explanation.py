"""What an explained step holds."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from playproof.base.stored import Json
from playproof.sweeper.clue import Clue, CountRule
from playproof.sweeper.grid import IS_OPEN, Cell, Grid

#: Some colours, by name, for each of some cells.
Colours = Mapping[Cell, tuple[str, ...]]
LineKind = Literal["suppose", "case", "then", "clash", "so"]


class Line(NamedTuple):
    """One sentence of an argument in words.

    A `suppose` or a `case` holds for the lines after it that are deeper, which end in a `clash`.
    """

    depth: int
    kind: LineKind
    text: str
    #: The clues that it uses, as places in the step's `clues`.
    clues: tuple[int, ...]
    #: The colours that it leaves to the cells that it speaks of.
    left: Colours


class Addend(NamedTuple):
    """A clue as an equation or inequality, and how many times the sum takes it."""

    clue: int  # its place in the step's `clues`
    times: int
    text: str


class Sum(NamedTuple):
    """A step as algebra: the `addends` add up to `total`, and `reason` reads the result off."""

    addends: tuple[Addend, ...]
    total: str
    reason: str

    def lines(self) -> list[str]:
        """The sum set out in a column."""
        factors = [f"{addend.times:+} ×" for addend in self.addends]
        width = max(map(len, [*factors, "sum:"]))
        rows = [f"{f:>{width}} {a.text}" for f, a in zip(factors, self.addends, strict=True)]
        return [*rows, f"{'sum:':>{width}} {self.total}", self.reason]


class Explanation(NamedTuple):
    """One deduction, for people. Its `clues` and `exclusions` force what it concludes."""

    tier: str
    #: The whole step in one sentence.
    text: str
    clues: tuple[Clue, ...]
    #: The colours that each affected cell has left. None are left on a contradiction.
    left: Colours
    #: The cells that the text calls by a letter.
    letters: Mapping[Cell, str]
    #: The candidates, just before the step, of each tile that its clues are on or about.
    known: Mapping[int, int]
    #: The colours, ruled out earlier on tiles that are still covered, that the step relies on.
    exclusions: Colours = {}  # noqa: RUF012
    #: Above `basic`, the argument in words: suppose the opposite, and follow it to a clash.
    words: tuple[Line, ...] = ()
    #: Above `basic`, the same step as a sum of clues. A step at `complete` may have none.
    sum: Sum | None = None

    def sentence(self, *, legend: bool = True) -> str:
        """The text as a whole sentence. With `legend`, it ends with where its letters are."""
        named = sorted(self.letters.items(), key=lambda item: (len(item[1]), item[1]))
        places = ", ".join(f"{letter} is ({row},{column})" for (row, column), letter in named)
        text = capitalised(self.text)
        return f"{text}. Here {places}." if legend and named else f"{text}."

    def readings(self) -> list[str]:
        """The argument in words and the sum, as indented lines. A basic step has neither."""
        lines = ["In words:"] if self.words else []
        lines += ["  " * (line.depth + 1) + line.text for line in self.words]
        if self.sum:
            lines += ["As a sum of clues:", *(f"  {line}" for line in self.sum.lines())]
        return lines

    def to_json(self, grid: Grid) -> dict[str, Json]:
        """The step for scripts. `cases` counts the suppositions that end in a clash."""
        return {
            "tier": self.tier,
            "text": self.text,
            "clues": [clue.to_json(grid) for clue in self.clues],
            "left": _rows(self.left),
            "letters": [[*cell, letter] for cell, letter in self.letters.items()],
            "exclusions": _rows(self.exclusions),
            "words": [
                line._asdict() | {"clues": list(line.clues), "left": _rows(line.left)}
                for line in self.words
            ],
            "cases": sum(line.kind == "clash" for line in self.words),
            "sum": self.sum and _sum_json(self.sum),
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


def capitalised(text: str) -> str:
    """A sentence that starts with a word gets a capital. An equation or a name stays as it is."""
    return text[0].upper() + text[1:] if text.split()[0].isalpha() else text


def _rows(colours: Colours) -> list[Json]:
    return [[*cell, list(names)] for cell, names in colours.items()]


def _sum_json(found: Sum) -> dict[str, Json]:
    return found._asdict() | {"addends": [addend._asdict() for addend in found.addends]}
