import pytest

from playproof.sweeper import rules
from playproof.sweeper.kernel.rules import MEANINGS


@pytest.fixture
def own_rules():
    """Forget, after the test, the rules that it registers."""
    known = set(MEANINGS)
    yield
    for name in set(MEANINGS) - known:
        del MEANINGS[name], rules._RULES[name]
