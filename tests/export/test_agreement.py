"""An exported page must show what Python shows, and its plays must pass the checker."""

import json

import pytest

from playproof.ceptre import load, parse
from playproof.ceptre.frontend.files import example_names
from playproof.ceptre.states import turn_move
from playproof.verify import Certificate, verify

NUMBERS = "nat : type. #builtin NAT nat.  int : type. #builtin INT int.\n"

TWINS = f"""{NUMBERS} coin nat : pred.  gem nat : pred.  a : pred.  z : pred.  bell nat : action.
stage s = {{
  take : coin N * coin M * z -o gem N * z.
  take : coin N * coin M -o gem M * "Twice {{N}}.".
  same : gem N -o coin N.
  same : gem N -o coin N.
  ring : $a -o bell 1.
  ring : $a -o bell 2.
  peek : $coin N * a -o a * a.
  mint : gem N -o !coin N * coin N.
}}
#interactive s.
again : qui * stage s -o stage s * coin 1.
#trace _ s {{coin 1, !coin 1, coin 2, !coin 2, coin 10, a, z}}."""

WORDS = f"""{NUMBERS} player : type = ann | bob.  peano : type.  o : peano.  up peano : peano.
card : type.  joker : card.  pip int player : card.
name player string : pred.  holds player card : pred.  rank peano : pred.  at int : pred.
debt player nat : pred.  huge nat : pred.
#secret holds P (pip _ _) to P.  #secret debt ann (N + 2).  #secret name _ "é \\"q\\"" to bob.
stage s = {{
  say [by P, caption "{{^S}} </script> {{X / 2}} {{X mod 3}} {{C}}", column X / 2, row X mod 3] :
    $name P S * $holds P C * at X * rank R
    -o at (X - 1) * rank (up R) * "{{^S}} has {{C}} at {{R}}." to P
     * every {{ $holds Q D -o "{{^Q}} hides {{D}}." to Q }} * "Then {{X}}, {{not a hole}}.".
  owe [by P, caption "{{H + 9007199254740993}}"] : debt P N * N < 4 * $huge H -o debt P (N + 1).
}}
#payoff P = N : debt P N.
#tile at X [column (X mod 4), row 0 - X / 4, glyph "{{X}}", colour red].
#tile holds P C [column 1, row 0, glyph "{{C}}", fill blue, layer -1].
#trace 12 s {{
  name ann "é \\"q\\"", name bob "😀\\n", name bob "￮", holds ann joker, holds ann (pip -3 bob),
  holds bob (pip 10 ann), holds bob (pip 9 ann), holds bob (pip 9 ann), rank o, at 2,
  debt ann 0, debt bob 0, huge 9007199254740993
}}."""

BROKEN = f"""{NUMBERS} n nat : pred.
stage s = {{ up : n N -o n (N + 1). }}  #never three : n 3.  #trace _ s {{n 0}}."""


def check_plays(drive, world, seeds=(1, 2), steps=30):
    """Replays the page's random plays in Python, and gives their certificates."""
    certificates = []
    for play in drive("wander", world, seeds=seeds, steps=steps):
        assert play["passed"] is None
        state, certificate = world.start(), play["certificate"]
        for moment, label in zip(
            play["moments"], [*certificate["evidence"]["moves"], None], strict=True
        ):
            turn = moment["turn"]
            is_drawn = turn and world.current_player(state) is None
            now = world.apply(state, turn_move(turn)) if is_drawn else state
            at_limit = state.steps == world.setting.trace.limit
            if not at_limit and not state.broken:
                assert turn == world.current_player(now)
                offered = [m for m in world.moves(now) if m != "(quiesce)"]
                chances = [m for m in world.odds(now) if not m.startswith("(turn ")]
                assert moment["labels"] == (offered if turn else chances)
            for viewer, shown in zip([None, *world.players], moment["views"], strict=True):
                check_view(shown, world.view(state, viewer), world.view(now, viewer), at_limit)
            state = state if label is None else world.apply(now, label)
        certificate["problem"] = world.setup()
        verdict = verify(Certificate.parse(json.dumps(certificate)))
        assert verdict.valid, verdict.reason
        certificates.append(certificate["evidence"])
    return certificates


def check_view(shown, view, with_turn, at_limit):
    for key in ("steps", "state", "board", "violated", "payoffs"):
        assert shown[key] == view[key], key
    if not at_limit:
        assert (shown["player"], shown["turn"]) == (with_turn["player"], with_turn["turn"])
        moves = [without(move, "weight") for move in with_turn["moves"]]
        assert shown["moves"] == (moves if with_turn["player"] else [])
    if view["last"]:
        assert without(shown["last"], "by") == without(view["last"], "removed", "added")


def without(record, *keys):
    return {key: value for key, value in record.items() if key not in keys}


@pytest.mark.parametrize("name", example_names())
def test_each_example_looks_and_plays_as_in_python(drive, name):
    check_plays(drive, load(name))


def test_each_shared_game_looks_and_plays_as_in_python(drive, shared):
    for path in sorted((shared / "data/games").glob("*.cep")):
        check_plays(drive, load(path), seeds=[3], steps=20)


def test_moves_of_one_label_are_numbered_as_the_kernel_numbers_them(drive):
    plays = check_plays(drive, parse(TWINS), seeds=list(range(6)), steps=15)
    moves = {move for play in plays for move in play["moves"]}
    assert "(quiesce)" in moves
    assert any(move.endswith(" #2") for move in moves)
    assert any(move.endswith(" #3") for move in moves)


def test_strings_sums_secrets_and_addressed_narration_agree(drive):
    plays = check_plays(drive, parse(WORDS), seeds=[1, 2, 3])
    assert {play["ended"] for play in plays} == {"limit"}


def test_a_broken_invariant_ends_the_play(drive):
    [play] = check_plays(drive, parse(BROKEN), seeds=[1])
    assert (play["ended"], play["violated"]) == ("violated", "three")


def test_a_play_that_passes_a_bound_stops_before_that_step(drive):
    world = parse(BROKEN.replace("N + 1", "2 * N + 4"))
    [play] = drive("wander", world, seeds=[1], steps=100)
    assert play["passed"]["bound"].startswith("a number left the range")
    certificate = {**play["certificate"], "problem": world.setup()}
    assert "has a play of 59 steps" in verify(Certificate.parse(json.dumps(certificate))).claim
