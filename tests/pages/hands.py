"""Plays catabot levels on the page, as a person would: by mouse, by touch or by keyboard."""

import re

from playwright.sync_api import expect

from playproof import catabot

BLANK = "about:blank"
WORLDS = {"rescue": "propositional", "fuel": "first-order", "workshop": "deduction"}


def is_play(response):
    return response.ok and re.search(r"/api/plays(/\d+(/moves|/use)?)?$", response.url)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def solution(world, number):
    return catabot.campaign(WORLDS[world])[number - 1].solution


def tank_spot(view, piece, network):
    waiting = [
        (f"{piece}.{index}.{place}", stack)
        for index, block in enumerate(view["catabots"][piece]["blocks"])
        for place, stack in enumerate(block["fuel"])
    ]
    for spot, stack in waiting:
        if stack.get("tank") == network:
            return spot
        waiting += [(f"{spot}.{place}", above) for place, above in enumerate(stack.get("on", []))]
    raise LookupError(network)


def spots_of(view, move):
    """The two things on the screen that make a move."""
    verb, *words = move.split()
    numbers = [int(word) for word in words if word.isdigit()]
    if view["game"] == "deduction":
        return str(numbers[0]), f"do {move}"
    if view["game"] == "propositional":
        one, other, atom = numbers
        block = atom if atom in view["catabots"][one] else -atom
        ends = [(one, block), (other, -block)]
        return [f"{piece}.{view['catabots'][piece].index(end)}" for piece, end in ends]
    reserve = [number for number, each in enumerate(view["catabots"]) if each["reserve"]]
    reflexivity, symmetry = (reserve[0] - 2, reserve[0] - 1) if reserve else (None, None)
    match verb, *numbers:
        case "mate", one, law, block, _ if law == reflexivity:
            return f"{one}.{block}.0", f"{one}.{block}.1"
        case "mate", one, law, block, _ if law == symmetry:
            return f"{one}.{block}", "turn"
        case "mate", one, other, block, second:
            return f"{one}.{block}", f"{other}.{second}"
        case "factor", one, block, second:
            return f"{one}.{block}", f"{one}.{second}"
        case "drop", one, tank, brick:
            return f"tray.{brick}", tank_spot(view, one, tank)
        case "pipe", one, tank, second:
            return tank_spot(view, one, tank), tank_spot(view, one, second)
        case "swap", one, other, balance, pan, *place:
            return f"{one}.{balance}.{pan}", ".".join(map(str, [other, *place]))


class Hands:
    """`how` is click, drag, tap or keys."""

    def __init__(self, page, how="click"):
        self.page, self.how, self.play = page, how, None

    def spot(self, key):
        return self.page.locator(f'[data-spot="{key}"]')

    def through(self, action):
        """Do something that opens a play or makes a move, and wait until the page shows that."""
        with self.page.expect_response(is_play) as reply:
            action()
        self.play = reply.value.json()
        shown = f'.play[data-play="{self.play["id"]}.{self.play["version"]}"]'
        expect(self.page.locator(shown)).to_be_visible()
        return self

    def open(self, route):
        return self.through(lambda: self.page.goto(f"/catabot#/{route}"))

    def operate(self, control, key="Tab"):
        if self.how != "keys":
            return control.tap() if self.how == "tap" else control.click()
        for _ in range(60):
            if control.evaluate("control => control === document.activeElement"):
                return self.page.keyboard.press("Enter")
            self.page.keyboard.press(key)
        raise AssertionError(f"the keyboard does not reach {control}")

    def press(self, *names):
        for name in names:
            self.operate(button(self.page, name))

    def pick(self, key):
        if key.startswith("do ") and not self.spot(key).count():
            self.press("More…")
        self.operate(self.spot(key), "ArrowRight" if self.page.locator(".lit").count() else "Tab")

    def move(self, move):
        return self.put(*spots_of(self.play["view"], move))

    def put(self, first, second):
        """Make a move by putting one spot to another."""
        if self.how == "drag":
            return self.through(lambda: self.spot(first).drag_to(self.spot(second), steps=3))
        self.pick(first)
        return self.through(lambda: self.pick(second))

    def win(self, moves=None):
        """Without moves, work them out from what a propositional level shows."""
        if moves is None:
            game = catabot.game_of(catabot.Cnf.of(self.play["view"]["catabots"]))
            moves = catabot.hint(game, []).line
        for move in moves:
            self.move(move)
        dialog = self.page.get_by_role("dialog", name=re.compile("Escaped|Built|Bred"))
        expect(dialog).to_be_visible()
        return dialog

    def win_level(self, world, number):
        return self.open(f"{world}/{number}").win(solution(world, number))


def assert_no_logic(page, *secrets):
    """Neither the eye nor a screen reader meets logic, or any of these words."""
    shown = page.title() + page.url + page.locator("body").aria_snapshot()
    shown = re.sub(r"/url: .*|\[\w+(=\w+)?\]", "", shown)
    terms = r"clause|literal|\batom|formula|resolution|propositional|first.order|deduction|theorem"
    found = re.findall(rf"[¬∧∨→↔∀∃⊥⊢|&~=]|\w\(|(?:block|brick|tank)\d|{terms}", shown, re.I)
    assert found + [secret for secret in secrets if secret in shown] == []
