"""However a file was saved, it means the same; or else the message says what is unclear."""

import codecs
import gzip
import re
from pathlib import Path

import pytest

from playproof import sweeper
from playproof.base.errors import InputError, PlayproofError
from playproof.base.writing import write_file
from tests.files.readers import BOARDS, READERS, SAMPLES, TEXTS, problem


def between_words(text, space):
    """Other spaces, but not within quotes or a comment's own words."""
    kept = r"""("(?:[^"\\\n]|\\.)*"|'[^'\n]*')| """
    return re.sub(kept, lambda found: found[1] or space, text)


def windows_1252(text):
    return text.encode("cp1252")


VARIANTS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 big-endian": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-le"),
    "utf-32": lambda text: text.encode("utf-32"),
    "windows-1252": windows_1252,
    "tabs": lambda text: between_words(text, "\t").encode(),
    "no-break spaces": lambda text: text.replace(" ", "\xa0").encode(),
    "no-break spaces in windows-1252": lambda text: windows_1252(between_words(text, "\xa0")),
    "blank lines": lambda text: ("\n \n" + text.replace("\n", "\n\n\t\n")).encode(),
    "trailing spaces": lambda text: text.replace("\n", " \t\xa0\n").encode(),
    "indented": lambda text: ("  " + text.replace("\n", "\n  ")).encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


def spreadsheet(separator, quote=""):
    """Each word in a cell, and each row padded to the longest."""

    def save(text):
        rows = [line.split() for line in text.splitlines()]
        cells = ([*row, *[""] * (max(map(len, rows)) - len(row))] for row in rows)
        return "".join(separator.join(quote + c + quote for c in row) + "\r\n" for row in cells)

    return save


BOARD_VARIANTS = {
    "commas": spreadsheet(","),
    "semicolons": spreadsheet(";"),
    "quoted cells": spreadsheet(",", '"'),
    "a separator line": lambda text: "sep=;\n" + spreadsheet(";")(text),
    "an empty last row": lambda text: spreadsheet(",")(text) + ",,,\r\n",
    "capitals": str.upper,
    "small letters": str.lower,
}


def reread(name, content, folder):
    (path := folder / Path(name).name).write_bytes(content)
    return READERS[name](path)


@pytest.mark.parametrize("name", TEXTS)
def test_every_way_of_saving_gives_the_clean_result(name, tmp_path):
    text, clean = (SAMPLES / name).read_text("utf-8"), READERS[name](SAMPLES / name)
    for variant, save in VARIANTS.items():
        assert reread(name, save(text), tmp_path) == clean, variant


@pytest.mark.parametrize("variant", BOARD_VARIANTS)
@pytest.mark.parametrize("name", BOARDS)
def test_boards_from_spreadsheets_and_in_either_case(name, variant, tmp_path):
    text = BOARD_VARIANTS[variant]((SAMPLES / name).read_text("utf-8"))
    assert reread(name, text.encode(), tmp_path) == READERS[name](SAMPLES / name)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,,?\n1,1,1", "1:4: error: row 0, column 1 is empty, which could mean unknown or safe"),
        ("1,1,\n?,1,", None),
        ("1 1 1\n# 1 ?", "2:1: error: this line could be a comment, or a row"),
        ("#,0,1,2\n1,1,1\n?,1,?", None),
        ("1,1,1\n?,1,", "row 1 has 2 tiles, but row 0 has 3"),
    ],
)
def test_an_ambiguous_board_is_refused_and_a_plain_one_like_it_is_not(text, message):
    if message is None:
        assert sweeper.parse(text) == sweeper.parse(text.replace(",", " "))
    else:
        with pytest.raises(InputError, match=message):
            sweeper.parse(text)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"a": ["1"],\r\n "a": ["2"]}', '2:2: error: the key "a" is given twice'),
        (b'[{"name": "a", "clauses": []},\n{"name": "a", "clauses": []}]', "2:10: error: `1/name`"),
        (b'{"a,[": ["1", ":"], "b": 2}', r"1:15: error: `a,\[/1` holds `:`"),
        (b'{"a": [[1], [2],\n  [3, "4"]]}', "2:7: error: `a/2/1` must be a whole number"),
        (b'[{"name": "a"}]', "1:2: error: `0` has no `clauses`"),
        ("p cnf 1 1\n1 0".encode("utf-16")[:-1], "is not a text file"),
        (b"p cnf 1 1\n1 0\0", "line 2 holds a zero byte"),
        (gzip.compress(b"p cnf 1 1\n1 0")[:-9], "damaged archive"),
        (b"PK\x03\x04\x14\0\x06\0", "a zip archive, such as a spreadsheet"),
    ],
)
def test_the_cause_is_named_and_placed(content, message, tmp_path):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(PlayproofError, match=message):
        problem(tmp_path / "file", "a")


def test_one_piece_of_code_opens_and_decodes_files():
    """Readers must go through `base.files`. These read only our own data, or what E prints."""
    package = Path(sweeper.__file__).parents[1]
    folders = ("logic", "proof", "play", "catabot", "sweeper", "bridges")
    pattern = re.compile(r"(?<![\w.])open\((?!shape)|read_text\(|[\w)]\.decode\([\"a-z]")
    sources = (file for folder in folders for file in (package / folder).rglob("*.py"))
    found = {file.name for file in sources if pattern.search(file.read_text("utf-8"))}
    assert found <= {"kinds.py", "kind.py", "campaign.py", "patterns.py", "e_process.py"}


def test_half_a_character_does_not_stop_a_file_from_being_written(tmp_path):
    write_file(tmp_path / "out", "caf\udce9")
    assert (tmp_path / "out").read_text() == "caf?"
