import json

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from playproof import catabot
from playproof.base.errors import IllegalMove, InputError, InvalidCertificate, PlayproofError
from playproof.play.history import Play
from playproof.proof.resolution import Resolution
from playproof.solvers.drafts import Draft, in_order, is_tautology
from playproof.solvers.rup import UnprovedLemma, rebuild
from playproof.verify import verify
from tests.catabot import naive, oracle

SQUARE = catabot.Cnf.of([[1, 2], [-1, 2], [1, -2], [-1, -2]])


def test_a_mating_cancels_one_pair_and_keeps_the_parents():
    game = catabot.game_of(SQUARE)
    view = game.view(catabot.replay(game, ["mate 0 1 1", "mate 3 0 2"]))
    assert view["catabots"] == [[1, 2], [-1, 2], [1, -2], [-1, -2], [2], [1, -1]]
    assert (view["won"], view["steps"], view["parents"]) == (False, 2, [[0, 1, 1], [3, 0, 2]])


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ("mate 0 0 1", "cannot mate with itself"),
        ("mate 0 1 2", "the blocks of kind 2 are alike"),
        ("mate 0 1 3", "catabot 0 has no block of kind 3"),
        ("mate 0 4 1", "there is no catabot 4; the last is 3"),
        ("mate -1 0 1", "`-1` is not the number of a catabot"),
        ("dance", "a move is `mate I J A`"),
    ],
)
def test_an_illegal_move_says_why_and_changes_nothing(move, reason):
    play = Play(catabot.game_of(SQUARE))
    before = play.game.view(play.state)
    with pytest.raises(IllegalMove, match=reason):
        play.move(move)
    assert (play.game.view(play.state), play.history) == (before, [])


def test_earlier_states_survive_a_turn_off_their_path():
    game = catabot.game_of(SQUARE)
    start = game.start()
    one, other = game.apply(start, "mate 0 1 1"), game.apply(start, "mate 2 3 1")
    assert [game.view(state)["catabots"][4:] for state in (start, one, other)] == [
        [],
        [[2]],
        [[-2]],
    ]


@given(naive.clause_sets(most=8), st.randoms(use_true_random=False))
def test_no_play_wins_a_satisfiable_level(clauses, random):
    assume(oracle.is_satisfiable(clauses))
    game = catabot.game_of(catabot.Cnf.of(clauses))
    state = game.start()
    for _ in range(25):
        moves = game.moves(state)
        if moves:
            state = game.apply(state, random.choice(moves))
    assert game.outcome(state) is None
    assert oracle.is_satisfiable(game.view(state)["catabots"])


@given(naive.clause_sets(atoms=3, most=6))
def test_the_listed_moves_are_all_the_legal_ones(clauses):
    game = catabot.game_of(catabot.Cnf.of(clauses))
    legal = {
        f"mate {i} {j} {abs(literal)}"
        for j, other in enumerate(clauses)
        for i, one in enumerate(clauses[:j])
        for literal in one
        if -literal in other
    }
    assert sorted(game.moves(game.start())) == sorted(legal)


def test_wasted_moves_count_for_the_score_but_not_for_the_proof():
    game = catabot.game_of(SQUARE)
    state = catabot.replay(game, ["mate 0 3 1", "mate 0 1 1", "mate 2 3 1", "mate 5 6 2"])
    assert (game.steps(state), game.proof(state).length) == (4, 3)
    assert catabot.score(7, game.steps(state)) == 32
    assert [catabot.stars(steps, 4) for steps in (3, 4, 5, 6, 7)] == [3, 3, 2, 2, 1]


@given(naive.clause_sets(atoms=6, most=30))
def test_answers_agree_with_truth_tables_and_with_drup(clauses):
    solution = catabot.solve(catabot.Cnf.of(clauses))
    assert solution.status == ("satisfiable" if oracle.is_satisfiable(clauses) else "proved")
    assert verify(solution.certificate()).valid
    if solution.proof:
        naive.assert_lrat_refutes(clauses, solution.proof.export("lrat"))
        assert naive.drup_accepts(clauses, solution.proof.export("lrat"))


