"""The sweeper in a veteran's hands: quick clicks, a slow or broken link, and the classic habits."""

from playwright.sync_api import expect

from playproof import sweeper
from tests.pages.sweeping import CORNER, address, button, heading, idle, player_of, shows, tile

ACTIONS = "**/api/sweeper/plays/*/actions"

# Every request takes 150 ms longer. Replies to moves are also held until `release()`, so what shows
# before then cannot have come from the server. Each right click notes what the next frame shows.
SLOW_LINK = """() => {
    const send = fetch, released = new Promise((done) => { window.release = done; });
    window.requests = 0;
    window.fetch = async (...request) => {
        window.requests++;
        await new Promise((done) => setTimeout(done, 150));
        return send(...request).finally(() => released);
    };
    window.flagged = [];
    addEventListener("mousedown", ({ button, target }) => {
        const tile = target.closest(".tile");
        if (button === 2) requestAnimationFrame(() => flagged.push(!!tile.querySelector(".flag")));
    }, true);
}"""
BOARDS_FIT = """() => [...document.querySelectorAll(".board-frame")].every(
    (frame) => frame.scrollWidth <= frame.clientWidth
)"""


def centre(page, row, column):
    box = tile(page, row, column).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_thirty_quick_clicks_on_a_slow_link_are_all_made_and_flags_show_at_once(open_page):
    mines = [(row, column) for row in (1, 3) for column in range(10)]
    page = open_page(address(sweeper.Board.classic(10, 5, mines, start=(0, 0))))
    safe = [(row, column) for row in (2, 4) for column in range(5)]
    clicks = [(cell, "right") for cell in mines] + [(cell, "left") for cell in safe]
    clicks.sort(key=lambda click: click[0][::-1])
    expect(page.locator(".board")).to_have_css("opacity", "1")
    (left, top), (second, _) = centre(page, 0, 0), centre(page, 0, 1)
    side = second - left
    page.evaluate(SLOW_LINK)
    for (row, column), which in clicks:
        page.mouse.click(left + column * side, top + row * side, button=which)
    page.wait_for_function("() => flagged.length === 20")
    assert page.evaluate("flagged") == [True] * 20
    expect(page.locator(".tile.sunk")).to_have_count(10)
    page.evaluate("release()")
    idle(page)
    assert page.evaluate("requests") == 2
    stored = player_of(page).get(f"/api/sweeper/plays/{page.url.rpartition('/')[2]}")
    tiles = stored["view"]["tiles"]
    assert stored["version"] == len(clicks) == 30
    assert all(tiles[row][column]["not"] == ["safe"] for row, column in mines)
    assert all(tiles[row][column]["colour"] == "safe" for row, column in safe)


def test_the_release_decides_and_the_middle_button_or_both_chord(open_page):
    page = open_page(address(CORNER))
    expect(page.locator(".board")).to_have_css("opacity", "1")
    mouse = page.mouse
    for release in ((5, 400), centre(page, 2, 0)):  # off the board, a press is called off
        mouse.move(*centre(page, 1, 1))
        mouse.down()
        expect(page.locator(".tile.sunk")).to_have_count(1)
        mouse.move(*release)
        mouse.up()
    shows(page, 2, 0, "safe, 1")
    tile(page, 1, 1).click(button="right")
    tile(page, 2, 0).click(button="middle")
    shows(page, 2, 1, "safe, 1")
    mouse.move(*centre(page, 1, 2))
    for action in (mouse.down, mouse.up):
        for which in ("right", "left"):
            action(button=which)
    expect(heading(page, "Solved")).to_be_visible()


def test_no_move_is_dropped_after_a_lost_reply_or_a_move_elsewhere(open_page):
    page = open_page(address(CORNER), refusals=["ERR_FAILED", 409])

    def lose_reply(route):
        route.fetch()
        route.abort()

    page.route(ACTIONS, lose_reply, times=1)
    tile(page, 1, 1).click(button="right")
    tile(page, 2, 0).click()
    shows(page, 2, 0, "safe, 1")
    play = page.url.rpartition("/")[2]
    assert (
        player_of(page).post(f"/api/plays/{play}/moves", {"move": "paint 2 1 safe"})["version"] == 3
    )
    tile(page, 2, 2).click()
    expect(heading(page, "Solved")).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_clock_belongs_to_its_game_and_unfinished_games_are_listed(open_page):
    page = open_page("/sweeper#/learn")
    page.clock.install()
    page.goto(address(CORNER))
    timer = page.get_by_role("timer")
    tile(page, 2, 0).click()
    shows(page, 2, 0, "safe, 1")
    page.clock.run_for(61_000)
    button(page, "Beginner").click()
    expect(heading(page, "9×9 · 10 mines")).to_be_visible()
    expect(timer).to_have_text("0:00")
    before = page.url
    page.keyboard.press("F2")
    page.wait_for_url(lambda url: url != before)
    page.get_by_label("Unfinished games").get_by_role("link", name="2 tiles left").click()
    shows(page, 2, 0, "safe, 1")
    expect(timer).to_contain_text("1:")
    button(page, "Restart").click()
    shows(page, 2, 0, "covered")
    page.clock.run_for(3000)
    expect(timer).to_have_text("0:00")


def test_an_expert_board_fits_and_its_loss_shows_the_mines_the_flag_and_the_clue(open_page, audit):
    board = next(sweeper.generate(30, 16, mines=99, seed=1))
    game = sweeper.Sweeper(board)
    forced = sweeper.solve(game.position(game.start())).forced
    mine, safe = (next(f[:2] for f in forced if f[2] == name) for name in ("mine", "safe"))
    page = open_page(address(board))
    page.set_viewport_size({"width": 1180, "height": 800})
    tile(page, *safe).click(button="right")
    tile(page, *mine).click()
    shows(page, *safe, "covered, flagged, wrong flag")
    expect(page.locator(".tile.ghost.mine")).to_have_count(99)
    expect(page.locator(".lost .clue-list li").first).to_contain_text("touches")
    expect(page.locator(".overlay .used").first).to_be_attached()
    page.wait_for_function(BOARDS_FIT)
    audit(page, "sweeper-loss")
    button(page, "Show me why").click()
    expect(tile(page, *mine)).to_contain_text("must be mine")
    button(page, "Was it forced?").click()
    expect(page.locator(".review .board")).to_have_css("opacity", "1")
    page.wait_for_function(BOARDS_FIT)
    button(page, "Close").click()
    page.keyboard.press("n")
    expect(heading(page, "colours")).to_be_visible()


def test_on_a_phone_a_hint_and_its_tiles_show_together(open_page, audit):
    page = open_page(address(next(sweeper.generate(12, 20, mines=40, seed=2))), phone=True)
    for label in ("Hint", "Which clues?", "Show why"):
        button(page, label).tap()
    expect(page.locator(".hint .reasoning")).to_be_in_viewport(ratio=1)
    settled = page.locator(".tile.settled").first.bounding_box()
    assert 0 <= settled["y"] <= page.locator(".dock").bounding_box()["y"] - settled["height"]
    audit(page, "sweeper-phone-hint")
