"""Split a first-order problem into levels by lemmas: the owner's, and those of a machine's proof.

Cases are no use here: the parts of `p(X) | q(X)` share a variable, so they are not two cases.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from playproof.base.budget import Budget
from playproof.base.errors import LimitReached, PlayproofError
from playproof.catabot.first_order.clausify import Clausifier, clausify
from playproof.catabot.first_order.cutting import MAX_CATABOTS, MAX_LOOKS, Cutter, fits
from playproof.catabot.first_order.game import FirstOrderGame
from playproof.catabot.first_order.player import without_proof
from playproof.catabot.first_order.recipes import Fact, Recipe, Task
from playproof.catabot.first_order.search.portfolio import Outcome, search
from playproof.catabot.kernel.first_order.clause_form import ClauseForm
from playproof.catabot.records import Solution, Split
from playproof.logic.clauses import Clause, Literal, arguments, is_tautology, normalized
from playproof.logic.problems import Problem, Statement
from playproof.logic.terms import Symbol, functions
from playproof.play.chance import Chance

_GUESSES = 24  # at which clauses of an unproved problem matter
_WORK_ON_A_GUESS = 1000
_SHARE_OF_SEARCH = 0.8  # the rest of the time is for making levels


def split(problem: Problem, *, seconds: float | None = 10.0, seed: int = 0) -> Split | Solution:
    """The levels whose plays prove a problem, or the news that it is satisfiable.

    Where the machine finds no proof, the levels are unconfirmed. Raises LimitReached if there is
    not even such a level, and PlayproofError if one of the owner's lemmas is false.
    """
    deadline = Budget(seconds)
    clausifier = Clausifier(problem)
    lemmas = [(each.name, c) for each in problem.lemmas for c in _lemma_clauses(each, clausifier)]
    game = FirstOrderGame(clausifier.form)
    planner = _Planner(game, seed, deadline)
    for count, (name, clause) in enumerate(lemmas):
        planner.prove_lemma(name, clause, parts_left=len(lemmas) - count + 1)
    if outcome := planner.prove_problem():
        return without_proof(problem, outcome, deadline)
    recipe = Recipe(game, planner.cutter.facts)
    return Split(game.kind, "lemmas", planner.cutter.levels, recipe.to_json())


def _lemma_clauses(lemma: Statement, clausifier: Clausifier) -> list[Clause]:
    """A lemma's own clauses if they need no new symbol, and otherwise a name for it."""
    own = clausify(Problem(lemma.name, (lemma._replace(role="axiom"),)))
    clauses = [normalized(given.literals) for given in own.givens]
    known = _symbols(*(given.literals for given in clausifier.form.givens))
    invents = any(step.symbols or step.rule == "define" for step in own.preparation)
    if not invents and _symbols(*clauses) <= known:
        return [clause for clause in clauses if not is_tautology(clause)]
    return [(Literal(True, clausifier.define(lemma.formula).predicate),)]


def _symbols(*clauses: Clause) -> set[tuple[bool, Symbol]]:
    literals = [literal for clause in clauses for literal in clause]
    inside = {(False, symbol) for symbol in functions(arguments(literals))}
    return inside | {(True, literal.symbol) for literal in literals}


