import json
from dataclasses import replace
from fractions import Fraction

import pytest

from playproof import sweeper
from playproof.base.errors import LimitReached, PlayproofError
from playproof.play.chance import Chance
from playproof.sweeper.grid import IS_OPEN
from playproof.sweeper.odds import colour_odds
from playproof.sweeper.tiers import within
from playproof.verify import verify
from tests.sweeper import naive

FIRST = "2 A C / x B 2"
SECOND = "x x 4 x x / x F x D 4 / 4 x x C B / A x 7 x x / 2 E x x x"
PARITY = ". . . 2 . / 1 ? ? ? ? / ? . 4 ? 3 / 1 ? . ? ."
RULE_SETS = [(), *((rule,) for rule in naive.RULES), naive.RULES]


def falls_at(text):
    return [t for t, found in sweeper.analyse(sweeper.parse(text)).items() if found.forced]


def test_the_first_board_falls_at_linear():
    found = sweeper.solve(sweeper.parse(FIRST), tier="linear")
    assert found.forced == [(0, 2, "mine")]
    assert [step.text for step in found.explanations] == ["A+B=1 and A+B+C=2, so C is a mine"]
    assert "basic" not in falls_at(FIRST)


def test_the_second_board_falls_at_rounding_and_not_at_lp():
    assert falls_at(SECOND) == ["rounding", "complete"]
    position = sweeper.parse(SECOND)
    found = sweeper.solve(position, tier="rounding")
    mines = {position.letters[5 * r + c] for r, c, colour in found.forced if colour == "mine"}
    assert (len(found.forced), mines) == (6, set("ACD"))
    assert len(sweeper.solve(position.with_mines(17), tier="linear").forced) == 6


def test_parity_falls_only_at_complete():
    assert falls_at(PARITY) == ["complete"]


def test_the_recorded_positions(shared):
    for case in json.loads((shared / "data/sweeper/positions.json").read_text()):
        position = sweeper.parse("\n".join(case["rows"])).with_mines(case["mines"])
        found = sweeper.analyse(position)
        if case.get("contradictory"):
            ladder = [tier for tier in sweeper.TIERS if tier != "pairs"]
            assert next(t for t in ladder if found[t].contradictory) == case["refuted_at"]
        for tier, cells in case.get("forced", {}).items():
            assert found[tier].forced == list(map(tuple, cells)), (case["name"], tier)
        if "probabilities" in case:
            odds = sweeper.probabilities(position)
            assert [[*cell, str(p)] for cell, p in odds.items()] == case["probabilities"]
        assert verify(found["complete"].certificate()).valid


@pytest.mark.parametrize("rules", RULE_SETS, ids="-".join)
@pytest.mark.parametrize("colours", [None, 2, 3, 4])
def test_every_tier_matches_its_definition(colours, rules):
    hidden = {None: 9, 2: 9, 3: 7, 4: 6}[colours]
    for seed in range(4):
        position = naive.random_board(seed, colours, rules, hidden=hidden).position()
        expected = {}
        for tier, found in sweeper.analyse(position).items():
            head_start = expected.get(within(tier)[-2:][0])
            expected[tier] = naive.fixpoint(position, tier, head_start)
            assert naive.left_by(found) == expected[tier], (seed, tier)
            assert verify(found.certificate()).valid


def tampered(seed, colours, rules):
    """A position in which one clue may have become false."""
    position = naive.random_board(seed, colours, rules, hidden=6).position()
    chance, clues = Chance(seed, "tamper"), list(position.clues)
    numbered = [
        i for i, c in enumerate(clues) if c.number is not None and c.rule.name != "symmetry"
    ]
    for index in chance.sample(numbered, min(seed % 3, len(numbered))):
        clues[index] = clues[index]._replace(number=abs(clues[index].number - 1))
    return replace(position, clues=tuple(clues))


@pytest.mark.parametrize("rules", RULE_SETS, ids="-".join)
@pytest.mark.parametrize("colours", [None, 2, 3])
def test_sat_and_integer_programming_agree_with_brute_force(colours, rules):
    for seed in range(12):
        position = tampered(seed, colours, rules)
        solutions = list(position.solutions())
        used = [set(colours) for colours in zip(*solutions, strict=True)]
        for method in ("sat", "ilp", "auto"):
            found = sweeper.solve(position, method=method)
            assert found.contradictory == (not solutions), (seed, method)
            assert not solutions or naive.left_by(found) == used, (seed, method)
        verdict = verify(found.certificate())
        assert verdict.valid
        assert verdict.claim.endswith("has no solution") == (not solutions)


@pytest.mark.parametrize("colours", [None, 3])
def test_a_clash_is_minimal(colours):
    def solvable(position, clues):
        return any(all(c.rule.holds(c, c.within(s)) for c in clues) for s in blank.solutions())

    clashes = 0
    for seed in range(30):
        position = tampered(seed, colours, naive.RULES)
        blank = replace(position, clues=())
        clues = sweeper.clash(position)
        assert bool(clues) != solvable(position, position.clues)
        if clues:
            clashes += 1
            assert not solvable(position, clues)
            assert all(solvable(position, clues[:i] + clues[i + 1 :]) for i in range(len(clues)))
    assert clashes > 5


