"""From an upload, through players' moves, to a checked proof."""

import json

import pytest
from sqlalchemy import update

from playproof import catabot
from playproof.proof.certificate import Certificate
from playproof.server.catabot.work import problems as work
from playproof.server.catabot.work.levels import crowd_row
from playproof.store.schema.plays import levels
from playproof.verify import verify
from tests.server.playing import (
    CROWD,
    SQUARE,
    act,
    check_lrat,
    make,
    pigeons,
    upload,
    win,
    win_all,
    winning_moves,
)

PETS = """
fof(cats, axiom, ![X]: (cat(X) => purrs(X))).
fof(mothers, axiom, ![X]: (cat(X) => cat(mother(X)))).
fof(tom, axiom, cat(tom) & mother(tom) = tabitha).
fof(goal, conjecture, purrs(tabitha)).
"""


def test_players_prove_an_uploaded_problem(api, tmp_path):
    text, ada, bo = pigeons(4), api.player("Ada"), api.player("Bo")
    ada.post("/api/plays", CROWD, 204)
    problem = upload(api, text)
    path = f"/api/problems/{problem['id']}"
    assert (problem["status"], problem["solved"], problem["method"]) == ("open", 0, "cases")
    assert "status is open" in api.owner.get(f"{path}/proof?format=lrat", status=409)["detail"]

    win(bo, bo.post("/api/plays", CROWD))
    assert api.settled(problem["id"])["status"] == "open"
    assert len(win_all(ada)) == problem["levels"] - 1 > 0

    proved = api.settled(problem["id"])
    assert (proved["status"], proved["by_machine"], proved["players"]) == ("proved", 0, 2)
    assert check_lrat(text, api.owner.get(f"{path}/proof?format=lrat")) == proved["length"]
    (tmp_path / "original.cnf").write_text(api.owner.get(f"{path}/source"))
    certificate = Certificate.parse(json.dumps(api.owner.get(f"{path}/proof?format=certificate")))
    assert verify(certificate, against=tmp_path / "original.cnf")[:2] == (True, proved["detail"])
    graph = api.owner.get(f"{path}/proof?format=graph")
    assert len(graph["edges"]) == 2 * proved["length"]
    assert {each["player"] for each in api.owner.get(f"{path}/levels")["levels"]} == {"Ada", "Bo"}

    api.owner.delete(path)
    api.owner.get(path, status=404)
    assert api.owner.get("/api/problems") == {"problems": []}


def test_the_shortest_play_is_kept_and_the_proof_follows_it(api):
    problem = upload(api, SQUARE)["id"]
    path = f"/api/problems/{problem}"
    players = [api.player(name) for name in ("Long", "Short", "Late")]
    plays = [player.post("/api/plays", CROWD) for player in players]
    number = {frozenset(each): n for n, each in enumerate(plays[0]["view"]["catabots"])}
    a, b, c, d = (number[frozenset(each)] for each in ((1, 2), (-1, 2), (1, -2), (-1, -2)))
    long = [f"mate {a} {b} 1", f"mate 4 {c} 2", f"mate 5 {d} 1", "mate 4 6 2"]
    short = [f"mate {a} {b} 1", f"mate {a} {d} 1", f"mate {c} {d} 1", "mate 4 6 2"]
    lengths = []
    for player, play, moves in zip(players, plays, (long, short, long), strict=True):
        make(player, play, moves)
        api.settled(problem)
        lengths.append(check_lrat(SQUARE, api.owner.get(f"{path}/proof?format=lrat")))
    assert lengths == [4, 3, 3]

    players[1].delete("/api/me")
    [level] = api.owner.get(f"{path}/levels")["levels"]
    assert (level["length"], level["by"], level["player"]) == (3, "players", None)


