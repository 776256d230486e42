"""Sweeper plays over HTTP: starting them, help, and what a scored game keeps back."""

import json

import pytest

from playproof import sweeper
from playproof.base.errors import LimitReached
from playproof.server.plays.levels import today
from playproof.server.sweeper.work import boards
from playproof.server.sweeper.work.recipes import WEEK
from playproof.store import levels
from playproof.store.sweeper import DAILY
from tests.server.fixtures import serving

# Both start alike and hide different colours.
TWINS = [f"sweeper 1\ncolours 3\nboard\nr1! r1 {rest}" for rest in ("b1 b1 y", "y0 r0 b")]
CORNER = "sweeper 1\nboard\nn! n! n!\nn! x n!\nn n n\nmines 1"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(str(tmp_path_factory.mktemp("sweeper") / "test.db")) as running:
        yield running


def move(player, play, text, status=200):
    return player.post(f"/api/plays/{play['id']}/moves", {"move": text}, status)


def act(player, play, *actions, status=200):
    body = {"version": play["version"], "actions": actions}
    return player.post(f"/api/sweeper/plays/{play['id']}/actions", body, status)


def start(player, text=CORNER):
    return player.post("/api/sweeper/imports", {"text": text})


def hint(player, play, stage=3):
    return player.post(f"/api/sweeper/plays/{play['id']}/hint", {"stage": stage})["hint"]


def finish_by_hints(player, play):
    while found := hint(player, play):
        for text in found["moves"]:
            play = move(player, play, text)
    return play


def set_daily(api, text, day=None):
    level = boards.level_of(sweeper.parse(text), "a test")
    with api.site.database.transaction() as connection:
        levels.keep(connection, DAILY + (day or today()), level)


def test_a_new_board_has_the_grade_asked_for_and_its_code_opens_it_again(server):
    ada = server.player()
    wanted = {"width": 6, "height": 5, "colours": 3, "rules": ["blocks"], "tier": "pairs"}
    play = ada.post("/api/sweeper/boards", wanted)
    code = ada.get(f"/api/sweeper/plays/{play['id']}/code")["code"]
    board = sweeper.parse(code)
    assert "pairs" in sweeper.grade(board).tiers
    assert {clue.rule.name for clue in board.clues} == {"number", "blocks"}
    again = server.player("Bob").post("/api/sweeper/imports", {"text": code.upper()})
    assert again["view"]["tiles"] == play["view"]["tiles"]
    assert "3 colours · pairs" in again["view"]["title"]
    assert finish_by_hints(ada, play)["view"]["outcome"] == "won"


def test_a_bare_layout_starts_from_an_opening(server):
    play = server.player().post("/api/sweeper/imports", {"text": "4x1:u8"})
    assert [tile["colour"] for tile in play["view"]["tiles"][0]] == [None, "safe", "safe", "safe"]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ({"width": 51, "height": 5, "mines": 5}, "the limit is 50 tiles a side"),
        ({"width": 50, "height": 50, "mines": 5}, "1,500 in all"),
        ({"width": 21, "height": 5, "colours": 2}, "20 tiles a side with colours"),
        ({"width": 5, "height": 5, "mines": 25}, "room for 0 to 24 mines"),
        ({"width": 5, "height": 5, "colours": 5}, "2, 3 or 4 colours"),
        ({"width": 5, "height": 5}, "give a number of mines"),
        ({"width": 0, "height": 5, "mines": 1}, "each side must be"),
        ({"width": 5, "height": 5, "colours": 2, "rules": ["knight"]}, "no rule `knight`"),
        ({"width": 5, "height": 5, "colours": 2, "tier": "hard"}, "no tier `hard`"),
        ({"width": 9, "height": 9, "mines": 9, "hard_steps": 2}, "ask for pairs or a higher"),
        ({"width": 9, "height": 9, "mines": 9, "tier": "lp", "difficulty": 2}, "raise the diff"),
        ({"text": "2 A C / x B 2"}, "a position, not a whole board"),
        ({"text": "sw1-abcdef"}, "damaged or cut short"),
        ({"text": "sweeper 1\nboard\n. x\n" + "row 0: count mine 1\n" * 13}, "at most 12 clues"),
    ],
)
def test_a_board_that_cannot_be_played_is_refused_with_the_reason(server, body, words):
    path = "/api/sweeper/imports" if "text" in body else "/api/sweeper/boards"
    assert words in server.player().post(path, body, 422)["detail"]


