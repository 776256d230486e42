"""Boards, pictures and captions, and games with them in the terminal."""

import io
import json
from xml.etree import ElementTree

import pytest

from playproof.ceptre import Session, load, parse
from playproof.ceptre.printing import column_name, show_board
from playproof.ceptre.screen import CeptreScreen, Seating
from playproof.play.terminal import Terminal
from tests.ceptre.helpers import GAMES, INT, program

pytestmark = pytest.mark.kernel

DROP = (
    (GAMES / "connect4.cep")
    .read_text()
    .replace("[by P]", '[by P, column C, caption "{^P}: drop in column {C + 1} {not a hole}"]')
    + """#board 7 6.
    #tile at P C R [column C, row 5 - R, glyph "{^P}"].
    #tile height C R [column C, row 5 - R, color "#ABCDEF"]."""
)


def screen(monkeypatch, session, typed, people=None, **seating):
    """What the terminal shows when these lines are typed."""
    output = io.StringIO()
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    people = session.world.players if people is None else people
    seats = Seating(people, hand_over=lambda name: print(f"<{name}>", file=output), **seating)
    Terminal(CeptreScreen(session, seats), output=output).run()
    return output.getvalue()


def test_a_picture_stands_for_its_facts():
    legend = '#legend "a" : score ann X * !n (9 - Y).  #legend "." : ().  #legend "-" : cash -Y.'
    text = INT + program("", 'k, " a", b', legend + 'context k = { "a.", "..-" }.')
    assert Session(parse(text)).state == [
        *("!n 9", "!n 9", "b", "cash -1", "score ann 0", "score ann 1")
    ]


def test_skinners_level_as_a_picture_has_the_same_facts(shared):
    text = (shared / "data/games/sokoban.cep").read_text()
    rows = [line[4:] for line in text.splitlines() if line.startswith("%   ")]
    legend = {"#": "()", " ": "clear X Y", ".": "clear X Y * goal X Y", "@": "man X Y"}
    legend |= {"$": "box X Y", "*": "box X Y * goal X Y"}
    text += "".join(f'#legend "{char}" : {facts}.' for char, facts in legend.items())
    text += f"#trace _ play {{ {', '.join(map(json.dumps, rows))} }}."
    assert Session(parse(text, trace=2)).state == Session(parse(text)).state


def test_a_board_and_its_moves_come_from_one_json_description():
    session = Session(parse(DROP))
    session.step("drop red yellow 2 0")
    view = session.view("yellow")
    assert (view["board"]["width"], view["board"]["height"]) == (7, 6)
    cells = {(c["column"], c["row"]): (c["glyph"], c["fill"]) for c in view["board"]["cells"]}
    assert (cells[2, 5], cells[2, 4], len(cells)) == (("Red", None), ("", "#abcdef"), 8)
    caption = "Yellow: drop in column 3 {not a hole}"
    move = {"label": "drop yellow red 2 1", "weight": 1, "caption": caption, "column": 2}
    assert view["moves"][2] == move
    assert session.caption(move["label"]) == caption
    assert json.loads(json.dumps(session.world.appearance))["tiles"][0] == {
        "predicate": "at",
        "arguments": [{"var": 0}, {"var": 1}, {"var": 2}],
        "column": {"var": 1},
        "row": {"op": "minus", "args": [5, {"var": 2}]},
        "layer": 0,
        "glyph": [{"show": {"var": 0}, "capital": True}],
        "colour": None,
        "fill": None,
    }


def test_layers_shapes_and_cells_off_the_board():
    text = """int : type. #builtin INT int.  spot : type = xy int int.  says spot string : pred.
        #tile says (xy X X) T [column X, row X, glyph "{T}", colour red, layer 1].
        #tile says (xy X Y) _ [column X, row Y, glyph "?", fill blue].
        stage s = {}
        #trace _ s { says (xy 1 1) "字", !says (xy 0 1) "b", says (xy -1 0) "c" }."""
    board = Session(parse(text)).view()["board"]
    assert show_board(board).splitlines() == ["      a   b", "   1  ·   ·", "   2  ?   字"]
    assert "\x1b[48;2;47;111;221m\x1b[38;2;217;58;58m 字 " in show_board(board, coloured=True)
    assert [column_name(n) for n in (0, 25, 26, 199)] == ["a", "z", "aa", "gr"]


