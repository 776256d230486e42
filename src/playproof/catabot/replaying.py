"""Playing a list of moves again, and what a win is worth."""

from collections.abc import Iterable

from playproof.base.errors import IllegalMove, InvalidCertificate
from playproof.catabot.protocols import AnyGame, Proof, ProofGame
from playproof.play.game import S


def replay(game: ProofGame[S], moves: Iterable[str]) -> S:
    """The state of `game` after `moves`. Raises IllegalMove, naming the first illegal one."""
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
    """The original game's reward for winning the `level` with this number, from 1, in `steps`."""
    return level + 100 / max(steps, 1)


def stars(steps: int, par: int) -> int:
    """The stars for a win in `steps`: three at `par`, two within half as many again, else one."""
    return 3 if steps <= par else 2 if steps <= par + (par + 1) // 2 else 1
