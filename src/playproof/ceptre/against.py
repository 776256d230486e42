"""Whether a certificate is about the program in a user's file."""

from playproof.base.files import StrPath
from playproof.ceptre.frontend.files import same_program
from playproof.proof.certificate import Certificate


def concerns(certificate: Certificate, path: StrPath) -> bool:
    return same_program(certificate.problem, path)
