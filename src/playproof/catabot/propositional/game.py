"""The propositional game. A catabot is a clause, and a mating is a resolution step."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from playproof.base.errors import IllegalMove, PlayproofError
from playproof.base.stored import Json
from playproof.catabot.counterexamples import of_truth_values
from playproof.catabot.propositional.proof import ResolutionProof, model_certificate
from playproof.catabot.records import Solution
from playproof.catabot.trail import Trail
from playproof.catabot.words import MOVES_IN_VIEW, listed_moves, number, piece
from playproof.logic.cnf import Cnf
from playproof.proof.resolution import Clause, Resolution, resolve
from playproof.solvers.drafts import in_order


class Room(NamedTuple):
    """The catabots so far, children appended, and the mating that made each child."""

    catabots: Trail[Clause]
    matings: Trail[Resolution]
    won: bool


class PropositionalGame:
    """The one move is `mate I J A`: catabots I and J mate at their opposite blocks of atom A."""

    kind = "catabot-propositional"

    def __init__(self, problem: Cnf | Iterable[Iterable[int]]) -> None:
        self.problem = problem if isinstance(problem, Cnf) else Cnf.of(problem)
        self._last_view: tuple[list[Clause], list[str]] = [], []

    def setup(self) -> Json:
        return self.problem.to_json()

    def start(self) -> Room:
        clauses = self.problem.clauses
        return Room(Trail(map(frozenset, clauses)), Trail(), () in clauses)

    def moves(self, state: Room) -> list[str]:
        return list(_matings(state))

    def apply(self, state: Room, move: str) -> Room:
        step = _read(state, move)
        child = resolve(state.catabots[step.left], state.catabots[step.right], step.pivot)
        return Room(state.catabots.plus(child), state.matings.plus(step), state.won or not child)

    def outcome(self, state: Room) -> str | None:
        return "won" if state.won else None

    def view(self, state: Room) -> dict[str, Json]:
        return {
            "game": "propositional",
            "catabots": [in_order(clause) for clause in state.catabots],
            "parents": [[left, right, abs(pivot)] for left, right, pivot in state.matings],
            "won": state.won,
            "steps": len(state.matings),
            **listed_moves(self._first_matings(state)),
        }

    def _first_matings(self, state: Room) -> list[str]:
        """A view mostly follows one with a child fewer, and then only that child's are new."""
        catabots, (elders, known) = list(state.catabots), self._last_view
        if elders and catabots[:-1] == elders:
            wanted = {-literal for literal in catabots[-1]}
            mates = {(n, abs(lit)) for n, elder in enumerate(elders) for lit in elder & wanted}
            found = [*_written(mates, len(elders)), *known][: MOVES_IN_VIEW + 1]
        else:
            found = list(islice(_matings(state), MOVES_IN_VIEW + 1))
        self._last_view = catabots, found
        return found

    def pieces(self, state: Room) -> int:
        return len(state.catabots)

    def pattern(self, move: str) -> tuple[str, tuple[int, ...]]:
        _, left, right, *place = move.split()
        return " ".join(["mate {} {}", *place]), (int(left), int(right))

    def steps(self, state: Room) -> int:
        return len(state.matings)

    def proof(self, state: Room) -> ResolutionProof:
        if not state.won:
            raise PlayproofError("there is no proof yet: no catabot is a bare head")
        return self.proof_from(state.matings)

    def proof_from(self, steps: Iterable[Resolution]) -> ResolutionProof:
        """The proof that these matings make. Raises InvalidCertificate if they make none."""
        return ResolutionProof(self.problem, steps)

    def satisfied_by(self, model: list[int]) -> Solution:
        """The answer that these true literals give."""
        names = self.problem.names
        values = {names.get(abs(lit), f"atom {abs(lit)}"): lit > 0 for lit in model}
        return Solution(
            "satisfiable",
            model=model,
            evidence=model_certificate(self.problem, model),
            counterexample=of_truth_values(values),
        )


def _read(state: Room, move: str) -> Resolution:
    words = move.split()
    if len(words) != 4 or words[0] != "mate":
        raise IllegalMove("a move is `mate I J A`: catabots I and J, at their blocks of kind A")
    left, right = (piece(word, len(state.catabots), "catabot") for word in words[1:3])
    atom = number(words[3], "block")
    if left == right:
        raise IllegalMove("a catabot cannot mate with itself")
    for pivot in (atom, -atom):
        if pivot in state.catabots[left] and -pivot in state.catabots[right]:
            return Resolution(left, right, pivot)
    for parent in (left, right):
        if state.catabots[parent].isdisjoint((atom, -atom)):
            raise IllegalMove(f"catabot {parent} has no block of kind {atom}")
    raise IllegalMove(f"the blocks of kind {atom} are alike; mating takes a plug and a socket")


def _matings(state: Room) -> Iterator[str]:
    """Every legal move once, those of the youngest catabots first."""
    holders: dict[int, list[tuple[int, int]]] = defaultdict(list)
    catabots = list(state.catabots)
    for index, clause in enumerate(catabots):
        for literal in clause:
            holders[literal].append((index, abs(literal)))
    while catabots:
        clause, index, mates = catabots.pop(), len(catabots), set()
        for literal in clause:
            holders[literal].pop()
        for literal in clause:
            mates.update(holders[-literal])
        yield from _written(mates, index)


def _written(mates: set[tuple[int, int]], child: int) -> list[str]:
    return [f"mate {elder} {child} {atom}" for elder, atom in sorted(mates)]
