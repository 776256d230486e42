import csv
import gzip
import json
import secrets
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.pages.hands import Hands, assert_no_logic, button

WEATHER = "c var 1 rainfall\nc var 2 gale\np cnf 2 4\n1 2 0\n-1 2 0\n1 -2 0\n-1 -2 0\n"


@pytest.fixture(autouse=True)
def _no_problems(page_server, owner_token):
    """The server is shared, and these tests count on the crowd having only their own levels."""
    owner = page_server.caller(owner_token)
    for problem in owner.get("/api/problems")["problems"]:
        owner.delete(f"/api/problems/{problem['id']}")


def upload(page, name, text, includes=(), encoding="utf-8"):
    button(page, "Upload a problem").click()
    data = gzip.compress(text.encode(encoding))
    packed = {"name": f"{name}.gz", "mimeType": "", "buffer": data}
    page.get_by_label("File", exact=True).set_input_files(packed)
    expect(page.get_by_label("Problem, in")).to_have_value(text)
    if includes:
        page.get_by_label("The files that it includes").set_input_files(includes)
    button(page, "Upload").click()
    expect(page.get_by_role("heading", name=Path(name).stem, exact=True)).to_be_visible()


def download(page, label):
    with page.expect_download() as started:
        button(page, label).click()
    return started.value.path()


def figure(page, name):
    return page.locator(".figures div", has=page.get_by_text(name, exact=True)).locator("dd")


def test_an_upload_is_played_by_the_crowd_and_ends_as_a_verified_proof(
    open_page, audit, owner_token, cli, tmp_path
):
    desk = open_page("/owner", refusals=[401])
    desk.get_by_label("Token").fill("wrong")
    button(desk, "Sign in").click()
    expect(desk.get_by_role("alert")).to_contain_text("neither the owner’s token")
    audit(desk, "sign-in")
    desk.get_by_label("Token").fill(owner_token)
    button(desk, "Sign in").click()
    upload(desk, "storms.cnf", WEATHER)
    expect(figure(desk, "Levels won")).to_have_text("0 of 1")

    page, name = open_page("/catabot", phone=True), f"Chaser {secrets.token_hex(4)}"
    page.get_by_role("button", name="You:").tap()  # a made-up name may be another player's too
    page.get_by_label("Your name on leaderboards").fill(name)
    button(page, "Rename").tap()
    expect(page.get_by_role("heading", name=f"Hello, {name}")).to_be_visible()
    button(page, "Close").tap()
    hands = Hands(page, "tap").through(page.get_by_role("link", name="Crowd rescue").tap)
    skipped = hands.play["id"]
    assert hands.through(button(page, "Skip").tap).play["id"] != skipped
    assert_no_logic(page, "storms", "rainfall")
    hands.win()
    expect(button(page, "See your proof")).to_have_count(0)
    button(page, "Another").tap()
    expect(page.get_by_role("heading", name="Everyone is out")).to_be_visible()

    expect(desk.get_by_text("Verified against your file")).to_be_visible()
    expect(desk.get_by_text("Players: 1 level, 3 steps")).to_be_visible()
    expect(desk.get_by_text("The machine: 0 levels")).to_be_visible()
    expect(desk.get_by_label("Levels", exact=True)).to_contain_text(name)
    expect(desk.locator(".graph .node")).to_have_count(7)
    audit(desk, "proved")
    button(desk, "Text").click()
    expect(desk.get_by_label("The proof as text")).to_contain_text("rainfall")
    assert download(desk, "LRAT").read_text().count("\n") == 3
    (tmp_path / "storms.cnf").write_text(WEATHER)
    checked = cli("verify", download(desk, "Certificate"), "--against", "storms.cnf", "--json")
    assert checked.json["valid"]

    desk.get_by_role("link", name="Open play").click()
    button(desk, "Crowd: storms").click()
    expect(desk.get_by_text("as long in 1")).to_be_visible()
    expect(desk.locator(".chart > *")).to_have_count(3)
    audit(desk, "open-play")

    desk.get_by_role("link", name="Players").click()
    desk.get_by_label("Name, or a part of it").fill(name)
    button(desk, "Find").click()
    desk.once("dialog", lambda question: question.accept())
    desk.get_by_role("row", name=name).get_by_role("button", name="Delete").click()
    expect(desk.get_by_text("No player has such a name.")).to_be_visible()


def test_the_machine_finishes_when_asked_and_gets_the_credit(open_page, audit):
    desk = open_page("/owner", owner=True, phone=True)
    axioms = b"fof(cats, axiom, ![X]: (cat(X) => purrs(X)))."
    text = "include('Axioms/cats.ax').\nfof(t, axiom, cat(tom)).\nfof(g, conjecture, purrs(tom)).\n"
    upload(desk, "pets.p", text, [{"name": "cats.ax", "mimeType": "", "buffer": axioms}])
    button(desk, "Let the machine finish").click()
    expect(desk.get_by_text("Verified against your file")).to_be_visible()
    expect(desk.get_by_text("Players: 0 levels")).to_be_visible()
    expect(desk.get_by_role("cell", name="The machine")).to_be_visible()
    expect(desk.locator(".graph .goal")).to_be_visible()
    audit(desk, "proved")
    assert "resolution" in download(desk, "TSTP").read_text()


