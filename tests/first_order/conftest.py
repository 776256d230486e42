import pytest


@pytest.fixture(autouse=True)
def always_on_the_cpu_clock(cpu_clock):
    """Nearly every test here runs a search that has a time limit."""
