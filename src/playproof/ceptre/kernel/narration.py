"""Narration: a text with holes for variables, and the line that a firing makes of it."""

import json
import re
from collections.abc import Iterator

from playproof.ceptre.kernel.patterns import Values, Var, build, variables
from playproof.ceptre.kernel.program import Hole, Narration, Rule
from playproof.ceptre.kernel.signature import Signature
from playproof.ceptre.kernel.syntax import Node
from playproof.ceptre.kernel.typecheck import Scope, Typer

_HOLE = re.compile(r"\{([^\s{}]+)\}")


def pieces_of(node: Node, typer: Typer, scope: Scope) -> Iterator[str | Hole]:
    """Braces that hold anything but a variable stay as they are."""
    for index, piece in enumerate(_HOLE.split(json.loads(node.text))):
        name = piece.removeprefix("^").replace("’", "'").replace("′", "'")
        if index % 2 and name[:1].isupper():
            hole = typer.term(node._replace(kind="name", text=name), "", scope)
            yield from (Hole(slot, piece[0] == "^") for slot in variables((hole,)))
        else:
            yield f"{{{piece}}}" if index % 2 else piece


def narrate(narration: Narration, rule: Rule, values: Values, signature: Signature) -> str:
    texts = []
    for piece in narration.pieces:
        if isinstance(piece, str):
            texts.append(piece)
        else:
            kind = rule.query.variables[piece.slot].type
            text = signature.tell(build(Var(piece.slot), values), kind)
            texts.append(text[:1].title() + text[1:] if piece.capital else text)
    return "".join(texts)
