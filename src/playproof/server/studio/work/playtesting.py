"""A playtester's turn, and the part of the play that they may see.

That is never the rules, nor chance's choices. The players whom the computer does not play share
the one screen. It shows what the one whose turn it is may know, and between turns what all may.
"""

from collections.abc import Sequence
from typing import NamedTuple

from playproof.base.errors import IllegalMove, InputError, PlayproofError
from playproof.base.stored import Json
from playproof.ceptre.kernel.moves import Firing
from playproof.ceptre.kernel.players import is_hidden, owner
from playproof.ceptre.kernel.position import QUIESCE
from playproof.ceptre.kernel.terms import Fact
from playproof.ceptre.states import is_turn_move
from playproof.play.chance import weighted_once
from playproof.server.studio.work import playing, seeing
from playproof.server.studio.work.computer import Computer
from playproof.server.studio.work.offers import Offer, offers
from playproof.server.studio.work.programs import Draft
from playproof.server.studio.work.replay import Replay, replay_of

_REHEARSED = 30  # moves, within which the computer will mostly have had a turn


class Terms(NamedTuple):
    """The designer's choices for a link. Without `show_state`, facts are seen only on the board."""

    show_state: bool = True
    computer: Computer = ()


def rehearse(draft: Draft, terms: Terms) -> dict[str, Json]:
    """Fails if the game cannot start, or the computer cannot play it, before a playtester would."""
    replay = Replay(draft)
    replay.options()
    if terms.computer:
        replay.draw(0, _REHEARSED, terms.computer)
        if not _people(replay, terms):
            raise PlayproofError("the computer has every player; leave one for the playtester")
    return {}


def playtest(
    draft: Draft, holder: int, moves: Sequence[str], request: playing.Request, terms: Terms
) -> dict[str, Json]:
    """All `moves` after a playtester's turn, to be stored, and what the playtester may see."""
    try:
        replay = replay_of(draft, holder)
        if replay.follow(moves) is not None:
            raise IllegalMove("this play no longer replays; start another")
        screen = _Screen(replay, terms)
        if request.random and (screen.offers or request.reading is not None):
            raise IllegalMove("it is your turn")
        move = None if request.move is None else screen.meant(request.move, request.seed)
        playing.act(replay, request._replace(move=move, computer=terms.computer))
        screen = _Screen(replay, terms)
        # The steps that the page has were another player's, unless all see the same.
        first = 0 if screen.changes_hands else min(request.known, len(moves))
        return {
            "moves": replay.moves,
            "first": first,
            "steps": [screen.step(number) for number in range(first, len(replay.moves))],
            **screen.now(len(moves), request.move_words),
        }
    except InputError:
        raise PlayproofError("the game's rules have a fault here; tell its designer") from None


def _people(replay: Replay, terms: Terms) -> list[str]:
    return [player for player in replay.world.players if player not in dict(terms.computer)]


class _Screen:
    """What the playtester is shown at the present moment of a play."""

    def __init__(self, replay: Replay, terms: Terms) -> None:
        self._replay, self._world, self._show_state = replay, replay.world, terms.show_state
        self._program = replay.setting.program
        self._people, turn = _people(replay, terms), replay.turn()
        self._watching = [turn] if turn is not None and turn in self._people else self._people
        self.changes_hands = bool(self._program.secrets) and len(self._people) > 1
        self.offers = self._offers(replay.options()) if turn in self._people else []

    def _offers(self, moves: Sequence[Firing]) -> list[Offer]:
        player = owner(self._replay.setting, moves[0]) or 0
        return offers(self._world, moves, player, self._show_state)

    def meant(self, label: str, seed: int) -> str:
        """The move that a button makes. If it stands for several, chance picks one."""
        if (
            label == QUIESCE
            and self.offers
            and self._replay.state().stage in self._world.interactive
        ):
            return label
        for shown, moves in self.offers:
            if shown["label"] == label:
                weights = [move.weight for move in moves]
                return moves[weighted_once(weights, seed, len(self._replay.moves))].label
        # Where there are secrets, trying whole labels would be a way to find them out.
        whole = (move.label for offer in self.offers for move in offer.moves)
        if not self._program.secrets and label in whole:
            return label
        raise IllegalMove("that move is not on offer")

    def now(self, since: int, words: str) -> dict[str, Json]:
        """The `table` for the player component, and the `view`, which has the rest."""
        replay = self._replay
        if len(self._watching) == 1:
            table = seeing.table(replay, self._watching[0])
        else:
            table = seeing.shared_table(replay, self._watching)
        found = [
            shown
            for shown, _ in self.offers
            if playing.has_words(f"{shown['label']} {shown['caption']}", words)
        ]
        table["moves"] = found[: seeing.MOVES_LISTED]
        facts = None
        if self._show_state:
            facts = list(playing.describe_facts(replay, since, "", self._is_seen))
        else:
            table["state"] = []
        view = {
            "ended": replay.ended,
            "sensor": None if replay.ended else replay.state().sensor(),
            "player": bool(self.offers),
            "moves": [shown["label"] for shown in table["moves"]],
            "unlisted": len(found) - len(table["moves"]),
            "state": facts,
        }
        return {"table": table, "view": view, "people": self._people, "private": self.changes_hands}

    def _is_seen(self, fact: Fact) -> bool:
        numbers = map(self._world.player_number, self._watching)
        return not any(is_hidden(self._program, fact, number) for number in numbers)

    def step(self, number: int) -> dict[str, Json]:
        """The move with this `number`, from 0. Its label is blank if they may not know it."""
        move, firing = self._replay.moves[number], self._replay.state(number + 1).firing
        if firing is None:
            is_own = not is_turn_move(move) and not self.changes_hands
            return {"player": is_own, "label": move if is_own else ""}
        seen = seeing.entry(self._world, firing, self._watching)
        is_private = bool(self._program.secrets) and self._watching != [seen["by"]]
        if seen["by"] in self._people and not is_private:
            seen |= self._as_offered(number, firing)
        elif firing.rule.link or not self._show_state:
            label = firing.rule.name if seen["by"] else ""
            caption = label if seen["caption"] == seen["label"] else seen["caption"]
            seen |= {"label": label, "caption": caption}
        step = {"player": seen["by"] is not None, "label": seen["label"]}
        if seen["narration"]:
            step["narration"] = seen["narration"]
        if firing.effect.actions and not is_private:
            step["actions"] = list(map(self._program.signature.show_fact, firing.effect.actions))
        if seen["caption"] or seen["narration"]:
            step["seen"] = seen
        return step

    def _as_offered(self, number: int, firing: Firing) -> dict[str, Json]:
        offered = self._offers(self._replay.state(number).options())
        return next(
            shown for shown, moves in offered if any(move.label == firing.label for move in moves)
        )
