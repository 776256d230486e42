"""A game's way from the studio's editor to its players."""

import re

from playwright.sync_api import expect

from playproof.ceptre.frontend.files import example_source
from tests.studio.hands import button, downloaded, editor, open_file, panel, region, write
from tests.studio.programs import ECHO, STONES

PHONE = {"width": 375, "height": 720}


def column(page, letter):
    return page.locator(f'[data-spot="column {letter}"]')


def test_write_a_board_game_play_it_find_a_soft_lock_and_win_its_export(
    open_page, browser, audit, tmp_path
):
    page = open_page("/studio")
    write(page, STONES)
    page.get_by_label("File name").fill("stones.cep")
    expect(page.locator(".cep-keyword", has_text=re.compile("^(by|in|glyph)$"))).to_have_count(3)
    lines, stones = page.get_by_label("Line of play"), page.locator(".pp-glyph")
    page.get_by_label("Who plays bob").select_option("best")
    column(page, "e").click()
    expect(stones).to_have_count(3)

    panel(page, "Best play")
    button(page, "Solve").click()
    expect(region(page, "Verdict")).to_contain_text("ann is ahead by 1")
    expect(region(page, "Mistakes")).to_contain_text("the value went from 1 to −1")
    audit(page, "studio-best")
    button(page, "Go there").click()
    expect(column(page, "d")).to_have_text("best")
    expect(button(region(page, "Moves"), re.compile("best"))).to_contain_text("Take 2")
    audit(page, "studio-board")
    column(page, "d").click()
    expect(lines.locator("option")).to_have_text(["Play 1 (2)", "Branch 2 (2)"])
    button(page, "Undo").click()
    expect(stones).to_have_count(5)

    panel(page, "Soft-locks")
    expect(page.get_by_label("The goal")).to_have_value("winner ann")
    button(page, "Search").click()
    replay = button(page.get_by_role("article", name="A soft-lock"), re.compile("^Replay"))
    expect(replay).to_be_visible()
    replay.click()
    expect(lines.locator("option:checked")).to_contain_text("Soft-lock by take")
    expect(stones).to_have_count(1)

    panel(page, "Tuning")
    button(page.get_by_role("group", name="How to measure"), "Best play").click()
    page.get_by_label("Wanted, in %").fill("0")
    button(page, "Sweep").click()
    expect(region(page, "The sweep").get_by_role("status")).to_contain_text("3 comes nearest to 0%")
    expect(region(page, "The sweep").locator("circle")).to_have_count(8)
    audit(page, "studio-tuning")

    name, html = downloaded(page, button(page, "Export"))
    (tmp_path / name).write_text(html, encoding="utf-8")
    with browser.new_context(offline=True, reduced_motion="reduce") as offline:
        game = offline.new_page()
        game.goto((tmp_path / "stones.html").as_uri())
        column(game, "d").click()
        expect(column(game, "a")).to_be_visible()
        expect(game.locator(".pp-headline")).to_contain_text("Your move")
        column(game, "a").click()
        expect(game.locator(".pp-headline")).to_have_text("You win!")

    # With large text on a phone, every tab is still on the screen.
    page.set_viewport_size(PHONE)
    panel(page, "Play")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    page.evaluate("document.querySelector('.studio').style.fontSize = '30px'")
    tab = button(page, "Playtest").bounding_box()
    assert tab["x"] + tab["width"] <= PHONE["width"]


def test_the_editor_knows_the_names(open_page):
    page = open_page("/studio", refusals=[422])
    open_file(page, STONES)
    page.locator(".cm-line", has_text="-o left").hover(position={"x": 76, "y": 8})
    expect(page.locator(".name-card")).to_contain_text("left nat : pred.How many stones")
    button(page, "Go to line 6").click()
    expect(page.locator(".cm-activeLine")).to_have_text("left nat : pred.")

    page.keyboard.press("F2")
    page.get_by_label("New name").fill("stone")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("there is already a predicate named stone")
    page.get_by_label("New name").fill("row_of")
    page.keyboard.press("Enter")
    expect(editor(page)).to_contain_text("-o row_of (N - K)")
    assert downloaded(page, button(page, "Save"))[1] == STONES.replace("left", "row_of")

    write(page, ECHO)
    button(page, "Export").click()
    button(page.get_by_role("dialog"), re.compile("^error .*hear")).click()
    expect(page.locator(".cm-activeLine")).to_contain_text("hear")


def test_a_game_with_secrets_in_each_view_and_by_a_link(open_page, audit):
    page = open_page("/studio")
    open_file(page, example_source("menagerie").text, "menagerie.cep")
    expect(region(page, "State")).to_contain_text("holds bob")
    page.get_by_label("Whose view to show").select_option("bob")
    expect(region(page, "What bob sees")).to_contain_text("You draw the")
    expect(region(page, "State")).to_have_count(0)
    button(page, "See as ann").click()
    expect(button(page, re.compile("^Lay the")).first).to_be_visible()

    panel(page, "Playtest")
    page.locator(".sheet").get_by_label("Who plays bob").select_option("random")
    button(page, "Make a link").click()
    made = page.get_by_role("article", name="Playtest of menagerie.cep").first
    expect(made).to_contain_text("The computer plays bob")
    tester = open_page(made.get_by_role("link").inner_text(), phone=True)
    sent = []
    tester.on("request", lambda request: sent.append(request.url.rpartition("/")[2]))
    button(tester, re.compile("^Lay the")).first.dblclick(delay=60)
    expect(tester.get_by_role("log")).to_contain_text(re.compile("Bob lays a card"))
    assert sent.count("moves") == 1
    audit(tester, "playtest-cards")

    tester.get_by_label("A note for the designer").fill("Never sent by hand")
    button(tester, "Start over").click()
    expect(tester.get_by_label("A note for the designer")).to_have_value("")
    expect(made).to_contain_text("Never sent by hand")

    # Two people at one screen.
    page.locator(".sheet").get_by_label("Who plays bob").select_option("")
    button(page, "Make a link").click()
    expect(made).to_contain_text("Nobody has played yet")
    tester.goto(made.get_by_role("link").inner_text())
    button(tester, "I am Ann").click()
    button(tester, re.compile("^Lay the")).first.press("Enter")
    button(tester, "I am Bob").press("Enter")
    expect(tester.get_by_role("log")).to_contain_text("Ann lays a card")
    expect(tester.get_by_role("log")).not_to_contain_text("Lay the")
