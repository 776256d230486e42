"""A few seeds of each soak trial, and that the trials can see a false claim."""

import json
from random import Random

import pytest

from playproof.logic import formulas
from playproof.logic.formulas import Formula, atoms, subformulas
from soak.catabot import TRIALS
from tests.catabot import forging, oracle


@pytest.mark.parametrize("name", TRIALS)
def test_no_claim_is_false(name):
    assert all(TRIALS[name](seed) for seed in range(3))


def test_the_generator_reaches_every_construct_within_every_other():
    def kinds(base):
        leaves = [
            kinds(each)
            for each in base.__subclasses__()
            if getattr(formulas, each.__name__) is each
        ]
        return set().union(*leaves) or {base}

    drawn = [forging.random_formula(Random(seed), 3) for seed in range(1500)]
    parts = [part for formula in drawn for part in subformulas(formula)]
    pairs = {(type(part), type(child)) for part in parts for child in formulas.children(part)}
    connectives = kinds(Formula) - {formulas.Atom, formulas.Truth}
    assert pairs == {(outer, inner) for outer in connectives for inner in kinds(Formula)}
    assert any(atom.is_equation for formula in drawn for atom in atoms(formula))
    assert {symbol.arity for each in drawn for symbol in formulas.functions_of(each)} == {0, 1, 2}


@pytest.mark.parametrize(
    ("conclusion", "classical", "found"),
    [
        ('["or", ["atom", ["p"]], ["not", ["atom", ["p"]]]]', True, False),
        ('["or", ["atom", ["p"]], ["not", ["atom", ["p"]]]]', False, True),
        ('["forall", "x", ["atom", ["=", "x", ["a"]]]]', True, True),
    ],
)
def test_the_oracle_finds_countermodels(conclusion, classical, found):
    problem = {"premises": [], "conclusion": json.loads(conclusion)}
    assert oracle.has_countermodel(problem, classical=classical) == found
