import json
from itertools import permutations
from xml.etree import ElementTree

import pytest

from playproof.base.errors import IllegalMove, LimitReached, PlayproofError
from playproof.ceptre import Causes, Session, load, parse, same_play
from playproof.ceptre.analysis import drawing, ordering
from playproof.proof import graph
from tests.ceptre.commands import run, run_json
from tests.ceptre.helpers import program
from tests.ceptre.programs import random_program


def play(world, moves):
    session = Session(world)
    for move in moves:
        session.step(move)
    return session.certificate()


LAMP = parse(
    program(
        "light : a -o b. look : $b * here X -o gone X. douse : b -o c. hide : d * ~c -o ().",
        "a, d, here ann, here bo",
        "stage dark = { sleep : c -o (). } dusk : qui * stage main -o stage dark.",
    )
)
EVENING = ["light", "look ann", "look bo", "hide", "douse", "dusk", "sleep"]


def test_an_order_is_not_a_cause():
    causes = Causes(play(LAMP, EVENING))
    assert causes.why("c") == ["light", "douse"]
    assert causes.why("here ann") == []
    assert ordering.rounds(causes) == [[0, 3], [1, 2], [4], [5], [6]]
    assert causes.led_to("light", "gone bo")
    assert not causes.led_to("look ann", "look bo")
    assert not causes.led_to("look _", "sleep")
    with pytest.raises(PlayproofError, match="`gone cy` never holds"):
        causes.why("gone cy")


def test_links_are_causes_only_when_asked_for_or_when_they_make_a_fact():
    more = "stage two = { t : a -o b. u : c -o d. } go : qui * stage main -o stage two * c."
    causes = Causes(play(parse(program("", "a", more)), ["go", "t", "u"]))
    assert (causes.why("b"), causes.why("d")) == (["t"], ["go", "u"])
    assert causes.why("b", stages=True) == ["go", "t"]


def test_a_fact_that_is_made_again_counts_as_read_only_when_loose():
    world = parse(program("r : a * here X -o a * gone X.", "a, here ann, here bo"))
    certificate = play(world, ["r ann", "r bo"])
    assert Causes(certificate).why("gone bo") == ["r ann", "r bo"]
    assert Causes(certificate, loose=True).why("gone bo") == ["r bo"]


def test_plays_are_the_same_exactly_up_to_swapping_independent_steps():
    same = ["hide", "light", "look bo", "look ann", "douse", "dusk", "sleep"]
    assert same_play(play(LAMP, EVENING), play(LAMP, same))
    assert not same_play(play(LAMP, EVENING[:2]), play(LAMP, ["light", "look bo"]))
    token = parse(program("r : a * here X -o a.", "a, here ann, here bo"))
    assert not same_play(play(token, ["r ann", "r bo"]), play(token, ["r bo", "r ann"]))


def test_concurrent_steps_can_be_played_in_any_order():
    reordered = 0
    for seed in range(90):
        world = parse(random_program(seed))
        session = Session(world, seed=seed, limit=6)
        labels = [step.label for step in session.advance(auto=True)]
        groups = ordering.rounds(Causes(session.certificate()))
        if any("#" in move.label for move in Session(world).moves()) or "#" in "".join(labels):
            continue
        for pick in (0, -1):
            order = [labels[s] for group in groups for s in list(permutations(group))[pick]]
            again = Session(world)
            try:
                for label in order:
                    again.step(label)
            except IllegalMove as error:
                pytest.fail(f"seed {seed}: {error}")
            assert again.state == session.state, seed
            reordered += order != labels
    assert reordered > 15


