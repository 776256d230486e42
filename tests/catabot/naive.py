"""Slow and obvious answers to compare with, and strategies for small problems."""

import os
from itertools import permutations, product

import pytest
from hypothesis import strategies as st

from playproof import catabot


def clause_sets(atoms=4, most=12, widest=3, shortest=1):
    literals = st.sampled_from([sign * atom for atom in range(1, atoms + 1) for sign in (1, -1)])
    clauses = st.lists(literals, min_size=shortest, max_size=widest)
    return st.lists(clauses, min_size=most // 2, max_size=most)


def atoms_in(clauses):
    return sorted({abs(literal) for clause in clauses for literal in clause})


def shortest_length(clauses):
    """Breadth first over sets of clauses, with no pruning."""
    layer, length = {frozenset(map(frozenset, clauses))}, 0
    while not any(frozenset() in known for known in layer):
        layer = {
            known | {(one - {literal}) | (other - {-literal})}
            for known in layer
            for one, other in permutations(known, 2)
            for literal in one
            if -literal in other
        }
        length += 1
    return length


def normal_form(clauses):
    """The least image under all renamings."""
    atoms = atoms_in(clauses)
    images = []
    for order, signs in product(
        permutations(range(1, len(atoms) + 1)), product((1, -1), repeat=len(atoms))
    ):
        new = {
            s * a: s * n * t for a, n, t in zip(atoms, order, signs, strict=True) for s in (1, -1)
        }
        images.append(sorted(sorted(new[literal] for literal in clause) for clause in clauses))
    return min(images)


def pigeons(holes):
    """One pigeon more than there are holes."""
    rows = [[p * holes + h + 1 for h in range(holes)] for p in range(holes + 1)]
    apart = [[-a[h], -b[h]] for a, b in permutations(rows, 2) if a < b for h in range(holes)]
    return [*rows, *apart]


def assert_lrat_refutes(clauses, text):
    """Each line is exactly one mating, and the last makes the empty clause."""
    known = [set(clause) for clause in clauses]
    for line in text.splitlines():
        name, *literals, zero, left, right, end = map(int, line.split())
        assert (name, zero, end) == (len(known) + 1, 0, 0)
        one, other = known[left - 1], known[right - 1]
        assert set(literals) in [(one - {x}) | (other - {-x}) for x in one if -x in other]
        known.append(set(literals))
    assert set() in known


def drup_accepts(clauses, text):
    """The verdict of an outside checker, which only CI is sure to have."""
    drup = __import__("drup") if os.environ.get("CI") else pytest.importorskip("drup")
    lemmas = [list(map(int, line.split()[1:-4])) for line in text.splitlines()]
    distinct = [sorted(set(clause)) for clause in clauses]
    return drup.check_proof(distinct, lemmas).outcome == drup.Outcome.VALID


def building_game(text, *, classical=True):
    return catabot.game_of(catabot.as_sequent(catabot.parse_problem(text), classical=classical))
