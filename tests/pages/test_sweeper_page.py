"""The sweeper page, by mouse, touch and keyboard."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from playproof import catabot, sweeper
from playproof.logic.cnf import Cnf
from playproof.verify import verify
from tests.pages.sweeping import CORNER, address, button, heading, idle, player_of, shows, tile

SAMPLES = Path(__file__).parents[1] / "samples"

NEEDS_EXCLUSIONS = (
    "sw1-caql23t4fz2agejjwqrufutksdqicruikzb445kdzyfjbyhjbybkra4awyqi3eejbbbck3ejrbjcoiijjbberbbez"
    "bbek3erslfqo"
)
ZEROS = "sweeper 1\ncolours 3\nboard\nrn! yn bn!\nbn yn rn\nrow 1: count red 1"


@pytest.fixture
def look(audit):
    """Audits a screen at desktop size, and at a phone's."""

    def at_both_sizes(page, name):
        desktop = page.viewport_size
        for size in ({"width": 375, "height": 720}, desktop):
            page.set_viewport_size(size)
            page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done, 50)))")
            audit(page, name)

    return at_both_sizes


def finish_by_hints(page):
    """Presses the hint button and nothing else. Returns the reasons that it gave."""
    reasons, ask = [], page.locator(".ask")
    idle(page)
    while ask.is_enabled():
        for label in ("Hint", "Which clues?", "Show why", "Play it"):
            page.wait_for_selector(f'.ask:text-is("{label}")')
            if label == "Play it":
                reasons.append(page.locator(".hint .reasoning").inner_text())
            ask.dispatch_event("click")
        page.wait_for_selector('.ask:text-is("Hint")')
        idle(page)
    expect(heading(page, "Solved, with hints")).to_be_visible()
    return reasons


def test_hints_alone_finish_a_three_colour_board_with_arrows(open_page, audit):
    page = open_page("/sweeper")
    expect(page.get_by_role("gridcell")).to_have_count(49)
    button(page, "New board").click()
    for name in ("3 colours", "Small"):
        button(page, name).click()
    page.get_by_label("Symmetry").check()
    page.get_by_label("Tier").select_option("pairs")
    button(page, "Play").click()
    expect(heading(page, "3 colours · pairs")).to_be_visible()
    finish_by_hints(page)
    expect(page.locator(".tile.covered")).to_have_count(0)
    assert page.get_by_role("gridcell", name="arrow").count() >= 2
    audit(page, "sweeper-won")


def test_a_hint_says_where_then_which_clues_then_why(open_page, look):
    rules = sweeper.extra_rules()
    board = next(sweeper.generate(6, 6, colours=4, rules=rules, tier="pairs", seed=1))
    page = open_page(address(board))
    button(page, "Hint").click()
    expect(page.get_by_text("Look at rows")).to_be_visible()
    expect(page.locator(".overlay .area")).to_have_count(1)
    expect(page.locator(".overlay .used, .tile.settled")).to_have_count(0)
    button(page, "Which clues?").click()
    expect(page.locator(".overlay .used")).to_have_count(1)
    expect(page.locator(".tile.settled")).to_have_count(0)
    button(page, "Show why").click()
    expect(page.locator(".tile.settled").first).to_be_visible()
    look(page, "sweeper-hint")
    page.keyboard.press("Escape")
    expect(page.locator(".overlay")).to_have_count(0)
    button(page, "New board").click()
    look(page, "sweeper-settings")


