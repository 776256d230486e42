"""What is written reads back, in any layout. Formulas have such tests in tests/first_order."""

import json
from itertools import product

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from playproof import catabot, sweeper
from playproof.base.files import decode
from playproof.base.source import Source
from playproof.base.stored import parse_json
from playproof.solvers.lrat import read_proof
from tests.catabot.naive import clause_sets

quick = settings(max_examples=60)
gaps = st.sampled_from([" ", "  ", "\t", "\xa0", "\n", "\r\n", "\nc a remark 1 0\n", " \n\n"])
documents = st.recursive(
    st.none() | st.integers() | st.text('a"\\[]{},:\n', max_size=4),
    lambda inner: st.lists(inner) | st.dictionaries(st.text('a"\\[,:/', max_size=3), inner),
    max_leaves=12,
)


@quick
@given(
    st.text(st.characters(exclude_characters="\0\ufeff", exclude_categories=["Cs"])),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
)
def test_any_text_is_decoded(text, encoding):
    assert decode(text.encode(encoding), "file") == text


@quick
@given(clause_sets(), st.randoms(use_true_random=True), st.lists(gaps, min_size=1))
def test_dimacs_in_any_layout(clauses, random, spaces):
    words = (f"{word}{random.choice(spaces)}" for clause in clauses for word in (*clause, 0))
    found = catabot.parse_problem(f"p cnf 4 {len(clauses)}\n{''.join(words)}")
    assert found == catabot.Cnf.of(clauses)


@quick
@given(clause_sets())
def test_json_levels_in_both_spellings(clauses):
    levels = {"lists": [list(c) for c in clauses], "bars": ["|".join(map(str, c)) for c in clauses]}
    for name in levels:
        assert catabot.parse_problem(json.dumps(levels), level=name) == catabot.Cnf.of(clauses)


@quick
@given(clause_sets(atoms=3))
def test_lrat_reads_back_step_for_step(clauses):
    proof = catabot.solve(catabot.Cnf.of(clauses)).proof
    assume(proof is not None)
    assert read_proof(clauses, Source(proof.export("lrat"))).steps == proof.steps


@quick
@given(st.integers(1, 9), st.integers(1, 9), st.randoms(use_true_random=True))
def test_a_layout_of_any_size_in_each_format(width, height, random):
    cells = list(product(range(height), range(width)))
    board = sweeper.Board.classic(
        width, height, random.sample(cells, random.randint(0, len(cells)))
    )
    for format in ("text", "tatham", "mbf", "code"):
        assert sweeper.parse(sweeper.dumps(board, to=format)) == board, format
    assert sweeper.Board.from_layout(sweeper.parse(sweeper.dumps(board, to="plain"))) == board


def fields(field):
    yield field
    if isinstance(field.value, dict | list):
        for part in field.members().values() if isinstance(field.value, dict) else field.items():
            yield from fields(part)


@quick
@given(documents, st.sampled_from([None, 0, 2]))
def test_a_fault_in_json_points_at_its_value(document, indent):
    text = json.dumps(document, indent=indent)
    for field in fields(parse_json(text.replace("\n", "\r\n"), "file")):
        [place] = field.error("is wrong").diagnostics
        rest = "\n".join(text.split("\n")[place.line - 1 :])[place.column - 1 :]
        assert json.JSONDecoder().raw_decode(rest)[0] == field.value
