"""Class contests, and the reports on them and on open play."""

import csv
import io
import time

from playproof import catabot
from tests.server.playing import CROWD, SQUARE, act, campaign, make, upload, win

FORMULA = "=HYPERLINK(\"x\"),'y';<b>"


def new_contest(api, **fields):
    body = {"name": "Monday", "ends": time.time() + 3600, "levels": [{"level": 8}], **fields}
    contest = api.owner.post("/api/contests", body)
    return contest, api.caller(contest["token"]), f"/api/contests/{contest['id']}"


def enter(api, contest, name="Ada"):
    player = api.player(name)
    player.post("/api/entries", {"code": contest["code"].lower()})
    return player


def begin(player, contest, level, status=200):
    body = {"game": "catabot", "source": "contest", "contest": contest["id"], "level": level}
    return player.post("/api/plays", body, status)


def table(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def test_a_contest_is_for_its_players_within_its_window(api):
    contest, teacher, path = new_contest(api, starts=time.time() + 600)
    player, stranger = enter(api, contest), api.player()
    stranger.post("/api/entries", {"code": "AAAA-AAAA"}, 404)
    waiting = player.get(f"/api/entries/{contest['id']}")
    assert (waiting["state"], waiting["levels"]) == ("waiting", [])
    begin(player, contest, 1, 403)

    teacher.patch(path, {"starts": time.time() - 10})
    begin(stranger, contest, 1, 404)
    begin(player, contest, 2, 404)
    play = begin(player, contest, 1)
    act(player, play, "hint", 403)
    teacher.patch(path, {"hints": True})
    move = act(player, play, "hint", grade=3)["move"]
    act(player, play, "moves", move=move, version=0)
    board = f"/api/leaderboards/contest:{contest['id']}"
    assert [who.send("GET", board)[0] for who in (player, teacher, stranger)] == [200, 200, 404]

    assert "must end after" in teacher.patch(path, {"ends": 5}, 422)["detail"]
    assert teacher.patch(path, {"ends": time.time() - 1})["state"] == "over"
    act(player, play, "moves", 403, move=move, version=1)
    assert act(player, play, "moves", move=move, version=0)["version"] == 1  # a late retry

    teacher.delete(path)
    player.get(f"/api/plays/{play['id']}", status=404)
    assert player.get("/api/catabot")["contests"] == []


def test_a_teacher_has_their_own_contest_and_no_more(api):
    _, teacher, path = new_contest(api)
    other, _, other_path = new_contest(api)
    crowd = upload(api, SQUARE)
    assert len(teacher.get("/api/contests")["contests"]) == 1
    assert teacher.get(f"/api/problems?contest={other['id']}") == {"problems": []}
    for tail in ("", "/report", "/report/plays", "/roster"):
        teacher.get(other_path + tail, status=404)
    for tail in ("", "/levels", "/source", "/proof"):
        teacher.get(f"/api/problems/{crowd['id']}{tail}", status=404)
    teacher.patch(other_path, {"name": "Mine"}, 404)
    teacher.delete(other_path, status=404)
    teacher.delete(f"/api/problems/{crowd['id']}", status=404)
    body = {"name": "x", "format": "dimacs", "text": SQUARE, "contest": other["id"]}
    teacher.post("/api/problems", body, 404)
    teacher.get("/api/report", status=403)
    api.caller(api.owner.post(f"{path}/token")["token"]).get(path)
    teacher.get(path, status=401)


def test_a_contest_report_compares_people_with_the_machine(api):
    contest, teacher, path = new_contest(api)
    problem = upload(api, SQUARE, by=teacher, name=FORMULA)
    upload(api, "p\n|- p", "infix", by=teacher, game="deduction")  # it has nothing to play
    ada, bo, _ = (enter(api, contest, name) for name in (FORMULA, "Bo", "Idle"))
    bo.post("/api/plays", CROWD, 204)
    solution = catabot.campaign("propositional")[7].solution
    make(ada, begin(ada, contest, 1), solution)
    own = win(ada, begin(ada, contest, 2))["result"]["length"]
    make(bo, begin(bo, contest, 1), solution[:1])
    win(bo, campaign(bo, 1))
    assert api.settled(problem["id"])["status"] == "proved"

    report = teacher.get(f"{path}/report")
    assert [report[key] for key in ("plays", "wins", "players", "finishers")] == [3, 2, 2, 1]
    assert [day["plays"] for day in report["days"]] in ([3], [1, 2], [2, 1])  # around midnight
    keys = ("number", "plays", "players", "finishers", "machine", "human_best", "problem")
    assert [[level[key] for key in keys] for level in report["levels"]] == [
        [1, 2, 2, 1, len(solution), len(solution), None],
        [2, 1, 1, 1, 3, own, FORMULA],
    ]
    assert table(teacher.get(f"{path}/report?format=csv"))[1]["problem"] == "'" + FORMULA
    roster = table(teacher.get(f"{path}/roster?format=csv"))
    assert [(row["name"], row["solved"]) for row in roster] == [
        ("'" + FORMULA, "2"),
        ("Bo", "0"),
        ("Idle", "0"),
    ]

    plays = teacher.get(f"{path}/report/plays")["plays"]
    assert [(play["player"], play["won"]) for play in plays] == [(1, True), (1, True), (2, False)]
    assert plays[0]["moves"] == "; ".join(solution)
    exported = teacher.get(f"{path}/report/plays?format=csv")
    assert [row["actions"] for row in table(exported)] == [str(play["actions"]) for play in plays]
    assert "Bo" not in exported + str(plays) + str(report)

    openly = api.owner.get("/api/report")
    assert [(level["source"], level["wins"]) for level in openly["levels"]] == [("campaign", 1)]
    assert len(api.owner.get("/api/report/plays")["plays"]) == openly["plays"] == 1

    teacher.delete(f"/api/problems/{problem['id']}")
    assert teacher.get(f"{path}/roster")["players"][0]["solved"] == 1
