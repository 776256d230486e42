"""The two examples that restate a native game must agree with it, move by move."""

from itertools import product
from random import Random

import pytest

from playproof import catabot, ceptre, sweeper
from playproof.ceptre.frontend.files import example_source


def with_start(example, stage, facts):
    rules = example_source(example).text.partition("\ncontext ")[0]
    return ceptre.parse(f"{rules}\n#trace _ {stage} {{{', '.join(facts)}}}.")


def catabots(session):
    found = {int(row["I"]): set() for row in session.query("catabot I")}
    for fact in session.state:
        if fact.startswith("!block"):
            _, number, atom, side = fact.split()
            literal = int(atom) if side == "plug" else -int(atom)
            assert literal not in found[int(number)], "a block is there twice"
            found[int(number)].add(literal)
    return [found[number] for number in range(len(found))]


def as_mating(move):
    """Either parent may be named first."""
    _, left, right, atom, *_ = move.split()
    return frozenset((left, right)), atom


@pytest.mark.parametrize("seed", range(25))
def test_mating_offers_the_native_moves_and_makes_the_native_children(seed):
    random = Random(seed)
    clauses = [random.sample([1, -1, 2, -2, 3, -3], random.randint(1, 3)) for _ in range(5)]
    facts = [f"!catabot {n}" for n in range(5)] + ["nursery 5 100"]
    for number, clause in enumerate(clauses):
        facts += (f"!block {number} {abs(x)} {'plug' if x > 0 else 'socket'}" for x in clause)
    session = ceptre.Session(with_start("mating", "courtship", facts))
    game = catabot.game_of(catabot.Cnf.of(clauses))
    state = game.start()
    for _ in range(8):
        assert catabots(session) == list(state.catabots)
        labels = [move.label for move in session.moves()]
        assert any(label.startswith("rescue") for label in labels) == state.won
        if state.won:
            break
        assert set(map(as_mating, labels)) == set(map(as_mating, game.moves(state)))
        if labels:
            session.step(label := random.choice(labels))
            state = game.apply(state, " ".join(label.split()[:4]))


def test_the_shortest_rescue_is_a_shortest_refutation():
    world = ceptre.load("mating")
    problem = catabot.Cnf.of(catabots(ceptre.Session(world)))
    *matings, _ = ceptre.explore(world, goal="rescued").moves
    game = catabot.game_of(problem)
    assert catabot.replay(game, [" ".join(move.split()[:4]) for move in matings]).won
    assert len(matings) == catabot.solve(problem, shortest=True).steps == 3


def settled_by_basic_clues(board):
    """The native solver, without the mine total, and uncovering what it finds safe."""
    known = bytearray(board.candidates)
    while True:
        position = board.position(candidates=bytes(known)).with_mines(None)
        forced = sweeper.solve(position, tier="basic").forced
        if not forced:
            return {
                (*board.grid.cell(tile), board.grid.names(mask))
                for tile, mask in enumerate(known)
                if mask != board.grid.anything
            }
        for tile in board.uncovered(known, [board.grid.tile(cell[:2]) for cell in forced]):
            known[tile] = board.painted[tile]


def test_sweeper_settles_the_tiles_that_the_basic_tier_does():
    outcomes = set()
    for seed in range(30):
        random = Random(seed)
        height, width = random.randint(1, 5), random.randint(3, 6)
        cells = list(product(range(height), range(width)))
        start, *mines = random.sample(cells, 2 + len(cells) // 8)
        board = sweeper.Board.classic(width, height, mines, start=start)
        facts = [f"size {height} {width}", "safe {} {}".format(*start)]
        for tile, clue in board.tile_clues.items():
            facts.append("!number {} {} {}".format(*board.grid.cell(tile), clue.number))
        session = ceptre.Session(with_start("sweeper", "table", facts), seed=seed)
        session.advance()
        assert session.ended == "quiescent"
        settled = {
            (int(row["R"]), int(row["C"]), (colour,))
            for predicate, colour in (("open", "safe"), ("flag", "mine"))
            for row in session.query(f"{predicate} R C")
        }
        assert settled == settled_by_basic_clues(board), seed
        outcomes.add("cleared" if len(settled) == len(cells) else min(len(settled), 2))
    assert outcomes == {"cleared", 1, 2}


def test_the_board_of_the_example_is_cleared():
    session = ceptre.Session(ceptre.load("sweeper"), seed=0)
    session.advance()
    assert not session.query("covered R C")
    assert len(session.query("flag R C")) == 3
