"""Each lesson is played as its text says, and the campaigns keep the levels that were released."""

import hashlib
import json
import re

import pytest

from playproof import catabot
from tests.server.fixtures import serving
from tests.server.playing import campaign, make

GAMES = ("propositional", "first-order", "deduction")
LESSONS = {level.name: level for game in GAMES for level in catabot.campaign(game) if level.lesson}

# For each level, the words of its lesson in their order, and the moves that they tell one to make.
AS_TOLD = {
    "rescue-01": {"Mate the two that fit": ["mate 0 2 1"]},
    "rescue-02": {"A child keeps": ["mate 0 1 2"], "Children can mate": ["mate 4 3 1"]},
    "rescue-03": {"the child gets only one": ["mate 0 1 1", "mate 4 2 2", "mate 5 3 3"]},
    "rescue-04": {"can mate again": ["mate 1 3 2", "mate 2 4 3", "mate 0 5 1"]},
    "rescue-05": {"Only one pair vanishes": ["mate 0 2 2", "mate 1 3 2", "mate 4 5 1"]},
    "rescue-06": {
        "need not use every catabot": ["mate 0 2 1", "mate 1 6 4", "mate 8 9 3"],
        "within par": ["mate 5 7 1", "mate 10 11 2"],
    },
    "first-order-01": {"bricks are the same": ["mate 0 2 0 0"]},
    "first-order-02": {"Drop the right one": ["drop 0 0 0"], "mate the child": ["mate 2 1 0 0"]},
    "first-order-03": {"drop a brick into one": ["drop 2 0 1", "mate 1 4 0 0", "mate 3 5 0 0"]},
    "first-order-04": {"from the bottom up": ["drop 0 0 0", "drop 2 0 1", "mate 3 1 0 0"]},
    "first-order-05": {"join when you mate": ["drop 1 1 0", "mate 0 3 0 0", "mate 2 4 0 0"]},
    "first-order-06": {"pipe them together": ["pipe 0 0 1", "pipe 1 0 1", "mate 2 3 0 0"]},
    "first-order-07": {
        "help again": ["drop 1 0 0", "mate 0 3 0 0"],
        "and again": ["drop 1 0 1", "drop 5 0 0", "mate 4 6 0 0", "mate 7 2 0 0"],
    },
    "first-order-08": {
        "Find the mate": ["drop 0 0 1", "drop 4 0 2", "drop 2 0 2", "mate 5 6 0 0", "mate 3 7 0 0"]
    },
    "first-order-09": {"by themselves": ["mate 0 2 0 0", "mate 1 5 0 0", "mate 6 3 0 0"]},
    "first-order-10": {"squeeze them": ["factor 0 0 1", "factor 1 0 1", "mate 2 3 0 0"]},
    "first-order-21": {"Pick the brick on one pan": ["swap 0 2 0 1 0 0", "mate 8 1 0 0"]},
    "first-order-11": {
        "Swap the top brick": ["swap 0 1 0 0 0 0 0"],
        "mate the child": ["mate 9 2 0 0"],
    },
    "first-order-22": {"Swap as before": ["swap 0 2 0 1 0 0", "mate 10 1 0 0"]},
    "first-order-23": {"pick one pan and then the other": ["mate 0 2 0 0", "mate 7 1 0 0"]},
    "first-order-24": {"turn it round": ["mate 1 3 0 1"], "mate the child": ["mate 6 0 0 0"]},
    "first-order-12": {
        "Change the balance with tanks": ["swap 1 0 0 0 0 0 0"],
        "mate with the one with sockets": ["mate 8 2 0 0"],
    },
    "first-order-14": {
        "its own socket": ["mate 1 1 1 0"],
        "doubles its stride": ["mate 3 3 1 0", "mate 4 4 1 0", "mate 0 5 0 0", "mate 6 2 0 0"],
    },
    "build-01": {"the half to break off": ["break 0 right"]},
    "build-02": {"Pick a mouth": ["feed 1 0", "feed 2 4"]},
    "build-03": {
        "A couple needs both halves": ["build 1", "break 0 left"],
        "only one prong": ["build 2 right", "break 0 right"],
    },
    "build-04": {"pick its blueprint": ["build 2"], "Make the egg": ["feed 0 3", "feed 1 5"]},
    "build-05": {
        "To use a fork": ["part 0 for 3"],
        "in both": ["feed 1 4", "feed 2 6", "break 9 left"],
    },
    "build-06": {
        "Use the fork": ["part 0 for 3", "feed 2 6"],
        "a bare head hatches": ["feed 1 4"],
        "that room's blueprint": ["grow 9 @5"],
    },
    "build-21": {"then the blueprint": ["feed 0 for 2"], "to build": ["build 3 right"]},
    "build-22": {
        "Build one mouth": ["build 1"],
        "the mouth inside": ["build 3"],
        "used further in": ["feed 0 2"],
    },
    "build-07": {
        "Open both rooms": ["build 1", "build 3"],
        "the innermost blueprint": ["feed 0 for 5"],
        "build its food": ["build 6"],
    },
    "build-23": {"Pick the funnel, then a brick": ["drop 0 brick0", "feed 3 1"]},
    "build-24": {"the brick to hide": ["build 2 brick1"]},
    "build-08": {
        "Drop a brick": ["drop 0 brick0"],
        "feed the mouth": ["break 1 left", "feed 3 4"],
        "hide the same brick": ["build 2 brick0"],
    },
    "build-09": {
        "To build a funnel": ["build 2"],
        "Drop that one": ["drop 0 @3", "drop 1 @3", "break 5 right", "feed 6 7"],
    },
    "build-25": {
        "To use a lock": ["unseal 0 for 1"],
        "Hide that": ["build 3 @2", "break 2 right"],
    },
    "build-11": {
        "Open the lock first": ["unseal 0 for 2"],
        "for the funnel": ["drop 1 @3", "break 3 right", "feed 5 6"],
        "your own lock": ["build 4 @3", "build 8", "break 3 left"],
    },
    "build-26": {"the brick to swap": ["unswap 0 for 2 #0"]},
    "build-10": {
        "Swap until": ["swap 0 2 #1", "swap 1 5 #0", "swap 0 6 #0"],
        "a mouth from the funnel": ["drop 3 brick1", "feed 8 7"],
    },
    "build-27": {"flip it": ["flip for 1"], "Make a bare head": ["feed 0 2"]},
    "build-12": {
        "Use the fork": ["part 1 for 2"],
        "flip the blueprint": ["flip for 4", "feed 0 7", "feed 3 9"],
    },
    "build-13": {
        "open the rooms": ["build 2", "unseal 0 for 4"],
        "drop bricks": ["drop 5 @3", "drop 1 @5", "drop 8 @3", "feed 7 9", "build 6 left"],
    },
}