def test_drup_refuses_a_wrong_proof():
    assert not naive.drup_accepts(naive.pigeons(3), "23 0 1 2 0\n")


def test_every_shared_dimacs_file_is_answered(shared):
    folder = shared / "data/catabot"
    for entry in json.loads((folder / "problems.json").read_text()):
        if entry["path"].endswith(".cnf"):
            problem = catabot.read_problem(folder / entry["path"])
            solution = catabot.solve(problem)
            assert (solution.status == "proved") == (entry["status"] == "Unsatisfiable")
            assert verify(solution.certificate(), against=folder / entry["path"]).valid
            if solution.proof and solution.steps * len(problem.clauses) < 150_000:  # drup is slow
                assert naive.drup_accepts(problem.clauses, solution.proof.export("lrat"))


def test_a_hard_problem_is_unknown_when_the_time_is_up():
    solution = catabot.solve(catabot.Cnf.of(naive.pigeons(12)), seconds=0.05)
    assert (solution.status, solution.reason) == ("unknown", "the time limit of 0.05 s ran out")


@settings(max_examples=60)
@given(naive.clause_sets(atoms=3, most=8, shortest=2))
def test_the_shortest_refutation_is_that_of_a_blind_search(clauses):
    solution = catabot.solve(catabot.Cnf.of(clauses), shortest=True)
    assume(solution.proof and solution.steps <= 4)
    assert solution.optimal
    assert solution.steps == naive.shortest_length(clauses)


def test_the_shared_levels_optima(shared):
    lengths = {}
    for level in json.loads((shared / "data/catabot/levels.json").read_text()):
        small = level["best_known"] <= 12
        problem = catabot.Cnf.of(level["clauses"])
        solution = catabot.solve(problem, shortest=True, seconds=60 if small else 0.4)
        assert solution.lower_bound <= level["best_known"]
        assert (level["optimum"] or 0) <= solution.steps <= level["prover9_steps"]
        assert not small or (solution.optimal and solution.steps == level["optimum"])
        lengths[level["name"]] = solution.steps
    assert (lengths["Level_7"], lengths["Level_7_printed"]) == (4, 3)
    assert sum(lengths[f"Level_{number}"] for number in range(7, 51)) == 207


def test_a_larger_proof_is_shortened_and_bounded(cpu_clock):
    problem = catabot.Cnf.of(naive.pigeons(4))
    solution = catabot.solve(problem, shortest=True, seconds=1.5)
    assert 1 < solution.lower_bound < solution.steps < catabot.solve(problem).steps
    assert not solution.optimal


def test_a_parity_problem_is_shortened(shared, cpu_clock):
    """Its bound takes many repeated assumptions, which not every solver survives."""
    problem = catabot.read_problem(shared / "data/catabot/dimacs/dubois20.cnf")
    solution = catabot.solve(problem, shortest=True, seconds=2)
    assert 1 < solution.lower_bound < solution.steps


@pytest.mark.parametrize("form", ["lrat", "tstp", "drup", "certificate"])
def test_a_proof_becomes_a_play(tmp_path, form):
    problem = catabot.Cnf.of(naive.pigeons(3))
    game, proof = catabot.game_of(problem), catabot.solve(problem).proof
    lines = proof.export("lrat").splitlines()
    texts = {
        "drup": "".join(" ".join(line.split()[1:-3]) + "\n" for line in lines),
        "certificate": proof.certificate().dumps(),
    }
    (tmp_path / "proof").write_text(texts.get(form) or proof.export(form))
    moves = catabot.read_play(game, tmp_path / "proof")
    assert game.outcome(catabot.replay(game, moves)) == "won"
    assert form in ("tstp", "drup") or moves == proof.moves()


