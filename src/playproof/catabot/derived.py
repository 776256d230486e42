"""Derived rules: a run of moves, saved to be made again on other pieces.

A rule is trusted for nothing. It expands to plain moves, and the game checks each of them.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Self

from playproof.base.errors import IllegalMove, PlayproofError
from playproof.base.stored import Field, Json, check_format
from playproof.base.words import counted
from playproof.base.writing import dump
from playproof.catabot.protocols import ProofGame
from playproof.catabot.records import as_field
from playproof.play.game import S

FORMAT = "playproof-derived-rules"
VERSION = 1
MAX_MOVES = 200

_MAX_TRIES = 2000
_NAME = re.compile(r"[^\W\d][\w-]{0,39}")

_Partial = tuple[S, tuple[int, ...], list[str]]  # a state, its piece in each slot, and the moves


class Pattern(NamedTuple):
    """A move with `{}` for each piece. Slots count the rule's inputs, and then what it makes."""

    template: str
    slots: tuple[int, ...]
    makes: int

    def filled(self, pieces: Iterable[object]) -> str:
        move = self.template
        for piece in pieces:
            move = move.replace("{}", str(piece), 1)
        return move


class DerivedRule(NamedTuple):
    """A run of moves that a player has saved, to make again on other pieces.

    The pieces that the moves named, but did not make, are the rule's `arity` inputs.
    Where a move's other details do not fit, any legal move of its kind on the same pieces is
    tried. So a rule found on some atoms works on others, and in other levels.
    """

    name: str
    game: str
    arity: int
    patterns: tuple[Pattern, ...]

    @classmethod
    def record(cls, name: str, game: ProofGame[S], state: S, moves: Sequence[str]) -> Self:
        """Save `moves`, which are legal in `game` from `state` on, as a rule called `name`."""
        if not _NAME.fullmatch(name):
            raise PlayproofError("a rule's name is one word of up to 40 letters and digits")
        if not 1 <= len(moves) <= MAX_MOVES:
            raise PlayproofError(f"a rule has 1 to {MAX_MOVES} moves, not {len(moves)}")
        old, found = game.pieces(state), []
        for move in moves:
            before, state = game.pieces(state), game.apply(state, move)
            found.append((*game.pattern(move), game.pieces(state) - before))
        inputs = dict.fromkeys(n for _, pieces, _ in found for n in pieces if n < old)
        slots = {n: slot for slot, n in enumerate([*inputs, *range(old, game.pieces(state))])}
        patterns = (
            Pattern(template, tuple(slots[n] for n in pieces), makes)
            for template, pieces, makes in found
        )
        return cls(name, game.kind, len(inputs), tuple(patterns))

    def expand(self, game: ProofGame[S], state: S, pieces: Sequence[int]) -> list[str]:
        """The legal moves that apply the rule to these pieces. Raises IllegalMove if none do."""
        if game.kind != self.game:
            raise IllegalMove(f"`{self.name}` is a rule of another game")
        if len(pieces) != self.arity:
            raise IllegalMove(f"`{self.name}` takes {counted(self.arity, 'number')}")
        furthest, reason = 0, "it makes other pieces here"

        def longer(state: S, slots: tuple[int, ...], moves: list[str]) -> Iterator[_Partial[S]]:
            """One at a time, since the legal moves need listing only if the first leads nowhere."""
            nonlocal furthest, reason
            pattern, count = self.patterns[len(moves)], game.pieces(state)
            made = range(count, count + pattern.makes)
            for move in _candidates(game, state, pattern, slots):
                try:
                    after = game.apply(state, move)
                except IllegalMove as error:
                    if len(moves) >= furthest:
                        furthest, reason = len(moves), str(error)
                    continue
                if game.pieces(after) == made.stop:
                    yield after, (*slots, *made), [*moves, move]

        waiting = [longer(state, tuple(pieces), [])]
        for _ in range(_MAX_TRIES):
            if not waiting:
                raise IllegalMove(f"move {furthest + 1} of `{self.name}` does not fit: {reason}")
            if (found := next(waiting[-1], None)) is None:
                waiting.pop()
            elif len(found[2]) == len(self.patterns):
                return found[2]
            else:
                waiting.append(longer(*found))
        raise IllegalMove(f"`{self.name}` found no fit in {_MAX_TRIES} tries")

    def to_json(self) -> dict[str, Json]:
        """The rule as data that `from_json` reads."""
        patterns = [[template, list(slots), makes] for template, slots, makes in self.patterns]
        return {**self._asdict(), "patterns": patterns}

    @classmethod
    def from_json(cls, data: Json) -> Self:
        """The rule that `to_json` gave this data."""
        field = as_field(data, "rule")
        arity = count = field["arity"].integer()
        patterns = []
        for item in field["patterns"].items():
            template, slots, makes = item.items(3)
            pattern = Pattern(template.text(), tuple(slots.integers()), makes.integer())
            known = all(0 <= slot < count for slot in pattern.slots)
            if not known or pattern.template.count("{}") != len(pattern.slots):
                raise item.error("names pieces that the rule does not have")
            count += pattern.makes
            patterns.append(pattern)
        if not 1 <= len(patterns) <= MAX_MOVES:
            raise field["patterns"].error(f"must have 1 to {MAX_MOVES} moves")
        if not 0 <= arity <= sum(len(pattern.slots) for pattern in patterns):
            raise field["arity"].error("must count pieces that the moves name")
        return cls(field["name"].text(), field["game"].text(), arity, tuple(patterns))


def _candidates(
    game: ProofGame[S], state: S, pattern: Pattern, slots: Sequence[int]
) -> Iterator[str]:
    """The move as it was recorded, and then the legal ones with its verb and its pieces."""
    pieces = [slots[slot] for slot in pattern.slots]
    recorded = pattern.filled(pieces)
    yield recorded
    verb = recorded.partition(" ")[0] + " "
    for move in game.moves(state):
        alike = move != recorded and move.startswith(verb)
        if alike and sorted(game.pattern(move)[1]) == sorted(pieces):
            yield move


def dump_rules(rules: Iterable[DerivedRule]) -> str:
    return dump(FORMAT, VERSION, {"rules": [rule.to_json() for rule in rules]})


def load_rules(document: Field) -> list[DerivedRule]:
    check_format(document, FORMAT, VERSION)
    return [DerivedRule.from_json(item) for item in document["rules"].items()]
