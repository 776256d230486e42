import json

from playproof.ceptre.frontend.files import example_source
from playproof.store import playtests
from tests.studio.programs import COUNTER, ECHO, GUESS, MARKET, SECRET_FAULT

TESTS = "/api/studio/playtests"


def share(api, source, **more):
    """The designer's address of a new playtest, and the playtesters'."""
    made = api.owner.post(TESTS, {"source": source, **more})
    return f"{TESTS}/{made['id']}", f"/api/playtests/{made['code']}/plays"


def test_the_designer_sees_what_a_playtester_played(api):
    test, plays = share(api, MARKET, name="market.cep")
    ada = api.player("Ada")
    play = ada.post(plays, {})
    own = f"{plays}/{play['id']}"
    assert play["view"]["moves"] == ["buy", "toss"]
    for version, move in enumerate(["buy", "toss", "eat"]):
        last = ada.post(f"{own}/moves", {"version": version, "move": move})
    assert [step["narration"] for step in last["steps"]] == [
        ["A lucky bite."],
        ["The market shuts."],
    ]
    ada.patch(own, {"note": "<b>Short</b>"}, 204)
    assert len(ada.post(plays, {"resume": True})["steps"]) == 4

    (listed,) = api.owner.get(f"{test}/plays")["plays"]
    wanted = {"player": "Ada", "length": 4, "ended": "quiescent", "note": "<b>Short</b>"}
    assert listed.items() >= wanted.items()
    recording = api.owner.get(f"{test}/plays/{play['id']}")
    assert (recording["source"], recording["moves"]) == (MARKET, ["buy", "toss", "eat", "shut"])
    assert [each["plays"] for each in api.owner.get(TESTS)["playtests"]] == [1]

    api.owner.patch(test, {"open": False}, 204)
    ada.post(plays, {}, 404)
    api.owner.patch(test, {"open": True}, 204)
    ada.post(plays, {})
    ada.delete("/api/me")
    assert api.owner.get(f"{test}/plays") == {"plays": []}
    api.owner.delete(test)
    api.owner.delete(test, status=404)


def test_a_playtester_learns_no_secret_and_cannot_choose_for_chance(studio):
    _, plays = share(studio, GUESS, show_state=False)
    ada = studio.player()
    start = ada.post(plays, {})
    moves = f"{plays}/{start['id']}/moves"
    refused = ada.post(moves, {"version": 0, "move": "flip heads"}, 422)
    assert refused == {"detail": "that move is not on offer"}
    ada.post(moves, {"version": 0, "go_on": True}, 422)
    end = ada.post(moves, {"version": 0, "move": "say heads"})
    assert [step["label"] for step in end["steps"]] == ["say heads", "", ""]
    assert end["steps"][-1]["narration"] in (["Right!"], ["Wrong."])
    assert not any(word in json.dumps([start, end]) for word in ("secret", "flip", "reveal", "-o"))


def test_players_who_share_a_playtest_each_see_only_their_own_cards(studio):
    _, plays = share(studio, example_source("menagerie").text)
    ada, seen = studio.player(), set()
    play = ada.post(plays, {})
    while not play["view"]["ended"]:
        facts = [each["fact"] for group in play["view"]["state"] for each in group["facts"]]
        assert not any(fact.startswith("deck") for fact in facts)
        [player] = {fact.split()[1] for fact in facts if fact.startswith(("holds", "laid"))}
        seen.add(player)
        steps = ada.post(plays, {"resume": True})["steps"]
        for step in steps:
            if step["label"].startswith("deal"):
                own = step["label"] == f"deal_{player}"
                assert (" " in step["label"], "narration" in step) == (False, own)
        turn = {"version": len(steps), "move": play["view"]["moves"][0]}
        play = ada.post(f"{plays}/{play['id']}/moves", turn)
    assert seen == {"ann", "bob"}


def test_a_fault_in_the_rules_is_not_quoted_to_a_playtester(studio):
    _, plays = share(studio, SECRET_FAULT)
    ada = studio.player()
    moves = f"{plays}/{ada.post(plays, {})['id']}/moves"
    refused = ada.post(moves, {"version": 0, "move": "halve"}, 422)
    assert refused == {"detail": "the game's rules have a fault here; tell its designer"}


def test_a_play_is_its_players_own_and_a_move_is_made_once(studio):
    _, plays = share(studio, MARKET)
    _, others = share(studio, GUESS)
    ada, move = studio.player(), {"version": 0, "move": "toss"}
    play = ada.post(plays, {})["id"]
    studio.anyone.post(f"{plays}/{play}/moves", move, 401)
    studio.player().post(f"{plays}/{play}/moves", move, 404)
    ada.post(f"{others}/{play}/moves", move, 404)
    ada.post("/api/playtests/wrong%00/plays", {}, 404)
    ada.post(f"{plays}/{play}/moves", move)
    ada.post(f"{plays}/{play}/moves", move, 409)
    assert len(ada.post(plays, {"resume": True})["steps"]) == 1


def test_a_world_without_a_player_is_read_step_by_step(studio):
    _, plays = share(studio, COUNTER)
    ada = studio.player()
    start = ada.post(plays, {})
    assert (start["steps"], start["view"]["moves"]) == ([], [])
    moves = f"{plays}/{start['id']}/moves"
    ada.post(moves, {"version": 0, "move": "tick 0"}, 422)
    assert [s["label"] for s in ada.post(moves, {"version": 0, "go_on": True})["steps"]] == [
        "tick 0"
    ]


def test_a_playtester_answers_a_sensor(studio):
    _, plays = share(studio, ECHO)
    ada = studio.player()
    start = ada.post(plays, {})
    assert start["view"]["sensor"] == "hear"
    heard = ada.post(f"{plays}/{start['id']}/moves", {"version": 0, "reading": "no"})
    assert heard["view"]["moves"] == ["listen no"]


def test_one_player_cannot_use_up_a_playtest(studio, monkeypatch):
    monkeypatch.setattr(playtests, "MAX_PLAYS_EACH", 1)
    _, plays = share(studio, MARKET)
    ada = studio.player()
    ada.post(plays, {})
    assert "at most 1 plays" in ada.post(plays, {}, 422)["detail"]
    studio.player().post(plays, {})