def test_lrat_from_other_tools_may_chain_and_delete(tmp_path):
    (tmp_path / "proof").write_text("c a comment\n9 2 0 1 2 0\n9 d 1 2 0\n12 0 9 3 4 0\n")
    assert len(catabot.read_play(catabot.game_of(SQUARE), tmp_path / "proof")) == 3


@pytest.mark.parametrize(
    ("text", "error", "message"),
    [
        ("5 0 1 4 0\n", InvalidCertificate, "proof:1: clause 5 does not follow from its parents"),
        ("5 2 0 1 2 0\n6 0 5 7 0\n", InvalidCertificate, "proof:2: clause 7 does not exist yet"),
        ("5 2 0 1 2 0\n", InvalidCertificate, "never reaches the empty clause"),
        ("", InvalidCertificate, "never reaches the empty clause"),
        ("5 2 0 1 x 0\n", InputError, "proof:1:9: error: expected a number"),
    ],
)
def test_wrong_lrat_is_refused(tmp_path, text, error, message):
    (tmp_path / "proof").write_text(text)
    with pytest.raises(error, match=message):
        catabot.read_play(catabot.game_of(SQUARE), tmp_path / "proof")


def test_hints_lead_to_a_win_from_a_wasted_move():
    game, played = catabot.game_of(SQUARE), ["mate 0 3 1"]
    for left in (3, 2, 1):
        hint = catabot.hint(game, played)
        assert hint.steps == left
        assert [hint.move in words for words in hint.words] == [False, False, True]
        played.append(hint.move)
    with pytest.raises(PlayproofError, match="won already"):
        catabot.hint(game, played)
    with pytest.raises(PlayproofError, match="no play wins"):
        catabot.hint(catabot.game_of(catabot.Cnf.of([[1, 2], [-1]])), [])


def test_a_long_chain_of_units_takes_one_step_a_link():
    chain = [[1], *([-atom, atom + 1] for atom in range(1, 20_000)), [-20_000]]
    assert catabot.solve(catabot.Cnf.of(chain)).steps == 20_000


@given(naive.clause_sets(atoms=5, most=20), naive.clause_sets(atoms=5, most=8, widest=2))
def test_any_drup_text_gives_a_refutation_or_is_refused(clauses, lemmas):
    def follows(lemma, known):
        true = {-literal for literal in lemma}
        for _ in range(6):
            rests = [{literal for literal in clause if -literal not in true} for clause in known]
            true.update(*(rest for rest in rests if len(rest) == 1))
        return set() in rests or any(-literal in true for literal in true)

    good = []
    for lemma in [*lemmas, []]:
        if follows(lemma, clauses + good):
            good.append(lemma)
    for proof in (lemmas, good):
        try:
            assert Draft(clauses, rebuild(clauses, proof)).root()
        except UnprovedLemma:
            assert [] not in proof


@given(naive.clause_sets(most=8), st.randoms(use_true_random=False))
def test_a_view_lists_the_same_moves_whatever_was_viewed_before(clauses, random):
    play = Play(catabot.game_of(catabot.Cnf.of(clauses)))
    for _ in range(12):
        moves = play.game.moves(play.state)
        if random.random() < 0.8:
            assert play.game.view(play.state)["moves"] == moves
        play.move(random.choice(moves)) if moves and random.random() < 0.8 else play.undo()


def test_a_cut_makes_a_step_only_where_one_is_needed():
    derivation = Draft([[1, 2], [-1, 2], [2], [1, -1]])
    assert [derivation.cut(*parents, 1) for parents in ((2, 1), (0, 2), (0, 1), (0, 1))] == [
        2,
        2,
        4,
        4,
    ]
    assert (derivation.steps, derivation.graft([0, 1], [Resolution(0, 1, 1)])) == (
        [Resolution(0, 1, 1)],
        4,
    )
    derivation.truncate(0)
    assert derivation.steps == []
    assert derivation.cut(0, 1, 1) == 4
    assert [is_tautology(each) for each in derivation.clauses[2:4]] == [False, True]
    assert in_order([-2, -1, 1]) == [1, -1, -2]
