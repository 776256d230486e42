"""The table of catabot games. Nothing outside it asks which game it is dealing with."""

from collections.abc import Iterator
from importlib import import_module
from typing import Any

from playproof.base.errors import PlayproofError
from playproof.base.stored import Json
from playproof.catabot.kinds import GameKind
from playproof.catabot.protocols import AnyGame, AnyProblem
from playproof.catabot.records import Level, as_field

AnyKind = GameKind[Any, Any]

#: Each game, with the package whose `kind` module describes it. A problem is played as the first
#: game that accepts it.
GAMES = {
    "propositional": "playproof.catabot.propositional",
    "first-order": "playproof.catabot.first_order",
    "deduction": "playproof.catabot.deduction",
}


def kind_named(name: str) -> AnyKind:
    """The row of a game, by its name or by its id, such as `deduction` or `catabot-deduction`."""
    package = GAMES.get(name.removeprefix("catabot-"))
    if package is None:
        raise PlayproofError(f"`{name}` is not a catabot game; the games are {', '.join(GAMES)}")
    kind: AnyKind = import_module(f"{package}.kind").KIND
    return kind


def kinds() -> Iterator[AnyKind]:
    """Every row. A game's code is loaded when its row is reached."""
    return map(kind_named, GAMES)


def kind_of(problem: AnyProblem) -> AnyKind:
    """The row of the game that a problem is played as."""
    for kind in kinds():
        if kind.accepts(problem):
            return kind
    raise PlayproofError(f"a {type(problem).__name__} is no problem; `read_problem` gives one")


def build_game(kind: str, setup: Json) -> AnyGame:
    """Rebuild a game from its `kind` and its `setup()`, as a Level or a saved play has them."""
    game: AnyGame = kind_named(kind).build(as_field(setup, "setup"))
    return game


def game_of(problem: AnyProblem, *, assisted: bool = True) -> AnyGame:
    """A whole problem as one game, in which any win proves it.

    Without `assisted`, a first-order player makes each step of a unification by hand.
    """
    kind = kind_of(problem)
    game: AnyGame = kind.game_of(problem)
    return game if assisted else kind.by_hand(game)


def campaign(game: str) -> list[Level]:
    """The levels that come with `propositional`, `first-order` or `deduction`, easiest first."""
    if game not in GAMES:
        raise PlayproofError(f"the game must be one of {', '.join(GAMES)}, not `{game}`")
    return kind_named(game).campaign()