def test_each_stage_of_a_hint_tells_only_its_part(server):
    ada = server.player()
    play = ada.post("/api/sweeper/lessons/mines/2")
    where, which, why = (hint(ada, play, stage) for stage in (1, 2, 3))
    assert (len(where["stages"]), where["clues"], where["step"]) == (1, [], None)
    assert (len(which["clues"]), which["moves"], which["deduction"]) == (2, [], None)
    assert why["step"]["text"] == "A+B=1 and A+B+C=1, so C is safe."
    assert why["moves"] == ["paint 1 2 safe"]
    position = sweeper.parse(why["deduction"]["text"])
    assert (*why["deduction"]["cell"], "safe") in sweeper.solve(position).forced


def test_a_guess_is_shown_with_a_counter_board(server):
    ada = server.player()
    play = ada.post("/api/sweeper/imports", {"text": "sweeper 1\nboard\nx 1! 0 0"})
    assert "needs a guess" in play["view"]["title"]
    assert hint(ada, play) is None
    move(ada, play, "paint 0 2 safe")
    review = ada.get(f"/api/sweeper/plays/{play['id']}/guesses")
    assert (review["unforced"], review["guess"]["cell"]) == (1, [0, 2])
    assert review["guess"]["colouring"][0][:3] == ["safe", "safe", "mine"]
    assert ada.get(f"/api/sweeper/plays/{play['id']}/guesses?back=1")["guess"] is None


def test_a_guess_that_was_taken_back_is_still_a_guess(server):
    ada = server.player()
    for way_back in ("undo", "restart"):
        play = act(ada, start(ada, "sweeper 1\nboard\nx 1! 0 0"), "paint 0 0 safe", way_back)
        review = ada.get(f"/api/sweeper/plays/{play['id']}/guesses")
        assert (review["moves"], review["unforced"], review["guess"]["taken_back"]) == (1, 1, True)
        assert [clue["at"] for clue in review["guess"]["clues"]] == [[0, 1]]


def test_a_batch_passes_over_what_is_illegal_and_is_made_once(server):
    ada = server.player()
    batch = ["chord 1 0", "exclude 1 1 safe", "paint 1 1 safe", "chord 1 0", "paint 2 0 safe"]
    batch += ["nonsense", "undo", "chord 1 0"]
    whole = act(ada, start(ada), *batch)
    assert (whole["version"], whole["moves_made"]) == (4, 2)
    for made in range(len(batch) + 1):  # the server stopped there, or only its reply was lost
        play = start(ada)
        act(ada, play, *batch[:made])
        assert act(ada, play, *batch) == whole | {"id": play["id"]}
    assert act(ada, play, "paint 2 2 safe", status=409)["play"]["version"] == 4
    act(ada, play | {"version": 5}, "undo", status=409)


def test_a_loss_shows_the_mines_the_wrong_flag_and_the_clue(server):
    ada = server.player()
    play = start(ada)
    path = f"/api/sweeper/plays/{play['id']}/loss"
    ada.get(path, status=409)
    act(ada, play, "exclude 2 0 safe", "chord 1 0")
    loss = ada.get(path)
    assert (loss["cell"], loss["wrong_marks"], loss["forced"]) == ([1, 1], [[2, 0]], True)
    assert loss["solution"][1] == ["safe", "mine", "safe"]
    assert loss["clues"][0]["at"][0] == 0


