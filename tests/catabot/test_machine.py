"""What the machine says besides its verdict, and how problems are played, split and written."""

import json
import signal
import subprocess
import sys
from random import Random

import pytest

from playproof import IllegalMove, PlayproofError, catabot
from playproof.base import budget
from playproof.catabot import effort, splitting
from playproof.catabot.actions import Desk
from playproof.catabot.first_order import clausify
from playproof.catabot.first_order.cutting import GENTLE
from playproof.catabot.games import kind_of, kinds
from playproof.catabot.machine import known_hint
from playproof.catabot.plays import open_play
from playproof.play.history import Play
from playproof.verify import verify
from soak.catabot import wander
from tests.catabot import naive
from tests.first_order.helpers import THEOREMS, problem

PICNIC = "rain | sun; rain -> tent; sun -> hats; hats & sun -> tent | shade; shade -> ~sun |- tent"
PELLETIER_46 = """
∀x ((F(x) ∧ ∀y (F(y) ∧ H(x,y) → G(y))) → G(x))
∃x (F(x) ∧ ¬G(x)) → ∃x (F(x) ∧ ¬G(x) ∧ ∀y (F(y) ∧ ¬G(y) → J(x,y)))
∀x ∀y (F(x) ∧ F(y) ∧ H(x,y) → ¬J(x,y))
⊢ ∀x (F(x) → G(x))"""


def sequent(text, **options):
    return catabot.as_sequent(problem(text), **options)


def saved(game, moves, path):
    play = Play(game)
    for move in moves:
        play.move(move)
    play.save(path)
    return path


def test_a_problem_without_variables_is_the_propositional_game(tmp_path):
    (tmp_path / "picnic.txt").write_text(PICNIC)
    picnic = catabot.read_problem(tmp_path / "picnic.txt")
    solution, whole = catabot.solve(picnic, shortest=True), catabot.split(picnic)
    assert (solution.steps, solution.optimal) == (5, True)
    assert [(level.game, level.par) for level in whole.levels] == [("catabot-propositional", 5)]
    whole = catabot.Split.from_json(json.loads(json.dumps(whole.to_json())))
    proof = catabot.join(whole, {"level-001": whole.levels[0].solution})
    assert verify(proof.certificate(), against=tmp_path / "picnic.txt").valid
    naive.assert_lrat_refutes(
        catabot.parse_problem(proof.export("dimacs")).clauses, proof.export("lrat")
    )
    assert "resolve" in proof.text()
    proof.certificate().write(tmp_path / "picnic.json")
    assert open_play(tmp_path / "picnic.json")[0].kind == "catabot-propositional"


def test_first_order_plays_of_such_a_problem_still_win_it(tmp_path):
    old, game = clausify.game_of(problem(PICNIC)), catabot.game_of(problem(PICNIC))
    path = saved(old, catabot.hint(old, []).line, tmp_path / "old.json")
    assert game.outcome(catabot.replay(game, catabot.read_play(game, path))) == "won"
    assert catabot.solve(problem(PICNIC), plays=[path]).from_players > 0
    assert catabot.build_game(game.kind, game.setup()).setup() == game.setup()


def test_its_lemmas_are_proved_first_and_must_follow():
    whole = catabot.split(problem("a; a -> b; b -> c; c -> d; lemma: c; |- d"))
    assert [level.needs for level in whole.levels] == [(), ("level-001",)]
    with pytest.raises(PlayproofError, match="the lemma `rash` does not follow"):
        catabot.split(problem("a; a -> b; lemma rash: ~b; |- b"))


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (problem("rain | sun; rain -> tent |- tent"), "sun is true; rain and tent are false"),
        (sequent("rain | sun; rain -> tent |- tent"), "sun is true; rain and tent are false"),
        (problem("P(a) |- P(f(a))"), "P(a) is true; P(f(a)) is false"),
        (
            problem("exists x. P(x); forall x. Q(x) |- P(a)"),
            "the objects are 0 and 1; a is 1; P is true only of 0; Q is always true",
        ),
        (
            sequent("~~p |- p", classical=False),
            "at stage 0, nothing is known, and stage 1 may follow; at stage 1, p is known",
        ),
        (catabot.Cnf(((1,), (-2,)), {1: "rain"}), "rain is true; atom 2 is false"),
    ],
)
def test_a_counterexample_is_given_in_words(source, words):
    solution = catabot.solve(source)
    assert (solution.counterexample, verify(solution.certificate()).valid) == (words, True)


