import csv
import gzip
import json
import secrets
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.pages.hands import Hands, assert_no_logic, button
from tests.server import playing
from tests.server.test_contests import begin
from tests.server.test_gradebook import SHEET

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
    button(desk, "Correct it").click()
    expect(desk.get_by_label("Problem, in")).to_have_value("p cnf 2 1\n1 <b>two</b> 0\n")
    desk.get_by_label("Problem, in").fill("rain -> tent, sun |- tent")
    audit(desk, "correcting")
    button(desk, "Try again").click()
    expect(desk.get_by_label("Counterexample")).to_contain_text(
        "sun is true; rain and tent are false"
    )
    audit(desk, "counterexample")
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


def test_a_sheet_is_set_and_two_students_share_a_computer(
    open_page, audit, page_server, owner_token
):
    owner = page_server.caller(owner_token)
    contest = owner.post("/api/contests", {"name": "Logic 1", "ends": time.time() + 1800})
    teacher = open_page(f"/teacher#/token/{contest['token']}", phone=True)
    button(teacher, "Set a sheet").tap()
    teacher.get_by_label("Exercises, in").fill(SHEET)
    teacher.get_by_label("Students prove them by").select_option("resolution")
    button(teacher, "Check").tap()
    read = teacher.get_by_role("listitem", name="Exercise")
    expect(read.nth(1)).to_contain_text("Counterexample: sun is true; rain and tent are false")
    expect(read.nth(2)).to_contain_text("never closed")
    read.nth(4).get_by_role("checkbox").uncheck()
    audit(teacher, "sheet")
    button(teacher, "Set 2 exercises").tap()
    button(teacher, "Change").tap()
    teacher.get_by_label("Show the formulas").check()
    button(teacher, "Save").tap()
    expect(teacher.get_by_text("formulas shown")).to_be_visible()

    page = open_page(f"/catabot#/join/{contest['code']}", phone=True, refusals=[422])

    def join(name):
        page.goto(f"/catabot#/join/{contest['code']}")
        page.get_by_label("Your name, as your teacher").fill(name)
        button(page, "Join").tap()

    join("Ada Lovelace")
    expect(page.get_by_text("rain → tent, rain ⊢ tent")).to_be_visible()
    expect(page.get_by_role("timer")).to_contain_text("It ends in 2")
    audit(page, "contest-entry")
    ada = page_server.caller(json.loads(page.evaluate("localStorage['playproof.v1.player']")))
    playing.win(ada, begin(ada, contest, 1))
    join("=Bo")
    expect(page.get_by_role("alert")).to_contain_text("already joined as Ada Lovelace")
    audit(page, "join")
    page.get_by_role("button", name="You:").tap()
    button(page, "Sign out").tap()
    key = page.get_by_role("dialog", name="Keep your key").get_by_role("status").inner_text()
    audit(page, "key")
    with page.expect_navigation(wait_until="load", url="**/catabot"):
        button(page, "I have my key. Sign me out").tap()
    expect(page.get_by_text("Join with a code")).to_be_visible()
    ada.get("/api/me", status=401)
    join("=Bo")
    expect(page.get_by_text("You are here as =Bo")).to_be_visible()

    # An open page learns that the contest has ended, and then that it goes on.
    owner.patch(f"/api/contests/{contest['id']}", {"starts": 0, "ends": 1})
    page.reload()
    expect(page.get_by_text("It ended on")).to_be_visible()
    owner.patch(f"/api/contests/{contest['id']}", {"ends": time.time() + 3 * 3600})
    expect(page.get_by_text("It ends in 3 hours")).to_be_visible()

    page.goto("/catabot#/carry")
    page.get_by_label("Your key").fill(key)
    button(page, "Carry on here").tap()
    expect(page.get_by_text("1 on now")).to_be_visible()
    page.goto(f"/catabot#/contest/{contest['id']}")
    expect(page.locator("tr.you")).to_contain_text("Ada Lovelace")

    mark = teacher.get_by_role("button", name="Ada Lovelace, Exercise 1: 3 stars")
    expect(mark).to_be_visible()
    audit(teacher, "gradebook")
    grades = download(teacher, "With proofs, CSV").read_text(encoding="utf-8-sig")
    assert [row["student"] for row in csv.DictReader(grades.splitlines(True))][::2] == [
        "'=Bo",
        "Ada Lovelace",
    ]
    mark.tap()
    expect(teacher.get_by_label("The student’s proof")).to_contain_text("tent")
    audit(teacher, "student-proof")
    assert "documentclass" in download(teacher, "LaTeX").read_text()


def test_an_open_problem_shows_the_share_that_is_closed(open_page, audit, page_server, owner_token):
    body = {"name": "pigeons", "format": "dimacs", "text": playing.pigeons(12), "seconds": 1}
    problem = page_server.caller(owner_token).post("/api/problems", body)
    desk = open_page(f"/owner#/problems/{problem['id']}", owner=True)
    expect(figure(desk, "Cases closed")).to_contain_text("%")
    expect(figure(desk, "Clauses in the pool, of 1,000")).to_have_text("0")
    expect(desk.get_by_role("cell", name="Waiting").first).to_be_visible()
    audit(desk, "open-problem")
