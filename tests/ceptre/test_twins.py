"""Both engines and both explorers against the kernel, on random programs."""

from collections import Counter

import pytest
from scipy.stats import binomtest, chisquare

from playproof.ceptre import Session, explore, parse, simulate
from playproof.ceptre.engine.choosing import python_engine
from playproof.ceptre.engine.interface import Search, Side, Task
from playproof.ceptre.kernel.exhaustion import identity, reachable, successors
from playproof.play.chance import Chance
from playproof.verify import verify
from tests.ceptre.engines import (
    check_graphs,
    check_play,
    check_runs,
    first_draws,
    random_task,
    wasm_engine,
)
from tests.ceptre.programs import random_net, random_program


def batches(count, size):
    return [range(start, start + size) for start in range(0, count, size)]


def some_hard(setting, seed):
    """Rules for a machine to list, as it does those that waste its draws."""
    chance, hardened = Chance(seed, "hard"), {}
    for tiers in setting.tiers.values():
        for tier in tiers:
            if hard := tuple(rule.id for rule in tier if chance.below(2)):
                hardened[tier[0].id] = hard, 5
    return hardened


@pytest.mark.parametrize("seeds", batches(120, 60))
def test_the_python_engine_has_the_moves_weights_and_states_of_the_kernel(seeds, monkeypatch):
    steps = 0
    for seed in seeds:
        monkeypatch.setattr("playproof.ceptre.plan.sampling.joins._PILE", [1, 2, 6][seed % 3])
        monkeypatch.setattr("playproof.ceptre.plan.sampling.joins._EVIDENCE", [0, 3][seed % 2])
        engine = python_engine(random_task(seed))
        steps += check_play(engine, seed)
        if seed % 4 == 0:
            check_runs(engine, seed)
    assert steps > 120


@pytest.mark.parametrize("seeds", batches(50, 25))
def test_the_wasm_engine_has_the_moves_weights_and_states_of_the_kernel(seeds):
    steps = 0
    for seed in seeds:
        if engine := wasm_engine(random_task(seed), seed):
            steps += check_play(engine, seed)
            check_runs(engine, seed)
    assert steps > 30


def test_sides_make_only_moves_of_the_kernel_on_both_engines():
    tested = 0
    for seed in range(20):
        task = random_task(seed)
        hows = [*task.setting.program.strategies.values(), Search(5, 0 if seed % 2 else None)]
        task = task._replace(sides=[Side(None, None, frozenset(task.setting.tiers), hows[0])])
        for engine in filter(None, (python_engine(task), wasm_engine(task, seed))):
            check_runs(engine, seed, 2, 8)
            tested += 1
    assert tested > 25


@pytest.mark.parametrize("seeds", batches(80, 80))
def test_both_explorers_agree_with_plain_search(seeds):
    assert Counter(check_graphs(random_task(seed), seed) for seed in seeds)[2] > 15


def first_steps(setting):
    """The weight of each state that one step can reach."""
    expected = Counter()
    for _, weight, after in successors(setting.start(), quiesce=False):
        expected[identity(after)] += weight
    return expected


def assert_fits(drawn, expected, seed):
    assert drawn.keys() <= expected.keys(), seed
    shares = [drawn.total() * weight / expected.total() for weight in expected.values()]
    assert chisquare([drawn[state] for state in expected], shares).pvalue > 1e-4, seed


def test_the_python_engine_passes_a_chi_square_test():
    tested = 0
    for seed in range(70):
        setting = parse(random_program(seed, players=seed % 3 == 0)).setting
        if len(expected := first_steps(setting)) < 2:
            continue
        engine, chance, drawn = python_engine(Task(setting)), Chance(seed), Counter()
        hard = some_hard(setting, seed) if seed % 2 else {}
        for _ in range(600):
            machine = engine.machine(chance)
            machine._hard.update(hard)
            machine.play(1)
            drawn[identity(machine.position())] += 1
            machine.close()
        assert_fits(drawn, expected, seed)
        tested += 1
    assert tested > 20


