"""Cut a problem of any kind into levels, and join their plays into one proof."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from playproof.base.errors import PlayproofError
from playproof.catabot.games import kind_named, kind_of
from playproof.catabot.kinds import Effort
from playproof.catabot.machine import check_seconds
from playproof.catabot.protocols import AnyProblem, Proof
from playproof.catabot.records import Solution, Split

METHODS = ("auto", "cases", "lemmas")


def split(
    problem: AnyProblem,
    *,
    method: str = "auto",
    lemmas: Iterable[Iterable[int]] = (),
    seconds: float = 60.0,
    seed: int = 0,
) -> Split | Solution:
    """The levels of a problem, or the Solution of one that is satisfiable.

    `lemmas` are an owner's clauses for a Cnf; other problems carry their own. Each is proved by
    levels before it is used. Raises LimitReached if the time runs out.
    """
    check_seconds(seconds)
    if method not in METHODS:
        raise PlayproofError(f"the method must be one of {', '.join(METHODS)}, not `{method}`")
    clauses = [list(lemma) for lemma in lemmas]
    return kind_of(problem).split(problem, method, clauses, Effort(seconds, seed=seed))


def join(whole: Split, plays: Mapping[str, Sequence[str]]) -> Proof:
    """A checked proof of the original problem, from a winning play of each level, by name.

    Raises PlayproofError while plays are missing, and InvalidCertificate for one that does not win.
    """
    return join_with_shares(whole, plays)[0]


def join_with_shares(
    whole: Split, plays: Mapping[str, Sequence[str]]
) -> tuple[Proof, Counter[str]]:
    """As `join`, with the proof's steps counted by level. The machine's own count under no name."""
    return kind_named(whole.game).join(whole, plays)
