import time
from types import SimpleNamespace

import pytest

from playproof.solvers import refutation


@pytest.fixture(autouse=True)
def cpu_clock(monkeypatch):
    """Time limits count CPU time, so a busy machine does not change what a search finds."""
    monkeypatch.setattr(refutation, "time", SimpleNamespace(monotonic=time.process_time))
