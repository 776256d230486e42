"""Minesweeper and its colour variants: solve, explain, grade, generate, draw and play."""

from typing import TYPE_CHECKING

from playproof.logic.exports import lazy_exports

if TYPE_CHECKING:
    from playproof.sweeper.circuits import Reduction, compile_circuit
    from playproof.sweeper.deductions import Ambiguity, Deductions, ambiguity, analyse, clash, solve
    from playproof.sweeper.drawing.svg import to_sheet, to_svg
    from playproof.sweeper.drawing.text import to_text
    from playproof.sweeper.explain import Explanation
    from playproof.sweeper.game import State, Sweeper
    from playproof.sweeper.generator.settings import generate
    from playproof.sweeper.grading import Grade, grade
    from playproof.sweeper.hints import Hint, counter_board, hint
    from playproof.sweeper.kernel.board import Board, Position
    from playproof.sweeper.kernel.clue import Clue, CountRule, Rule
    from playproof.sweeper.kernel.formats import dumps, parse, read
    from playproof.sweeper.kernel.grid import Grid
    from playproof.sweeper.kernel.rules import extra_rules, register_rule
    from playproof.sweeper.odds import probabilities
    from playproof.sweeper.tiers import TIERS
    from playproof.sweeper.view import view_of

__all__ = [
    "TIERS",
    "Ambiguity",
    "Board",
    "Clue",
    "CountRule",
    "Deductions",
    "Explanation",
    "Grade",
    "Grid",
    "Hint",
    "Position",
    "Reduction",
    "Rule",
    "State",
    "Sweeper",
    "ambiguity",
    "analyse",
    "clash",
    "compile_circuit",
    "counter_board",
    "dumps",
    "extra_rules",
    "generate",
    "grade",
    "hint",
    "parse",
    "probabilities",
    "read",
    "register_rule",
    "solve",
    "to_sheet",
    "to_svg",
    "to_text",
    "view_of",
]

__getattr__ = lazy_exports(
    __name__,
    {
        "Reduction": "circuits",
        "compile_circuit": "circuits",
        "Ambiguity": "deductions",
        "Deductions": "deductions",
        "ambiguity": "deductions",
        "analyse": "deductions",
        "clash": "deductions",
        "solve": "deductions",
        "to_sheet": "drawing.svg",
        "to_svg": "drawing.svg",
        "to_text": "drawing.text",
        "Explanation": "explain",
        "State": "game",
        "Sweeper": "game",
        "generate": "generator.settings",
        "Grade": "grading",
        "grade": "grading",
        "Hint": "hints",
        "counter_board": "hints",
        "hint": "hints",
        "Board": "kernel.board",
        "Position": "kernel.board",
        "Clue": "kernel.clue",
        "CountRule": "kernel.clue",
        "Rule": "kernel.clue",
        "dumps": "kernel.formats",
        "parse": "kernel.formats",
        "read": "kernel.formats",
        "Grid": "kernel.grid",
        "extra_rules": "kernel.rules",
        "register_rule": "kernel.rules",
        "probabilities": "odds",
        "TIERS": "tiers",
        "view_of": "view",
    },
)
