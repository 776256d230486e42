"""Gentzen's rules in Fitch form. Each raises Refusal where it does not apply.

Lines are numbered from 0, premises first. A subproof has the number of the line that opens it.
Two invariants make the rules sound:

1. A line follows from the premises and the assumptions of the subproofs around it.
2. A line holds a subproof's eigenvariable only if it stands inside that subproof.
"""

from collections.abc import Callable, Iterable, Sequence
from enum import Enum
from itertools import count
from typing import NamedTuple, Self, TypeVar

from playproof.catabot.kernel.deduction.sequents import MAX_DEPTH, MAX_SIZE, expanded, too_large
from playproof.catabot.kernel.deduction.steps import Inference, eigenvariable, terms_in
from playproof.catabot.kernel.refusals import Refusal
from playproof.logic import formulas
from playproof.logic.formulas import FALSE, And, Atom, Exists, ForAll, Formula, Implies, Or
from playproof.logic.terms import App, Term, Var, fresh_names, variables

F = TypeVar("F", bound=Formula)
Scope = tuple[int, ...]  # the subproofs around a line, outermost first

OPENERS = ("assumption", "arbitrary", "witness")
CLOSERS = ("implies_intro", "reductio", "forall_intro", "exists_elim", "or_elim")


class Fault(Enum):
    MALFORMED = "the rule `{}` does not take these arguments"
    NO_LINE = "there is no line {}"
    NO_FORMULA = "line {} asserts nothing"
    OTHER_KIND = "line {} is not of the kind `{.__name__}` that the rule needs"
    NO_SUBPROOF = "line {} is not the start of a subproof by one of {}"
    APART = "it cites lines of different subproofs"
    OUT_OF_SCOPE = "line {} is not available in subproof {}"
    BAD_FORMULA = "its formula is too large, or holds `~`, `<->` or `true`"
    FREE_VARIABLE = "it has a free variable"
    TOO_LARGE = "a formula may have {} parts, nested {} deep, at most"
    NOT_ANTECEDENT = "the antecedent of line {} is not line {}"
    NOT_FALSE = "line {} is not `false`"
    NOT_NEGATION = "the assumption {} is not a negation"
    NOT_CLASSICAL = "`reductio` is not a rule of intuitionistic logic"
    ESCAPES = "line {} holds the eigenvariable"
    NOT_DISJUNCTS = "the assumptions are not the disjuncts of line {}"
    CASES_DIFFER = "lines {} and {} differ"
    NO_OCCURRENCE = "there is no occurrence {} of the term, as the line has {}"


class Line(NamedTuple):
    """A formula in its place. It has no `step` while it is only a goal."""

    formula: Formula
    key: Formula  # equal for formulas that differ only in the names of bound variables
    scope: Scope
    step: Inference | None

    @classmethod
    def of(cls, formula: Formula, scope: Scope, step: Inference | None) -> Self:
        if too_large(formula):
            raise Refusal(Fault.TOO_LARGE, MAX_SIZE, MAX_DEPTH)
        return cls(formula, formulas.canonical(formula), scope, step)

    @property
    def is_asserted(self) -> bool:
        return self.step is not None and self.step.rule != "arbitrary"

    def reaches(self, scope: Scope) -> bool:
        return scope[: len(self.scope)] == self.scope


def innermost(scopes: Iterable[Scope]) -> Scope:
    """The one of these scopes from which all the others can be seen."""
    ordered = sorted(scopes, key=len, reverse=True) or [()]
    if any(ordered[0][: len(scope)] != scope for scope in ordered):
        raise Refusal(Fault.APART)
    return ordered[0]


