"""Giving a thing another name, only where that leaves the program's meaning alone."""

from playproof.base.errors import PlayproofError
from playproof.base.source import Source
from playproof.ceptre.editing.document import Document
from playproof.ceptre.editing.mentions import Mention


def rename(document: Document, offset: int, name: str) -> list[Mention]:
    """The places at which to write `name`, to rename the thing under a cursor.

    Raises PlayproofError, saying why, if that would break the program or change what it means.
    """
    if document.program is None:
        raise PlayproofError("mend the errors first, as a faulty rule could hide a use of the name")
    mention = document.mention_at(offset)
    if mention is None:
        raise PlayproofError("there is no name of the program's own here")
    old, new = mention.symbol, mention.symbol._replace(name=name)
    if new != old and document.mentions_of(new):
        raise PlayproofError(f"there is already a {new.kind} named `{name}`")
    if name[:1].isupper() != old.name[0].isupper():
        raise PlayproofError("a variable's name starts with a capital letter, and no other does")
    places = document.mentions_of(old)
    text = document.source.text
    for place in reversed(places):
        text = text[: place.at] + name + text[place.end :]
    renamed = Document(Source(text))
    if renamed.program is None:
        error = next(d for d in renamed.diagnostics if d.severity == "error")
        raise PlayproofError(f"`{name}` would break the program: {error.message}")
    before = [new if m.symbol == old else m.symbol for m in document.mentions]
    if [symbol[:2] for symbol in before] != [m.symbol[:2] for m in renamed.mentions]:
        raise PlayproofError(f"`{name}` would be read as something else")
    return places
