"""The checker of Ceptre's certificates, by kind."""

from playproof.base.errors import PlayproofError
from playproof.base.files import StrPath
from playproof.base.source import Source
from playproof.ceptre.kernel import invariants, runs
from playproof.ceptre.kernel.lexer import tokenize
from playproof.ceptre.kernel.loading import read_source
from playproof.ceptre.kernel.syntax import Report
from playproof.proof.certificate import Certificate

_CHECKERS = {runs.KIND: runs.check_run, invariants.KIND: invariants.check_invariants}


def check(certificate: Certificate) -> str:
    if certificate.kind not in _CHECKERS:
        raise PlayproofError(f"unknown kind of certificate `{certificate.kind}`")
    return _CHECKERS[certificate.kind](certificate)


def concerns(certificate: Certificate, path: StrPath) -> bool:
    """Comments and layout may differ."""
    return _words(Source(certificate.problem["source"].text())) == _words(read_source(path))


def _words(source: Source) -> list[str]:
    named = ("name", "number", "string", "directive", "stray", "unclosed")
    return [token.text if token.kind in named else token.kind for token in tokenize(Report(source))]
