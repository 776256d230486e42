"""Random formulas, and writers for each notation that share nothing with the readers."""

import random
from typing import NamedTuple

from playproof.logic import formulas as f
from playproof.logic.terms import App, Var

PREDICATES = {"P": 0, "Q'": 0, "F": 1, "A": 1, "E": 1, "G_1": 1, "R": 2, "T": 3, "=": 2, "<": 2}
FUNCTIONS = {"f": 1, "g": 2, "+": 2, "*": 2}
CONSTANTS = ("a", "b", "m", "c_2")
VARIABLES = ("x", "y", "z", "w", "x_1")


def random_term(chance, bound, depth=2):
    if depth and chance.random() < 0.15:
        name = chance.choice(list(FUNCTIONS))
        args = (random_term(chance, bound, depth - 1) for _ in range(FUNCTIONS[name]))
        return App(name, tuple(args))
    if bound and chance.random() < 0.75:
        return Var(chance.choice(bound))
    return App(chance.choice(CONSTANTS))


def random_formula(chance, size, bound=()):
    """A closed formula with `size` connectives and quantifiers."""
    if size == 0:
        if chance.random() < 0.05:
            return f.Truth(chance.random() < 0.5)
        name = chance.choice(list(PREDICATES))
        return f.Atom(name, tuple(random_term(chance, bound) for _ in range(PREDICATES[name])))
    kind = chance.choice([f.Not, f.And, f.Or, f.Implies, f.Iff, f.ForAll, f.Exists])
    if kind is f.Not:
        return f.Not(random_formula(chance, size - 1, bound))
    if issubclass(kind, f.Quantified):
        variable = chance.choice(VARIABLES)
        return kind(variable, random_formula(chance, size - 1, (*bound, variable)))
    left = chance.randrange(size)
    return kind(random_formula(chance, left, bound), random_formula(chance, size - 1 - left, bound))


def formula_of(seed):
    chance = random.Random(seed)
    return random_formula(chance, chance.randrange(9))


class Notation(NamedTuple):
    signs: list[str]  #: not, and, or, implies, iff, true, false
    forall: str
    exists: str
    sequent: str  #: with a place for a premise and one for the conclusion
    compact: bool = True  #: whether `R(x, y)` is written `Rxy`
    brackets: tuple[str, ...] = ("(%s)",)

    def term(self, term):
        if isinstance(term, Var):
            return term.name
        args = [self.term(arg) for arg in term.args]
        if term.symbol in "+*":
            return f"({args[0]} {term.symbol} {args[1]})"
        return f"{term.symbol}({','.join(args)})" if args else term.symbol

    def atom(self, atom):
        args = [self.term(arg) for arg in atom.args]
        if atom.predicate in "=<":
            return f"({args[0]} {atom.predicate} {args[1]})"
        if not args or (self.compact and "(" not in "".join(args)):
            return atom.predicate + "".join(args)
        return f"{atom.predicate}({','.join(args)})"

    def write(self, formula, depth=0):
        if isinstance(formula, f.Atom):
            return self.atom(formula)
        if isinstance(formula, f.Truth):
            return self.signs[5 if formula.value else 6]
        parts = [self.write(part, depth + 1) for part in f.children(formula)]
        if isinstance(formula, f.Not):
            return self.signs[0] + parts[0]
        if isinstance(formula, f.Quantified):
            prefix = self.forall if isinstance(formula, f.ForAll) else self.exists
            return prefix % formula.variable + parts[0]
        sign = self.signs[1 + [f.And, f.Or, f.Implies, f.Iff].index(type(formula))]
        return self.brackets[depth % len(self.brackets)] % sign.join(parts)


def _signs(text):
    return text.split(",")


NOTATIONS = {
    "forall x, Cambridge": Notation(_signs("¬, ∧ , ∨ , → , ↔ ,⊤,⊥"), "∀%s", "∃%s", "%s ∴ %s"),
    "forall x, Calgary": Notation(_signs("¬,∧,∨,→,↔,⊤,⊥"), "∀%s ", "∃%s ", "%s ⊨ %s", False),
    "Barwise": Notation(_signs("¬, ∧ , ∨ , → , ↔ ,⊤,⊥"), "∀%s", "∃%s", "%s\n----\n%s", False),
    "Lemmon": Notation(_signs("-, & , v , → , ↔ ,⊤,⊥"), "(%s)", "(∃%s)", "100 %s ⊢ %s"),
    "Bergmann": Notation(
        _signs("∼, & , ∨ , ⊃ , ≡ ,⊤,⊥"), "(∀%s)", "(∃%s)", "{%s} ⊢ %s", True, ("(%s)", "[%s]")
    ),
    "Hurley": Notation(
        _signs("~, • , v , ⊃ , ≡ ,⊤,⊥"),
        "(%s)",
        "(∃%s)",
        "1. %s   / %s",
        True,
        ("{%s}", "[%s]", "(%s)"),
    ),
    "Copi": Notation(_signs("~, . , v , ⊃ , ≡ ,⊤,⊥"), "(%s)", "(∃%s)", "1. %s / ∴ %s"),
    "Carnap": Notation(_signs("~,/\\,\\/,->,<->,⊤,_|_"), "A%s", "E%s", "A.1 %s :|-: %s"),
    "LaTeX": Notation(
        _signs(r"\neg , \land , \lor , \to , \leftrightarrow ,\top ,\bot "),
        r"\forall %s\,",
        r"\exists %s\,",
        r"\item $%s \vdash %s$",
        True,
        (r"\left(%s\right)", r"\bigl[%s\bigr]"),
    ),
    "words": Notation(
        _signs("not , and , or , implies , iff ,true,false"),
        "all %s ",
        "some %s ",
        "Premise 1: %s\nShow: %s",
        False,
    ),
}
PROVER9 = Notation(
    _signs("- , & , | , -> , <-> ,$T,$F"),
    "all %s ",
    "exists %s ",
    "formulas(assumptions).\n%s.\nend_of_list.\nformulas(goals).\n%s.\nend_of_list.",
    False,
)
