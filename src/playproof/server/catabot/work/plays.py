"""Help in one play: hints, derived rules, and the proof that a win is."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import reduce

from playproof import catabot
from playproof.base.errors import LimitReached, PlayproofError
from playproof.base.stored import Json
from playproof.base.words import counted
from playproof.catabot.games import kind_named

_MAX_EXAMPLE_BYTES = 256 * 2**10


def hint(
    kind: str, setup: Json, played: Sequence[str], known: Sequence[str], seconds: float
) -> catabot.Hint:
    return catabot.hint(catabot.build_game(kind, setup), played, known=known, seconds=seconds)


def record_rule(kind: str, setup: Json, played: Sequence[str], count: int) -> tuple[Json, Json]:
    """The derived rule of the last `count` moves, and an example of it that a page can draw."""
    if count > len(played):
        raise PlayproofError(f"this play has {counted(len(played), 'move')}")
    game, moves = catabot.build_game(kind, setup), played[-count:]
    before = catabot.replay(game, played[:-count])
    rule = catabot.DerivedRule.record("rule", game, before, moves)
    named = dict.fromkeys(piece for move in moves for piece in game.pattern(move)[1])
    example = {
        "pieces": [piece for piece in named if piece < game.pieces(before)],
        "before": game.view(before) | {"moves": []},
        "after": game.view(reduce(game.apply, moves, before)) | {"moves": []},
    }
    if len(json.dumps(example)) > _MAX_EXAMPLE_BYTES:
        raise LimitReached("this room is too crowded to save moves from")
    return rule.to_json(), example


def expand_rule(
    kind: str, setup: Json, played: Sequence[str], rule: Json, pieces: Sequence[int]
) -> list[str]:
    """The moves that apply a derived rule, up to the first that wins."""
    game = catabot.build_game(kind, setup)
    state = catabot.replay(game, played)
    moves = catabot.DerivedRule.from_json(rule).expand(game, state, pieces)
    for count, move in enumerate(moves, 1):
        if game.outcome(state := game.apply(state, move)) is not None:
            return moves[:count]
    return moves


def show_proof(kind: str, setup: Json, moves: Sequence[str]) -> dict[str, Json]:
    game = catabot.build_game(kind, setup)
    proof, certificate = game.proof(catabot.replay(game, moves)), ""
    with suppress(PlayproofError):  # a win that only breeds a useful catabot has none
        certificate = proof.certificate().dumps()
    return {
        "text": proof.text(),
        "graph": proof.graph().to_json(),
        "length": proof.length,
        "certificate": certificate,
        "latex": proof.export("latex"),
        "legend": kind_named(kind).legend(game),
    }


def proof_texts(kind: str, setup: Json, wins: Mapping[int, Sequence[str]]) -> dict[int, str]:
    """The proof in each of some wins of one level, under the same keys."""
    game = catabot.build_game(kind, setup)
    return {key: game.proof(catabot.replay(game, moves)).text() for key, moves in wins.items()}
