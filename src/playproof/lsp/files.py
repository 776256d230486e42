"""Between an editor's files and positions, and the offsets of one assembled program."""

import os
from typing import cast

from lsprotocol import types
from pygls.uris import from_fs_path
from pygls.workspace import Workspace

from playproof.base.errors import Diagnostic
from playproof.base.source import Source
from playproof.ceptre.editing.document import Document
from playproof.ceptre.editing.mentions import Mention
from playproof.ceptre.frontend.files import Assembly, with_includes


class OpenProgram:
    """The text in an editor, with all that it includes. Raises InputError for a missing file."""

    def __init__(self, workspace: Workspace, uri: str) -> None:
        self._workspace = workspace
        self._uri = uri
        opened = workspace.get_text_document(uri)
        self._file = Source(opened.source, opened.path)
        self.document = Document(with_includes(self._file, self._read))

    def _read(self, path: str) -> Source:
        """An included file as the editor has it, as its edits may not be saved yet."""
        for opened in self._workspace.text_documents.values():
            if os.path.realpath(opened.path) == os.path.realpath(path):
                return Source(opened.source, path)
        return Source.read(path)

    def offset(self, position: types.Position) -> int:
        lines = self._file.text.split("\n")
        codec = self._workspace.position_codec
        place = codec.position_from_client_units([line + "\n" for line in lines], position)
        offset = sum(len(line) + 1 for line in lines[: place.line]) + place.character
        source = self.document.source
        return source.offset(self._file, offset) if isinstance(source, Assembly) else offset

    def location(self, at: int, end: int) -> types.Location:
        place = self.document.source.diagnostic(at, "", length=end - at)
        uri = self._uri if place.file == self._file.name else uri_of(place.file)
        return types.Location(uri, range_of(self._workspace, place))

    def location_of(self, mention: Mention) -> types.Location:
        return self.location(mention.at, mention.end)


def uri_of(path: str) -> str:
    return cast(str, from_fs_path(os.path.abspath(path)))


def range_of(workspace: Workspace, place: Diagnostic) -> types.Range:
    """Editors count lines from 0, and most count characters in UTF-16."""
    units = workspace.position_codec.client_num_units
    start = place.column - 1
    return types.Range(
        types.Position(place.line - 1, units(place.text[:start])),
        types.Position(place.line - 1, units(place.text[: start + place.length])),
    )
