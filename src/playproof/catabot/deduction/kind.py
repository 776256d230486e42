"""The building game's row in the table of games."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from playproof.base.stored import Field, Json
from playproof.catabot.deduction import player, splitting
from playproof.catabot.deduction.bodies import readable
from playproof.catabot.deduction.fitch import eigenvariable_names
from playproof.catabot.deduction.game import DeductionGame
from playproof.catabot.deduction.proof import read_deduction
from playproof.catabot.deduction.screen import DeductionScreen
from playproof.catabot.deduction.workshop import Workshop
from playproof.catabot.effort import Effort
from playproof.catabot.kernel.deduction.proofs import DEDUCTION
from playproof.catabot.kernel.deduction.rules import map_terms
from playproof.catabot.kernel.deduction.sequents import Sequent
from playproof.catabot.kernel.deduction.steps import eigenvariable
from playproof.catabot.kinds import GameKind, legend_of, refuse_cases
from playproof.catabot.protocols import AnyProblem, Proof
from playproof.catabot.records import Solution, Split
from playproof.catabot.replaying import replay
from playproof.logic.display import textbook
from playproof.play.history import Play
from playproof.proof.certificate import Certificate


class Deduction(GameKind[Sequent, DeductionGame]):
    name = "deduction"
    exports = ("latex",)
    certificate = DEDUCTION

    def accepts(self, problem: AnyProblem) -> bool:
        return isinstance(problem, Sequent)

    def game_of(self, problem: Sequent) -> DeductionGame:
        return DeductionGame(problem)

    def build(self, setup: Field) -> DeductionGame:
        return DeductionGame.from_setup(setup)

    def is_repeat(self, history: Sequence[str], move: str) -> bool:
        """A proof may need a second room with the same guest, so only the last move counts."""
        return move in history[-1:]

    def formulas(self, game: DeductionGame, state: Workshop) -> list[str]:
        names = eigenvariable_names(state.pieces)
        return [
            str(names[eigenvariable(number)])
            if line.step is not None and line.step.rule == "arbitrary"
            else textbook(readable(map_terms(line.formula, names.get)))
            for number, line in enumerate(state.pieces)
        ]

    def legend(self, game: DeductionGame) -> list[dict[str, Json]]:
        blocks, bricks = enumerate(game.tray.blocks), enumerate(game.tray.bricks)
        return [*legend_of("block", blocks), *legend_of("brick", bricks)]

    def screen(self, play: Play[Any]) -> DeductionScreen:
        return DeductionScreen(play)

    def solve(self, problem: Sequent, effort: Effort) -> Solution:
        return player.solve(problem, effort)

    def solve_game(self, game: DeductionGame, effort: Effort) -> Solution:
        return self.solve(game.problem, effort)

    def finish(self, game: DeductionGame, state: Workshop, seconds: float) -> list[str]:
        return player.finish(game, state, seconds)

    def nudges(self, move: str, pieces: Sequence[int]) -> Sequence[str]:
        where = [f"Look at piece {pieces[0]}."] if pieces else []
        return *where, f"Try `{move.split()[0]}`.", ""

    def split(
        self, problem: Sequent, method: str, lemmas: Sequence[Sequence[int]], effort: Effort
    ) -> Split | Solution:
        refuse_cases(method, lemmas)
        return splitting.split(problem, effort)

    def split_proof(self, game: DeductionGame, moves: Sequence[str], effort: Effort) -> Split:
        return splitting.as_one_level(game.proof(replay(game, moves)))

    def join(self, whole: Split, plays: Mapping[str, Sequence[str]]) -> tuple[Proof, Counter[str]]:
        return splitting.join(whole, plays)

    def open_certificate(self, certificate: Certificate) -> tuple[DeductionGame, list[str]]:
        deduction = read_deduction(certificate)
        return DeductionGame(deduction.problem), deduction.moves()


KIND = Deduction()
