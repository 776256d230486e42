"""The play screen in a level of an open problem, and in a contest that shows its logic."""

import time
from pathlib import Path

from playwright.sync_api import expect

from tests.pages.hands import BLANK, Hands, assert_no_logic, button
from tests.server.playing import upload

MOUFANG = Path(__file__).parents[1] / "catabot" / "data" / "moufang.txt"


def test_an_open_problem_takes_proposals_and_lets_go_when_deleted(open_page, audit, page_server):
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
        hands.press("Send the split")
        expect(status).to_contain_text("A block with a tank does not make two cases")
        audit(page, "split")
        hands.press("Cancel", "Wish for a catabot")
        hands.pick(f"{tanked}.0")
        with page.expect_request("**/proposals") as sent:
            hands.press("Send the wish")
        assert sent.value.post_data_json == {"lemma": catabots[tanked][1]["blocks"][:1]}
        expect(status).to_contain_text("known already")
        hands.press("Cancel")
        assert_no_logic(page, "secret-name")

        while not hands.play["view"]["won"]:
            for _ in range(3):
                with page.expect_response("**/hint"):
                    hands.press("Hint")
                expect(status).not_to_contain_text("Thinking")
            hands.through(lambda: hands.press("Do it for me"))
        expect(hands.win([])).to_contain_text("Your play is kept")
        audit(page, "bred")
        hands.through(page.reload).win([])
        hands.through(lambda: hands.press("Another"))
    finally:
        page_server.owner.delete(f"/api/problems/{problem['id']}")
    hands.press("Hint")
    expect(page.get_by_role("heading", name="This room is gone")).to_be_visible()
    hands.press("Another")
    expect(page.get_by_role("heading", name="Everyone is out")).to_be_visible()


def test_a_contest_shows_the_time_left_and_the_logic_that_its_teacher_allows(
    open_page, audit, page_server
):
    levels = [{"kind": "deduction", "level": 2}]
    terms = {"ends": time.time() + 3600, "formulas": True, "proofs": True}
    contest = page_server.owner.post("/api/contests", {"name": "Quiz", "levels": levels, **terms})
    ada = page_server.player()
    ada.post("/api/entries", {"code": contest["code"], "name": "Ada"})
    page = open_page(BLANK, phone=True)
    page.add_init_script(f"localStorage['playproof.v1.player'] = '\"{ada.token}\"'")
    hands = Hands(page, "tap").open(f"contest/{contest['id']}/1")
    expect(page.get_by_role("timer")).to_be_visible()
    hands.put("1", "0")
    expect(page.locator(".formula")).to_have_text(["A", "A → B", "B → C", "B", "C"])
    audit(page, "formulas")
    hands.put("2", "4").win([])
    hands.press("See your proof")
    expect(page.get_by_role("list", name="What the names stand for")).to_have_text("ABC")
    audit(page, "proof")
    with page.expect_download() as download:
        button(page, "LaTeX").tap()
    assert r"\begin{document}" in Path(download.value.path()).read_text()
