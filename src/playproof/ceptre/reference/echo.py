"""The reference's way to write facts, and its echo of each declaration."""

from bisect import bisect_left
from collections.abc import Iterator

from playproof.ceptre.kernel.parser import Parser
from playproof.ceptre.kernel.program import Program
from playproof.ceptre.kernel.signature import Signature
from playproof.ceptre.kernel.syntax import Node, Report
from playproof.ceptre.kernel.terms import Fact


def show_fact(fact: Fact, signature: Signature) -> str:
    text = signature.show_fact(fact)
    return f"({text})" if fact.arguments else text


def echo(program: Program) -> Iterator[str]:
    signature = program.signature
    tables = (signature.types, signature.constructors, signature.predicates)
    lines = {
        d.at: f"{' '.join((d.name, *d.arguments))}: {d.result or d.kind}."
        for table in tables
        for d in table.values()
    }
    for rule in program.rules:
        lines[rule.place.at] = _rule("forward", rule.name, rule.query.shown)
    for clause in (clause for group in program.clauses.values() for clause in group):
        lines[clause.place.at] = _rule("backward", clause.name, len(clause.variables))
    offsets = sorted(lines)

    def describe(item: Node) -> Iterator[str]:
        if item.kind == "stage block":
            yield f"stage {item.text} {{"
            yield "\n".join(line for member in item.children for line in describe(member))
            yield "}"
        elif item.kind == "context block":
            facts = ", ".join(show_fact(fact, signature) for fact in program.contexts[item.text])
            yield f"context {item.text} {{ {facts} }}"
        elif item.kind == "directive":
            words = " ".join((item.text, *(child.text for child in item.children)))
            yield {"#interactive": f"{words}.", "#builtin": words}.get(
                item.text, f"{item.text} ..."
            )
        else:
            inside = offsets[bisect_left(offsets, item.at) : bisect_left(offsets, item.end)]
            yield from (lines[at] for at in inside)

    for item in Parser(Report(program.source), set()).items():
        yield from describe(item)


def ending_in_unit(program: Program) -> set[int]:
    """The offsets of the rules whose last conclusion is `()`. The reference makes their facts in
    the opposite order."""
    found = set()
    for block in Parser(Report(program.source), set()).items():
        for item in block.children if block.kind == "stage block" else (block,):
            rule = item.children[1] if item.kind == ":" else item
            if rule.kind in ("-o", "o-"):
                *_, last = rule.children[1 if rule.kind == "-o" else 0].flatten("*")
                if last.kind == "()":
                    found.add(item.at)
    return found


def _rule(direction: str, name: str, variables: int) -> str:
    return f"{direction} chaining rule {name.lstrip('`')} with {variables} free variables..."