def test_a_malformed_and_a_satisfiable_problem_say_so(open_page, audit):
    desk = open_page("/owner", owner=True)
    upload(desk, "typo.cnf", "p cnf 2 1\n1 <b>two</b> 0\n")
    expect(desk.get_by_label("Why it failed")).to_contain_text(":2:3: error")
    expect(desk.get_by_label("Why it failed")).to_contain_text("1 <b>two</b> 0")
    desk.once("dialog", lambda question: question.accept())
    button(desk, "Delete").click()
    upload(desk, "easy.cnf", "c café\np cnf 2 2\n1 0\n-1 -2 0\n", encoding="utf-16")
    assert json.loads(download(desk, "Model").read_text()) == [1, -2]
    desk.get_by_role("link", name="Problems").click()
    expect(desk.get_by_role("row", name="easy")).to_contain_text("satisfiable")
    expect(desk.get_by_role("row", name="typo")).to_have_count(0)
    audit(desk, "problems")


def test_a_file_that_was_cut_off_is_warned_of(open_page, audit):
    desk = open_page("/owner", owner=True, phone=True)
    upload(desk, "short.cnf", "p cnf 2 4\n1 2 0\n-1 2 0\n")
    expect(desk.get_by_label("Warnings")).to_contain_text("Warning in short, line")
    audit(desk, "warned")


def test_a_form_outlasts_a_restart_of_the_server(open_page):
    desk = open_page("/owner", owner=True, refusals=["ERR_FAILED"])
    expect(desk.get_by_role("heading", name="Problems for the crowd")).to_be_visible()
    expect(desk.get_by_label("Loading")).to_have_count(0)
    button(desk, "Upload a problem").click()
    button(desk, "Use an example").click()
    desk.route("**/api/problems", lambda route: route.abort())
    expect(desk.get_by_text("The server does not answer")).to_be_attached()
    desk.unroute("**/api/problems")
    button(desk, "Upload").click()
    button(desk, "Let the machine finish").click()
    expect(desk.get_by_text("22 clauses is unsatisfiable")).to_be_visible()


def test_a_class_contest_from_its_code_to_its_report(open_page, audit):
    desk = open_page("/owner#/contests", owner=True)
    button(desk, "New contest").click()
    desk.get_by_label("Name").fill("Friday class")
    desk.get_by_label("Rescue levels").fill("1-51")
    button(desk, "Create").click()
    expect(desk.get_by_role("alert")).to_contain_text("“1-51” is not a level or a range")
    audit(desk, "new-contest")
    desk.get_by_label("Rescue levels").fill("2")
    button(desk, "Create").click()

    teacher = open_page(desk.get_by_label("The teacher’s link").input_value())
    code = teacher.get_by_label("Join code").inner_text()
    assert "token" not in teacher.url
    expect(teacher.get_by_role("link", name="Open play")).to_have_count(0)
    upload(teacher, "homework.cnf", WEATHER)
    expect(figure(teacher, "Levels won")).to_have_text("0 of 1")

    page = open_page("/catabot", phone=True)
    page.get_by_role("button", name="Contests").tap()
    page.get_by_label("Join code").fill(code.lower())
    name = "Zoë Müller"
    page.get_by_label("Your name, as your teacher").fill(name)
    button(page, "Join").tap()
    expect(page.get_by_text("It ends in 7 days")).to_be_visible()
    hands = Hands(page, "tap").through(page.get_by_role("link", name="Level 1,").tap)
    expect(button(page, "Hint")).to_have_count(0)
    hands.win()
    hands.through(button(page, "Next level").tap)
    assert_no_logic(page, "homework")
    hands.win()
    button(page, "Back to the contest").tap()
    expect(page.locator("tr.you")).to_be_visible()
    audit(page, "standings")

    teacher.get_by_role("link", name="a contest").click()
    expect(teacher.get_by_label("Marks")).to_contain_text(name)
    expect(figure(teacher, "Won every level")).to_have_text("1")
    expect(teacher.locator('.chart [aria-label="dot"] path')).to_have_count(2 * 6)
    audit(teacher, "contest")
    plays = download(teacher, "Plays, CSV").read_text()
    assert [row["length"] for row in csv.DictReader(plays.splitlines())] == ["2", "3"]
    assert name not in plays + download(teacher, "Plays, JSON").read_text()

    button(teacher, "Change").click()
    teacher.get_by_label("Starts").fill("2020-01-01T09:00")
    teacher.get_by_label("Ends").fill("2020-01-01T10:00")
    button(teacher, "Save").click()
    expect(teacher.get_by_text("over", exact=True)).to_be_visible()
    page.reload()
    expect(page.get_by_text("It ended on")).to_be_visible()
