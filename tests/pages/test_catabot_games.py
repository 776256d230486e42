import re
from functools import partial

import pytest
from playwright.sync_api import expect

from tests.pages.hands import BLANK, Hands, assert_no_logic, button, solution

# Looking now and then could miss a scene, which lasts under a second.
WATCH_THE_STAGE = """() => {
    const stage = document.querySelector('.stage');
    window.seen = {};
    new MutationObserver(() => {
        seen.parents ||= stage.querySelectorAll('.actor .spine').length === 2;
        seen.bubbles ||= stage.querySelector('.bubble') !== null;
    }).observe(stage, {childList: true, subtree: true});
}"""


def stars(count):
    return f"{count} of 3 stars"


def test_a_newcomer_follows_the_hand_from_the_home_page_to_a_proof(open_page, audit):
    page = open_page("/", motion=True)
    audit(page, "home")
    page.get_by_role("link", name="Play", exact=True).click()
    expect(page.get_by_role("link", name=f"Level 50, {stars(0)}")).to_be_visible()
    hands = Hands(page).through(page.get_by_role("link", name="Play", exact=True).click)
    expect(page.locator(".sign")).to_contain_text("A plug fits a socket")
    page.evaluate(WATCH_THE_STAGE)
    for _ in range(2):
        hands.spot(page.locator(".finger").get_attribute("data-at")).click()

    # The parents meet, the blocks dissolve and the door opens before the result is shown.
    won = page.get_by_role("dialog", name="Escaped!")
    expect(won.get_by_role("img", name=stars(3))).to_be_visible()
    assert page.evaluate("seen") == {"parents": True, "bubbles": True}
    expect(page.locator(".door.open")).to_be_visible()
    assert_no_logic(page)

    button(page, "See your proof").click()
    expect(page.locator(".graph .node")).to_have_count(3)
    expect(page.get_by_role("list", name="What the names stand for")).to_contain_text("p1")
    button(page, "Text").click()
    expect(page.get_by_label("The proof as text")).to_contain_text("false")
    page.keyboard.press("Escape")
    button(page, "Next level").click()
    expect(page.get_by_role("heading", name="Rescue 2")).to_be_visible()
    page.get_by_role("link", name="Back").click()
    expect(page.get_by_role("link", name=f"Level 1, {stars(3)}")).to_be_visible()


@pytest.mark.parametrize(
    ("how", "world", "numbers"),
    [
        ("drag", "rescue", [4]),
        ("drag", "fuel", [4]),
        ("click", "fuel", [6, 10, 21]),
        ("click", "workshop", [5]),
    ],
)
def test_each_game_is_won_by_pointer(open_page, how, world, numbers):
    hands = Hands(open_page(BLANK), how)
    for number in numbers:
        won = hands.win_level(world, number)
        expect(won.get_by_role("img", name=stars(3))).to_be_visible()
        assert_no_logic(hands.page)
        expect(hands.page.locator(".stage > *")).to_have_count(0)  # motion is reduced


@pytest.mark.parametrize(("world", "number"), [("rescue", 3), ("fuel", 2), ("workshop", 2)])
def test_each_game_is_won_by_keyboard(open_page, world, number):
    hands = Hands(open_page(BLANK), "keys")
    hands.win_level(world, number)
    hands.through(lambda: hands.page.keyboard.press("Enter"))
    assert hands.play["number"] == number + 1


@pytest.mark.parametrize(("world", "number"), [("rescue", 7), ("fuel", 3), ("workshop", 4)])
def test_each_game_is_won_by_touch_on_a_phone(open_page, audit, world, number):
    page = open_page(BLANK, phone=True)
    hands = Hands(page, "tap").open(f"{world}/{number}")
    first, *rest = solution(world, number)
    hands.move(first).pick("0")
    audit(page, f"{world}-held")
    assert_no_logic(page)
    sizes = page.locator(".spot").evaluate_all("all => all.map(s => s.getBoundingClientRect())")
    assert min(min(box["width"], box["height"]) for box in sizes) >= 24
    hands.pick("0")
    hands.win(rest)


def test_a_body_is_dragged_into_a_mouth(open_page):
    hands = Hands(open_page(BLANK)).open("workshop/2")
    for food, mouth in ["01", "42"]:
        hands.through(partial(hands.spot(food).drag_to, hands.spot(mouth), steps=3))
    hands.win([])


def test_a_finger_can_drag(open_page):
    page = open_page(BLANK, phone=True)
    hands = Hands(page).open("rescue/1")
    boxes = [hands.spot(spot).bounding_box() for spot in ("0.0", "2.0")]
    start, end = ([{"x": box["x"] + 20, "y": box["y"] + 20}] for box in boxes)
    screen = page.context.new_cdp_session(page)
    for kind, points in [("Start", start), ("Move", end), ("End", [])]:
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    expect(page.get_by_role("dialog", name="Escaped!")).to_be_visible()


