"""Readers' errors and warnings, in the form in which they leave a worker."""

from collections.abc import Iterable
from itertools import islice

from playproof.base.errors import Diagnostic
from playproof.base.stored import Json

_MOST = 200


def remarks(diagnostics: Iterable[Diagnostic]) -> list[dict[str, Json]]:
    """The first diagnostics as JSON, without the text of their line, which can be a whole file."""
    return [
        {name: value for name, value in diagnostic._asdict().items() if name != "text"}
        for diagnostic in islice(diagnostics, _MOST)
    ]
