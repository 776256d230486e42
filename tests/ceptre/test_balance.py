import csv
from collections import Counter

import pytest
from scipy.stats import binomtest, ttest_1samp

from playproof.base.errors import PlayproofError
from playproof.ceptre import Session, TreeSearch, fuzz, load, parse, simulate, vary
from playproof.ceptre.analysis.tallies import mean_of, share_of
from playproof.verify import verify
from tests.ceptre.commands import game, run, run_json
from tests.ceptre.helpers import WORDS, program

# Take one or two; whoever takes the last wins. From 7, the first player can force a win.
NIM = parse(
    WORDS
    + """
    foe who who : bwd.  foe ann bo.  foe bo ann.
    stage main = {
      one : here X * foe X Y * n (N + 1) -o here Y * n N.
      two : here X * foe X Y * n (N + 2) -o here Y * n N.
    }
    strategy timid = { ~two. }
    strategy wise = {
      one : here X * foe X Y * n (N + 1) * N mod 3 == 0 -o here Y * n N.
      two : here X * foe X Y * n (N + 2) * N mod 3 == 0 -o here Y * n N.
    }
    #trace _ main {here ann, n 7}."""
)
ANN_WINS = "here bo"


def perfect(turn):
    return next(move for move in turn.moves if int(move.label.split()[-1]) % 3 == 0)


@pytest.mark.parametrize(("hits", "runs"), [(0, 10), (3, 10), (10, 10), (4999, 10_000)])
def test_intervals_are_wilsons(hits, runs):
    expected = binomtest(hits, runs).proportion_ci(method="wilson")
    assert share_of(hits, runs)[2:] == pytest.approx(tuple(expected))


def test_the_seed_fixes_the_result_whatever_the_jobs(cli):
    command = ["simulate", "caravan", "--runs", 300, "--count", "winner red", "--json", "--seed"]
    one, two = (cli(*command, 3, "--jobs", jobs).json for jobs in (1, 2))
    assert one == two != cli(*command, 4).json
    assert one["runs"] == 300
    assert 100 < one["counts"]["winner red"] < 200


def test_lengths_coverage_and_facts_over_time():
    world = parse(program("r : a * n N -o b * n (N + 5). t : c -o d.", "a, a, n 1, n 1"))
    balance = simulate(world, runs=10, seed=0, track=["b", "sum N: n N", "n _ * a"])
    assert (balance.lengths, dict(balance.coverage)) == ({2: 10}, {"r": 10, "t": 0})
    assert balance.series() == {
        "b": [(0, 0), (1, 1), (2, 2)],
        "sum N: n N": [(0, 2), (1, 7), (2, 12)],
        "n _ * a": [(0, 4), (1, 2), (2, 0)],
    }


@pytest.mark.parametrize("strategy", ["wise", perfect, TreeSearch(ANN_WINS, 300)])
def test_a_good_strategy_wins_every_game(strategy):
    balance = simulate(NIM, runs=20, seed=1, count=ANN_WINS, strategies={"here ann": strategy})
    assert balance.counts[ANN_WINS] == 20
    assert simulate(NIM, runs=20, seed=1, count=ANN_WINS).counts[ANN_WINS] < 18


def test_each_side_has_its_own_strategy():
    sides = {"here ann": "timid", "here bo": "random"}
    assert simulate(NIM, runs=50, seed=1, strategies=sides).firings["two"] > 0
    assert simulate(NIM, runs=50, strategies={**sides, "here bo": "timid"}).lengths == {7: 50}


def test_strategies_come_from_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "calm.cep").write_text("~buff.")
    (tmp_path / "bot.py").write_text("def last(turn):\n    return turn.moves[-1]\n")
    for how in ("calm.cep", "bot.py:last"):
        result = run_json(
            "simulate", "skirmish", "--runs", 8, "--jobs", 1, "--strategy", "fight", how
        )
        assert result["rules"]["buff"]["firings"] == 0


def test_buffing_only_friends_beats_buffing_anyone():
    strategies = {"playing blue": "friendly"}
    balance = simulate(
        load("skirmish"), runs=200, seed=1, count="winner blue", strategies=strategies
    )
    assert balance.share("winner blue").low > 0.6


def test_a_faulty_strategy_is_named():
    with pytest.raises(PlayproofError, match="returned 'fly', which is not a move"):
        simulate(NIM, runs=1, strategies={"main": lambda turn: "fly"})
    with pytest.raises(PlayproofError, match="did you mean `timid`"):
        simulate(NIM, runs=1, strategies={"main": "timed"})


