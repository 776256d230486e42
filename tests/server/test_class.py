"""What a whole class does to the server at once."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import event

from playproof import catabot
from playproof.server.catabot import background, playing
from playproof.store import jobs as job_rows
from playproof.store import levels, problems
from playproof.store.database import StorageError
from tests.server.fixtures import serving
from tests.server.playing import act, campaign, make, pigeons, upload


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(str(tmp_path_factory.mktemp("class") / "test.db")) as running:
        yield running


@pytest.fixture
def jobs(server, monkeypatch):
    """The names of the functions that workers are given."""
    names, run = [], server.site.pool.run

    def recorded(function, *args, **options):
        names.append(function.__name__)
        return run(function, *args, **options)

    monkeypatch.setattr(server.site.pool, "run", recorded)
    return names


def test_an_impossible_board_is_refused_without_a_worker(server, jobs):
    wanted = {"width": 5, "height": 5, "mines": 5, "tier": "complete"}
    refusal = server.player().post("/api/sweeper/boards", wanted, 422)
    assert "complete" in refusal["detail"]
    assert (refusal["limit"], jobs) == (True, [])


def test_each_daily_level_and_each_hint_is_worked_out_once(server, jobs):
    def arrive(player):
        board = player.post("/api/sweeper/daily")
        player.post(f"/api/sweeper/plays/{board['id']}/hint", {"stage": 1})
        act(player, player.post("/api/plays", {"game": "catabot", "source": "daily"}), "hint")

    with ThreadPoolExecutor(12) as pool:
        list(pool.map(arrive, [server.player() for _ in range(12)]))
    assert sorted(jobs) == ["daily_level", "generated", "hint", "hint"]


@pytest.mark.parametrize("kind", ["propositional", "first-order", "deduction"])
def test_hints_lead_to_a_win_after_stray_moves_with_no_time_to_search(server, monkeypatch, kind):
    monkeypatch.setattr(playing, "_SHORTCUT_SECONDS", 1e-9)
    player, chance = server.player(), random.Random(1)
    play = campaign(player, min(19, len(catabot.campaign(kind))), kind)
    for _ in range(4):
        play = make(player, play, [chance.choice(play["view"]["moves"])])
    while not play["view"]["won"]:
        play = make(player, play, [act(player, play, "hint", grade=3)["move"]])
    assert play["result"]["stars"] >= 1


def test_finishing_a_problem_lets_other_writes_in_between(server, monkeypatch):
    monkeypatch.setattr(background, "_LEVELS_AT_ONCE", 2)
    problem, sizes = upload(server, pigeons(4), method="lemmas"), []

    def count(connection, cursor, statement, parameters, context, many):
        if statement.startswith("UPDATE levels") and "best_moves" in statement:
            sizes.append(len(parameters) if many else 1)

    event.listen(server.site.database.engine, "before_cursor_execute", count)
    server.owner.post(f"/api/problems/{problem['id']}/finish")
    assert server.settled(problem["id"])["status"] == "proved"
    event.remove(server.site.database.engine, "before_cursor_execute", count)
    assert (max(sizes), sum(sizes)) == (2, problem["levels"] - problem["solved"])


def test_levels_are_lent_only_once_all_are_stored_and_a_second_try_adds_none(api, monkeypatch):
    monkeypatch.setattr(background, "_LEVELS_AT_ONCE", 1)
    monkeypatch.setattr(job_rows, "HOLD_SECONDS", 1.0)
    stage, waiting = problems.stage_levels, []

    def fail_once(connection, job, rows):
        waiting.append(levels.waiting(connection))
        if len(waiting) == 2:
            raise StorageError("the database has gone away")
        stage(connection, job, rows)

    monkeypatch.setattr(problems, "stage_levels", fail_once)
    problem = upload(api, pigeons(3), method="lemmas")
    stored = api.owner.get(f"/api/problems/{problem['id']}/levels")["levels"]
    assert [level["number"] for level in stored] == list(range(1, len(stored) + 1))
    assert (len(waiting) > 2, set(waiting)) == (True, {0})
    assert api.player().get("/api/catabot")["crowd"]["waiting"] == len(stored)


@pytest.mark.parametrize("game", ["resolution", "deduction"])
def test_the_owner_is_warned_of_a_file_that_was_cut_off(server, game):
    problem = upload(server, "p cnf 2 4\n1 2 0\n-1 2 0\n", game=game, name="short")
    [warning] = problem["warnings"]
    assert (warning["severity"], warning["file"]) == ("warning", "short")
    assert "4" in warning["message"]
    assert "reading" not in problem["downloads"]


def test_the_owner_is_told_how_formulas_were_read(server):
    problem = upload(server, "p -> q, p |- q", "infix")
    assert (problem["read_as"], problem["warnings"]) == ("p → q, p ⊢ q", [])
