"""What the workers say of a program and its plays. These tests need no server."""

import math
from collections import Counter

import pytest

from playproof.base.errors import IllegalMove, LimitReached, PlayproofError
from playproof.ceptre import Causes, Session, parse
from playproof.ceptre.frontend.files import example_names, example_source
from playproof.play.chance import Chance
from playproof.proof.certificate import Certificate
from playproof.server.studio.work import answers, graphs, playing, replay
from playproof.server.studio.work.programs import Draft, check
from playproof.verify import verify
from tests.studio.programs import COUNTER, ECHO, GUESS, MARKET, SECRET_FAULT


@pytest.fixture(autouse=True)
def _unhurried(monkeypatch):
    """A pause to collect garbage must not cut chance's moves short."""
    for name in ("_BURST_SECONDS", "_BURST_PATIENCE"):
        monkeypatch.setattr(replay, name, math.inf)


def play(source, moves=(), **request):
    return playing.play(Draft(source), moves, playing.Request(**request))


def why(source, moves, **question):
    return graphs.explain(Draft(source), moves, graphs.Question(**question))


def labels(reply):
    return [step["label"] for step in reply["steps"]]


def facts(reply):
    listed = (fact for group in reply["view"]["state"] for fact in group["facts"])
    return {fact["fact"]: (fact["copies"], fact["change"]) for fact in listed}


def test_a_faulty_program_has_located_errors_and_still_its_names():
    found = check(Draft(MARKET.replace("toss : coin", "toss : con")))
    (error,) = found["diagnostics"]
    assert (error["severity"], error["line"], error["column"], error["length"]) == (
        "error",
        4,
        10,
        3,
    )
    assert error["hint"] == "did you mean `coin`?"
    assert found["outline"] is None
    assert [name["name"] for name in found["names"]] == ["coin", "bun", "luck", "sold_out"]


@pytest.mark.parametrize("source", ["", "% nothing", "; " * 500, "(" * 5000, "stage", '"'])
def test_any_text_gets_a_diagnosis(source):
    assert check(Draft(source))["diagnostics"]


def test_the_outline_suggests_what_a_play_ends_with():
    outline = check(Draft(example_source("skirmish").text))["outline"]
    assert outline["outcomes"][:2] == ["winner blue", "winner yellow"]
    assert check(Draft(MARKET))["outline"]["outcomes"] == ["sold_out"]


def test_moves_have_their_odds_and_changes_are_marked():
    view = play(MARKET)["view"]
    assert [(m["label"], m["odds"], m["line"]) for m in view["moves"]] == [
        ("buy", 6 / 9, 3),
        ("toss", 3 / 9, 4),
    ]
    assert view["idle"] == ["eat", "shut"]
    bought = play(MARKET, move="buy")
    assert facts(bought) == {"coin": (1, -2), "bun": (1, 1)}
    assert bought["steps"][0]["narration"] == ["You buy a bun."]
    assert facts(play(MARKET, ["buy"], move="toss"))["coin"] == (0, -1)


def test_chance_plays_on_only_when_asked_and_only_its_own_moves():
    assert labels(play(GUESS, settle=True)) == []
    waiting = play(GUESS, move="say heads")["view"]
    assert (waiting["player"], [m["odds"] for m in waiting["moves"]]) == (False, [0.5, 0.5])
    ends = {labels(play(GUESS, move="say heads", settle=True, seed=n))[-1] for n in range(20)}
    assert ends == {"hit heads", "miss heads tails"}
    assert labels(play(COUNTER, settle=True)) == []


def test_an_edit_stops_the_play_at_the_first_move_that_it_breaks():
    reply = play(MARKET.replace("bun * luck", "bun * bun"), ["buy", "toss", "eat"], move="shut")
    assert labels(reply) == ["buy", "toss"]
    assert reply["stopped"] == "`eat` does not match this state"


def test_an_illegal_move_is_refused_and_changes_nothing():
    with pytest.raises(IllegalMove, match="`eat` does not match"):
        play(MARKET, ["buy"], move="eat")
    assert facts(play(MARKET, ["buy"])) == {"coin": (1, -2), "bun": (1, 1)}
    assert play(MARKET, ["toss", "toss"])["view"]["violated"] == "spendthrift"
    with pytest.raises(IllegalMove, match="over"):
        play(MARKET, ["toss", "toss"], move="toss")


def test_rules_that_fail_in_play_still_show_the_state():
    reply = play(SECRET_FAULT, move="halve")
    assert reply["view"]["fault"].startswith("line ")
    assert facts(reply)["share 0"] == (1, 1)


