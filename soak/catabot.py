"""Trials of what the catabot games claim, each against brute force."""

import json
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from random import Random

from playproof import IllegalMove, PlayproofError, catabot
from playproof.logic.clauses import closure
from playproof.logic.formulas import formula_to_json
from playproof.verify import Certificate, verify
from tests.catabot import forging, oracle

_ALTERATIONS = 25


def _check(document: dict) -> bool:
    """Whether the certificate is accepted. If so, its claim must be true."""
    try:
        verdict = verify(Certificate.parse(json.dumps(document)))
    except PlayproofError:
        return False
    assert not verdict.valid or oracle.is_true(document, verdict.claim), json.dumps(document)
    return verdict.valid


def forged(kind: str, seed: int) -> str:
    """Each alteration of a valid certificate is refused, or has a true claim."""
    random = Random(seed)
    document = forging.valid_certificate(kind, random)
    assert _check(document)
    accepted = sum(_check(forging.altered(document, random)) for _ in range(_ALTERATIONS))
    return "some refused, the others true" if accepted < _ALTERATIONS else "all true"


def answer(kind: str, seed: int) -> str:
    """The machine's answer has evidence that checks, and is true."""
    solution = catabot.solve(forging.problem_for(kind, Random(seed)), seconds=1)
    if (certificate := solution.certificate()) is None:
        return f"{solution.status}, without a certificate"
    assert _check(json.loads(certificate.dumps()))
    return solution.status


def joined(kind: str, seed: int) -> str:
    """The plays of a split's levels join into a true proof of the problem that was split."""
    problem = forging.problem_for(kind, Random(seed))
    whole = catabot.split(problem, seconds=1, seed=seed, prover="builtin")
    if isinstance(whole, catabot.Solution):
        return whole.status
    if whole.method == "open" or not all(level.confirmed for level in whole.levels):
        return "open"
    proof = catabot.join(whole, {level.name: level.solution for level in whole.levels})
    document = json.loads(proof.certificate().dumps())
    assert _check(document)
    assert document["problem"] == json.loads(json.dumps(problem.to_json()))
    return "joined"


def wander(game: catabot.ProofGame, random: Random, count: int) -> list[str]:
    """A play of random legal moves."""
    state, moves = game.start(), []
    while len(moves) < count and (legal := game.moves(state)):
        verb = random.choice(sorted({move.split()[0] for move in legal}))
        moves.append(random.choice([move for move in legal if move.startswith(verb)]))
        try:
            state = game.apply(state, moves[-1])
        except IllegalMove:  # too large
            return moves[:-1]
    return moves


def _meddle(work: catabot.OpenProblem, random: Random) -> None:
    """Play one level at random, and propose a part of one of its catabots."""
    level = random.choice([*work.levels(), work.level("whole")])
    game = catabot.build_game(level.game, level.setup)
    moves = wander(game, random, 4)
    work.add_play(level.name, moves, "ann", draw=False)
    drawn = game.view(catabot.replay(game, moves))["catabots"]
    chosen = random.choice(drawn) if drawn else []
    if blocks := chosen["blocks"] if isinstance(chosen, dict) else chosen:
        with suppress(PlayproofError):  # it may be known already
            if random.random() < 0.5:
                work.propose_cases(level.name, random.choice(blocks), "bo")
            else:
                work.propose_lemma(level.name, random.sample(blocks, max(1, len(blocks) - 1)), "bo")


def pooled(kind: str, seed: int) -> str:
    """Whatever players do to an open problem, it stays true to the problem, also when stored."""
    random = Random(seed)
    problem = forging.problem_for(kind, random)
    work = catabot.open_problem(problem, seed=seed)
    for _ in range(5):
        _meddle(work, random)
        work = catabot.load_open_problem(json.loads(json.dumps(work.to_json())))
    _check_pool(work, random)
    if work.status == "open":
        work.advance(0.5, prover="builtin")
    if (certificate := work.solution.certificate()) is not None:
        assert _check(json.loads(certificate.dumps()))
    return work.status


def _check_pool(work: catabot.OpenProblem, random: Random) -> None:
    """Each clause of the pool is true wherever the problem's own are."""
    if work.game.kind == "catabot-propositional":
        given = work.game.problem.clauses
        for clause in work.pool.known().values():
            assert not oracle.is_satisfiable([*given, *([-literal] for literal in clause)])
        return
    given, pool = (
        [formula_to_json(closure(clause)) for clause in clauses]
        for clauses in (work.game.board.givens, [each.clause for each in work.pool.kept.values()])
    )
    for _ in range(300):
        model = oracle.Drawn(random, [[{0}]])
        if all(oracle.holds(each, model, {}) for each in given):
            assert all(oracle.holds(each, model, {}) for each in pool)


_PROOFS = {"propositional": 0, "first-order": 2, "deduction": 4}

TRIALS: dict[str, Callable[[int], str]] = {
    **{f"forged-{kind.removeprefix('catabot-')}": partial(forged, kind) for kind in forging.KINDS},
    **{f"answer-{game}": partial(answer, forging.KINDS[n]) for game, n in _PROOFS.items()},
    **{f"joined-{game}": partial(joined, forging.KINDS[n]) for game, n in _PROOFS.items()},
    "pooled-propositional": partial(pooled, forging.KINDS[0]),
    "pooled-first-order": partial(pooled, forging.KINDS[2]),
}
