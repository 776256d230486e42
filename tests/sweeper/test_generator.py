from itertools import product

import pytest

from playproof import sweeper
from playproof.base.budget import Budget
from playproof.base.errors import LimitReached, PlayproofError
from playproof.play.chance import Chance
from playproof.sweeper.engine.reasoner import Reasoner
from playproof.sweeper.generator import annealing, knots
from playproof.sweeper.generator.minefield import Minefield
from playproof.sweeper.generator.patterns import Pattern, pictures
from playproof.sweeper.grid import IS_OPEN
from playproof.sweeper.tiers import within
from playproof.verify import verify
from tests.sweeper import naive


def assert_needs(board, tier):
    """The grade is found by the general engine, and the play is replayed by the checker."""
    found = sweeper.grade(board)
    assert tier in found.tiers
    assert verify(found.certificate()).claim.endswith("can be solved without a guess")
    assert bool(found.steps[tier]) == (tier != "basic")


@pytest.mark.parametrize("tier", sweeper.TIERS)
@pytest.mark.parametrize(("width", "height", "mines"), [(9, 9, 18), (16, 16, 60)])
def test_classic_boards_reach_every_tier(width, height, mines, tier):
    board = next(sweeper.generate(width, height, mines=mines, tier=tier, seed=1))
    assert board == sweeper.Board.classic(width, height, board.mines, start=board.start)
    assert len(board.mines) == mines
    assert_needs(board, tier)


@pytest.mark.parametrize("tier", sweeper.TIERS)
@pytest.mark.parametrize(
    ("kind", "rules"),
    [
        ({"colours": 2}, ()),
        ({"colours": 2}, naive.RULES),
        ({"colours": 3}, ("blocks", "symmetry")),
        ({"colours": 4}, ("chains", "dominant")),
        ({"mines": 20}, ("count", "symmetry")),
    ],
    ids=["bare", "two", "three", "four", "classic"],
)
def test_variants_reach_every_tier(kind, rules, tier):
    board = next(sweeper.generate(8, 8, **kind, rules=rules, tier=tier, seed=2))
    assert {clue.rule.name for clue in board.clues} >= set(rules)
    assert_needs(board, tier)


@pytest.mark.parametrize("tier", sweeper.TIERS[:-1])
@pytest.mark.parametrize("kind", [{"mines": 18}, {"colours": 3, "rules": ["count", "symmetry"]}])
def test_a_paper_board_hides_no_clue(kind, tier):
    board = next(sweeper.generate(8, 8, **kind, tier=tier, paper=True, seed=1))
    assert board.tile_clues.keys() <= board.given
    assert_needs(board, tier)
    assert "look it up" not in sweeper.to_sheet([board])


@pytest.mark.parametrize("tier", ["basic", "pairs", "linear", "rounding"])
def test_bit_sets_stop_where_the_general_engine_does(tier):
    field = Minefield(7, 6, Budget(None))
    for seed in range(80):
        start, *mines = Chance(seed).sample(list(product(range(6), range(7))), 5 + seed % 8)
        board = sweeper.Board.classic(7, 6, mines, start=start)
        left = Reasoner(board, Budget(None)).run(within(tier)).candidates
        unknown = field.play(
            field.bits(mines), field.all ^ field.bits([start]), within(tier), set()
        )
        assert field.cells(unknown) == [divmod(t, 7) for t, m in enumerate(left) if IS_OPEN[m]]


def test_a_seed_gives_the_same_boards_on_any_number_of_workers():
    for kind in ({"mines": 15}, {"colours": 3, "rules": ["symmetry"]}):
        settings = {**kind, "tier": "pairs", "seed": 5, "count": 4}
        alone = list(sweeper.generate(8, 8, **settings))
        assert alone == list(sweeper.generate(8, 8, **settings, jobs=2))
        assert len(set(alone)) == 4


@pytest.mark.parametrize("kind", [{"mines": 1900}, {"colours": 3}])
def test_a_large_board_is_made_and_solved(kind):
    board = next(sweeper.generate(100, 100, **kind, tier="pairs", seed=1))
    assert "pairs" in sweeper.grade(board).tiers


