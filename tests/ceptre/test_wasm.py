"""What is particular to the WebAssembly engine: its bounds, its limits, and when it is chosen."""

import _thread
import threading
from pathlib import Path

import pytest
from scipy.stats import binomtest

from playproof.base.budget import Budget, OutOfTime
from playproof.base.errors import InputError, PlayproofError
from playproof.ceptre import explore, fuzz, load, parse, simulate
from playproof.ceptre.engine.choosing import build_engine, describe_plan, explore_states
from playproof.ceptre.engine.graph import Survey
from playproof.ceptre.engine.interface import Measure, Task
from playproof.ceptre.kernel.check import check_pattern
from playproof.verify import verify
from tests.ceptre.engines import check_graphs, check_play, check_runs, wasm_engine

GAMES = Path(__file__).parent / "games"
NUMBERS = "nat : type. #builtin NAT nat.  int : type. #builtin INT int.\n"


def task_of(text, pattern):
    setting = parse(NUMBERS + text).setting
    query = check_pattern(setting.program, pattern)
    return Task(setting, setting.invariants, [query], (), [Measure(query)], record=True)


#: Programs for the layouts that small random programs do not reach, each with a pattern.
SHAPES = {
    "a plane of several words": (
        """free nat nat : pred.  stone nat nat : pred.  go : pred.  line : pred.
        stage lay = { board : go -o every { X in 0..9 * Y in 0..8 -o free X Y }. }
        start : qui * stage lay -o stage s.
        stage s = {
          put : free X Y * X + Y > 12 -o stone X Y.
          rising [weight 9] : $stone X Y * stone (X + 1) (Y + 1) -o line.
          falling [weight 9] : stone X (Y + 1) * $stone (X + 1) Y -o line.
        }
        #trace _ lay {go}.""",
        "stone X Y * free (X + 1) Y",
    ),
    "shifted masks of several words": (
        """at nat : pred.
        stage s = {
          hop : at N * $at (N + 70) * ~at (N + 1) * N < 190 -o at (N + 1).
          pair : at N * at M * N <> M * M < N * N < 190 -o at (N + 1) * at (M + 1).
        }
        #trace _ s {at 0, at 62, at 70, at 132, at 133}.""",
        "at N * ~at (N + 1)",
    ),
    "numbers inside constructors": (
        """spot : type.  home : spot.  xy int nat : spot.  on spot : pred.  seen spot : pred.
        stage s = {
          leave : on home -o on (xy 0 0).
          far : on (xy X Y) * Y < 20 -o on (xy (X - 3) (Y + 2)) * seen (xy X Y).
          back : on (xy _ Y) * seen (xy X Z) * Z + 6 < Y -o on (xy X Z).
        }
        #trace _ s {on home}.""",
        "seen (xy X Y) * X < -4",
    ),
    "lists of large values": (
        """debt int nat : pred.
        stage s = {
          split : debt A B * B < 900000 -o debt (A - 5000) (B + 70000) * debt (A / 7) (B + 1).
          join : debt A B * debt C D * A <= C * B mod 3 == 1 -o debt (A mod -9) (min B D).
        }
        #trace _ s {debt 3 100000, debt 3 100000}.""",
        "debt A _ * A < 0",
    ),
    "matches of every that compete, in the order of their digits": (
        """want int : pred.  got int : pred.  loaf : pred.  day nat : pred.
        stage s = { bake : day (N + 1) * K in 1..N -o day N * loaf * loaf
            * every { want W * loaf -o got W } * want (K * 5). }
        #trace _ s {day 5, want 9, want 10, want -2, want -11, want 0, want 100, !want 95}.""",
        "got W",
    ),
    "calls with several answers": (
        """n nat : pred.  part nat nat nat : bwd.
        part 0 N N.  part (A + 1) B (C + 1) <- part A B C.
        stage s = { cut : n N * part A B N * part C _ A * C > 1 -o n B * n C. }
        #trace _ s {n 7}.""",
        "n N * ~(part A B N * A == B)",
    ),
}


@pytest.mark.parametrize("name", SHAPES)
def test_each_layout_agrees_with_the_kernel(name):
    task = task_of(*SHAPES[name])
    for style in range(4):
        engine = wasm_engine(task, style)
        assert check_play(engine, style, 8) >= 2
        check_runs(engine, style, 2, 15)
    check_graphs(task, 0, most=25)


GROWING = (
    NUMBERS
    + """at nat : pred.  mark nat : pred.  done : pred.
    stage s = {
      on [weight 12] : at N -o at (N + 1) * mark N.
      again : $at N * $mark M * M + 9 == N -o mark M.
      stop : at _ -o done.
    }
    #trace _ s {at 0}."""
)


