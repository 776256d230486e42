"""A class: a sheet of exercises, named students on shared computers, and the gradebook."""

import pytest

from playproof.base.errors import InputError
from playproof.logic.display import how_read
from playproof.server.catabot.work.sheets import read_sheet
from tests.server.playing import CROWD, SQUARE, act, campaign, make, upload, win
from tests.server.test_contests import FORMULA, begin, new_contest, table

SHEET = """1. rain -> tent, rain |- tent
2. rain -> tent, sun |- tent
3. (rain & sun |- sun
4. p v q & r |- p
5. forall x (Cat(x) -> Purrs(x)), Cat(tom) |- Purrs(tom)
6. p, ~p |- q
"""
PICNIC = """rain | sun
rain -> tent
sun -> hats
hats & sun -> tent | shade
shade -> ~sun
conjecture: tent
"""


def join(api, contest, name, status=200):
    player = api.player("Keen Spring 42")
    player.post("/api/entries", {"code": contest["code"], "name": name}, status)
    return player


@pytest.mark.parametrize(
    "broken",
    [
        "(A & B |- A",
        "A, (B |- A",
        "A |- (B",
        "A^2 |- A",
        r"A \nosuch B \vdash A",
        "A & |- A",
        "A,, B |- A",
    ],
)
@pytest.mark.parametrize("layout", ["{n}. {e}\n", "Exercise {n}\n{e}\n\n", "({n}) {e}\r\n"])
def test_an_unreadable_exercise_hides_no_other(broken, layout):
    def sheet(*exercises):
        return "".join(layout.format(n=n, e=each) for n, each in enumerate(exercises, 1))

    clean = read_sheet(sheet("A, A -> B |- B", "A |- A", "A & C |- C"))
    first, second, third = read_sheet(sheet("A, A -> B |- B", broken, "A & C |- C"))
    assert [first, third] == [clean[0], clean[2]]
    assert (second.label, second.problem, len(second.faults)) == ("2", None, 1)


@pytest.mark.parametrize("odd", ["A & B, B", "Explain why modus ponens is valid.", "(A & B / A"])
@pytest.mark.parametrize("place", [0, 1, 2])
@pytest.mark.parametrize("title", ["", "Homework 3\nProve these (by Friday\n\n"])
def test_a_line_without_a_conclusion_is_no_premise_of_its_neighbour(odd, place, title):
    lines = ["A |- A v B", "C |- C & C"]
    lines.insert(place, odd)
    readings = read_sheet(title + "".join(f"{n}. {each}\n" for n, each in enumerate(lines, 1)))
    assert [each.label for each in readings] == ["1", "2", "3"]
    assert readings.pop(place - 3).problem is None
    assert [how_read(each.problem) for each in readings] == ["A ⊢ A ∨ B", "C ⊢ C ∧ C"]


@pytest.mark.parametrize("above", ["A, B", "A -> (B", "Assume rain"])
def test_a_possible_premise_is_never_skipped_as_a_title(above):
    with pytest.raises(InputError):
        read_sheet(f"{above}\n1. C |- A\n2. C |- B\n")


def test_numbered_premises_stay_with_their_conclusion():
    for text in ("1. A |- A\n2. B\n3. B -> C\n4. |- C", "1. A |- A\n1. B\n2. B -> C\n|- C"):
        assert how_read(read_sheet(text)[-1].problem) == "B, B → C ⊢ C"


def test_an_exercise_with_an_unreadable_premise_gets_no_verdict():
    text = "Exercise 1\nA -> (B\nA\n|- B\n\nExercise 2\nA\n|- A | B\n"
    first, second = read_sheet(text)
    assert (first.problem, first.faults[0].line, second.faults) == (None, 2, ())
    with pytest.raises(InputError, match="never closed"):
        read_sheet("A -> (B\nA\n|- B\n")


