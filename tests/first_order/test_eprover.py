"""E reads our TSTP and re-proves each step from its parents, and we replay E's own proofs."""

import random
import re
import subprocess

import pytest

from playproof import catabot
from playproof.base.errors import InputError
from playproof.base.source import Source
from playproof.catabot.first_order.clausify import game_of
from playproof.catabot.first_order.player import finish
from playproof.catabot.first_order.tstp import play_of_tstp, replay_tstp
from playproof.logic.problems import Problem, Statement
from playproof.logic.reading import read_problem
from playproof.logic.tptp_output import tptp_formula
from playproof.verify import verify
from tests.files import notations
from tests.first_order.helpers import THEOREMS, claim, play, problem, solve

_LINE = re.compile(r"(cnf|fof)\((\w+), \w+, (.*), ((?:file|introduced|inference)\(.*)\)\.")


@pytest.fixture
def eprover(program_on_path):
    def run(text, *options, auto=True):
        command = [program_on_path("eprover"), "--silent", "--cpu-limit=20", *options]
        if auto:
            command.append("--auto")
        return subprocess.run(command, input=text, capture_output=True, text=True).stdout

    return run


def obligations(tstp):
    """For each step, a problem that says it is right. It is made from the text alone."""
    formulas = {}
    for line in (each for each in tstp.splitlines() if not each.startswith("%")):
        language, name, body, source = _LINE.fullmatch(line).groups()
        free = sorted(set(re.findall(r"(?<![\w'])[A-Z]\w*", body))) if language == "cnf" else []
        formulas[name] = f"! [{','.join(free)}] : ({body})" if free else body
        parents = [
            formulas[each]
            for each in re.findall(r"\w+", source.rpartition("[")[2])
            if each in formulas
        ]
        if "status(thm)" in source or "tautology" in source:
            premises, goal = parents, formulas[name]
        elif "status(esa)" in source:  # a Skolem form implies its parent; `verify` checks the rest
            premises, goal = [formulas[name]], parents[0]
        else:
            continue
        axioms = "".join(f"fof(p{i}, axiom, {each}).\n" for i, each in enumerate(premises))
        yield line, f"{axioms}fof(goal, conjecture, {goal}).\n"


def refused(eprover, tstp):
    steps = list(obligations(tstp))
    assert "$false" in steps[-1][0]
    proved = re.compile("SZS status (Theorem|ContradictoryAxioms)")
    return [line for line, text in steps if not proved.search(eprover(text))]


@pytest.mark.parametrize("name", THEOREMS)
def test_e_reproves_each_step(eprover, name):
    tstp = solve(problem(name), seconds=60).proof.export("tstp")
    assert "SZS status" in eprover(tstp.replace("% SZS", "%"))  # E reads the file as a whole
    assert refused(eprover, tstp) == []


def test_e_reproves_drops_and_pipes(eprover):
    game = game_of(problem("two things"), assisted=False)
    tstp = game.proof(play(game, *finish(game, game.start(), seconds=60))).export("tstp")
    assert "instantiation" in tstp
    assert refused(eprover, tstp) == []


@pytest.mark.parametrize("name", ["PUZ001+1", "PUZ031+1", "BOO006-1", "BOO010-2", "SYN075+1"])
def test_e_reproves_each_step_of_library_problems(eprover, shared, name):
    found = solve(read_problem(shared / f"data/catabot/tptp/{name}.p"), seconds=60)
    assert refused(eprover, found.proof.export("tstp")) == []


def test_a_wrong_step_is_refused_by_both(eprover):
    game = game_of(problem("syllogism"))
    tstp = game.proof(play(game, "mate 0 1", "mate 3 2")).export("tstp")
    wrong = tstp.replace("cnf(c3, plain, 'Purrs'(tom)", "cnf(c3, plain, 'Purrs'(X)")
    assert [line[:6] for line in refused(eprover, wrong)] == ["cnf(c3"]
    with pytest.raises(InputError, match="the step c3 cannot be derived from its parents"):
        play_of_tstp(game, Source(wrong))


@pytest.mark.parametrize("name", THEOREMS)
@pytest.mark.parametrize("assisted", [True, False])
def test_our_own_proof_becomes_a_play_of_the_same_length(name, assisted):
    proof, game = solve(problem(name), seconds=60).proof, game_of(problem(name), assisted=assisted)
    moves = play_of_tstp(game, Source(proof.export("tstp")))
    assert game.proof(play(game, *moves)).length == proof.length


@pytest.mark.parametrize("name", ["drinker", "two things", "involution", "order", "group"])
def test_a_proof_by_e_becomes_a_play(eprover, name):
    statements = problem(name).statements
    text = "".join(f"fof({n}, {role}, {tptp_formula(f)}).\n" for n, role, f in statements)
    game = game_of(problem(name))
    moves = play_of_tstp(game, Source(eprover(text, "--proof-object")))
    assert game.outcome(play(game, *moves)) == "won"


def replayed(eprover, read, *options):
    """E's own proof of a problem, clausified as E likes, as a play whose certificate verifies."""
    text = "".join(
        f"fof({n}, {role}, {tptp_formula(each)}).\n" for n, role, each in read.statements
    )
    proof = eprover(text, "--proof-object", *options, auto=not options)
    followed = replay_tstp(game_of(read), Source(proof), extend=True)
    assert "entail" in claim(followed.game.proof(play(followed.game, *followed.moves)))
    return proof, followed


