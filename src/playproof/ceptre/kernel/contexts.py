"""Lists of ground facts: contexts, and the generative signatures that describe sets of them."""

from collections.abc import Mapping, Sequence

from playproof.base.source import did_you_mean
from playproof.ceptre.kernel.program import Grammar, Production
from playproof.ceptre.kernel.rules import factors, sides
from playproof.ceptre.kernel.syntax import Node
from playproof.ceptre.kernel.terms import Compound, Fact
from playproof.ceptre.kernel.typecheck import Scope, Typer

MAX_FACTS = 5_000_000  # in one context; splicing can double the size at each line


def check_fact(node: Node, typer: Typer) -> Fact | None:
    inner = node.children[0] if node.kind == "!" else node
    head, arguments = inner.split()
    if head.kind != "name":
        hint = "facts in a context are separated by commas" if inner.kind == "*" else ""
        typer.report.error(node, "this is not a fact", hint)
        return None
    declaration = typer.find(head, typer.signature.predicates, "predicate")
    if declaration and declaration.kind != "pred":
        hint = "state it as a clause, outside the context" if declaration.kind == "bwd" else ""
        typer.fault(head, f"`{head.text}` is `{declaration.kind}`, and not part of a state", hint)
    scope = Scope()
    scope.closed = "is a variable, but a fact has none"
    terms = typer.terms(arguments, typer.argument_types(declaration, head, arguments), scope)
    ground = tuple([term for term in terms if isinstance(term, str | int | Compound)])
    return Fact(head.text, ground, node.kind == "!")


def check_context(
    body: Sequence[Node], earlier: Mapping[str, tuple[Fact, ...]], typer: Typer
) -> tuple[Fact, ...]:
    facts: list[Fact] = []
    for node in (member for part in body for member in part.flatten(",")):
        inner = node.children[0] if node.kind == "!" else node
        if inner.kind != "name" or inner.text in typer.signature.predicates:
            facts += filter(None, [check_fact(node, typer)])
        elif inner.text not in earlier and (hint := did_you_mean(inner.text, earlier)):
            typer.fault(inner, f"unknown context or predicate `{inner.text}`", hint)
            facts.append(Fact(inner.text, (), node.kind == "!"))
        elif inner.text not in earlier:
            facts += filter(None, [check_fact(node, typer)])
        elif node.kind == "!":
            message = f"`{inner.text}` is a context, and `!` marks one fact"
            typer.report.error(node, message, f"put `!` on the facts inside `{inner.text}`")
        elif len(facts) + len(earlier[inner.text]) > MAX_FACTS:
            typer.report.error(node, f"a context holds at most {MAX_FACTS:,} facts")
        else:
            facts += earlier[inner.text]
    return tuple(facts)


def check_grammar(block: Node, typer: Typer) -> Grammar | None:
    """A `signature` block. Its seed is a line without `-o`, or else the first rule's left side."""
    report = typer.report
    lines = [item.children[1] if item.kind == ":" else item for item in block.children]
    seeds = [line for line in lines if line.kind not in ("-o", "o-")]
    rules = []
    for line in lines:
        if line.kind in ("-o", "o-"):
            left, right = sides(line)
            if len(left) != 1 or left[0].kind != "name":
                report.error(line, "a generative rule rewrites one nonterminal, which is a name")
            elif left[0].text in typer.signature.predicates:
                message = f"`{left[0].text}` is a predicate, so it cannot be a nonterminal"
                report.error(left[0], message, "give the nonterminal a name that is not declared")
            else:
                rules.append((left[0], right))
    if len(seeds) > 1:
        report.error(seeds[1], "a signature has one seed", "join its parts with `*`")
    if not rules and not seeds:
        report.error(block, f"the signature `{block.text}` is empty")
        return None
    nonterminals = {name.text for name, _ in rules}

    def production(name: str, right: Sequence[Node]) -> Production:
        inner = [n for n in right if n.kind == "name" and n.text in nonterminals]
        facts = [check_fact(n, typer) for n in right if n not in inner]
        return Production(name, tuple(n.text for n in inner), tuple(filter(None, facts)))

    start = production("", list(factors(seeds[0])) if seeds else [rules[0][0]])
    productions = tuple(production(name.text, right) for name, right in rules)
    return Grammar(block.text, start, productions, report.place(block))
