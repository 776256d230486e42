"""Programs in several files, projects of the web editor, and the time that reading takes."""

import json

import pytest

from playproof.base.budget import Budget, OutOfTime
from playproof.base.errors import InputError, PlayproofError
from playproof.ceptre import Session, load, parse
from playproof.verify import verify
from tests.ceptre.helpers import WORDS, played, program

MAIN = """#include "parts/cards.cep".  #include "parts/suits.cep".
stage s = { draw : deck S -o held S. }
#trace _ s { deck hearts }.
"""


@pytest.fixture
def main(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/suits.cep").write_text('suit : type = hearts | spades. % #include "no".')
    cards = '#include "suits.cep".\n#include "../main.cep".\ndeck suit : pred.\nheld suit : pred.'
    (tmp_path / "parts/cards.cep").write_text(cards, encoding="utf-16")
    (tmp_path / "main.cep").write_text(MAIN)
    return tmp_path / "main.cep"


def test_a_file_is_included_once_and_what_is_stored_holds_it_all(main):
    session = Session(load(main))
    session.step("draw hearts")
    session.save(main.with_name("play.json"))
    assert verify(session.certificate(), against=main).valid
    (main.parent / "parts/suits.cep").write_text("suit : type = hearts.")
    assert not verify(session.certificate(), against=main).valid
    (main.parent / "parts/cards.cep").unlink()
    assert Session.resume(main.with_name("play.json")).state == ["held hearts"]
    assert verify(session.certificate()).valid


def test_an_error_points_into_the_file_that_has_it(main):
    (main.parent / "parts/suits.cep").write_text("suit : type = hearts.\n\ndeck sut : pred.")
    main.write_text(MAIN.replace("held S", "hold S"))
    with pytest.raises(InputError) as raised:
        load(main)
    found = [
        (d.file.replace("\\", "/").rpartition("/")[2], d.line) for d in raised.value.diagnostics
    ]
    assert found == [("suits.cep", 3), ("cards.cep", 3), ("main.cep", 2)]
    assert "line 3 of " in raised.value.diagnostics[1].hint


def test_a_missing_file_is_named_and_parse_reads_none(main, monkeypatch):
    monkeypatch.chdir(main.parent)
    with pytest.raises(InputError, match="needs a program that is read from a file"):
        parse(MAIN, name=str(main))
    main.write_text('\n#include "parts".')
    with pytest.raises(InputError, match=r"main.cep:2:10: error: there is no file `.*parts`"):
        load(main)


def test_a_certificate_still_concerns_a_program_whose_looks_have_changed(tmp_path):
    certificate = played(program("r [weight 2] : a -o b. t : n N -o a.", "a")).certificate()
    rules = 'r [caption "Go", weight 2] : a ⊸ b. % now\nt [column N] : n N -o a.'
    (tmp_path / "p.cep").write_text(program(rules, "a", "#board 2 2."), encoding="utf-8")
    assert verify(certificate, against=tmp_path / "p.cep").valid
    for other in (program("r : a -o b. t : n N -o a.", "a"), "stage"):
        (tmp_path / "p.cep").write_text(other)
        assert not verify(certificate, against=tmp_path / "p.cep").valid


def project(amount):
    def atom(place, name, *arguments, **more):
        return {"id": place, "name": name, "arguments": [{"arg": a} for a in arguments], **more}

    sets = [{"id": "numbers", "elements": []}, {"id": "room", "elements": ["hall"]}]
    predicates = [
        {"name": "at", "arguments": [{"value": "room"}]},
        {"name": "fuel", "arguments": [{"value": "numbers"}]},
    ]
    parts = [
        atom("c.0.0", "at", "R", removeFlag=False),
        atom("c.0.1", "fuel", "N", removeFlag=True),
        atom("c.0.2", "greater_than", "N", "0", removeFlag=False),
        atom("a.0.0", "fuel", amount),
    ]
    rules, facts = [{"name": "burn", "predicateSet": parts}], [atom("i0", "at", "hall")]
    return json.dumps(
        [sets, predicates, predicates, rules, [*facts, atom("i1", "fuel", 3)], 2, 1, 2]
    )


def test_a_project_of_the_web_editor_is_imported(tmp_path):
    (tmp_path / "p.json").write_text(project("N-2"), encoding="utf-8-sig")
    session = Session(load(tmp_path / "p.json"))
    session.advance(auto=True)
    assert session.state == ["at hall", "fuel -1"]
    assert verify(session.certificate(), against=tmp_path / "p.json").valid
    assert parse('[[{"id":"room","elements":["hall"]}],[],[],[],[],0,0,0]').stages == ["main"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (project("N/2"), "only whole numbers and"),
        (project("hall. #trace"), "must be a name"),
        (project(None), "arg"),
        ("[[1]]", "nor a project of the Ceptre web editor"),
    ],
    ids=range(4),
)
def test_a_project_that_cannot_be_imported_says_where(text, reason):
    with pytest.raises(PlayproofError, match=reason):
        parse(text)


def test_reading_and_backward_chaining_obey_the_budget():
    with pytest.raises(OutOfTime), Budget(0.02):
        parse(program("", ", ".join(f"n {n}" for n in range(300_000))))
    clauses = "up nat : bwd.  up 0.  up (N + 1) <- K in 0..N <- up K."
    start = parse(f"{WORDS}{clauses} stage s = {{ r : up 900 -o a. }} #trace _ s {{}}.").setting
    with pytest.raises(OutOfTime), Budget(0.02):
        start.start().moves()