def test_unfinished_games_are_listed_latest_first(server):
    ada = server.player()
    first, second, lost, won, given_up, _untouched = (start(ada) for _ in range(6))
    act(ada, second, "exclude 1 1 safe")
    act(ada, first, "paint 2 0 safe")
    act(ada, lost, "paint 1 1 safe")
    act(ada, won, *(f"paint 2 {column} safe" for column in range(3)))
    act(ada, given_up, "paint 2 0 safe")
    ada.post(f"/api/plays/{given_up['id']}/abandon", status=204)
    act(ada, ada.post("/api/sweeper/lessons/mines/1"), "exclude 1 1 safe")
    listed = ada.get("/api/sweeper/plays")["plays"]
    assert [(p["id"], p["remaining"]) for p in listed] == [(first["id"], 2), (second["id"], 3)]
    assert server.player("Bob").get("/api/sweeper/plays")["plays"] == []


def test_a_free_board_has_the_hard_steps_and_difficulty_asked_for(server):
    ada = server.player()
    wanted = {"width": 9, "height": 9, "mines": 16, "tier": "pairs"}
    play = ada.post("/api/sweeper/boards", wanted | {"hard_steps": 4, "difficulty": 60})
    assert play["view"]["title"].endswith("4 hard steps · difficulty about 60")
    grade = sweeper.grade(sweeper.parse(ada.get(f"/api/sweeper/plays/{play['id']}/code")["code"]))
    assert sum(step.tier != "basic" for step in grade.steps["pairs"]) >= 4
    assert 51 <= grade.difficulty <= 69


def test_plays_are_their_players_alone(server):
    ada, bob = server.player(), server.player("Bob")
    own = f"/api/sweeper/plays/{ada.post('/api/sweeper/lessons/count/1')['id']}"
    for path in (own, f"{own}/code", f"{own}/guesses", f"{own}/loss"):
        bob.get(path, status=404)
        server.anyone.get(path, status=401)
    bob.post(f"{own}/hint", {}, 404)
    bob.post(f"{own}/actions", {"version": 0, "actions": []}, 404)
    catabot = ada.post("/api/plays", {"game": "catabot", "source": "campaign", "level": 1})
    ada.get(f"/api/sweeper/plays/{catabot['id']}/code", status=404)
    ada.get(f"/api/sweeper/proofs/{catabot['id']}", status=404)
    for lesson in ("knight/1", "count/0", "count/3"):
        ada.post(f"/api/sweeper/lessons/{lesson}", status=404)


def test_a_scored_game_says_the_same_whatever_is_hidden(server, monkeypatch):
    """Every reply that a player can get is compared between two boards that look alike."""
    heard = []
    for day, text in zip(("2001-01-01", "2001-01-08"), TWINS, strict=True):
        monkeypatch.setattr("playproof.server.sweeper.daily.today", lambda day=day: day)
        set_daily(server, text, day)
        ada = server.player()
        play = ada.post("/api/sweeper/daily")
        del play["seconds"]
        ours, all_plays = f"/api/sweeper/plays/{play['id']}", f"/api/plays/{play['id']}"
        asked = [("GET", f"{ours}{tail}", None) for tail in ("", "/code", "/guesses", "/loss")]
        asked += [("GET", f"{all_plays}{tail}", None) for tail in ("", "/proof")]
        asked += [("GET", f"/api/sweeper/proofs/{play['id']}", None)]
        asked += [("POST", f"{ours}/hint", {"stage": stage}) for stage in (1, 2, 3)]
        asked += [("POST", f"{all_plays}/{verb}", {"piece": 0}) for verb in ("hint", "hide")]
        replies = [play]
        for text in ("exclude 0 2 blue", "exclude 0 3 red", "paint 0 1 blue"):
            replies.append(move(ada, play, text))
            replies += [ada.send(*request)[:2] for request in asked]
        assert replies[-len(asked) - 1]["view"]["outcome"] == "lost"
        ada.get(f"{ours}/code", status=403)
        ada.get(f"{ours}/guesses", status=403)
        said = json.dumps(replies).replace(f'"id": {play["id"]},', "")
        heard.append(said)
    assert heard[0] == heard[1]


