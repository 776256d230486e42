"""Lessons played on the pieces alone, and the reasons given for wrong moves."""

import pytest
from playwright.sync_api import expect

from tests.pages.hands import BLANK, Hands, assert_no_logic

# Each move is the two spots that the lesson says to pick: a piece, or a path to one of its parts.
ON_THE_PIECES = {
    "fuel/11": ["0.0.0 1.0.0", "8.0 2.0"],
    "fuel/14": ["0.0.0 0.0.1", "7.0 1.0"],
    "fuel/15": ["0.0 turn", "6.0 1.0"],
    "fuel/16": ["0.0.0.0 1.0.0", "8.0 2.0"],
    "workshop/3": ["1 1.0", "2 2.1", "0 0.1", "0 0.0"],
    "workshop/6": ["0 3", "1 4", "8 5", "2 6"],
    "workshop/7": ["0 2", "3 3.1"],
    "workshop/9": ["1 1.0", "3 3.0", "0 5", "6 6.1"],
    "workshop/13": ["2 2.0", "0 3", "5 5.1", "3 1", "7 6"],
    "workshop/14": ["0 1", "2 2.1", "3 4.0"],
    "workshop/16": ["0 1.0"],
}

# The spots to pick, and words from the reason why they make no move.
WRONG = {
    "rescue/1": {"0.0 1.0": "different kinds"},
    "fuel/2": {"0.0 1.0": "Drop that brick into the tank first", "tray.0 1.0": "only into a tank"},
    "fuel/6": {"0.0.0 1.0.0": "A pipe cannot leave its catabot"},
    "fuel/11": {"1.0 2.0": "A balance may swap one", "0.0.0 2.0.0": "does not match the pan"},
    "workshop/2": {"2 0": "eats only a body exactly like", "1 3": "egg does not hold"},
    "workshop/11": {"1 2": "differs from the blueprint", "0 1": "Neither is a mouth"},
}


@pytest.mark.parametrize(("world", "how"), [("fuel", "click"), ("workshop", "tap")])
def test_lessons_are_won_on_the_pieces(open_page, audit, world, how):
    page = open_page(BLANK, phone=how == "tap")
    hands = Hands(page, how)
    for level in [level for level in ON_THE_PIECES if level.startswith(world)]:
        hands.open(level)
        for move in ON_THE_PIECES[level]:
            hands.put(*move.split())
        hands.win([])
        assert hands.play["result"]["stars"] == 3
    hands.open(f"{world}/12").pick("0.0.0" if world == "fuel" else "0")
    audit(page, f"{world}-parts")
    assert_no_logic(page)


def test_a_wrong_move_is_told_why(open_page):
    page = open_page(BLANK)
    for level, tries in WRONG.items():
        hands = Hands(page).open(level)
        for spots, reason in tries.items():
            for spot in spots.split():
                hands.pick(spot)
            expect(page.get_by_role("status")).to_contain_text(reason)
            page.keyboard.press("Escape")
    hands.spot("0").drag_to(hands.spot("2"), steps=3)
    expect(page.get_by_role("status")).to_contain_text("differs from the blueprint")


def test_a_phone_keeps_the_blueprint_to_build_in_sight(open_page):
    hands = Hands(open_page(BLANK, phone=True), "tap").open("workshop/26")
    expect(hands.spot("3")).to_be_in_viewport(ratio=0.9)
    hands.open("workshop/15").put("0", "2")
    expect(hands.spot("4")).to_be_in_viewport(ratio=0.9)
