import json
import os
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

from playproof import catabot, ceptre
from playproof.base.errors import InputError, InvalidCertificate, LimitReached, PlayproofError
from playproof.bridges import RulesProblem, from_rules
from playproof.ceptre.frontend.files import example_names
from playproof.verify import verify
from tests.bridges.counting import counting_program
from tests.bridges.naive import compare, exact_pattern, layers, reaches
from tests.ceptre.programs import random_pattern, random_program

SAMPLES = Path(__file__).parents[1] / "samples" / "bridges"

WORDS = """
nat : type.  #builtin NAT nat.
a : pred.  b : pred.  c : pred.  n nat : pred.
"""


def world_of(rules, start="a"):
    return ceptre.parse(f"{WORDS}{rules}\n#trace _ s {{{start}}}.")


def farthest(found, seed):
    return Random(seed).choice([layer for layer in found if layer][-1])


def test_random_programs_agree_with_the_naive_search():
    distances = set()
    for seed in range(80):
        world = ceptre.parse(random_program(seed))
        found = list(layers(world, 4, 100))
        for pattern in (random_pattern(seed), exact_pattern(world, farthest(found, seed))):
            distances.add(compare(world, found, pattern))
    assert distances == {None, 0, 1, 2, 3, 4}


def test_comprehensions_over_many_copies_agree_with_the_naive_search():
    distances = set()
    for seed in range(100, 160):
        world = ceptre.parse(counting_program(seed))
        found = list(layers(world, 2, 100))
        exact = exact_pattern(world, farthest(found, seed))
        for pattern in (f"{exact} * qui", f"{exact} * ~qui", "p * p * ~q"):
            distances.add(compare(world, found, pattern))
    assert distances == {None, 0, 1, 2}


@pytest.mark.parametrize("name", example_names())
def test_the_examples_agree_with_the_naive_search(name):
    world = ceptre.load(name)
    found = list(layers(world, 4, 30))
    end, start = farthest(found, 0), world.setting.start()
    new = [fact for fact, copies in end.facts if copies > start.facts.count(fact)]
    show = world.setting.program.signature.show_fact
    assert compare(world, found, " * ".join(map(show, new[-4:]))) > 0


@pytest.mark.parametrize(
    ("rules", "start", "pattern", "steps"),
    [
        ("stage s = { r : a -o b. }", "a", "a", 0),
        ("stage s = { r : a -o b. } qui * stage s -o stage t. stage t = { }", "a", "stage t", 2),
        ("stage s = { r : $a -o b. } qui * stage s -o stage s * c.", "a", "c", None),
        ("stage s = { r : $a -o b. } #interactive s. qui * stage s -o c.", "a", "c", 1),
        ("stage s = { r : $a -o b. } #interactive s.", "a", "qui", 0),
        ("stage s = { r : a -o b. } qui * $stage s * $b -o a.", "a", "qui * b * b", 3),
        ("stage s = { } qui * stage s * $a -o b.", "a", "b * b", None),
        ("stage s = { r [priority 1] : a -o b.  q : a -o c. }", "a", "c", None),
        ("stage s = { r [weight 0] : a -o b. }", "a", "b", None),
        ("stage s = { r : $a * ~b -o b. }", "a", "b * b", None),
        ("stage s = { r : a * a -o b. }", "!a", "b", None),
        ("stage s = { r : a -o b. }", "!a", "b * b * b", 3),
        ("stage s = { r : n N -o n (N + 1).  q : n N -o n (N * 3). }", "n 1", "n 19", 4),
        ("stage s = { r : () -o every { $a -o a }. }", "a", " * ".join("a" * 5), 3),
        ("stage s = { r : a -o b.  r : a -o c. }", "a, a", "c * c", 2),
        ("stage s = { r : a -o b. }", ", ".join("a" * 500), "b * b * b", 3),
    ],
)
def test_the_first_depth_with_a_model(rules, start, pattern, steps):
    world = world_of(rules, start)
    answers = [reaches(world, pattern, depth) for depth in range(6)]
    assert answers == [steps is not None and depth >= steps for depth in range(6)]


def test_quiesce_comes_back_as_a_move_but_not_as_a_step():
    world = world_of("stage s = { r : $a -o b. } #interactive s. stop : qui * stage s -o c.")
    problem = from_rules(world, "c", 1)
    play = problem.counterexample(catabot.solve(problem.cnf).model)
    assert (play.moves, play.steps) == (["(quiesce)", "stop"], 1)