def test_the_mouse_paints_excludes_chords_and_undoes(open_page):
    page = open_page(address(ZEROS))
    tile(page, 0, 1).click(button="right")
    shows(page, 0, 1, "covered, not red")
    tile(page, 0, 1).click()  # a mark guards its tile against that colour
    tile(page, 0, 2).click()
    shows(page, 0, 1, "yellow, 1")
    shows(page, 1, 1, "covered, not blue")
    button(page, "Undo").click()
    shows(page, 1, 1, "covered")
    button(page, "Redo").click()
    button(page, "Yellow").click()
    tile(page, 1, 1).click()
    shows(page, 1, 1, "yellow, 1")
    expect(page.get_by_role("timer")).not_to_have_text("0:00")
    page.reload()
    shows(page, 1, 2, "covered, not blue")
    expect(page.get_by_role("timer")).not_to_have_text("0:00")
    tile(page, 0, 1).click()
    shows(page, 1, 2, "red, 0")
    button(page, "Row 1 has 1 red tile").click()
    expect(heading(page, "Solved")).to_have_text("Solved")


def test_the_keyboard_alone_wins(open_page):
    page = open_page(address(ZEROS))
    button(page, "New board").focus()
    for key in ("Tab", "ArrowRight", "Shift+R"):
        page.keyboard.press(key)
    shows(page, 0, 1, "covered, not red")
    page.keyboard.press("u")
    shows(page, 0, 1, "covered")
    for key in ("y", "ArrowDown", "3", "Home", "b", "End", "r"):  # without waiting for replies
        page.keyboard.press(key)
    expect(heading(page, "Solved")).to_be_visible()


def test_touch_flags_by_a_long_press_or_by_the_switch(open_page, audit):
    page = open_page(address(CORNER), phone=True)
    box, finger = tile(page, 1, 1).bounding_box(), page.context.new_cdp_session(page)
    point = {"x": box["x"] + 20, "y": box["y"] + 20}
    finger.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [point]})
    shows(page, 1, 1, "covered, flagged")
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(page.get_by_text("0 mines left")).to_be_visible()
    button(page, "Flag").tap()
    tile(page, 2, 2).tap()
    shows(page, 2, 2, "covered, flagged")
    tile(page, 2, 2).tap()
    for column in (0, 2):
        tile(page, 1, column).tap()
    expect(heading(page, "Solved")).to_be_visible()
    audit(page, "sweeper-won")


def test_a_board_wider_than_a_phone_scrolls_to_its_opening_and_to_a_hint(open_page):
    page = open_page(address(sweeper.Board.classic(30, 1, [(0, 27)], start=(0, 29))), phone=True)
    expect(tile(page, 0, 28)).to_be_in_viewport()
    tile(page, 0, 0).scroll_into_view_if_needed()
    button(page, "Hint").tap()
    expect(tile(page, 0, 27)).to_be_in_viewport()


def test_a_guess_is_shown_with_a_counter_board(open_page, look):
    board = next(sweeper.generate(9, 9, mines=14, tier="pairs", seed=1))
    page = open_page(address(board))
    game = sweeper.Sweeper(board)
    row, column = next(
        mine for mine in board.mines if sweeper.ambiguity(game.position(game.start()), mine)
    )
    tile(page, row, column).click()
    expect(heading(page, f"({row},{column}) is a mine")).to_be_visible()
    expect(page.get_by_text("That was a guess")).to_be_visible()
    button(page, "Take it back").click()
    button(page, "Was it forced?").click()
    expect(page.get_by_text("which was taken back")).to_contain_text("could also have been a mine")
    shows(page, row, column, "covered, here mine")
    expect(page.get_by_role("gridcell", name="here mine")).to_have_count(14)
    look(page, "sweeper-counter-board")
    button(page, "Close").click()
    shows(page, row, column, "covered")
    button(page, "Share").click()
    assert sweeper.parse(page.get_by_label("Share code").input_value()) == board


