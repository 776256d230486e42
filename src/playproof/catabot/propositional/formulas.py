"""A problem of formulas without variables or equations, played as the propositional game.

Each ground atom is a kind of block. The clauses are those of the first-order game, in the same
order, so a mating here is a mating there, and the certificate is about the problem as written.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property

from playproof.base.budget import Budget
from playproof.base.errors import LimitReached, PlayproofError
from playproof.base.stored import Field, Json
from playproof.catabot import counterexamples
from playproof.catabot.first_order import clausify
from playproof.catabot.first_order.board import State
from playproof.catabot.first_order.game import FirstOrderGame
from playproof.catabot.first_order.ground import Atoms, as_move
from playproof.catabot.first_order.moves import Move
from playproof.catabot.first_order.proof import Refutation
from playproof.catabot.kernel.first_order.models import MODEL, Model
from playproof.catabot.kernel.first_order.refutations import REFUTATION
from playproof.catabot.propositional.game import PropositionalGame, Room
from playproof.catabot.propositional.proof import ResolutionProof, mating
from playproof.catabot.records import Solution
from playproof.catabot.replaying import replay
from playproof.logic.cnf import Cnf
from playproof.logic.formulas import Atom, Quantified, atoms, subformulas
from playproof.logic.problems import Problem
from playproof.logic.terms import App, subterms
from playproof.proof.certificate import Certificate
from playproof.proof.graph import Graph
from playproof.proof.resolution import Clause, Resolution
from playproof.solvers.refutation import find_model

_SECONDS_ON_A_LEMMA = 2.0


def is_propositional(problem: Problem) -> bool:
    """Whether neither the problem nor its lemmas have a quantifier or an equation."""
    return not any(
        isinstance(part, Quantified) or (isinstance(part, Atom) and part.is_equation)
        for statement in (*problem.statements, *problem.lemmas)
        for part in subformulas(statement.formula)
    )


def is_refuted_by(certificate: Certificate) -> bool:
    """Whether this is a first-order refutation that is also a propositional one."""
    if certificate.kind != REFUTATION or not is_propositional(
        Problem.from_json(certificate.problem)
    ):
        return False
    moves = map(Move.parse, certificate.evidence["moves"].texts())
    return all(move.verb == "mate" and len(set(move.parents)) == 2 for move in moves)


def from_setup(setup: Field) -> PropositionalGame:
    """The propositional game, of clauses or of formulas, whose `setup()` this is."""
    origin = setup.get("origin")
    if origin is None:
        return PropositionalGame(Cnf.from_json(setup))
    game = FirstOrderGame.from_setup(origin)
    if not is_propositional(game.board.form.problem):
        raise origin.error("must have no variables and no equations")
    return FormulaGame(game)


def with_lemmas(problem: Problem) -> tuple["FormulaGame", list[Clause]]:
    """The game, and the clauses of the problem's lemmas. Raises PlayproofError if one is false."""
    origin, lemmas = clausify.with_lemmas(problem)
    game = FormulaGame(origin)
    clauses = [game.atoms.numbers(clause) for _, clause in lemmas]
    for (name, _), clause in zip(lemmas, clauses, strict=True):
        denial = [[-literal] for literal in clause]
        with suppress(LimitReached):
            if find_model([*game.premises(), *denial], Budget(_SECONDS_ON_A_LEMMA)) is not None:
                raise PlayproofError(f"the lemma `{name}` does not follow from the premises")
    return game, list(map(frozenset, clauses))


class FormulaGame(PropositionalGame):
    """`origin` is the same problem as a first-order game, whose moves are understood here too."""

    def __init__(self, origin: FirstOrderGame) -> None:
        self.origin = origin
        self.atoms = Atoms()
        clauses = tuple(tuple(self.atoms.numbers(clause)) for clause in origin.board.givens)
        super().__init__(Cnf(clauses, {n: str(atom) for atom, n in self.atoms.known.items()}))

    def setup(self) -> Json:
        return {**self.problem.to_json(), "origin": self.origin.setup()}

    def premises(self) -> list[tuple[int, ...]]:
        """The clauses that do not come from the conjecture."""
        pairs = zip(self.problem.clauses, self.origin.board.form.givens, strict=True)
        return [clause for clause, given in pairs if not given.goal]

    def apply(self, state: Room, move: str) -> Room:
        if move.startswith("mate ") and len(move.split()) in (3, 5):
            after = self.origin.apply(self.in_origin(state.matings), move)
            move = self._mating(after, len(state.catabots))
        return super().apply(state, move)

    def moves_of(self, moves: Sequence[str]) -> list[str]:
        """A play of the first-order game, as one of this game."""
        state = replay(self.origin, moves)
        made = range(len(self.problem.clauses), len(state.catabots))
        return [self._mating(state, child) for child in made]

    def _mating(self, state: State, child: int) -> str:
        move = state.catabots[child].move
        assert move is not None
        pivot = self.atoms.numbers(state.parents(move)[0])[move.details[0]]
        return mating(Resolution(move.parents[0], move.parents[1], pivot))

    def in_origin(self, steps: Iterable[Resolution]) -> State:
        """The state of the first-order game after these matings."""
        state = self.origin.start()
        for step in steps:
            state = self.origin.make(state, as_move(step, state, self.atoms))
        return state

    def proof_from(self, steps: Iterable[Resolution]) -> "FormulaProof":
        return FormulaProof(self, steps)

    def satisfied_by(self, model: list[int]) -> Solution:
        """The model's objects are the problem's ground terms."""
        problem, literals = self.origin.board.form.problem, set(model)
        own = dict.fromkeys(atom for each in problem.statements for atom in atoms(each.formula))
        true = {atom: self.atoms.known.get(atom) in literals for atom in own}
        terms = dict.fromkeys(subterms(arg for atom in own for arg in atom.args))
        objects = {term: number for number, term in enumerate(terms)}
        values = {
            (term.symbol, tuple(objects[arg] for arg in term.args)): number
            for term, number in objects.items()
            if isinstance(term, App)
        }
        facts = frozenset(
            (atom.predicate, tuple(objects[arg] for arg in atom.args)) for atom in own if true[atom]
        )
        found = Model(max(1, len(objects)), values, facts).to_json()
        return Solution(
            "satisfiable",
            model=found,
            evidence=Certificate.make(MODEL, problem.to_json(), found),
            counterexample=counterexamples.of_truth_values({str(a): true[a] for a in own}),
        )


class FormulaProof(ResolutionProof):
    """A refutation that is written out, but for LRAT, from the problem's own formulas on."""

    def __init__(self, game: FormulaGame, steps: Iterable[Resolution]) -> None:
        super().__init__(game.problem, steps)
        self._game = game

    @cached_property
    def _in_full(self) -> Refutation:
        return self._game.origin.proof(self._game.in_origin(self.steps))

    def certificate(self) -> Certificate:
        return self._in_full.certificate()

    def text(self) -> str:
        return self._in_full.text()

    def graph(self) -> Graph:
        return self._in_full.graph()

    def export(self, format: str) -> str:
        if format in ("tstp", "latex"):
            return self._in_full.export(format)
        return super().export(format)
