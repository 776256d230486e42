"""The editor's questions about the name at a cursor, answered by the language server's code."""

from playproof.base.stored import Json
from playproof.ceptre.editing import completing, hovering, renaming
from playproof.ceptre.editing.document import Document
from playproof.ceptre.editing.mentions import Mention
from playproof.server.studio.work.programs import Draft, document_of


def _cursor(draft: Draft, line: int, column: int) -> tuple[Document, int]:
    document = document_of(draft)
    text = document.source.text
    start = sum(len(earlier) + 1 for earlier in text.split("\n")[: line - 1])
    return document, min(start + column - 1, len(text))


def _span(document: Document, start: int, end: int) -> dict[str, int]:
    line, column = document.source.locate(start)
    return {"line": line, "column": column, "length": end - start}


def _span_of(document: Document, mention: Mention) -> dict[str, int]:
    return _span(document, mention.at, mention.end)


def complete(draft: Draft, line: int, column: int) -> dict[str, Json]:
    """The word before the cursor, and what could take its place."""
    document, offset = _cursor(draft, line, column)
    start, options = completing.complete(document, offset)
    return {"word": _span(document, start, offset), "options": [o._asdict() for o in options]}


def describe(draft: Draft, line: int, column: int) -> dict[str, Json]:
    """The name at the cursor, if there is one: what it is, and where it is declared."""
    document, offset = _cursor(draft, line, column)
    found, definition = hovering.hover(document, offset), document.definition(offset)
    if found is None or definition is None:
        return {"name": None}
    name = {
        "word": _span_of(document, found.mention),
        "definition": _span_of(document, definition),
        "code": found.code,
        "comment": found.comment,
    }
    return {"name": name}


def rename(draft: Draft, line: int, column: int, name: str) -> dict[str, Json]:
    """The places at which to write the new `name`."""
    document, offset = _cursor(draft, line, column)
    places = renaming.rename(document, offset, name)
    return {"places": [_span_of(document, place) for place in places]}
