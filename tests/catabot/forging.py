"""Random problems, valid certificates of every kind for them, and random changes to those."""

import copy
import json
import re

from playproof import catabot
from playproof.logic.formulas import (
    And,
    Atom,
    Exists,
    ForAll,
    Iff,
    Implies,
    Not,
    Or,
    Truth,
)
from playproof.logic.problems import Problem, Statement
from playproof.logic.terms import App, Var

BINARY, QUANTIFIERS = (And, Or, Implies, Iff), (ForAll, Exists)
KINDS = (
    "catabot-refutation",
    "catabot-model",
    "catabot-first-order-refutation",
    "catabot-first-order-model",
    "catabot-deduction",
    "catabot-deduction-countermodel",
)


def random_clauses(random):
    literals = [sign * atom for atom in range(1, 6) for sign in (1, -1)]
    count = random.randint(4, 20)
    return [random.choices(literals, k=random.randint(1, 3)) for _ in range(count)]


def random_term(random, bound, depth=1):
    if depth and random.random() < 0.2:
        name, arity = random.choice([("f", 1), ("f", 1), ("g", 2)])
        return App(name, tuple(random_term(random, bound, depth - 1) for _ in range(arity)))
    return random.choice([App("a"), App("b"), *map(Var, bound * 3)])


def random_formula(random, depth, bound=(), *, terms=True):
    """A closed formula. Without `terms` it is propositional."""
    kinds = [Not, *BINARY, *(QUANTIFIERS * 2 if terms else ())]
    kind = random.choice(kinds) if depth and random.random() < 0.85 else Atom
    if kind in QUANTIFIERS:
        name = random.choice("xyz")
        return kind(name, random_formula(random, depth - 1, (*bound, name)))
    if kind is not Atom:
        count = 1 if kind is Not else 2
        return kind(*(random_formula(random, depth - 1, bound, terms=terms) for _ in range(count)))
    if random.random() < 0.05:
        return Truth(random.random() < 0.5)
    symbols = [("p", 1), ("p", 1), ("q", 1), ("r", 2), ("=", 2), ("s", 0)]
    name, arity = random.choice(symbols if terms else [("s", 0), ("t", 0), ("u", 0)])
    return Atom(name, tuple(random_term(random, bound) for _ in range(arity)))


def random_problem(random, *, terms=True):
    """Half of them have a conjecture that is built from a premise, and so is often true."""
    premises = [random_formula(random, 3, terms=terms) for _ in range(random.randint(1, 3))]
    goal = random_formula(random, 2, terms=terms)
    if random.random() < 0.5:
        goal = random.choice(BINARY)(goal, random.choice([premises[0], Not(Not(premises[0]))]))
    statements = [Statement(f"a{n}", "axiom", premise) for n, premise in enumerate(premises)]
    return Problem("random", (*statements, Statement("goal", "conjecture", goal)))


def problem_for(kind, random):
    if kind in KINDS[:2]:
        return catabot.Cnf.of(random_clauses(random))
    problem = random_problem(random, terms=random.random() < 0.7)
    if kind in KINDS[2:4]:
        return problem
    return catabot.as_sequent(problem, classical=random.random() < 0.6)


def valid_certificate(kind, random):
    """As JSON. Proofs of under two steps are passed over, as there is little in them to change."""
    while True:
        solution = catabot.solve(problem_for(kind, random), seconds=0.3, prover="builtin")
        certificate = solution.certificate()
        if certificate and certificate.kind == kind and solution.steps not in (0, 1):
            return json.loads(certificate.dumps())


def _places(value):
    keys = list(value) if isinstance(value, dict) else range(len(value))
    for key in keys:
        yield value, key
        if isinstance(value[key], dict | list):
            yield from _places(value[key])


def altered(document, random):
    """A copy with one to three changes in its problem or its evidence."""
    parts = copy.deepcopy([document["problem"], document["evidence"]])
    for _ in range(random.choice((1, 1, 1, 2, 3))):
        places = [place for part in parts for place in _places(part)]
        holder, key = random.choice(places)
        old = holder[key]
        alike = [each[at] for each, at in places if type(each[at]) is type(old)]
        if isinstance(old, str) and random.random() < 0.3:
            _rename(places, old, random.choice(alike))
        elif isinstance(holder, list) and random.random() < 0.25:
            holder[key : key + 1] = random.choice([[], [old, copy.deepcopy(old)]])
        else:
            holder[key] = _changed(old, alike, random)
    return {**document, "problem": parts[0], "evidence": parts[1]}


def _rename(places, old, new):
    """Everywhere, which is how a symbol that must be new comes to be an old one."""
    for holder, key in places:
        if holder[key] == old:
            holder[key] = new


def _changed(old, alike, random):
    if isinstance(old, bool):
        return not old
    if isinstance(old, int):
        return random.choice([old + 1, old - 1, -old, random.choice(alike)])
    if isinstance(old, str) and (numbers := list(re.finditer(r"[0-9]+", old))):
        number = random.choice(numbers)
        return (
            old[: number.start()] + str(random.randint(0, int(number[0]) + 1)) + old[number.end() :]
        )
    return copy.deepcopy(random.choice(alike))
