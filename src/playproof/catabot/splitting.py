"""Cut a problem of any kind into levels, and join their plays into one proof."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import cast

from playproof.base.errors import PlayproofError
from playproof.catabot.games import build_game, proof_of
from playproof.catabot.kernel.deduction.bodies import Sequent
from playproof.catabot.kernel.deduction.game import DeductionGame
from playproof.catabot.kernel.problems import AnyProblem
from playproof.catabot.kernel.propositional import PropositionalGame
from playproof.catabot.kernel.protocols import Proof
from playproof.catabot.kernel.refutations import ResolutionProof
from playproof.catabot.machine import check_seconds
from playproof.catabot.records import Solution, Split, as_field, require_plays
from playproof.logic.dimacs import Cnf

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
    if isinstance(problem, Cnf):
        from playproof.catabot.propositional import splitting as propositional

        return propositional.split(
            problem, method=method, lemmas=lemmas, seconds=seconds, seed=seed
        )
    if method == "cases" or list(lemmas):
        raise PlayproofError("cases, and lemmas given as clauses, are for DIMACS problems only")
    if isinstance(problem, Sequent):
        from playproof.catabot.deduction import splitting as deduction

        return deduction.split(problem, seconds=seconds)
    from playproof.catabot.first_order import splitting as first_order

    return first_order.split(problem, seconds=seconds, seed=seed)


def join(whole: Split, plays: Mapping[str, Sequence[str]]) -> Proof:
    """A checked proof of the original problem, from a winning play of each level, by name.

    Raises PlayproofError while plays are missing, and InvalidCertificate for one that does not win.
    """
    return join_with_shares(whole, plays)[0]


def join_with_shares(
    whole: Split, plays: Mapping[str, Sequence[str]]
) -> tuple[Proof, Counter[str]]:
    """As `join`, with the proof's steps counted by level. The machine's own count under no name."""
    if whole.game == DeductionGame.kind:
        from playproof.catabot.deduction import splitting as deduction

        return deduction.join(whole, plays)
    if whole.game != PropositionalGame.kind:
        from playproof.catabot.first_order import joining as first_order

        return first_order.join(whole, plays)
    from playproof.catabot.propositional.recipes import Recipe

    require_plays([level.name for level in whole.levels], plays)
    steps = {}
    for name, kind, setup, *_ in whole.levels:
        proof = proof_of(build_game(kind, setup), plays[name], f"the play of {name}")
        steps[name] = cast(ResolutionProof, proof).steps
    return Recipe.from_json(as_field(whole.recipe, "recipe")).join(steps)
