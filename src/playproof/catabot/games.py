"""The three games by kind, and what a win is worth."""

from collections.abc import Callable, Iterable
from typing import Any

from playproof.base.errors import IllegalMove, InvalidCertificate, PlayproofError
from playproof.base.stored import Field, Json
from playproof.catabot.kernel.deduction.bodies import Sequent
from playproof.catabot.kernel.deduction.game import DeductionGame
from playproof.catabot.kernel.first_order.game import FirstOrderGame
from playproof.catabot.kernel.problems import AnyProblem
from playproof.catabot.kernel.propositional import PropositionalGame
from playproof.catabot.kernel.protocols import Proof, ProofGame
from playproof.catabot.records import as_field
from playproof.logic.dimacs import Cnf
from playproof.play.game import S

AnyGame = ProofGame[Any]

_BUILDERS: dict[str, Callable[[Field], AnyGame]] = {
    game.kind: game.from_setup for game in (PropositionalGame, FirstOrderGame, DeductionGame)
}


def build_game(kind: str, setup: Json) -> AnyGame:
    """The game whose `kind` and `setup()` these are."""
    if kind not in _BUILDERS:
        raise PlayproofError(f"`{kind}` is not a catabot game")
    return _BUILDERS[kind](as_field(setup, "setup"))


def kind_of(problem: AnyProblem) -> str:
    if isinstance(problem, Cnf):
        return PropositionalGame.kind
    return DeductionGame.kind if isinstance(problem, Sequent) else FirstOrderGame.kind


def game_of(problem: AnyProblem, *, assisted: bool = True) -> AnyGame:
    """A whole problem as one game. `assisted` matters only to first-order resolution."""
    if isinstance(problem, Cnf):
        return PropositionalGame(problem)
    if isinstance(problem, Sequent):
        return DeductionGame(problem)
    from playproof.catabot.first_order import clausify

    return clausify.game_of(problem, assisted=assisted)


def replay(game: ProofGame[S], moves: Iterable[str]) -> S:
    """The state after these moves. Raises IllegalMove, naming the first that is not legal."""
    state = game.start()
    for number, move in enumerate(moves, 1):
        try:
            state = game.apply(state, move)
        except IllegalMove as error:
            raise IllegalMove(f"move {number} (`{move[:60]}`): {error}") from None
    return state


def won_state(game: ProofGame[S], moves: Iterable[str], name: str) -> S:
    """The end of a play that claims to win. Raises InvalidCertificate, naming it, if not."""
    try:
        state = replay(game, moves)
    except IllegalMove as error:
        raise InvalidCertificate(f"{name}: {error}") from None
    if game.outcome(state) is None:
        raise InvalidCertificate(f"{name} stops before it has won")
    return state


def proof_of(game: AnyGame, moves: Iterable[str], name: str) -> Proof:
    return game.proof(won_state(game, moves, name))


def score(level: int, steps: int) -> float:
    """The original game's reward for winning the level with this number, from 1."""
    return level + 100 / max(steps, 1)


def stars(steps: int, par: int) -> int:
    """Three at par, two within half as many moves again, and one for any win."""
    return 3 if steps <= par else 2 if steps <= par + (par + 1) // 2 else 1
