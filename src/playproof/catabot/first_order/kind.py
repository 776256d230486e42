"""The first-order game's row in the table of games."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from playproof.base.errors import LimitReached
from playproof.base.source import Source
from playproof.base.stored import Field, Json
from playproof.catabot.effort import Effort
from playproof.catabot.first_order import (
    breeding,
    campaign,
    clausify,
    cutting,
    joining,
    player,
    splitting,
)
from playproof.catabot.first_order.board import State
from playproof.catabot.first_order.game import FirstOrderGame
from playproof.catabot.first_order.hints import graded
from playproof.catabot.first_order.moves import Move
from playproof.catabot.first_order.opening import OpenFirstOrder
from playproof.catabot.first_order.proof import Refutation
from playproof.catabot.first_order.screen import FirstOrderScreen
from playproof.catabot.first_order.tstp import replay_tstp
from playproof.catabot.followed import Followed
from playproof.catabot.kernel.first_order.clause_form import ClauseForm
from playproof.catabot.kernel.first_order.clausification import check_clause_form
from playproof.catabot.kernel.first_order.refutations import REFUTATION
from playproof.catabot.kinds import GameKind, legend_of, refuse_cases
from playproof.catabot.protocols import AnyGame, AnyProblem, Proof
from playproof.catabot.records import Level, Solution, Split
from playproof.catabot.replaying import replay
from playproof.logic.display import textbook
from playproof.logic.problems import Problem
from playproof.play.history import Play
from playproof.proof.certificate import Certificate


class FirstOrder(GameKind[Problem, FirstOrderGame]):
    name = "first-order"
    exports = ("tstp", "latex")
    certificate = REFUTATION

    def accepts(self, problem: AnyProblem) -> bool:
        return isinstance(problem, Problem)

    def game_of(self, problem: Problem) -> FirstOrderGame:
        return clausify.game_of(problem)

    def build(self, setup: Field) -> FirstOrderGame:
        return FirstOrderGame.from_setup(setup)

    def is_same(self, game: FirstOrderGame, other: AnyGame) -> bool:
        return isinstance(other, FirstOrderGame) and game.board.givens == other.board.givens

    def has_same_problem(self, game: FirstOrderGame, other: AnyGame) -> bool:
        if not isinstance(other, FirstOrderGame) or other.aim is not None:
            return False
        return game.board.form.problem.statements == other.board.form.problem.statements

    def difficulty(self, level: Level) -> float:
        return cutting.difficulty(level)

    def game_for(self, proof: Proof, game: FirstOrderGame) -> FirstOrderGame:
        """A proof by E may need clauses that E made of the formulas in its own way."""
        if isinstance(proof, Refutation) and proof.form.givens != game.board.form.givens:
            return FirstOrderGame(proof.form)
        return game

    def by_hand(self, game: FirstOrderGame) -> FirstOrderGame:
        return FirstOrderGame(game.board.form, assisted=False, aim=game.aim)

    def player_view(self, game: FirstOrderGame, state: State) -> dict[str, Json]:
        """The axioms behind a swap are for the checker. They keep only their numbers."""
        view = game.view(state)
        view["catabots"] = [
            {**each, "blocks": [], "tanks": 0} if each["reserve"] else each
            for each in view["catabots"]
        ]
        return view

    def formulas(self, game: FirstOrderGame, state: State) -> list[str]:
        return [
            " ∨ ".join(textbook(literal.formula) for literal in clause) or "⊥"
            for clause, _ in state.catabots
        ]

    def legend(self, game: FirstOrderGame) -> list[dict[str, Json]]:
        blocks, bricks = enumerate(game.board.looks), enumerate(game.board.tray)
        return [*legend_of("block", blocks), *legend_of("brick", bricks)]

    def screen(self, play: Play[Any]) -> FirstOrderScreen:
        return FirstOrderScreen(play)

    def campaign(self) -> list[Level]:
        return campaign.levels()

    def solve(self, problem: Problem, effort: Effort) -> Solution:
        return player.solve(problem, effort)

    def finish(self, game: FirstOrderGame, state: State, seconds: float) -> list[str]:
        if game.aim is None:
            return player.finish(game, state, seconds=seconds)
        won = breeding.breed(game, state, game.wins)
        if won is None:
            raise LimitReached("a short search bred nothing that is small enough and new")
        return won.moves_to_win(len(state.catabots))

    def nudges(self, move: str, pieces: Sequence[int]) -> Sequence[str]:
        return graded(Move.parse(move))

    def split(
        self, problem: Problem, method: str, lemmas: Sequence[Sequence[int]], effort: Effort
    ) -> Split | Solution:
        refuse_cases(method, lemmas)
        return splitting.split(problem, effort)

    def split_proof(self, game: FirstOrderGame, moves: Sequence[str], effort: Effort) -> Split:
        return splitting.split_win(game, replay(game, moves), effort)

    def join(self, whole: Split, plays: Mapping[str, Sequence[str]]) -> tuple[Proof, Counter[str]]:
        return joining.join(whole, plays)

    def open(self, problem: Problem, seed: int) -> OpenFirstOrder:
        return splitting.open_problem(problem, seed)

    def reopen(self, game: FirstOrderGame, seed: int) -> OpenFirstOrder:
        return OpenFirstOrder(game, seed)

    def open_certificate(self, certificate: Certificate) -> tuple[FirstOrderGame, list[str]]:
        form = ClauseForm.from_json(certificate.problem, certificate.evidence)
        check_clause_form(form)
        return FirstOrderGame(form), certificate.evidence["moves"].texts()

    def read_proof(self, game: FirstOrderGame, source: Source, *, extend: bool = False) -> Followed:
        return replay_tstp(game, source, extend=extend)


KIND = FirstOrder()
