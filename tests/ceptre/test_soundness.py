"""The soak's trials on a few fixed seeds, and the random programs that they rest on."""

from collections import Counter
from itertools import product
from math import inf
from typing import get_args

import pytest

from playproof.ceptre.kernel import patterns, program
from playproof.ceptre.kernel.check import check_pattern
from playproof.ceptre.kernel.parts import all_premises
from playproof.ceptre.kernel.patterns import OPERATIONS, Arithmetic, Var
from playproof.ceptre.kernel.search import ORDERINGS
from playproof.ceptre.kernel.spans import span_of
from playproof.ceptre.kernel.terms import Compound
from soak.ceptre import TRIALS
from tests.ceptre.programs import random_pattern
from tests.ceptre.violations import random_setting


@pytest.mark.parametrize(
    ("trial", "seeds", "outcome"),
    [
        pytest.param("net", 150, "every step a transition", marks=pytest.mark.kernel),
        ("counts", 40, "violated, not proved"),
        ("induction", 2, "violated, not proved"),
        ("formulas", 50, "agree"),
        ("signatures", 5, "violated, not proved"),
        ("verdicts", 50, "proved"),
        ("altered", 8, "ceptre-invariant, some refused"),
        ("from-rules", 30, "violated, not proved"),
    ],
)
def test_no_trial_finds_a_false_claim(trial, seeds, outcome, cpu_clock):
    outcomes = Counter(map(TRIALS[trial], range(seeds)))
    assert outcomes[outcome] >= seeds / 10


@pytest.mark.kernel
@pytest.mark.parametrize("operator", OPERATIONS)
def test_a_calculation_lies_in_its_span(operator):
    ends = [-inf, -3, -1, 0, 1, 2, 4, inf]
    spans = [pair for pair in product(ends[:-1], ends[1:]) if pair[0] <= pair[1]]
    calculation = Arithmetic(operator, Var(0), Var(1), None)
    for left, right in product(spans, repeat=2):
        low, high = span_of(calculation, [None, None], {0: left, 1: right})
        inside = ([n for n in range(-5, 7) if span[0] <= n <= span[1]] for span in (left, right))
        assert all(low <= OPERATIONS[operator](*pair) <= high for pair in product(*inside))
    low, high = span_of(calculation, [10**400, None], {1: (0, inf)})
    assert low <= OPERATIONS[operator](10**400, 3) <= high


def constructs(value):
    """The classes in a checked program, the fields that they fill, their operators and marks."""
    if hasattr(value, "_fields") and type(value).__module__ in (
        program.__name__,
        patterns.__name__,
    ):
        name = type(value).__name__
        yield name
        for field, inner in zip(value._fields, value, strict=True):
            if field in ("operator", "mark"):
                yield f"{name} {inner}"
            if inner != value._field_defaults.get(field) and inner not in ((), {}, frozenset()):
                yield f"{name}.{field}"
            yield from constructs(inner)
    elif isinstance(value, dict):
        yield from constructs(tuple(value.values()))
    elif isinstance(value, tuple):
        for inner in value:
            yield from constructs(inner)
    elif isinstance(value, Compound):
        yield "Compound"


def language():
    """All that `constructs` can give, read from the classes that describe a program."""
    for module in (program, patterns):
        for name, kind in vars(module).items():
            if hasattr(kind, "_fields") and kind.__module__ == module.__name__:
                yield name
                yield from (f"{name}.{field}" for field in kind._fields)
    yield "Compound"
    yield from (f"Arithmetic {operator}" for operator in OPERATIONS)
    yield from (f"Test {operator}" for operator in (*ORDERINGS, "==", "<>"))
    yield from (f"Atom {mark}" for mark in get_args(program.Atom.__annotations__["mark"]))


#: These are about faulty text or about drawing, so no play depends on them.
NO_MEANING = {"Program.warnings", "Trace.faults", "Program.display", "Rule.display"}


def test_the_generator_writes_every_construct_alone_and_nested():
    written, nested, kinds = set(), set(), set()
    for seed in range(300):
        checked = random_setting(seed, claims=seed % 2 == 0, players=seed % 3 == 0).program
        written.update(constructs((checked, check_pattern(checked, random_pattern(seed), "-"))))
        kinds.update(declaration.kind for declaration in checked.signature.predicates.values())
        for rule in checked.rules:
            for outer in (*all_premises(rule), *rule.comprehensions):
                inner = getattr(outer, "premises", ())
                nested.update((type(outer), type(premise)) for premise in inner)
    assert set(language()) - written - NO_MEANING == set()
    assert kinds == {"pred", "bwd", "sense", "action"}
    premises = set(get_args(program.Premise)) - {program.AtStage}
    assert set(product((program.Absent, program.Every), premises)) - nested == set()
