"""Check any certificate. Searches are not trusted; these checkers are."""

import os
from importlib import import_module
from typing import NamedTuple

from playproof.base.errors import InvalidCertificate, PlayproofError
from playproof.base.files import StrPath
from playproof.proof.certificate import Certificate

__all__ = ["Certificate", "Verdict", "verify"]

_GAMES = ("ceptre", "catabot", "sweeper")


class Verdict(NamedTuple):
    """What a certificate shows, or why it shows nothing.

    `valid` says whether it passed. `claim` is one line that says what was checked, and `reason`
    says why the certificate was refused.
    """

    valid: bool
    claim: str
    reason: str = ""


def verify(certificate: Certificate | StrPath, *, against: StrPath | None = None) -> Verdict:
    """Replay a certificate, or the one in a file, and say what it shows.

    With `against`, the certificate's problem must also be the one in that file. Raises
    PlayproofError if the certificate cannot be read at all.
    """
    if not isinstance(certificate, Certificate):
        certificate = Certificate.read(certificate)
    game = certificate.kind.partition("-")[0]
    if game not in _GAMES:
        raise PlayproofError(f"unknown kind of certificate `{certificate.kind}`")
    try:
        claim = _one_line(import_module(f"playproof.{game}.kernel.certificates").check(certificate))
    except InvalidCertificate as error:
        return Verdict(False, "nothing is shown", _one_line(str(error)))
    if against is not None:
        # Reading a user's file takes all of a game's formats, which lie outside its kernel.
        concerns = import_module(f"playproof.{game}.against").concerns
        if not concerns(certificate, against):
            return Verdict(False, claim, f"its problem is not the one in {os.fspath(against)}")
    return Verdict(True, claim)


def _one_line(text: str) -> str:
    """Escape line ends and invisible characters, with which a name could pose as a verdict."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