def test_the_wasm_engine_passes_a_chi_square_test():
    tested = 0
    for seed in range(70):
        setting = parse(random_program(seed, players=seed % 3 == 0)).setting
        if len(expected := first_steps(setting)) < 2:
            continue
        if engine := wasm_engine(Task(setting), seed):
            drawn = Counter(first_draws(engine, seed, 600))
            assert_fits(drawn, expected, seed)
            tested += 1
    assert tested > 12


def test_sampling_stays_uniform_while_groups_grow_and_shrink():
    """Each walker is in each room a third of the time, as the rules are symmetric."""
    world = parse("""
        who : type. a : who. b : who. c : who. d : who.  room : type. x : room. y : room. w : room.
        at who room : pred.
        stage s = { leave : at A R * $at _ R * Q : room * Q <> R -o at A Q. }
        #trace _ s {at a x, at b x, at c x, at d x}.
    """)
    exact = Counter({identity(world.setting.start()): 1.0})
    positions = {identity(p): p for p, _ in reachable(world.setting, quiesce=False)}
    for _ in range(6):
        after = Counter()
        for state, odds in exact.items():
            exits = list(successors(positions[state], quiesce=False))
            for _, weight, target in exits:
                after[identity(target)] += odds * weight / sum(way[1] for way in exits)
        exact = after
    engine, chance, drawn = python_engine(Task(world.setting)), Chance(1), Counter()
    for _ in range(8000):
        machine = engine.machine(chance)
        machine.play(6)
        drawn[identity(machine.position())] += 1
    assert chisquare([drawn[s] for s in exact], [8000 * p for p in exact.values()]).pvalue > 1e-3


@pytest.mark.parametrize("weight", [0, 3])
def test_a_rule_that_seldom_matches_is_listed_and_keeps_its_odds(weight):
    """Six of the 1,000 candidates of `rare` are matches, beside `weight` of `plain`."""
    world = parse(f"""
        nat : type.  #builtin NAT nat.  n nat : pred.  left nat : pred.
        stage s = {{
          rare : left (N + 1) * $n X * $n Y * $n Z * X + Y + Z == 3 -o left N.
          plain [weight {weight}] : left (N + 1) -o left N.
          never : left (N + 1) * $n X * $n Y * $n Z * X + Y + Z == 2 -o left N.
        }}
        #trace _ s {{left 1000, {", ".join(f"n {value}" for value in range(10))}}}.""")
    machine = python_engine(Task(world.setting)).machine(Chance(weight))
    machine.play(20)
    assert set(machine._hard[0][0]) == {0, 2}
    assert (machine.play(None), machine.steps, machine.fired[2]) == ("quiescent", 1000, 0)
    assert binomtest(machine.fired[0], 1000, 6 / (6 + weight)).pvalue > 1e-3


@pytest.mark.parametrize("seeds", batches(60, 60))
def test_a_recorded_play_is_the_unrecorded_one_and_verifies(seeds):
    for seed in seeds:
        world = parse(random_program(seed))
        session = Session(world, seed=seed, limit=20)
        session.advance(auto=True)
        machine = python_engine(Task(world.setting)).machine(Chance(seed, 0))
        assert machine.play(20) == session.ended, seed
        assert identity(machine.position()) == identity(session.play.state.position()), seed
        assert verify(session.certificate()).valid, seed


def test_exact_odds_fall_within_simulated_intervals():
    tested = 0
    for seed in range(60):
        world, pattern = parse(random_net(seed)), "e * ~f"
        found = explore(world, odds=[pattern])
        if found.ends == 1 and 0 < (odds := found.odds[pattern]) < 1:
            share = simulate(world, runs=1000, seed=seed, count=[pattern]).share(pattern)
            # Twice the 95% interval, so that among many programs none fails by chance.
            assert 2 * share.low - share.share <= odds <= 2 * share.high - share.share, seed
            tested += 1
    assert tested > 10