@pytest.mark.parametrize("game", ["resolution", "deduction"])
def test_a_sheet_is_checked_and_set_and_shows_its_logic_only_if_allowed(sqlite_api, game):
    api = sqlite_api
    contest, teacher, path = new_contest(api, levels=[], hints=True)
    checked = teacher.post("/api/sheets", {"text": SHEET, "game": game})["exercises"]
    verdicts = ["valid", "invalid", "unreadable", "unreadable", "valid", "valid"]
    assert [each["verdict"] for each in checked] == verdicts
    assert checked[0]["read_as"] == "rain → tent, rain ⊢ tent"
    assert checked[1]["counterexample"] == "sun is true; rain and tent are false"
    assert [checked[n]["remarks"][0]["line"] for n in (2, 3)] == [3, 4]
    assert "contradict" in checked[5]["detail"]
    assert teacher.get(path)["levels"] == 0

    teacher.post(f"{path}/sheets", {"text": SHEET, "exercises": ["2"]}, 422)
    teacher.post(f"{path}/sheets", {"text": SHEET, "exercises": ["1", "9"]}, 422)
    teacher.post(f"{path}/sheets", {"text": SHEET, "game": game, "exercises": ["5", "2", "1"]})
    ada, entry = join(api, contest, "Ada"), f"/api/entries/{contest['id']}"
    ada.post("/api/plays", CROWD, 204)
    plays = [win(ada, begin(ada, contest, level)) for level in (1, 2)]
    assert not any(word in str([plays, ada.get(entry)]) for word in ("rain", "Purrs", "Exercise"))
    ada.get(f"/api/plays/{plays[0]['id']}/proof", status=403)

    teacher.patch(path, {"formulas": True, "proofs": True})
    shown = ada.get(f"/api/plays/{plays[1]['id']}")
    assert len(shown["formulas"]) == len(shown["view"].get("catabots") or shown["view"]["pieces"])
    assert ("Cat(tom)" in shown["formulas"], shown["shows_proof"]) == (True, True)
    assert [each["name"] for each in ada.get(entry)["levels"]] == ["Exercise 1", "Exercise 5"]
    proof = ada.get(f"/api/plays/{plays[1]['id']}/proof")
    assert {each["name"] for each in proof["legend"]} == {"Cat", "Purrs", "tom"}
    assert r"\begin{document}" in proof["latex"]
    for problem in teacher.get("/api/problems")["problems"]:
        done = api.settled(problem["id"])
        assert (done["status"], done["steps"]["machine"]) == ("proved", 0)


def test_the_gradebook_has_each_students_own_proof(api):
    contest, teacher, path = new_contest(api, levels=[{"level": 2}], hints=True)
    teacher.post(f"{path}/sheets", {"text": SHEET.splitlines()[0], "name": "Week 1"})
    ada, bo, _ = (join(api, contest, name) for name in ("Zoë", FORMULA, "idle"))
    join(api, contest, "ZOË", 422)
    win(ada, begin(ada, contest, 2))
    play = begin(bo, contest, 2)
    act(bo, play, "hint", grade=3)
    win(bo, play)
    begin(bo, contest, 1)

    book = teacher.get(f"{path}/gradebook")
    assert [each["name"] for each in book["exercises"]] == [
        "Level 2 of the propositional campaign",
        "Week 1, exercise 1",
    ]
    assert [
        (
            each["name"],
            [(grade["plays"], grade["stars"], grade["hinted"]) for grade in each["grades"]],
        )
        for each in book["students"]
    ] == [
        (FORMULA, [(1, 0, False), (1, 2, True)]),
        ("idle", [(0, 0, False), (0, 0, False)]),
        ("Zoë", [(0, 0, False), (1, 3, False)]),
    ]
    proof = teacher.get(f"{path}/proof?play={book['students'][2]['grades'][1]['play']}")
    rows = table(teacher.get(f"{path}/gradebook?format=csv"))
    assert [row["student"] for row in rows[::2]] == ["'" + FORMULA, "idle", "Zoë"]
    assert [row["solved"] for row in rows] == list("010001")
    assert (rows[5]["proof"], rows[4]["proof"], "tent" in proof["text"]) == (
        proof["text"],
        "",
        True,
    )
    grid = table(teacher.get(f"{path}/gradebook?format=stars"))
    assert [row["level_2"] for row in grid] == ["2", "0", "3"]

    # A name that was given for a contest shows in that contest alone.
    board = ada.get(f"/api/leaderboards/contest:{contest['id']}")
    assert [row["name"] for row in board["rows"]] == ["Zoë", FORMULA]
    outside = win(ada, campaign(ada, 1))
    assert ada.get("/api/leaderboards/campaign")["you"]["name"] == "Keen Spring 42"
    teacher.get(f"{path}/proof?play={outside['id']}", status=404)


