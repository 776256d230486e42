"""Cut a machine's proof into windows that fit a screen, and make a level of each."""

from collections.abc import Container, Iterable, Sequence
from itertools import islice

from playproof.base.budget import Budget
from playproof.base.stored import Field
from playproof.catabot.first_order.board import Board, State
from playproof.catabot.first_order.disguise import arrange, relabelled
from playproof.catabot.first_order.following import follow, freezing, renaming
from playproof.catabot.first_order.game import FirstOrderGame
from playproof.catabot.first_order.lifting import Lifter
from playproof.catabot.first_order.recipes import Fact, Task
from playproof.catabot.first_order.search.portfolio import search
from playproof.catabot.kernel.first_order.clause_form import ClauseForm
from playproof.catabot.records import Level
from playproof.logic.clauses import Clause, is_tautology

MAX_CATABOTS = 12
MAX_LOOKS = 8
GENTLE = 12  #: moves at the start of a level that suits a newcomer
_MAX_STEPS = 10
_MOST_COUNTED = 1000  # moves
_WORK_ON_PAR = 800


def fits(clauses: Sequence[Clause]) -> bool:
    """Reflexivity and symmetry count as catabots. The other axioms of equality stay in reserve."""
    literals = [literal for clause in clauses for literal in clause]
    axioms = 2 if any(literal.is_equation for literal in literals) else 0
    looks = {literal.symbol for literal in literals}
    return len(clauses) + axioms <= MAX_CATABOTS and len(looks) <= MAX_LOOKS


def choices(clauses: Iterable[Clause], most: int = _MOST_COUNTED) -> int:
    """How many moves a level of these catabots offers at its start. Counting stops above `most`."""
    game = FirstOrderGame(ClauseForm.of_clauses(clauses))
    return sum(1 for _ in islice(game.offers(game.start()), most + 1))


def difficulty(level: Level) -> float:
    """The moves to choose from, and then the moves to make."""
    offered = choices(FirstOrderGame.from_setup(Field(level.setup, "setup")).board.givens)
    return max(offered, GENTLE) - GENTLE + (level.par or _MOST_COUNTED)


