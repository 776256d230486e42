"""A damaged file is read or refused. It never crashes or hangs, and no false claim passes.

PLAYPROOF_FUZZ=N tries N mutants of each sample.
"""

import os
import signal
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from random import Random

import pytest

from playproof.base.errors import InputError, PlayproofError
from playproof.proof.certificate import Certificate
from tests.files.mutations import mutant
from tests.files.oracles import ORACLES
from tests.files.readers import CERTIFICATES, READERS, SAMPLES

MUTANTS = int(os.environ.get("PLAYPROOF_FUZZ", "50"))
HANG = 60  # CPU seconds


@contextmanager
def no_hang():
    def stop(*_):
        pytest.fail("this file is read for ever")

    before = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, HANG)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


def check_message(error):
    assert len(error.render().splitlines()[0]) > len("error: ")
    for place in error.diagnostics if isinstance(error, InputError) else ():
        assert 1 <= place.column <= len(place.text) + 1
        assert f":{place.line}:{place.column}: {place.severity}: " in error.render()


def outcome(name, path):
    try:
        with no_hang():
            found = READERS[name](path)
    except PlayproofError as error:
        check_message(error)
        return "refused"
    if name not in CERTIFICATES:
        return "read"
    if not found.valid:
        assert found.reason
        return "refused"
    certificate = Certificate.read(path)
    assert ORACLES[certificate.kind](certificate, found.claim), found.claim
    return "read"


@pytest.mark.parametrize("name", READERS)
def test_mutants(name, tmp_path):
    """After a failure, the mutant is left in the test's folder."""
    data, path, random = (SAMPLES / name).read_bytes(), tmp_path / Path(name).name, Random(name)
    assert outcome(name, SAMPLES / name) == "read"
    outcomes = Counter()
    for _ in range(MUTANTS):
        path.write_bytes(mutant(name, data, random))
        outcomes[outcome(name, path)] += 1
    assert outcomes["refused"] > 0


def test_every_kind_of_certificate_is_fuzzed():
    assert {Certificate.read(SAMPLES / name).kind for name in CERTIFICATES} == set(ORACLES)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("catabot/model.json", "[[1, 2], [-1]]", "[[1], [-1]]"),
        ("catabot/deduction.json", '"conclusion": ["atom", ["p"]]', '"conclusion": false'),
        ("first_order/refutation.json", '["f", ["f", "x"]], "x"]', '"x", "x"]'),
        ("formats/cell.json", "1 2 1", "1 1 1"),
        ("formats/counts.json", "idle bob, key", "idle bob, key, key"),
    ],
)
def test_the_oracles_see_a_false_claim(name, old, new):
    claim, text = READERS[name](SAMPLES / name).claim, (SAMPLES / name).read_text()
    forged = Certificate.parse(text.replace(old, new))
    assert not ORACLES[forged.kind](forged, claim)
