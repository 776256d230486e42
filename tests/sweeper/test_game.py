import tracemalloc
from pathlib import Path

import pytest

from playproof import sweeper
from playproof.base.errors import IllegalMove
from playproof.play.chance import Chance
from playproof.play.history import Play, SavedPlay
from playproof.sweeper.tiles import Tiles
from tests.sweeper import naive

SAMPLES = Path(__file__).parents[1] / "samples"


def classic():
    return Play(sweeper.Sweeper(sweeper.Board.classic(4, 3, [(1, 0), (2, 3)], start=(0, 2))))


@pytest.mark.parametrize("tier", ["basic", "linear", "rounding", "complete"])
@pytest.mark.parametrize("kind", [{"mines": 20}, {"colours": 3, "rules": ["symmetry", "chains"]}])
def test_hints_alone_win_whatever_is_marked(kind, tier):
    game = sweeper.Sweeper(next(sweeper.generate(9, 8, **kind, tier=tier, seed=3)))
    play, chance = Play(game), Chance(1)
    for _ in range(10):
        play.move(chance.choice([m for m in game.moves(play.state) if m.startswith("exclude")]))
    while found := sweeper.hint(game, play.state):
        assert sweeper.counter_board(game, play.state, found.moves[-1]) is None
        for move in found.moves:
            play.move(move)
    assert play.outcome == "won"


def test_the_view_shows_nothing_hidden():
    games = [
        sweeper.Sweeper(sweeper.parse(f"sweeper 1\ncolours 3\nboard\nr0! {rest}"))
        for rest in ("b0 y1 y", "y1 y1 r")
    ]
    states = [game.apply(game.start(), "exclude 0 1 blue") for game in games]
    assert games[0].view(states[0]) == games[1].view(states[1])
    assert games[0].moves(states[0]) == games[1].moves(states[1])
    assert games[0].view(states[0])["tiles"][0][1] == {
        "colour": None,
        "not": ["blue"],
        "label": None,
    }


@pytest.mark.parametrize("colours", [None, 3])
def test_every_listed_move_is_legal(colours):
    for seed in range(5):
        game, chance = sweeper.Sweeper(naive.random_board(seed, colours, naive.RULES)), Chance(seed)
        state = game.start()
        for _ in range(15):
            after = [game.apply(state, move) for move in game.moves(state)]
            assert state not in after
            state = chance.choice([s for s in after if not s.mistake] or [state])


def test_flag_and_chord():
    play = classic()
    with pytest.raises(IllegalMove, match="nothing follows"):
        play.move("chord 1 1")
    play.move("paint 1 0 mine")
    assert play.game.view(play.state)["tiles"][1][0]["not"] == ["safe"]
    play.move("chord 1 1")
    assert play.outcome == "won"


def test_a_chord_on_a_wrong_flag_loses():
    play = classic()
    play.move("exclude 2 0 safe")
    play.move("chord 1 1")
    assert play.game.view(play.state)["mistake"] == [1, 0, "safe"]
    assert play.undo()
    assert play.outcome is None


def test_a_guess_has_a_counter_board():
    play = classic()
    other = sweeper.counter_board(play.game, play.state, "paint 0 0 safe")
    assert play.game.position(play.state).admits(other.colouring())
    assert sweeper.view_of(other)["tiles"][0][0]["colour"] == "mine"


@pytest.mark.parametrize(
    ("move", "message"),
    [
        ("paint 0 2 safe", "already painted"),
        ("paint 9 0 safe", "off the board"),
        ("paint 0 0 red", "not a colour here"),
        ("paint 0 0", "a move is"),
        ("unmark 0 0", "no such mark"),
        ("chord row 0", "no clue"),
    ],
)
def test_illegal_moves_say_why(move, message):
    with pytest.raises(IllegalMove, match=message):
        classic().move(move)


@pytest.mark.parametrize("size", [1, 32, 33, 1024, 1500])
def test_tiles_behave_as_bytes_and_never_change(size):
    chance, plain = Chance(size), bytearray(size)
    kept = [(Tiles.of(bytes(plain)), bytes(plain))]
    for _ in range(20):
        changes = {chance.below(size): chance.below(16) for _ in range(chance.below(6))}
        for tile, value in changes.items():
            plain[tile] = value
        kept.append((kept[-1][0].changed(changes), bytes(plain)))
    for tiles, expected in kept:
        assert bytes(tiles) == bytes(tiles[tile] for tile in range(size)) == expected
        assert tiles == Tiles.of(expected)


def test_a_move_does_not_copy_the_board():
    mines = [(row, column) for row in range(0, 150, 2) for column in range(150)]
    play = Play(sweeper.Sweeper(sweeper.Board.classic(150, 150, mines, start=(149, 0))))
    tracemalloc.start()
    for move in ("paint 148 0 mine", "paint 148 1 mine", "chord 149 0"):
        play.move(move)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 150 * 150


def test_a_stored_play_resumes():
    saved = SavedPlay.read(SAMPLES / "sweeper-play.json")
    assert Play.resume(saved, "sweeper", sweeper.Sweeper.from_setup).outcome == "won"
