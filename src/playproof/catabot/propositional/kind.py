"""The propositional game's row in the table of games."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from playproof.base.errors import PlayproofError
from playproof.base.source import Source
from playproof.base.stored import Field, Json
from playproof.catabot.effort import Effort
from playproof.catabot.first_order import clausify
from playproof.catabot.first_order.kind import KIND as FIRST_ORDER
from playproof.catabot.first_order.tstp import replay_tstp
from playproof.catabot.followed import Followed
from playproof.catabot.kernel.propositional import REFUTATION
from playproof.catabot.kinds import GameKind, legend_of
from playproof.catabot.pools import MACHINE
from playproof.catabot.propositional import formulas, player, reading, splitting
from playproof.catabot.propositional.cutting import atoms_of
from playproof.catabot.propositional.game import PropositionalGame, Room
from playproof.catabot.propositional.opening import OpenPropositional
from playproof.catabot.propositional.proof import read_refutation
from playproof.catabot.propositional.screen import PropositionalScreen
from playproof.catabot.protocols import AnyGame, AnyProblem, Proof
from playproof.catabot.records import Level, Solution, Split, as_field
from playproof.catabot.replaying import replay
from playproof.logic.cnf import Cnf
from playproof.logic.problems import Problem
from playproof.logic.terms import Symbol
from playproof.play.history import Play
from playproof.proof.certificate import Certificate
from playproof.proof.resolution import Clause
from playproof.solvers.drafts import in_order


class Propositional(GameKind[Cnf | Problem, PropositionalGame]):
    name = "propositional"
    exports = ("lrat", "dimacs", "tstp", "latex")
    certificate = REFUTATION
    quick = True

    def accepts(self, problem: AnyProblem) -> bool:
        if isinstance(problem, Problem):
            return formulas.is_propositional(problem)
        return isinstance(problem, Cnf)

    def game_of(self, problem: Cnf | Problem) -> PropositionalGame:
        if isinstance(problem, Problem):
            return formulas.FormulaGame(clausify.game_of(problem))
        return PropositionalGame(problem)

    def build(self, setup: Field) -> PropositionalGame:
        return formulas.from_setup(setup)

    def is_same(self, game: PropositionalGame, other: AnyGame) -> bool:
        return isinstance(other, PropositionalGame) and game.start() == other.start()

    def formulas(self, game: PropositionalGame, state: Room) -> list[str]:
        def shown(literal: int) -> str:
            name = game.problem.names.get(abs(literal), f"p{abs(literal)}")
            return name if literal > 0 else f"¬{name}"

        return [" ∨ ".join(map(shown, in_order(clause))) or "⊥" for clause in state.catabots]

    def legend(self, game: PropositionalGame) -> list[dict[str, Json]]:
        atoms, names = atoms_of(game.start().catabots), game.problem.names
        return legend_of("block", ((n, Symbol(names.get(n, f"p{n}"), 0)) for n in atoms))

    def screen(self, play: Play[Any]) -> PropositionalScreen:
        return PropositionalScreen(play)

    def solve(self, problem: Cnf | Problem, effort: Effort) -> Solution:
        with effort.budget:
            game = self.game_of(problem)
        return player.solve(game, effort)

    def solve_game(self, game: PropositionalGame, effort: Effort) -> Solution:
        return player.solve(game, effort)

    def finish(self, game: PropositionalGame, state: Room, seconds: float) -> list[str]:
        return player.finish(state, seconds)

    def nudges(self, move: str, pieces: Sequence[int]) -> Sequence[str]:
        return f"Look at catabot {pieces[0]}.", f"Mate it with catabot {pieces[1]}.", ""

    def split(
        self, problem: Cnf | Problem, method: str, lemmas: Sequence[Sequence[int]], effort: Effort
    ) -> Split | Solution:
        with effort.budget:
            game, owners = _with_lemmas(problem, lemmas)
        return splitting.split(game, method, owners, effort)

    def split_proof(self, game: PropositionalGame, moves: Sequence[str], effort: Effort) -> Split:
        return splitting.split_proof(game, game.proof(replay(game, moves)).steps, effort)

    def open(self, problem: Cnf | Problem, seed: int) -> OpenPropositional:
        game, lemmas = _with_lemmas(problem, ())
        work = OpenPropositional(game, seed)
        for lemma in lemmas:
            work.add_proposal(lemma, MACHINE)
        return work

    def reopen(self, game: PropositionalGame, seed: int) -> OpenPropositional:
        return OpenPropositional(game, seed)

    def join(self, whole: Split, plays: Mapping[str, Sequence[str]]) -> tuple[Proof, Counter[str]]:
        return splitting.join(whole, plays)

    def level_file(self, level: Level) -> tuple[str, str]:
        return f"{level.name}.cnf", Cnf.from_json(as_field(level.setup, "setup")).to_dimacs()

    def holds_play(self, certificate: Certificate) -> bool:
        return certificate.kind == REFUTATION or formulas.is_refuted_by(certificate)

    def open_certificate(self, certificate: Certificate) -> tuple[PropositionalGame, list[str]]:
        if certificate.kind != REFUTATION:
            origin, moves = FIRST_ORDER.open_certificate(certificate)
            game = formulas.FormulaGame(origin)
            return game, game.moves_of(moves)
        refutation = read_refutation(certificate)
        return PropositionalGame(refutation.problem), refutation.moves()

    def read_proof(
        self, game: PropositionalGame, source: Source, *, extend: bool = False
    ) -> Followed:
        if not (isinstance(game, formulas.FormulaGame) and reading.is_tstp(source)):
            return reading.replay_proof(game, source)
        followed = replay_tstp(game.origin, source, extend=extend)
        if followed.game is not game.origin:  # the other prover has defined atoms of its own
            return followed
        return followed._replace(game=game, moves=game.moves_of(followed.moves))


def _with_lemmas(
    problem: Cnf | Problem, lemmas: Sequence[Sequence[int]]
) -> tuple[PropositionalGame, list[Clause]]:
    if isinstance(problem, Cnf):
        return PropositionalGame(problem), list(map(frozenset, Cnf.of(lemmas).clauses))
    if lemmas:
        raise PlayproofError("lemmas given as clauses are for DIMACS; write `lemma:` in the file")
    return formulas.with_lemmas(problem)


KIND = Propositional()