@pytest.mark.parametrize("style", [0, 3])
def test_a_run_is_the_same_however_far_the_bounds_have_widened(style):
    setting = parse(GROWING).setting
    task = Task(setting, patterns=[check_pattern(setting.program, "mark 20")])
    fresh, widened = wasm_engine(task, style), wasm_engine(task, style)
    widened.tally(1, range(2000), 300)
    before = fresh._runs._planner.widenings
    for run in range(12):
        assert fresh.tally(5, range(run, run + 1), 300) == widened.tally(
            5, range(run, run + 1), 300
        )
    assert before < fresh._runs._planner.widenings


def test_many_wrong_guesses_take_few_compilations():
    names = range(150)
    rules = (f"r{n} : p{n} -o p{(n + 1) % 150}. j{n} : p{n} -o p{n * 7 % 150}." for n in names)
    declared = " ".join(f"p{n} : pred." for n in names)
    setting = parse(f"{declared} stage s = {{ {' '.join(rules)} }} #trace _ s {{p0, p5}}.").setting
    engine = wasm_engine(Task(setting))
    assert engine.tally(1, range(100), 1000).firings.total() == 100_000
    assert engine._runs._planner.widenings == 3
    check_runs(engine, 1, 1, 10)


def test_the_seed_fixes_the_result_whatever_the_jobs():
    options = {"runs": 3000, "seed": 2, "count": "mark 20", "track": "mark _", "engine": "wasm"}
    one, two = (simulate(parse(GROWING), jobs=jobs, **options).to_json() for jobs in (1, 2))
    assert one == two
    assert one["engine"] == "wasm"


SQUARING = (
    NUMBERS
    + """n nat : pred.  end nat : pred.
    stage s = { square [weight 9] : n N -o n (N * N).  stop : n N -o end N. }
    #trace 9 s {n 2}."""
)


def test_a_run_that_overflows_goes_on_in_python_with_its_odds():
    """The sixth squaring passes 61 bits. Playing such runs anew would make them rarer."""
    huge = "end N * N / 4294967296 >= 4294967296"
    balance = simulate(parse(SQUARING), runs=400, seed=1, count=huge, track="n _", engine="wasm")
    assert binomtest(balance.counts[huge], 400, 0.9**6 - 0.9**9).pvalue > 1e-3
    assert binomtest(balance.endings["limit"], 400, 0.9**8).pvalue > 1e-3
    assert balance.firings["square"] + balance.firings["stop"] == balance.steps
    assert balance.series()["n _"][-1][1] == 1 - balance.coverage["stop"] / 400


def test_a_violation_after_an_overflow_has_its_certificate():
    world = parse(
        SQUARING.replace("stop :", "big : n N * N / 4294967296 > 4294967296 -o end 0. stop :"),
        never="end 0",
    )
    assert verify(simulate(world, runs=200, seed=1, engine="wasm").violation).valid
    assert fuzz(world, runs=300, steps=9, seed=1, engine="wasm").moves[-1].startswith("big")


def test_a_machine_goes_on_past_an_overflow():
    task = task_of(SQUARING.removeprefix(NUMBERS).replace("weight 9", "weight 999"), "n _")
    assert check_play(wasm_engine(task), 1, 9) == 9


def test_a_search_that_overflows_is_finished_in_python():
    world = parse(
        SQUARING.replace("n N -o n (N * N)", "n N * N / 99999 < 999999999999999 -o n (N * N)")
    )
    graph = explore_states(world.setting, Survey(), "wasm")
    assert (graph.engine, graph.count, graph.limit) == ("python", 16, "")
    assert "a number left the range" in graph.reason


def test_a_proof_too_deep_for_the_module_is_left_to_the_kernel():
    world = parse(
        NUMBERS
        + """even nat : bwd.  even 0.  even (N + 2) <- even N.  n nat : pred.  yes : pred.
        stage s = { look : n N * even N -o yes. }  #trace _ s {n 9000}."""
    )
    assert simulate(world, runs=3, count="yes", engine="wasm").counts["yes"] == 3


def test_weights_beyond_32_bits_keep_their_odds():
    world = parse(
        NUMBERS
        + """go : pred.  a : pred.  w nat : pred.
        stage s = { one [weight N] : go * $w N -o a.
                    two [weight M] : go * $w N * M == (3 * N) -o (). }
        #trace _ s {go, w 50000000000}."""
    )
    balance = simulate(world, runs=20_000, seed=1, count="a", engine="wasm")
    assert binomtest(balance.counts["a"], 20_000, 0.25).pvalue > 1e-3


