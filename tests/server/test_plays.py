"""The campaigns and the daily level, as a page plays them."""

from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

from playproof import catabot
from playproof.server.catabot import leaderboards, playing, progress, session
from playproof.server.plays import level_session, service
from tests.server.playing import act, campaign, make, win

LEVEL = 8
SOLUTION = catabot.campaign("propositional")[LEVEL - 1].solution
DAILY = {"game": "catabot", "source": "daily"}


def waste(player, play):
    """Win, with one mating too many."""
    return make(player, play, [*SOLUTION[:-1], SOLUTION[0], SOLUTION[-1]])


def test_every_campaign_level_can_be_won_at_par(sqlite_api):
    player = sqlite_api.player()
    for kind, listed in sqlite_api.anyone.get("/api/campaigns").items():
        for number, level in enumerate(catabot.campaign(kind), 1):
            play = campaign(player, number, kind)
            assert play["opening"] == (level.solution[0] if level.lesson else None)
            result = make(player, play, level.solution)["result"]
            assert (result["stars"], result["steps"]) == (3, listed[number - 1]["par"])
        shown = player.get(f"/api/plays/{play['id']}/proof")
        assert (shown["length"], shown["graph"]["nodes"] != []) == (result["length"], True)
        assert {each["stars"] for each in player.get("/api/catabot")["campaigns"][kind]} == {3}
    assert sqlite_api.owner.get("/api/report")["finishers"] == 1


def test_undo_redo_reset_and_hide(api):
    player = api.player()
    start = campaign(player, LEVEL)
    child = len(start["view"]["catabots"])
    for verb in ("undo", "redo"):
        assert act(player, start, verb, 422)["detail"] == f"there is nothing to {verb}"
    assert (
        "cannot mate with itself" in act(player, start, "moves", 422, move="mate 0 0 1")["detail"]
    )
    act(player, start, "hide", 422, piece=child)

    one = make(player, start, SOLUTION[:1])
    act(player, start, "hide", piece=0)
    assert act(player, start, "hide", piece=child)["hidden"] == [0, child]
    undone = act(player, start, "undo")
    assert (undone["view"], undone["hidden"]) == (start["view"], [0])
    assert (undone["can_undo"], undone["can_redo"], undone["version"]) == (False, True, 4)
    assert act(player, start, "redo")["view"] == one["view"]
    assert act(player, start, "show", piece=0)["hidden"] == []
    reset = act(player, start, "reset")
    assert (reset["view"], reset["can_redo"]) == (start["view"], True)
    player.get(f"/api/plays/{start['id']}/proof", status=409)
    assert campaign(player, LEVEL, resume=True) == reset

    won = make(player, reset, SOLUTION)
    assert not won["can_redo"]
    assert won["result"]["score"] == LEVEL + 100 / len(SOLUTION)
    assert "is won" in act(player, won, "moves", 422, move="mate 0 1 9")["detail"]
    assert player.get(f"/api/plays/{won['id']}") == won
    assert campaign(player, LEVEL, resume=True)["id"] != won["id"]


def test_hints_are_graded_and_a_telling_one_costs_a_star(api, monkeypatch):
    monkeypatch.setattr(playing, "_SHORTCUT_SECONDS", 12.0)  # so that no search is cut short
    player = api.player()
    play = campaign(player, LEVEL)
    nudge = act(player, play, "hint", grade=1)
    assert (len(nudge["pieces"]), nudge["verb"], nudge["move"]) == (1, None, None)
    assert make(player, play, SOLUTION)["result"]["stars"] == 3

    play = campaign(player, LEVEL)
    play = make(player, play, play["view"]["moves"][:1] * 2)
    assert act(player, play, "hint", grade=2)["move"] is None
    for left in reversed(range(act(player, play, "hint", grade=3)["steps"])):
        play = make(player, play, [act(player, play, "hint", grade=3)["move"]])
        assert play["view"]["won"] == (left == 0)
    result = make(player, act(player, play, "reset"), SOLUTION)["result"]
    assert (result["stars"], result["steps"]) == (2, play["par"])

    lesson = campaign(player, 1, "deduction")
    assert win(player, lesson)["result"]["stars"] == 3


