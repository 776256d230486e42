"""The plan for joining the plays of a split problem: a list of facts, each from earlier ones."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from playproof.base.stored import Field, Json
from playproof.catabot.first_order.game import FirstOrderGame
from playproof.catabot.kernel.first_order.clause_form import ClauseForm
from playproof.logic.clauses import Clause, clause_from_json, clause_to_json


class Task(NamedTuple):
    """One way to prove a fact. It is a level's to play, or else the machine's `moves` do it."""

    catabots: tuple[tuple[int, tuple[int, ...]], ...]  #: each a fact, and the order of its literals
    level: str = ""
    moves: tuple[str, ...] = ()

    def clauses(self, facts: Sequence["Fact"]) -> list[Clause]:
        return [tuple(facts[fact].clause[i] for i in order) for fact, order in self.catabots]

    def game(self, facts: Sequence["Fact"]) -> FirstOrderGame:
        """Its level, in the problem's own names. Moves hold no names, so they fit both."""
        return FirstOrderGame(ClauseForm.of_clauses(self.clauses(facts)))

    def to_json(self) -> Json:
        catabots = [[fact, list(order)] for fact, order in self.catabots]
        return {"catabots": catabots, "level": self.level, "moves": list(self.moves)}

    @classmethod
    def from_json(cls, field: Field, facts: Sequence["Fact"]) -> Self:
        catabots = []
        for fact, order in (item.items(2) for item in field["catabots"].items()):
            if not 0 <= fact.integer() < len(facts):
                raise fact.error("must be the number of an earlier fact")
            if sorted(order.integers()) != list(range(len(facts[fact.integer()].clause))):
                raise order.error("must name each literal once")
            catabots.append((fact.integer(), tuple(order.integers())))
        return cls(tuple(catabots), field["level"].text(), tuple(field["moves"].texts()))


class Fact(NamedTuple):
    """A clause that any one of its tasks proves. One without tasks is a given or an assumption."""

    clause: Clause
    tasks: tuple[Task, ...] = ()
    tag: int = 0  #: of the constants that its tasks have for its variables


class Recipe(NamedTuple):
    """The facts start with the game's givens, and end with the empty clause."""

    game: FirstOrderGame
    facts: list[Fact]

    def to_json(self) -> Json:
        facts = [
            {"clause": clause_to_json(clause), "tasks": [t.to_json() for t in tasks], "tag": tag}
            for clause, tasks, tag in self.facts[len(self.game.board.givens) :]
        ]
        return {"game": self.game.setup(), "facts": facts}

    @classmethod
    def from_json(cls, field: Field) -> Self:
        game = FirstOrderGame.from_setup(field["game"])
        facts = [Fact(clause) for clause in game.board.givens]
        for item in field["facts"].items():
            tasks = tuple(Task.from_json(task, facts) for task in item["tasks"].items())
            facts.append(Fact(clause_from_json(item["clause"]), tasks, item["tag"].integer()))
        return cls(game, facts)
