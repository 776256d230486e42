"""Herbrand's method: fill every tank with the problem's own ground terms, and ask a SAT solver.

It finds only the refutations that need no other term, but on problems that are propositional at
heart it is far quicker than saturation.
"""

from itertools import product

from playproof.base.budget import Budget
from playproof.base.errors import LimitReached
from playproof.catabot.first_order.board import Board
from playproof.catabot.first_order.lifting import Copy, Lifter
from playproof.catabot.kernel.first_order.inferences import variables_of
from playproof.logic.clauses import Literal, arguments
from playproof.logic.terms import App, Term, subterms, variables
from playproof.solvers.refutation import decide

_MOST_SYMBOLS = 600_000
_SHARE_WITH_FUNCTIONS = 0.15  # of that room, since a refutation then mostly needs other terms
_SYMBOLS_A_SECOND = 200_000  # roughly, that can be written out
_STEPS_A_SECOND = 4000  # roughly, that can be turned into moves


def refute_ground(lifter: Lifter, budget: Budget) -> bool:
    """Whether the lifter was led to a win."""
    board, room = lifter.game.board, min(_MOST_SYMBOLS, _SYMBOLS_A_SECOND * budget.seconds)
    if any(symbol.arity for symbol in board.tray):
        room *= _SHARE_WITH_FUNCTIONS
    copies = _instances(board, room)
    atoms: dict[Literal, int] = {}

    def numbered(literal: Literal) -> int:
        atom = atoms.setdefault(literal._replace(positive=True), len(atoms) + 1)
        return atom if literal.positive else -atom

    try:
        steps = decide([set(map(numbered, copy.blocks)) for copy in copies], budget).steps
    except LimitReached:
        return False
    if len(steps) > _STEPS_A_SECOND * budget.seconds:
        return False
    literals = list(atoms)
    for left, right, pivot in steps:
        literal = literals[abs(pivot) - 1]._replace(positive=pivot > 0)
        copies.append(lifter.resolve(copies[left], copies[right], literal))
    return lifter.state.winner is not None


def _instances(board: Board, room: float) -> list[Copy]:
    """The instances of as many catabots as there is room for, those with the fewest first."""
    inside = dict.fromkeys(subterms(arguments(each for c in board.givens for each in c)))
    constants: list[Term] = [App(name) for name, arity in board.tray if not arity]
    terms = list(dict.fromkeys([*constants, *(term for term in inside if not variables([term]))]))
    copies: list[Copy] = []
    for number, clause in sorted(
        enumerate(board.clauses), key=lambda pair: len(variables_of(pair[1]))
    ):
        names = variables_of(clause)
        size = len(clause) + len(list(subterms(arguments(clause))))
        room -= min(size * len(terms) ** len(names), _MOST_SYMBOLS + 1)
        if room < 0:
            break
        fillings = (
            dict(zip(names, each, strict=True)) for each in product(terms, repeat=len(names))
        )
        copies += map(Copy(number, clause).under, fillings)
    return copies
