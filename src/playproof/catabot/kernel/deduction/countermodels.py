"""The checker of Kripke models with one object, which show that a sequent has no proof.

A model of one world is a classical one. More worlds show only that `reductio` is needed.
"""

from collections.abc import Sequence
from typing import NamedTuple

from playproof.base.errors import InvalidCertificate
from playproof.base.stored import Field, Json
from playproof.base.words import counted
from playproof.catabot.kernel.claims import quoted
from playproof.catabot.kernel.deduction.sequents import Sequent, stated
from playproof.logic.formulas import And, Atom, Formula, Implies, Or, Quantified
from playproof.logic.terms import Symbol
from playproof.proof.certificate import Certificate

COUNTERMODEL = "catabot-deduction-countermodel"


class World(NamedTuple):
    true: frozenset[Symbol]
    later: frozenset[int]  #: the worlds that it sees, itself among them

    def to_json(self) -> Json:
        return {"true": [list(symbol) for symbol in sorted(self.true)], "later": sorted(self.later)}


def where_true(formula: Formula, worlds: Sequence[World]) -> set[int]:
    match formula:
        case Atom():
            return {
                n for n, w in enumerate(worlds) if formula.is_equation or formula.symbol in w.true
            }
        case And(left, right):
            return where_true(left, worlds) & where_true(right, worlds)
        case Or(left, right):
            return where_true(left, worlds) | where_true(right, worlds)
        case Implies(left, right):
            broken = where_true(left, worlds) - where_true(right, worlds)
            return {n for n, world in enumerate(worlds) if broken.isdisjoint(world.later)}
        case Quantified(_, inner):
            return where_true(inner, worlds)
    return set()


def _world(field: Field) -> World:
    pairs = [item.items(2) for item in field["true"].items()]
    true = frozenset(Symbol(name.text(), arity.integer()) for name, arity in pairs)
    return World(true, frozenset(field["later"].integers()))


def _check_frame(worlds: Sequence[World]) -> None:
    for number, world in enumerate(worlds):
        if number not in world.later or not all(0 <= n < len(worlds) for n in world.later):
            raise InvalidCertificate(f"world {number} must see itself, and only worlds that exist")
        for other in world.later:
            if not (world.true <= worlds[other].true and worlds[other].later <= world.later):
                raise InvalidCertificate(f"world {other} does not extend world {number}")


def check(certificate: Certificate) -> str:
    """The claim that the evidence supports. Raises InvalidCertificate if there is none."""
    problem = Sequent.from_json(certificate.problem)
    worlds = [_world(item) for item in certificate.evidence["worlds"].items()]
    if not worlds or (problem.classical and len(worlds) > 1):
        raise InvalidCertificate(f"{len(worlds)} worlds are no countermodel in this logic")
    _check_frame(worlds)
    *premises, conclusion = problem.bodies()
    for (name, _), formula in zip(problem.premises, premises, strict=True):
        if 0 not in where_true(formula, worlds):
            raise InvalidCertificate(f"the premise {quoted(name)} fails in world 0")
    if 0 in where_true(conclusion, worlds):
        raise InvalidCertificate("the conclusion holds in world 0")
    logic = "" if len(worlds) == 1 else " without the classical rule"
    model = f"a countermodel of {counted(len(worlds), 'world')}"
    return f"{stated(problem, 'does not follow')}{logic}, by {model}"