def test_the_command_answers_and_exports(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    play(LAMP, EVENING).write(tmp_path / "p.json")
    files = ["--svg", "g.svg", "--dot", "g.dot", "--graph", "g.json", "--term", "g.txt"]
    assert run_json("why", "p.json", "gone bo", *files)["steps"] == ["light", "look bo"]
    texts = {node.text for node in ElementTree.parse(tmp_path / "g.svg").iter()}
    assert {"1. light", "3. look bo", "gone bo"} <= texts
    assert "look ann" not in (tmp_path / "g.dot").read_text()
    edges = json.loads((tmp_path / "g.json").read_text())["edges"]
    assert [edge["target"] for edge in edges if edge["dashed"]] == ["t2"]
    assert (tmp_path / "g.txt").read_text().splitlines()[-2:] == [
        "let [x4 : b] = light [x0];",
        "let [x6 : gone bo] = look bo [x3, $x4];",
    ]
    assert "2. look ann  |  3. look bo" in run("why", "p.json").stdout


def test_led_to_counts_over_many_plays():
    def share(cause):
        return run_json("led-to", cause, "dead _", "tragedy", "--runs", 30, "--seed", 1)

    knife = share("take_knife")
    assert knife["led"] == knife["effect"] > 0
    assert knife["seed"] == 1
    assert share("survive")["led"] == 0


def test_the_action_view_of_a_long_story_has_no_implied_edges():
    session = Session(load("garden"), seed=2)
    steps = len(session.advance())
    graph = drawing.action_graph(Causes(session.certificate()), range(steps), None, stages=False)
    assert 100 < len(graph.nodes) < steps
    above = {node.id: set() for node in graph.nodes}
    for edge in graph.edges:
        above[edge.target] |= {edge.source, *above[edge.source]}
    for edge in graph.edges:
        others = (e.source for e in graph.edges if e.target == edge.target)
        assert not any(edge.source in above[other] for other in others)


@pytest.mark.parametrize(
    ("negation", "start", "moves", "enablers"),
    [
        ("~a", "a, a", ["spend", "earn", "spend", "spend"], ["earn", "spend", "spend"]),
        ("~here _", "here ann, here bo, a", ["go ann", "spend", "go bo"], ["go ann", "go bo"]),
        ("~(here X * fond X _)", "here ann, here bo, fond bo cy", ["go ann", "go bo"], ["go bo"]),
        ("~(fond X _ * ~gone X)", "here ann, here bo, fond bo cy", ["go ann", "go bo"], ["go bo"]),
        ("alone", "here ann, a", ["spend", "go ann"], ["go ann"]),
        ("~here cy", "here ann", ["go ann"], []),
    ],
)
def test_a_step_rests_on_those_that_made_its_negation_true(negation, start, moves, enablers):
    rules = f"go : here X -o gone X. spend : a -o (). earn : c -o a. end : d * {negation} -o b."
    text = program(rules, f"{start}, c, d").replace("stage", "alone : bwd. alone <- ~here _. stage")
    assert Causes(play(parse(text), [*moves, "end"])).why("b") == [*enablers, "end"]


def test_a_negation_inside_every_counts_for_the_matches_that_fired():
    rules = "go : here X -o gone X. end : d * ~c -o every { W : who * ~here W * W <> cy -o b }."
    world = parse(program(rules, "here ann, here bo, here cy, d"))
    causes = Causes(play(world, ["go ann", "go cy", "end"]))
    assert causes.why("b") == ["go ann", "end"]


def test_a_victory_rests_on_both_kills():
    session = Session(load("skirmish"), seed=1)
    session.advance(auto=True)
    (winner,) = session.query("winner T")
    told = Causes(session.certificate()).explain(f"winner {winner['T']}")
    assert told.count("no more on_team") == 2


def test_a_picture_is_drawn_or_refused_by_its_limit(monkeypatch):
    assert "…" in graph.Graph([graph.Node("a", "x" * 20_000)], []).to_svg()
    many = graph.Graph([graph.Node(str(n), "") for n in range(graph.MAX_NODES + 1)], [])
    with pytest.raises(LimitReached, match="at most 10,000 nodes"):
        many.to_svg()
    monkeypatch.setattr(graph, "MAX_SECONDS", 0)
    for edges in (0, 1001):
        with pytest.raises(LimitReached, match="time limit of 0 s"):
            graph.Graph([], [graph.Edge("a", "b")] * edges).to_svg()
