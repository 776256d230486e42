"""The propositional game's row in the table of games."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from playproof.base.source import Source
from playproof.base.stored import Field
from playproof.catabot.kernel.propositional import REFUTATION
from playproof.catabot.kinds import Effort, GameKind
from playproof.catabot.propositional import player, reading, splitting
from playproof.catabot.propositional.game import PropositionalGame, Room
from playproof.catabot.propositional.proof import read_refutation
from playproof.catabot.propositional.screen import PropositionalScreen
from playproof.catabot.protocols import AnyProblem, Proof
from playproof.catabot.records import Level, Solution, Split, as_field
from playproof.logic.cnf import Cnf
from playproof.play.history import Play
from playproof.proof.certificate import Certificate


class Propositional(GameKind[Cnf, PropositionalGame]):
    name = "propositional"
    exports = ("lrat", "tstp")
    certificate = REFUTATION
    quick = True

    def accepts(self, problem: AnyProblem) -> bool:
        return isinstance(problem, Cnf)

    def game_of(self, problem: Cnf) -> PropositionalGame:
        return PropositionalGame(problem)

    def build(self, setup: Field) -> PropositionalGame:
        return PropositionalGame.from_setup(setup)

    def screen(self, play: Play[Any]) -> PropositionalScreen:
        return PropositionalScreen(play)

    def solve(self, problem: Cnf, effort: Effort) -> Solution:
        return self.solve_game(self.game_of(problem), effort)

    def solve_game(self, game: PropositionalGame, effort: Effort) -> Solution:
        seconds, shortest, seed, _ = effort
        return player.solve(game.problem, seconds=seconds, shortest=shortest, seed=seed)

    def finish(self, game: PropositionalGame, state: Room, seconds: float) -> list[str]:
        return player.finish(state, seconds)

    def nudges(self, move: str, pieces: Sequence[int]) -> Sequence[str]:
        return f"Look at catabot {pieces[0]}.", f"Mate it with catabot {pieces[1]}.", ""

    def split(
        self, problem: Cnf, method: str, lemmas: Sequence[Sequence[int]], effort: Effort
    ) -> Split | Solution:
        return splitting.split(
            problem, method=method, lemmas=lemmas, seconds=effort.seconds, seed=effort.seed
        )

    def join(self, whole: Split, plays: Mapping[str, Sequence[str]]) -> tuple[Proof, Counter[str]]:
        return splitting.join(whole, plays)

    def level_file(self, level: Level) -> tuple[str, str]:
        return f"{level.name}.cnf", Cnf.from_json(as_field(level.setup, "setup")).to_dimacs()

    def open_certificate(self, certificate: Certificate) -> tuple[PropositionalGame, list[str]]:
        refutation = read_refutation(certificate)
        return PropositionalGame(refutation.problem), refutation.moves()

    def read_proof(self, game: PropositionalGame, source: Source) -> list[str]:
        return reading.play_of(game, source)


KIND = Propositional()
