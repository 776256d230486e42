"""Syntax trees to generative signatures."""

from collections.abc import Iterator, Sequence

from playproof.ceptre.kernel.contexts import check_fact
from playproof.ceptre.kernel.program import Grammar, Production, Program
from playproof.ceptre.kernel.rules import RuleChecker, factors, sides
from playproof.ceptre.kernel.syntax import Node
from playproof.ceptre.kernel.typecheck import Typer


def check_items(program: Program, blocks: Sequence[Node], checker: RuleChecker) -> Program:
    grammars = (grammar for block in blocks for grammar in _grammar(block, checker.typer))
    return program._replace(grammars=tuple(grammars))


def _grammar(block: Node, typer: Typer) -> Iterator[Grammar]:
    """A `signature` block. Its seed is a line without `-o`, or else the first rule's left side."""
    report, seeds, rules = typer.report, [], []
    report.name_once(block, "signature or invariant")
    for item in block.children:
        line = item.children[1] if item.kind == ":" else item
        if line.kind not in ("-o", "o-"):
            seeds.append(line)
            continue
        left, right = sides(line)
        if len(left) != 1 or left[0].kind != "name":
            report.error(line, "bad generative rule")
        elif left[0].text in typer.signature.predicates:
            report.error(left[0], "predicate as nonterminal")
        else:
            rules.append((left[0], right))
    if len(seeds) > 1:
        report.error(seeds[1], "two seeds")
    if not rules and not seeds:
        report.error(block, "empty signature")
        return
    nonterminals = {name.text for name, _ in rules}

    def production(name: str, right: Sequence[Node]) -> Production:
        inner = [n for n in right if n.kind == "name" and n.text in nonterminals]
        facts = [check_fact(n, typer) for n in right if n not in inner]
        return Production(name, tuple(n.text for n in inner), tuple(facts))

    start = production("", factors(seeds[0]) if seeds else [rules[0][0]])
    productions = tuple(production(name.text, right) for name, right in rules)
    yield Grammar(block.text, start, productions, report.place(block))