class Rules:
    """The rules over the lines so far."""

    def __init__(self, lines: Sequence[Line], classical: bool) -> None:
        self.lines = lines
        self.classical = classical

    def _line(self, number: int) -> Line:
        if not 0 <= number < len(self.lines):
            raise Refusal(Fault.NO_LINE, number)
        return self.lines[number]

    def asserted(self, number: int) -> Line:
        if not self._line(number).is_asserted:
            raise Refusal(Fault.NO_FORMULA, number)
        return self.lines[number]

    def of_kind(self, number: int, kind: type[F]) -> F:
        """The formula of a line, which must have this connective. An Atom must be an equation."""
        found = self.asserted(number).formula
        if not isinstance(found, kind) or (isinstance(found, Atom) and not found.is_equation):
            raise Refusal(Fault.OTHER_KIND, number, kind)
        return found

    def _opening(self, number: int, openers: Sequence[str]) -> Line:
        line = self._line(number)
        if line.step is None or line.step.rule not in openers:
            raise Refusal(Fault.NO_SUBPROOF, number, openers)
        return line

    def ties(self, step: Inference) -> list[Scope]:
        """The scopes that a step's own formula, term and subproof tie it to."""
        formula = step.formula or FALSE
        if too_large(formula) or expanded(formula) != formula:
            raise Refusal(Fault.BAD_FORMULA)
        if formulas.free_variables(formula) or variables([step.term] if step.term else []):
            raise Refusal(Fault.FREE_VARIABLE)
        ties = [self._opening(n, ("arbitrary", "witness")).scope for n in step.eigenvariables()]
        return ties if step.within is None else [*ties, self._opening(step.within, OPENERS).scope]

    def derive(self, step: Inference, number: int) -> Line:
        """The line that a step makes, as line `number`."""
        ties = self.ties(step)
        if step.rule in CLOSERS:
            formula, cited = self._close(step)
        else:
            cited = [self.asserted(line).scope for line in step.cites]
            formula = self._infer(step, number)
        scope = innermost([*ties, *cited])
        return Line.of(formula, (*scope, number) if step.rule in OPENERS else scope, step)

    def _infer(self, step: Inference, number: int) -> Formula:
        match step:
            case Inference("assumption", (), Formula() as assumption):
                return assumption
            case Inference("arbitrary", ()):
                return formulas.TRUE
            case Inference("witness", (one,)):
                return instance(self.of_kind(one, Exists), eigenvariable(number))
            case Inference("reiteration", (one,)):
                return self.lines[one].formula
            case Inference("and_intro", (one, other)):
                return And(self.lines[one].formula, self.lines[other].formula)
            case Inference("and_elim_left", (one,)):
                return self.of_kind(one, And).left
            case Inference("and_elim_right", (one,)):
                return self.of_kind(one, And).right
            case Inference("or_intro_left", (one,), Formula() as disjunct):
                return Or(self.lines[one].formula, disjunct)
            case Inference("or_intro_right", (one,), Formula() as disjunct):
                return Or(disjunct, self.lines[one].formula)
            case Inference("implies_elim", (one, other)):
                implication = self.of_kind(one, Implies)
                if formulas.canonical(implication.left) != self.lines[other].key:
                    raise Refusal(Fault.NOT_ANTECEDENT, one, other)
                return implication.right
            case Inference("false_elim", (one,), Formula() as anything):
                self._need_false(one)
                return anything
            case Inference("forall_elim", (one,), None, App() as term):
                return instance(self.of_kind(one, ForAll), term)
            case Inference("exists_intro", (one,), None, App() as term):
                return _quantified(Exists, self.lines[one].formula, term, step.occurrences, step)
            case Inference("equals_intro", (), None, App() as term):
                return Atom(formulas.EQUALS, (term, term))
            case Inference("equals_elim", (equation, one)):
                old, new = self.of_kind(equation, Atom).args
                return replaced(self.lines[one].formula, old, new, step.occurrences)
            case Inference("equals_elim_reversed", (equation, one)):
                new, old = self.of_kind(equation, Atom).args
                return replaced(self.lines[one].formula, old, new, step.occurrences)
        raise Refusal(Fault.MALFORMED, step.rule)

    def _close(self, step: Inference) -> tuple[Formula, list[Scope]]:
        match step:
            case Inference("implies_intro", (subproof, consequent)):
                assumption, outside = self._discharge(subproof, "assumption", consequent)
                return Implies(assumption, self.lines[consequent].formula), [outside]
            case Inference("reductio", (subproof, absurdity)):
                self.need_classical()
                assumption, outside = self._discharge(subproof, "assumption", absurdity)
                self._need_false(absurdity)
                if not isinstance(assumption, Implies) or assumption.right != FALSE:
                    raise Refusal(Fault.NOT_NEGATION, subproof)
                return assumption.left, [outside]
            case Inference("forall_intro", (subproof, one)):
                _, outside = self._discharge(subproof, "arbitrary", one)
                body = self.lines[one].formula  # every occurrence is bound, so that none escapes
                return _quantified(ForAll, body, eigenvariable(subproof), None, step), [outside]
            case Inference("exists_elim", (subproof, one)):
                _, outside = self._discharge(subproof, "witness", one)
                if eigenvariable(subproof) in terms_in(self.lines[one].formula):
                    raise Refusal(Fault.ESCAPES, one)
                return self.lines[one].formula, [outside]
            case Inference("or_elim", (disjunction, left_case, one, right_case, other)):
                self.of_kind(disjunction, Or)
                left, first = self._discharge(left_case, "assumption", one)
                right, second = self._discharge(right_case, "assumption", other)
                if self.lines[disjunction].key != formulas.canonical(Or(left, right)):
                    raise Refusal(Fault.NOT_DISJUNCTS, disjunction)
                if self.lines[one].key != self.lines[other].key:
                    raise Refusal(Fault.CASES_DIFFER, one, other)
                return self.lines[one].formula, [self.lines[disjunction].scope, first, second]
        raise Refusal(Fault.MALFORMED, step.rule)

    def _discharge(self, subproof: int, opener: str, result: int) -> tuple[Formula, Scope]:
        """A subproof's assumption and the scope around it, if the result is available in it."""
        opening = self._opening(subproof, (opener,))
        if not self.asserted(result).reaches(opening.scope):
            raise Refusal(Fault.OUT_OF_SCOPE, result, subproof)
        return opening.formula, opening.scope[:-1]

    def _need_false(self, number: int) -> None:
        if self.lines[number].formula != FALSE:
            raise Refusal(Fault.NOT_FALSE, number)

    def need_classical(self) -> None:
        if not self.classical:
            raise Refusal(Fault.NOT_CLASSICAL)


