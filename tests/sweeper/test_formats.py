import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from playproof import sweeper
from playproof.base.errors import PlayproofError
from playproof.play.chance import Chance
from tests.sweeper import naive

SAMPLES = Path(__file__).parents[1] / "samples"


@pytest.mark.parametrize("colours", [None, 2, 3, 4])
def test_our_formats_hold_every_variant(colours):
    for seed in range(10):
        board = naive.random_board(seed, colours, naive.RULES, width=5)
        assert sweeper.parse(sweeper.dumps(board)) == board
        assert sweeper.parse(sweeper.dumps(board, to="code").upper()) == board
        assert sweeper.parse(sweeper.dumps(board.position())) == board.position()


def test_classic_formats_round_trip():
    board = next(sweeper.generate(11, 7, mines=15, seed=1))
    back = {
        to: sweeper.parse(sweeper.dumps(board, to=to)) for to in ("tatham", "mbf", "mine", "plain")
    }
    assert back["tatham"] == board
    assert back["mbf"].mines == board.mines
    assert back["mine"] == board.position()
    assert sweeper.Board.from_layout(back["plain"]).starting_at(board.start) == board


def test_stored_samples_still_open():
    board = sweeper.read(SAMPLES / "sweeper-board.txt")
    assert {clue.rule.name for clue in board.clues} == {"number", *naive.RULES}
    assert sweeper.read(SAMPLES / "sweeper-code.txt") == board


def test_mines_ids(shared):
    folder = shared / "data/sweeper/formats"
    decoded = json.loads((folder / "tatham_mines_decoded.json").read_text())
    for line, expected in zip(
        (folder / "tatham_mines_ids.txt").read_text().split(), decoded, strict=True
    ):
        board = sweeper.parse(line)
        assert board.mines == sorted(map(tuple, expected["mines"]))
        assert sweeper.dumps(board, to="tatham").decode().strip() == line
        assert sweeper.grade(board).tiers


@pytest.mark.parametrize("size", ["9x9", "16x16", "30x16"])
def test_a_mine_file_is_its_layout_after_a_click(shared, size):
    layout, position = (
        shared / f"data/sweeper/formats/jsm_{size}.{end}" for end in ("mbf", "mine")
    )
    assert sweeper.read(layout).starting_at((3, 3)).position() == sweeper.read(position)


def test_replays(shared):
    board = sweeper.read(shared / "data/sweeper/formats/custom.rawvf")
    assert (str(board.grid), len(board.mines), board.mines[0]) == ("8x8", 10, (0, 1))
    assert sweeper.read(shared / "data/sweeper/formats/nested-opening.rawvf").start


@pytest.mark.parametrize(
    "data",
    [
        b"2,?,?\r\nX,?,2\r\n",
        "2\t?\t?\n\nx\t?\t2  \n".encode("utf-16"),
        b"2;\xa0a;c\nx;b;2",
        b"2??\nx?2",
    ],
)
def test_files_as_people_save_them(data):
    assert sweeper.parse(data) == sweeper.parse("2 ? ?\nx ? 2")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 ? ?\n? ?", "2:3: error: row 1 has 2 tiles, but row 0 has 3"),
        ("? ?\n? 4", "2:3: error: the clue 4 at row 1, column 1 is impossible"),
        ("? %", "1:3: error: `%` at row 0, column 1 is not a tile"),
        ("2x1x3\nHH", "has only 2 tiles, so it cannot hold 3 mines"),
        ("sweeper 2\nclassic", "format version 2"),
        ("sweeper 1\ncolours 2\nboard\nr1 b", "4:1: error: the clue at row 0, column 0 is wrong"),
        ("sweeper 1\ncolours 2\nposition\n? ?\nrow 0: blocks red 2", "blocks from 0 to 1, not 2"),
        ("sweeper 1\ncolours 2\nposition\nr>w ?", "points off the board"),
        ("9x9n10#123", "random seed"),
        ("sw1-abcdefgh", "damaged"),
        ("", "no row of tiles"),
    ],
)
def test_errors_name_the_place_or_the_cause(text, message):
    with pytest.raises(PlayproofError) as caught:
        sweeper.parse(text)
    assert message in str(caught.value)


def test_a_damaged_file_is_read_or_refused_but_never_crashes():
    classic = next(sweeper.generate(5, 4, mines=4, seed=1))
    files = [
        sweeper.dumps(classic, to=to) for to in ("text", "plain", "tatham", "mine", "mbf", "code")
    ]
    files += [(SAMPLES / "sweeper-board.txt").read_bytes()]
    files += [b"Width: 2\nHeight: 1\nMines: 1\nBoard:\n0*\nEvents:\n0.0 lr 1 1 (3 3)\n"]
    chance, refused = Chance(1), 0
    for data in files * 250:
        damaged = bytearray(data)
        for _ in range(1 + chance.below(3)):
            at = chance.below(len(damaged))
            damaged[at : at + chance.below(3)] = [chance.choice(data + b"0-9~>!:\n\xb2")]
        try:
            sweeper.parse(bytes(damaged))
        except PlayproofError:
            refused += 1
    assert refused > 1000


