import time

import pytest

from playproof.base import budget


@pytest.fixture(autouse=True)
def cpu_clock(monkeypatch):
    """Time limits count CPU time, so a busy machine does not change what a search finds."""
    monkeypatch.setattr(budget, "monotonic", time.process_time)
