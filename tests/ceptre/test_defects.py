"""The 23 defects of the reference implementation, each with its right behaviour."""

import json

import pytest

from playproof.base.errors import InputError
from playproof.ceptre import Causes, Session, load, parse
from tests.ceptre.helpers import WORDS, ending, errors, menu, played, program, warnings

pytestmark = pytest.mark.kernel

STAND_IN = "playproof.cli.reference"


def test_01_the_trace_limit_stops_play():
    session = played(WORDS + "stage main = { r : $a -o b. } #trace 3 main {a}.")
    assert (session.state, session.ended) == (["a", "b", "b", "b"], "limit")


def test_02_quiesce_tries_the_links_and_quitting_is_separate(cli, tmp_path):
    more = "#interactive main. stage next = {} go : qui * stage main -o stage next * c."
    (tmp_path / "p.cep").write_text(program("r : a -o b.", "a", more))
    went = cli("run", "p.cep", "--json", stdin="0\n").json
    assert (went["state"], went["stage"], went["ended"]) == (["a", "c"], "next", "quiescent")
    for typed in ("quit\n", ""):
        left = cli("run", "p.cep", "--json", stdin=typed).json
        assert (left["state"], left["stage"], left["ended"]) == (["a"], "main", "quit")


def test_03_equality_binds_or_compares_and_disequality_compares():
    facts = "here ann, here bo"
    assert menu("r : here X * X == bo -o ().", facts) == {"r bo": 1}
    assert menu("r : here X * X <> bo -o ().", facts) == {"r ann": 1}
    assert ending("r : here X * Y == X -o gone Y.", "here bo") == ["gone bo"]
    clause = "other who who : bwd. other X Y <- X <> Y."
    text = WORDS + clause + "stage main = { r : here X * other X ann -o (). }"
    assert played(text + f"#trace _ main {{{facts}}}.").state == ["here ann"]


def test_04_a_product_in_a_clause_is_a_conjunction():
    clauses = "p : bwd. q : bwd. no : bwd. both : bwd. half : bwd. p. q."
    clauses += "both <- p * q. half <- p * no."
    rules = "stage main = { r : a * both -o c. t : b * half -o d. } #trace _ main {a, b}."
    assert played(WORDS + clauses + rules).state == ["b", "c"]


def test_05_a_link_without_a_target_halts_and_a_stray_rule_is_diagnosed():
    session = played(program("r : c -o d.", "a", "end : qui * stage main * a -o c."))
    assert (session.state, session.history) == (["c"], ["end"])
    assert "this rule is in no stage, so it never fires" in warnings(program("", "", "r : a -o b."))


def test_06_interactive_changes_only_its_stage():
    more = "stage two = { t : b -o c. } #interactive main. go : qui * stage main -o stage two."
    assert ending("r : a -o b.", "a", more) == ["c"]


def test_07_what_follows_a_trace_counts_and_later_traces_can_be_picked():
    text = program("r : a -o b.", "a") + "stage two = { t : b -o c. }"
    text += "go : qui * stage main -o stage two. #interactive two. #trace _ two {b, b}."
    assert played(text).state == ["c"]
    assert parse(text).interactive == {"two"}
    assert Session(parse(text, trace=2)).state == ["b", "b"]
    assert "only the first `#trace` runs by default" in warnings(text)


def test_08_an_unknown_or_missing_trace_is_named():
    [unknown] = errors(WORDS + "stage main = {} #trace _ mian {}.")
    assert (unknown.message, unknown.hint) == ("unknown stage `mian`", "did you mean `main`?")
    assert "no `#trace`" in errors(WORDS + "stage main = {}")[0].message


def test_09_facts_inside_a_trace_are_checked():
    # The reference runs the first program, so that is a warning.
    assert any("`zork`" in warning for warning in warnings(program("r : a -o b.", "zork")))
    assert "takes 1 argument" in errors(program("r : here _ -o b.", "here"))[0].message


def test_10_faulty_links_are_reported_before_running():
    assert "unknown stage `far`" in warnings(program("", "", "qui * stage main * a -o stage far."))
    two = program("", "", "stage x = {} qui * stage main -o stage x * stage main.")
    assert errors(two)[0].message == "a link leads to one stage"


def test_11_a_bang_premise_matches_persistent_facts_only():
    assert menu("r : !a -o b.", "a") == {}
    assert menu("r : a * !a -o b.", "a") == {}
    assert menu("r : !a * !a -o b.", "!a") == {"r": 1}
    assert menu("r : a * a -o b.", "!a") == {}


def test_12_reading_a_persistent_fact_leaves_the_state_as_it_was():
    assert ending("r : b * $a -o ().", "!a, b") == ["!a"]