@pytest.mark.parametrize("read", [problem, sequent])
@pytest.mark.parametrize(
    ("text", "clash"),
    [
        ("wet; ~wet |- cheese", True),
        ("wet; ~wet |- wet", True),
        ("forall x. Wet(x); ~Wet(a) |- Wet(b)", True),
        ("forall x. Wet(x) |- Wet(b)", False),
        ("wet; ~wet", False),
        (PICNIC, False),
    ],
)
def test_contradictory_premises_are_reported(read, text, clash):
    assert catabot.solve(read(text)).contradictory_premises == clash


def test_natural_deduction_is_fair_to_old_premises():
    assert verify(catabot.solve(sequent(PELLETIER_46)).certificate()).valid


def test_latex_shows_subproofs_and_keeps_names_as_text():
    fitch = catabot.solve(sequent("|- forall x1. Wet(x1) -> Wet(x1)")).proof.export("latex")
    assert r"$\forall x_{1}\, (\mathit{Wet}(x_{1}) \to \mathit{Wet}(x_{1}))$" in fitch
    assert fitch.count(r"\vrule") == 4
    odd = "fof(a, axiom, ![X]: '\\\\input{x}%'(X)). fof(b, conjecture, '\\\\input{x}%'(c))."
    for source in (catabot.parse_problem(odd), catabot.Cnf(((1,), (-1,)), {1: r"\input{x}%"})):
        latex = catabot.solve(source).proof.export("latex")
        assert (r"\textbackslash{}input\{x\}\%" in latex, r"\input" in latex) == (True, False)


def test_auto_takes_the_method_with_fewer_levels():
    for clauses in (naive.pigeons(3), [[n, -n - 1] for n in range(1, 30)] + [[30], [-1]]):
        counts = {
            method: len(catabot.split(catabot.Cnf.of(clauses), method=method).levels)
            for method in splitting.METHODS
        }
        assert counts["auto"] == min(counts["cases"], counts["lemmas"])


@pytest.mark.parametrize("name", ["group", "order"])
def test_a_newcomers_first_order_levels_offer_a_dozen_moves(name):
    games = [catabot.build_game(*level[1:3]) for level in catabot.split(problem(name)).levels]
    assert len(games[0].view(games[0].start())["moves"]) <= GENTLE


@pytest.mark.parametrize("kind", list(kinds()), ids=lambda kind: kind.name)
def test_a_known_win_gives_hints_after_any_stray_moves(kind):
    random = Random(1)
    for level in kind.campaign()[2::5]:
        game = catabot.build_game(level.game, level.setup)
        played = wander(game, random, 3)
        while game.outcome(catabot.replay(game, played)) is None:
            played.append(known_hint(game, played, level.solution).move)
            assert len(played) <= 3 + 2 * len(level.solution)


def test_a_rule_is_used_whole_or_not_at_all_and_hidden_pieces_follow_undo():
    desk = Desk(Play(catabot.game_of(catabot.Cnf.of([[1, 2], [-1], [-2]]))))
    with pytest.raises(IllegalMove):
        desk.act("use", "rule\nmate 0 1 1\nmate 3 2 1")
    desk.act("use", "rule\nmate 0 1 1\nmate 3 2 2")
    for piece in "034":
        desk.act("hide", piece)
    desk.act("show", "4")
    assert (len(desk.play), desk.hidden) == (2, {0, 3})
    desk.play.undo()
    desk.tidy()
    assert (len(desk.play), desk.hidden) == (0, {0})


