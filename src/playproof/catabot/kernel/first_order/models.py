"""The checker of finite models."""

from collections.abc import Mapping
from typing import NamedTuple, Self

from playproof.base.errors import InvalidCertificate, LimitReached
from playproof.base.stored import Field, Json
from playproof.base.words import counted
from playproof.catabot.kernel.claims import quoted
from playproof.catabot.kernel.first_order.claims import stated
from playproof.logic.formulas import (
    And,
    Atom,
    ForAll,
    Formula,
    Iff,
    Implies,
    Not,
    Or,
    Quantified,
    Truth,
)
from playproof.logic.problems import Problem
from playproof.logic.terms import Term, Var
from playproof.proof.certificate import Certificate

MODEL = "catabot-first-order-model"
MAX_CASES = 5_000_000

Point = tuple[str, tuple[int, ...]]  # a symbol and the elements that it is applied to


class Model(NamedTuple):
    """The elements are 0 to `size` - 1. What is not listed is 0, or false."""

    size: int
    values: Mapping[Point, int]
    facts: frozenset[Point]

    def to_json(self) -> Json:
        return {
            "size": self.size,
            "values": [[name, list(args), v] for (name, args), v in sorted(self.values.items())],
            "facts": [[name, list(args)] for name, args in sorted(self.facts)],
        }

    @classmethod
    def from_json(cls, field: Field) -> Self:
        size, values = field["size"].integer(), {}
        if size < 1:
            raise field["size"].error("must be at least 1")
        for name, args, value in (item.items(3) for item in field["values"].items()):
            if not 0 <= value.integer() < size:
                raise value.error(f"must be an element, from 0 to {size - 1}")
            values[name.text(), tuple(args.integers())] = value.integer()
        pairs = (item.items(2) for item in field["facts"].items())
        return cls(size, values, frozenset((n.text(), tuple(a.integers())) for n, a in pairs))


def check(certificate: Certificate) -> str:
    """The claim that the evidence supports. Raises InvalidCertificate if there is none."""
    problem, model = Problem.from_json(certificate.problem), Model.from_json(certificate.evidence)
    if fault := objection(model, problem):
        raise InvalidCertificate(fault)
    claim = stated(problem, "do not entail", "satisfiable")
    return f"{claim}, by a model of {counted(model.size, 'element')}"


def objection(model: Model, problem: Problem, *, cases: int = MAX_CASES) -> str:
    """Why the model does not make the premises true and the conjecture false, or nothing."""
    evaluator = _Evaluator(model, cases)
    for statement in problem.premises:
        if not evaluator.holds(statement.formula, {}):
            return f"{quoted(statement.name)} is false in the model"
    if (conjecture := problem.conjecture) and evaluator.holds(conjecture, {}):
        return "the conjecture is true in the model"
    return ""


class _Evaluator:
    def __init__(self, model: Model, cases: int) -> None:
        self._model = model
        self._limit = self._left = cases

    def _value(self, term: Term, scope: Mapping[str, int]) -> int:
        if isinstance(term, Var):
            return scope[term.name]
        args = tuple([self._value(arg, scope) for arg in term.args])
        return self._model.values.get((term.symbol, args), 0)

    def holds(self, formula: Formula, scope: Mapping[str, int]) -> bool:
        match formula:
            case Atom(predicate, terms):
                args = tuple([self._value(term, scope) for term in terms])
                equation = formula.is_equation
                return args[0] == args[1] if equation else (predicate, args) in self._model.facts
            case Truth(value):
                return value
            case Not(body):
                return not self.holds(body, scope)
            case And(left, right):
                return self.holds(left, scope) and self.holds(right, scope)
            case Or(left, right):
                return self.holds(left, scope) or self.holds(right, scope)
            case Implies(left, right):
                return not self.holds(left, scope) or self.holds(right, scope)
            case Iff(left, right):
                return self.holds(left, scope) == self.holds(right, scope)
        assert isinstance(formula, Quantified)
        universal = isinstance(formula, ForAll)
        for element in range(self._model.size):
            self._left -= 1
            if self._left < 0:
                raise LimitReached(f"checking the model takes more than {self._limit:,} cases")
            if self.holds(formula.body, {**scope, formula.variable: element}) != universal:
                return not universal
        return universal
