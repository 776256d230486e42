"""Exported games, opened from disk with the network off."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from playproof.ceptre import export_html, load, parse
from playproof.verify import verify
from tests.pages.conftest import DESKTOP, PHONE

SAMPLE = Path(__file__).parents[1] / "samples" / "export-browser-v1.json"
MARKUP = "</script><!--<img src=x onerror=alert(1)>"

# Ann wins by leaving three stones, and loses if she leaves four.
STONES = f"""nat : type.  #builtin NAT nat.  player : type = ann | bob.
rival player player : bwd.  rival ann bob.  rival bob ann.
turn player : pred.  left nat : pred.  stone nat : pred.
stage play = {{
  take [by P, column N - K, caption "Leave {{N - K}} {MARKUP}"] :
    turn P * rival P Q * left N * K in 1..(min N 2)
    -o left (N - K) * turn Q * every {{ stone X * X >= N - K -o () }}.
}}
#payoff P = 1 : left 0 * turn Q * rival Q P.
#board 5 1.  #tile stone X [column X, row 0, glyph "●", colour grey].  #legend "o" : stone X.
#trace _ play {{ "ooooo", left 5, turn ann }}."""

GROWTH = """nat : type.  #builtin NAT nat.  n nat : pred.
stage s = { grow : n N -o n (N * 1000000000000). }  #interactive s.  #trace _ s {n 1}."""


@pytest.fixture
def exported(tmp_path):
    def write(world, **options):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.html"
        path.write_text(export_html(world, **options), encoding="utf-8")
        return path.as_uri()

    return write


@pytest.fixture
def open_file(browser):
    """Opens a file on a device that is offline. No error and no other request may follow."""
    contexts, faults = [], []

    def open_(address, *, phone=False):
        device = PHONE if phone else DESKTOP
        contexts.append(browser.new_context(offline=True, reduced_motion="reduce", **device))
        page = contexts[-1].new_page()
        own = (address, "data:", "blob:")
        page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        page.on("console", lambda said: said.type != "error" or faults.append(said.text))
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.goto(address)
        return page

    yield open_
    for context in contexts:
        context.close()
    assert faults == []


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def headline(page):
    return page.locator(".pp-headline")


def seat(page, **seats):
    button(page, "New game").click()
    for name, who in seats.items():
        page.get_by_role("dialog").get_by_label(name).select_option(who)
    button(page, "Start").click()


def downloaded_claim(page):
    with page.expect_download() as download:
        button(page, "Download this play").click()
    verdict = verify(download.value.path())
    assert verdict.valid, verdict.reason
    return verdict.claim


def win_stones(page):
    page.locator('[data-spot="column d"]').click()
    page.locator('[data-spot="column a"]').click()
    expect(headline(page)).to_have_text("You win!")


def test_a_game_is_lost_taken_back_and_won_against_the_computer(exported, open_file, audit):
    page = open_file(exported(parse(STONES, name="stones.cep"), title=MARKUP, about=f'">{MARKUP}'))
    expect(page.get_by_role("heading")).to_have_text(MARKUP)
    assert page.title() == MARKUP
    page.locator('[data-spot="column e"]').click()
    expect(page.get_by_role("log")).to_contain_text(f"Bob Leave 3 {MARKUP}")
    audit(page, "export-stones")

    page.reload()
    page.locator('[data-spot="column c"]').focus()
    page.keyboard.press("Enter")
    expect(headline(page)).to_have_text("Bob wins")
    button(page, "Undo").click()
    page.keyboard.press("z")
    expect(page.locator(".pp-disc")).to_have_count(5)
    expect(button(page, "Undo")).to_be_disabled()

    win_stones(page)
    assert "stones.cep has a play of 3 steps that ends" in downloaded_claim(page).replace("`", "")