@pytest.mark.parametrize(
    ("width", "height", "mines"), [(1, 1, 0), (9, 1, 2), (9, 9, 45), (3, 3, 8)]
)
def test_odd_sizes_and_densities(width, height, mines):
    assert_needs(next(sweeper.generate(width, height, mines=mines, seed=1)), "basic")


def test_the_start_can_be_chosen():
    board = next(sweeper.generate(16, 16, mines=40, tier="complete", start=(0, 15), seed=1))
    assert board.start == (0, 15)


def test_an_impossible_request_runs_out_of_time():
    with pytest.raises(LimitReached, match="no 3x3 board with 1 mine that needs exactly the comp"):
        next(sweeper.generate(3, 3, mines=1, tier="complete", seconds=0.05))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"mines": 16}, "room for 0 to 15 mines"),
        ({"mines": 1, "colours": 2}, "not both"),
        ({"colours": 5}, "2, 3 or 4 colours"),
        ({"colours": 2, "rules": ["total"]}, "not an extra rule"),
        ({"mines": 1, "tier": "hard"}, "no tier `hard`"),
    ],
)
def test_bad_settings_are_refused_at_once(settings, message):
    with pytest.raises(PlayproofError, match=message):
        sweeper.generate(4, 4, **settings)


@pytest.mark.parametrize("tier", sweeper.TIERS[1:])
def test_each_stored_corner_needs_its_tier(tier):
    field = Minefield(10, 10, Budget(None))
    ranks = {annealing.hardness(Pattern.parse(text), tier, field) for text in pictures(tier)}
    assert ranks == {sweeper.TIERS.index(tier)}


def test_annealing_finds_a_corner():
    found = next(annealing.search("pairs", 4, Chance(1), Budget(30)))
    assert annealing.hardness(found, "pairs", Minefield(5, 5, Budget(None))) == 1


@pytest.mark.parametrize("tier", ["lp", "rounding", "complete"])
def test_each_stored_knot_needs_its_tier(tier):
    assert pictures(f"{tier}-knot")
    for text in pictures(f"{tier}-knot"):
        signs = text.replace("/", "")
        grid = sweeper.Grid(text.index("/"), text.count("/") + 1)
        counts = [
            sum(signs[t] == knots.COUNTED for t in grid.around(at)) for at in range(grid.size)
        ]
        tiles = [{"n": str(n), ".": "."}.get(s, "?") for s, n in zip(signs, counts, strict=True)]
        rows = (" ".join(tiles[t] for t in grid.row(row)) for row in range(grid.height))
        position = sweeper.parse("\n".join(rows))
        assert sweeper.solve(position, tier=tier).forced
        assert not any(sweeper.solve(position, tier=t).forced for t in within(tier)[-3:-1])


def test_a_board_that_needs_a_guess_has_no_grade():
    found = sweeper.grade(sweeper.Board.classic(4, 2, [(0, 3)], start=(0, 0)))
    assert found.tiers == ()
    assert found.stuck.candidates.count(3) == 2
    assert "is not forced" in verify(found.certificate()).claim


class Knights(sweeper.Rule):
    """How many tiles a knight's move away share this tile's colour."""

    name = "knights"
    on = "tile"

    def scope(self, grid, on, at, number):
        row, column = grid.cell(at)
        return tuple(
            t
            for t in range(grid.size)
            if abs((t // grid.width - row) * (t % grid.width - column)) == 2
        )

    def holds(self, clue, colours):
        return colours.count(clue.colour) == clue.number


@pytest.mark.parametrize("tier", ["basic", "lp"])
def test_a_users_rule_works_everywhere(tier, monkeypatch):
    from playproof.sweeper import rules

    monkeypatch.setattr(rules, "_RULES", dict(rules._RULES))
    sweeper.register_rule(Knights())
    board = next(sweeper.generate(5, 5, colours=2, rules=["knights"], tier=tier, seed=1))
    assert_needs(board, tier)
    assert sweeper.parse(sweeper.dumps(board, to="code")) == board
    assert "K" in sweeper.to_text(board.position(candidates=board.painted))
