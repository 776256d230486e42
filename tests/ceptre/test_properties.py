"""What holds of all programs, tried on random ones: odds, secrets, and altered plays."""

import re
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from random import Random

import pytest

from playproof.base.errors import PlayproofError
from playproof.ceptre import Session, load, parse
from playproof.ceptre.kernel.exhaustion import successors
from playproof.ceptre.kernel.players import observe
from playproof.ceptre.kernel.position import Setting
from playproof.play.chance import Chance
from playproof.verify import Certificate, verify
from tests.ceptre.helpers import GAMES
from tests.ceptre.programs import random_pattern, random_program


def odds_of_next_states(world, state):
    """By the rule of the play layer: chance picks the owner, who then moves by the weights."""
    total = sum(move.weight for move in state.options())
    plain = {move.label: Fraction(move.weight, total) for move in state.options()}
    odds = Counter()
    for move, chance in (world.odds(state) or plain).items():
        after = world.apply(state, move)
        if after.firing is None:
            for key, share in odds_of_next_states(world, after).items():
                odds[key] += chance * share
        else:
            odds[after.stage, frozenset(after.position().facts)] += chance
    return odds


def test_adding_by_changes_no_odds_and_a_session_lists_the_kernels_moves():
    mixed = 0
    for seed in range(40):
        text = random_program(seed, players=True)
        bare = re.sub(r"\[by \w+\]|by \w+, |, by \w+", "", text)
        worlds = parse(text), parse(bare)
        assert not worlds[1].setting.program.has_by
        state, chance = worlds[0].start(), Chance(seed)
        for _ in range(8):
            moves, position = state.position().moves(), state.position()
            listed = [(m.label, m.weight, m.effect.net()) for m in state.options()]
            assert listed == [(m.label, m.weight, m.effect.net()) for m in moves]
            if not moves or len(moves) > 40:
                break
            plain = type(position)(worlds[1].setting, position.facts.copy(), position.stage)
            assert odds_of_next_states(worlds[0], state) == odds_of_next_states(
                worlds[1], type(state)(plain)
            )
            mixed += len(state.owners()) > 1
            state = worlds[0].apply(state, chance.choice(moves).label)
    assert mixed


def alike_plays(world, seeds, steps):
    """For each player and sequence of observations, all that random plays gave them there."""
    given, plays = {}, {}
    for seed in seeds:
        session = Session(world, seed=seed, limit=steps)
        seen = [()] * len(world.players)
        while True:
            state = session.play.state
            for number, player in enumerate(world.players):
                seen[number] += (observe(state.position(), state.firing, number),)
                told = session.view(player), session.information_state(player)
                given.setdefault((player, seen[number]), []).append(told)
                plays.setdefault((player, seen[number]), set()).add(tuple(session.history))
            if session.ended:
                break
            session.step()
    return given, sum(len(histories) > 1 for histories in plays.values())


@pytest.mark.parametrize("name", [GAMES / "kuhn.cep", GAMES / "guess.cep", "menagerie"], ids=str)
def test_nothing_given_to_a_player_differs_between_plays_that_look_alike(name):
    given, ambiguous = alike_plays(load(name), range(30), 20)
    assert ambiguous
    for told in given.values():
        # Only the result of a play that is over may show what was hidden.
        views = [({**view, "payoffs": None}, information) for view, information in told]
        assert all(view == views[0] for view in views)
    assert len({(player, told[0][1]) for (player, _), told in given.items()}) == len(given)


def test_in_random_programs_only_a_players_own_menu_can_tell_alike_plays_apart():
    ambiguous = 0
    for seed in range(40):
        world = parse(random_program(seed, players=True))
        if world.setting.program.secrets:
            given, count = alike_plays(world, range(6), 4)
            ambiguous += count
            menu = dict.fromkeys(("moves", "player", "turn", "payoffs"))
            for told in given.values():
                views = [({**view, **menu}, information) for view, information in told]
                assert all(view == views[0] for view in views)
    assert ambiguous > 20


def alter(certificate, random):
    problem, evidence = dict(certificate.problem.value), dict(certificate.evidence.value)
    part = random.choice(["moves", "moves", "state", "ended", "stage", "source", "interactive"])
    if part in ("moves", "state"):
        items = evidence[part] = list(evidence[part])
        at, others = random.randint(0, len(items)), [*items, "(quiesce)", "coin"]
        items[at : at + random.randint(0, 1)] = random.sample(others, random.randint(0, 1))
    elif part == "ended":
        evidence.update(
            ended=random.choice(["quiescent", "violated"]), violated=problem["never"][0]
        )
    elif part == "source":
        words = problem["source"].split(" ")
        at = random.randrange(len(words) // 2, len(words))
        words[at] = random.choice([words[at].lstrip("$~!"), f"~{words[at]}", "a", "b", "X"])
        problem["source"] = " ".join(words)
    else:
        stage = random.choice(re.findall(r"stage (\w+) =", problem["source"]))
        evidence["stage"] = stage if part == "stage" else evidence["stage"]
        problem["interactive"] = [stage][: random.randint(0, 1)]
    return Certificate.make(certificate.kind, problem, evidence)


def is_true(certificate):
    """By listing every move at each step, which the checker does not do."""
    setting, evidence = Setting.restore(certificate.problem), certificate.evidence.value
    position = setting.start()
    for move in evidence["moves"]:
        following = {label: after for label, _, after in successors(position, quiesce=True)}
        if (position := following.get(move)) is None:
            return False
    state = setting.program.signature.show_facts(position.facts)
    ending = {"quiescent": not position.moves(), "violated": position.broken() is not None}
    recorded = (state, position.stage) == (sorted(evidence["state"]), evidence["stage"])
    return recorded and ending.get(evidence["ended"], True)


def altered_run(seed):
    """Alter the certificate of a random play. It must be refused, or be true."""
    text = random_program(seed, players=seed % 2 == 1)
    session = Session(parse(text, never=random_pattern(seed)), seed=seed, limit=4)
    session.advance(auto=True)
    certificate = alter(session.certificate(), Random(seed))
    with suppress(PlayproofError):
        if verify(certificate).valid:
            assert is_true(certificate), seed
            return "true"
    return "refused"


def test_an_altered_certificate_is_refused_or_true():
    outcomes = Counter(map(altered_run, range(50)))
    assert min(outcomes["true"], outcomes["refused"]) > 8