def test_saved_progress_opens_and_what_cannot_be_read_is_kept(exported, open_file):
    page = open_file(exported(parse(STONES)))
    expect(headline(page)).to_have_text("Your move, Ann")
    [(key, saved)] = json.loads(SAMPLE.read_text(encoding="utf-8")).items()
    assert page.evaluate("Object.keys(localStorage)") == [key]

    def reopen(value):
        page.evaluate(
            "([key, value]) => localStorage.setItem(key, value)", [key, json.dumps(value)]
        )
        page.reload()

    reopen(saved)
    expect(headline(page)).to_have_text("Bob to move")
    expect(page.locator(".pp-disc")).to_have_count(3)
    for spoiled in ({**saved, "version": 2}, {**saved, "moves": ["take nothing"]}):
        reopen(spoiled)
        expect(page.get_by_role("alert")).to_contain_text("could not be read")
        assert json.loads(page.evaluate("key => localStorage[key + '.unreadable']", key)) == spoiled


def test_a_phone_steers_by_pad_swipe_and_keys_and_moves_from_cell_to_cell(
    exported, open_file, audit
):
    page = open_file(exported(load("thaw")), phone=True)
    button(page, "Waddle right").dblclick()
    expect(page.locator('[data-cell="b2"]')).to_have_text("@")
    box = page.locator(".pp-board").bounding_box()
    page.mouse.move(box["x"] + 100, box["y"] + 100)
    page.mouse.down()
    page.mouse.move(box["x"] + 100, box["y"] + 40)
    page.mouse.up()
    expect(page.locator(".pp-latest")).to_have_text("Gulp.")
    expect(headline(page)).to_have_text("Your move")
    page.keyboard.press("ArrowRight")
    expect(page.locator('[data-cell="c1"]')).to_have_text("@")
    audit(page, "export-thaw")

    page = open_file(exported(load("pawns")), phone=True)
    button(page, "Pick a4").tap()
    button(page, "Pick c4").tap()
    page.locator('[data-spot="c3"]').tap()
    expect(page.get_by_role("log")).to_contain_text("White Step forward c4 to c3")
    expect(page.get_by_role("log")).to_contain_text("Black")


def test_people_who_share_a_screen_see_only_their_own_secrets(exported, open_file, audit):
    page = open_file(exported(load("menagerie")))
    seat(page, Bob="person")
    game, beasts = page.locator(".pp"), {"mouse", "cat", "wolf", "bear", "elephant"}

    def beasts_shown():
        html = game.inner_html()
        return {beast for beast in beasts if f" {beast}" in html or f">{beast}<" in html}

    expect(headline(page)).to_have_text("Pass the screen to Ann")
    assert beasts_shown() == set()
    button(page, "I am Ann").click()
    expect(headline(page)).to_have_text("Ann to move")
    anns = beasts_shown()
    audit(page, "export-menagerie")
    page.locator("[data-move]").first.click()
    expect(headline(page)).to_have_text("Pass the screen to Bob")
    button(page, "I am Bob").click()
    expect(page.get_by_role("log")).to_contain_text("Ann lays a card quietly.")
    bobs = beasts_shown()
    assert (len(anns), len(bobs), anns & bobs) == (2, 2, set())

    seat(page, Ann="normal", Bob="easy")
    button(page, "Skip ahead").click()
    expect(button(page, "Play again")).to_be_visible()
    assert "ends, with no move left" in downloaded_claim(page)


def test_a_story_tells_itself_and_a_passed_bound_stops_the_play(exported, open_file):
    page = open_file(exported(load("tragedy")))
    expect(page.locator(".pp-line").first).to_be_visible()
    expect(button(page, "Undo")).to_have_count(0)
    assert "has a play of" in downloaded_claim(page)

    page = open_file(exported(parse(GROWTH)))
    button(page, "Grow 1").click()
    button(page, "Grow 1000000000000").click()
    expect(page.get_by_role("alert")).to_contain_text("a number left the range")
    button(page, "Undo").click()
    button(page, "Pass").click()
    expect(headline(page)).to_have_text("The end")
    assert "a play of 1 step that ends" in downloaded_claim(page)