def test_a_sensor_waits_for_its_reading():
    assert play(ECHO, random=5)["view"]["sensor"] == "hear"
    heard = play(ECHO, reading="yes")
    assert [move["label"] for move in heard["view"]["moves"]] == ["listen yes"]
    with pytest.raises(IllegalMove, match="`yse` is not a `word`"):
        play(ECHO, reading="yse")
    moves = [*labels(heard), "listen yes"]
    assert why(ECHO, moves, fact="heard yes")["because"] == [1]


@pytest.mark.parametrize("name", example_names())
def test_a_worker_that_remembers_agrees_with_a_fresh_session(name):
    source, chance, moves = example_source(name).text, Chance(1, name), []
    for seed in range(5):
        moves = moves[: chance.below(len(moves) + 1)]
        reply = play(source, moves, random=6, seed=seed, known=len(moves))
        moves += labels(reply)
        session = Session(parse(source))
        for move in moves:
            session.play.move(move)
        held = Counter({fact: copies for fact, (copies, _) in facts(reply).items()})
        unlisted = sum(group["unlisted"] for group in reply["view"]["state"])
        assert held <= Counter(session.state)
        assert unlisted or held == Counter(session.state)
        fact = chance.choice(session.state)
        expected = Causes(session.certificate()).why(fact)
        assert [moves[n] for n in why(source, moves, fact=fact)["because"]] == expected


def test_the_graph_is_bounded_and_the_causes_are_not():
    moves = [f"tick {n}" for n in range(1000)]
    found = why(COUNTER, moves, fact="count 900", size=20)
    assert found["because"] == list(range(900))
    nodes = {node["id"]: node["label"] for node in found["graph"]["nodes"]}
    assert nodes[found["chosen"]] == "count 900"
    assert len(nodes) < 40
    order = list(nodes)
    assert all(order.index(e["source"]) < order.index(e["target"]) for e in found["graph"]["edges"])


def test_the_graph_after_an_undo_is_that_of_the_shorter_play():
    moves = ["buy", "toss", "eat"]
    growing = [why(MARKET, moves[:count]) for count in range(4)]
    assert [why(MARKET, moves[:count]) for count in (3, 2, 1, 0)] == growing[::-1]
    assert why(MARKET, ["toss"]) != growing[1]
    why(COUNTER, ["tick 0", "tick 1"])
    with pytest.raises(PlayproofError, match="never holds"):
        why(COUNTER, ["tick 0"], fact="count 2")


def test_the_story_has_the_narration_on_one_line():
    told = "You buy a bun, still warm from the oven by the gate."
    found = why(MARKET.replace("You buy a bun.", told), ["buy"], facts=False)
    assert [node["label"] for node in found["graph"]["nodes"]] == [f"1. {told}"]


def test_a_fact_from_the_start_is_drawn_though_no_step_used_it():
    found = why(MARKET, [], fact="coin")
    assert found["because"] == []
    assert [node["label"] for node in found["graph"]["nodes"]] == ["coin"]


def test_long_lists_are_cut_and_can_be_filtered():
    start = ", ".join(f"count {n}" for n in range(300))
    source = COUNTER.replace("{ count 0 }", f"{{ {start} }}")
    view = play(source)["view"]
    assert (len(view["moves"]), view["unlisted"], view["choices"]) == (200, 100, 300)
    assert view["state"][0]["unlisted"] == 200
    assert facts(play(source, move="tick 98"))["count 99"] == (2, 1)
    found = play(source, move_words="299 TICK", fact_words="298")
    assert [(m["label"], m["odds"]) for m in found["view"]["moves"]] == [("tick 299", 1 / 300)]
    assert list(facts(found)) == ["count 298"]


def test_a_play_ends_at_the_most_moves_that_a_request_can_carry(monkeypatch):
    monkeypatch.setattr(replay, "MAX_MOVES", 7)
    reply = play(COUNTER + "% short", random=100)
    assert (len(reply["steps"]), reply["view"]["ended"]) == (7, "limit")


def test_a_plays_certificate_verifies():
    text = playing.certificate(Draft(MARKET), ["buy", "toss", "eat", "shut"])["certificate"]
    assert "4 steps that ends" in verify(Certificate.parse(text)).claim


def test_a_huge_answer_stays_in_the_worker():
    with pytest.raises(LimitReached, match="16 MiB"):
        answers.as_json(lambda: "x" * answers.MAX_BYTES)