def test_leaderboards_rank_each_players_best(api):
    ada, bo, cy = (api.player(name) for name in ("Ada", "Bo", "Cy"))
    assert waste(ada, campaign(ada, LEVEL))["result"]["stars"] == 2
    waste(bo, campaign(bo, LEVEL))
    make(bo, campaign(bo, LEVEL), SOLUTION)
    assert waste(bo, campaign(bo, LEVEL))["result"]["best"] == len(SOLUTION)
    make(cy, campaign(cy, LEVEL), SOLUTION)

    def ranks(caller, query=""):
        rows = caller.get(f"/api/leaderboards/campaign{query}")["rows"]
        return [(row["rank"], row["name"], row["stars"], row["you"]) for row in rows]

    assert ranks(ada) == [(1, "Bo", 3, False), (1, "Cy", 3, False), (3, "Ada", 2, True)]
    win(ada, campaign(ada, 1))
    assert ranks(api.anyone)[0] == (1, "Ada", 5, False)
    assert ranks(api.anyone, f"?level={LEVEL}")[2] == (3, "Ada", 2, False)
    assert ranks(ada, "?kind=deduction") == []
    ada.get("/api/leaderboards/campaign?level=999", status=404)

    for name, typed in (("Müller", "MÜLLER"), ("Weiß", "WEISS"), ("Zoë", "zoe\u0308")):
        api.player(name)
        [found] = api.owner.get(f"/api/players?name={quote(typed)}")["players"]
        assert found["name"] == name
    assert api.owner.get("/api/players?name=%25") == {"players": []}
    [found] = api.owner.get("/api/players?name=ad")["players"]
    bo.get("/api/players?name=ad", status=403)
    bo.delete(f"/api/players/{found['id']}", status=403)
    api.owner.delete(f"/api/players/{found['id']}")
    assert [name for _, name, *_ in ranks(bo)] == ["Bo", "Cy"]


def test_everyone_gets_one_daily_level_and_a_streak(api, monkeypatch):
    players = [api.player() for _ in range(3)]
    views = []
    for date, streak in (("2030-02-28", 1), ("2030-03-01", 2), ("2030-03-03", 1)):
        for module in (playing, progress, leaderboards):
            monkeypatch.setattr(module, "today", lambda date=date: date)
        with ThreadPoolExecutor() as pool:
            plays = list(pool.map(lambda player: player.post("/api/plays", DAILY), players))
        assert plays[0]["view"] == plays[1]["view"] == plays[2]["view"] not in views
        views.append(plays[0]["view"])
        assert players[0].get("/api/catabot")["daily"]["streak"] == streak - 1
        win(players[0], plays[0])
        assert players[0].get("/api/catabot")["daily"]["streak"] == streak
        assert api.anyone.get("/api/leaderboards/daily")["players"] == 1
    act(players[1], plays[1], "hint", grade=3)
    assert players[1].post("/api/plays", DAILY)["hinted"]


def test_progress_moves_to_another_device_by_a_code_that_works_once(api):
    made = api.anyone.post("/api/players", {})
    phone = api.caller(made["token"])
    assert phone.get("/api/me")["name"] == made["name"] != ""
    play = make(phone, campaign(phone, LEVEL), SOLUTION[:1])
    phone.patch("/api/me", {"name": " Zoë 猫 "})
    code = phone.post("/api/me/transfer")["code"]
    arrived = api.anyone.post("/api/transfers", {"code": code.lower().replace("-", " ")})
    api.anyone.post("/api/transfers", {"code": code}, 404)
    laptop = api.caller(arrived["token"])
    assert (arrived["name"], campaign(laptop, LEVEL, resume=True)) == ("Zoë 猫", play)
    laptop.delete("/api/me")
    phone.get("/api/me", status=401)


def test_a_play_that_falls_out_of_memory_comes_back_the_same(sqlite_api, monkeypatch):
    monkeypatch.setattr(service, "CACHE_WEIGHT", 3000)
    monkeypatch.setattr(service, "LEAST_WEIGHT", 1000)
    kept = sqlite_api.site.plays._kept = service.Plays()._kept
    player = sqlite_api.player()
    plays = [act(player, campaign(player, 1), "hide", piece=0) for _ in range(4)]
    assert [("plays", play["id"]) in kept for play in plays] == [False, True, True, True]
    heavy = make(player, campaign(player, LEVEL), SOLUTION[:1] * 60)
    assert not any(("plays", play["id"]) in kept for play in plays)
    for play in [*plays, heavy]:
        assert player.get(f"/api/plays/{play['id']}") == play


def test_a_play_cannot_grow_without_bound(sqlite_api, monkeypatch):
    player = sqlite_api.player()
    monkeypatch.setattr(session, "MAX_STEPS", 2)
    monkeypatch.setattr(level_session, "MAX_ACTIONS", 3)
    play = make(player, campaign(player, LEVEL), SOLUTION[:2])
    assert "too crowded" in act(player, play, "moves", 422, move=SOLUTION[2])["detail"]
    act(player, play, "undo")
    assert "at most 3 actions" in act(player, play, "undo", 422)["detail"]

    monkeypatch.setattr(session, "_MAX_VIEW_BYTES", 10)
    play = campaign(player, 20, "first-order")
    assert "too crowded" in act(player, play, "moves", 422, move=play["view"]["moves"][0])["detail"]
    assert player.get(f"/api/plays/{play['id']}") == play
