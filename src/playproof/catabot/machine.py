"""The machine player of all the games: answers and hints."""

from collections.abc import Sequence
from typing import NamedTuple

from playproof.base.budget import OutOfTime
from playproof.base.errors import IllegalMove, LimitReached, PlayproofError
from playproof.base.files import StrPath
from playproof.catabot.effort import Effort, check_seconds, effort_of
from playproof.catabot.games import build_game, kind_named, kind_of
from playproof.catabot.helping import helped_by
from playproof.catabot.protocols import AnyGame, AnyProblem
from playproof.catabot.records import Level, Solution
from playproof.catabot.replaying import replay


def solve(
    problem: AnyProblem,
    *,
    seconds: float = 60.0,
    shortest: bool = False,
    seed: int = 0,
    prover: str = "auto",
    plays: Sequence[StrPath] = (),
) -> Solution:
    """Prove a problem with its game's own moves, show that it cannot be, or give up in `seconds`.

    With `shortest`, the search goes on until no proof is shorter or the time is up. `seed` fixes
    its random choices. `prover` says who searches for a first-order refutation: our own search
    (`builtin`), the prover E (`eprover`), or both where E is installed (`auto`).
    `plays` are files of saved plays, won or not, whose clauses help the search.
    """
    effort = effort_of(seconds, shortest=shortest, seed=seed, prover=prover)
    return answer(problem, effort, plays)


def solve_level(level: Level, *, seconds: float, shortest: bool, seed: int) -> Solution:
    """As `solve`, with a proof whose moves fit this very level."""
    return answer(level, effort_of(seconds, shortest=shortest, seed=seed))


def answer(found: AnyProblem | Level, effort: Effort, plays: Sequence[StrPath] = ()) -> Solution:
    """The machine's answer to a problem or a level. A limit that is reached gives `unknown`."""
    try:
        if plays:
            return _with_help(found, effort, plays)
        if isinstance(found, Level):
            return kind_named(found.game).solve_game(build_game(found.game, found.setup), effort)
        return kind_of(found).solve(found, effort)
    except OutOfTime as error:
        return Solution("unknown", reason=f"{error} before the search could start")


def _with_help(found: AnyProblem | Level, effort: Effort, plays: Sequence[StrPath]) -> Solution:
    if isinstance(found, Level):
        raise PlayproofError("plays can help with a whole problem, but not with a level")
    with effort.budget:
        work = helped_by(found, plays, effort.seed)
    work.search(effort)
    return work.solution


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
    """What to do after the moves `played`, found by a search of at most `seconds`.

    `known` is a winning play from the start, such as a level's `solution`. No search is run while
    the player follows it, and it gives the hint if the search runs out of time.
    Raises LimitReached if no way is found in time, and PlayproofError if there is none.
    """
    check_seconds(seconds)
    state = _unfinished(game, played)
    if len(known) > len(played) and tuple(known[: len(played)]) == tuple(played):
        return _hint(game, played, known)
    try:
        rest = kind_named(game.kind).finish(game, state, seconds)
    except LimitReached:
        if found := known_hint(game, played, known):
            return found
        raise
    return _hint(game, played, (*played, *rest))


def known_hint(game: AnyGame, played: Sequence[str], known: Sequence[str]) -> Hint | None:
    """A hint without any search: the rest of a known win, renumbered to follow the moves played.

    No move takes a piece away, so this fails only if `known` is no win or a limit is in the way.
    """
    _unfinished(game, played)
    state = game.start()
    made: dict[str, range] = {}  # the pieces that each of the player's moves has made
    for move in played:
        before, state = game.pieces(state), game.apply(state, move)
        made.setdefault(move, range(before, game.pieces(state)))
    for reusable in (made, {}):
        line, current, theirs = list(played), state, game.start()
        places = {number: number for number in range(game.pieces(theirs))}
        for move in known:
            before, theirs = game.pieces(theirs), game.apply(theirs, move)
            template, pieces = game.pattern(move)
            if not places.keys() >= set(pieces):
                continue
            move, count = template.format(*map(places.get, pieces)), game.pieces(current)
            if (new := reusable.get(move)) is None:
                try:
                    current = game.apply(current, move)
                except IllegalMove:  # the player has built what it was for in another way
                    continue
                line.append(move)
                new = range(count, game.pieces(current))
            places.update(zip(range(before, game.pieces(theirs)), new, strict=False))
            if game.outcome(current) is not None:
                return _hint(game, played, line)
    return None


def _unfinished(game: AnyGame, played: Sequence[str]) -> object:
    state = replay(game, played)
    if game.outcome(state) is not None:
        raise PlayproofError("this level is won already")
    return state


def _hint(game: AnyGame, played: Sequence[str], line: Sequence[str]) -> Hint:
    move = line[len(played)]
    pieces = tuple(dict.fromkeys(game.pattern(move)[1]))
    steps = game.steps(replay(game, line)) - game.steps(replay(game, played))
    *nudges, how = kind_named(game.kind).nudges(move, pieces)
    return Hint(move, pieces, steps, (*nudges, f"{how} Play `{move}`.".lstrip()), tuple(line))