def test_levels_go_out_by_skill_and_again_when_abandoned(api):
    problem = upload(api, pigeons(4), method="lemmas")
    pars = sorted(
        x["par"] for x in api.owner.get(f"/api/problems/{problem['id']}/levels")["levels"]
    )
    novice, expert = api.player(), api.player()
    first = novice.post("/api/plays", CROWD)
    assert abs(first["par"] - 3) == min(abs(par - 3) for par in pars)
    assert novice.post("/api/plays", {**CROWD, "resume": True})["id"] == first["id"]
    act(novice, first, "abandon", 204)
    assert novice.get("/api/me")["skill"] < 3
    assert expert.post("/api/plays", CROWD)["view"] == first["view"]

    body = {"game": "catabot", "source": "campaign", "level": 50}
    win(expert, expert.post("/api/plays", body))
    assert expert.post("/api/plays", CROWD)["par"] > first["par"]

    # Every level is lent once before any is lent twice, and none is withheld.
    out = [novice.post("/api/plays", CROWD)["view"] for _ in range(problem["levels"] - 2)]
    assert len({json.dumps(view) for view in [*out, first["view"]]}) == problem["levels"] - 1
    novice.post("/api/plays", CROWD)
    with api.site.database.transaction() as connection:
        connection.execute(update(levels).where(levels.c.par == pars[-1]).values(out_until=1))
    assert api.player().post("/api/plays", CROWD)["par"] == pars[-1]
    novice.post("/api/plays", {**CROWD, "kind": "deduction"}, 204)


def test_the_machine_finishes_only_when_asked_and_is_named_for_it(api):
    problem, player = upload(api, pigeons(4)), api.player()
    path = f"/api/problems/{problem['id']}"
    play = player.post("/api/plays", CROWD)
    act(player, play, "hint", grade=2)
    make(player, play, winning_moves(play))
    assert api.settled(problem["id"])["solved"] == 1
    api.owner.post(f"{path}/finish")
    done = api.settled(problem["id"])
    assert (done["status"], done["by_players"], done["hinted"]) == ("proved", 1, 1)
    assert done["by_machine"] == problem["levels"] - 1
    listed = api.owner.get(f"{path}/levels")["levels"]
    assert [each["share"] for each in listed if each["by"] == "players"] == [
        done["steps"]["players"]
    ]
    joining = done["length"] - sum(each["share"] for each in listed)
    assert 0 < joining < done["steps"]["machine"] < done["length"]
    check_lrat(pigeons(4), api.owner.get(f"{path}/proof?format=lrat"))
    player.post("/api/plays", CROWD, 204)


def test_formulas_are_proved_in_each_game_and_players_see_no_name(api):
    player = api.player()
    for game in ("resolution", "deduction", "intuitionistic"):
        problem = upload(api, PETS, "tptp", game=game)
        plays = win_all(player)
        seen = json.dumps([plays, player.get("/api/catabot")])
        assert not any(word in seen for word in ("secret-name", "purrs", "mother", "tabitha"))
        player.get(f"/api/plays/{plays[0]['id']}/proof", status=403)
        done = api.settled(problem["id"])
        assert (done["status"], done["steps"]) == (
            "proved",
            {"players": done["length"], "machine": 0},
        )
        path = f"/api/problems/{problem['id']}/proof"
        assert "purrs(tabitha)" in api.owner.get(path)
        assert "only certificate" in api.owner.get(f"{path}?format=lrat", status=409)["detail"]
        if game == "resolution":
            reserve = [each for each in plays[0]["view"]["catabots"] if each["reserve"]]
            assert reserve
            assert not any(each["blocks"] for each in reserve)


