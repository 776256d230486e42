"""Lists of ground facts."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from playproof.base.clock import check_time
from playproof.ceptre.kernel.syntax import Node
from playproof.ceptre.kernel.terms import Compound, Fact
from playproof.ceptre.kernel.typecheck import Scope, Typer

MAX_FACTS = 5_000_000  # in one context; splicing can double the size at each line

#: Gives the facts that a string stands for, as the row of a picture with this number.
ReadRow = Callable[[Node, int], Iterable[Fact]]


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
    body: Sequence[Node], earlier: Mapping[str, tuple[Fact, ...]], read_row: ReadRow, typer: Typer
) -> tuple[Fact, ...]:
    """Each member is a fact, an earlier context, or a string that is a row of the picture."""
    facts: list[Fact] = []
    row = 0
    for node in (member for part in body for member in part.flatten(",")):
        check_time()
        inner = node.children[0] if node.kind == "!" else node
        is_context = inner.kind == "name" and inner.text in earlier
        if node.kind == "string":
            facts += read_row(node, row)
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