def test_a_sweep_changes_a_value_or_a_number_of_copies():
    def starts(sweep):
        return {value: Session(world).state for value, world in vary(NIM, sweep).items()}

    assert starts("N in 2..6 by 4: n N") == {"2": ["here ann", "n 2"], "6": ["here ann", "n 6"]}
    assert starts("W in bo: here W") == {"bo": ["here bo", "n 7"]}
    assert starts("K in 2: a") == {"2": ["a", "a", "here ann", "n 7"]}
    with pytest.raises(PlayproofError, match="no starting fact matches `score _ N`"):
        vary(NIM, "N in 1..2: score _ N")


def test_reports_keep_users_text_as_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = WORDS + "-x : pred. says string : pred. stage s = { -r : a -o -x. } #trace _ s {a}."
    (tmp_path / "p.cep").write_text(text)
    counts = ["--count", "-x", "--count", 'says "<script>"', "--sweep", "N in 0,1: a"]
    run(
        "simulate", "p.cep", "--runs", 4, "--jobs", 1, *counts, "--csv", "r.csv", "--html", "r.html"
    )
    rows = list(csv.DictReader((tmp_path / "r.csv").read_text().splitlines()))
    outcomes = [r for r in rows if (r["measure"], r["name"]) == ("outcome", "'-x")]
    assert [(r["sweep"], r["value"]) for r in outcomes] == [("0", "0"), ("1", "4")]
    page = (tmp_path / "r.html").read_text()
    assert "<svg" in page
    assert "&lt;script&gt;" in page
    assert "<script" not in page
    assert "src=" not in page


def test_a_broken_invariant_gives_status_1_and_a_certificate(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command = ["simulate", "skirmish", "--runs", 5, "--never", "dead _", "--proof", "p.json"]
    assert run_json(*command, "--jobs", 1, status=1)["endings"] == {"violated": 5}
    assert "matches `dead _`" in run("verify", "p.json").stdout


def test_fuzzing_shrinks_to_the_moves_that_matter():
    rules = "noise [weight 9] : $a -o b. up : n N -o n (N + 1). down : n (N + 1) -o n N."
    failure = fuzz(parse(program(rules, "a, n 0"), never="n 3"), seed=1)
    assert failure.moves == ["up 0", "up 1", "up 2"]
    assert failure.found_at > 10
    assert verify(failure.certificate).valid
    assert fuzz(parse(program(rules, "a, n 0"), never="c"), runs=3) is None


def test_fuzzing_tries_quiescing_and_sensor_input(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    more = "#interactive main. leave : qui * stage main * a * key cy -o c."
    (tmp_path / "p.cep").write_text(program("r : a -o b.", "a", "key who : sense." + more))
    found = run_json("fuzz", "p.cep", "--never", "c", "--seed", 1, "--save", "f.json", status=1)
    assert sorted(found["moves"]) == ["(quiesce)", '? key ["cy"]', "leave"]
    assert Session.resume("f.json").state == ["c"]


@pytest.mark.parametrize("engine", ["python", "wasm"])
def test_fuzzing_runs_on_either_engine(engine):
    found = run_json(
        "fuzz", "dinner", "--never", "ending _", "--engine", engine, "--seed", 1, status=1
    )
    assert found["violated"] == "ending _"


@pytest.mark.parametrize("runs", [2, 5, 7, 30, 2000])
def test_a_mean_has_students_interval(runs):
    figures = [n * n % 7 - 3 for n in range(runs)]
    expected = ttest_1samp(figures, 0).confidence_interval()
    assert mean_of(Counter(figures)).interval == pytest.approx(tuple(expected), abs=1e-3)


def test_a_sweep_takes_strings_and_negative_numbers():
    text = """int : type. #builtin INT int. name string : pred. cash int : pred. stage s = {}
        #trace _ s {name "zed", cash 0}."""

    def starts(sweep):
        return [Session(world).state for world in vary(parse(text), sweep).values()]

    assert starts('N in "ann", "b: o, b": name N') == [
        ["cash 0", 'name "ann"'],
        ["cash 0", 'name "b: o, b"'],
    ]
    assert [state[0] for state in starts("N in -1..0: cash N")] == ["cash -1", "cash 0"]
    for wrong in ("N in -1: n N", "N in dee: here N", "N in 3: here N"):
        with pytest.raises(PlayproofError, match="is not a"):
            vary(NIM, wrong)


def test_random_connect_four_goes_as_in_openspiel():
    balance = simulate(game("connect4"), runs=20_000, seed=1)
    assert balance.payoff("red").mean == pytest.approx(0.555, abs=0.015)
    assert balance.firings["drop"] / balance.runs == pytest.approx(21.2, abs=0.3)
