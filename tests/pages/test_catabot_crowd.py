"""The play screen in a level of an open problem, and in a contest that shows its logic."""

import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.pages.hands import BLANK, Hands, assert_no_logic, button
from tests.server.playing import upload

MOUFANG = Path(__file__).parents[1] / "catabot" / "data" / "moufang.txt"


@pytest.fixture
def owner(page_server, owner_token):
    """The server is shared, and the crowd must have only this test's levels."""
    page_server.owner = page_server.caller(owner_token)
    for problem in page_server.owner.get("/api/problems")["problems"]:
        page_server.owner.delete(f"/api/problems/{problem['id']}")
    return page_server.owner


def test_an_open_problem_takes_proposals_and_lets_go_when_deleted(
    open_page, audit, page_server, owner
):
    problem = upload(page_server, MOUFANG.read_text(), "infix", seconds=1, prover="builtin")
    try:
        page = open_page(BLANK, phone=True, refusals=[404, 422])
        hands, status = Hands(page, "tap").open("crowd"), page.get_by_role("status")
        expect(page.locator(".sign")).to_contain_text("Breed a catabot that nobody has yet")
        expect(page).to_have_url(f"/catabot#/play/{hands.play['id']}")

        catabots = list(enumerate(hands.play["view"]["catabots"]))
        tanked = next(number for number, each in catabots if each["tanks"])
        hands.press("Split on a block")
        hands.pick(f"{tanked}.0")
        expect(status).to_contain_text("A split needs a block that carries no tank")
        hands.press("Cancel", "Wish for a catabot")
        hands.pick(f"{tanked}.0")
        with page.expect_request("**/proposals") as sent:
            hands.press("Send the wish")
        assert sent.value.post_data_json == {"lemma": catabots[tanked][1]["blocks"][:1]}
        expect(status).to_contain_text("known already")
        audit(page, "wish")
        hands.press("Cancel")
        assert_no_logic(page, "secret-name")

        while not hands.play["view"]["won"]:
            for _ in range(3):
                with page.expect_response("**/hint"):
                    hands.press("Hint")
                expect(status).not_to_contain_text("Thinking")
            hands.through(lambda: hands.press("Do it for me"))
        expect(hands.win([])).to_contain_text("great escape")
        hands.through(page.reload).win([])
        hands.press("Close")
    finally:
        owner.delete(f"/api/problems/{problem['id']}")
    hands.press("Undo")
    expect(page.get_by_role("heading", name="This room is gone")).to_be_visible()
    hands.press("Another")
    expect(page.get_by_role("heading", name="Everyone is out")).to_be_visible()


def test_a_contest_shows_the_time_left_and_the_logic_that_its_teacher_allows(
    open_page, audit, page_server, owner
):
    levels = [{"kind": "deduction", "level": 2}]
    terms = {"ends": time.time() + 3600, "formulas": True, "proofs": True}
    contest = owner.post("/api/contests", {"name": "Quiz", "levels": levels, **terms})
    ada = page_server.player()
    ada.post("/api/entries", {"code": contest["code"], "name": "Ada"})
    page = open_page(BLANK, phone=True)
    page.add_init_script(f"localStorage['playproof.v1.player'] = '\"{ada.token}\"'")
    hands = Hands(page, "tap").open(f"contest/{contest['id']}/1")
    expect(page.get_by_role("timer")).to_be_visible()
    hands.put("1", "0")
    expect(page.locator(".formula")).to_have_text(["A", "A → B", "B → C", "B", "C"])
    hands.put("2", "4").win([])
    hands.press("See your proof")
    expect(page.get_by_role("list", name="What the names stand for")).to_have_text("ABC")
    audit(page, "proof")
    with page.expect_download() as download:
        button(page, "LaTeX").tap()
    assert r"\begin{document}" in Path(download.value.path()).read_text()


def test_a_wish_and_a_split_are_sent_as_the_blocks_that_were_picked(open_page):
    page, sent = open_page(BLANK), []

    def accept(route):
        sent.append(route.request.post_data_json)
        route.fulfill(status=204)

    # A campaign level stands in for one of an open problem, whose blocks are not known beforehand.
    page.route("**/api/plays", lambda it: it.fulfill(json={**it.fetch().json(), "open": True}))
    page.route("**/proposals", accept)
    hands = Hands(page).open("rescue/2")
    for start, spots, word in [
        ("Wish for a catabot", ["0.0", "2.0", "1.0", "2.0"], "wish"),
        ("Split on a block", ["0.0", "2.0"], "split"),
    ]:
        hands.press(start)
        for spot in spots:
            hands.pick(spot)
        hands.press(f"Send the {word}")
        expect(page.get_by_role("status")).to_contain_text(f"Your {word} is sent")
    assert sent == [{"lemma": [1, -2]}, {"cases": 3}]
