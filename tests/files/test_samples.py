"""What the stored samples mean. Every later version must read them so."""

import pytest

from playproof import catabot, sweeper
from playproof.base.source import Source
from tests.files.readers import CERTIFICATES, CLAUSES, FORMULAS, READERS, SAMPLES


def opened(name):
    return READERS[name](SAMPLES / name)


@pytest.mark.parametrize("name", CERTIFICATES)
def test_certificates_stay_valid(name):
    assert opened(name).valid, opened(name).reason


def test_problems():
    assert catabot.Cnf(((1, 2), (-1, 2), (-2, 3), (-3, 1), (-1, -2, -3)), {1: "rain"}) == CLAUSES
    assert opened("formats/levels.json")[0] == ((1, 2), (-1, 2), (-2,))
    assert opened("formats/lemmas.cnf") == ((2,),)
    assert [each.name for each in FORMULAS.statements] == ["early", "owner", "alias", "goal"]
    statements, [lemma], _ = opened("formats/problem.txt")
    shown = [str(each.formula) for each in (*statements[1:], lemma)]
    assert shown == ["Owns(ann, café) & ~Closed", "exists x. Early(x)", "Early(ann)"]


def test_proofs():
    assert opened("formats/proof.lrat")[:3] == ["mate 0 1 1", "mate 5 2 2", "mate 6 3 3"]
    assert len(opened("formats/proof.drup")) == len(opened("formats/propositional.tstp")) == 6
    assert [move.split()[0] for move in opened("formats/proof.tstp")].count("mate") == 2
    assert opened("formats/model.txt").model == [1, -2, 3]


def test_a_quoted_name_in_another_script_survives_tstp():
    assert "owns(ann,'le caf{e9}')" in catabot.solve(FORMULAS).proof.export("tstp")


def test_boards():
    layout = sweeper.Board.classic(4, 3, [(0, 1), (1, 3)])
    assert opened("formats/board.mbf")[0] == layout
    started = layout.starting_at((2, 0))
    assert opened("formats/board.rawvf")[0] == opened("formats/tatham.txt")[0] == started
    plain, letters = opened("formats/board.txt")
    assert sweeper.dumps(plain, to="plain") == b"2 ? ? ?\nx ? 2 .\n1 1 1 0\n"
    assert letters == {1: "A", 2: "C", 5: "B"}
    mine = opened("formats/board.mine")[0]
    assert mine == sweeper.parse("2 ? ? ? / x ? 2 ? / 1 1 1 0").with_mines(2)
    colours = opened("formats/colours.txt")[0]
    assert (list(colours.candidates), len(colours.clues)) == ([1, 7, 5, 2, 7, 4], 3)


def test_a_circuit():
    reduction = sweeper.compile_circuit(Source.read(SAMPLES / "formats/circuit.bench"))
    assert reduction.satisfy() == {"a": False, "b": True}
