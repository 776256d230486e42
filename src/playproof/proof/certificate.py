"""The envelope of every certificate: one versioned JSON file that carries its own problem."""

from typing import NamedTuple, Self

from playproof.base.files import StrPath
from playproof.base.stored import Field, Json, check_format, parse_json, read_json

FORMAT = "playproof-certificate"
VERSION = 1


class Certificate(NamedTuple):
    """A problem and evidence about it. `kind` is GAME-SOMETHING, and picks the checker.

    The claim is not stored. The checker derives it, so it cannot say more than was checked.
    """

    kind: str
    problem: Field
    evidence: Field

    @classmethod
    def make(cls, kind: str, problem: Json, evidence: Json) -> Self:
        return cls(kind, Field(problem, "problem"), Field(evidence, "evidence"))

    @classmethod
    def read(cls, path: StrPath) -> Self:
        """Open a certificate's file. It is not checked yet."""
        return cls._open(read_json(path))

    @classmethod
    def parse(cls, text: str) -> Self:
        """The certificate in a JSON text."""
        return cls._open(parse_json(text, "<certificate>"))

    @classmethod
    def _open(cls, document: Field) -> Self:
        check_format(document, FORMAT, VERSION)
        return cls(document["kind"].text(), document["problem"], document["evidence"])

    def dumps(self) -> str:
        """The certificate as JSON text."""
        from playproof.base.writing import dump

        body = {"kind": self.kind, "problem": self.problem.value, "evidence": self.evidence.value}
        return dump(FORMAT, VERSION, body)

    def write(self, path: StrPath) -> None:
        """Save the certificate as a JSON file."""
        from playproof.base.writing import write_file

        write_file(path, self.dumps())