def test_picking_a_block_lights_its_mates_and_a_misfit_is_explained(open_page):
    page = open_page(BLANK)
    hands = Hands(page).open("rescue/5")
    hands.pick("0.0")
    lit = page.get_by_role("button", name=re.compile("fits$"))
    expect(lit).to_have_count(2)
    for mate in lit.all():
        expect(mate).to_have_accessible_name("plain round block with 1 socket, fits")
    hands.pick("2.0")
    expect(page.get_by_role("status")).to_contain_text("Those both have plugs")
    hands.move("mate 0 1 1")
    expect(page.get_by_role("group", name="Catabot 5, asleep")).to_be_visible()


def test_undo_redo_hide_and_reset_last_through_a_reload(open_page):
    page = open_page(BLANK)
    hands = Hands(page).open("rescue/7")
    catabots, count = page.locator(".catabot"), page.locator(".count b")
    for move in solution("rescue", 7)[:2]:
        hands.move(move)
    for key in "zzzy":  # quicker than the server, and one undo too many
        page.keyboard.press(key)
    expect(page.locator('[data-play$=".5"]')).to_be_visible()
    expect(count).to_have_text("1")
    hands.pick("0")
    button(page, "Hide").click()
    expect(catabots).to_have_count(6)
    page.reload()
    expect(catabots).to_have_count(6)
    button(page, "Show 1").click()
    button(page, "Redo").click()
    expect(catabots).to_have_count(8)
    button(page, "Reset").click()
    expect(count).to_have_text("0")
    expect(button(page, "Undo")).to_be_disabled()


def test_hints_tell_more_each_time_and_cost_a_star(open_page, audit):
    page = open_page(BLANK)
    hands = Hands(page).open("rescue/8")
    for ringed in (1, 2):
        button(page, "Hint").click()
        expect(page.locator(".hinted")).to_have_count(ringed)
    expect(page.get_by_role("status")).to_contain_text("You can win in 4 more steps")
    button(page, "Hint").click()
    expect(page.locator(".finger")).to_be_visible()
    audit(page, "hint")
    hands.through(button(page, "Do it for me").click)
    won = hands.win(solution("rescue", 8)[1:])
    expect(won.get_by_role("img", name=stars(2))).to_be_visible()
    audit(page, "won")
    play = hands.play["id"]
    assert hands.through(page.reload).play["id"] == play
    expect(won.get_by_role("img", name=stars(2))).to_be_visible()
    hands.through(button(page, "Play again").click).win(solution("rescue", 8))
    expect(won.get_by_role("img", name=stars(3))).to_be_visible()


def test_a_stack_that_is_nowhere_in_sight_can_be_made(open_page, audit):
    page = open_page(BLANK)
    hands = Hands(page).open("workshop/22")
    hands.pick("1")
    button(page, "Another stack…").click()
    for name in ("sun brick", "sun brick", "peak brick"):
        expect(button(page, "Use it")).to_be_disabled()
        button(page, name).click()
    audit(page, "bench")
    hands.through(button(page, "Use it").click)
    made = re.compile("^Body: mouth .* carrying sun brick under sun brick under peak brick,")
    expect(page.get_by_role("button", name=made)).to_be_visible()
    button(page, "How to play").click()
    audit(page, "help")
    assert_no_logic(page)


def test_a_shape_is_invented_by_touch_and_keys(open_page, audit):
    page = open_page(BLANK, phone=True)
    hands = Hands(page, "tap").open("workshop/9")
    hands.pick("1")
    hands.press("More…", "Invite any guest…", "fork", "Take one off", "couple")
    audit(page, "bench-shape")
    assert_no_logic(page)
    hands.how = "keys"
    hands.press("plain round block with 1 foot")
    hands.operate(page.get_by_role("button", name=re.compile("^Copy of mouth")).last)
    hands.through(lambda: hands.press("Use it"))
    _, goal, guest = hands.play["view"]["pieces"]
    parts = [{"kind": "block", "look": 0, "parts": []}, goal["shape"]]
    assert (guest["role"], guest["shape"]) == ("guest", {"kind": "couple", "parts": parts})


