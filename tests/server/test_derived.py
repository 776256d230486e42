"""Derived rules: saved from one play, and used in another."""

from playproof import catabot
from playproof.server.catabot import session
from playproof.store import derived
from tests.server.playing import act, campaign, make

SOLUTION = catabot.campaign("propositional")[7].solution


def save(player, play, moves, status=200):
    return act(player, play, "rules", status, name="My way", moves=moves)


def use(player, play, rule, status=200, **more):
    body = {"rule": rule["id"], "pieces": rule["pieces"], "version": play["version"], **more}
    return act(player, play, "use", status, **body)


def test_a_rule_is_scored_move_by_move_and_undone_at_once(api):
    player = api.player()
    start = campaign(player, 8)
    by_hand = make(player, start, SOLUTION[:2])
    assert save(player, by_hand, 3, 422)["detail"] == "this play has 2 moves"
    rule = save(player, by_hand, 2)
    assert (rule["kind"], rule["moves"]) == ("propositional", 2)
    assert rule["after"]["catabots"] == by_hand["view"]["catabots"]
    assert player.get("/api/rules") == {"rules": [rule], "shared": []}

    play = campaign(player, 8)
    used = use(player, play, rule)
    assert (used["view"], used["version"], used["moves_made"]) == (by_hand["view"], 1, 2)
    assert use(player, play, rule) == used  # a retry
    use(player, play, rule, 409, pieces=rule["pieces"][::-1])
    use(player, play, rule, 409, version=5)
    assert act(player, play, "undo")["view"] == start["view"]
    assert act(player, play, "redo")["view"] == used["view"]

    stranger = api.player()
    use(stranger, campaign(stranger, 8), rule, 404)
    stranger.delete(f"/api/rules/{rule['id']}", status=404)
    player.delete(f"/api/rules/{rule['id']}")
    assert player.get("/api/rules") == {"rules": [], "shared": []}
    api.site.plays._kept.clear()
    won = make(player, player.get(f"/api/plays/{play['id']}"), SOLUTION[2:])
    assert won["result"]["steps"] == len(SOLUTION)


def test_a_rule_wins_in_each_game_and_in_no_other(sqlite_api):
    player, other = sqlite_api.player(), None
    for kind in ("propositional", "first-order", "deduction"):
        solution = catabot.campaign(kind)[9].solution
        rule = save(player, make(player, campaign(player, 10, kind), solution), len(solution))
        play = campaign(player, 10, kind)
        if other:
            assert "another game" in use(player, play, other, 422)["detail"]
        for pieces in ([], [999] * len(rule["pieces"])):
            use(player, play, rule, 422, pieces=pieces)
        won = use(player, play, other := rule)
        assert won["result"]["stars"] == 3
        assert campaign(player, 10, kind, resume=True)["id"] != won["id"]


def test_rules_have_their_limits(sqlite_api, monkeypatch):
    monkeypatch.setattr(derived, "MAX_RULES", 1)
    monkeypatch.setattr(session, "MAX_STEPS", 3)
    player = sqlite_api.player()
    play = make(player, campaign(player, 8), SOLUTION[:2])
    rule = save(player, play, 2)
    assert "forget one first" in save(player, play, 1, 422)["detail"]
    assert "too crowded" in use(player, play, rule, 422)["detail"]
