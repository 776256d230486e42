import gzip
import json
import lzma

import pytest

from playproof import catabot
from playproof.base.errors import InputError, PlayproofError
from playproof.logic.problems import Problem

CLAUSES = ((1, -2), (2,), (-1,))
CLEAN = "p cnf 2 3\n1 -2 0\n2 0\n-1 0\n"


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        (CLEAN, None),
        (CLEAN + "%\n0\n\n", None),
        ("c made by\nc\n p  cnf 2  3 \n1\n-2 0 2\n0\nc between\n\t-1 0", None),
        (CLEAN.replace("\n", "\r\n") + "\x1a", None),
        ("1 -2 0\n2 0\n-1 0\n", None),
        (CLEAN.replace("2 3", "2 7"), "the header says 7 clauses, but there are 3"),
        (CLEAN.replace("2 3", "1 3"), "the header says 1 atoms, but atom 2 occurs"),
        (CLEAN.removesuffix(" 0\n"), "the last clause has no closing 0"),
        (CLEAN + "0\n", "this 0 follows the last declared clause, and is ignored"),
    ],
)
def test_dimacs_as_it_is_found(text, warning):
    problem = catabot.parse_problem(text)
    assert problem.clauses == CLAUSES
    assert [each.message for each in problem.warnings] == ([warning] if warning else [])


@pytest.mark.parametrize(
    "data", [gzip.compress(CLEAN.encode()), lzma.compress(CLEAN.encode()), CLEAN.encode("utf-16")]
)
def test_packed_and_wide_files(tmp_path, data):
    (tmp_path / "problem").write_bytes(data)
    assert catabot.read_problem(tmp_path / "problem").clauses == CLAUSES


def test_repeats_tautologies_and_empty_clauses_keep_their_places():
    problem = catabot.parse_problem("p cnf 1 4\n1 1 0\n0\n1 -1 0\n1 1 0\n")
    assert problem.clauses == ((1, 1), (), (1, -1), (1, 1))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("p cnf 2 1\n1 two 0", "2:3: error: expected a literal such as 3 or -3, not `two`"),
        ("p cnf 2\n1 0", "1:1: error: malformed header"),
        ("p wcnf 2 1\n5 1 0", "1:1: error: `p wcnf` files are not supported"),
        ("p cnf 2 1\ne 1 0", "2:1: error: quantifiers (QDIMACS) are not supported"),
        ("p cnf 1 1\n99999999999 0", "2:1: error: this atom is above the limit"),
        ("p cnf 1 2\n1 0\n%\n-1 0", "4:1: error: a lone `%` ended the problem"),
        ("p cnf 1 1\n1 0\np cnf 1 1", "3:1: error: the header must come once"),
        ("", "1:1: error: there is no `p cnf` header and no clause"),
    ],
)
def test_malformed_dimacs_is_placed(text, message):
    with pytest.raises(InputError) as caught:
        catabot.parse_problem(text, name="x.cnf")
    assert str(caught.value).startswith(f"x.cnf:{message}")


def test_names_reach_the_readable_proof():
    problem = catabot.parse_problem("c var 1 rain\np cnf 1 2\n1 0\n-1 0\n")
    assert catabot.parse_problem(problem.to_dimacs()) == problem
    assert "~rain" in catabot.solve(problem).proof.text()


def test_the_original_games_levels():
    text = json.dumps({"Easy": [" 1 | -2 ", "2", " - 1"], "Other": ["3"]})
    assert catabot.parse_problem(text, level="Easy").clauses == CLAUSES
    with pytest.raises(PlayproofError, match="holds 2 levels; name one with --level: Easy, Other"):
        catabot.parse_problem(text)
    with pytest.raises(PlayproofError, match="did you mean `Easy`"):
        catabot.parse_problem(text, level="easy")
    with pytest.raises(PlayproofError, match=r"error: `Bad/1` holds `x`"):
        catabot.parse_problem('{"Bad": ["1", "2 | x"]}')


@pytest.mark.parametrize("text", ["% 1 2 0\ncnf(a, axiom, p).", "c & d |- c", "[p] |- p"])
def test_other_syntaxes_are_not_taken_for_dimacs_or_json(text):
    assert isinstance(catabot.parse_problem(text), Problem)


def test_text_cannot_include_files(tmp_path):
    (tmp_path / "more.ax").write_text("fof(a, axiom, p).")
    with pytest.raises(InputError, match="`include` is not allowed here"):
        catabot.parse_problem(f"include('{tmp_path}/more.ax').")
