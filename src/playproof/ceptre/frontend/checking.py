"""Checking a program for its author: every error in one pass, and warnings too."""

from bisect import bisect_right
from collections.abc import Sequence

from playproof.base.errors import InputError
from playproof.base.source import Source
from playproof.ceptre.frontend.appearance import check_appearance
from playproof.ceptre.frontend.lints import lint
from playproof.ceptre.frontend.recovery import RecoveringParser
from playproof.ceptre.kernel.check import Checker
from playproof.ceptre.kernel.contexts import check_fact
from playproof.ceptre.kernel.declarations import declare_all
from playproof.ceptre.kernel.parser import Parser
from playproof.ceptre.kernel.problem import Problem
from playproof.ceptre.kernel.program import Program
from playproof.ceptre.kernel.signature import Signature
from playproof.ceptre.kernel.syntax import Node, Report, diagnose
from playproof.ceptre.kernel.terms import Fact
from playproof.ceptre.kernel.typecheck import Typer


def check_program(source: Source) -> Program:
    """The kernel's program, with its warnings. Raises InputError, with every error found."""
    report = Report(source)
    return check_parsed(RecoveringParser(report, set()).items(), report, Signature())


def check_parsed(parsed: Sequence[Node], report: Report, signature: Signature) -> Program:
    """The same for a parsed text. Even if it has errors, `signature` receives its declarations."""
    typer = Typer(signature, report, ordered=True)
    items = declare_all(parsed, typer)
    checker = Checker(typer, items)
    program = checker.program()
    for fault in report.faults:
        if fault.code == "unknown name" and _is_in_context(fault.where.at, items):
            fault.details["contexts"] = program.contexts  # one of which may be what was meant
    if not report.errors:
        check_appearance(program, report, checker.rule_checker.scopes)
    if not report.errors:
        lint(program, items, checker.rule_checker.scopes, report)
    report.finish()
    if not report.faults:
        return program
    return program._replace(warnings=tuple(diagnose(report.source, report.faults)))


def _is_in_context(offset: int, items: Sequence[Node]) -> bool:
    index = bisect_right(items, offset, key=lambda item: item.at) - 1
    item = items[max(index, 0)] if items else None
    return item is not None and (item.kind == "context block" or item.text == "#trace")


def require_typed_start(problem: Problem) -> None:
    """Raise InputError if a starting fact is ill-typed. Such a program can be played, as in the
    reference, but what an analysis said of it would mislead."""
    if problem.trace.faults:
        errors = [fault._replace(severity="error") for fault in problem.trace.faults]
        raise InputError(diagnose(problem.program.source, errors))


def read_fact(program: Program, text: str, name: str = "<fact>") -> Fact:
    """A ground fact, as it is written in a context."""
    report = Report(Source(text, name))
    node = Parser(report, program.signature.names()).phrase()
    fact = check_fact(node, Typer(program.signature, report, ordered=False))
    report.finish()
    return fact
