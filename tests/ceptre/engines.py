"""Both engines for a task, and checks of an engine against the kernel."""

from collections import Counter
from itertools import islice

from playproof.ceptre import parse
from playproof.ceptre.engine.graph import CHANCE, NO_RULE, Limits, Survey
from playproof.ceptre.engine.interface import Measure, Task
from playproof.ceptre.engine.python.engine import PythonEngine
from playproof.ceptre.engine.python.exploring import Explorer
from playproof.ceptre.engine.trial import try_out
from playproof.ceptre.engine.turns import allowed_effects, is_allowed
from playproof.ceptre.engine.wasm.engine import WasmEngine
from playproof.ceptre.engine.wasm.explorer import explore_natively
from playproof.ceptre.engine.weighing import outline_of
from playproof.ceptre.kernel import players
from playproof.ceptre.kernel.check import check_pattern
from playproof.ceptre.kernel.exhaustion import identity, reachable
from playproof.ceptre.kernel.labels import apply_move
from playproof.ceptre.plan.dense.bounds import Unsupported
from playproof.ceptre.plan.dense.outline import Outline, Questions
from playproof.ceptre.plan.dense.planner import Planner
from playproof.play.chance import Chance
from tests.ceptre.programs import random_pattern, random_program


def planner_for(task, outline, style):
    """Style 0 has no samples, so that its guesses are often wrong. Style 1 is generous."""
    trial = try_out(PythonEngine(task), 6 * (style % 3), runs=4)
    return Planner(outline, [sample.facts for sample in trial.samples], generous=style % 3 == 1)


def wasm_engine(task, style=0):
    """None if the program is not for this engine. An odd style draws every rule that it can."""
    try:
        outline = outline_of(task)
        planner = planner_for(task, outline, style)
        if style % 2 and not outline.questions.restrictions:
            planner.draw_from(0)
        return WasmEngine(task, planner)
    except Unsupported:
        return None


def random_task(seed):
    rich = seed % 4 > 0
    text = random_program(seed, rich, players=seed % 5 < 2, claims=seed % 7 < 3)
    setting = parse(text).setting
    pattern = check_pattern(setting.program, random_pattern(seed, rich))
    return Task(setting, setting.invariants, [pattern], (), [Measure(pattern)], record=True)


def menu(moves):
    return [(m.label, m.weight, m.effect.net(), m.effect.player) for m in moves]


def check_play(engine, seed, steps=10):
    """Each move, weight and answer along one random play. Gives the number of steps made."""
    task, machine = engine.task, engine.machine(Chance(seed))
    position = task.setting.start()
    for step in range(1, steps + 1):
        assert menu(machine.moves()) == menu(position.moves())
        weight = sum(match.weight for match in position.matches(task.patterns[0]))
        assert (machine.measure(0), machine.holds(0)) == (weight, bool(weight))
        assert machine.payoffs() == players.payoffs(position)
        assert machine.broken() is position.broken(task.invariants)
        before, stop = position, machine.play(step)
        position = machine.replay()[0]
        assert identity(machine.position()) == identity(position)
        assert (stop == "violated") == bool(position.broken(task.invariants))
        if stop != "limit":
            assert stop == "violated" or before.moves() == []
            break
    return machine.steps


def check_runs(engine, seed, runs=3, steps=25):
    """A batch of runs gives what the kernel finds when it makes the same moves."""
    task, expected, firings = engine.task, Counter(), Counter()
    tally = engine.tally(seed, range(runs), steps)
    for run in range(runs):
        position, moves = task.setting.start(), engine.moves_of(seed, run, steps)
        for move in moves:
            assert not position.broken(task.invariants)
            firings[apply_move(position, move).rule.id] += 1
        stop = "limit" if len(moves) == steps else "quiescent"
        stop = "violated" if position.broken(task.invariants) else stop
        assert stop != "quiescent" or not position.moves()
        paid = players.payoffs(position)
        paid = (0,) * len(paid) if stop == "limit" and position.moves() else paid
        matches = tuple(position.witness(pattern) is not None for pattern in task.patterns)
        measures = tuple(sum(m.weight for m in position.matches(q)) for q, _ in task.measures)
        expected[len(moves), stop, matches, paid, measures] += 1
    assert tally.results == expected
    assert +tally.firings == firings


def first_draws(engine, seed, draws):
    """The state after the first step of each of some runs inside the module."""
    engine.tally(seed, range(20 * draws), 1)  # so that every bound has widened
    code, instance = engine._runs.made()
    layout, frames = code.playing.basics.layout, Counter()
    for run in range(draws):
        instance.call("play", seed, run, 1)
        frames[tuple(instance.read(layout.origin, layout.frame_words))] += 1
    for frame, times in frames.items():
        yield from [identity(layout.read(frame).position)] * times


def both_graphs(setting, survey, style):
    graphs = [Explorer(setting, survey, Limits(survey)).run()]
    try:
        outline = Outline(setting, Questions((), survey.patterns, (), survey.restrictions))
        planner = planner_for(Task(setting), outline, style)
        graphs.append(explore_natively(planner, survey, Limits(survey)))
    except Unsupported:
        pass
    return graphs


def check_graphs(task, seed, most=40):
    """Both explorers against plain search. Gives how many of them could be compared."""
    setting, quiesce = task.setting, seed % 3 > 0
    space = list(islice(reachable(setting, quiesce=quiesce), most + 1))
    if len(space) > most:
        return 0
    restrictions = list(setting.program.strategies.values())
    survey = Survey(task.patterns, quiesce=quiesce, edges="full", restrictions=restrictions)
    graphs = both_graphs(setting, survey, seed // 3)
    for graph in graphs:
        assert (graph.count, graph.expanded, graph.limit) == (len(space), len(space), "")
        assert graph.quiet == sum(position.phase == "quiet" for position, _ in space)
        ends, depths = {}, {0: 0}
        for plain, (position, exits) in enumerate(space):
            state = graph.number(position)
            assert identity(graph.position(state)) == identity(position)
            assert graph.matches[0][state] == (position.witness(task.patterns[0]) is not None)
            assert graph.is_quiet[state] == (position.phase == "quiet")
            assert _edges(graph, state) == _kernel_edges(graph, space, position, exits)
            if not exits and position.phase != "quiet":
                ends[state] = players.payoffs(position)
            for way in exits:
                depths.setdefault(way.target, depths[plain] + 1)
        assert dict(zip(graph.dead_ends, zip(*graph.payoffs, strict=True), strict=True)) == ends
        assert graph.fired == set(graph.rules) - {NO_RULE}
        assert len(graph.path(graph.count - 1)[0]) == max(depths.values())
    return len(graphs)


def _edges(graph, state):
    found = Counter()
    for edge in range(graph.starts[state], graph.starts[state + 1]):
        bits = range(len(graph.survey.restrictions))
        allowed = tuple(bool(graph.allowed[edge] >> bit & 1) for bit in bits)
        found[graph.targets[edge], graph.owners[edge], allowed] += graph.weights[edge] or 0.5
    return found


def _kernel_edges(graph, space, position, exits):
    found, restrictions = Counter(), graph.survey.restrictions
    moves = {move.label: move for move in position.moves()}
    for way in exits:
        move, target = moves.get(way.label), graph.number(space[way.target][0])
        owner = players.owner(position.setting, move) if move else 0
        allowed = tuple(
            not move or is_allowed(each, allowed_effects(each, position), move)
            for each in restrictions
        )
        found[target, CHANCE if owner is None else owner, allowed] += way.weight or 0.5
    return found