def test_13_a_proof_uses_each_copy_once_and_honours_reads():
    def after(clause, facts):
        stage = f"stage main = {{ r : a * paid -o c. }} #trace _ main {{{facts}}}."
        return played(f"{WORDS} paid : bwd. {clause} {stage}").state

    assert after("paid <- a.", "a") == ["a"]
    assert after("paid <- a.", "a, a") == ["c"]
    assert after("paid <- $b.", "a, b") == ["b", "c"]


def test_14_equal_moves_merge_and_keep_their_odds():
    assert menu("bar : a * a -o c. ring : b -o d.", "a, a, a, b") == {"bar": 6, "ring": 1}
    assert menu("r : b * !a -o ().", "!a, !a, b") == {"r": 2}
    text = WORDS + "ok : bwd. ok. ok. stage main = { r : a * ok -o b. } #trace _ main {a}."
    assert Session(parse(text)).moves() == [("r", 2)]


def test_15_a_read_with_a_wildcard_keeps_whichever_fact_matched():
    assert ending("r : a * $here _ -o b.", "a, here bo") == ["b", "here bo"]


def test_16_the_product_is_associative_with_a_unit():
    assert menu("r : () -o a.") == {"r": 1}
    assert ending("r : (a * b) * c -o () * (d * ()) * d.", "a, b, c") == ["d", "d"]


def test_17_ill_moded_and_endless_calls_are_named():
    stage = "stage main = { r : a * p X -o here X. } #trace _ main {a}."
    ill = WORDS + "p who : bwd. anyone : p X." + stage
    assert any("cannot find `X`" in warning for warning in warnings(ill))
    assert "the clause `anyone` cannot find `X`" in errors(ill)[0].message
    endless = WORDS + "p who : bwd. again : p X <- p X." + stage
    assert any("never ends" in warning for warning in warnings(endless))
    assert "does not end in the clause `again`" in errors(endless)[0].message
    assert warnings(program("r : here Who -o a.")) == ["`Who` is used only once"]


def test_18_a_capitalised_constant_gets_a_warning():
    [warning] = warnings(program("", "", "Bob : who."))
    assert warning == "in a rule, `Bob` is a variable and matches anything"


def test_19_qui_is_cleared_and_a_context_takes_no_bang_and_any_stage_name_works(cli, tmp_path):
    more = "stage outer_level = { t : a -o b. } go : stage main -o stage outer_level."
    (tmp_path / "p.cep").write_text(program("", "a", more))
    assert "{qui, b, (stage outer_level)}" in cli("p.cep", module=STAND_IN).stdout
    [bang] = errors(program("", "!kit", "context kit = {a}."))
    assert bang.message == "`kit` is a context, and `!` marks one fact"


def test_20_a_sensor_is_read_once_a_step_and_an_action_happens_on_firing():
    text = (
        WORDS
        + """
        key who : sense.  wave who nat : action.
        stage main = {
          greet : a * key X * $here X -o wave X 2.
          never : a * key X * gone X -o wave X 9.
        }
        #trace _ main {a, a, here ann, here bo}."""
    )
    keys, waves = ["bo", "ann", "cy"], []
    played(text, hooks={"key": lambda: keys.pop(0), "wave": lambda *args: waves.append(args)})
    assert (waves, keys) == ([("bo", 2), ("ann", 2)], ["cy"])


def test_21_a_huge_number_asks_again_and_backslashes_are_escaped(cli, tmp_path):
    text = r"a\b : pred. stage s = { r\n : a\b -o (). } #interactive s. #trace _ s {a\b}."
    (tmp_path / "p.cep").write_text(text)
    shown = cli("p.cep", module=STAND_IN, stdin="9" * 5000 + "\n1\n").stdout
    assert shown.count("Invalid index! Try again.") == 1
    latest = json.loads((tmp_path / "ceptre.json").read_text())
    assert (latest["command"]["rulename"], latest["removed"][0]["pred"]) == (r"r\n", r"a\b")


def test_22_readers_and_stages_are_not_causes():
    rules = "light : a -o b. look : $b * here X -o gone X."
    causes = Causes(played(program(rules, "a, here ann, here bo, here cy")).certificate())
    assert [causes.why(f"gone {who}") for who in ("ann", "cy")] == [
        ["light", "look ann"],
        ["light", "look cy"],
    ]


def test_23_all_errors_have_positions_files_are_opt_in_and_seeds_replay(cli, tmp_path):
    with pytest.raises(InputError) as raised:
        parse("a : pred.\nstage s = { r : aa -o a.\n t : a -o a a. }\n#trace _ z {}.")
    assert [(d.line, d.column) for d in raised.value.diagnostics] == [
        (2, 17),
        (3, 11),
        (3, 13),
        (4, 10),
    ]
    runs = [cli("run", "tragedy", "--seed", seed, "--json").json for seed in (1, 1, 2)]
    assert runs[0] == runs[1] != runs[2]
    assert list(tmp_path.iterdir()) == []
    assert load("tragedy").warnings == ()