ENDLESS = "a : pred. stage s = { r : a -o a. } #trace _ s {a}."


def test_a_budget_stops_one_endless_run():
    engine = build_engine(Task(parse(ENDLESS).setting), "wasm", runs=1, steps=1)
    engine.tally(1, range(1), 1)
    with pytest.raises(OutOfTime), Budget(0.05):
        engine.tally(1, range(1), 10**15)
    assert engine.tally(1, range(1), 7).firings == {0: 7}


def test_ctrl_c_stops_one_endless_run():
    engine = build_engine(Task(parse(ENDLESS).setting), "wasm", runs=1, steps=1)
    engine.tally(1, range(1), 1)
    threading.Timer(0.05, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        engine.tally(1, range(1), 10**15)


def test_a_search_stops_at_its_limit_of_states():
    world = parse(NUMBERS + "n nat : pred. stage s = { r : n N -o n (N + 1). } #trace _ s {n 0}.")
    graph = explore_states(world.setting, Survey(states=100_000, edges="targets"))
    assert (graph.engine, graph.count, graph.expanded) == ("wasm", 100_001, 100_000)
    assert graph.limit == "the limit of 100,000 states was reached"
    assert list(graph.targets) == list(range(1, 100_001))


def test_a_search_that_runs_out_of_time_leaves_a_whole_graph():
    world = parse(NUMBERS + "n nat : pred. stage s = { r : n N -o n (N + 1). } #trace _ s {n 0}.")
    survey = Survey([check_pattern(world.setting.program, "n 0")], states=10**9, edges="full")
    with Budget(0.5):
        graph = explore_states(world.setting, survey, "wasm")
    assert graph.limit == "the time limit was reached"
    assert len(graph.matches[0]) == len(graph.starts) - 1 == len(graph.weights) == graph.expanded
    assert len(graph.parents) == graph.count


def test_known_counts():
    assert explore(load(GAMES / "tictactoe.cep"), engine="wasm").states == (
        explore(load(GAMES / "tictactoe.cep"), engine="python").states
    )
    balance = simulate(load(GAMES / "connect4.cep"), runs=100_000, seed=1, count="winner red")
    assert balance.engine == "wasm"
    assert 0.55 < balance.counts["winner red"] / 100_000 < 0.562


LISTS = """who : type. a : who.
list : type. nil : list. cons who list : list.  queue list : pred.
stage s = { push : queue L -o queue (cons a L). }  #trace 50 s {queue nil}."""


def test_the_construct_that_decides_is_named():
    reason = "WebAssembly cannot run the type `list`, whose terms can grow without end (line 2)"
    assert simulate(parse(LISTS), runs=100).engine_reason == reason
    assert describe_plan(parse(LISTS).setting).startswith(f"Engine: python, as {reason}.")
    with pytest.raises(InputError, match="2:1: error: the WebAssembly engine cannot run the type"):
        simulate(parse(LISTS), engine="wasm")
    with pytest.raises(PlayproofError, match="auto, python or wasm"):
        simulate(parse(LISTS), engine="fast")


def ring(size, rule):
    members = " | ".join(f"w{n}" for n in range(size))
    facts = ", ".join(f"at w{n} w{n}, next w{n} w{(n + 1) % size}" for n in range(size))
    return parse(
        f"who : type = {members}.  at who who : pred.  next who who : pred."
        f"stage s = {{ r : {rule}. }}  #trace _ s {{{facts}}}."
    )


def test_small_jobs_stay_in_python():
    assert "too small" in simulate(load(GAMES / "tictactoe.cep"), runs=20).engine_reason


def test_a_large_world_is_drawn_from_and_not_counted():
    plan = describe_plan(ring(400, "at W R * $next R Q -o at W Q").setting)
    assert plan.startswith("Engine: wasm")
    assert "  draw     first, among about 400 candidates" in plan


def test_a_large_world_that_cannot_be_drawn_from_stays_in_python():
    world = ring(1500, "at W R * $next Q R -o at W Q")
    engine = build_engine(Task(world.setting), runs=10**6, steps=1000)
    assert (engine.name, "so many matches" in engine.reason) == ("python", True)


def test_the_plan_shows_layouts_and_steps():
    plan = describe_plan(load(GAMES / "connect4.cep").setting).splitlines()
    assert plan[0] == "Engine: wasm, as every rule compiles."
    assert "  at(player, nat 0..6, nat 0..5): one copy of each" in plan
    assert "  update   height[C] = (R + 1)" in plan