@pytest.mark.parametrize("colours", [None, 3])
def test_a_cell_is_forced_or_has_two_solutions(colours):
    for seed in range(8):
        position = naive.random_board(seed, colours, naive.RULES, hidden=10).position()
        forced = {(row, column) for row, column, _ in sweeper.solve(position).forced}
        for tile in (t for t, mask in enumerate(position.candidates) if IS_OPEN[mask]):
            cell = position.grid.cell(tile)
            found = sweeper.ambiguity(position, cell)
            assert (found is None) == (cell in forced)
            assert found is None or "is not forced" in verify(found.certificate()).claim


def test_probabilities_match_brute_force():
    for seed in range(60):
        position = naive.random_board(seed, None, (), width=7, height=3, hidden=10).position()
        if seed % 6 == 1:
            position = position.with_mines(Chance(seed).below(21))
        solutions = list(position.solutions())
        expected = {
            position.grid.cell(tile): Fraction(sum(s[tile] for s in solutions), len(solutions))
            for tile, mask in enumerate(position.candidates)
            if IS_OPEN[mask] and solutions
        }
        assert sweeper.probabilities(position) == (expected or None), seed
        certain = [(*cell, "mine" if p else "safe") for cell, p in expected.items() if p in (0, 1)]
        assert sweeper.solve(position).forced == certain


@pytest.mark.parametrize("colours", [None, 2, 3, 4])
def test_odds_under_any_rules_match_brute_force(colours):
    for seed in range(25):
        rules = Chance(seed).sample(sweeper.extra_rules(), 2)
        position = naive.random_board(seed, colours, rules, hidden=5).position()
        if seed % 5 == 0:  # often a contradiction
            other = naive.random_board(seed + 1, colours, rules).clues
            lines = (clue for clue in other if clue.on in ("row", "column"))
            position = replace(position, clues=(*position.clues, next(lines, position.clues[-1])))
        solutions, grid = list(position.solutions()), position.grid
        expected = {
            grid.cell(tile): {
                name: Fraction(sum(s[tile] == colour for s in solutions), len(solutions))
                for colour, name in enumerate(grid.palette)
            }
            for tile, mask in enumerate(position.candidates)
            if IS_OPEN[mask] and solutions
        }
        assert colour_odds(position) == (expected or None), seed
        if grid.classic and solutions:
            assert sweeper.probabilities(position) == {c: p["mine"] for c, p in expected.items()}


def test_probabilities_refuse_colours():
    with pytest.raises(PlayproofError, match="classic positions"):
        sweeper.probabilities(naive.random_board(0, 3, ()).position())


def test_a_hidden_partner_is_never_used():
    """Two boards that look the same give the same deductions, though their partners differ."""
    head = "sweeper 1\ncolours 3\nboard\n"
    near = sweeper.parse(head + "r>e! b! r>w y r")
    far = sweeper.parse(head + "r>e! b! y b r>w")
    assert near.position() == far.position()
    assert sweeper.solve(near).forced == sweeper.solve(far).forced == []


def test_what_holds_for_every_partner_is_just_above_basic():
    position = sweeper.parse("sweeper 1\ncolours 3\nposition\nr>e b ? ? y")
    assert sweeper.solve(position, tier="linear").excluded == []
    assert sweeper.solve(position, tier="pairs").excluded == [(0, 2, "yellow")]


def test_a_time_limit_gives_unknown():
    with pytest.raises(LimitReached, match="time limit"):
        sweeper.solve(sweeper.parse(PARITY), tier="rounding", seconds=1e-9)


def test_the_time_limit_also_holds_while_many_small_parts_are_weighed():
    position = sweeper.parse("? 1 ? 1 ? .\n. . . . . .\n" * 3).with_mines(4)
    with pytest.raises(LimitReached, match="time limit"):
        sweeper.probabilities(position, seconds=-1)


def test_the_lp_tier_shares_highs_with_the_rest_of_a_program():
    import highspy

    def run_with_two_threads():
        highs = highspy.Highs()
        highs.setOptionValue("output_flag", False)
        highs.setOptionValue("threads", 2)
        highs.addVariable(0, 1)
        return highs.run()

    assert run_with_two_threads() == highspy.HighsStatus.kOk
    assert sweeper.solve(sweeper.parse(SECOND), tier="rounding").forced
    assert run_with_two_threads() == highspy.HighsStatus.kOk
    highspy.Highs.resetGlobalScheduler(True)


def test_a_cell_that_only_the_total_forces_has_no_second_solution():
    rows = ["? ? ? . " * 5 + "?", "? 4 ? . " * 5 + ".", "? ? ? . " * 5 + ".", "mines 20"]
    assert sweeper.ambiguity(sweeper.parse("\n".join(rows)), (0, 20), seconds=20) is None
