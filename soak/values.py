"""`solve`, `explore` and the certificates of values, against brute force on small random games."""

import json
import re
from fractions import Fraction
from functools import cache
from random import Random

from playproof.base.errors import PlayproofError
from playproof.ceptre import explore, parse, solve
from playproof.ceptre.kernel.exhaustion import reachable
from playproof.ceptre.kernel.players import owner, payoffs
from playproof.ceptre.kernel.values import restore_question, value_bounds
from playproof.proof.certificate import Certificate
from tests.ceptre.programs import random_program
from tests.ceptre.random_games import (
    chain_means,
    duel_value,
    maze_chain,
    maze_value,
    random_duel,
    random_maze,
)

_SMALL = 300  # states of a random program


def _engine(seed: int) -> str:
    """Games this small would never be compiled unasked."""
    return "wasm" if seed % 13 == 12 else "python"


def certified_bounds(certificate: Certificate) -> tuple[Fraction, Fraction]:
    return value_bounds(restore_question(certificate.problem), certificate.evidence)


def value_with_cycles(seed: int) -> str:
    """The value, each first move's, the certificate, and the rules that can be spared."""
    maze = random_maze(seed)
    fixed = ["bo"] if seed % 4 == 0 else []
    values = maze_value(maze, at_random=fixed)
    strategies = dict.fromkeys(fixed, "random")
    solution = solve(parse(maze.source()), strategies=strategies, engine=_engine(seed))
    assert solution.value == values[0]
    assert certified_bounds(solution.certificate()) == (values[0], values[0])
    moves = {move.label: move.value for move in solution.advise().moves}
    assert moves == {edge.name: values[edge.target] for edge in maze.exits[0]}
    for rules in solution.never_needed.values():
        for rule in rules:
            assert maze_value(maze, at_random=fixed, banned=[rule])[0] == values[0]
    for player, rules in solution.always_enough.items():
        for rule in rules:
            turns = (maze.turns(room).get(player, []) for room in range(len(maze.exits)))
            names = next(names for turn in turns if rule in (names := {e.name for e in turn}))
            assert maze_value(maze, at_random=fixed, banned=names - {rule})[0] == values[0]
    return "a fraction" if values[0].denominator > 1 else "a whole number"


def larger_value(seed: int) -> str:
    """Too large for brute force, but the checker shares nothing with the solver."""
    solution = solve(parse(random_maze(seed, rooms=150).source()))
    low, high = certified_bounds(solution.certificate())
    assert low <= solution.value <= high < low + Fraction(1, 10**9)
    return "exact" if low == high else "rounded"


def value_by_recursion(seed: int) -> str:
    """Programs over the whole language, if small. All but the first player move at random."""
    world = parse(re.sub(r"#secret[^.]*\.", "", random_program(seed, players=True)))
    setting, (_, *others) = world.setting, world.players
    try:
        strategies = dict.fromkeys(others, "random")
        solution = solve(world, strategies=strategies, max_states=_SMALL, seconds=20)
    except PlayproofError:
        return "refused or too large"
    low, high = certified_bounds(solution.certificate())
    assert low <= solution.value <= high
    assert high - low < 1e-9
    states = list(reachable(setting, quiesce=True))

    @cache
    def value(state: int) -> Fraction:
        position, exits = states[state]
        if not exits:
            paid = payoffs(position)
            return Fraction(paid[0] - paid[1] if len(paid) == 2 else paid[0])
        owners = [*(owner(setting, move) for move in position.moves()), 0]  # 0 for `(quiesce)`
        total = Fraction(0)
        for whose in set(owners[: len(exits)]):
            own = [way for way, each in zip(exits, owners, strict=False) if each == whose]
            if whose != 0:
                total += sum(way.weight * value(way.target) for way in own)
            else:
                best = max(value(way.target) for way in own)
                total += sum(way.weight for way in own) * best
        return total / sum(way.weight for way in exits)

    try:
        assert solution.value == value(0)
    except RecursionError:
        return "certified, with cycles"
    return "equal"


