"""The building game: natural deduction with bodies, rooms and blueprints."""

import re
from typing import Self

from playproof.base.clock import check_time
from playproof.base.errors import IllegalMove, PlayproofError
from playproof.base.stored import Field, Json
from playproof.catabot.deduction.notation import Tray, Words
from playproof.catabot.deduction.offers import Offers
from playproof.catabot.deduction.proof import DeductionProof, needed_steps
from playproof.catabot.deduction.refusals import explained
from playproof.catabot.deduction.workshop import Turn, Workshop
from playproof.catabot.kernel.deduction.proofs import PREMISE
from playproof.catabot.kernel.deduction.rules import Line
from playproof.catabot.kernel.deduction.sequents import Sequent
from playproof.catabot.kernel.deduction.steps import eigenvariable
from playproof.catabot.kernel.refusals import Refusal
from playproof.catabot.words import listed_moves

_PIECE = re.compile(r"(?<![\w#.])[0-9]+")
_ROLES = {"assumption": "guest", "witness": "guest", "arbitrary": "brick"}


class DeductionGame:
    """The premises are the first pieces, and the next is the blueprint to build."""

    kind = "catabot-deduction"

    def __init__(self, problem: Sequent) -> None:
        self.problem = problem
        self.goal = len(problem.premises)
        bodies = problem.bodies()
        self.tray = Tray(bodies)
        check_time()
        pieces = [Line.of(body, (), PREMISE) for body in bodies[:-1]]
        first = Workshop((*pieces, Line.of(bodies[-1], (), None)), (), 0)
        self._start = Turn(first, problem.classical).settled()

    @classmethod
    def from_setup(cls, setup: Field) -> Self:
        return cls(Sequent.from_json(setup))

    def setup(self) -> Json:
        return self.problem.to_json()

    def start(self) -> Workshop:
        return self._start

    def moves(self, state: Workshop) -> list[str]:
        return list(Offers(state, self.tray, self.problem.classical))

    def apply(self, state: Workshop, move: str) -> Workshop:
        turn = Turn(state, self.problem.classical)
        try:
            turn.make(Words(move, self.tray, state.pieces))
            return turn.settled()
        except Refusal as refusal:
            raise IllegalMove(explained(refusal, turn.pieces)) from None

    def outcome(self, state: Workshop) -> str | None:
        return None if state.pieces[self.goal].step is None else "won"

    def view(self, state: Workshop) -> dict[str, Json]:
        return {
            "game": "deduction",
            "classical": self.problem.classical,
            "goal": self.goal,
            "pieces": [self._piece(number, line) for number, line in enumerate(state.pieces)],
            "plans": [[plan.blueprint, list(plan.step.cites)] for plan in state.plans],
            "blocks": [symbol.arity for symbol in self.tray.blocks],
            "bricks": [symbol.arity for symbol in self.tray.bricks],
            "won": self.outcome(state) is not None,
            "steps": state.steps,
            **listed_moves(Offers(state, self.tray, self.problem.classical)),
        }

    def _piece(self, number: int, line: Line) -> dict[str, Json]:
        role = "blueprint" if line.step is None else _ROLES.get(line.step.rule, "body")
        shape = (
            self.tray.stack(eigenvariable(number))
            if role == "brick"
            else self.tray.shape(line.formula)
        )
        parents = [] if line.step is None else list(line.step.cites)
        return {"role": role, "rooms": list(line.scope), "shape": shape, "parents": parents}

    def pieces(self, state: Workshop) -> int:
        return len(state.pieces)

    def pattern(self, move: str) -> tuple[str, tuple[int, ...]]:
        return _PIECE.sub("{}", move), tuple(map(int, _PIECE.findall(move)))

    def steps(self, state: Workshop) -> int:
        return state.steps

    def proof(self, state: Workshop) -> DeductionProof:
        if self.outcome(state) is None:
            raise PlayproofError("there is no proof yet: the blueprint is not built")
        return DeductionProof(self.problem, needed_steps(state.pieces, self.goal, self.goal))