@pytest.mark.usefixtures("one_day")
def test_the_daily_board_is_scored_and_keeps_its_colours(open_page, look):
    page = open_page("/sweeper#/daily")
    expect(heading(page, "Today's best")).to_be_visible()
    expect(page.get_by_role("gridcell")).to_have_count(0)
    expect(page.get_by_text("cannot tell whether someone had seen the board")).to_be_visible()
    look(page, "sweeper-daily")
    with page.expect_response(lambda reply: reply.request.method == "POST") as started:
        page.get_by_role("link", name="Start the clock").click()
    assert not re.search(r"sw1-|sweeper 1", started.value.text())
    expect(heading(page, "Daily:")).to_be_visible()
    for name in ("Share", "Analyse", "Was it forced?"):
        expect(button(page, name)).to_have_count(0)
    play, player = started.value.json()["id"], player_of(page)
    while found := player.post(f"/api/sweeper/plays/{play}/hint", {"stage": 3})["hint"]:
        for move in found["moves"]:
            player.post(f"/api/plays/{play}/moves", {"move": move})
    page.reload()
    page.get_by_label("Your name").fill("<i>Ada</i>")
    button(page, "Save").click()
    expect(page.locator(".ranks [aria-current=true]")).to_contain_text("<i>Ada</i> (you)★★☆")
    look(page, "sweeper-daily-play")


def test_a_lesson_leads_to_a_board_with_its_rule(open_page, look):
    page = open_page("/sweeper#/learn")
    expect(page.locator("a.lesson")).to_have_count(13)
    look(page, "sweeper-lessons")
    page.get_by_role("link", name="Symmetry").click()
    expect(heading(page, "Symmetry, 1 of 2")).to_be_visible()
    look(page, "sweeper-lesson")
    assert "read the same both ways" in finish_by_hints(page)[0]
    page.get_by_role("link", name="Next").click()
    expect(heading(page, "Symmetry, 2 of 2")).to_be_visible()
    tile(page, 0, 4).click()
    shows(page, 0, 4, "red, arrow west")
    tile(page, 0, 0).click()
    button(page, "Play a whole board").click()
    expect(heading(page, "3 colours · basic")).to_be_visible()
    page.get_by_role("link", name="Lessons").click()
    expect(page.get_by_role("link", name="Symmetry")).to_contain_text("Done")


def test_the_analyser_explains_the_essays_boards(open_page, look):
    page = open_page("/sweeper#/analyse")
    shows(page, 0, 2, "covered, must be a mine at the pairs tier")
    shows(page, 0, 1, "covered, 50% mine")
    tile(page, 0, 1).click()
    button(page, "mine").click()
    shows(page, 1, 1, "covered, here safe")
    button(page, "Essay board 2").click()
    expect(heading(page, "6 of 6 covered tiles forced")).to_be_visible()
    shows(page, 3, 0, "covered, must be a mine at the rounding tier")
    look(page, "sweeper-analyser")
    tile(page, 3, 0).click()
    expect(page.locator(".reasoning")).to_contain_text("combine to")
    expect(button(page, "Prove it with catabots")).to_be_visible()
    page.get_by_label("Mine total").fill("17")
    shows(page, 3, 0, "covered, must be a mine at the linear tier")
    button(page, "Three colours").click()
    shows(page, 0, 3, "covered, must be blue at the basic tier")
    button(page, "Draw").click()
    look(page, "sweeper-drawing")