class Cutter:
    """Collects the facts of a recipe and the levels that prove them."""

    def __init__(self, givens: Iterable[Clause], seed: int, deadline: Budget) -> None:
        self.facts = [Fact(clause) for clause in givens]
        self._levels: dict[tuple[tuple[Clause, ...], tuple[str, ...]], Level] = {}
        self._needs: dict[int, set[str]] = {}
        self._seed = seed
        self._deadline = deadline

    def gentlest_first(self) -> tuple[tuple[Level, ...], list[Fact]]:
        """The levels and the facts, with the levels ordered and numbered for a newcomer."""
        ordered = sorted(
            self._levels.values(), key=lambda each: (len(each.needs), difficulty(each))
        )
        names = {level.name: f"level-{number:03}" for number, level in enumerate(ordered, 1)}
        levels = tuple(
            level._replace(
                name=names[level.name], needs=tuple(sorted(names[n] for n in level.needs))
            )
            for level in ordered
        )
        facts = [
            fact._replace(tasks=tuple(t._replace(level=names.get(t.level, "")) for t in fact.tasks))
            for fact in self.facts
        ]
        return levels, facts

    def add(self, fact: Fact) -> int:
        self.facts.append(fact)
        return len(self.facts) - 1

    def deny(self, clause: Clause) -> tuple[int, list[int]]:
        """A new tag, and the assumptions that the clause is false of that tag's constants."""
        tag = len(self.facts)
        denials = [literal.negated().under(freezing(clause, tag)) for literal in clause]
        return tag, [self.add(Fact((denial,))) for denial in denials]

    def mark_lemma(self, number: int, first: int) -> None:
        """Hold back the levels that use this fact until those of the facts from `first` are won."""
        tasks = [task for fact in self.facts[first:] for task in fact.tasks]
        self._needs[number] = {task.level for task in tasks if task.level}

    def unconfirmed(self, used: Sequence[int]) -> Task:
        return self._with_level(self._arranged(used), None)

    def cut(self, board: Board, won: State, used: Sequence[int]) -> Task:
        """The last task of a win of the game whose givens are these facts. Adds those before it."""
        assert won.winner is not None
        leaves = dict(enumerate(used))  # catabots, and the facts that they are
        for number in won.ancestry(won.winner):
            self._deadline.check()
            move = won.catabots[number].move
            parents = [p for p in move.parents if won.catabots[p].move] if move else []
            parents.sort(key=lambda parent: -len(won.ancestry(parent, until=leaves)))
            for parent in parents:
                if parent not in leaves and _is_worth_a_cut(won, parent, number, leaves):
                    leaves[parent] = self.add(self._window(board, won, parent, leaves))
        return self._window(board, won, won.winner, leaves).tasks[0]

    def _window(self, board: Board, won: State, last: int, leaves: dict[int, int]) -> Fact:
        """A catabot as a fact to derive from the leaves. The proof's own way confirms its level."""
        lemma = won.catabots[last].clause
        tag, assumed = self.deny(lemma)
        inputs = [number for number in won.ancestry(last, until=leaves) if number in leaves]
        task = self._arranged([*(leaves[number] for number in inputs), *assumed])
        game, clauses = task.game(self.facts), task.clauses(self.facts)
        lifter = Lifter(game, game.start())
        copies = {
            fact: lifter.copy(place).under(renaming(game.board.givens[place], clauses[place]))
            for place, (fact, _) in enumerate(task.catabots)
        }
        copy = follow(lifter, board, won, last, {n: copies[leaves[n]] for n in inputs})
        copy = copy.under(freezing(lemma, tag))
        for denial in (copies[fact] for fact in assumed):
            copy = lifter.resolve(copy, denial, denial.blocks[0].negated())
        if () in clauses or not fits(clauses):
            moves = tuple(game.proof(lifter.state).moves())
            return Fact(lemma, (task._replace(moves=moves),), tag)
        return Fact(lemma, (self._with_level(task, lifter.state),), tag)

    def _arranged(self, used: Sequence[int]) -> Task:
        clauses = [self.facts[number].clause for number in used]
        as_they_are = [(place, list(range(len(clause)))) for place, clause in enumerate(clauses)]
        order = arrange(clauses, self._seed) if fits(clauses) else as_they_are
        return Task(tuple((used[place], tuple(literals)) for place, literals in order))

    def _with_level(self, task: Task, won: State | None) -> Task:
        needs = {name for fact, _ in task.catabots for name in self._needs.get(fact, ())}
        key = relabelled(task.clauses(self.facts)), tuple(sorted(needs))
        if key not in self._levels:
            game = FirstOrderGame(ClauseForm.of_clauses(key[0]))
            name = f"level-{len(self._levels) + 1:03}"
            level = Level(name, game.kind, game.setup(), confirmed=False, needs=key[1])
            self._levels[key] = level if won is None else self._with_par(level, task, won)
        return task._replace(level=self._levels[key].name)

    def _with_par(self, level: Level, task: Task, won: State) -> Level:
        game = task.game(self.facts)
        found = search(game, game.start(), self._deadline, budget=_WORK_ON_PAR).won
        proofs = [game.proof(state) for state in (won, found) if state]
        best = min(proofs, key=lambda proof: proof.length)
        return level._replace(par=best.length, solution=tuple(best.moves()), confirmed=True)


def _is_worth_a_cut(state: State, parent: int, child: int, leaves: dict[int, int]) -> bool:
    """Whether the child's window is too large, and a cut would make a level on either side."""
    if is_tautology(state.catabots[parent].clause) or _is_small(state, child, leaves):
        return False
    move = state.catabots[child].move
    assert move is not None
    return _fits(state, parent, leaves) or _fits(state, child, move.parents)


def _is_small(state: State, last: int, leaves: Container[int]) -> bool:
    """Whether the window from the leaves to this catabot would make a gentle level."""
    return _fits(state, last, leaves) and choices(_room(state, last, leaves), GENTLE) <= GENTLE


def _fits(state: State, last: int, leaves: Container[int]) -> bool:
    window = state.ancestry(last, until=leaves)
    steps = sum(state.is_scored(number) for number in window if number not in leaves)
    return steps <= _MAX_STEPS and fits(_room(state, last, leaves))


def _room(state: State, last: int, leaves: Container[int]) -> list[Clause]:
    """The catabots of the level that derives one catabot from the leaves."""
    lemma, window = state.catabots[last].clause, state.ancestry(last, until=leaves)
    denial = [(literal.negated().under(freezing(lemma, 0)),) for literal in lemma]
    return [*(state.catabots[number].clause for number in window if number in leaves), *denial]
