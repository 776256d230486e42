"""The machine player of all three games: answers and hints."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from playproof.base.errors import LimitReached, PlayproofError
from playproof.catabot.games import AnyGame, build_game, replay
from playproof.catabot.kernel.deduction.bodies import Sequent
from playproof.catabot.kernel.deduction.game import DeductionGame
from playproof.catabot.kernel.first_order.game import FirstOrderGame
from playproof.catabot.kernel.first_order.moves import Move
from playproof.catabot.kernel.problems import AnyProblem
from playproof.catabot.kernel.propositional import PropositionalGame
from playproof.catabot.records import Level, Solution
from playproof.logic.dimacs import Cnf


def solve(
    problem: AnyProblem, *, seconds: float = 60.0, shortest: bool = False, seed: int = 0
) -> Solution:
    """Prove a problem with its game's own moves, show that it cannot be, or give up in time.

    With `shortest`, the search goes on until no proof is shorter or the time is up.
    """
    check_seconds(seconds)
    if isinstance(problem, Cnf):
        from playproof.catabot.propositional import player as propositional

        return propositional.solve(problem, seconds=seconds, shortest=shortest, seed=seed)
    if isinstance(problem, Sequent):
        from playproof.catabot.deduction import player as deduction

        return deduction.solve(problem, seconds=seconds, shortest=shortest)
    from playproof.catabot.first_order import player as first_order

    return first_order.solve(problem, seconds=seconds, shortest=shortest)


def solve_level(level: Level, *, seconds: float, shortest: bool, seed: int) -> Solution:
    """As `solve`, with a proof whose moves fit this very level."""
    game = build_game(level.game, level.setup)
    if isinstance(game, PropositionalGame | DeductionGame):
        return solve(game.problem, seconds=seconds, shortest=shortest, seed=seed)
    try:
        return Solution("proved", game.proof(replay(game, finish(game, game.start(), seconds))))
    except LimitReached as error:
        return Solution("unknown", reason=str(error))
    except PlayproofError:
        return Solution("satisfiable", reason="this rests on the search, which is unchecked")


def check_seconds(seconds: float) -> None:
    if not seconds > 0:
        raise PlayproofError(f"seconds must be above 0, not {seconds}")


def finish(game: AnyGame, state: Any, seconds: float) -> list[str]:
    """Moves that win from here. Raises LimitReached, or PlayproofError if none do."""
    if isinstance(game, DeductionGame):
        from playproof.catabot.deduction import player as deduction

        return deduction.finish(game, state, seconds)
    if isinstance(game, FirstOrderGame):
        from playproof.catabot.first_order import player as first_order

        return first_order.finish(game, state, seconds=seconds)
    from playproof.catabot.propositional import player as propositional

    return propositional.finish(state, seconds)


class Hint(NamedTuple):
    """The next move on a way to win."""

    move: str
    pieces: tuple[int, ...]  #: those that the move names
    steps: int  #: scored moves to go, this one among them
    words: tuple[str, ...]  #: from a nudge to the move itself
    line: tuple[str, ...]  #: the whole winning play, from the start


def hint(
    game: AnyGame, played: Sequence[str], *, known: Sequence[str] = (), seconds: float = 2.0
) -> Hint:
    """What to do after the moves `played`. No search is run while they follow a `known` win.

    Raises LimitReached if no way is found in time, and PlayproofError if there is none.
    """
    check_seconds(seconds)
    state = replay(game, played)
    if game.outcome(state) is not None:
        raise PlayproofError("this level is won already")
    follows = len(known) > len(played) and tuple(known[: len(played)]) == tuple(played)
    line = tuple(known) if follows else (*played, *finish(game, state, seconds))
    move = line[len(played)]
    pieces = tuple(dict.fromkeys(game.pattern(move)[1]))
    steps = game.steps(replay(game, line)) - game.steps(state)
    *nudges, how = _nudges(game, move, pieces)
    return Hint(move, pieces, steps, (*nudges, f"{how} Play `{move}`.".lstrip()), line)


def _nudges(game: AnyGame, move: str, pieces: tuple[int, ...]) -> Sequence[str]:
    """Ever plainer. The last, which may be empty, is said along with the move itself."""
    if isinstance(game, FirstOrderGame):
        from playproof.catabot.first_order.hints import graded

        return graded(Move.parse(move))
    if not isinstance(game, DeductionGame):
        return f"Look at catabot {pieces[0]}.", f"Mate it with catabot {pieces[1]}.", ""
    return [*(f"Look at piece {first}." for first in pieces[:1]), f"Try `{move.split()[0]}`.", ""]
