"""The checker against brute force, and each way in which it refuses."""

from itertools import combinations, product

import pytest

from playproof import sweeper
from playproof.base.errors import LimitReached, PlayproofError
from playproof.proof.certificate import Certificate
from playproof.sweeper.kernel import cnf, diagram
from playproof.sweeper.kernel import rules as table
from playproof.sweeper.kernel.constraint import Meaning
from playproof.sweeper.kernel.grid import MEMBERS, Rectangle
from playproof.sweeper.kernel.problem import Problem
from playproof.sweeper.rules import BUILT_IN
from playproof.verify import verify
from soak import sweeper as soak
from tests.sweeper import puzzles

pytestmark = pytest.mark.kernel

CLASSIC, COLOURS = "sweeper 1\nclassic\nposition\n", "sweeper 1\ncolours 3\nposition\n"
BOARD = "sweeper 1\nclassic\nboard\n"


def deduction(text, *steps):
    return verify(Certificate.make("sweeper-deduction", {"text": text}, {"steps": list(steps)}))


def two_solutions(text, cell, *solutions):
    evidence = {"cell": cell, "solutions": list(solutions)}
    return verify(Certificate.make("sweeper-ambiguity", {"text": text}, evidence))


def test_the_random_puzzles_reach_every_rule_and_construct():
    names = sorted(rule.name for rule in table.BUILT_IN)
    wanted = {*combinations(names, 2), *product(names, [None, 2, 3, 4])}
    for rule in table.BUILT_IN:
        places = ["row", "column"] if rule.on == "line" else [rule.on]
        coloured = {"always": [True], "never": [False], "optional": [True, False]}
        wanted |= set(product([rule.name], places, coloured[rule.takes_colour]))
    wanted |= {("arrow", n) for n in range(8)} | {("partners", 1), ("partners", 2)}
    wanted |= {"one row", "one column", "two clues on a line", "marks", "nothing painted"}
    for seed in range(300):
        wanted -= puzzles.constructs(puzzles.random_position(seed))
    assert not wanted


def test_certificates_of_every_kind_are_valid_and_true():
    claims = {soak.certificate(seed) for seed in range(120)}
    assert claims == {"forced", "not forced", "no solution", "needs no guess"}


def test_an_altered_certificate_is_refused_or_true():
    assert {soak.altered(seed) for seed in range(60)} == {"all refused", "some still true"}


def test_the_checker_reads_a_problem_as_the_library_wrote_it():
    def fields(clue):
        return clue.rule.name, clue.on, clue.at, tuple(clue.scope), clue.colour, clue.number

    for seed in range(100):
        for puzzle in (puzzles.random_board(seed), puzzles.random_position(seed)):
            problem = Problem(sweeper.dumps(puzzle).decode())
            assert problem.candidates == puzzle.candidates
            assert list(map(fields, problem.clues)) == list(map(fields, puzzle.clues))


@pytest.mark.parametrize("rule", BUILT_IN, ids=lambda rule: rule.name)
def test_an_automaton_accepts_just_what_its_rule_holds(rule):
    tried = 0
    for seed in range(120):
        position = puzzles.random_position(seed)
        for clue in [clue for clue in position.clues if clue.rule == rule][:1]:
            masks, used = clue.within(position.candidates), [0] * len(clue.scope)
            for colours in product(*(MEMBERS[mask] for mask in masks)):
                if rule.holds(clue, bytes(colours)):
                    used = [mask | 1 << colour for mask, colour in zip(used, colours, strict=True)]
            assert (
                list(table.MEANINGS[rule.name].diagram(clue, masks).supported(len(masks))) == used
            )
            tried += 1
    assert tried > 10


def test_a_meaning_needs_only_holds():
    class Ends(Meaning):
        def holds(self, clue, colours):
            return colours[0] == colours[-1]

    clue = Ends().constraint(Rectangle(3, 1, 2), "row", 0, None, None)
    assert list(clue.diagram(b"\1\3\3").supported(3)) == [1, 3, 1]
    with pytest.raises(NotImplementedError):
        Meaning().holds(clue, [])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 ?", "lacks the header"),
        (CLASSIC + "1 ?\n?", "rows of one length"),
        (CLASSIC + "x1 ?", "a clue that cannot show"),
        (CLASSIC + "r ?", r"no tile at \(0,0\)"),
        (CLASSIC + "1 ?\ntile 0 0: number mine 1", "two clues on a tile"),
        (CLASSIC + "1 ?\ntile 0 9: number mine 1", "off the board"),
        (CLASSIC + "1 ?\nrow 0: nonesuch 1", "unknown clue 'row 0: nonesuch 1'"),
        (CLASSIC + "1 ?\nrow 1: count mine 1", "has no row 1"),
        (CLASSIC + "1 ?\nrow 0: count 1", "malformed count clue"),
        (CLASSIC + "? " * 2001, "each side must be from 1 to 2000"),
        (CLASSIC + ("? " * 1001 + "\n") * 1000, "limit of 1,000,000 tiles"),
        (COLOURS + "~rb ?", r"cannot cover \(0,0\)"),
        (COLOURS + "r>w ?", "points off the board"),
        (BOARD + "? x", "cannot cover"),
        (BOARD + "0! x", "has a false clue"),
    ],
    ids=lambda value: value[:40],
)
def test_a_malformed_problem_is_unreadable(text, message):
    with pytest.raises(PlayproofError, match=message):
        deduction(text)


