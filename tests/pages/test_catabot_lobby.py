import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.pages.hands import BLANK, Hands, assert_no_logic, button

SAMPLE = Path(__file__).parents[1] / "samples" / "pages-browser-v1.json"
NAME = "<img src=x> & <b>Ada</b>"


def test_a_name_and_progress_go_along_to_a_phone(open_page, audit):
    page = open_page("/catabot")
    Hands(page).win_level("rescue", 1)
    page.goto("/catabot#/")
    expect(page.get_by_role("link", name="Play level 2")).to_be_visible()
    audit(page, "map")
    assert_no_logic(page)
    page.get_by_role("button", name="You:").click()
    page.get_by_label("Your name on leaderboards").fill(NAME)
    button(page, "Rename").click()
    expect(page.get_by_role("heading", name=f"Hello, {NAME}")).to_be_visible()
    button(page, "Get a code for another device").click()
    code = page.locator(".code").inner_text()
    audit(page, "profile")

    phone = open_page("/catabot#/carry/AAAA-AAAA-AAAA", phone=True, refusals=[404])
    button(phone, "Carry on here").tap()
    expect(phone.get_by_role("alert")).to_be_visible()
    phone.get_by_label("Code from your other device").fill(code)
    button(phone, "Carry on here").tap()
    expect(phone.get_by_role("link", name="Level 1, 3 of 3 stars")).to_be_visible()
    audit(phone, "map")
    phone.get_by_role("button", name="Leaderboards").tap()
    expect(phone.locator("tr.you")).to_contain_text(NAME)
    audit(phone, "leaderboard")

    # Going back to a level with the profile open leaves no dialog in the way.
    hands = Hands(phone, "tap").open("rescue/2")
    phone.get_by_role("link", name="Back").tap()
    phone.set_viewport_size({"width": 320, "height": 568})
    expect(phone.get_by_role("link", name="Play level 2")).to_be_visible()
    audit(phone, "map")
    phone.get_by_role("button", name="You:").tap()
    expect(phone.get_by_role("dialog")).to_be_visible()
    hands.through(phone.go_back).win()


@pytest.mark.usefixtures("one_day")
def test_the_daily_level_is_the_same_for_all_and_has_its_board(open_page):
    hands, other = (Hands(open_page(BLANK)).open("daily") for _ in range(2))
    assert hands.play["view"] == other.play["view"]
    hands.win()
    button(hands.page, "Leaderboard").click()
    expect(hands.page.locator("tr.you")).to_be_visible()
    hands.page.goto("/catabot#/")
    expect(hands.page.get_by_role("link", name="Today’s room")).to_contain_text("Won")


def test_a_level_that_does_not_exist_leads_back_to_the_map(open_page):
    page = open_page("/catabot#/rescue/51", refusals=[404, 422])
    expect(page.get_by_role("heading", name="This room will not open")).to_be_visible()
    assert_no_logic(page, "campaign")
    page.get_by_role("link", name="Back to the map").click()
    expect(page.get_by_role("heading", name="Catabots")).to_be_visible()


def test_stored_settings_still_open_and_an_unknown_player_starts_afresh(open_page):
    page = open_page("/owner", refusals=[401])
    page.evaluate("stored => Object.assign(localStorage, stored)", json.loads(SAMPLE.read_text()))
    page.reload()
    expect(page.get_by_role("heading", name="Problems for the crowd")).to_be_visible()
    with page.expect_response(lambda reply: reply.status == 401) as refused:
        Hands(page).open("rescue/1")
    assert refused.value.request.headers["authorization"] == "Bearer a-player-of-another-server"
    expect(button(page, "Sound")).to_have_attribute("aria-pressed", "false")
    page.goto("/teacher")
    expect(page.get_by_text("no longer works")).to_be_visible()
