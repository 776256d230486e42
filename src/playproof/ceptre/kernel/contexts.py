"""Lists of ground facts, and the pictures of levels that stand for such lists."""

import json
from collections.abc import Iterator, Mapping, Sequence

from playproof.base.budget import check_time
from playproof.ceptre.kernel.patterns import build_all
from playproof.ceptre.kernel.program import Atom
from playproof.ceptre.kernel.syntax import Node
from playproof.ceptre.kernel.terms import Compound, Fact
from playproof.ceptre.kernel.typecheck import Scope, Typer

MAX_FACTS = 5_000_000  # in one context; splicing can double the size at each line

#: The facts that each character of a picture stands for. Their variables are the column and row.
Legend = Mapping[str, Sequence[Atom]]


def check_fact(node: Node, typer: Typer) -> Fact:
    inner = node.children[0] if node.kind == "!" else node
    head, arguments = inner.split()
    if head.kind != "name":
        typer.report.error(node, "not a fact", inner=inner.kind)
        return Fact("")
    scope = Scope()
    scope.closed = "variable in fact"
    kind, terms = typer.atom(head, arguments, scope)
    if kind not in ("", "pred"):
        typer.fault(head, "not part of a state", kind=kind)
    ground = tuple([term for term in terms if isinstance(term, str | int | Compound)])
    return Fact(head.text, ground, node.kind == "!")


def check_context(
    body: Sequence[Node], earlier: Mapping[str, tuple[Fact, ...]], legend: Legend, typer: Typer
) -> tuple[Fact, ...]:
    """Each member is a fact, an earlier context, or a string that is a row of the picture."""
    facts: list[Fact] = []
    row = 0
    for node in (member for part in body for member in part.flatten(",")):
        check_time()
        inner = node.children[0] if node.kind == "!" else node
        is_context = inner.kind == "name" and inner.text in earlier
        if node.kind == "string":
            facts += _row(node, row, legend, typer)
            row += 1
        elif not is_context or inner.text in typer.signature.predicates:
            facts.append(check_fact(node, typer))
        elif node.kind == "!":
            typer.report.error(node, "persistent context", name=inner.text)
        elif len(facts) + len(earlier[inner.text]) > MAX_FACTS:
            typer.report.error(node, "huge context", limit=MAX_FACTS)
        else:
            facts += earlier[inner.text]
    return tuple(facts)


def _row(node: Node, row: int, legend: Legend, typer: Typer) -> Iterator[Fact]:
    for column, character in enumerate(json.loads(node.text)):
        if character not in legend and character != " ":
            typer.report.error(node, "not in the legend", character=character, column=column)
            return
        for atom in legend.get(character, ()):
            yield Fact(atom.predicate, build_all(atom.arguments, [column, row]), atom.mark == "!")
