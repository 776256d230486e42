"""Just within a limit a file works to the end, and beyond it the limit is named."""

import gzip
import json

import pytest

from playproof import catabot, sweeper
from playproof.base.errors import LimitReached, PlayproofError
from playproof.logic.terms import MAX_DEPTH
from playproof.proof.certificate import Certificate
from playproof.verify import verify
from tests.files.readers import SAMPLES

NESTINGS = {
    "tptp terms": lambda n: "cnf(a, axiom, p({0})). cnf(b, axiom, ~p({0})).".format(
        "f(" * n + "c" + ")" * n
    ),
    "tptp brackets": lambda n: f"fof(a, conjecture, {'(' * n}p | ~p{')' * n}).",
    "tptp negations": lambda n: f"fof(a, axiom, {'~ ' * (n & ~1)}$false).",
    "infix terms": lambda n: "P({0}) |- P({0})".format("f(" * n + "c" + ")" * n),
    "infix quantifiers": lambda n: "forall x. " * n + "P(x) |- P(c)",
    "infix arrows": lambda n: "|- " + "p -> " * n + "p",
}


@pytest.mark.parametrize("shape", NESTINGS)
def test_nesting(shape):
    proof = catabot.solve(catabot.parse_problem(NESTINGS[shape](MAX_DEPTH - 3))).proof
    assert verify(Certificate.parse(proof.certificate().dumps())).valid
    assert "$false" in proof.export("tstp")
    for depth in (MAX_DEPTH + 2, 5000):
        with pytest.raises(PlayproofError, match=r"1:\d+: error: .* the limit of 200"):
            catabot.parse_problem(NESTINGS[shape](depth))


@pytest.mark.parametrize(
    ("depth", "message"),
    [(300, r"1:\d+: error: .* the limit of 200"), (100_000, "nests too deeply")],
)
def test_nesting_in_a_certificate(depth, message):
    text, atom = (SAMPLES / "catabot/deduction.json").read_text(), '["atom", ["p"]]'
    with pytest.raises(PlayproofError, match=message):
        verify(Certificate.parse(text.replace(atom, '["not", ' * depth + atom + "]" * depth, 1)))


def test_a_small_archive_of_a_huge_file(tmp_path, monkeypatch):
    monkeypatch.setattr("playproof.base.files.MAX_BYTES", 2**21)
    (tmp_path / "huge.cnf.gz").write_bytes(gzip.compress(b"1 0\n" * 2**18) * 1000)
    with pytest.raises(PlayproofError, match="larger than the limit of 2 MiB"):
        catabot.read_problem(tmp_path / "huge.cnf.gz")


def test_a_short_proof_with_very_wide_clauses(monkeypatch):
    atoms = range(1, 401)
    problem = catabot.Cnf.of([atoms, *([-atom] for atom in atoms)])
    certificate = catabot.solve(problem).certificate()
    monkeypatch.setattr("playproof.proof.resolution.MAX_WIDE_LITERALS", sum(range(201, 400)))
    assert verify(certificate).valid
    monkeypatch.setattr("playproof.proof.resolution.MAX_WIDE_LITERALS", 50_000)
    with pytest.raises(LimitReached, match="wide clauses went over 50,000 literals"):
        verify(certificate)
    assert catabot.solve(problem).status == "unknown"


def test_the_greatest_atom_costs_no_memory():
    assert catabot.solve(catabot.parse_problem("2147483647 0\n-2147483647 0\n")).steps == 1
    for text in ("2147483648 0\n", "9" * 9000 + " 0\n", json.dumps({"a": [[2**31]]})):
        with pytest.raises(PlayproofError, match=r"1:\d+: error: "):
            catabot.parse_problem(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("? " * 2001, "from 1 to 2000 tiles"),
        (("? " * 1500 + "\n") * 1500, "the limit of 1,000,000 tiles"),
        (("?" * 1500 + "\n") * 1500, "the limit of 1,000,000 tiles"),
        ("1500x1500x9\n" + ("H" * 1500 + "\n") * 1500, "the limit of 1,000,000 tiles"),
        ("999999x999999:m0", "from 1 to 2000 tiles"),
        (" " * 16_000_001, "more than 16,000,000 characters"),
    ],
    ids=["side", "plain", "dense", "mine", "mines id", "characters"],
)
def test_boards(text, message):
    with pytest.raises(PlayproofError, match=message):
        sweeper.parse(text)


@pytest.mark.parametrize(
    ("line", "count", "message"),
    [
        ("INPUT(a{})", 5000, "more than 2000 tiles a side"),
        ("a{0} = BUFF(a)\nOUTPUT(a{0})", 5000, "more than 2000 tiles a side"),
        ("a{} = OR(a, a)", 121, "more than 120 two-input gates"),
    ],
)
def test_circuits(line, count, message):
    with pytest.raises(PlayproofError, match=message):
        sweeper.compile_circuit(
            "\n".join(["INPUT(a)", "OUTPUT(a)", *map(line.format, range(count))])
        )