def instance(formula: formulas.Quantified, term: Term) -> Formula:
    return formulas.substitute(formula.body, {formula.variable: term})


def map_terms(formula: Formula, change: Callable[[Term], Term | None]) -> Formula:
    """Replace terms in reading order. Where `change` gives None, it is tried on the arguments."""

    def visit(term: Term) -> Term:
        if (changed := change(term)) is not None:
            return changed
        return term if isinstance(term, Var) else App(term.symbol, tuple(map(visit, term.args)))

    if isinstance(formula, Atom):
        return Atom(formula.predicate, tuple(map(visit, formula.args)))
    return formulas.map_children(formula, lambda part: map_terms(part, change))


def replaced(formula: Formula, old: Term, new: Term, chosen: Sequence[int] | None) -> Formula:
    """Replace the chosen occurrences of a ground term, or all if that is None."""
    present, counter = sum(term == old for term in terms_in(formula)), count()
    for number in chosen or ():
        if not 0 <= number < present:
            raise Refusal(Fault.NO_OCCURRENCE, number, present)
    wanted = range(present) if chosen is None else set(chosen)
    return map_terms(formula, lambda term: new if term == old and next(counter) in wanted else None)


def _quantified(
    kind: type[ForAll | Exists],
    body: Formula,
    term: Term,
    chosen: Sequence[int] | None,
    step: Inference,
) -> Formula:
    """Bind occurrences of a term by a variable that the body lacks, so that none is captured."""
    parts = formulas.subformulas(body)
    taken = {part.variable for part in parts if isinstance(part, formulas.Quantified)}
    taken |= {symbol.name for symbol in formulas.functions_of(body)}
    wished = (step.variable or "x", "x", "y", "z", next(fresh_names("x", taken)))
    name = next(name for name in wished if name not in taken)
    return kind(name, replaced(body, term, Var(name), chosen))