def test_problems_that_need_no_player(api):
    satisfiable = upload(api, "p cnf 2 2\n1 2 0\n-1 0\n")
    assert satisfiable["status"] == "satisfiable"
    assert api.owner.get(f"/api/problems/{satisfiable['id']}/proof?format=model") == [-1, 2]
    api.owner.post(f"/api/problems/{satisfiable['id']}/finish", status=409)
    assert upload(api, "p cnf 1 2\n1 0\n0\n")["status"] == "proved"
    assert upload(api, "p\n|- p", "infix", game="deduction")["status"] == "proved"
    malformed = upload(api, "p cnf 1 1\n1 x 0\n", name="typo.cnf")
    assert malformed["status"] == "failed"
    assert malformed["detail"].startswith("typo.cnf:2:3: error:")
    assert upload(api, "\ufeffp\tcnf 1 1\r\n\r\n1\xa00 \r\n")["status"] == "satisfiable"
    assert upload(api, "", "tptp")["status"] == "failed"
    api.player().post("/api/plays", CROWD, 204)


def test_a_first_order_level_that_offers_many_moves_waits_for_skilled_players():
    def difficulty(cats):
        facts = "; ".join(f"Cat(c{number})" for number in range(cats))
        game = catabot.game_of(catabot.parse_problem(f"{facts}; forall x. ~Cat(x)"))
        return crowd_row(catabot.Level("cats", game.kind, game.setup(), par=1), 1)["difficulty"]

    assert (difficulty(3), difficulty(30)) == (1, 19)


def test_an_include_reads_only_what_came_with_the_upload(sqlite_api, tmp_path):
    local = tmp_path / "local.ax"
    local.write_text("fof(on_the_server, axiom, $false).")
    for path in (local, f"{'../' * 9}{local}"):
        for includes in ({}, {"other.ax": "fof(a, axiom, p)."}):
            problem = upload(sqlite_api, f"include('{path}').", "tptp", includes=includes)
            assert problem["status"] == "failed"
            assert "playproof-" not in problem["detail"]  # the server's folder for includes
            assert "on_the_server" not in problem["detail"]

    text = "include('Axioms/A.ax'). fof(goal, conjecture, p)."
    for name in ("A.ax", "Axioms/A.ax", f"{tmp_path}/A.ax"):
        problem = upload(sqlite_api, text, "tptp", includes={name: "fof(a, axiom, p)."})
        assert problem["status"] == "open"
    assert not (tmp_path / "A.ax").exists()
    broken = upload(sqlite_api, text, "tptp", includes={"A.ax": "fof(a, axiom, )."})
    assert broken["detail"].startswith("A.ax:1:15: error:")


def test_a_proof_of_another_problem_is_not_accepted():
    original = work.Upload("a", SQUARE, {}, "dimacs", "resolution", "auto", 10)
    split = work.split(original)
    plays = {level["name"]: level["solution"] for level in split.levels}
    assert work.assemble(original, split.documents["split"], plays).status == "proved"
    other = original._replace(text=SQUARE.replace("-1 -2", "-1 2"))
    with pytest.raises(work.PlayproofError, match="another problem"):
        work.assemble(other, split.documents["split"], plays)


def test_real_satlib_and_tptp_files(sqlite_api, shared):
    api, folder, player = sqlite_api, shared / "data" / "catabot", sqlite_api.player()
    for name in ("aim-50-1_6-no-1", "jnh2"):
        text = (folder / "dimacs" / f"{name}.cnf").read_text()
        problem = upload(api, text)["id"]
        win_all(player)
        assert api.settled(problem)["status"] == "proved"
        check_lrat(text, api.owner.get(f"/api/problems/{problem}/proof?format=lrat"))
    assert upload(api, (folder / "dimacs/uf20-01.cnf").read_text())["status"] == "satisfiable"

    axioms = {file.name: file.read_text() for file in (folder / "tptp" / "Axioms").iterdir()}
    expected = {"PUZ001+1": "proved", "BOO006-1": "proved", "PUZ001-3": "satisfiable"}
    for name, status in expected.items():
        problem = upload(api, (folder / "tptp" / f"{name}.p").read_text(), "tptp", includes=axioms)
        win_all(player)
        assert api.settled(problem["id"])["status"] == status
