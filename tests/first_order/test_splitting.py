import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playproof.base.errors import InvalidCertificate, PlayproofError
from playproof.base.stored import Field
from playproof.catabot.first_order.cutting import MAX_CATABOTS, MAX_LOOKS
from playproof.catabot.first_order.disguise import arrange, relabelled
from playproof.catabot.first_order.game import FirstOrderGame
from playproof.catabot.first_order.player import finish
from playproof.catabot.records import Split
from playproof.catabot.splitting import join, join_with_shares
from playproof.logic.reading import read_problem
from soak.catabot import wander
from tests.first_order.helpers import THEOREMS, claim, clause, play, problem, split


def stored_split(source, **options):
    whole = split(source, **{"seconds": 60, **options})
    return Split.from_json(json.loads(json.dumps(whole.to_json())))


def game_of_level(level, **changes):
    return FirstOrderGame.from_setup(Field({**level.setup, **changes}, level.name))


def solutions(whole):
    return {level.name: level.solution for level in whole.levels if level.confirmed}


def check_levels(whole):
    for level in whole.levels:
        game = game_of_level(level)
        view = game.view(game.start())
        assert sum(not catabot["reserve"] for catabot in view["catabots"]) <= MAX_CATABOTS
        assert len(view["looks"]) <= MAX_LOOKS
        assert game.proof(play(game, *level.solution)).length == level.par
        names = re.findall(r'"([^"]*)"', json.dumps(level.setup["catabots"]))
        assert all(re.fullmatch(r"[pf]\d+|=|[U-Z]\d*", name) for name in names)


@pytest.mark.parametrize("name", THEOREMS)
def test_levels_are_small_hide_their_source_and_join(name):
    whole = stored_split(problem(name))
    check_levels(whole)
    assert "by a refutation" in claim(join(whole, solutions(whole)))


@pytest.mark.parametrize("name", ["PUZ001+1", "PUZ031-1", "SYN036+1", "SYN075+1"])
def test_library_problems_go_through_split_and_join(shared, name):
    whole = stored_split(read_problem(shared / f"data/catabot/tptp/{name}.p"))
    assert len(whole.levels) > 1
    check_levels(whole)
    assert "by a refutation" in claim(join(whole, solutions(whole)))


@pytest.fixture(scope="module")
def splits():
    return [stored_split(problem(name)) for name in ("order", "group", "two things")]


@settings(max_examples=8)
@given(st.integers(0, 2), st.booleans(), st.randoms(use_true_random=False))
def test_any_winning_plays_join(splits, which, assisted, random):
    """Players wander, work by hand, and swap into the catabots that stand for assumptions."""
    whole, plays = splits[which], solutions(splits[which])
    level = random.choice(whole.levels)
    game = game_of_level(level, assisted=assisted)
    moves = wander(game, random, 3)
    plays[level.name] = moves + finish(game, play(game, *moves), seconds=60)
    assert "by a refutation" in claim(join(whole, plays))


def test_missing_and_losing_plays_are_named(splits):
    whole, plays = splits[1], solutions(splits[1])
    with pytest.raises(InvalidCertificate, match="the play of level-002 stops before it has won"):
        join(whole, {**plays, "level-002": plays["level-002"][:-1]})
    del plays["level-002"]
    with pytest.raises(PlayproofError, match=r"no play yet for 1 level: level-002$"):
        join(whole, plays)


def test_levels_equal_up_to_renaming_are_played_once():
    steps = [f"forall x. P{n}(x) -> P{n + 1}(x)" for n in range(60)]
    whole = stored_split(problem("\n".join([*steps, "P0(a) |- P60(a)"])))
    tasks = sum(len(fact["tasks"]) for fact in whole.recipe["facts"])
    assert len(whole.levels) < tasks / 2
    assert join(whole, solutions(whole)).length == 61


def test_the_machine_keeps_the_steps_that_are_too_wide_for_a_level():
    names = [f"p{number}" for number in range(20)]
    whole = stored_split(problem(";".join([" | ".join(names), *("~" + name for name in names)])))
    check_levels(whole)
    assert any(task["moves"] for fact in whole.recipe["facts"] for task in fact["tasks"])
    proof, shares = join_with_shares(whole, solutions(whole))
    assert 0 < shares[""] < shares.total() == proof.length == 20


def test_a_disguise_depends_on_shape_alone():
    def disguised(text):
        clauses = [clause(each) for each in text.split(";")]
        return relabelled([clauses[c][i] for i in order] for c, order in arrange(clauses, 0))

    one = disguised("p(a); ~p(X) | q(f(X), b); ~q(X, Y) | r(Y); ~r(b)")
    assert one == disguised("~k(c); k(X) | ~m(Y, X); n(d); m(g(Z), c) | ~n(Z)")


@pytest.mark.parametrize(
    "lemma", ["forall x. m(x, e) = x", "forall x. exists y. m(x, y) = e", "e = e & (new | ~new)"]
)
def test_an_owners_lemma_is_proved_before_it_is_used(lemma):
    whole = stored_split(problem(f"lemma: {lemma}\n{THEOREMS['group']}"))
    solved = set()
    while ready := whole.playable(solved):
        solved.update(level.name for level in ready)
    assert len(solved) == len(whole.levels)
    assert "the premises (3) entail" in claim(join(whole, solutions(whole)))


def test_a_level_waits_for_its_lemma():
    whole = stored_split(problem("a; a -> b; b -> c; c -> d; lemma: c; |- d"))
    assert [level.needs for level in whole.levels] == [(), ("level-001",)]


def test_a_false_lemma_is_refused():
    with pytest.raises(PlayproofError, match="the lemma `rash` does not follow"):
        split(problem("P(a); lemma rash: forall x. P(x); |- P(b)"))


def test_a_satisfiable_problem_gives_its_model():
    assert "do not entail" in claim(split(problem("P(a) |- P(b)")))


def test_an_unconfirmed_lemma_can_be_skipped(cpu_clock):
    text = """forall x y. s(x) = s(y) -> x = y; forall x. s(x) != zero
        forall x. plus(zero, x) = x; forall x y. plus(s(x), y) = s(plus(x, y))
        forall x y z. plus(plus(x, y), z) = plus(x, plus(y, z))
        lemma: forall x. plus(x, zero) = x
        |- plus(s(zero), zero) = s(zero)"""
    whole = stored_split(problem(text), seconds=2)
    assert [level for level in whole.levels if not level.confirmed] == [whole.levels[-1]]
    assert "entail" in claim(join(whole, solutions(whole)))
