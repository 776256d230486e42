"""Problems that the machine cannot finish: the pool, proposals, shared tricks and credit."""

import json
from pathlib import Path

import pytest
from sqlalchemy import delete, func, select

from playproof import catabot
from playproof.base.budget import Budget
from playproof.catabot import pools
from playproof.proof.certificate import Certificate
from playproof.server.catabot import rounds
from playproof.server.catabot.work import opening
from playproof.server.catabot.work.pools import Standing
from playproof.server.catabot.work.problems import Upload
from playproof.store import derived
from playproof.store.outcome import POOL, STANDING, Backlog, UnpooledPlay
from playproof.store.schema.catabot import jobs
from playproof.store.schema.plays import levels
from playproof.verify import verify
from tests.server.fixtures import serving
from tests.server.playing import CROWD, SQUARE, act, make, pigeons, upload, win, winning_moves

DATA = Path(__file__).parents[1] / "catabot" / "data"


@pytest.fixture(autouse=True)
def _short_rounds(monkeypatch):
    monkeypatch.setattr(rounds, "PAUSE_SECONDS", 0.01)
    monkeypatch.setattr(rounds, "SEARCH_SECONDS", (0.1, 0.1))


def fate(player, play):
    return player.get(f"/api/plays/{play['id']}/fate")


def test_scripts_play_most_of_a_proof_and_the_search_ends_it_after_a_restart(tmp_path, monkeypatch):
    url, text = str(tmp_path / "test.db"), (DATA / "moufang.txt").read_text()
    moves = json.loads((DATA / "moufang.moves.json").read_text())
    moves = moves[: len(moves) * 85 // 100]
    with serving(url) as api:
        problem = upload(api, text, "infix", seconds=1, prover="builtin")
        assert (problem["status"], problem["method"]) == ("open", "open")
        first, second, idle = (api.player(name) for name in ("Script 1", "Script 2", "Idle"))
        lent = idle.post("/api/plays", CROWD)
        assert "secret-name" not in json.dumps(lent)

        def play_whole(player, moves):
            return make(player, act(player, player.post("/api/plays", CROWD), "whole"), moves)

        early = play_whole(first, moves[:5])
        assert api.settled(problem["id"])["status"] == "open"
        assert fate(first, early)["state"] == "waiting"
        monkeypatch.setattr(rounds, "PAUSE_SECONDS", 600)
        late = play_whole(second, moves)
        assert not late["view"]["won"]
        with api.site.database.transaction() as connection:
            connection.execute(delete(jobs))  # as if the server died before it could ask

    monkeypatch.setattr(rounds, "PAUSE_SECONDS", 0.01)
    monkeypatch.setattr(rounds, "SEARCH_SECONDS", (60, 60))
    with serving(url) as api:
        first, second, idle = (api.caller(each.token) for each in (first, second, idle))
        done, path = api.settled(problem["id"]), f"/api/problems/{problem['id']}"
        assert (done["status"], done["standing"]["share_closed"]) == ("proved", 1)
        assert done["standing"]["alone"] is False
        assert done["steps"]["players"] > done["steps"]["machine"] > 0
        certificate = Certificate.parse(
            json.dumps(api.owner.get(f"{path}/proof?format=certificate"))
        )
        assert verify(certificate, against=DATA / "moufang.txt").valid
        assert r"\begin{document}" in api.owner.get(f"{path}/proof?format=latex")

        credit = {
            each["name"]: each["steps"] for each in api.owner.get(f"{path}/credit")["players"]
        }
        assert sum(credit.values()) == done["steps"]["players"]
        assert "Idle" not in credit
        assert fate(second, late) == {
            "state": "used",
            "steps": credit["Script 2"],
            "proposed": False,
        }
        assert fate(first, early)["steps"] == credit.get("Script 1", 0)
        assert fate(idle, lent)["state"] == "unused"
        assert [each.get("/api/catabot")["crowd"]["proofs"] for each in (second, idle)] == [1, 0]
        idle.post("/api/plays", CROWD, 204)
        act(idle, lent, "whole", 409)


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)  # SQLite is tried above
def test_a_hard_problem_always_has_levels_and_takes_proposals_and_tricks(api):
    problem = upload(api, pigeons(12), seconds=1)
    id, path = problem["id"], f"/api/problems/{problem['id']}"
    ada, bo = api.player("Ada"), api.player("Bo")
    play = ada.post("/api/plays", CROWD)
    assert (play["open"], play["formulas"], play["shows_proof"]) == (True, None, False)

    assert "no block of kind 999" in act(ada, play, "proposals", 422, cases=999)["detail"]
    assert "either" in act(ada, play, "proposals", 422)["detail"]
    given = max(play["view"]["catabots"], key=len)
    assert "known already" in act(ada, play, "proposals", 422, lemma=given)["detail"]
    act(ada, play, "proposals", 204, lemma=given[:1] if len(given) > 1 else [-given[0]])
    assert api.settled(id)["standing"]["searches"] == 2

    # The trick is saved without being played out, since then its catabots would be known.
    offered = [bo.post("/api/plays", CROWD) for _ in range(8)]
    play = max(offered, key=lambda each: each["par"])
    moves, game = winning_moves(play), catabot.game_of(catabot.Cnf.of(play["view"]["catabots"]))
    rule = catabot.DerivedRule.record("rule", game, game.start(), moves)
    pieces = dict.fromkeys(piece for move in moves for piece in game.pattern(move)[1])
    example = {"before": play["view"], "after": play["view"]}
    example["pieces"] = [piece for piece in pieces if piece < len(play["view"]["catabots"])]
    with api.site.database.transaction() as connection:
        saved = derived.add(connection, 2, "a private name", rule.to_json(), example).id
    ada_play = ada.post("/api/plays", CROWD)
    use = {"rule": saved, "pieces": example["pieces"], "version": 0}
    act(ada, ada_play, "use", 404, **use)
    assert act(bo, play, "use", **use)["view"]["won"]
    after = api.settled(id)
    assert after["standing"]["share_closed"] > problem["standing"]["share_closed"]
    bo.delete(f"/api/rules/{saved}")
    assert [each["name"] for each in ada.get("/api/rules")["shared"]] == [f"Crowd trick {saved}"]
    assert "takes" in act(ada, ada_play, "use", 422, **{**use, "pieces": []})["detail"]

    api.owner.post(f"{path}/finish")
    assert bo.post("/api/plays", CROWD)["view"]["moves"]  # even before new levels are drawn
    after = api.settled(id)
    assert (after["status"], after["by_players"]) == ("open", 1)
    assert after["levels"] > after["solved"] > 1
    with api.site.database.connect() as connection:
        idle = select(func.count()).where(levels.c.withdrawn, levels.c.best_by.is_(None))
        assert connection.scalar(idle) <= after["plays"]


