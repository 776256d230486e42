"""A lesson for each rule and each tier: a few tiny boards that cannot be finished without it."""

from typing import NamedTuple

from playproof.base.source import Source
from playproof.sweeper.board import Board
from playproof.sweeper.formats.text import parse_text


class Exercise(NamedTuple):
    task: str
    palette: str
    lines: str  # of the board's text, with `/` between them

    def board(self) -> Board:
        lines = ["sweeper 1", self.palette, "board", *self.lines.split("/")]
        board = parse_text(Source("\n".join(lines), "<lesson>"))
        assert isinstance(board, Board)
        return board


class Lesson(NamedTuple):
    title: str
    rule: str
    exercises: tuple[Exercise, ...]


def _lesson(title: str, rule: str, *exercises: tuple[str, str, str]) -> Lesson:
    return Lesson(title, rule, tuple(Exercise(*exercise) for exercise in exercises))


#: By name. An extra rule's lesson has the rule's name.
LESSONS = {
    "mines": _lesson(
        "Mines",
        "A number counts the mines that touch its tile, corners included.",
        (
            "The 1 in the corner touches one covered tile. Flag that mine, then open the rest.",
            "classic",
            "n! n! n! / n! x n! / n n n",
        ),
        (
            "No number is enough alone. Compare the 1 at the edge with the 1 beside it: "
            "they share a mine, so what of the third tile?",
            "classic",
            "n! n! n! n! n! / n x n x n",
        ),
    ),
    "colours": _lesson(
        "Colours",
        "A number counts the touching tiles of its own colour.",
        (
            "The red 3 touches only three tiles. Paint them, and read the numbers they uncover.",
            "colours 2",
            "rn! rn bn / rn rn bn",
        ),
        (
            "With three colours, first exclude what a tile cannot be. "
            "A tile that touches both zeros has one colour left.",
            "colours 3",
            "rn! yn bn! / bn yn rn",
        ),
    ),
    "count": _lesson(
        "Line counts",
        "A row or column has exactly this many tiles of a colour.",
        (
            "This row has two red tiles, and you can see both.",
            "colours 2",
            "r! b b r! b / row 0: count red 2",
        ),
        (
            "Start with a line that is all one colour, then use the lines that cross it.",
            "colours 2",
            "r r r / b r b / b r r / row 0: count red 3 / row 2: count blue 1 / "
            "column 0: count red 1 / column 1: count red 3 / column 2: count blue 1",
        ),
    ),
    "blocks": _lesson(
        "Blocks",
        "A line has exactly this many unbroken runs of a colour. A lone tile is a run.",
        (
            "All the red in this row is one block, so it has no gap and no stray tile.",
            "colours 2",
            "r! r r r! b! b / row 0: blocks red 1",
        ),
        (
            "Three red blocks must fit into five tiles, with a gap between each and the next.",
            "colours 2",
            "r b r b r / row 0: blocks red 3",
        ),
    ),
    "chains": _lesson(
        "Two-chains",
        "A line has exactly this many runs of length two. A run of three does not count.",
        (
            "Two runs here are exactly two tiles long. The blue one must not grow.",
            "colours 2",
            "r! r b! b! r / row 0: chains 2",
        ),
        (
            "No run here is exactly two tiles long, so the red pair cannot stay as it is.",
            "colours 2",
            "r! r! r b! r / row 0: chains 0",
        ),
    ),
    "dominant": _lesson(
        "Dominant colour",
        "A line has more tiles of this colour than of each other one. A tie is not enough.",
        (
            "Red is the commonest colour here, though blue already has two tiles.",
            "colours 2",
            "b! r b! r r / row 0: dominant red",
        ),
        (
            "Yellow must beat both red and blue, but it needs no more than that.",
            "colours 3",
            "y! r! y b! r! b! y / row 0: dominant yellow",
        ),
    ),
    "symmetry": _lesson(
        "Symmetry",
        "From an arrow to the arrow that faces it, the colours read the same both ways.",
        (
            "Fold the row in the middle: each tile lands on one of its own colour.",
            "colours 3",
            "r>e! b! y! r! r y b! r>w!",
        ),
        (
            "This arrow's partner is still covered. Only one place lets the colours mirror.",
            "colours 3",
            "r>e! b! y! b r>w b!",
        ),
    ),
}