@pytest.mark.parametrize("options", [(), ("--definitional-cnf=2",), ("--miniscope-limit=0",)])
def test_every_proof_of_es_replays_whatever_its_clausification(eprover, options):
    seen = ""
    for seed in range(15):
        formula = notations.random_formula(random.Random(seed), 9)
        statements = Statement("given", "axiom", formula), Statement("goal", "conjecture", formula)
        seen += replayed(eprover, Problem("random", statements), *options)[0]
    assert "skolemize" in seen
    assert "apply_def" in seen or "--definitional-cnf=2" not in options


def test_one_skolem_function_of_es_for_two_of_ours(eprover):
    read = problem("∀x∃y(Pxy ∨ Qxy), ∀x∀y(Pxy → Rxy), ∀x∀y(Qxy → Rxy) ⊢ ∀x∃y Rxy")
    _, followed = replayed(eprover, read, "--miniscope-limit=0")
    assert followed.gaps == ()
    assert len(followed.game.board.givens) > len(game_of(read).board.givens)


def test_a_step_modulo_associativity_and_commutativity_is_redone(eprover):
    laws = "forall x y. x+y = y+x; forall x y z. (x+y)+z = x+(y+z)"
    proof, followed = replayed(eprover, problem(f"{laws} |- a+b+c+d+e+g+h = h+(d+(a+g))+(c+e)+b"))
    assert "inference(ar" in proof
    assert followed.gaps == ()


def test_es_splitting_of_a_clause_with_a_skolem_constant(eprover):
    read = problem("∃z∀x∀y(Pxz ∨ Qyz) ⊢ ∃z(∀x Pxz ∨ ∀y Qyz)")
    proof, _ = replayed(eprover, read, "--split-clauses=7", "--split-aggressive")
    assert "split_equiv" in proof


@pytest.mark.parametrize("name", ["PUZ001+1", "PUZ031+1", "SYN036+1", "SYN075+1"])
def test_es_inferences_are_redone_without_search(eprover, shared, name):
    read = read_problem(shared / f"data/catabot/tptp/{name}.p")
    proof = eprover((shared / f"data/catabot/tptp/{name}.p").read_text(), "--proof-object")
    assert replay_tstp(game_of(read), Source(proof), extend=True).gaps == ()


@pytest.mark.parametrize(
    ("text", "cited"),
    [
        ("Größe(anna) |- exists x. Größe(x)", []),
        ("∀x (P'x → x < x + 1), P'a ⊢ a < a + 1", []),
        ('fof(goal, conjecture, "left" != "right").', ["goal"]),
    ],
)
def test_e_reads_our_tstp_and_each_cited_source_exists(eprover, text, cited):
    tstp = solve(problem(text), seconds=60).proof.export("tstp")
    assert tstp.isascii()
    assert "SZS status" in eprover(tstp.replace("% SZS", "%"))
    assert re.findall(r"file\('problem.txt', (\w+)\)", tstp) == cited
    assert replay_tstp(game_of(problem(text)), Source(tstp)).gaps == ()


@pytest.fixture
def only_strategy(program_on_path, tmp_path, monkeypatch):
    """Puts an `eprover` on the path that gives up unless its options hold a certain one."""
    real = program_on_path("eprover")

    def install(option):
        wrapper = tmp_path / "eprover"
        wrapper.write_text(
            f'#!/bin/sh\ncase "$*" in *{option}*) exec {real} "$@";; esac\n'
            "echo '# SZS status GaveUp'\n"
        )
        wrapper.chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path))

    return install


@pytest.mark.parametrize("option", ["--sine", "-tLPO4", "--split-clauses"])
@pytest.mark.parametrize(
    "text",
    [
        THEOREMS["group"],
        """cnf(a, axiom, p(X) | q(Y)). cnf(b, negated_conjecture, ~p(f(X)) | ~p(c)).
        cnf(c, negated_conjecture, ~q(g(X)) | ~q(c)).""",
        """cnf(1, axiom, 'größer'(X, Z) | q(Y)). cnf(b, negated_conjecture, ~'größer'("Ann", X)).
        cnf(c, negated_conjecture, ~q('7')).""",
    ],
    ids=["formulas", "clauses", "odd names"],
)
def test_each_other_strategy_gives_a_proof_that_verifies(only_strategy, option, text):
    only_strategy(option)
    solution = catabot.solve(catabot.parse_problem(text), prover="eprover")
    assert (solution.status, solution.prover) == ("proved", "eprover"), solution.reason
    assert verify(solution.certificate()).valid


def test_an_incomplete_strategy_never_says_satisfiable(only_strategy):
    only_strategy("-tLPO4")
    assert catabot.solve(problem("exists x. P(x) |- P(a)"), prover="eprover").status == "unknown"


@pytest.mark.parametrize(
    "text",
    [
        'fof(goal, conjecture, "left" != "right").',
        'cnf(a, axiom, f("a") = "b" | f("a") = "c"). cnf(b, axiom, f(X) = X).',
    ],
)
def test_e_knows_unasked_that_distinct_objects_differ(eprover, text):
    solution = catabot.solve(catabot.parse_problem(text), prover="eprover")
    assert solution.status == "proved", solution.reason
    assert verify(solution.certificate()).valid
