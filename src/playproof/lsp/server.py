"""The protocol's requests, each answered by `playproof.ceptre.editing`."""

from importlib.metadata import version
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from playproof.base.errors import Diagnostic, InputError, PlayproofError
from playproof.ceptre.editing.completing import complete
from playproof.ceptre.editing.hovering import hover
from playproof.ceptre.editing.renaming import rename
from playproof.lsp.files import OpenProgram, range_of, uri_of

_COMPLETION_KINDS = {
    "type": types.CompletionItemKind.Enum,
    "constructor": types.CompletionItemKind.EnumMember,
    "predicate": types.CompletionItemKind.Function,
    "variable": types.CompletionItemKind.Variable,
    "keyword": types.CompletionItemKind.Keyword,
}
_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}


class CeptreServer(LanguageServer):
    def __init__(self) -> None:
        super().__init__("playproof", version("playproof"))
        self.programs: dict[str, OpenProgram] = {}

    def report_server_error(self, error: Exception, source: Any) -> None:
        if not isinstance(error, JsonRpcException):  # the editor shows a refusal by itself
            super().report_server_error(error, source)

    def check(self, changed: str) -> None:
        """Check a file again, and the open files that may include it."""
        for opened in self.workspace.text_documents.values():
            uri = opened.uri
            if uri != changed and "#include" not in opened.source:
                continue
            try:
                self.programs[uri] = OpenProgram(self.workspace, uri)
                found = [
                    self._shown(d, opened.path) for d in self.programs[uri].document.diagnostics
                ]
            except InputError as error:
                self.programs.pop(uri, None)
                found = [self._shown(d, opened.path) for d in error.diagnostics]
            except PlayproofError as error:
                self.programs.pop(uri, None)
                found = [types.Diagnostic(_TOP, str(error), _SEVERITIES["error"])]
            self.publish(uri, found, opened.version)

    def publish(self, uri: str, found: list[types.Diagnostic], version: int | None = None) -> None:
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, found, version))

    def _shown(self, diagnostic: Diagnostic, path: str) -> types.Diagnostic:
        """A fault in an included file is shown at the top of this one, with a link to its place."""
        message = "\n".join(filter(None, (diagnostic.message, diagnostic.hint)))
        place = range_of(self.workspace, diagnostic)
        shown = types.Diagnostic(
            place, message, _SEVERITIES[diagnostic.severity], source="playproof"
        )
        if diagnostic.file != path:
            location = types.Location(uri_of(diagnostic.file), place)
            shown.range, shown.message = _TOP, f"{diagnostic.file}:{diagnostic.line}: {message}"
            shown.related_information = [types.DiagnosticRelatedInformation(location, message)]
        return shown


_TOP = types.Range(types.Position(0, 0), types.Position(0, 1))
server = CeptreServer()


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def opened(ls: CeptreServer, params: types.DidOpenTextDocumentParams) -> None:
    ls.check(params.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def changed(ls: CeptreServer, params: types.DidChangeTextDocumentParams) -> None:
    ls.check(params.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def closed(ls: CeptreServer, params: types.DidCloseTextDocumentParams) -> None:
    ls.programs.pop(params.text_document.uri, None)
    ls.publish(params.text_document.uri, [])
    ls.check(params.text_document.uri)


@server.feature(
    types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=["#", "["])
)
def completion(ls: CeptreServer, params: types.CompletionParams) -> list[types.CompletionItem]:
    if (program := ls.programs.get(params.text_document.uri)) is None:
        return []
    offset = program.offset(params.position)
    start, options = complete(program.document, offset)
    word = program.location(start, offset).range
    return [
        types.CompletionItem(
            option.label,
            kind=_COMPLETION_KINDS.get(option.kind, types.CompletionItemKind.Module),
            detail=option.detail or None,
            sort_text=f"{rank:06}",
            text_edit=types.TextEdit(word, option.label),
        )
        for rank, option in enumerate(options)
    ]


@server.feature(types.TEXT_DOCUMENT_HOVER)
def hovered(ls: CeptreServer, params: types.HoverParams) -> types.Hover | None:
    program = ls.programs.get(params.text_document.uri)
    if program is None or not (found := hover(program.document, program.offset(params.position))):
        return None
    # As plain text, a comment's asterisks and brackets stay what they are.
    text = f"{found.code}\n\n{found.comment}".strip()
    contents = types.MarkupContent(types.MarkupKind.PlainText, text)
    return types.Hover(contents, program.location_of(found.mention).range)


@server.feature(types.TEXT_DOCUMENT_DEFINITION)
def definition(ls: CeptreServer, params: types.DefinitionParams) -> types.Location | None:
    program = ls.programs.get(params.text_document.uri)
    if program and (found := program.document.definition(program.offset(params.position))):
        return program.location_of(found)
    return None


@server.feature(types.TEXT_DOCUMENT_REFERENCES)
def references(ls: CeptreServer, params: types.ReferenceParams) -> list[types.Location]:
    program = ls.programs.get(params.text_document.uri)
    if program is None or not (at := program.document.mention_at(program.offset(params.position))):
        return []
    return [
        program.location_of(mention)
        for mention in program.document.mentions_of(at.symbol)
        if params.context.include_declaration or not mention.declares
    ]


@server.feature(types.TEXT_DOCUMENT_RENAME)
def renamed(ls: CeptreServer, params: types.RenameParams) -> types.WorkspaceEdit | None:
    if (program := ls.programs.get(params.text_document.uri)) is None:
        return None
    try:
        places = rename(program.document, program.offset(params.position), params.new_name)
    except PlayproofError as error:
        raise JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed) from None
    changes: dict[str, list[types.TextEdit]] = {}
    for location in map(program.location_of, places):
        changes.setdefault(location.uri, []).append(types.TextEdit(location.range, params.new_name))
    return types.WorkspaceEdit(changes)
