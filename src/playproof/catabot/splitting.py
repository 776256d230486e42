"""Cut a problem of any kind into levels, and join their plays into one proof."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from playproof.base.errors import LimitReached, PlayproofError
from playproof.base.files import StrPath
from playproof.catabot.effort import Effort, effort_of
from playproof.catabot.games import kind_named, kind_of
from playproof.catabot.helping import helped_by, load_open_problem
from playproof.catabot.open_problems import METHOD
from playproof.catabot.pools import MACHINE
from playproof.catabot.protocols import AnyGame, AnyProblem, Proof
from playproof.catabot.records import Solution, Split

METHODS = ("auto", "cases", "lemmas")

_SECONDS_TO_JOIN = 10.0  # of search, for an open problem


def split(
    problem: AnyProblem,
    *,
    method: str = "auto",
    lemmas: Iterable[Iterable[int]] = (),
    seconds: float = 60.0,
    seed: int = 0,
    prover: str = "auto",
) -> Split | Solution:
    """The levels of a problem, or the Solution of one that is satisfiable.

    `lemmas` are an owner's clauses for a Cnf; other problems carry their own. Each is proved by
    levels before it is used. `method` is `cases`, `lemmas`, or `auto` for the one that makes fewer
    levels. `seed` and `prover` are as for `solve`.

    If the machine finds no proof within `seconds`, the split's method is `open`, and its recipe is
    an open problem for `load_open_problem`. Raises LimitReached if there is no time even for that.
    """
    effort = effort_of(seconds, seed=seed, prover=prover)
    return cut(problem, method, [list(lemma) for lemma in lemmas], effort)


def cut(
    problem: AnyProblem,
    method: str,
    lemmas: Sequence[Sequence[int]],
    effort: Effort,
    plays: Sequence[StrPath] = (),
) -> Split | Solution:
    """As `split`. With `plays` it is one more round of an open problem, and may end in a proof.

    Plays that are a whole proof already are cut into levels.
    """
    if method not in METHODS:
        raise PlayproofError(f"the method must be one of {', '.join(METHODS)}, not `{method}`")
    if not plays:
        return kind_of(problem).split(problem, method, lemmas, effort)
    with effort.budget:
        work = helped_by(problem, plays, effort.seed)
    if work.solution.proof is not None:
        return cut_proof(work.game, work.solution.proof.moves(), effort)
    effort.budget.check()
    work.advance(effort.budget.left(), prover=effort.prover)
    return work.as_split() if work.status == "open" else work.solution


def cut_proof(game: AnyGame, moves: Sequence[str], effort: Effort) -> Split:
    """The levels that are cut from a winning play of a game, whoever found it."""
    return kind_named(game.kind).split_proof(game, moves, effort)


def join(whole: Split, plays: Mapping[str, Sequence[str]]) -> Proof:
    """A checked proof of the original problem, from a winning play of each level, by name.

    Raises PlayproofError while plays are missing, and InvalidCertificate for one that does not win.
    The plays of an open problem need not win. It is searched again with them, for ten seconds.
    """
    return join_with_shares(whole, plays)[0]


def join_with_shares(
    whole: Split, plays: Mapping[str, Sequence[str]], seconds: float = _SECONDS_TO_JOIN
) -> tuple[Proof, Counter[str]]:
    """As `join`, with the proof's steps counted by level. The machine's own count under no name."""
    if whole.method != METHOD:
        return kind_named(whole.game).join(whole, plays)
    work = load_open_problem(whole.recipe)
    for level, moves in plays.items():
        work.add_play(level, moves, level, draw=False)
    work.search(effort_of(seconds, prover="auto"))
    if work.solution.proof is None:
        raise LimitReached(f"the plays are not yet enough for a proof: {work.solution.reason}")
    credit = work.credit()
    return work.solution.proof, Counter({**credit.steps, MACHINE: credit.machine_steps})
