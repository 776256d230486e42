"""The sweeper beside ms-toollib, in one run and in CPU time.

    python benchmarks/sweeper.py [--quick]

Each program gets a position already in its own form, and each answer is compared with the other's.
"""

import statistics
import sys
import time
from collections import Counter
from functools import partial
from itertools import combinations

import ms_toollib

from playproof import sweeper
from playproof.base.budget import Budget
from playproof.sweeper.difficulty import stages
from playproof.sweeper.engine.reasoner import Reasoner
from playproof.sweeper.generator.digging import buried_by_chance
from playproof.sweeper.generator.knots import arrangement
from playproof.sweeper.generator.remarks import buried_mines
from playproof.sweeper.tiers import within

WIDTH, HEIGHT, MINES, START = 30, 16, 99, (8, 15)
PEER_UNKNOWN, PEER_FLAG = 10, 11


def timed(work, repeats=1):
    """The least CPU time of some runs, and the result."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        result = work()
        times.append(time.process_time() - start)
    return min(times), result


def compare(name, ours, theirs, target, *, at_median=False):
    """The target is for the ratio of the means, or with `at_median` for that of the medians."""
    ratio = sum(ours) / sum(theirs)
    typical = statistics.median(ours) / statistics.median(theirs)
    print(
        f"{name:38} {1000 * statistics.mean(ours):6.2f} ms against "
        f"{1000 * statistics.mean(theirs):6.2f} ms: {ratio:.2f}x (medians {typical:.2f}x); "
        f"target {target}x {verdict((typical if at_median else ratio) <= target)}"
    )


def verdict(met):
    return "met" if met else "MISSED"


def one_board(*size, **settings):
    return next(sweeper.generate(*size, **settings))


def generation(count):
    ours, theirs = [], []
    for seed in range(count):
        settings = {"mines": MINES, "tier": "pairs", "start": START, "seed": seed}
        ours.append(timed(partial(one_board, WIDTH, HEIGHT, **settings))[0])
        theirs.append(timed(partial(ms_toollib.laymine_solvable, HEIGHT, WIDTH, MINES, *START))[0])
    compare("no-guess 30x16, 99 mines, pairs", ours, theirs, 1)


def mid_game_positions(count):
    """Where basic play stalls on the peer's random boards, with 25% to 75% of the tiles known."""
    found = []
    while len(found) < count:
        numbers = ms_toollib.laymine_op(HEIGHT, WIDTH, MINES, *START)
        mines = [(r, c) for r, row in enumerate(numbers) for c, n in enumerate(row) if n < 0]
        board = sweeper.Board.classic(WIDTH, HEIGHT, mines, start=START)
        player = Reasoner(board, Budget(None)).run(["basic"])
        while steps := player.next_steps(within("pairs")):
            if 0.25 <= player.candidates.count(3) / board.grid.size <= 0.75:
                found.append(board.position(candidates=bytes(player.candidates)))
            for step in steps:
                player.remove(step.removed)
            player.run(["basic"])
    return found[:count]


def in_peer_form(position):
    signs = [PEER_UNKNOWN if mask == 3 else PEER_FLAG for mask in position.candidates]
    for clue in position.clues[:-1]:
        signs[clue.at] = clue.number
    return [signs[start : start + WIDTH] for start in range(0, len(signs), WIDTH)]


def analysis(count):
    times = []
    for position in mid_game_positions(count):
        rows = in_peer_form(position)
        runs = [
            timed(lambda position=position: sweeper.solve(position).forced, 3),
            timed(partial(ms_toollib.get_all_not_and_is_mine_on_board, rows), 3),
            timed(partial(sweeper.probabilities, position), 3),
            timed(partial(ms_toollib.cal_probability_onboard, rows, MINES), 3),
        ]
        seconds, (forced, (_, safe, mines), odds, (peer_odds, _)) = zip(*runs, strict=True)
        # The peer's forced cells ignore the mine total, so it may find fewer.
        assert {(*cell, "safe") for cell in safe} | {(*c, "mine") for c in mines} <= set(forced)
        assert all(abs(peer_odds[r][c] - chance) < 1e-6 for (r, c), chance in odds.items())
        times.append(seconds)
    forced, peer_forced, odds, peer_odds = zip(*times, strict=True)
    compare("forced cells, mid-game expert", forced, peer_forced, 1, at_median=True)
    compare("probabilities, mid-game expert", odds, peer_odds, 2)


def within_time(name, times, limit):
    slow = statistics.quantiles(times, n=20, method="inclusive")[-1]
    print(
        f"{name:38} median {statistics.median(times):5.2f} s, 95th percentile {slow:5.2f} s, "
        f"most {max(times):5.2f} s; target {limit} s {verdict(slow < limit)}"
    )


def hard_boards(rounds):
    rule_pairs = list(combinations(sweeper.extra_rules(), 2)) * rounds
    for tier in sweeper.TIERS:
        times = [
            timed(partial(one_board, 8, 8, colours=3, rules=rules, tier=tier, seed=seed))[0]
            for seed, rules in enumerate(rule_pairs)
        ]
        within_time(f"8x8, 3 colours, 2 needed rules, {tier}", times, 1)
    for tier in ("rounding", "complete"):
        make = partial(one_board, 16, 16, mines=60, tier=tier)
        times = [timed(partial(make, seed=seed))[0] for seed in range(10 * rounds)]
        within_time(f"16x16, 60 mines, {tier}", times, 5)
    for name, kind in (("16 mines", {"mines": 16}), ("3 colours", {"colours": 3})):
        make = partial(one_board, 9, 9, **kind, tier="lp", hard_steps=4)
        times = [timed(partial(make, seed=seed))[0] for seed in range(5 * rounds)]
        within_time(f"9x9, {name}, four lp steps", times, 5)
    making, board = timed(partial(one_board, 100, 100, mines=2000, tier="pairs", seed=1))
    grading, _ = timed(partial(sweeper.grade, board))
    print(f"{'100x100, 2,000 mines, pairs':38} made in {making:.2f} s, graded in {grading:.2f} s")


def key_clues(board):
    """How the clues of the board's first step at `complete` are arranged."""
    path = stages(Reasoner(board, Budget(None)), sweeper.TIERS)
    step = next(stage.step for stage in path if stage.step.tier == "complete")
    clues = (board.clues[index] for index in step.clues)
    return arrangement(board.grid.cell(clue.at) for clue in clues if clue.on == "tile")


def variety(count):
    for name, size, kind in (("20 mines", 9, {"mines": 20}), ("2 colours", 7, {"colours": 2})):
        boards = sweeper.generate(
            size, size, **kind, tier="complete", hard_steps=1, count=count, seed=1
        )
        shapes = Counter(map(key_clues, boards))
        most = max(shapes.values())
        print(
            f"{f'{count} complete boards, {name}':38} {len(shapes)} arrangements, the commonest "
            f"on {most}; target a fifth {verdict(5 * most <= count)}"
        )


def dense_boards(count):
    for mines in (110, 150):
        boards = sweeper.generate(16, 16, mines=mines, count=count, seed=1)
        buried = statistics.mean(map(buried_mines, boards))
        print(
            f"{f'16x16, {mines} mines, basic':38} {buried / mines:.1%} of mines touch no safe "
            f"tile, against {buried_by_chance(16, 16, mines) / mines:.1%} by chance"
        )


if __name__ == "__main__":
    scale = 1 if "--quick" in sys.argv else 2
    generation(150 * scale)
    analysis(150 * scale)
    hard_boards(scale)
    variety(50 * scale)
    dense_boards(2 * scale)
