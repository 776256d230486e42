"""Split a first-order problem into levels by lemmas: the owner's, and those of a machine's proof.

Cases are no use here: the parts of `p(X) | q(X)` share a variable, so they are not two cases.
"""

from collections.abc import Sequence
from contextlib import suppress

from playproof.base.budget import Budget, OutOfTime
from playproof.base.errors import PlayproofError
from playproof.catabot.effort import Effort, overtime
from playproof.catabot.first_order.board import State
from playproof.catabot.first_order.clausify import with_lemmas
from playproof.catabot.first_order.cutting import Cutter, fits
from playproof.catabot.first_order.game import FirstOrderGame
from playproof.catabot.first_order.opening import OpenFirstOrder
from playproof.catabot.first_order.player import race, seek_win, without_proof
from playproof.catabot.first_order.recipes import Fact, Recipe, Task
from playproof.catabot.first_order.search.portfolio import Outcome, Portfolio
from playproof.catabot.kernel.first_order.clause_form import ClauseForm
from playproof.catabot.pools import MACHINE
from playproof.catabot.records import Solution, Split
from playproof.logic.clauses import Clause
from playproof.logic.problems import Problem

_SHARE_OF_SEARCH = 0.75  # the rest of the time is for making levels
_OVERTIME = 0.5  # seconds, to finish cutting a proof


def open_problem(problem: Problem, seed: int) -> OpenFirstOrder:
    """The problem with an empty pool, and its lemmas as proposals."""
    return _opened(*with_lemmas(problem), seed)


def _opened(
    game: FirstOrderGame, lemmas: Sequence[tuple[str, Clause]], seed: int
) -> OpenFirstOrder:
    work = OpenFirstOrder(game, seed)
    for _, clause in lemmas:
        work.add_proposal(clause, MACHINE)
    return work


def split(problem: Problem, effort: Effort) -> Split | Solution:
    """The levels whose plays prove a problem, or the news that it is satisfiable.

    Where the machine finds no proof, they are the levels of an open problem.
    Raises PlayproofError if one of the owner's lemmas is false.
    """
    with effort.budget:
        game, lemmas = with_lemmas(problem)
    with suppress(OutOfTime):
        found = _with_lemmas(game, lemmas, effort) if lemmas else _without_lemmas(game, effort)
        if isinstance(found, Split):
            return found
        if found.model or found.saturated:
            return without_proof(problem, found)
    work = _opened(game, lemmas, effort.seed)
    work.seconds = effort.budget.seconds - max(effort.budget.left(), 0)
    work.draw_levels(effort.budget)
    return work.as_split()


def split_win(game: FirstOrderGame, won: State, effort: Effort) -> Split:
    """The levels that are cut from a win of the whole problem."""
    cutter = Cutter(game.board.givens, effort.seed, overtime(effort.budget, _OVERTIME))
    return _finished(game, cutter, cutter.cut(game.board, won, range(len(game.board.givens))))


def _finished(game: FirstOrderGame, cutter: Cutter, last: Task) -> Split:
    cutter.add(Fact((), (last,), -1))
    levels, facts = cutter.gentlest_first()
    return Split(game.kind, "lemmas", levels, Recipe(game, facts).to_json())


def _without_lemmas(game: FirstOrderGame, effort: Effort) -> Split | Outcome:
    searching = effort._replace(budget=Budget(effort.budget.left() * _SHARE_OF_SEARCH))
    outcome = seek_win(game, searching)
    return split_win(outcome.game or game, outcome.won, effort) if outcome.won else outcome


def _with_lemmas(
    game: FirstOrderGame, lemmas: Sequence[tuple[str, Clause]], effort: Effort
) -> Split | Outcome:
    planner = _Planner(game, effort)
    for count, (name, clause) in enumerate(lemmas):
        planner.prove_lemma(name, clause, parts_left=len(lemmas) - count + 1)
    outcome, task = planner.refute(planner.goals, 1)
    return _finished(game, planner.cutter, task) if task else outcome


class _Planner:
    def __init__(self, game: FirstOrderGame, effort: Effort) -> None:
        self.cutter = Cutter(game.board.givens, effort.seed, overtime(effort.budget, _OVERTIME))
        givens = game.board.form.givens
        self.goals = [number for number, given in enumerate(givens) if given.goal]
        self._premises = [number for number, given in enumerate(givens) if not given.goal]
        self._doubtful: list[int] = []  # lemmas that the machine could not prove
        self._effort = effort

    def prove_lemma(self, name: str, clause: Clause, *, parts_left: int) -> None:
        """Make the levels of a lemma. An unproved one gets a level only if all fits in it."""
        tag, assumed = self.cutter.deny(clause)
        outcome, task = self.refute(assumed, parts_left)
        if outcome.model or outcome.saturated:
            raise PlayproofError(f"the lemma `{name}` does not follow from the premises")
        everything = [*assumed, *self._premises, *self._doubtful]
        if task is None and fits([self.cutter.facts[number].clause for number in everything]):
            task = self.cutter.unconfirmed(everything)
        if task is not None:
            number = self.cutter.add(Fact(clause, (task,), tag))
            self.cutter.mark_lemma(number, tag)
            (self._premises if outcome.won else self._doubtful).append(number)

    def refute(self, goals: list[int], parts_left: int) -> tuple[Outcome, Task | None]:
        """A way to refute the goals. Doubtful lemmas come in only if the premises fail."""
        pools = [self._premises, *([self._premises + self._doubtful] if self._doubtful else [])]
        seconds = self._effort.budget.left() * _SHARE_OF_SEARCH / parts_left / len(pools)
        for pool in pools:
            used = [*pool, *goals]
            clauses = [self.cutter.facts[number].clause for number in used]
            game = FirstOrderGame(ClauseForm.of_clauses(clauses, goals=range(len(pool), len(used))))
            effort = self._effort._replace(budget=Budget(seconds))
            outcome = race(Portfolio(game, game.start()), effort)
            if outcome.won:
                task = self.cutter.cut(game.board, outcome.won, used)
                return outcome if pool is self._premises else Outcome(), task
            if outcome.model or outcome.saturated:
                return outcome, None
        return Outcome(), None
