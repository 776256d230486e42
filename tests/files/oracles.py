"""Whether the claim of an accepted certificate is true, found without its evidence.

Each tries all small cases. For quantifiers that can refute a proof, though not confirm one.
"""

import re
from itertools import islice, product

from playproof import sweeper
from playproof.catabot.kernel.deduction.sequents import Sequent
from playproof.ceptre.kernel.exhaustion import reachable
from playproof.ceptre.kernel.position import Setting
from playproof.logic import formulas as f
from playproof.logic.problems import Problem
from playproof.logic.terms import Var
from tests.catabot.oracle import is_satisfiable


def truth(formula, world, scope):
    def value(term):
        return (
            scope[term.name]
            if isinstance(term, Var)
            else world[term.symbol, *map(value, term.args)]
        )

    if isinstance(formula, f.Truth):
        return formula.value
    if isinstance(formula, f.Atom):
        args = tuple(map(value, formula.args))
        return (
            args[0] == args[1] if formula.is_equation else bool(world[(formula.predicate,), *args])
        )
    if isinstance(formula, f.Not):
        return not truth(formula.body, world, scope)
    if isinstance(formula, f.Quantified):
        cases = [truth(formula.body, world, {**scope, formula.variable: n}) for n in (0, 1)]
        return all(cases) if isinstance(formula, f.ForAll) else any(cases)
    a, b = truth(formula.left, world, scope), truth(formula.right, world, scope)
    return {f.And: a and b, f.Or: a or b, f.Implies: b or not a, f.Iff: a == b}[type(formula)]


def has_model(formula, world):
    """Over two objects. Each value is chosen when it is first asked for."""
    try:
        return truth(formula, world, {})
    except KeyError as missing:
        return any(has_model(formula, {**world, missing.args[0]: n}) for n in (0, 1))


def follows(premises, conclusion):
    denial = f.chain(f.And, [*premises, f.Not(conclusion)])
    # Equations may need a model of one object, in which they are all true.
    return not has_model(denial, {}) and not has_model(_all_equal(denial), {})


def _all_equal(formula):
    if isinstance(formula, f.Atom):
        return f.TRUE if formula.is_equation else f.Atom(f"{formula.symbol}")
    return f.map_children(formula, _all_equal)


def clauses(certificate, claim):
    return is_satisfiable(certificate.problem.value["clauses"]) != ("unsatisfiable" in claim)


def sequent(certificate, claim):
    problem = Sequent.from_json(certificate.problem)
    classically = follows([formula for _, formula in problem.premises], problem.conclusion)
    if "without the classical rule, by a countermodel" in claim:
        return not problem.classical
    return classically != ("does not follow" in claim)


def statements(certificate, claim):
    problem = Problem.from_json(certificate.problem)
    entailed = follows([each.formula for each in problem.premises], problem.conjecture or f.FALSE)
    if "by a refutation" in claim:
        return entailed
    return not entailed or certificate.evidence["size"].integer() > 2


def board(certificate, claim):
    puzzle = sweeper.parse(certificate.problem["text"].text())
    if "without a guess" in claim:
        return bool(sweeper.grade(puzzle).tiers)
    position = puzzle.position() if isinstance(puzzle, sweeper.Board) else puzzle
    grid, solutions = position.grid, list(position.solutions())
    if "has no solution" in claim:
        return not solutions
    found = re.findall(r"\((\d+),(\d+)\) is (not forced|safe|a mine)", claim)
    for row, column, what in found:
        colours = {solution[grid.tile((int(row), int(column)))] for solution in solutions}
        if not (len(colours) > 1 if what == "not forced" else colours <= {int(what == "a mine")}):
            return False
    return bool(found) or "no cell" in claim


def rules(certificate, claim):
    setting = Setting.restore(certificate.problem)
    positions = [position for position, _ in islice(reachable(setting, quiesce=True), 100)]
    named = [each for each in setting.invariants if f"matches `{each.pattern.text}`" in claim]
    reached = any(at.witness(each.pattern) for at, each in product(positions, named))
    if "ever reaches" in claim:
        return bool(named) and not reached
    recorded = sorted(certificate.evidence["state"].texts())
    states = (setting.program.signature.show_facts(at.facts) for at in positions)
    return recorded in states and (reached or not named)


ORACLES = {
    "catabot-refutation": clauses,
    "catabot-model": clauses,
    "catabot-deduction": sequent,
    "catabot-deduction-countermodel": sequent,
    "catabot-first-order-refutation": statements,
    "catabot-first-order-model": statements,
    "sweeper-deduction": board,
    "sweeper-ambiguity": board,
    "ceptre-run": rules,
    "ceptre-invariant": rules,
}
