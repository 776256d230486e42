"""Levels typed as pictures: `#legend "@" : man X Y` says what a character stands for."""

import json
from collections.abc import Iterator, Sequence

from playproof.ceptre.kernel.patterns import build_all
from playproof.ceptre.kernel.program import Atom
from playproof.ceptre.kernel.rules import RuleChecker, factors
from playproof.ceptre.kernel.syntax import Node
from playproof.ceptre.kernel.terms import Fact
from playproof.ceptre.kernel.typecheck import Scope


class Legend:
    """In the facts of an entry, X is the character's column and Y its row."""

    def __init__(self, entries: Sequence[Node], checker: RuleChecker) -> None:
        self._report = checker.typer.report
        self._atoms: dict[str, list[Atom]] = {" ": []}
        for entry in entries:
            parts = entry.children[0].children if entry.children else ()
            is_labelled = parts and (entry.children[0].kind, parts[0].kind) == (":", "string")
            if is_labelled and len(character := json.loads(parts[0].text)) == 1:
                self._report.name_once(parts[0], "legend entry")
                self._atoms[character] = self._facts(parts[1], checker)
            else:
                self._report.error(entry, "bad directive")

    def _facts(self, node: Node, checker: RuleChecker) -> list[Atom]:
        scope, errors = Scope(), self._report.errors
        for name in ("X", "Y"):
            scope.add(node._replace(kind="name", text=name))
        scope.closed = "unbound in legend"
        parts = checker.conclusions(factors(node), scope)
        atoms = [part for part in parts if isinstance(part, Atom)]
        if len(atoms) < len(parts):
            self._report.error(node, "bad legend")
        for variable in scope.variables[:2]:
            checker.typer.check_numeric(node, variable.type)
        return atoms if self._report.errors == errors else []

    def read_row(self, node: Node, row: int) -> Iterator[Fact]:
        for column, character in enumerate(json.loads(node.text)):
            if character not in self._atoms:
                self._report.error(node, "not in the legend", character=character, column=column)
                return
            for atom in self._atoms[character]:
                arguments = build_all(atom.arguments, [column, row])
                yield Fact(atom.predicate, arguments, atom.mark == "!")
