"""The rules of natural deduction."""

import re
from contextlib import suppress
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playproof import catabot
from playproof.base.errors import IllegalMove
from playproof.catabot.kernel.deduction.steps import terms_in
from playproof.logic.formulas import And, Atom, Exists, ForAll, Implies, Or
from playproof.logic.terms import App
from playproof.verify import verify
from tests.catabot.naive import building_game


@pytest.mark.parametrize(
    ("text", "moves"),
    [
        ("p & q |- q & p", "break 0 left; break 0 right; couple 3 2"),
        ("p | q |- q | p", "part 0; fit 2 right block1; fit 3 left @2; join 0 2 4 3 5"),
        ("|- p -> p", "assume block0; fold 1 1"),
        ("p, ~p |- q", "feed 1 0; grow 3 @2"),
        ("~~p |- p", "assume @0.0; feed 0 2; flip 2 3"),
        ("forall x. P(x) |- forall y. P(y) & P(y)", "enter; drop 0 @2; couple 3 3; melt 2 4"),
        ("R(a, a) |- exists x. R(a, x)", "seal 0 brick0 #1"),
        ("exists x. P(x) & q |- q", "unseal 0; break 2 right; carry 2 3"),
        ("a = b |- b = a", "same brick0; swap 0 2 #0"),
        ("a = b, R(b, b) |- R(a, a)", "unswap 0 1"),
        ("p |- (p & p) | q", "wish couple(block0, block0); build 2; build 1 left"),
    ],
)
def test_each_rule_wins_and_its_proof_plays_again(text, moves):
    game, moves = building_game(text), moves.split("; ")
    assert game.outcome(catabot.replay(game, moves[:-1])) is None
    proof = game.proof(catabot.replay(game, moves))
    assert verify(proof.certificate()).valid
    assert game.outcome(catabot.replay(game, proof.moves())) == "won"


@pytest.mark.parametrize(
    ("text", "moves", "reason"),
    [
        ("exists x. P(x) |- forall x. P(x)", "unseal 0; carry 2 2", "the room's own brick"),
        ("exists x. P(x) |- forall x. P(x)", "unseal 0; melt 2 2", "not a room opened by `enter`"),
        ("exists x. P(x) |- forall x. P(x)", "build 1; unseal 0; melt 2 4", "not usable in room 2"),
        ("|- forall x. P(x)", "enter; assume block0(@1); melt 1 2", "not usable in room 1"),
        ("|- exists x. P(x)", "enter; build 0 @1", "not usable in the room of blueprint 0"),
        ("forall x. P(x) |- q", "drop 0 @1", "not a room opened by"),
        ("forall x. P(x) |- q", "drop 0 tank0", "tank0 has no frame around it"),
        ("p | q |- p & q", "part 0; couple 2 3", "different rooms"),
        ("p | q |- p", "part 0; join 0 2 2 3 3", "are not the same"),
        ("p | q |- p", "part 0; join 0 2 2 2 2", "not the prongs"),
        ("p -> q, q |- p", "feed 0 1", "mouth 0 does not eat body 1"),
        ("p |- q", "couple 0 1", "1 is only a blueprint so far"),
        ("p |- q", "grow 0 block1", "not a bare head"),
        ("p |- q", "brake 0 left", "did you mean `break`"),
    ],
)
def test_an_illegal_move_says_why_and_changes_nothing(text, moves, reason):
    game, (*legal, last) = building_game(text), moves.split("; ")
    state = catabot.replay(game, legal)
    before = game.view(state)
    with pytest.raises(IllegalMove, match=reason):
        game.apply(state, last)
    assert game.view(state) == before


def test_a_guest_fits_no_blueprint_outside_its_room():
    game = building_game("|- p")
    assert game.outcome(catabot.replay(game, ["assume block0"])) is None


def test_a_new_brick_cannot_be_dropped_in_before_its_room_exists():
    game = building_game("forall y. exists x. P(x, y) |- exists z. P(z, z)")
    with pytest.raises(IllegalMove, match="there is no piece 3"):
        catabot.replay(game, ["drop 0 @3"])
    assert catabot.solve(game.problem).status == "satisfiable"


def test_the_classical_rule_can_be_switched_off():
    game = building_game("~~p |- p", classical=False)
    assert not [move for move in game.moves(game.start()) if "flip" in move]
    for moves in (["flip for 1"], ["assume @0.0", "feed 0 2", "flip 2 3"]):
        with pytest.raises(IllegalMove, match="switched off"):
            catabot.replay(game, moves)


def test_a_fitch_proof_keeps_the_problems_names():
    game = building_game("exists d. Dog(d) & Wet(d) |- exists w. Wet(w)")
    proof = game.proof(catabot.replay(game, ["unseal 0 for 1", "build 3 @2", "break 2 right"]))
    assert [re.sub(r"  +", "  ", line) for line in proof.text().splitlines()] == [
        "1. exists d. Dog(d) & Wet(d)  premise",
        "2. ┌ [a1] Dog(a1) & Wet(a1)  assumption",
        "3. │ Wet(a1)  & elim 2",
        "4. │ exists w. Wet(w)  exists intro 3",
        "5. exists w. Wet(w)  exists elim 1, 2-4",
    ]
    assert len(proof.graph().nodes) == 5
    assert "Dog" not in str(game.view(game.start()))


def holds(body, values):
    """Truth among the objects 0 and 1, where P holds of 0 alone and R means `differs from`."""
    match body:
        case Atom(predicate, args):
            objects = [values.get(str(arg), 0) for arg in args]
            return (
                objects == [0] if predicate == "P" else (predicate == "R") != (len({*objects}) < 2)
            )
        case And(left, right) | Or(left, right) | Implies(left, right):
            one, other = holds(left, values), holds(right, values)
            return {And: one and other, Or: one or other, Implies: other or not one}[type(body)]
        case ForAll(name, inner) | Exists(name, inner):
            cases = [holds(inner, {**values, name: value}) for value in (0, 1)]
            return all(cases) if isinstance(body, ForAll) else any(cases)
    return False


@settings(max_examples=40)
@given(st.randoms(use_true_random=True))
def test_whatever_is_built_follows_from_the_guests_around_it(random):
    game = building_game(
        "forall y. exists x. R(x, y), exists x. ~P(x), P(a) | R(a, a), a = b |- exists z. R(z, z)"
    )
    state = game.start()
    for _ in range(25):
        moves = game.moves(state)
        verb = random.choice(sorted({move.split()[0] for move in moves}))
        move = random.choice([move for move in moves if move.startswith(verb)])
        state = game.apply(state, move)
        # The same move on other pieces is mostly illegal, and must never be unsound.
        template, pieces = game.pattern(
            random.choice([move, "enter in 1", "seal 1 @1", "melt 1 1"])
        )
        with suppress(IllegalMove):
            state = game.apply(
                state, template.format(*(random.randrange(len(state.pieces)) for _ in pieces))
            )
    assert game.outcome(state) is None
    for line in state.pieces:
        guests = [state.pieces[room].formula for room in line.scope]
        bricks = [f"#{room}" for room in line.scope]
        used = {term.symbol for term in terms_in(line.formula) if isinstance(term, App)}
        assert used <= {"a", "b", *bricks}
        for objects in product((0, 1), repeat=len(bricks)):
            values = dict(zip(bricks, objects, strict=True))
            if line.is_asserted and all(holds(guest, values) for guest in guests):
                assert holds(line.formula, values)
