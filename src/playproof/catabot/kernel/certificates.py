"""Hands each kind of catabot certificate to its checker, and loads no other."""

from importlib import import_module

from playproof.base.errors import PlayproofError
from playproof.proof.certificate import Certificate

_CHECKERS = {
    "catabot-refutation": "propositional",
    "catabot-model": "propositional",
    "catabot-first-order-refutation": "first_order.refutations",
    "catabot-first-order-model": "first_order.models",
    "catabot-deduction": "deduction.proofs",
    "catabot-deduction-countermodel": "deduction.countermodels",
}


def check(certificate: Certificate) -> str:
    """The claim that the evidence supports. Raises InvalidCertificate if there is none."""
    if certificate.kind not in _CHECKERS:
        raise PlayproofError(f"unknown kind of certificate {certificate.kind[:60]!r}")
    checker = import_module(f"playproof.catabot.kernel.{_CHECKERS[certificate.kind]}")
    return str(checker.check(certificate))