def test_a_step_is_picked_out():
    position = sweeper.parse("2 A C / x B 2")
    [step] = sweeper.solve(position).explanations
    assert sweeper.to_text(position, step=step) == "   0  1  2\n0 (2) A [C]\n1  x  B (2)"
    picture = ElementTree.fromstring(sweeper.to_svg(position, step=step))
    assert "so C is a mine" in "".join(picture.itertext())
    assert sum("stroke-dasharray" in part.attrib for part in picture) == 1


def test_a_sheet_has_each_board_twice_and_its_title_as_text():
    sheet = sweeper.to_sheet(list(sweeper.generate(5, 5, colours=3, count=2)), title="<b>")
    assert sheet.count("<svg") == 4
    assert "<b>" not in sheet


SAVED = (
    "SAVEFILE:41:Simon Tatham's Portable Puzzle Collection\nVERSION :1:1\nGAME    :5:Mines\n"
    "PARAMS  :5:4x4n1\nCPARAMS :5:4x4n2\nDESC    :9:0,0,u0021\n"
)


@pytest.mark.parametrize(
    ("text", "clean"),
    [
        ("01x\n011\n000", "0 1 x / 0 1 1 / 0 0 0"),
        ("1x2x1\n11211\n00000", "1 x 2 x 1 / 1 1 2 1 1 / 0 0 0 0 0"),
        ("--1?\n-12?\n-1*?\n-1??", "0 0 1 ? / 0 1 2 ? / 0 1 x ? / 0 1 ? ?"),
        ("4n2:0,0,u0021", "4x4:0,0,u0021"),
        (SAVED, "4x4:0,0,u0021"),
        (SAVED.replace("\n", "\r\n"), "4x4:0,0,u0021"),
        ("1 ?\n? ?\nmines 2", "2x2x2\n1H\nHH"),
        ("Mines: 2\n1?\n??", "2x2x2\n1H\nHH"),
        ("1,?\n?,?\n2 mines", "2x2x2\n1H\nHH"),
        ("2x1x1\n1M", "1 x / mines 1"),
        ("2 F A / B C D", "2 ? ? / ? ? ?"),
    ],
)
def test_other_ways_to_write_a_board(text, clean):
    assert sweeper.parse(text) == sweeper.parse(clean)
    assert sweeper.parse(text).warnings == ()


@pytest.mark.parametrize(
    ("text", "clean", "warning"),
    [
        ("3x2x1\n1IH\n11H", "3x2x1\n1HH\n11H", "2:2: warning: `I` is read as a covered tile"),
        ("2 F H\nH H H", "2 ? ? / ? ? ?", "1:3: warning: `F` is read as an unknown tile, not as a"),
        (SAVED + "MOVE    :4:O0,0\nMOVE    :4:F2,2\n", SAVED, "not the later moves"),
    ],
)
def test_what_a_reader_assumes_is_a_warning(text, clean, warning):
    assert sweeper.parse(text) == sweeper.parse(clean)
    [found] = sweeper.parse(text).warnings
    assert warning in found.render()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 - ?\n- - -", "`-` at row 0, column 1 is not a tile"),
        ("1 ?\nmines 1\nmines 1", "given twice"),
        (SAVED.replace("Mines", "Loopy"), "another puzzle"),
        (SAVED.replace("0,0,u0021", "r2,u,0a1b"), "no layout"),
    ],
)
def test_what_is_ambiguous_or_foreign_is_refused(text, message):
    with pytest.raises(PlayproofError, match=message):
        sweeper.parse(text)


def test_a_book_has_rules_boards_from_easy_to_hard_and_worked_solutions():
    hard = next(sweeper.generate(6, 6, colours=2, rules=["blocks"], tier="lp", paper=True, seed=1))
    easy = next(sweeper.generate(5, 5, mines=5, paper=True, seed=1))
    book = sweeper.to_book([hard, easy], title="<b>&")
    assert "<h1>&lt;b&gt;&amp;</h1>" in book
    assert book.index("· basic · score") < book.index("· lp · score")
    for part in ("Legend", "unbroken runs", "A step at lp", "Suppose ", "<td>sum</td>", "r1c"):
        assert part in book
    assert not re.search(r"\([0-9]+,[0-9]+\)|row 0|column 0", book)


def test_a_book_refuses_a_board_that_needs_a_guess():
    with pytest.raises(PlayproofError, match="board 1 needs a guess"):
        sweeper.to_book([sweeper.Board.classic(4, 2, [(0, 3)], start=(0, 0))])
