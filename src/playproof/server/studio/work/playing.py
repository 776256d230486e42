"""Moves made, and the play described in full, as its designer sees it."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from playproof.base.errors import InputError, LimitReached, PlayproofError
from playproof.base.stored import Json
from playproof.ceptre.boards import present
from playproof.ceptre.kernel.moves import Firing
from playproof.ceptre.kernel.players import owner
from playproof.ceptre.kernel.terms import Fact
from playproof.ceptre.session import describe
from playproof.ceptre.states import is_turn_move
from playproof.server.studio.work import seeing
from playproof.server.studio.work.computer import Computer
from playproof.server.studio.work.programs import Draft
from playproof.server.studio.work.replay import Replay, replay_of

_MOVES_LISTED = 200
_FACTS_LISTED = 100  # of one predicate
_CHANGES_LISTED = 40  # of one step
_LONGEST_FACT = 2000
_NO_OFFER: dict[str, Json] = {
    **dict.fromkeys(("ended", "violated", "sensor", "turn")),
    "may_quiesce": False,
    "player": False,
    "moves": [],
    "choices": 0,
    "unlisted": 0,
    "idle": [],
}


class Request(NamedTuple):
    """What to do after replaying some moves, and what to tell of the result."""

    move: str | None = None
    reading: str | None = None
    #: Moves for chance to make, also in the player's stages.
    random: int = 0
    #: Whether chance then plays until it is the player's turn.
    settle: bool = False
    seed: int = 0
    #: How many steps the page already has descriptions of.
    known: int = 0
    #: Only moves and facts with all these words are listed.
    move_words: str = ""
    fact_words: str = ""
    computer: Computer = ()
    #: The player whose view is wanted beside the designer's.
    viewer: str | None = None


def play(draft: Draft, moves: Sequence[str], request: Request) -> dict[str, Json]:
    """After an edit some move may no longer be legal. The play then stops before it."""
    replay = replay_of(draft)
    stopped = replay.follow(moves)
    before = len(replay.moves)
    fault, table = None, None
    try:
        if stopped is None:
            act(replay, request)
        offer = _offer(replay, request.move_words)
        if request.viewer is not None or replay.world.appearance["tiles"]:
            table = seeing.table(replay, request.viewer)
    except (InputError, LimitReached) as error:
        # The state in which the rules fail is what the designer needs to see.
        fault, offer = _brief(error), _NO_OFFER
    state = replay.state()
    first = min(request.known, before)
    return {
        "first": first,
        "steps": [_step(replay, n, request.viewer) for n in range(first, len(replay.moves))],
        "stopped": None if stopped is None else _brief(stopped),
        "ignored": replay.ignored,
        "table": table,
        "view": {
            "stage": state.stage,
            "steps": state.steps,
            "fault": fault,
            "state": list(describe_facts(replay, before, request.fact_words)),
            **offer,
        },
    }


def _brief(error: PlayproofError) -> str:
    if isinstance(error, InputError):
        return f"line {error.diagnostics[0].line}: {error.diagnostics[0].message}"
    return str(error)


def act(replay: Replay, request: Request) -> None:
    """Make the moves that a request asks for."""
    if request.move is not None:
        replay.choose(request.move)
    elif request.reading is not None:
        replay.answer(request.reading)
    replay.draw(request.seed, request.random, request.computer)
    if request.settle:
        replay.settle(request.seed, request.computer)


def _step(replay: Replay, number: int, viewer: str | None) -> dict[str, Json]:
    label, firing = replay.moves[number], replay.state(number + 1).firing
    told: dict[str, Json] = {"label": label, "player": not is_turn_move(label)}
    if firing is not None:
        told["player"] = owner(replay.setting, firing) is not None
        told["seen"] = seeing.entry(replay.world, firing, [] if viewer is None else [viewer])
        step, link = describe(firing, replay.setting.program.signature), firing.rule.link
        parts = {
            "narration": step.narration,
            "actions": step.actions,
            "removed": list(map(_clipped, step.removed[:_CHANGES_LISTED])),
            "added": list(map(_clipped, step.added[:_CHANGES_LISTED])),
            "enters": link and (link.target or "the end"),
        }
        told |= {name: part for name, part in parts.items() if part}
    return told


def _clipped(text: str) -> str:
    return text if len(text) <= _LONGEST_FACT else text[:_LONGEST_FACT] + "…"


def has_words(text: str, words: str) -> bool:
    """Whether a text passes a filter of `words`, in any case and order."""
    return all(word in text.casefold() for word in words.casefold().split())


def _offer(replay: Replay, words: str) -> dict[str, Json]:
    state, options = replay.state(), replay.options()
    total = sum(option.weight for option in options)
    turn = replay.turn()

    def caption(move: Firing) -> str:
        return str(present(replay.world.appearance, move)["caption"])

    listed = [m for m in options if not words or has_words(f"{m.label} {caption(m)}", words)]
    firing = {option.rule.name for option in options}
    rules = (rule.name for tier in replay.setting.tiers[state.stage] for rule in tier)
    return {
        "ended": replay.ended,
        "violated": replay.session.violated,
        "sensor": None if replay.ended else state.sensor(),
        "player": turn is not None,
        "turn": turn,
        "may_quiesce": turn is not None and state.stage in replay.world.interactive,
        "moves": [
            {
                "label": move.label,
                "caption": caption(move),
                "odds": move.weight / total,
                "line": move.rule.place.line,
            }
            for move in listed[:_MOVES_LISTED]
        ],
        "choices": len(options),
        "unlisted": max(len(listed) - _MOVES_LISTED, 0),
        "idle": [rule for rule in dict.fromkeys(rules) if rule not in firing],
    }


def describe_facts(
    replay: Replay, since: int, words: str, shown: Callable[[Fact], bool] | None = None
) -> Iterator[dict[str, Json]]:
    """The facts by predicate, each with its change since that many moves, or in the last one."""
    since = max(min(since, len(replay.moves) - 1), 0)
    changes: Counter[Fact] = Counter()
    for count in range(since + 1, len(replay.moves) + 1):
        if firing := replay.state(count).firing:
            changes.update(firing.effect.produced)
            changes.subtract(firing.effect.consumed)
    copies = {fact: 0 for fact, change in changes.items() if change}
    copies.update(replay.state().position().facts)
    signature = replay.setting.program.signature
    tiled = seeing.tiled(replay.world)  # these come last, as the board shows them anyway
    names = sorted(signature.predicates, key=lambda name: name in tiled)
    groups: dict[str, list[tuple[str, int, int]]] = {name: [] for name in names}
    for fact, count in copies.items():
        text = signature.show_fact(fact)
        if has_words(text, words) and (shown is None or shown(fact)):
            groups.setdefault(fact.predicate, []).append((_clipped(text), count, changes[fact]))
    for predicate, facts in groups.items():
        listed = sorted(facts, key=lambda fact: (not fact[2], fact[0]))[:_FACTS_LISTED]
        if listed:
            yield {
                "predicate": predicate,
                "facts": [{"fact": f, "copies": n, "change": d} for f, n, d in sorted(listed)],
                "unlisted": len(facts) - len(listed),
            }


def why_not(draft: Draft, moves: Sequence[str], rule: str) -> dict[str, Json]:
    return {"words": replay_of(draft).require(moves).session.why_not(rule)}


def certificate(draft: Draft, moves: Sequence[str]) -> dict[str, Json]:
    return {"certificate": replay_of(draft).require(moves).session.certificate().dumps()}
