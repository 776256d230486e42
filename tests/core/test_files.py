"""Decoding, unpacking and writing, which every reader and command shares."""

import bz2
import gzip
import lzma
import random

import pytest

from playproof import PlayproofError
from playproof.base.files import decode, read_bytes
from playproof.base.writing import check_writable
from tests.ceptre.commands import run

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-32"]


@pytest.mark.parametrize("encoding", UNICODE)
def test_symbols_are_never_taken_for_another_encoding(encoding):
    chance = random.Random(1)
    for _ in range(300):
        text = "".join(chance.choices("p1?% \n~∧∨¬→∀∃⊢é·雨🚩", k=chance.choice([0, 1, 2, 5, 40])))
        assert decode(text.encode(encoding), "file") == text


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", ["¬p", "1\xa0?\n?\xa0?", "% “café”", "p " * 5000 + "é"], ids=len)
def test_text_with_no_mark_of_its_encoding(text, encoding):
    assert decode(text.encode(encoding), "file") == text


def test_a_comment_in_an_unknown_encoding_leaves_the_rest_readable():
    assert decode("c 命題。\n1 0".encode("shift_jis"), "file").endswith("\n1 0")


@pytest.mark.parametrize("name", ["file", "file.gz"])
@pytest.mark.parametrize(
    "pack", [bytes, gzip.compress, lzma.compress, lambda b: bz2.compress(b, 1)]
)
def test_a_file_is_unpacked_by_its_content(pack, name, tmp_path):
    (tmp_path / name).write_bytes(pack(b"1 0\n"))
    assert read_bytes(tmp_path / name) == b"1 0\n"


def test_trying_an_output_finds_its_fault_and_leaves_nothing(tmp_path):
    check_writable(tmp_path / "new", None, "/dev/null")
    assert list(tmp_path.iterdir()) == []
    with pytest.raises(PlayproofError, match="absent/new: No such file"):
        check_writable(tmp_path / "new", tmp_path / "absent/new")
    with pytest.raises(PlayproofError, match="it is a folder"):
        check_writable(tmp_path)


@pytest.mark.parametrize(
    "line",
    [
        "solve {} --proof",
        "run {} --save",
        "simulate {} --csv",
        "catabot solve {} --tstp",
        "catabot from-sweeper {} --cell 0,0 --out",
        "sweeper grade {} --proof",
        "sweeper book {} --out",
    ],
)
def test_no_output_replaces_the_input(tmp_path, line):
    (mine := tmp_path / "mine.txt").write_text("kept")
    (link := tmp_path / "link.txt").symlink_to(mine)
    with pytest.raises(PlayproofError, match="it is this command's input"):
        run(*(mine if word == "{}" else word for word in line.split()), link)
    assert mine.read_text() == "kept"