def test_students_take_turns_at_one_computer_and_lose_nothing(api):
    contest, teacher, path = new_contest(api)
    ada, entry = join(api, contest, "Ada"), f"/api/entries/{contest['id']}"
    play = win(ada, begin(ada, contest, 1))
    taken = ada.post("/api/entries", {"code": contest["code"], "name": "Bo"}, 422)
    assert "joined as Ada" in taken["detail"]
    assert ada.patch(entry, {"name": "Ada L."})["joined_as"] == "Ada L."

    def signed_in(code):
        return api.caller(api.anyone.post("/api/transfers", {"code": code.lower()})["token"])

    keys = [ada.post("/api/me/keys")["key"] for _ in range(2)]
    phone = signed_in(keys[0])
    ada.delete("/api/me/token")
    assert "Bearer" not in ada.get("/api/me", status=401)["detail"]
    for device in (phone, *map(signed_in, keys)):
        assert device.get(f"/api/plays/{play['id']}") == play

    [student] = teacher.get(f"{path}/gradebook")["students"]
    assert (student["name"], student["solved"]) == ("Ada L.", 1)
    which = {"student": student["id"]}
    assert signed_in(teacher.post(f"{path}/transfers", which)["code"]).get(entry)["levels"][0][
        "stars"
    ]
    other, other_teacher, other_path = new_contest(api)
    other_teacher.post(f"{other_path}/transfers", which, 404)
    phone.post("/api/entries", {"code": other["code"]})
    teacher.post(f"{path}/transfers", which, 403)
    api.owner.post(f"{path}/transfers", which)


def test_the_picnic_is_propositional_and_has_its_true_par(sqlite_api):
    player, problem = sqlite_api.player(), upload(sqlite_api, PICNIC, "infix")
    assert (problem["kind"], problem["levels"]) == ("propositional", 1)
    assert win(player, player.post("/api/plays", CROWD))["par"] == 5
    assert {"lrat", "dimacs", "latex"} <= set(sqlite_api.settled(problem["id"])["downloads"])
    [level] = sqlite_api.owner.get("/api/report")["levels"]
    assert level["machine"] == 5 <= level["human_best"]


def test_a_failed_upload_is_corrected_in_place(api):
    problem = upload(api, "rain -> (tent\n|- tent", "infix")
    path = f"/api/problems/{problem['id']}"
    assert (problem["status"], problem["correctable"]) == ("failed", True)

    def corrected(text, format):
        api.owner.patch(path, {"name": "again", "format": format, "text": text})
        return api.settled(problem["id"])

    invalid = corrected("rain -> tent, sun |- tent", "infix")
    assert invalid["counterexample"] == "sun is true; rain and tent are false"
    valid = corrected(SQUARE, "dimacs")
    keys = ("status", "correctable", "counterexample", "downloads")
    assert [valid[key] for key in keys] == ["open", False, "", []]
    api.owner.patch(path, {"name": "x", "format": "dimacs", "text": SQUARE}, 422)
    assert api.owner.get(f"{path}/source") == SQUARE


def test_a_won_level_reopens_with_its_result_and_says_what_a_hint_costs(sqlite_api):
    player = sqlite_api.player()
    won = win(player, campaign(player, 8))
    assert campaign(player, 8, reopen=True) == won
    assert sqlite_api.owner.get("/api/report")["plays"] == 1
    assert campaign(player, 8, resume=True)["id"] != won["id"]

    for body in ({"source": "campaign", "level": 9}, {"source": "daily"}):
        first = player.post("/api/plays", {"game": "catabot", **body})
        move = act(player, first, "hint", grade=3)["move"]
        again = make(player, player.post("/api/plays", {"game": "catabot", **body}), [move])
        assert again["hinted"] == first["hint_lasts"] == (body["source"] == "daily")
    refusal = player.post("/api/plays", {"game": "catabot", "source": "campaign", "level": 99}, 404)
    assert refusal["detail"].startswith("there is no level 99 here")