# The levels of the first release, in its order: a digest of their names and setups.
RELEASED = {
    "propositional": (50, "ea3ad667668b2c26"),
    "first-order": (20, "27068b25813ddbea"),
    "deduction": (20, "896fc7a0e4843d7a"),
}


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_is_won_at_par_by_doing_what_it_says(name):
    level, told = LESSONS[name], AS_TOLD[name]
    assert re.search(".*".join(map(re.escape, told)), level.lesson)
    game = catabot.build_game(level.game, level.setup)
    state = catabot.replay(game, [move for moves in told.values() for move in moves])
    assert (game.outcome(state), game.steps(state)) == ("won", level.par)


def idea_of(move, view):
    """What a player must know to make a move: its verb, and what it is made on."""
    verb, *words = move.replace("unswap", "swap").split()
    numbers = [int(word) for word in words if word.isdigit()]
    if view["game"] == "deduction":
        shape = view["pieces"][numbers[0]]["shape"]["kind"]
        return (verb, shape) if verb == "build" else (verb, "for" in words)
    reserve = [number for number, each in enumerate(view["catabots"]) if each["reserve"]]
    laws = {reserve[0] - 2: "cancel", reserve[0] - 1: "turn"} if reserve else {}
    return next((laws[n] for n in numbers[:2] if verb == "mate" and n in laws), verb)


@pytest.mark.parametrize(("game_name", "basics"), [("first-order", 0), ("deduction", 3)])
def test_a_lesson_brings_one_new_kind_of_move_at_most(game_name, basics):
    known = set()
    for number, level in enumerate(catabot.campaign(game_name), 1):
        game = catabot.build_game(level.game, level.setup)
        view = game.view(game.start())
        ideas = set()
        for count, move in enumerate(level.solution if level.lesson else (), 1):
            ideas.add(idea_of(move, view))
            view = game.view(catabot.replay(game, level.solution[:count]))
        allowed = 0 if level.lesson.startswith("Nothing is new") else 1
        assert number <= basics or len(ideas - known) <= allowed, level.name
        known |= ideas


@pytest.mark.parametrize("game_name", GAMES)
def test_released_levels_keep_the_names_and_setups_that_their_stars_are_stored_under(game_name):
    count, digest = RELEASED[game_name]
    levels = sorted(catabot.campaign(game_name), key=lambda level: level.name)[:count]
    text = json.dumps([(level.name, level.setup) for level in levels], sort_keys=True)
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == digest


def test_stars_and_plays_follow_a_level_that_has_moved(tmp_path, monkeypatch):
    url, current = str(tmp_path / "test.db"), catabot.campaign

    def released(game_name):
        return sorted(current(game_name), key=lambda level: level.name)[: RELEASED[game_name][0]]

    monkeypatch.setattr(catabot, "campaign", released)
    with serving(url) as api:
        player = api.player()
        make(player, campaign(player, 12, "first-order"), LESSONS["first-order-12"].solution)
        begun = make(player, campaign(player, 7, "deduction"), ["build 1"])
    monkeypatch.setattr(catabot, "campaign", current)
    with serving(url) as api:
        player = api.caller(player.token)
        listed = player.get("/api/catabot")["campaigns"]["first-order"]
        assert [(each["number"], each["stars"]) for each in listed if each["stars"]] == [(16, 3)]
        assert campaign(player, 9, "deduction", resume=True)["view"] == begun["view"]