def test_a_hidden_piece_is_not_drawn():
    session = Session(parse(DROP + "#secret at P _ _ to P."))
    session.step("drop red yellow 2 0")
    glyphs = {p: [c["glyph"] for c in session.view(p)["board"]["cells"]] for p in ("red", "yellow")}
    assert ("Red" in glyphs["red"], "Red" in glyphs["yellow"]) == (True, False)


def test_a_variable_that_only_a_caption_shows_is_not_unused():
    assert parse(program('r [caption "Take {N}"] : n N -o a.')).warnings == ()


def test_the_puzzle_is_solved_with_keys_and_directions(monkeypatch):
    session = Session(load("thaw"))
    typed = ["w", "s", "down", "east", "\x1b[C", *"wwawddddsssdw"]
    shown = screen(monkeypatch, session, "\n".join(typed) + "\n")
    assert "   2  @  .  O  -  ~  -  ~\n" in shown
    assert "No move goes up" in shown
    assert session.payoffs == {"penguin": 1}


def test_moves_are_typed_as_cells_columns_and_captions(monkeypatch):
    session = Session(load("pawns"))
    shown = screen(monkeypatch, session, "a4 a3\nB1 B2\n0\nz9\ncapt\n")
    assert "   1: Step forward  [a4 a3]" in shown
    assert "   3. white: Capture  [a3 b2]" in shown
    assert "Choose a number from 1 to 5" in shown
    assert "`z9` is not one of your moves" in shown
    session = Session(parse(DROP))
    screen(monkeypatch, session, "d\n")
    assert session.history == ["drop red yellow 3 0"]


def test_the_terminal_is_the_same_whatever_is_hidden(monkeypatch):
    sessions = [Session(load(GAMES / "guess.cep"), seed=seed) for seed in range(6)]
    typed = "facts\nfacts hidden S\nwhy hidden heads\nhide\nmoves\nshow\n"
    assert len({screen(monkeypatch, session, typed) for session in sessions}) == 1
    assert len({tuple(session.state) for session in sessions}) == 2
    assert "hidden" in screen(monkeypatch, sessions[0], "", reveal=True)


def test_in_a_hot_seat_each_sees_only_their_own_hand(monkeypatch):
    session = Session(load("menagerie"), seed=1)
    dealt = session.copy()
    dealt.advance()
    _, ann, bob = screen(monkeypatch, session, "1\n").replace("<bob>", "<ann>").split("<ann>")
    for row in dealt.query("holds P B"):
        assert (row["B"] in ann, row["B"] in bob) == (row["P"] == "ann", row["P"] == "bob")


def test_run_plays_against_the_computer_and_keeps_its_cards(cli):
    done = cli("run", GAMES / "kuhn.cep", "--strategy", "p2", "random", "--json", stdin="1\n1\n")
    assert (done.json["ended"], set(done.json["payoffs"])) == ("quiescent", {"p1", "p2"})
    assert "holds p1" in done.stderr
    assert "holds p2" not in done.stdout + done.stderr


def test_outputs_are_tried_before_the_play_and_the_ceptre_command_names_what_it_lacks(cli):
    refused = cli("run", "thaw", "--proof", "nowhere/p.json", status=2)
    assert (refused.stdout, "cannot write" in refused.stderr) == ("", True)
    assert "takes no `by`" in cli("thaw", module="playproof.cli.reference", status=2).stderr


def test_a_notebook_gets_a_picture_in_which_text_stays_text():
    session = Session(parse(DROP.replace("{not a hole}", "<b>").replace('"{^P}"', '"<{P}>"')))
    session.step("drop red yellow 2 0")
    root = ElementTree.fromstring(session._repr_html_())
    assert "<red>" in [text.text for text in root.iter("{http://www.w3.org/2000/svg}text")]
    assert [cell.text for cell in root.iter("td")][:3] == ["1", "red", "Red: drop in column 3 <b>"]
    assert "begin → table" in load("menagerie")._repr_html_()


def test_a_play_is_a_data_frame():
    pytest.importorskip("pandas")
    session = Session(load(GAMES / "tictactoe.cep"))
    for label in ("put x o 5", "put o x 1"):
        session.step(label)
    rows = session.to_frame()[["step", "player", "added"]].to_numpy().tolist()
    assert rows == [[1, "x", ["mark x 5", "turn o"]], [2, "o", ["mark o 1", "turn x"]]]
