"""A strategy that is written in a file of its own."""

from playproof.base.source import Source
from playproof.ceptre.kernel.check import Checker
from playproof.ceptre.kernel.parser import Parser
from playproof.ceptre.kernel.program import Program, Restriction
from playproof.ceptre.kernel.syntax import Report
from playproof.ceptre.kernel.typecheck import Typer


def check_restriction(program: Program, source: Source) -> Restriction:
    """A strategy from a text that holds only its rules."""
    report = Report(source)
    items = Parser(report, program.signature.names()).items()
    checker = Checker(Typer(program.signature, report, ordered=False), (), program.player_type)
    restriction = checker.restriction(items, program.rules)
    report.finish()
    return restriction
