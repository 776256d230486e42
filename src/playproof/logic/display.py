"""A problem as it was read, in one notation, with every argument list and scope in brackets."""

from playproof.logic.formulas import (
    And,
    Atom,
    Binary,
    ForAll,
    Formula,
    Iff,
    Implies,
    Not,
    Or,
    Quantified,
    Truth,
    operands,
)
from playproof.logic.problems import Problem
from playproof.logic.terms import INFIX_SIGNS

_SIGNS: dict[type[Binary], str] = {And: "∧", Or: "∨", Implies: "→", Iff: "↔"}
_ONE_LINE = 90


def how_read(problem: object) -> str:
    """How the text of `problem` was understood: its premises, `⊢` and its conclusion.

    This is empty for a problem from TPTP, DIMACS or JSON, which can be read in only one way.
    """
    if not isinstance(problem, Problem) or not problem.notation:
        return ""
    premises = [textbook(each.formula) for each in problem.premises]
    goal = "⊢ " + ("⊥" if problem.conjecture is None else textbook(problem.conjecture))
    line = f"{', '.join(premises)} {goal}".lstrip()
    return line if len(line) <= _ONE_LINE else "\n".join([*premises, goal])


def textbook(formula: Formula) -> str:
    """A formula in Unicode signs. It reads back the same, but for the grouping of `∧` and `∨`."""
    match formula:
        case Truth(value):
            return "⊤" if value else "⊥"
        case Not(Atom(_, args) as body) if body.is_equation:
            return f"{args[0]} ≠ {args[1]}"
        case Not(body):
            return "¬" + _governed(body)
        case Quantified(variable, body):
            return f"{'∀' if isinstance(formula, ForAll) else '∃'}{variable} {_governed(body)}"
        case Binary(left, right):
            kind = type(formula)
            parts = operands(kind, formula) if kind is And or kind is Or else [left, right]
            return f" {_SIGNS[kind]} ".join(
                f"({textbook(part)})" if isinstance(part, Binary) else textbook(part)
                for part in parts
            )
    return str(formula)


def _governed(body: Formula) -> str:
    atom = body.body if isinstance(body, Not) else body
    infix = isinstance(atom, Atom) and atom.predicate in INFIX_SIGNS
    return f"({textbook(body)})" if infix or isinstance(body, Binary) else textbook(body)
