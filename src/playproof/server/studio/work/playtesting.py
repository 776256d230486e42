"""A playtester's turn, and the part of the play that they may see."""

from collections.abc import Sequence

from playproof.base.errors import IllegalMove, InputError, PlayproofError
from playproof.base.stored import Json
from playproof.ceptre.kernel.players import is_hidden, owner
from playproof.ceptre.kernel.position import QUIESCE
from playproof.ceptre.kernel.terms import Fact
from playproof.server.studio.work import playing
from playproof.server.studio.work.programs import Draft
from playproof.server.studio.work.replay import Replay, replay_of


def playtest(
    draft: Draft, holder: int, moves: Sequence[str], request: playing.Request, show_state: bool
) -> dict[str, Json]:
    """All `moves` after a playtester's turn, to be stored, and what the playtester may see.

    That is never the rules, nor chance's choices. Without `show_state` it is the narration and the
    player's own moves alone, so a game can keep secrets. Several players share the one screen,
    which shows what the player whose turn it is may know, and between turns what all may know.
    """
    try:
        replay = replay_of(draft, holder)
        if replay.follow(moves) is not None:
            raise IllegalMove("this play no longer replays; start another")
        _check_turn(replay, request)
        playing.act(replay, request)
        view = playing.describe_offer(replay, request.move_words)
    except InputError:
        raise PlayproofError("the game's rules have a fault here; tell its designer") from None
    program, player = replay.setting.program, replay.player()
    watching = range(len(program.players)) if player is None else [player]

    def shown(fact: Fact) -> bool:
        return not any(is_hidden(program, fact, each) for each in watching)

    first = min(request.known, len(moves))
    numbers = range(first, len(replay.moves))
    return {
        "moves": replay.moves,
        "first": first,
        "steps": [_seen_step(replay, number, watching, show_state) for number in numbers],
        "view": {
            **{key: view[key] for key in ("ended", "sensor", "player")},
            "moves": [move["label"] for move in view["moves"] if view["player"]],
            "unlisted": view["unlisted"] if view["player"] else 0,
            "state": [*playing.describe_facts(replay, len(moves), "", shown)]
            if show_state
            else None,
        },
    }


def _check_turn(replay: Replay, request: playing.Request) -> None:
    offered = [QUIESCE, *(move.label for move in replay.options())]
    if request.move is not None and not (replay.players_turn and request.move in offered):
        raise IllegalMove("that move is not on offer")
    if request.random and (replay.players_turn or request.reading is not None):
        raise IllegalMove("it is your turn")


def _seen_step(
    replay: Replay, number: int, watching: Sequence[int], show_state: bool
) -> dict[str, Json]:
    step, firing = playing.describe_step(replay, number), replay.state(number + 1).firing
    named = step["player"] or (show_state and "enters" not in step)
    seen = {"player": step["player"], "label": step["label"] if named else ""}
    if firing is None:
        return seen
    program = replay.setting.program
    is_private = bool(program.secrets) and list(watching) != [owner(replay.setting, firing)]
    if is_private and named:
        seen["label"] = firing.rule.name  # the label has the values of its variables
    if "actions" in step and not is_private:
        seen["actions"] = step["actions"]
    narration = [
        line
        for line, listener in zip(firing.effect.narration, firing.effect.audience, strict=True)
        if listener is None or all(program.players[each] == listener for each in watching)
    ]
    return seen | {"narration": narration} if narration else seen
