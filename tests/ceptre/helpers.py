from pathlib import Path

import pytest

from playproof.base.errors import InputError
from playproof.ceptre import Session, parse

GAMES = Path(__file__).parent / "games"
INT = "int : type.  #builtin INT int.  cash int : pred.\n"
WORDS = """
nat : type.  z : nat.  s nat : nat.  #builtin NAT nat.  #builtin NAT_ZERO z.  #builtin NAT_SUCC s.
who : type.  ann : who.  bo : who.  cy : who.
a : pred.  b : pred.  c : pred.  d : pred.
here who : pred.  gone who : pred.  fond who who : pred.  score who nat : pred.  n nat : pred.
"""


def program(rules, facts="", more=""):
    """One stage `main` over WORDS. `more` stands between it and the `#trace`."""
    return f"{WORDS}stage main = {{ {rules} }}\n{more}\n#trace _ main {{{facts}}}.\n"


def menu(*parts):
    return dict(Session(parse(program(*parts))).moves())


def played(text, **options):
    session = Session(parse(text), seed=0, **options)
    session.advance(auto=True)
    return session


def ending(*parts):
    return played(program(*parts)).state


def errors(text):
    with pytest.raises(InputError) as raised:
        played(text)
    return [d for d in raised.value.diagnostics if d.severity == "error"]


def warnings(text):
    return [warning.message for warning in parse(text).warnings]
