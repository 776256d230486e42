"""The checker of Ceptre's certificates, by kind."""

from importlib import import_module

from playproof.base.errors import PlayproofError
from playproof.proof.certificate import Certificate

#: The module and the function that check each kind. Only the one that is needed is loaded.
_CHECKERS = {
    "ceptre-run": ("runs", "check_run"),
    "ceptre-invariant": ("invariants", "check_invariants"),
    "ceptre-value": ("values", "check_value"),
}


def check(certificate: Certificate) -> str:
    """The claim that the evidence supports. Raises InvalidCertificate if there is none."""
    if certificate.kind not in _CHECKERS:
        raise PlayproofError(f"unknown kind of certificate `{certificate.kind}`")
    module, function = _CHECKERS[certificate.kind]
    claim: str = getattr(import_module(f"{__package__}.{module}"), function)(certificate)
    return claim