def gathered(work, *plays):
    """One round for these logs of actions, each a play of the whole problem."""
    backlog = Backlog([UnpooledPlay(n, "whole", *each) for n, each in enumerate(plays, 1)], [], {})
    source = Upload("a", "", {}, "dimacs", "resolution", "auto", 1)
    done = opening.gather(source, json.dumps(work.to_json()), Standing(), backlog)
    documents = done.outcome.documents
    return done, catabot.load_open_problem(json.loads(documents[POOL])), documents[STANDING]


@pytest.fixture(scope="module")
def pigeon_work():
    work = catabot.open_problem(catabot.parse_problem(pigeons(4)))
    work.draw_levels(Budget(60))
    return work


def test_moves_that_were_taken_back_reach_the_pool_once(pigeon_work):
    one, two, three = pigeon_work.game.moves(pigeon_work.game.start())[:3]
    log = [("move", one), ("undo", ""), ("move", two), ("hide", "0"), ("reset", ""), ("redo", "")]
    log += [("undo", ""), ("move", three), ("reset", "")]
    done, work, standing = gathered(pigeon_work, (log, 0))
    assert (work.pool_size, done.pooled, Standing.parse(standing).has_news) == (3, {1: 9}, True)
    assert gathered(pigeon_work, (log, 3))[1].pool_size == 1
    assert not Standing.parse(gathered(work, (log, 0))[2]).has_news


def test_a_thousand_worthless_plays_keep_to_the_pools_limit(pigeon_work, monkeypatch):
    monkeypatch.setattr(pools, "MAX_CLAUSES", 10)
    monkeypatch.setattr(opening, "_GATHERING_SECONDS", 600)
    moves = pigeon_work.game.moves(pigeon_work.game.start())
    plays = [([("move", moves[n % len(moves)])], 0) for n in range(1000)]
    restless = [each for move in moves for each in (("move", move), ("undo", ""))] * 2
    done, work, _ = gathered(pigeon_work, *plays, (restless, 0))
    assert (work.pool_size, len(done.pooled), done.useful_rules) == (10, 1001, set())
    assert done.unfinished
    assert done.pooled[1001] < len(restless)


def test_a_player_is_told_only_of_a_play_that_the_proof_uses(api):
    problem, (ada, bo) = upload(api, SQUARE), (api.player(), api.player())
    first, second = ada.post("/api/plays", CROWD), bo.post("/api/plays", CROWD)
    act(ada, first, "proposals", 409, cases=1)
    length = win(ada, first)["result"]["length"]
    win(bo, second)
    assert api.settled(problem["id"])["status"] == "proved"
    assert [fate(ada, first)["steps"], fate(bo, second)["state"]] == [length, "unused"]
    assert [each.get("/api/catabot")["crowd"]["steps"] for each in (ada, bo)] == [length, 0]

    problem = upload(api, pigeons(4))
    assert fate(ada, win(ada, ada.post("/api/plays", CROWD)))["state"] == "waiting"
    stuck = bo.post("/api/plays", CROWD)
    api.owner.delete(f"/api/problems/{problem['id']}")
    gone = act(bo, stuck, "moves", 404, move=winning_moves(stuck)[0])
    assert gone["detail"] == "this has just been deleted"
    bo.post("/api/plays", {**CROWD, "resume": True}, 204)
