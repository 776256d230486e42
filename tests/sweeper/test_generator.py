import pickle
from collections import Counter
from dataclasses import replace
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
from playproof.sweeper.generator.remarks import buried_mines, remarks_on
from playproof.sweeper.generator.settings import obstacle
from playproof.sweeper.grid import IS_OPEN
from playproof.sweeper.kernel.constraint import Meaning
from playproof.sweeper.rules import with_defaults
from playproof.sweeper.tiers import below, within
from playproof.verify import verify
from soak.sweeper import assert_as_ordered
from tests.sweeper import naive


def assert_needs(board, tier, rules=()):
    found = assert_as_ordered(board, tier, rules)
    assert bool(found.steps[tier]) == (tier != "basic")
    return found


def without(board, spare):
    clues = tuple(clue for clue in board.clues if clue not in spare)
    return replace(board, clues=clues)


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
    found = assert_needs(board, tier, rules)
    assert "pairs" not in found.tiers or tier == "pairs"


@pytest.mark.parametrize("tier", sweeper.TIERS[:-1])
@pytest.mark.parametrize("kind", [{"mines": 12}, {"colours": 3, "rules": ["count", "symmetry"]}])
def test_a_paper_board_hides_no_clue_and_has_none_to_spare(kind, tier):
    board = next(sweeper.generate(6, 6, **kind, tier=tier, paper=True, seed=1))
    assert board.tile_clues.keys() <= board.given
    assert_needs(board, tier, kind.get("rules", ()))
    assert "look it up" not in sweeper.to_sheet([board])
    for clue in [clue for clue in board.clues if clue.rule.name != "symmetry"][::3]:
        assert not Reasoner(without(board, [clue]), Budget(None)).run(within(tier)).finished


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


def test_a_request_that_runs_out_of_time_says_what_to_relax():
    with pytest.raises(
        LimitReached, match=r"time limit.*ask for fewer hard steps, more mines, a lar"
    ):
        next(sweeper.generate(4, 4, mines=1, tier="lp", hard_steps=5, seconds=0.05))


@pytest.mark.parametrize(
    ("size", "order", "advice"),
    [
        (5, {"mines": 5, "tier": "complete"}, "ask for 9x9 and 14 mines or more"),
        (9, {"mines": 5, "tier": "complete"}, "that tier takes 14 to"),
        (3, {"colours": 2, "tier": "complete"}, "or a lower tier"),
        (9, {"mines": 0, "tier": "pairs"}, "ask for some mines"),
        (3, {"mines": 2, "tier": "pairs", "hard_steps": 20}, "fewer hard steps"),
        (9, {"colours": 2, "tier": "lp", "difficulty": 3}, "raise the difficulty"),
    ],
)
def test_a_hopeless_request_is_refused_at_once(size, order, advice):
    assert advice in obstacle(size, size, **order)
    with pytest.raises(LimitReached, match=advice):
        next(sweeper.generate(size, size, **order, seconds=None))


@pytest.mark.parametrize(
    ("size", "order"),
    [
        (9, {"mines": 16, "tier": "lp", "hard_steps": 4}),
        (9, {"mines": 16, "tier": "linear", "hard_steps": 3}),
        (9, {"mines": 12, "tier": "pairs", "hard_steps": 6}),
        (16, {"mines": 50, "tier": "rounding", "hard_steps": 3}),
        (9, {"colours": 3, "tier": "lp", "hard_steps": 4}),
        (10, {"colours": 2, "tier": "complete", "hard_steps": 2}),
    ],
)
def test_hard_steps_are_of_the_tier_itself(size, order):
    tier = order["tier"]
    found = sweeper.grade(next(sweeper.generate(size, size, **order, seed=1)))
    assert found.tiers[0] == tier
    assert sum(step.tier == tier for step in found.steps[tier]) >= order["hard_steps"]


def test_steps_of_lower_tiers_make_up_the_number_and_the_maker_is_told():
    board = next(sweeper.generate(6, 6, colours=2, tier="complete", hard_steps=3, seed=1))
    assert len(sweeper.grade(board).steps["complete"]) >= 3
    assert "only 1 of its hard steps need complete" in next(remarks_on(board, "complete", 3))


@pytest.mark.parametrize("kind", [{"mines": 16}, {"colours": 3}])
@pytest.mark.parametrize(("tier", "low", "high"), [("pairs", 15, 25), ("lp", 70, 100)])
def test_a_difficulty_can_be_aimed_at(kind, tier, low, high):
    board = next(sweeper.generate(9, 9, **kind, tier=tier, difficulty=(low, high), seed=1))
    assert low <= sweeper.grade(board).difficulty <= high