def test_a_position_is_drawn_pasted_or_opened(open_page, audit, tmp_path):
    page = open_page("/sweeper#/analyse", refusals=[422])
    text = page.get_by_label("Paste a position")
    button(page, "Draw").click()
    page.get_by_text("Clear the board").click()
    button(page, "3 colours").click()
    button(page, "Blue").click()
    button(page, "Arrow east").click()
    tile(page, 0, 0).click()
    tile(page, 1, 1).click(button="right")
    for key in ("ArrowLeft", "y", "0"):
        page.keyboard.press(key)
    page.get_by_text("Add a row's or column's clue").click()
    button(page, "Add").click()
    idle(page)
    drawn = "sweeper 1\ncolours 3\nposition\nb>e ? ?\ny0 ~b ?\nrow 0: count red 1"
    assert sweeper.parse(text.input_value()) == sweeper.parse(drawn)
    shows(page, 1, 1, "covered, not blue, must be red at the basic tier")
    page.reload()
    shows(page, 0, 0, "blue, arrow east")

    text.fill("1 ? <b>")
    expect(page.locator(".failure")).to_contain_text("`<b>` at row 0, column 2 is not a tile")
    text.fill("1 ? 0")
    expect(heading(page, "No solution")).to_be_visible()
    audit(page, "sweeper-clash")

    board = next(sweeper.generate(9, 9, mines=10, seed=1))
    (tmp_path / "layout.mbf").write_bytes(sweeper.dumps(board, to="mbf"))
    page.get_by_label("Open a file").set_input_files(tmp_path / "layout.mbf")
    expect(page.get_by_text("no first click")).to_be_visible()
    tile(page, *board.mines[0]).click()
    expect(page.get_by_role("alert")).to_contain_text("is a mine")
    tile(page, *board.start).click()
    expect(heading(page, "covered tiles forced")).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)
    own = text.input_value()
    button(page, "Play this board").click()
    expect(heading(page, "10 mines")).to_be_visible()
    button(page, "Analyse").click()
    expect(heading(page, "covered tiles forced")).to_be_visible()
    assert sweeper.parse(text.input_value()) == board.position()
    page.get_by_role("link", name="your own position").click()
    expect(text).to_have_value(own)


def test_no_edit_in_the_analyser_loses_work(open_page):
    page = open_page("/sweeper#/analyse")
    text, tiles = page.get_by_label("Paste a position"), page.get_by_role("gridcell")
    button(page, "Draw").click()
    page.get_by_label("Width").select_text()
    page.keyboard.type("10")
    expect(tiles).to_have_count(6)
    page.keyboard.press("Enter")
    expect(tiles).to_have_count(20)
    shows(page, 1, 2, "safe, 2")
    button(page, "Undo").click()
    expect(text).to_have_value("2 A C\nx B 2\n")

    tile(page, 0, 0).click()
    page.keyboard.press("8")  # more than a corner has neighbours
    idle(page)
    expect(page.locator("aside")).not_to_contain_text(re.compile(r"position:\d|line \d"))

    text.fill("4x1:3,0,u8")
    expect(tiles).to_have_count(4)
    idle(page)
    page.get_by_label("Mine total").fill("")
    page.reload()
    expect(button(page, "Play this board")).to_be_visible()
    button(page, "Bring the board back").click()
    expect(text).to_have_value("4x1:3,0,u8")


def test_a_hard_step_is_read_in_words_on_the_board_and_as_a_sum(open_page, look):
    page = open_page("/sweeper#/learn/complete")
    for label in ("Hint", "Which clues?", "Show why"):
        button(page, label).click()
    words, total = page.get_by_label("In words"), page.get_by_label("As a sum of clues")
    expect(words).to_contain_text("2 cases")
    expect(total).to_contain_text("2A+2B+C+2D+2E+2F+2G=6")
    assert words.bounding_box()["y"] == total.bounding_box()["y"]
    button(page, "Case 1 of 2: A is safe.").click()
    button(page, "Next line").click()
    shows(page, 1, 0, "covered, D, here mine")
    expect(page.locator(".overlay .used")).to_have_count(1)
    look(page, "sweeper-readings")
    button(page, "Case 2 of 2: A is a mine.").click()
    shows(page, 1, 0, "covered, D")  # the first case has lapsed
    shows(page, 0, 4, "covered, C, here mine")  # and the supposition around both has not


def test_a_hint_draws_the_earlier_exclusions_that_it_uses(open_page):
    page = open_page(f"/sweeper#/code/{NEEDS_EXCLUSIONS}")
    expect(button(page, "Hint")).to_be_visible()
    play, player = page.url.rpartition("/")[2], player_of(page)
    path = f"/api/sweeper/plays/{play}/hint"
    while not (found := player.post(path, {"stage": 3})["hint"])["exclusions"]:
        for move in found["moves"]:
            player.post(f"/api/plays/{play}/moves", {"move": move})
    page.reload()
    for label in ("Hint", "Which clues?", "Show why"):
        button(page, label).click()
    expect(button(page, "Play it")).to_be_visible()
    expect(page.locator(".tile.cited")).to_have_count(len(found["exclusions"]))
    for row, column, colours in found["exclusions"]:
        expect(page.locator(".exclusions")).to_contain_text(f"({row},{column}) is not {colours[0]}")
        for colour in colours:
            expect(tile(page, row, column).locator(f".struck.{colour}")).to_be_visible()


