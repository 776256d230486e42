"""`playproof export`, and the bare module as a game engine would use it."""

import re
from pathlib import Path

import pytest

from playproof.base.errors import InputError, PlayproofError
from playproof.ceptre import export_html, export_wasm, load, parse
from playproof.ceptre.frontend.files import example_names
from tests.ceptre.commands import run, run_json
from tests.core.test_manual import BLOCK

MANUAL = Path(__file__).parents[2] / "docs" / "export-module.md"
NAT = "nat : type.  #builtin NAT nat.\n"


def test_it_writes_both_files_and_the_same_bytes_each_time(tmp_path):
    html, wasm = tmp_path / "a.html", tmp_path / "a.wasm"
    result = run_json("export", "heist", "--html", html, "--wasm", wasm)
    assert result["bytes"] == {str(path): path.stat().st_size for path in (html, wasm)}
    assert html.read_bytes() == export_html(load("heist")).encode()
    assert wasm.read_bytes() == export_wasm(load("heist"))


def test_it_needs_an_output_and_never_writes_over_the_program(tmp_path):
    assert "--html OUT" in run("export", "heist", status=2).output
    program = tmp_path / "a.cep"
    program.write_text("kept")
    with pytest.raises(PlayproofError, match="this command's input"):
        run("export", program, "--html", program)
    assert program.read_text() == "kept"


def test_pages_are_small(shared):
    for name in (example_names()[0], shared / "data/games/story.cep"):
        assert len(export_html(load(name)).encode()) < 250_000


def test_the_title_and_the_opening_comment_are_shown_as_text():
    text = '% ----\n% A <b>"bold"\n% game.\n% #@#\n% Notes.\na : pred. stage s = {} #trace _ s {a}.'
    page = export_html(parse(text, name="my_game.cep"))
    assert "<title>My game</title>" in page
    assert '"description" content="A &lt;b&gt;&#34;bold&#34; game.">' in page
    assert len(re.findall("</script", page, re.I)) == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a : pred.\nkey : sense.\nstage s = { r : a * key -o a. }", "3:21: .* the sensor `key`"),
        (
            "a : pred.\nlist : type.  nil : list.  cons list list : list.  has list : pred.\n"
            "stage s = { r : a -o has nil. }",
            "2:1: .* the type `list`, whose terms can grow without end",
        ),
        (
            f"{NAT}a : pred.  big nat : pred.\nstage s = {{ r : a -o big {2**70}. }}",
            "3:13: .* a number of more than 61 bits",
        ),
    ],
    ids=["sensor", "list", "number"],
)
def test_what_cannot_be_exported_is_named_with_its_position(text, message):
    with pytest.raises(InputError, match=message):
        export_html(parse(f"{text}\n#trace _ s {{a}}."))


def test_the_manuals_script_plays_a_bare_module_in_node(node, tmp_path):
    blocks = {note: text for _, note, text in BLOCK.findall(MANUAL.read_text("utf-8"))}
    (tmp_path / "play.mjs").write_text(blocks["title=play.mjs"], "utf-8")
    world = load("pawns")
    (tmp_path / "pawns.wasm").write_bytes(export_wasm(world))
    *labels, payoffs = node("play.mjs", cwd=tmp_path).splitlines()
    state = world.start()
    for label in labels:
        state = world.apply(state, label)
    assert world.outcome(state) == "quiescent"
    assert payoffs == "payoffs: {white} {black}".format(**world.payoffs(state))
