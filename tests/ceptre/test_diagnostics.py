import codecs
import re
from contextlib import suppress
from random import Random

import pytest

from playproof.base.errors import InputError
from playproof.ceptre import Session, load, parse
from playproof.ceptre.frontend.files import example_names, example_source
from tests.ceptre.helpers import WORDS, errors, program, warnings


def test_an_error_shows_its_place_a_caret_and_a_suggestion(cli, tmp_path):
    (tmp_path / "p.cep").write_text("coin : pred.\nstage s = {\n  r : coin -o con.\n}\n")
    assert cli("check", "p.cep", status=2).stderr == (
        "p.cep:3:15: error: unknown predicate `con`\n"
        "  r : coin -o con.\n"
        "              ^~~\n"
        "hint: did you mean `coin`?\n"
    )


@pytest.mark.parametrize(
    ("rule", "marked", "message"),
    [
        ("r : here -o a.", "here", "`here` takes 1 argument, but has none here"),
        ("r : here z -o a.", "z", "`z` is a `nat`, but a `who` is needed"),
        ("r : a -o here X.", "X", "`X` occurs on the right, but no premise gives it a value"),
        ("r : a -o $b.", "$b", "`$` belongs on the left"),
        ("r : $(a * b) -o c.", "$(a * b", "`$` marks one fact, not a group"),
        ("r : a -o b; ", ";", "`;` has no meaning here"),
        ("r : qui * a -o b.", "qui", "`qui` can only be a plain premise of a link"),
        ("r [wait 2] : a -o b.", "wait", "unknown option `wait`"),
        ("r : n N * N = 1 -o a.", "=", "expected a period, but found `=`"),
    ],
)
def test_messages(rule, marked, message):
    [error] = errors(program(rule))
    assert (error.text[error.column - 1 :][: error.length], error.message) == (marked, message)


def test_faults_of_syntax_and_of_types_come_in_one_go():
    rules = "\nr : a -o b\nt : here (ann -o b.\nu : here an -o c.\nv : a -o gone X.\n"
    assert [error.line - WORDS.count("\n") for error in errors(program(rules))] == [2, 3, 4, 5]


def test_a_faulty_declaration_is_reported_once():
    assert len(errors("p : prd. stage s = { r : p -o p * p. } #trace _ s {p}.")) == 1


def test_an_unreachable_stage_gets_a_warning():
    [warning] = warnings(program("", "", "stage far = {}"))
    assert warning == "no link leads from the start to the stage `far`"


@pytest.mark.parametrize(
    "encode",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("utf-16-le"),
        lambda text: text.encode("cp1252"),
        lambda text: text.replace(" ", "\t").encode(),
        lambda text: text.replace(" ", "\u00a0").encode(),
        lambda text: text.replace("\n", "  \n\n").encode(),
    ],
)
def test_real_files_read_like_the_clean_one(tmp_path, encode):
    text = "% café\nthé : pred.\nstage s = {\n  r : thé * thé —o ().\n}\n#trace _ s {thé, thé}.\n"
    (tmp_path / "p.cep").write_bytes(encode(text))
    session = Session(load(tmp_path / "p.cep"))
    assert (session.state, session.moves()) == (["thé", "thé"], [("r", 2)])


@pytest.mark.parametrize(
    "text",
    [
        program("r : " + "(" * 50_000 + "a" + ")" * 50_000 + " -o b."),
        program("r : " + "~" * 5000 + "a -o b."),
        program("r : n " + "(s " * 5000 + "N" + ")" * 5000 + " -o n N."),
        program("r : n N -o n (N" + " * N" * 5000 + ")."),
        program("r : " + " * ".join(["a"] * 3000) + " -o b."),
        program("r : a -o " + "every { a -o " * 3000 + "b" + " }" * 3000 + "."),
        program("", "n " + "9" * 100_000),
        "stage s = {" * 5000,
        "(" * 50_000,
    ],
    ids=range(9),
)
def test_extreme_nesting_loads_or_is_refused_with_a_position(text):
    with suppress(InputError):
        assert Session(parse(text)).advance() == []


@pytest.mark.parametrize("name", example_names())
def test_a_mutated_program_plays_or_gets_a_positioned_error(name):
    random, words = Random(name), re.sub(r"\.(?=\s)", " . ", example_source(name).text).split(" ")
    extras = [*'()[]{}*$!~.:,_"#%', "-o", "<-", "==", "+", "0", "stage", "qui", "every", "X"]
    extras += ["in", "..", "|", "=", "by", "to", "-1", "#payoff", "#secret", "#tile", "#legend"]
    refused = 0
    for _ in range(25):
        mutant = list(words)
        for _ in range(random.randint(1, 2)):
            at = random.randrange(len(mutant))
            mutant[at : at + random.randint(0, 2)] = [random.choice(random.choice([words, extras]))]
        try:
            Session(parse(" ".join(mutant)), seed=0, limit=10).advance(auto=True)
        except InputError:
            refused += 1
    assert 10 < refused < 40


def test_a_fault_in_each_of_many_facts_is_listed_a_hundred_times_on_one_shared_line():
    found = parse(program("r : a -o b.", ", ".join(["nowhere"] * 500))).warnings
    alike = [warning for warning in found if "nowhere" in warning.message]
    assert len(alike) == 100
    assert alike[-1].hint == "only the first 100 of this kind are listed"
    assert all(warning.text is alike[0].text for warning in alike)
