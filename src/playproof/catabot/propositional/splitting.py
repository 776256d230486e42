"""Cut a propositional problem into levels, and join their plays."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial

from playproof.base.budget import Budget, OutOfTime
from playproof.base.errors import LimitReached, PlayproofError
from playproof.catabot.effort import Effort
from playproof.catabot.pools import MACHINE
from playproof.catabot.propositional.cases import by_cases
from playproof.catabot.propositional.cutting import Cutter, Pool, assuming_false, fits
from playproof.catabot.propositional.formulas import from_setup
from playproof.catabot.propositional.game import PropositionalGame
from playproof.catabot.propositional.opening import OpenPropositional
from playproof.catabot.propositional.proof import ResolutionProof
from playproof.catabot.propositional.recipes import Recipe
from playproof.catabot.propositional.windows import by_lemmas, by_windows
from playproof.catabot.records import Solution, Split, as_field, require_plays
from playproof.catabot.replaying import won_state
from playproof.catabot.shortest.exact import strongest
from playproof.catabot.shortest.local import regularise
from playproof.play.chance import Chance
from playproof.proof.resolution import Clause, Resolution
from playproof.solvers.drafts import is_tautology
from playproof.solvers.refutation import find_model

MAX_CASES = 10_000
_FEW_CASES = 64
_CASES_PER_LEMMA = 20  # cases repeat levels, so `auto` tries many more of them than it has lemmas
_CASE_WORK = 20_000_000  # literals, over all those cases; each looks at the whole problem
_SHARE_OF_CUTTING = 0.8  # the rest of the time is for an open problem's first levels

_Method = Callable[[Cutter, Pool], int]


def split(
    game: PropositionalGame, method: str, lemmas: Sequence[Clause], effort: Effort
) -> Split | Solution:
    """The levels of a proof, a model, or the levels of an open problem if time runs out."""
    for number, lemma in enumerate(lemmas, 1):
        if is_tautology(lemma):
            raise PlayproofError(f"lemma {number} holds an atom with both signs, so says nothing")
    budget = Budget(effort.budget.left() * _SHARE_OF_CUTTING)
    with suppress(OutOfTime):
        if (model := find_model(game.problem.clauses, budget)) is not None:
            return game.satisfied_by(model)
        name, cutter, root = _Planner(game, lemmas, effort.seed).best(method, budget)
        cutter.budget = effort.budget
        return Split(game.kind, name, cutter.levels(), Recipe(game, cutter.tasks, root).to_json())
    work = OpenPropositional(game, effort.seed)
    for lemma in lemmas:
        work.add_proposal(lemma, MACHINE)
    work.seconds = budget.seconds
    work.draw_levels(effort.budget)
    return work.solution if work.status == "satisfiable" else work.as_split()


def split_proof(game: PropositionalGame, steps: Sequence[Resolution], effort: Effort) -> Split:
    """The levels that are cut from a given refutation."""
    clauses = [frozenset(clause) for clause in game.problem.clauses]
    cutter = Cutter(len(clauses), Chance(effort.seed, "split"), effort.budget)
    root = by_windows(cutter, dict(enumerate(clauses)), regularise(clauses, steps))
    return Split(game.kind, "lemmas", cutter.levels(), Recipe(game, cutter.tasks, root).to_json())


class _Planner:
    def __init__(self, game: PropositionalGame, lemmas: Sequence[Clause], seed: int) -> None:
        self._clauses = [frozenset(clause) for clause in game.problem.clauses]
        self._lemmas = lemmas
        self._seed = seed

    def best(self, method: str, budget: Budget) -> tuple[str, Cutter, int]:
        """The method that is used, what it has cut, and the part that is the empty clause."""
        if method == "cases":
            return "cases", *self._plan(partial(by_cases, limit=MAX_CASES), budget)
        if method == "lemmas":
            return "lemmas", *self._plan(by_lemmas, budget)
        try:
            cutter, root = self._plan(by_lemmas, Budget(budget.left() * 0.6))
        except OutOfTime:  # cases need no proof of the whole, so they may still succeed
            try:
                return self.best("cases", budget)
            except LimitReached as error:
                raise OutOfTime(str(error)) from None
        affordable = _CASE_WORK // sum(map(len, self._clauses), 1)
        limit = min(MAX_CASES, affordable, _FEW_CASES + _CASES_PER_LEMMA * len(cutter.tasks))
        # A tie goes to cases, since those owe nothing to a machine's proof.
        cases = partial(by_cases, limit=limit, most_levels=cutter.count)
        with suppress(LimitReached):
            return "cases", *self._plan(cases, Budget(budget.left() * 0.8))
        return "lemmas", cutter, root

    def _plan(self, refute: _Method, budget: Budget) -> tuple[Cutter, int]:
        """Derive each of the owner's lemmas, and last the empty clause."""
        cutter = Cutter(len(self._clauses), Chance(self._seed, "split"), budget)
        known = dict(enumerate(self._clauses))
        for lemma in (*self._lemmas, frozenset[int]()):
            first_task = len(cutter.tasks)
            pool = _without_weaker(assuming_false(known, lemma))
            part = cutter.play(pool) if fits(pool.values()) else refute(cutter, pool)
            known.setdefault(part, lemma)
            cutter.mark_lemma(part, first_task)
        return cutter, part


def _without_weaker(pool: Pool) -> Pool:
    parts = list(pool)
    return {parts[number]: pool[parts[number]] for number in strongest(list(pool.values()))}


def join(whole: Split, plays: Mapping[str, Sequence[str]]) -> tuple[ResolutionProof, Counter[str]]:
    """The proof from a winning play of each level, and how many of its steps each level gave."""
    require_plays([level.name for level in whole.levels], plays)
    steps = {}
    for level in whole.levels:
        game = from_setup(as_field(level.setup, "setup"))
        won = won_state(game, plays[level.name], f"the play of {level.name}")
        steps[level.name] = game.proof(won).steps
    return Recipe.from_json(as_field(whole.recipe, "recipe")).join(steps)
