"""From an upload, through players' moves, to a checked proof."""

from tests.server.playing import check_lrat, pigeons, upload, win_all


def test_players_prove_an_uploaded_problem(api):
    problem = upload(api, pigeons(3))
    assert problem["status"] == "open"
    assert len(win_all(api.player())) == problem["levels"] > 1
    path = f"/api/problems/{problem['id']}"
    proved = api.owner.get(path)
    assert proved["status"] == "proved"
    assert check_lrat(pigeons(3), api.owner.get(f"{path}/proof?format=lrat")) == proved["length"]
    assert api.anyone.get("/openapi.json")["paths"]