def test_a_failing_call_counts_only_in_a_real_play():
    rules = "loop : bwd. loop <- loop. stage s = { r : a -o b.  q : b * b * b * loop -o c. }"
    assert not reaches(world_of(rules, "a, a"), "c", 8)
    assert not reaches(world_of(rules, "a, a, a"), "c", 3)
    with pytest.raises(InputError, match="backward chaining does not end"):
        from_rules(world_of(rules, "a, a, a"), "c", 4)


@pytest.mark.parametrize(
    ("clauses", "rules", "start"),
    [
        # Together, all the places where the token may be absent have no end.
        (
            "at nat nat : bwd. at N N <- $n N. at N M <- ~n N <- at (N + 1) M.",
            "up : n N -o n (N + 1).  r : at 0 2 -o c.",
            "n 0",
        ),
        # The call leads back to itself where neither `a` nor `b` is there, which is nowhere.
        ("g : bwd. g <- $b. g <- ~a <- ~b <- g.", "q : a -o b.  r : g -o c.", "a"),
        (
            "g : bwd. loop : bwd. loop <- loop. g <- $b. g <- ~a <- ~b <- loop.",
            "q : a -o b.  r : ~g * ~c -o n 0.  s : g * n 0 -o c.",
            "a",
        ),
    ],
)
def test_a_call_that_ends_in_each_real_state_is_grounded(clauses, rules, start):
    world = world_of(f"{clauses} stage s = {{ {rules} }}", start)
    assert compare(world, list(layers(world, 4, 100)), "c") >= 2


def test_a_negation_may_decide_which_proof_takes_a_fact_first():
    world = world_of(
        "g : bwd. g <- ~b <- a. g <- $a. g <- a. go : pred."
        "stage s = { q : $go * ~b -o b.  w : $go * ~n 0 -o n 0.  r : go -o every { g -o c }. }",
        "a, go",
    )
    found = list(layers(world, 3, 100))
    patterns = ("c * c * b * n 0", "c * c * ~b", "c * n 0 * ~b", "b * c * ~(c * c)")
    assert [compare(world, found, pattern) for pattern in patterns] == [3, None, 2, None]


def test_a_sensor_is_refused_where_it_is_read():
    rules = "bell : sense. heard : bwd. heard <- bell. stage s = { r : a * %s -o b. }"
    assert reaches(world_of(rules % "()"), "b", 1)
    with pytest.raises(InputError, match=r"4:37: error: `bell` is a sensor"):
        from_rules(world_of(rules % "heard"), "b", 1)


def test_limits_name_themselves():
    world = world_of("stage s = { r : $n N * $n M -o n (N + M). }", "n 1, n 1")
    with pytest.raises(LimitReached, match=r"budget of 20,000; a depth of \d would fit") as caught:
        from_rules(world, "b", 10**9, budget=20_000)
    assert from_rules(world, "b", int(str(caught.value).split()[-3]), budget=20_000).settled
    with pytest.raises(LimitReached, match="time limit"):
        from_rules(world, "b", 10**9, seconds=0.01)
    with pytest.raises(PlayproofError, match="at least 0"):
        from_rules(world, "b", -1)


def test_a_play_that_ends_needs_no_deeper_grounding():
    assert from_rules(world_of("stage s = { r : a -o b. }"), "c", 10**9).settled is True


def test_a_stored_problem_turns_a_model_into_a_play_and_refuses_what_is_none():
    problem = RulesProblem.from_json(json.loads((SAMPLES / "rules-problem.json").read_text()))
    assert (
        problem.claim == "no play of up to 3 steps of mating.cep reaches `catabot I * ~block I _ _`"
    )
    model = catabot.solve(problem.cnf).model
    assert verify(problem.counterexample(model).certificate).valid
    assert RulesProblem.from_json(problem.to_json()).cnf == problem.cnf
    with pytest.raises(InvalidCertificate, match="does not satisfy"):
        problem.counterexample([])


def test_the_clauses_do_not_depend_on_the_process(tmp_path):
    command = [sys.executable, "-m", "playproof", "catabot", "from-rules", "garden", "--depth", "7"]
    for seed in "12":
        arguments = ["--never", "seed _ bean", "--out", tmp_path / seed]
        subprocess.run(
            [*command, *arguments], env=os.environ | {"PYTHONHASHSEED": seed}, check=True
        )
    assert (tmp_path / "1").read_text() == (tmp_path / "2").read_text()
    assert len(catabot.read_problem(tmp_path / "1").clauses) > 100