def equilibrium(seed: int) -> str:
    duel = random_duel(seed)
    solution = solve(parse(duel.source()))
    assert abs(solution.value - duel_value(duel)) < 1e-7
    low, high = certified_bounds(solution.certificate())
    assert low <= solution.value <= high
    return "exact" if low == high else "rounded"


def altered_certificate(seed: int) -> str:
    """An altered certificate is refused, or its bounds hold the true value."""
    random = Random(seed)
    if seed % 3:
        maze = random_maze(seed)
        source, ann, slack = maze.source(), maze_value(maze)[0], 0.0
    else:
        duel = random_duel(seed)
        source, ann, slack = duel.source(), duel_value(duel), 1e-7
    text, accepted = solve(parse(source)).certificate().dumps(), 0
    for _ in range(12):
        document = json.loads(text)
        if random.random() < 0.1:
            document["problem"]["player"] = "bo"
            document["evidence"]["sides"].reverse()
        for _ in range(random.choice([1, 1, 2, 4])):
            _alter(random.choice(document["evidence"]["sides"]), random)
        try:
            low, high = certified_bounds(Certificate.parse(json.dumps(document)))
        except PlayproofError:
            continue
        true = ann if document["problem"]["player"] == "ann" else -ann
        assert float(low) - slack <= float(true) <= float(high) + slack
        accepted += 1
    return "some still true" if accepted else "all refused"


def _alter(side: dict, random: Random) -> None:
    key = random.choice(list(side))
    if key == "denominator":
        side[key] += random.choice([-1, 1])
        return
    items = random.choice(side[key]) if key == "weights" and side[key] else side[key]
    if not items:
        return
    place, change = random.randrange(len(items)), random.random()
    if change < 0.1:
        del items[place]
    elif change < 0.2:
        items.insert(place, random.choice(items))
    elif key == "moves":
        items[place] = f"{items[place][:-1]}{random.randrange(3)}"
    elif change < 0.6:
        # All equal bounds rise together, as only that can get round a cycle.
        old, rise = items[place], random.randint(1, 3)
        items[:] = [item + rise if item == old else item for item in items]
    else:
        items[place] += random.choice([-2, -1, 1, 2])


def random_play(seed: int) -> str:
    """Odds, length, payoffs and soft-locks, which `by` must not change."""
    maze = random_maze(seed)
    rows, rooms = maze_chain(maze, {}), range(len(maze.exits))
    last, goal = rooms[-1], seed % len(rooms)
    asked = {"odds": f"at {last}", "goal": f"at {goal}", "expect": "sum N: at N"}
    found, plain = (
        explore(parse(maze.source(by)), **asked, engine=_engine(seed)) for by in (True, False)
    )

    def mean(at_end, on_the_way=0):
        return chain_means(rows, [on_the_way if rows[r] else at_end(r) for r in rooms])[0]

    def within_reach(start, stop=None):
        seen = [start]
        for room in seen:
            seen += [] if room == stop else [t for t in rows[room] if t not in seen]
        return seen

    stuck = [room for room in within_reach(0, goal) if goal not in within_reach(room)]
    for result in (found, plain):
        assert result.odds == {f"at {last}": mean(lambda room: room == last)}
        assert result.expected == {"sum N: at N": mean(lambda room: room)}
        assert result.ends == mean(lambda _: 1)
        assert result.expected_steps == (mean(lambda _: 0, 1) if result.ends == 1 else None)
        assert result.stuck == len(stuck)
        assert (result.trap is None) == (not stuck)
    assert found.payoffs["bo"] == mean(lambda room: maze.pay[room][1])
    targets = {edge.name: edge.target for edges in maze.exits for edge in edges}
    for trap in found.traps:
        *before, end = [0, *(targets[move] for move in trap.moves)]
        assert end in stuck
        assert not {goal, *stuck} & set(before)
    return "soft-locked" if stuck else "never stuck"


TRIALS = {
    "value with cycles": value_with_cycles,
    "larger value": larger_value,
    "value by recursion": value_by_recursion,
    "equilibrium": equilibrium,
    "altered value certificate": altered_certificate,
    "random play": random_play,
}
