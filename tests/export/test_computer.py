"""The computer's player in an exported page: it plays well, and cannot see what is hidden."""

from collections import Counter

from playproof.ceptre import load, parse

# Bob wins by naming the hand that Ann has closed.
HANDS = """player : type = ann | bob.  hand : type = left | right.
start : pred.  closed hand : pred.  guessing : pred.  named hand : pred.
SECRET
stage s = {
  hide [by ann] : start * H : hand -o closed H * guessing.
  name [by bob] : guessing * H : hand -o named H.
}
#payoff bob = 1 : closed H * named H.
#trace _ s {start}."""

# Ann draws four cards of forty, and then shows them one by one.
DECK = """nat : type. #builtin NAT nat.  player : type = ann | bob.
deck nat : pred.  owed : pred.  holds nat : pred.  shown nat : pred.
#secret deck _.  #secret holds _ to ann.
stage s = {
  deal [priority 1] : owed * deck N -o holds N.
  show [by ann] : holds N -o shown N.
}
#trace _ s {owed, owed, owed, owed, CARDS}.""".replace(
    "CARDS", ", ".join(f"deck {n}" for n in range(40))
)

HIDINGS = [["hide left"], ["hide right"]]


def test_it_takes_a_win_that_it_can_see(drive):
    choices = drive("choose", parse(HANDS.replace("SECRET", "")), histories=HIDINGS, times=10)
    assert choices == [["name left"] * 10, ["name right"] * 10]


def test_its_choices_do_not_depend_on_a_secret(drive):
    world = parse(HANDS.replace("SECRET", "#secret closed _ to ann."))
    after_left, after_right = drive("choose", world, histories=HIDINGS, times=30)
    assert after_left == after_right
    assert set(after_left) == {"name left", "name right"}


def test_it_uses_what_it_was_told(drive):
    told = HANDS.replace("-o closed H", '-o "It is {H}." to bob * closed H')
    world = parse(told.replace("SECRET", "#secret closed _ to ann."))
    choices = drive("choose", world, histories=HIDINGS, times=10)
    assert choices == [["name left"] * 10, ["name right"] * 10]


def test_it_imagines_every_hand_that_fits_about_equally(drive):
    history = ["deal_ann cat", "deal_ann bear", "deal_bob mouse", "deal_bob wolf"]
    states = drive("imagine", load("menagerie"), history=history, player=1)
    assert all({"holds bob mouse", "holds bob wolf"} <= set(state) for state in states)
    left_over = Counter(fact for state in states for fact in state if fact.startswith("deck"))
    assert left_over.keys() == {"deck cat", "deck bear", "deck elephant"}
    assert min(left_over.values()) >= 30


def test_it_recovers_when_revealed_cards_rule_out_all_that_it_imagined(drive):
    history = ["deal 7", "deal 31", "deal 18", "deal 2", "show 18", "show 7", "show 2"]
    states = drive("imagine", parse(DECK), history=history, player=1)
    assert states
    assert all({"shown 18", "shown 7", "shown 2"} <= set(state) for state in states)