def test_a_palette_has_two_to_four_colours():
    with pytest.raises(PlayproofError, match="2, 3 or 4 colours"):
        Rectangle(1, 1, 5)


SAFE, WEIGHT = [[0, 1, "safe"]], [[0, 0, "mine", 1]]


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        ({"remove": [[0, 3, "safe"]], "clue": 0}, "(0,3) is off the board"),
        ({"remove": [[0, 1, "red\nValid"]], "clue": 0}, "'red\\nValid' is not a colour"),
        ({"remove": SAFE, "clue": 2}, "there is no clue 2"),
        ({"remove": SAFE, "clue": -1}, "there is no clue -1"),
        ({"remove": [[0, 2, "safe"]], "clue": 0}, "does not rule out safe at (0,2)"),
        ({"remove": SAFE, "sum": []}, "does not rule out safe at (0,1)"),
        ({"remove": SAFE, "sum": [{"clue": 1, "times": 1}]}, "clue 1 is not a count"),
        ({"remove": SAFE, "sum": [{"clue": 0, "weights": WEIGHT}]}, "says nothing of (0,0)"),
        ({"remove": [], "clues": [0], "resolution": []}, "exactly one tile"),
        ({"remove": SAFE, "clues": [0, 0], "resolution": []}, "names a clue twice"),
        ({"remove": SAFE, "clues": [0], "resolution": []}, "in its refutation"),
    ],
)
def test_a_faulty_step_is_named(step, reason):
    verdict = deduction(CLASSIC + "1 ? ?\nrow 0: blocks mine 1", step)
    assert not verdict.valid
    assert verdict.reason.startswith("step 1: ")
    assert reason in verdict.reason


def test_a_board_must_be_finished_from_the_clues_that_show():
    text = BOARD + "1! 1 0\nx 1 0"
    assert "still covered" in deduction(text, {"remove": [[1, 2, "mine"]], "clue": 2}).reason
    assert deduction(text).reason == "the steps leave 5 tiles unpainted"
    assert deduction(BOARD + "0! 0 0").claim == (
        "this 3x1 board started at (0,0) can be solved without a guess"
    )


def test_a_contradiction_is_the_last_step():
    text = COLOURS + "r r ? r\nrow 0: blocks blue 2"
    weighed = {"clue": 0, "weights": [[0, 2, "red", 1]]}
    for evidence in ({"clue": 0}, {"sum": [weighed]}, {"clues": [0], "resolution": []}):
        step = {"remove": [[0, 0, "red"]], **evidence}
        assert deduction(text, step).claim == "this 4x1 3-colour position has no solution"
        assert "more steps follow" in deduction(text, step, step).reason


def test_a_long_claim_is_summed_up():
    everything = {"remove": [[0, column, "mine"] for column in range(14)], "clue": 0}
    claim = deduction(CLASSIC + "? " * 14 + "\nmines 0", everything).claim
    assert claim.endswith("(0,11) is safe and 2 more are as the steps say")


def test_two_solutions_must_fit_and_differ():
    text = CLASSIC + "? 1 ?"
    assert "solution 2 does not fit" in two_solutions(text, [0, 0], [1, 0, 0], [0, 0, 0]).reason
    assert "agree on (0,1)" in two_solutions(text, [0, 1], [1, 0, 0], [0, 0, 1]).reason


def test_an_open_cell_of_a_board_is_claimed_only_for_its_start():
    claim = two_solutions(BOARD + "x 1! 0", [0, 0], [1, 0, 0], [0, 0, 1]).claim
    assert claim.startswith("before the first move of this 3x1 board")


def test_an_unknown_kind_is_quoted():
    with pytest.raises(PlayproofError, match=r"'sweeper-x\\n'"):
        verify(Certificate.make("sweeper-x\n", {}, {}))


@pytest.mark.parametrize(("number", "mines"), [(2, 2), (1, 8)])
def test_a_long_count_is_refuted_through_its_counter(number, mines):
    position = sweeper.parse(f"{'? ' * 10}\n{'. ' * 8}{number} .\nmines {mines}")
    certificate = soak.by_resolution(position)
    assert certificate.evidence.value["steps"]
    assert soak.checked(certificate) == "forced"


def test_huge_encodings_are_unknown(monkeypatch):
    monkeypatch.setattr(cnf, "_MAX_COUNTER", 5)
    monkeypatch.setattr(diagram, "MAX_EDGES", 5)
    text = CLASSIC + "? " * 10 + "\nmines 3"
    with pytest.raises(LimitReached, match="too large a CNF"):
        deduction(text, {"remove": SAFE, "clues": [0], "resolution": []})
    with pytest.raises(LimitReached, match="partial colourings"):
        deduction(text, {"remove": SAFE, "clue": 0})
