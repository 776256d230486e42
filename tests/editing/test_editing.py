"""Completion, hover, definition and rename. `|` marks the cursor, where the text has no other."""

import json
import re
from pathlib import Path

import pytest

from playproof import PlayproofError, ceptre
from playproof.base.source import Source
from playproof.ceptre.editing.completing import complete
from playproof.ceptre.editing.document import Document
from playproof.ceptre.editing.hovering import hover
from playproof.ceptre.editing.renaming import rename
from playproof.ceptre.frontend.files import example_names, example_source

PROGRAM = """\
nat : type.  #builtin NAT nat.
side : type.  red : side.  blue : side.
% Whose turn it is.
side side : pred.
gold side nat : pred.  % what each has
stage play = {
  gold [by P, caption "{^P} digs up {N + 1}"] : $side P * gold P N * N < 3 -o gold P (N + 1).
  pass [by P] : side P * Q : side * P <> Q -o side Q * "{P} passes".
}
#tile gold red N [column N, row 0, colour red].
context start = { side red, gold red 0, gold blue 0 }.
#trace 9 play start.
"""


def at(marked, text=PROGRAM):
    plain = marked.replace("|", "")
    return Document(Source(text)), text.index(plain) + marked.index("|")


def renamed(document, offset, name):
    text = document.source.text
    for place in reversed(rename(document, offset, name)):
        text = text[: place.at] + name + text[place.end :]
    return text


@pytest.mark.parametrize(
    ("marked", "code", "comment"),
    [
        ("$si|de P", "side side : pred.", "Whose turn it is."),
        ("Q : side|", "side : type = red | blue.", ""),
        ("* |gold P N", "gold side nat : pred.", "what each has"),
        ("g|old [by", "rule gold", ""),
        ("{|N + 1}", "N : nat", ""),
        ("9 pl|ay", "stage play", ""),
    ],
)
def test_hover_tells_things_of_one_name_apart(marked, code, comment):
    assert hover(*at(marked))[1:] == (code, comment)


def test_a_name_is_found_while_another_rule_is_broken():
    document, offset = at("side |red,", PROGRAM.replace("P <> Q", "P <> ("))
    assert document.program is None
    assert document.definition(offset).at == PROGRAM.index("red : side")


@pytest.mark.parametrize(
    ("marked", "name", "count"),
    [
        ("$|side P", "mover", 5),
        ("Q : |side", "team", 6),
        ("|red : side", "pink", 4),
        ("{^|P}", "W", 5),
    ],
)
def test_renaming_changes_one_thing_everywhere(marked, name, count):
    text = renamed(*at(marked), name)
    assert len(re.findall(rf"\b{name}\b", text)) == count
    assert "colour red" in text


@pytest.mark.parametrize(
    ("marked", "name", "reason"),
    [
        ("|red : side", "blue", "already a constructor named `blue`"),
        ("{^|P}", "N", "already a variable"),
        ("|red : side", "Red", "capital letter"),
        ("|red : side", "two words", "would break the program"),
        ("|red : side", "nat", "would break the program"),
        ("|#trace", "x", "no name"),
    ],
)
def test_a_rename_that_would_change_the_meaning_is_refused(marked, name, reason):
    with pytest.raises(PlayproofError, match=reason):
        rename(*at(marked), name)


@pytest.mark.parametrize("example", example_names())
def test_an_example_plays_the_same_with_every_name_changed(example):
    document = Document(example_source(example))
    text = document.source.text
    kept = {"X", "Y", "string", "up", "down", "left", "right", "north", "south", "east", "west"}
    for mention in reversed(document.mentions):
        if mention.symbol.name not in kept:
            text = text[: mention.end] + "zz" + text[mention.end :]

    def story(source):
        session = ceptre.Session(ceptre.parse(source), seed=1, limit=8)
        told = []
        while not session.ended:
            moves = {move.label.replace("zz", ""): move.label for move in session.moves()}
            told += [min(moves), session.caption(moves[min(moves)])]
            told += session.step(moves[min(moves)]).narration
        return [line.replace("zz", "") for line in told]

    assert story(text) == story(document.source.text)


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("x : go", ["side", "gold"]),
        ("x : gold ", ["red", "blue"]),
        ("x : side Who * gold red ", ["Who"]),
        ("x : side (", ["side"]),
        ("x : qui * stage ", ["play"]),
        ("x [by red, ", ["by", "priority"]),
        ("#ne", ["#board"]),
    ],
)
def test_completion_offers_what_fits_the_place(typed, first):
    start, options = complete(Document(Source(PROGRAM + typed)), len(PROGRAM + typed))
    assert [option.label for option in options[: len(first)]] == first
    assert (PROGRAM + typed)[start:] == re.search(r"#?\w*$", typed)[0]


@pytest.mark.parametrize("typed", ["% go", 'x : side _ -o "go', "x : side _ -o"])
def test_nothing_is_offered_in_a_comment_a_string_or_an_arrow(typed):
    assert complete(Document(Source(PROGRAM + typed)), len(PROGRAM + typed))[1] == []


def test_the_grammar_colours_each_kind_of_word():
    grammar = Path(__file__).parents[2] / "editors/vscode/ceptre.tmLanguage.json"
    found = {}
    for rule in json.loads(grammar.read_text("utf-8"))["patterns"]:
        pattern = rule.get("match", "(?!)").replace(r"(?<=\[|, )", r"(?:(?<=\[)|(?<=, ))")
        for match in re.finditer(pattern, PROGRAM, re.M):
            for group, scope in rule.get("captures", {0: rule}).items():
                found.setdefault(scope["name"].removesuffix(".ceptre"), set()).add(
                    match[int(group)]
                )
    assert found["entity.name.function"] == {"gold", "pass"}
    assert found["storage.type"] == {"type", "pred", "stage", "context"}
    assert found["keyword.other.option"] == {"by", "caption", "column", "row", "colour"}
    assert found["keyword.control.arrow"] == {"-o"}