def test_the_owner_sets_a_days_recipe(open_page, audit):
    page = open_page("/sweeper#/daily", owner=True, refusals=[422])
    page.get_by_role("link", name="Set the daily recipes").click()
    button(page, "Change Tuesday").click()
    page.get_by_label("Hard steps").fill("2")
    page.get_by_label("Difficulty").fill("1")
    button(page, "Save").click()
    expect(page.get_by_role("alert")).to_contain_text("raise the difficulty")
    page.get_by_label("Difficulty").fill("")
    expect(page.get_by_role("alert")).to_have_count(0)
    button(page, "Save").click()
    expect(page.get_by_text("26 mines · pairs · 2 hard steps")).to_be_visible()
    audit(page, "sweeper-recipes")
    button(page, "Reset Tuesday").click()
    expect(page.get_by_text("2 hard steps")).to_have_count(0)


def test_a_hard_step_goes_to_the_catabots_and_comes_back_proved(open_page, look):
    page, claim = open_page("/sweeper#/learn/mines/2"), "(1,2) is safe"
    for label in ("Hint", "Which clues?", "Show why"):
        button(page, label).click()
    button(page, "Prove it with catabots").click()
    page.wait_for_url("**/catabot#/play/*")
    play, player = page.url.rpartition("/")[2], player_of(page)
    level = Cnf(tuple(map(tuple, player.get(f"/api/plays/{play}")["view"]["catabots"])))
    for move in catabot.solve(level).proof.moves():
        player.post(f"/api/plays/{play}/moves", {"move": move})
    page.reload()
    button(page, "Take the proof back to the board").click()
    expect(heading(page, f"Proved: {claim}")).to_be_visible()
    expect(page.locator(".graph .goal")).to_be_attached()
    look(page, "sweeper-proof")
    with page.expect_download() as download:
        button(page, "Certificate").click()
    with page.expect_download() as position:
        button(page, "Position").click()
    verdict = verify(download.value.path(), against=position.value.path())
    assert verdict.valid
    assert claim in verdict.claim
    page.get_by_role("link", name="Back to the board").click()
    expect(heading(page, "Mines, 2 of 2")).to_be_visible()


def test_what_an_earlier_version_kept_in_the_browser_still_opens(open_page):
    page = open_page("/sweeper#/learn", refusals=[404])
    kept = json.loads((SAMPLES / "sweeper-browser-v1.json").read_text())
    page.evaluate(
        "kept => { for (const k in kept) localStorage[k] = JSON.stringify(kept[k]) }", kept
    )
    page.reload()
    expect(page.get_by_role("link", name="Blocks")).to_contain_text("Done")
    page.get_by_role("link", name="Analyser").click()
    shows(page, 1, 0, "covered, must be a mine at the pairs tier")
    page.get_by_role("link", name="Play", exact=True).click()  # its play is on another server
    expect(heading(page, "4 colours · pairs")).to_be_visible()

    player = player_of(page)
    play = player.post("/api/sweeper/imports", {"text": CORNER})["id"]
    player.post(f"/api/plays/{play}/moves", {"move": "paint 1 1 safe"})
    current = json.dumps(kept["playproof.v1.sweeper.current"] | {"play": play})
    page.evaluate("text => { localStorage['playproof.v1.sweeper.current'] = text }", current)
    page.goto("/sweeper")
    expect(page.get_by_role("timer")).to_have_text("0:12")