class _Planner:
    def __init__(self, game: FirstOrderGame, seed: int, deadline: Budget) -> None:
        self.cutter = Cutter(game.board.givens, seed, deadline)
        givens = game.board.form.givens
        self._goals = [number for number, given in enumerate(givens) if given.goal]
        self._premises = [number for number, given in enumerate(givens) if not given.goal]
        self._doubtful: list[int] = []  # lemmas that the machine could not prove
        self._chance = Chance(seed, "guesses")
        self._deadline = deadline

    def prove_lemma(self, name: str, clause: Clause, *, parts_left: int) -> None:
        tag, assumed = self.cutter.deny(clause)
        outcome, tasks = self._tasks(assumed, parts_left, alternatives=1)
        if outcome.model or outcome.saturated:
            raise PlayproofError(f"the lemma `{name}` does not follow from the premises")
        if tasks:
            number = self.cutter.add(Fact(clause, tasks, tag))
            self.cutter.mark_lemma(number, tag)
            (self._premises if outcome.won else self._doubtful).append(number)

    def prove_problem(self) -> Outcome | None:
        """Returns the search's outcome if that shows that there is no proof."""
        outcome, tasks = self._tasks(self._goals, 1, alternatives=_GUESSES)
        if outcome.model or outcome.saturated:
            return outcome
        if not tasks:
            raise LimitReached(
                f"no proof was found in {self._deadline.seconds:g} s, and no promising part of the "
                f"problem fits {MAX_CATABOTS} catabots and {MAX_LOOKS} kinds of block; "
                "give it more time, or lemmas"
            )
        self.cutter.add(Fact((), tasks, -1))
        return None

    def _tasks(
        self, goals: list[int], parts_left: int, *, alternatives: int
    ) -> tuple[Outcome, tuple[Task, ...]]:
        """Ways to refute the goals. Doubtful lemmas come in only if the premises are not enough."""
        pools = [self._premises, *([self._premises + self._doubtful] if self._doubtful else [])]
        seconds = self._deadline.left() * _SHARE_OF_SEARCH / parts_left / len(pools)
        for pool in pools:
            used = [*pool, *goals]
            game = self._game(used, goals)
            outcome = search(game, game.start(), Budget(seconds))
            if outcome.won:
                task = self.cutter.cut(game.board, outcome.won, used)
                return outcome if pool is self._premises else Outcome(), (task,)
            if outcome.model or outcome.saturated:
                return outcome, ()
        guesses = list(dict.fromkeys(self._guesses(pools[-1], goals)))[:alternatives]
        return Outcome(), tuple(dict.fromkeys(map(self.cutter.unconfirmed, guesses)))

    def _game(self, used: Sequence[int], goals: Sequence[int]) -> FirstOrderGame:
        places = {place for place, number in enumerate(used) if number in goals}
        clauses = [self.cutter.facts[number].clause for number in used]
        return FirstOrderGame(ClauseForm.of_clauses(clauses, goals=places))

    def _guesses(self, pool: list[int], goals: list[int]) -> Iterator[tuple[int, ...]]:
        """Everything if it fits, or else parts near the goals that are not known to be hopeless."""
        clauses = {number: self.cutter.facts[number].clause for number in (*goals, *pool)}
        if fits(list(clauses.values())):
            yield tuple(clauses)
            return
        for _ in range(_GUESSES):
            part = _relevant(clauses, goals, self._chance)
            game = self._game(part, goals)
            outcome = search(game, game.start(), self._deadline, budget=_WORK_ON_A_GUESS)
            if not (outcome.model or outcome.saturated or self._deadline.left() <= 0):
                yield part


def _relevant(clauses: dict[int, Clause], goals: list[int], chance: Chance) -> tuple[int, ...]:
    """Fill a level from the goals on, each time with a clause that brings few new symbols."""
    symbols = {number: _symbols(clause) for number, clause in clauses.items()}
    uses = Counter(symbol for each in symbols.values() for symbol in each)
    luck = {number: 1 + chance.unit() for number in clauses}
    chosen: list[int] = []
    present: set[tuple[bool, Symbol]] = set()

    def appeal(number: int) -> tuple[bool, float]:
        shared = sum(sorted(1 / uses[symbol] for symbol in symbols[number] & present))
        return number in goals, luck[number] * (shared or 0.001) / (
            1 + len(symbols[number] - present)
        )

    while True:
        room = [clauses[number] for number in chosen]
        waiting = (n for n in sorted(clauses, key=appeal, reverse=True) if n not in chosen)
        best = next((n for n in waiting if fits([*room, clauses[n]])), None)
        if best is None:
            return tuple(sorted(chosen))
        chosen.append(best)
        present |= symbols[best]
