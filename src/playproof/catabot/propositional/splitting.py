"""Cut a propositional problem into levels, and join their plays."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

from playproof.base.budget import Budget
from playproof.base.errors import PlayproofError
from playproof.catabot.propositional.cases import TooManyCases, by_cases
from playproof.catabot.propositional.cutting import Cutter, Pool, assuming_false, fits
from playproof.catabot.propositional.game import PropositionalGame
from playproof.catabot.propositional.proof import ResolutionProof, model_certificate
from playproof.catabot.propositional.recipes import Recipe
from playproof.catabot.propositional.windows import by_lemmas
from playproof.catabot.records import Solution, Split, as_field, require_plays
from playproof.catabot.replaying import won_state
from playproof.catabot.shortest.exact import strongest
from playproof.logic.cnf import Cnf
from playproof.play.chance import Chance
from playproof.proof.resolution import Clause, is_tautology
from playproof.solvers.refutation import find_model

MAX_CASES = 10_000
_FEW_CASES = 64  # `auto` takes cases up to here, since those owe nothing to a machine's proof
_CASE_WORK = 200_000  # literals, over all those cases; each looks at the whole problem


def split(
    problem: Cnf, *, method: str, lemmas: Iterable[Iterable[int]], seconds: float | None, seed: int
) -> Split | Solution:
    budget = Budget(seconds)
    owners = [frozenset(clause) for clause in Cnf.of(lemmas).clauses]
    for number, lemma in enumerate(owners, 1):
        if is_tautology(lemma):
            raise PlayproofError(f"lemma {number} holds an atom with both signs, so says nothing")
    if (model := find_model(problem.clauses, budget)) is not None:
        return Solution("satisfiable", model=model, evidence=model_certificate(problem, model))

    def cut(name: str, refute: Callable[[Cutter, Pool], int]) -> Split:
        cutter = Cutter(len(problem.clauses), Chance(seed, "split"), budget)
        root = _plan(cutter, [frozenset(clause) for clause in problem.clauses], owners, refute)
        return Split(
            PropositionalGame.kind,
            name,
            cutter.levels(),
            Recipe(problem, cutter.tasks, root).to_json(),
        )

    if method != "lemmas":
        try:
            few = min(_FEW_CASES, _CASE_WORK // sum(map(len, problem.clauses), 1))
            limit = few if method == "auto" else MAX_CASES
            return cut("cases", partial(by_cases, limit=limit))
        except TooManyCases:
            if method == "cases":
                raise
    return cut("lemmas", by_lemmas)


def join(whole: Split, plays: Mapping[str, Sequence[str]]) -> tuple[ResolutionProof, Counter[str]]:
    require_plays([level.name for level in whole.levels], plays)
    steps = {}
    for level in whole.levels:
        game = PropositionalGame.from_setup(as_field(level.setup, "setup"))
        won = won_state(game, plays[level.name], f"the play of {level.name}")
        steps[level.name] = game.proof(won).steps
    return Recipe.from_json(as_field(whole.recipe, "recipe")).join(steps)


def _plan(
    cutter: Cutter,
    clauses: Sequence[Clause],
    lemmas: Sequence[Clause],
    refute: Callable[[Cutter, Pool], int],
) -> int:
    """Derive each of the owner's lemmas, and last the empty clause."""
    known = dict(enumerate(clauses))
    for lemma in (*lemmas, frozenset[int]()):
        first_task = len(cutter.tasks)
        pool = _without_weaker(assuming_false(known, lemma))
        part = cutter.play(pool) if fits(pool.values()) else refute(cutter, pool)
        known.setdefault(part, lemma)
        cutter.mark_lemma(part, first_task)
    return part


def _without_weaker(pool: Pool) -> Pool:
    parts = list(pool)
    return {parts[number]: pool[parts[number]] for number in strongest(list(pool.values()))}