def test_complete_boards_vary_in_their_key_clues():
    families = pictures("complete") + pictures("complete-local"), pictures("complete-knot")
    assert min(map(len, families)) >= 10
    shapes = Counter()
    for board in sweeper.generate(7, 7, colours=2, tier="complete", hard_steps=1, count=12, seed=1):
        step = next(s for s in sweeper.grade(board).steps["complete"] if s.tier == "complete")
        shapes[knots.arrangement(board.grid.cell(clue.at) for clue in step.clues)] += 1
    assert max(shapes.values()) <= 3


def test_a_dense_board_looks_like_a_minefield_or_says_why_not():
    fair = next(sweeper.generate(16, 16, mines=110, seed=1))
    assert buried_mines(fair) <= 4
    assert list(remarks_on(fair, "basic", None)) == []
    assert buried_mines(next(sweeper.generate(16, 16, mines=150, seed=1))) < 30
    deep = next(sweeper.generate(16, 16, mines=130, tier="lp", seed=3))
    assert_needs(deep, "lp")
    assert buried_mines(deep) <= 5
    solid = sweeper.Board.classic(16, 16, [divmod(tile, 16) for tile in range(150)], start=(15, 15))
    assert "against 3% by chance" in next(remarks_on(solid, "basic", None))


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
    ranks = {
        annealing.hardness(Pattern.parse(text), tier, field)
        for text, *_ in pictures(tier) + pictures(f"{tier}-local")
    }
    assert ranks == {sweeper.TIERS.index(tier)}


@pytest.mark.parametrize("tier", ["rounding", "complete"])
def test_a_local_corner_needs_no_total(tier):
    corners = [Pattern.parse(text) for text, *_ in pictures(f"{tier}-local")]
    assert {annealing.is_local(corner, tier) for corner in corners} == {True}
    assert not annealing.is_local(Pattern.parse(pictures(tier)[0][0]), tier)


def test_a_search_finds_knots():
    assert knots.search("linear", Chance(1), 500)


def test_annealing_finds_a_corner():
    found = next(annealing.search("pairs", 4, Chance(1), Budget(30)))
    assert annealing.hardness(found, "pairs", Minefield(5, 5, Budget(None))) == 1


@pytest.mark.parametrize("tier", sweeper.TIERS[2:])
def test_each_stored_knot_needs_its_tier(tier):
    assert pictures(f"{tier}-knot")
    for text, *_ in pictures(f"{tier}-knot"):
        signs = text.replace("/", "")
        grid = sweeper.Grid(text.index("/"), text.count("/") + 1)
        counts = [
            sum(signs[t] == knots.COUNTED for t in grid.around(at)) for at in range(grid.size)
        ]
        tiles = [{"n": str(n), ".": "."}.get(s, "?") for s, n in zip(signs, counts, strict=True)]
        rows = (" ".join(tiles[t] for t in grid.row(row)) for row in range(grid.height))
        position = sweeper.parse("\n".join(rows))
        assert sweeper.solve(position, tier=tier).forced
        assert not any(sweeper.solve(position, tier=t).forced for t in ["pairs", *below(tier)])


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


class Diagonals(sweeper.CountRule):
    name = "diagonals"
    on = "tile"

    def scope(self, grid, on, at, number):
        row, column = grid.cell(at)
        return [
            t
            for t in grid.neighbourhoods()[at]
            if grid.cell(t)[0] != row and grid.cell(t)[1] != column
        ]


@pytest.mark.parametrize("tier", ["basic", "lp"])
@pytest.mark.parametrize("rule", [Knights(), Diagonals()], ids=repr)
def test_a_users_rule_works_everywhere(rule, tier, own_rules):
    sweeper.register_rule(rule)
    board = next(sweeper.generate(6, 6, colours=2, rules=[rule.name], tier=tier, seed=1))
    assert_needs(board, tier, [rule.name])
    assert sweeper.parse(sweeper.dumps(board, to="code")) == board
    assert rule.name[0].upper() in sweeper.to_text(board.position(candidates=board.painted))
    assert "<svg" in sweeper.to_sheet([board])
    assert rule.name.title() in sweeper.to_book([board])


def test_a_meaning_alone_makes_a_whole_rule(own_rules):
    class Ends(Meaning):
        name, takes_colour, takes_number = "ends", "never", False

        def holds(self, clue, colours):
            return colours[0] == colours[-1]

    sweeper.register_rule(with_defaults(Ends))
    board = next(sweeper.generate(5, 5, colours=2, rules=["ends"], seed=1))
    assert_needs(board, "basic", ["ends"])
    assert pickle.loads(pickle.dumps(board)) == board
