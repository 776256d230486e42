"""A program in an editor: its faults, and what is known of its names even while it has faults."""

from functools import cached_property

from playproof.base.errors import Diagnostic, InputError
from playproof.base.source import Source
from playproof.ceptre.editing.mentions import Mention, Symbol, mentions
from playproof.ceptre.frontend.checking import check_parsed
from playproof.ceptre.frontend.recovery import RecoveringParser
from playproof.ceptre.kernel.program import Program
from playproof.ceptre.kernel.signature import Declaration, Signature
from playproof.ceptre.kernel.syntax import Node, Report


class Document:
    """Offsets are those of `source.text`. `program` is None while there are errors."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.signature = Signature()
        self.program: Program | None = None
        self.diagnostics: tuple[Diagnostic, ...]
        self._items: list[Node] = []  # stays empty if there are too many errors to go on
        report = Report(source)
        try:
            self._items = RecoveringParser(report, set()).items()
            self.program = check_parsed(self._items, report, self.signature)
            self.diagnostics = self.program.warnings
        except InputError as error:
            self.diagnostics = error.diagnostics

    @cached_property
    def mentions(self) -> list[Mention]:
        return mentions(self._items, self.signature, self.source.text)

    def mention_at(self, offset: int) -> Mention | None:
        """The name under a cursor, which may also stand just after it."""
        return next((m for m in reversed(self.mentions) if m.at <= offset <= m.end), None)

    def mentions_of(self, symbol: Symbol) -> list[Mention]:
        return [mention for mention in self.mentions if mention.symbol == symbol]

    def definition(self, offset: int) -> Mention | None:
        """Where the name under a cursor is declared. For a variable, where it first occurs."""
        if mention := self.mention_at(offset):
            return next(m for m in self.mentions_of(mention.symbol) if m.declares)
        return None

    def declaration(self, symbol: Symbol) -> Declaration | None:
        tables = {
            "type": self.signature.types,
            "constructor": self.signature.constructors,
            "predicate": self.signature.predicates,
        }
        return tables.get(symbol.kind, {}).get(symbol.name)


def declared_as(declaration: Declaration) -> str:
    """What follows the name in a declaration, as in `player nat : pred`."""
    return " ".join((*declaration.arguments, ":", declaration.result or declaration.kind))