#: By tier, from the lowest up. Each board's grade includes that tier.
TIER_LESSONS = {
    "basic": _lesson(
        "One clue at a time",
        "One clue is enough: it is already full, or it needs all the room that it has left.",
        (
            "The 3 touches only three covered tiles, so it needs all its room. "
            "After that, the 2 is full.",
            "classic",
            "n! x n! n / x x .! n",
        ),
        (
            "The red 1 already touches a red tile, so it is full. What is left for the others?",
            "colours 2",
            "rn! r! / bn bn",
        ),
    ),
    "pairs": _lesson(
        "Two clues compared",
        "Two clues that share tiles are compared: what one needs beyond the other must lie on the "
        "tiles that only it touches.",
        (
            "The 2 needs one more mine than the 1 beside it, and touches just one tile that the 1 "
            "does not. Suppose that tile is safe: what goes wrong?",
            "classic",
            "x n x / n! n! n!",
        ),
        (
            "Every covered tile that the left number touches, the middle one touches too, and "
            "both still need one red tile. So what of the third tile?",
            "colours 2",
            "bn rn bn / rn! rn! b!",
        ),
    ),
    "linear": _lesson(
        "Sums of clues",
        "Several clues are added and taken away, as equations, until one tile is left alone.",
        (
            "Add what the two outer numbers need, and take away what the middle one needs. "
            "Only the top middle tile is counted twice, so it is all that remains.",
            "classic",
            "n n n / n! n! n! / x .! x",
        ),
        (
            "The number in the centre touches every covered tile. The other two account for all "
            "of those but one. How many red tiles does that leave for it?",
            "colours 2",
            "bn rn rn / rn! rn! rn / b! rn! bn",
        ),
    ),
    "lp": _lesson(
        "Sums with no room to spare",
        "A sum of clues leaves several tiles, but can only be met if each does all that it can.",
        (
            "The 3 shares all but its corner tile with the two 1s, which allow two mines between "
            "them. So the corner is a mine, and the 1s have none to spare elsewhere.",
            "classic",
            "x x n .! / x n! n! n / n n! .! n / n .! n .!",
        ),
        (
            "One number still needs three red tiles. Two others allow it only one each, and it "
            "touches just one tile that they do not.",
            "colours 2",
            "b! bn rn rn / bn rn! rn! bn / b! rn! rn! rn / rn bn bn b!",
        ),
    ),
    "rounding": _lesson(
        "No half tiles",
        "A sum of clues would work if a tile could be half one thing and half another. It cannot. "
        "Supposing one tile and following the clues often finds the same step.",
        (
            "Suppose the top right tile is safe, and follow the numbers round the ring. "
            "They come back to the 2, and leave it short.",
            "classic",
            "n n! x / x .! n! / n! n .!",
        ),
        (
            "Three numbers each need one more red tile. Suppose that the top middle tile is red, "
            "and see which of them goes without.",
            "colours 2",
            "b! bn rn / rn! b! rn! / rn rn! bn",
        ),
    ),
    "complete": _lesson(
        "Case by case",
        "No sum rules the tile out, even by rounding. Suppose it, split into cases, and show that "
        "each case ends in a clash. Counting odds and evens is often a short cut.",
        (
            "Every covered tile touches two numbers, but for the top right one. The numbers add "
            "up to an even total, so what must that tile be?",
            "classic",
            "n! x n n! n / n .! n! .! x / n! x n n! .!",
        ),
        (
            "Suppose that the top left tile is blue. Then try both colours for one of the tiles "
            "near the bottom.",
            "colours 2",
            "rn b! b! / bn rn! b! / rn! b! rn / rn rn! bn / bn b! rn! / rn! rn b!",
        ),
    ),
}
