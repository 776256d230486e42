"""The compiled engine and the explorers against the kernel, on random programs."""

from collections import Counter
from itertools import islice
from math import inf

import pytest
from scipy.stats import binomtest, chisquare

from playproof.ceptre import Session, explore, parse, simulate
from playproof.ceptre.analysis.general import GeneralSpace
from playproof.ceptre.analysis.packed import walk_packed
from playproof.ceptre.analysis.walks import Request
from playproof.ceptre.engine.compiler import Engine
from playproof.ceptre.engine.machine import Machine
from playproof.ceptre.kernel.check import check_pattern
from playproof.ceptre.kernel.exhaustion import identity, reachable, successors
from playproof.play.chance import Chance
from playproof.verify import verify
from tests.ceptre.programs import random_net, random_pattern, random_program


def menu(moves):
    return [(move.label, move.weight, move.effect.net()) for move in moves]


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


def small_space(setting, quiesce, most=150):
    found = list(islice(reachable(setting, quiesce=quiesce), most + 1))
    return found if len(found) <= most else None


@pytest.mark.parametrize("seeds", batches(600, 100))
def test_the_engine_has_the_moves_weights_and_states_of_the_kernel(seeds, monkeypatch):
    steps = 0
    for seed in seeds:
        monkeypatch.setattr("playproof.ceptre.plan.sampling.joins._PILE", [1, 2, 6][seed % 3])
        monkeypatch.setattr("playproof.ceptre.plan.sampling.joins._EVIDENCE", [0, 3][seed % 2])
        setting = parse(random_program(seed)).setting
        pattern = check_pattern(setting.program, random_pattern(seed))
        machine = Machine(Engine(setting, patterns=[pattern], record=True), Chance(seed))
        if seed % 5 == 0:
            machine._hard.update(some_hard(setting, seed))
        position = setting.start()
        for step in range(1, 13):
            assert menu(machine.moves()) == menu(position.moves()), seed
            weight = sum(match.weight for match in position.matches(pattern))
            assert sum(each[0] for each in machine.matches(0)) == weight, seed
            assert machine.holds(0) == bool(weight), seed
            if machine.play(step) == "quiescent":
                assert machine.steps == step or position.moves() == [], seed
            for label in machine.labels(lambda position=position: position):
                position.apply(label)
                steps += 1
            assert identity(machine.position()) == identity(position), seed
    assert steps > 300


@pytest.mark.parametrize("seeds", batches(120, 60))
def test_sampling_passes_a_chi_square_test(seeds):
    tested = 0
    for seed in seeds:
        setting = parse(random_program(seed)).setting
        expected = Counter()
        for _, weight, after in successors(setting.start(), quiesce=False):
            expected[identity(after)] += weight
        if len(expected) < 2:
            continue
        engine, chance, drawn, draws = Engine(setting), Chance(seed), Counter(), 1500
        hard = some_hard(setting, seed) if seed % 2 else {}
        for _ in range(draws):
            machine = Machine(engine, chance)
            machine._hard.update(hard)
            machine.play(1)
            drawn[identity(machine.position())] += 1
            machine.close()
        assert drawn.keys() <= expected.keys(), seed
        shares = [draws * weight / expected.total() for weight in expected.values()]
        assert chisquare([drawn[state] for state in expected], shares).pvalue > 1e-4, seed
        tested += 1
    assert tested > 20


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
    engine, chance, drawn = Engine(world.setting), Chance(1), Counter()
    for _ in range(20_000):
        machine = Machine(engine, chance)
        machine.play(6)
        drawn[identity(machine.position())] += 1
    assert chisquare([drawn[s] for s in exact], [20_000 * p for p in exact.values()]).pvalue > 1e-3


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
    machine = Machine(Engine(world.setting), Chance(weight))
    machine.play(20)
    assert set(machine._hard[0][0]) == {0, 2}
    assert (machine.play(None), machine.steps, machine.fired[2]) == ("quiescent", 1000, 0)
    assert binomtest(machine.fired[0], 1000, 6 / (6 + weight)).pvalue > 1e-3


@pytest.mark.parametrize("seeds", batches(200, 100))
def test_a_recorded_play_is_the_unrecorded_one_and_verifies(seeds):
    for seed in seeds:
        world = parse(random_program(seed))
        session = Session(world, seed=seed, limit=20)
        session.advance(auto=True)
        machine = Machine(Engine(world.setting), Chance(seed, 0))
        assert machine.play(20) == session.ended, seed
        assert identity(machine.position()) == identity(session.play.state.position()), seed
        assert verify(session.certificate()).valid, seed


@pytest.mark.parametrize("seeds", batches(400, 100))
def test_both_explorers_agree_with_plain_search(seeds):
    packed = 0
    for seed in seeds:
        rich, quiesce = seed % 2 == 0, seed % 3 > 0
        setting = parse(random_program(seed, rich)).setting
        if (space := small_space(setting, quiesce, 60)) is None:
            continue
        goal = check_pattern(setting.program, random_pattern(seed, rich))
        depths = {0: 0}
        for number, (_, exits) in enumerate(space):
            for way in exits:
                depths.setdefault(way.target, depths[number] + 1)
        nearest = next((depths[n] for n, (p, _) in enumerate(space) if p.witness(goal)), None)
        request = Request([goal], quiesce, 1000, inf, 1000)
        walks = [GeneralSpace(setting, request).search(), walk_packed(setting, request)]
        packed += walks[1] is not None
        for walk in filter(None, walks):
            states = [identity(walk.decode(state)) for state in walk.order]
            assert Counter(states) == Counter(identity(position) for position, _ in space), seed
            assert walk.quiet == sum(position.phase == "quiet" for position, _ in space), seed
            ends = [p for p, exits in space if not exits and p.phase != "quiet"]
            assert len(walk.dead_ends) == len(ends), seed
            assert walk.fired == {rule.id for p, _ in space for rule in enabled(p)}, seed
            assert (len(walk.path(walk.hits[0])[0]) if walk.hits else None) == nearest, seed
    assert packed > 15


def enabled(position):
    for tier in position.tiers():
        if rules := [rule for rule in tier if position.enabled([(rule,)])]:
            return rules
    return []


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
