"""What both ways of splitting share: the size of a screen, and the levels made so far."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from playproof.base.budget import Budget
from playproof.catabot.propositional.game import PropositionalGame
from playproof.catabot.propositional.proof import mating
from playproof.catabot.propositional.recipes import Task, Use
from playproof.catabot.propositional.renaming import Catalogue, Renaming
from playproof.catabot.records import Level
from playproof.catabot.shortest.search import polish
from playproof.logic.cnf import Cnf
from playproof.play.chance import Chance
from playproof.proof.resolution import Clause, Resolution
from playproof.solvers.drafts import in_order
from playproof.solvers.refutation import decide

MAX_CATABOTS = 12
MAX_ATOMS = 8

_PAR_TRIES = 8
_PAR_TRIES_IN_ALL = 4000  # so that a split into thousands of levels ends in time

#: Clauses by their part numbers, without the literals that are assumed false.
Pool = Mapping[int, Clause]


def assuming_false(pool: Pool, literals: Clause) -> Pool:
    """Drop the false literals, and the clauses that become true."""
    true = {-literal for literal in literals}
    return {part: clause - literals for part, clause in pool.items() if true.isdisjoint(clause)}


def atoms_of(clauses: Iterable[Clause]) -> list[int]:
    return sorted({abs(literal) for clause in clauses for literal in clause})


def fits(clauses: Collection[Clause]) -> bool:
    return len(clauses) <= MAX_CATABOTS and len(atoms_of(clauses)) <= MAX_ATOMS


class Cutter:
    """Collects tasks. Each gives the number of the part that it will yield."""

    def __init__(self, inputs: int, chance: Chance, budget: Budget) -> None:
        self.chance = chance
        self.budget = budget
        self.tasks: list[Task] = []
        self._inputs = inputs
        self._layouts: dict[str, list[Clause]] = {}
        self._needs: dict[str, tuple[str, ...]] = {}
        self._lemmas: dict[int, list[str]] = {}  # the levels behind each of the owner's lemmas
        self._catalogue = Catalogue[str]()

    @property
    def count(self) -> int:
        """How many different levels there are so far."""
        return len(self._layouts)

    def _add(self, task: Task) -> int:
        self.tasks.append(task)
        return self._inputs + len(self.tasks) - 1

    def resolve(self, left: int, right: int, pivot: int) -> int:
        return self._add(Resolution(left, right, pivot))

    def play(self, pool: Pool) -> int:
        """Have players refute a pool that fits a screen. A bare head needs no player."""
        self.budget.check()
        parts = {clause: part for part, clause in pool.items()}
        if frozenset() in parts:
            return parts[frozenset()]
        name, renaming = self._catalogue.find(list(parts)) or self._new_level(parts)
        chosen = [parts[_renamed(clause, renaming)] for clause in self._layouts[name]]
        literals = [renaming[atom] for atom in range(1, len(renaming) // 2 + 1)]
        return self._add(Use(name, chosen, literals))

    def _new_level(self, parts: Mapping[Clause, int]) -> tuple[str, Renaming]:
        """Shuffle the catabots, and the names and signs of the atoms, to hide the source."""
        atoms, disguise = atoms_of(parts), Renaming()
        for number, atom in enumerate(self.chance.sample(atoms, len(atoms)), 1):
            literal = self.chance.choice((number, -number))
            disguise |= {atom: literal, -atom: -literal}
        name = f"level-{len(self._layouts) + 1:03}"
        layout = self._layouts[name] = [_renamed(clause, disguise) for clause in parts]
        self.chance.shuffle(layout)
        self._catalogue.add(layout, name)
        needs = {other for part in parts.values() for other in self._lemmas.get(part, ())}
        self._needs[name] = tuple(sorted(needs))
        return name, {shown: literal for literal, shown in disguise.items()}

    def mark_lemma(self, part: int, first_task: int) -> None:
        """Levels that start with this part will wait for the levels of these tasks."""
        tasks = self.tasks[first_task:]
        self._lemmas.setdefault(part, [task.level for task in tasks if isinstance(task, Use)])

    def levels(self) -> tuple[Level, ...]:
        return tuple(map(self._level, self._layouts))

    def _level(self, name: str) -> Level:
        self.budget.check()
        layout = self._layouts[name]
        tries = min(_PAR_TRIES, _PAR_TRIES_IN_ALL // len(self._layouts))
        steps = polish(layout, decide(layout, self.budget).steps, tries, self.chance)
        return level_of(name, layout, steps)._replace(needs=self._needs[name])


def level_of(name: str, clauses: Sequence[Clause], steps: Sequence[Resolution]) -> Level:
    setup = Cnf.of(map(in_order, clauses)).to_json()
    return Level(name, PropositionalGame.kind, setup, len(steps), tuple(map(mating, steps)))


def _renamed(clause: Clause, renaming: Renaming) -> Clause:
    return frozenset(renaming[literal] for literal in clause)
