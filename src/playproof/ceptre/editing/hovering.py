"""What to say of the name under the mouse."""

from typing import NamedTuple

from playproof.ceptre.editing.document import Document, declared_as
from playproof.ceptre.editing.mentions import Mention, Symbol

_MOST_MEMBERS = 12


class Hover(NamedTuple):
    """The name's declaration as `code`, and the `comment` that its author gave it."""

    mention: Mention
    code: str
    comment: str


def hover(document: Document, offset: int) -> Hover | None:
    mention, definition = document.mention_at(offset), document.definition(offset)
    if mention is None or definition is None:
        return None
    symbol = mention.symbol
    if symbol.kind == "variable":
        kind = _variable_type(document, symbol)
        return Hover(mention, f"{symbol.name} : {kind}" if kind else symbol.name, "")
    return Hover(mention, _code(document, symbol), _comment(document.source.text, definition.at))


def _code(document: Document, symbol: Symbol) -> str:
    declaration = document.declaration(symbol)
    if declaration is None:
        return f"{symbol.kind} {symbol.name}"
    code = f"{symbol.name} {declared_as(declaration)}"
    members = document.signature.members(symbol.name) if symbol.kind == "type" else ()
    if 0 < len(members) <= _MOST_MEMBERS:
        code += " = " + " | ".join(" ".join((m.name, *m.arguments)) for m in members)
    return code + "."


def _variable_type(document: Document, symbol: Symbol) -> str:
    """Types are known for the variables of rules and clauses, once the program has no errors."""
    if (program := document.program) is None:
        return ""
    scopes = [(rule.place.at, rule.query.variables) for rule in program.rules]
    scopes += [(c.place.at, c.variables) for clauses in program.clauses.values() for c in clauses]
    variables = dict(scopes).get(symbol.scope, ())
    return next((variable.type for variable in variables if variable.name == symbol.name), "")


def _comment(text: str, at: int) -> str:
    """The comment at the end of a declaration's line, or else the comment lines just above it."""
    start = text.rfind("\n", 0, at) + 1
    code, _, beside = text[start:].partition("\n")[0].partition("%")
    if beside and '"' not in code:
        return beside.strip("% ")
    above: list[str] = []
    for line in reversed(text[:start].splitlines()):
        if not line.lstrip().startswith("%"):
            break
        above.insert(0, line.strip("% \t"))
    return "\n".join(above)
