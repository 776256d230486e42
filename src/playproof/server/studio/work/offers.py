"""A player's own moves as a playtester is offered them.

A label has the value of every variable of its rule. That is too much for a button, and a value
that only a secret fact supplies would give the secret away.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from playproof.base.stored import Json
from playproof.ceptre.boards import present
from playproof.ceptre.kernel.moves import Firing
from playproof.ceptre.kernel.patterns import build_all, variables
from playproof.ceptre.kernel.players import is_hidden
from playproof.ceptre.kernel.program import Atom, Program
from playproof.ceptre.kernel.terms import Fact
from playproof.ceptre.world import World

#: A move's values in words, with None for each that its player may not know.
_Row = tuple[str | None, ...]


class Offer(NamedTuple):
    """One button, `shown` with its label, caption and cells. It has several `moves` if they
    differ only in secrets, as drawing from a hidden deck does."""

    shown: dict[str, Json]
    moves: list[Firing]


def offers(world: World, moves: Sequence[Firing], player: int, show_state: bool) -> list[Offer]:
    """The `player`'s `moves`. Without `show_state` they name only what the player must choose."""
    by_rule: dict[int, list[Firing]] = {}
    for move in moves:
        by_rule.setdefault(move.rule.id, []).append(move)
    alike: dict[str, Offer] = {}
    for group in by_rule.values():
        for shown, move in _presented(world, group, player, show_state):
            alike.setdefault(repr(shown), Offer(shown, [])).moves.append(move)
    listed = list(alike.values())
    if world.setting.program.secrets:
        listed.sort(key=lambda offer: repr(offer.shown))  # the order could follow the secrets
    uses: Counter[str] = Counter()
    for shown, _ in listed:
        label = shown["label"]
        uses[label] += 1
        if uses[label] > 1:  # the author's captions tell these apart
            shown["label"] = f"{label} #{uses[label]}"
    return listed


def _presented(
    world: World, moves: Sequence[Firing], player: int, show_state: bool
) -> Iterator[tuple[dict[str, Json], Firing]]:
    """The `moves` are all of one rule."""
    rows = [_known_values(world.setting.program, move, player) for move in moves]
    named = _telling_apart(rows)
    # Beside a secret, even a value that looks harmless may have been calculated from it.
    if show_state and rows[0] and all(None not in row for row in rows):
        # The first value is mostly who acts, or on what. A lone move has room for all its values.
        firsts = {rows[0].index(value) for value in rows[0]} if len(set(rows)) == 1 else {0}
        named = sorted({*named, *firsts})
    for move, row in zip(moves, rows, strict=True):
        words = [word for slot in named if (word := row[slot]) is not None]
        shown = present(world.appearance, move)
        if shown["caption"] == move.label:
            caption = " ".join((move.rule.name.lstrip("`"), *words)).replace("_", " ")
            shown["caption"] = caption[:1].upper() + caption[1:]
        is_open = show_state and None not in row
        label = move.label if is_open else " ".join((move.rule.name, *words))
        yield {"label": label, **shown}, move


def _known_values(program: Program, move: Firing, player: int) -> _Row:
    query, secret, seen = move.rule.query, set(), set()
    for premise in query.premises if program.secrets else ():
        if isinstance(premise, Atom):
            fact = Fact(premise.predicate, build_all(premise.arguments, move.values))
            slots = variables(premise.arguments)
            if is_hidden(program, fact, player):
                secret |= slots
            else:
                seen |= slots
    row: list[str | None] = []
    for slot, variable in enumerate(query.variables[: query.shown]):
        value = move.values[slot]
        if value is None or slot in secret - seen:
            row.append(None)
        else:
            row.append(program.signature.tell(value, variable.type))
    return tuple(row)


def _telling_apart(rows: Sequence[_Row]) -> list[int]:
    """The places that are enough to tell any two different rows apart."""
    places: list[int] = []
    kinds = 1
    for place in range(len(rows[0])):
        finer = len({tuple(row[each] for each in (*places, place)) for row in rows})
        if finer > kinds:
            places.append(place)
            kinds = finer
    return places