def test_the_daily_board_is_played_once_and_ranked(api):
    set_daily(api, CORNER)
    clean, hinted, mistaken = (api.player(name) for name in ("Clean", "Hinted", "Mistaken"))
    assert not clean.get("/api/sweeper/daily")["started"]
    for player in (mistaken, hinted, clean):
        play = player.post("/api/sweeper/daily")
        move(player, play, "paint 1 1 safe" if player is mistaken else "exclude 2 0 safe")
        player.post(f"/api/plays/{play['id']}/reset")
        if player is hinted:
            hint(player, play, 1)
        player.post(f"/api/plays/{play['id']}/abandon", status=204)
        assert player.post("/api/sweeper/daily")["id"] == play["id"]
        for column in range(3):
            won = move(player, play, f"paint 2 {column} safe")
        player.post(f"/api/plays/{play['id']}/undo", status=422)
        assert player.get(f"/api/sweeper/plays/{play['id']}/code")["code"].startswith("sw1-")
    about = clean.get("/api/sweeper/daily")
    assert (about["started"], about["streak"]) == (True, 1)
    rows = clean.get(f"/api/leaderboards/{about['board']}")["rows"]
    assert [(row["name"], row["stars"]) for row in rows] == [
        ("Clean", 3),
        ("Hinted", 2),
        ("Mistaken", 1),
    ]
    assert rows[0]["steps"] == won["result"]["best"] > 0


def test_everyone_gets_the_same_daily_board(server):
    first, second = (server.player().post("/api/sweeper/daily") for _ in range(2))
    assert first["view"] == second["view"]
    assert first["view"]["scored"]


def test_every_weekday_has_a_board():
    for recipe in WEEK:
        board = sweeper.parse(boards.generated(recipe)["setup"]["text"])
        assert recipe.tier in sweeper.grade(board).tiers


def test_the_owner_sets_the_daily_recipes(api, monkeypatch):
    ada, monday = api.player(), "/api/sweeper/recipes/0"
    small = {"width": 5, "height": 4, "colours": 2}
    too_small = {"width": 3, "height": 3, "colours": 2, "tier": "complete"}
    ada.get("/api/sweeper/recipes", status=403)
    ada.post(monday, small, 403)
    ada.delete(monday, status=403)
    api.owner.post("/api/sweeper/recipes/7", small, 422)
    assert "6x6 or more" in api.owner.post(monday, too_small, 422)["detail"]
    api.owner.post(monday, small | {"width": 6})
    week = api.owner.post(monday, small)["week"]
    assert [day["custom"] for day in week] == [True] + 6 * [False]

    monkeypatch.setattr("playproof.server.sweeper.daily.today", lambda: "2001-01-01")
    title = ada.get("/api/sweeper/daily")["title"]
    assert title == ada.post("/api/sweeper/daily")["view"]["title"] == "5×4 · 2 colours · basic"
    assert api.owner.delete(monday, status=200)["week"][0]["title"] == WEEK[0].title()
    assert ada.get("/api/sweeper/daily")["title"] == title  # the board in play stays


def test_a_recipe_that_fails_on_its_day_gives_way_to_the_usual_one(server, monkeypatch):
    server.owner.post("/api/sweeper/recipes/0", {"width": 5, "height": 4, "colours": 2})
    run = server.site.pool.run

    async def failing(function, recipe, **options):
        if recipe != WEEK[0]:
            raise LimitReached("no such board was found")
        return await run(function, recipe, **options)

    monkeypatch.setattr(server.site.pool, "run", failing)
    monkeypatch.setattr("playproof.server.sweeper.daily.today", lambda: "2001-01-15")
    assert server.player().post("/api/sweeper/daily")["view"]["title"] == WEEK[0].title()