def test_a_level_is_won_by_working_forward(open_page):
    page = open_page(BLANK)
    hands = Hands(page).open("workshop/12")
    hands.pick("2")
    hands.press("More…", "Add a blueprint…", "funnel", "mouth", "bare head")
    hands.operate(page.get_by_role("dialog").get_by_role("button", name="carrying a gap").first)
    hands.press("tank 1")
    hands.through(lambda: hands.press("Use it"))
    wished = re.compile("^To build: funnel .* eats bare head, .* carrying tank 1$")
    expect(page.get_by_role("button", name=wished)).to_be_visible()
    for move in ("drop 0 brick0", "break 1 left", "feed 4 5"):
        hands.move(move)
    won = hands.win(["seal 6 brick0"])
    expect(won.get_by_role("img", name=stars(3))).to_be_visible()


def test_a_trick_is_saved_and_used_by_touch_pointer_and_keys(open_page, audit):
    page = open_page(BLANK, phone=True, refusals=[422])
    hands = Hands(page, "tap").open("rescue/3")
    for move in ("mate 0 1 1", "mate 4 2 2"):
        hands.move(move)
    hands.press("Tricks")
    page.get_by_label("By the name").fill("<b>Chain</b>")
    hands.press("Save")
    expect(page.get_by_role("article", name="<b>Chain</b>")).to_contain_text("2 moves")
    audit(page, "tricks")
    assert_no_logic(page)

    hands = Hands(page, "click").open("rescue/2")
    hands.press("Tricks", "Use")
    for piece in "012":
        hands.pick(piece)
    expect(page.get_by_role("status")).to_contain_text("That trick does not fit")
    hands.press("Hint")  # an old failure hides no warning
    expect(page.get_by_role("status")).to_have_text(re.compile(r"^\s*Start with what is ringed"))
    hands.how = "keys"
    page.keyboard.press("t")
    hands.press("Use")
    for piece in "01":
        hands.pick(piece)
    expect(page.get_by_role("status")).to_contain_text("pick piece 3 of 3")
    audit(page, "trick-in-use")
    assert_no_logic(page)
    won = hands.through(lambda: hands.pick("3")).win([])
    expect(won.get_by_role("img", name=stars(3))).to_be_visible()

    hands.how = "click"
    hands.press("Close", "Tricks")
    with page.expect_request("**/api/rules/*"):
        page.once("dialog", lambda question: question.accept())
        with page.expect_event("dialog") as question:
            hands.press("Forget")
    assert "Forget the trick" in question.value.message
    expect(page.get_by_role("article")).to_have_count(0)


def test_a_move_whose_reply_is_lost_is_made_once(open_page):
    page = open_page(BLANK, refusals=["ERR_FAILED"])
    hands = Hands(page).open("rescue/7")

    def lose(route):
        route.fetch()
        route.abort()

    page.route("**/moves", lose, times=1)
    hands.move(solution("rescue", 7)[0])
    hands.through(page.reload)
    assert hands.play["view"]["steps"] == 1


def test_a_busy_server_is_asked_again_without_a_word(open_page):
    page, refused = open_page(BLANK, refusals=[503]), []

    def busy(route):
        refused.append(route.request.url)
        route.fulfill(status=503, json={"detail": "the server is busy", "busy": True})

    page.route("**/api/plays", busy, times=2)
    Hands(page).open("rescue/7")
    assert len(refused) == 2


def test_a_second_window_catches_up(open_page):
    page = open_page(BLANK, refusals=[409])
    hands = Hands(page).open("rescue/7")
    Hands(page.context.new_page()).open("rescue/7").move("mate 2 3 2")
    hands.pick("2.0")
    hands.pick("4.0")
    expect(page.get_by_role("status")).to_contain_text("went on in another window")
    expect(page.locator(".catabot")).to_have_count(7)


def test_hundreds_of_blocks_differ_without_colour(open_page):
    page = open_page(BLANK)
    atoms = 768

    def enlarge(route):
        play = route.fetch().json()
        play["view"]["catabots"] = [[*range(first, first + 6)] for first in range(1, atoms, 6)]
        route.fulfill(json=play)

    page.route("**/api/plays", enlarge)
    Hands(page).open("rescue/7")
    looks = page.locator('[data-spot*="."]').evaluate_all(
        """all => all.map(block => [
            block.querySelectorAll('.limb').length,
            block.querySelector('[fill^=url]').getAttribute('d'),
            block.querySelector('[fill^=url]').getAttribute('fill'),
            block.querySelector('circle + path')?.getAttribute('d'),
            block.getAttribute('aria-label')])"""
    )
    drawn = [tuple(look[:4]) for look in looks]
    assert len(set(drawn)) == len({look[4] for look in looks}) == atoms
    # The first 128 stay apart even if any one feature is overlooked.
    for missed in range(4):
        assert len({look[:missed] + look[missed + 1 :] for look in drawn[:128]}) == 128
    tiles = page.locator("pattern path").evaluate_all("all => all.map(p => p.getAttribute('d'))")
    assert len(set(tiles)) == len(tiles) == 8
