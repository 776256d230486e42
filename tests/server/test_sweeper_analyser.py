"""The analyser's routes, and the bridge to the catabots and back."""

from base64 import b64encode

import pytest

from playproof import catabot, sweeper
from playproof.logic.cnf import Cnf
from playproof.verify import Certificate, verify
from tests.server.fixtures import serving

RING = "x x 4 x x / x F x D 4 / 4 x x C B / A x 7 x x / 2 E x x x"
# One clue shows the first mine, and the next step compares two clues that need it.
AFTER_A_FLAG = "sweeper 1\nboard\nx x n n\n.! n! n! .!\ncolumn 0: count mine 1"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(str(tmp_path_factory.mktemp("sweeper") / "test.db")) as running:
        yield running


def analyse(server, text):
    return server.anyone.post("/api/sweeper/analysis", {"text": text})


def certificate(server, **body):
    reply = server.anyone.post("/api/sweeper/certificates", body)
    return Certificate.make(reply["kind"], reply["problem"], reply["evidence"])


def test_forced_cells_come_with_their_tier(server):
    report = analyse(server, RING)
    letters = {(row, column): letter for row, column, letter in report["letters"]}
    found = {letters[*cell["at"]]: (*cell["left"], *cell["tiers"]) for cell in report["cells"]}
    assert found == {
        **dict.fromkeys("ACD", ("mine", "rounding")),
        **dict.fromkeys("BEF", ("safe", "rounding")),
    }


def test_colours_have_odds_too(server):
    report = analyse(server, "sweeper 1\ncolours 3\nposition\n? r1 ?")
    odds = {colour: chance["exact"] for colour, chance in report["cells"][0]["odds"].items()}
    assert odds == {"red": "1/2", "blue": "1/4", "yellow": "1/4"}


def test_a_contradiction_names_the_clues_that_clash(server):
    report = analyse(server, "1 ? 0 . 1 ?")
    assert [clue["at"] for clue in report["clash"]] == [[0, 0], [0, 2]]
    assert "no solution" in verify(certificate(server, text="1 ? 0 . 1 ?")).claim
    server.anyone.post("/api/sweeper/reasons", {"text": "1 ? 0", "cell": [0, 1]}, 422)


@pytest.mark.parametrize(
    ("text", "words"),
    [("1 ? / ? %", "position:1:9: error"), ("? " * 101, "100 tiles a side"), ("", "error")],
)
def test_a_fault_in_the_text_is_an_answer(server, text, words):
    assert words in analyse(server, text)["fault"]
    assert "position:" not in analyse(server, text)["reason"]


def test_an_open_cell_has_two_solutions_and_a_certificate(server):
    body = {"text": "2 A C / x B 2", "cell": [0, 1]}
    why = server.anyone.post("/api/sweeper/reasons", body)
    assert sorted(rows[0][1] for rows in why["solutions"]) == ["mine", "safe"]
    assert "is not forced" in verify(certificate(server, **body)).claim
    for cell, words in (([0, 0], "already known"), ([5, 0], "off the board")):
        for path in ("/api/sweeper/reasons", "/api/sweeper/proofs"):
            assert words in server.player().post(path, {**body, "cell": cell}, 422)["detail"]


def test_files_open_in_any_format_and_encoding(server):
    def opened(name, content, status=200):
        body = {"name": name, "content": b64encode(content).decode()}
        return server.anyone.post("/api/sweeper/files", body, status)

    board = sweeper.Board.classic(4, 3, [(1, 0), (2, 3)])
    text = opened("a.mbf", sweeper.dumps(board, to="mbf"))["text"]
    assert sweeper.parse(text) == board
    assert analyse(server, text)["playable"]
    text = opened("b.csv", "2;A;C\r\nX;B;2\r\n".encode("utf-16"))["text"]
    assert sweeper.parse(text) == sweeper.parse("2 ? ? / x ? 2")
    assert opened("c.txt", b"1 2\n3", 422)["detail"].startswith("c.txt:2:")
    server.anyone.post("/api/sweeper/files", {"name": "d", "content": "é"}, 422)


def test_a_won_catabot_level_comes_back_as_the_certificate(server, tmp_path):
    ada = server.player()
    play = ada.post("/api/sweeper/proofs", {"text": RING, "cell": [3, 0]})
    path = f"/api/sweeper/proofs/{play['id']}"
    waiting = ada.get(path)
    assert (waiting["claim"], waiting["proof"]) == ("(3,0) is a mine", None)
    server.player("Bob").get(path, status=404)

    level = Cnf(tuple(map(tuple, play["view"]["catabots"])))
    for move in catabot.solve(level).proof.moves():
        ada.post(f"/api/plays/{play['id']}/moves", {"move": move})
    (tmp_path / "ring.txt").write_text(RING)
    proof = ada.get(path)["proof"]
    verdict = verify(Certificate.parse(proof["certificate"]), against=tmp_path / "ring.txt")
    assert verdict.valid
    assert "(3,0) is a mine" in verdict.claim == proof["verdict"]


def test_a_hints_proof_is_about_the_position_that_the_player_sees(server, tmp_path):
    ada = server.player()
    play = ada.post("/api/sweeper/imports", {"text": AFTER_A_FLAG})
    path = f"/api/sweeper/plays/{play['id']}/hint"
    while not (hint := ada.post(path, {"stage": 3})["hint"])["deduction"]:
        assert hint["moves"] == ["paint 0 0 mine"]
        ada.post(f"/api/plays/{play['id']}/moves", {"move": hint["moves"][0]})
    assert hint["exclusions"] == [[0, 0, ["safe"]]]
    play = ada.post("/api/sweeper/proofs", hint["deduction"])
    for move in catabot.solve(Cnf(tuple(map(tuple, play["view"]["catabots"])))).proof.moves():
        ada.post(f"/api/plays/{play['id']}/moves", {"move": move})
    shown = ada.get(f"/api/sweeper/proofs/{play['id']}")
    assert sweeper.parse(shown["position"]) == sweeper.parse(AFTER_A_FLAG).position()
    (tmp_path / "seen.txt").write_text(shown["position"])
    made = Certificate.parse(shown["proof"]["certificate"])
    assert verify(made, against=tmp_path / "seen.txt").valid


def test_a_bare_layout_takes_a_first_click(server):
    def clicked(text, cell, status=200):
        return server.anyone.post("/api/sweeper/first-clicks", {"text": text, "cell": cell}, status)

    assert analyse(server, "4x1:u8")["needs_first_click"]
    assert "is a mine" in clicked("4x1:u8", [0, 0], 422)["detail"]
    assert "off the board" in clicked("4x1:u8", [1, 0], 422)["detail"]
    begun = clicked("4x1:u8", [0, 3])["text"]
    assert not analyse(server, begun)["needs_first_click"]
    for text in (begun, RING):
        assert "only a bare layout" in clicked(text, [0, 1], 422)["detail"]


def test_only_a_forced_cell_becomes_a_level(server):
    body = {"text": "2 A C / x B 2", "cell": [0, 1]}
    assert "not forced" in server.player().post("/api/sweeper/proofs", body, 422)["detail"]
    server.anyone.post("/api/sweeper/proofs", body, 401)
