"""Strategies as rules: some restrict the rules of their names, and `~name` forbids one."""

from collections.abc import Sequence

from playproof.base.source import Source
from playproof.ceptre.kernel.parser import Parser
from playproof.ceptre.kernel.program import Program, Restriction
from playproof.ceptre.kernel.rules import RuleChecker
from playproof.ceptre.kernel.syntax import Node, Report
from playproof.ceptre.kernel.typecheck import Typer


def check_items(program: Program, blocks: Sequence[Node], checker: RuleChecker) -> Program:
    for block in blocks:
        checker.typer.report.name_once(block, "strategy")
    strategies = {block.text: _restriction(program, block.children, checker) for block in blocks}
    return program._replace(strategies=strategies)


def check_restriction(program: Program, source: Source) -> Restriction:
    """A strategy from a text that holds only its rules."""
    report = Report(source)
    checker = RuleChecker(Typer(program.signature, report, ordered=False), (), program.player_type)
    restriction = _restriction(program, Parser(report, program.signature.names()).items(), checker)
    report.finish()
    return restriction


def _restriction(program: Program, items: Sequence[Node], checker: RuleChecker) -> Restriction:
    known, names = {rule.name for rule in program.rules if rule.link is None}, set()
    for item in items:
        if item.kind == ":" or (item.kind == "~" and item.children[0].kind == "name"):
            name = item.children[0].split()[0]
            names.add(name.text)
            if name.text not in known:
                checker.typer.report.error(name, "unknown rule", known=(known,))
        else:
            checker.typer.report.error(item, "bad strategy item")
    rules = checker.stage_rules((item for item in items if item.kind == ":"), "")
    return Restriction(frozenset(names), tuple(rules))
