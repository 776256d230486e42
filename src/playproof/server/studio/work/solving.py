"""Slow questions about a game: who should win, can a player get stuck, which start is fair?

The analyses are reached through the package's lazy names, so that only a worker loads SciPy.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from playproof import ceptre
from playproof.base.errors import PlayproofError
from playproof.base.stored import Json
from playproof.ceptre.states import is_turn_move
from playproof.server.studio.work.analyses import Side, strategies
from playproof.server.studio.work.programs import Draft, naming_patterns
from playproof.server.studio.work.replay import replay_of
from playproof.server.workers.inside import report_progress

_MOST_STATES = 3_000_000  # about what fits in a worker's memory


class Aim(NamedTuple):
    """Whose value is wanted, and a `goal` that takes the place of the payoffs."""

    player: str | None
    goal: str | None
    seconds: float


@lru_cache(maxsize=1)  # the page asks again after each move
def _solved(draft: Draft, aim: Aim) -> "ceptre.Solution":
    world = draft.world()
    if aim.goal is None and not world.setting.program.payoffs:
        raise PlayproofError("there is nothing to play for: add a `#payoff`, or give a goal")
    with naming_patterns(draft):
        return ceptre.solve(
            world, **aim._asdict(), max_states=_MOST_STATES, progress=report_progress
        )


def best_play(draft: Draft, aim: Aim, moves: Sequence[str], at: int) -> dict[str, Json]:
    """The game's value, the prospects after `at` of the `moves`, and the mistakes in them all."""
    from playproof.ceptre.analysis.solution import short_fraction

    solution, replay = _solved(draft, aim), replay_of(draft)
    replay.follow(moves)
    # The solver knows nothing of the moves by which chance gives a player the turn.
    made = {n: move for n, move in enumerate(replay.moves) if not is_turn_move(move)}
    advice = solution.advise(move for number, move in made.items() if number < at)
    mistakes = None
    if not replay.setting.program.secrets:
        places = list(made)
        mistakes = [
            {
                "at": places[mistake.number - 1],
                "player": mistake.player,
                "label": mistake.label,
                "before": float(mistake.before),
                "after": float(mistake.after),
                "best": mistake.best,
            }
            for mistake in solution.mistakes(made.values())
        ]
    return {
        "player": solution.player,
        "value": float(solution.value),
        "fraction": short_fraction(solution.value),
        "states": solution.states,
        "never_needed": solution.never_needed,
        "here": None if advice.value is None else float(advice.value),
        "moves": [
            {
                "label": move.label,
                "player": move.player,
                "best": move.best,
                "value": None if move.value is None else float(move.value),
                "odds": None if move.odds is None else float(move.odds),
            }
            for move in advice.moves
        ],
        "mistakes": mistakes,
    }


def soft_locks(draft: Draft, goal: str, seconds: float) -> dict[str, Json]:
    """A shortest play to the `goal`, and into each kind of state from which it is out of reach."""
    with naming_patterns(draft):
        found = ceptre.explore(
            draft.world(),
            goal=goal,
            max_states=_MOST_STATES,
            seconds=seconds,
            progress=report_progress,
        )
    return {
        "states": found.states,
        "limit": found.limit or None,
        "moves": found.moves,
        "stuck": found.stuck,
        "traps": [{"move": trap.move, "moves": trap.moves} for trap in found.traps],
        "unfired": found.unfired if found.complete else [],
    }


class Sweep(NamedTuple):
    """The arguments of `tune`."""

    sweep: str
    goal: str | None
    rate: float | None
    best: bool
    player: str | None
    runs: int | None
    seed: int
    seconds: float


def tuning(draft: Draft, sweep: Sweep, sides: Sequence[Side]) -> dict[str, Json]:
    """The chance of the goal, or else the game's value, for each starting value of a sweep."""
    world = draft.world()
    with naming_patterns(draft):
        found = ceptre.tune(
            world,
            **sweep._asdict(),
            strategies=strategies(world, sides),
            max_states=_MOST_STATES,
            progress=report_progress,
        )
    return found.to_json()
