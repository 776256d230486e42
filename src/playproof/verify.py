"""Check any certificate. Searches are not trusted; these checkers are."""

import os
from importlib import import_module
from typing import NamedTuple, Protocol, cast

from playproof.base.errors import InvalidCertificate, PlayproofError
from playproof.base.files import StrPath
from playproof.proof.certificate import Certificate

__all__ = ["Certificate", "Verdict", "verify"]

_GAMES = ("ceptre", "catabot", "sweeper")


class Verdict(NamedTuple):
    """What a certificate shows, or why it shows nothing."""

    valid: bool
    claim: str
    reason: str = ""


class _Checker(Protocol):
    """What each game's `kernel.certificates` module offers."""

    def check(self, certificate: Certificate) -> str:
        """The claim that the evidence supports. Raises InvalidCertificate if there is none."""

    def concerns(self, certificate: Certificate, path: StrPath) -> bool:
        """Whether the certificate's problem is the one in this file."""


def verify(certificate: Certificate | StrPath, *, against: StrPath | None = None) -> Verdict:
    """Replay a certificate. With `against`, its problem must also be the one in that file.

    Raises PlayproofError if the certificate cannot be read at all.
    """
    if not isinstance(certificate, Certificate):
        certificate = Certificate.read(certificate)
    game = certificate.kind.partition("-")[0]
    if game not in _GAMES:
        raise PlayproofError(f"unknown kind of certificate `{certificate.kind}`")
    checker = cast(_Checker, import_module(f"playproof.{game}.kernel.certificates"))
    try:
        claim = checker.check(certificate)
    except InvalidCertificate as error:
        return Verdict(False, "nothing is shown", str(error))
    if against is not None and not checker.concerns(certificate, against):
        return Verdict(False, claim, f"its problem is not the one in {os.fspath(against)}")
    return Verdict(True, claim)