@pytest.mark.parametrize("name", ["group", "order", "equivalences"])
def test_es_proof_is_a_play_of_our_game(program_on_path, name):
    program_on_path("eprover")
    source = problem(f"forall x. Idle(x); {THEOREMS[name]}")
    solution, game = catabot.solve(source, prover="eprover"), catabot.game_of(source)
    assert (solution.prover, verify(solution.certificate()).valid) == ("eprover", True)
    assert game.outcome(catabot.replay(game, solution.proof.moves())) == "won"


def test_e_is_given_the_pool_and_its_models_are_found_again(program_on_path):
    program_on_path("eprover")
    work = catabot.open_problem(problem("group"))
    work.add_play("whole", catabot.solve(problem("group")).proof.moves()[:-2], "ann", draw=False)
    work.advance(30, prover="eprover")
    assert (work.solution.prover, list(work.credit().steps)) == ("eprover", ["ann"])
    solution = catabot.solve(problem("exists x. P(x) |- P(a)"), prover="eprover")
    assert "do not entail" in verify(solution.certificate()).claim


def test_a_false_proof_from_e_is_no_answer(tmp_path, monkeypatch):
    fake = tmp_path / "eprover"
    fake.write_text("#!/bin/sh\necho '# SZS status Theorem'\necho 'cnf(c, plain, $false).'\n")
    fake.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    solution = catabot.solve(problem("exists x. P(x) |- P(a)"), prover="eprover")
    assert (solution.status, solution.reason) == (
        "unknown",
        "E found a proof, but it does not replay",
    )
    fake.unlink()
    assert catabot.solve(problem("syllogism")).prover == "builtin"
    with pytest.raises(PlayproofError, match="E is not installed"):
        catabot.solve(problem("syllogism"), prover="eprover")


@pytest.mark.parametrize("read", [problem, sequent])
def test_time_runs_out_while_a_large_problem_is_prepared(monkeypatch, read):
    source = read("; ".join(f"forall x. P{n}(x) -> P{n + 1}(x)" for n in range(50)))
    ticks = iter(range(10**6))
    monkeypatch.setattr(budget, "monotonic", lambda: next(ticks))
    reason = catabot.solve(source, seconds=20).reason
    assert reason == "the time limit of 20 s ran out before the search could start"


def test_a_proof_from_a_file_is_cut_into_levels():
    for source in (catabot.Cnf.of(naive.pigeons(3)), problem("order"), sequent("drinker")):
        moves = catabot.solve(source, prover="builtin").proof.moves()
        whole = splitting.cut_proof(catabot.game_of(source), moves, effort.effort_of(60))
        proof = catabot.join(whole, {level.name: level.solution for level in whole.levels})
        assert verify(proof.certificate()).valid


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_inside_the_sat_solver_is_a_keyboard_interrupt():
    script = f"""
from playproof import catabot
problem = catabot.Cnf.of({naive.pigeons(12)})
catabot.solve(catabot.Cnf.of([[1]]))
print(flush=True)
catabot.solve(problem)
"""
    with subprocess.Popen(
        [sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        process.stdout.readline()
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(0.5)
        process.send_signal(signal.SIGINT)
        assert process.stderr.read().endswith("KeyboardInterrupt\n")


@pytest.mark.parametrize(
    ("source", "moves", "formulas", "names"),
    [
        (problem("rain |- rain"), ["mate 0 1 1"], ["rain", "¬rain", "⊥"], ["rain"]),
        (problem("forall x. P(x) |- P(a)"), [], ["P(X)", "¬P(a)"], ["P", "a"]),
        (sequent("|- forall x. P(x)"), ["build 0"], ["∀x P(x)", "a1", "P(a1)"], ["P", "c1"]),
    ],
)
def test_pieces_can_be_shown_as_formulas(source, moves, formulas, names):
    kind, game = kind_of(source), catabot.game_of(source)
    assert kind.formulas(game, catabot.replay(game, moves)) == formulas
    assert [entry["name"] for entry in kind.legend(game)] == names
