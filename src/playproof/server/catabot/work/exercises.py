"""Whether an exercise is valid, and the one level in which a student proves it."""

import json

from playproof import catabot
from playproof.catabot.games import kind_of
from playproof.catabot.protocols import AnyProblem, Proof
from playproof.catabot.records import Level, Split
from playproof.server.catabot.work import answers
from playproof.server.catabot.work.levels import crowd_row
from playproof.server.catabot.work.problems import as_played
from playproof.store.outcome import SPLIT, WHOLE, Outcome

SECONDS = 10.0  # to find a proof or a counterexample

_SECONDS_TO_SHORTEN = 1.5
_CONTRADICTORY = "its premises contradict each other, so anything follows from them"
_TRIVIAL = "it is proved before any move is made, so there is nothing to play"


def judge(problem: AnyProblem, game: str, shorten: bool) -> Outcome:
    """The status is `open`, with one level, if it can be set. `shorten` looks for a true par."""
    problem = as_played(problem, game)
    solution = catabot.solve(problem, seconds=SECONDS)
    if (proof := solution.proof) is None:
        return answers.unproved(solution, problem)
    if shorten and not solution.optimal:
        shorter = catabot.solve(problem, seconds=_SECONDS_TO_SHORTEN, shortest=True).proof
        if shorter is not None and shorter.length < proof.length:
            proof = shorter
    answers.checked(proof.certificate().dumps(), problem)
    level = _level(problem, proof)
    row = crowd_row(level, 1)
    if row["best_length"] is not None:
        return Outcome("proved", _TRIVIAL)
    documents = {SPLIT: json.dumps(Split(level.game, WHOLE, (level,), {}).to_json())}
    detail = _CONTRADICTORY if solution.contradictory_premises else ""
    return Outcome("open", detail, documents, kind=level.game, method=WHOLE, levels=[row])


def _level(problem: AnyProblem, proof: Proof) -> Level:
    """It keeps the exercise's names, for proofs and formulas. No view has them."""
    kind = kind_of(problem)
    game = kind.game_for(proof, kind.game_of(problem))
    return Level("exercise", kind.id, game.setup(), proof.length, tuple(proof.moves()))
