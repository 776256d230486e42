"""A formula that is written in a textbook's notation is read as that formula, or else refused."""

import random
from collections.abc import Callable

from playproof.base.errors import InputError
from playproof.logic.formulas import Atom, ForAll, Formula
from playproof.logic.reading import parse_problem
from playproof.logic.terms import Var
from tests.files.notations import NOTATIONS, formula_of

# Shows that the exercise is in the `Fx` style, whatever the random formula holds.
_ANCHOR = ForAll("x", Atom("K", (Var("x"),)))


def reads_back(name: str, formula: Formula) -> str:
    notation = NOTATIONS[name]
    text = notation.sequent % (notation.write(_ANCHOR), notation.write(formula))
    try:
        read = [each.formula for each in parse_problem(text).statements]
    except InputError:
        return "refused"
    assert read == [_ANCHOR, formula], text
    return "read back"


def _round_trip(seed: int) -> str:
    return reads_back(random.Random(f"notation {seed}").choice(list(NOTATIONS)), formula_of(seed))


TRIALS: dict[str, Callable[[int], str]] = {"round-trip": _round_trip}
