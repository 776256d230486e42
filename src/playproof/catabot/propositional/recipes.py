"""The plan for joining plays into one refutation.

Parts are numbered from 0: first the problem's clauses, then the result of each task. A level
shows some parts without the literals that are assumed false. Its play, made again on the whole
parts, brings those literals back, and so ends in a clause that denies the assumptions.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

from playproof.base.errors import PlayproofError
from playproof.base.stored import Field, Json
from playproof.catabot.propositional.formulas import from_setup
from playproof.catabot.propositional.game import PropositionalGame
from playproof.catabot.propositional.proof import ResolutionProof
from playproof.proof.resolution import Resolution
from playproof.solvers.drafts import Draft


class Use(NamedTuple):
    """One place where a level's play is needed."""

    level: str
    parts: list[int]  #: for each of the level's catabots
    literals: list[int]  #: for each of the level's atoms, from 1


Task = Use | Resolution  # a step joins the two sides of a case


class Recipe(NamedTuple):
    game: PropositionalGame
    tasks: Sequence[Task]
    root: int  #: the part that is the empty clause

    def to_json(self) -> Json:
        tasks = [task._asdict() for task in self.tasks]
        return {"problem": self.game.setup(), "tasks": tasks, "root": self.root}

    @classmethod
    def from_json(cls, field: Field) -> Self:
        tasks = [_task(item) for item in field["tasks"].items()]
        return cls(from_setup(field["problem"]), tasks, field["root"].integer())

    def join(
        self, plays: Mapping[str, Sequence[Resolution]]
    ) -> tuple[ResolutionProof, Counter[str]]:
        """A play may prove more than was planned. Steps whose pivot has gone are then skipped."""
        derivation = Draft(self.game.problem.clauses)
        places, makers = list(range(derivation.inputs)), list[str]()
        try:
            for task in self.tasks:
                if isinstance(task, Resolution):
                    places.append(derivation.cut(places[task.left], places[task.right], task.pivot))
                else:
                    steps = (renamed(step, task.literals) for step in plays[task.level])
                    places.append(derivation.graft([places[part] for part in task.parts], steps))
                maker = "" if isinstance(task, Resolution) else task.level
                makers += [maker] * (len(derivation.steps) - len(makers))
            if derivation.clauses[root := places[self.root]]:
                raise LookupError
            used = [n - derivation.inputs for n in derivation.ancestry(root)]
            shares = Counter(makers[step] for step in used if step >= 0)
            return self.game.proof_from(derivation.steps_to(root)), shares
        except LookupError:
            raise PlayproofError("the split is damaged: its recipe does not fit it") from None


def _task(field: Field) -> Task:
    if field.get("level") is None:
        return Resolution(*(field[key].integer() for key in Resolution._fields))
    return Use(field["level"].text(), field["parts"].integers(), field["literals"].integers())


def renamed(step: Resolution, literals: Sequence[int]) -> Resolution:
    """A level's step, in the problem's atoms."""
    literal = literals[abs(step.pivot) - 1]
    return step._replace(pivot=literal if step.pivot > 0 else -literal)
