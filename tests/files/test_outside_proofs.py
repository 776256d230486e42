"""Proofs that other tools wrote are followed, and what the machine adds to them is reported."""

import subprocess

import pytest

from playproof import catabot
from playproof.base.errors import InputError, InvalidCertificate, PlayproofError
from playproof.catabot.folders import plays_in, write_levels
from playproof.catabot.plays import follow_file

CUBE = catabot.Cnf.of([a, b, c] for a in (1, -1) for b in (2, -2) for c in (3, -3))
UNITS = catabot.Cnf.of([[1], [-1, 2], [-2]])
OWL = """fof(rule, axiom, ![X]: (owl(X) => bird(X))).
fof(fact, axiom, owl(hoot)).
fof(goal, conjecture, bird(hoot)).
"""
OWL_STEPS = [
    *OWL.splitlines(),
    "fof(no, negated_conjecture, ~bird(hoot), inference(negated_conjecture, [], [goal])).",
    "fof(c, plain, ![Y]: (bird(Y) | ~owl(Y)), inference(cnf_transformation, [], [rule])).",
    "fof(d, plain, bird(hoot), inference(resolution, [], [c, fact])).",
    "fof(end, plain, $false, inference(subsumption_resolution, [], [d, no])).",
]


@pytest.fixture
def follow(tmp_path):
    def run(problem, proof):
        (tmp_path / "proof").write_bytes(proof if isinstance(proof, bytes) else proof.encode())
        read = catabot.parse_problem(problem) if isinstance(problem, str) else problem
        return follow_file(catabot.game_of(read), tmp_path / "proof", extend=True)

    return run


def test_drup_in_each_dress_is_the_same_play(follow):
    text = "-2 -3 0\n-3 0\nd -2 -3 0\n2 0\n0\n"
    binary = b"a\5\7\0a\7\0d\5\7\0a\4\0a\0"
    plays = [follow(CUBE, each).moves for each in (text, binary, f"%RUPD32 3 8   \n{text}")]
    assert plays[0] == plays[1] == plays[2]
    with pytest.raises(PlayproofError, match="binary DRAT, but is cut off or damaged at byte 4"):
        follow(CUBE, binary[:6])


def test_binary_drat_with_literals_of_several_bytes(follow):
    problem = catabot.Cnf.of([a, b] for a in (8200, -8200) for b in (1, -1))
    assert follow(problem, b"a\x91\x80\x01\0a\0").moves == follow(problem, "-8200 0\n0").moves


def test_picosats_proof(follow, program_on_path, tmp_path):
    command = [program_on_path("picosat.trace"), "-R", tmp_path / "rup"]
    subprocess.run(command, input=CUBE.to_dimacs().encode(), capture_output=True)
    assert len(follow(CUBE, (tmp_path / "rup").read_text()).moves) >= 7


def test_an_empty_drup_file_is_a_proof_only_if_units_refute_the_problem(follow):
    assert len(follow(UNITS, "").moves) == 2
    with pytest.raises(InvalidCertificate, match="never reaches the empty clause"):
        follow(CUBE, "")


def test_a_rat_step_is_named_and_a_wrong_step_is_refuted(follow):
    with pytest.raises(InputError, match="1:1: error: this is a RAT step"):
        follow(CUBE, "1 0\n2 0\n0\n")
    with pytest.raises(InvalidCertificate, match=":1: this clause does not follow"):
        follow(catabot.Cnf.of([[-1, 2], [-1, -2]]), "1 0\n0\n")


def test_lrat_for_a_problem_that_holds_the_empty_clause(follow):
    problem = catabot.Cnf.of([[1], []])
    assert catabot.solve(problem).proof.export("lrat") == "3 0 2 0\n"
    assert follow(problem, "3 0 2 0\n").moves == []


@pytest.mark.parametrize("order", [1, -1])
def test_tstp_steps_in_any_order(follow, order):
    followed = follow(OWL, "\n".join(OWL_STEPS[::order]))
    assert (len(followed.moves), followed.gaps) == (2, ())
    steps = catabot.solve(CUBE).proof.export("tstp").splitlines()
    assert follow(CUBE, "\n".join(steps[::order])).gaps == ()


@pytest.mark.parametrize("problem", [OWL, UNITS, "p, p -> q |- q"], ids=str)
@pytest.mark.parametrize(
    ("proof", "message"),
    [
        ("cnf(done, plain, $false).", "done cites no parents, and is not a clause of the problem"),
        ("cnf(done, plain, $false, inference(r, [], [])).", "done cites no parents"),
        ("cnf(a, axiom, $false). cnf(b, plain, $false, a).", "a cites no parents"),
        ("cnf(done, plain, $false, inference(r, [], [lost])).", "lost, which is not in this file"),
        ("cnf(done, plain, $false, inference(r, [], [done])).", "done rests on itself"),
    ],
)
def test_a_proof_without_grounds_is_refused(follow, problem, proof, message):
    with pytest.raises(InputError, match=message):
        follow(problem, proof)


def test_a_proof_from_a_formula_of_its_own_is_refused(follow):
    with pytest.raises(InputError, match="odd is not a formula of the problem"):
        follow(OWL, "fof(odd, axiom, q & ~q). cnf(end, plain, $false, inference(r, [], [odd])).")


def test_a_gap_is_filled_reported_and_credited_to_the_machine(cli, follow, tmp_path):
    leap = "\n".join([*OWL_STEPS[:-2], "cnf(end, plain, $false, inference(r, [], [c, fact, no]))."])
    followed = follow(OWL, leap)
    assert ([gap.line for gap in followed.gaps], followed.machine_steps) == ([6], 2)
    with pytest.warns(catabot.ReadingWarning, match="the machine filled the gap"):
        catabot.read_play(followed.game, tmp_path / "proof")
    (tmp_path / "owl.p").write_text(OWL)
    done = cli("catabot", "replay", "proof", "--problem", "owl.p")
    assert "The machine found 2 of them, to fill 1 gap." in done.stdout
    assert "proof:6:5: warning: the step end could not be redone" in done.stderr


def test_a_propositional_gap_is_reported_too(follow):
    followed = follow(UNITS, "cnf(a, axiom, p1). cnf(end, plain, $false, inference(r, [], [a])).")
    assert (len(followed.gaps), followed.machine_steps) == (1, 2)


def test_a_folder_of_plays_takes_no_proof_without_steps(tmp_path):
    whole = catabot.split(catabot.parse_problem(OWL))
    write_levels(tmp_path, whole.levels, whole)
    (tmp_path / f"{whole.levels[0].name}.tstp").write_text("cnf(done, plain, $false).")
    with pytest.raises(InputError, match="cites no parents"):
        plays_in(tmp_path, whole)
