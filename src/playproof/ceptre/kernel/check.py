"""Source text to a checked program. Only this pass may reject one."""

from collections.abc import Iterable, Sequence
from importlib import import_module

from playproof.base.source import Source
from playproof.ceptre.kernel import program as ir
from playproof.ceptre.kernel.contexts import ReadRow, check_context
from playproof.ceptre.kernel.declarations import declare_all
from playproof.ceptre.kernel.parser import Parser
from playproof.ceptre.kernel.program import Program, Query, Rule
from playproof.ceptre.kernel.rules import RuleChecker, is_qui, sides
from playproof.ceptre.kernel.signature import Signature
from playproof.ceptre.kernel.syntax import Node, Report
from playproof.ceptre.kernel.terms import Fact
from playproof.ceptre.kernel.typecheck import Scope, Typer

#: Items that change no play. Each is checked by the `check_items` of a module of its own, which is
#: loaded only for a program that has such items, and a claim that needs them.
EXTRAS = {
    "generative": ("signature block",),
    "stakes": ("#payoff", "#secret"),
    "restrictions": ("strategy block",),
}
_LATER = ("#legend", "#board", "#tile", *(kind for kinds in EXTRAS.values() for kind in kinds))


def check_program(source: Source, extras: Iterable[str] = EXTRAS, narrated: bool = True) -> Program:
    """What a program means, without warnings or its looks. Raises InputError if it has a fault."""
    report = Report(source)
    typer = Typer(Signature(), report, ordered=True)
    items = declare_all(Parser(report, set()).items(), typer)
    program = Checker(typer, items, narrated).program(extras)
    report.finish()
    return program


def check_pattern(program: Program, text: str, name: str = "<pattern>") -> Query:
    """A pattern, written like the left side of a rule."""
    report = Report(Source(text, name))
    node = Parser(report, program.signature.names()).phrase()
    typer = Typer(program.signature, report, ordered=False)
    query = RuleChecker(typer, program.stage_names()).pattern(node, Scope())
    report.finish()
    return query._replace(text=text)


def _kind(item: Node) -> str:
    return item.text if item.kind == "directive" else item.kind


class Checker:
    """Checks the items of a program that are not declarations."""

    def __init__(self, typer: Typer, items: Sequence[Node], narrated: bool = True) -> None:
        self._typer = typer
        self._report = typer.report
        self._items = items
        self._stages = {item.text: self._report.place(item) for item in self._all("stage block")}
        self.rule_checker = RuleChecker(typer, self._stages, narrated=narrated)
        self._rules: list[Rule] = []
        self._clauses: dict[str, list[ir.Clause]] = {}
        self._contexts: dict[str, tuple[Fact, ...]] = {}
        self._traces: list[ir.Trace] = []
        self._interactive: set[str] = set()
        self._invariants: list[ir.Invariant] = []
        self._read_row: ReadRow = self._no_legend
        if entries := self._all("#legend"):
            from playproof.ceptre.kernel.pictures import Legend

            self._read_row = Legend(entries, self.rule_checker).read_row

    def _all(self, *kinds: str) -> list[Node]:
        """The blocks of these kinds, or the directives of these names."""
        return [item for item in self._items if _kind(item) in kinds]

    def program(self, extras: Iterable[str] = EXTRAS) -> Program:
        for item in self._items:
            if _kind(item) not in _LATER:
                self._item(item)
        program = Program(
            self._report.source,
            self._typer.signature,
            self._stages,
            tuple(rule._replace(id=number) for number, rule in enumerate(self._rules)),
            {name: tuple(clauses) for name, clauses in self._clauses.items()},
            self._contexts,
            tuple(self._traces),
            frozenset(self._interactive),
            tuple(self._invariants),
            display=tuple(self._all("#board", "#tile")),
        )
        for module in extras:
            if items := self._all(*EXTRAS[module]):
                check_items = import_module(f"{__package__}.{module}").check_items
                program = check_items(program, items, self.rule_checker)
        if any(trace.faults for trace in program.traces):
            from playproof.ceptre.kernel.loose import prove_from_facts

            program = prove_from_facts(program)
        kind = self.rule_checker.player_type
        players = program.signature.values(kind) or program.players
        if program.has_by:
            return program._replace(players=players, player_type=kind, interactive=frozenset())
        return program._replace(players=players[:1], player_type=kind)

    def _item(self, item: Node) -> None:
        kind, parts = _kind(item), [node.kind for node in item.children]
        if kind == "stage block":
            self._report.name_once(item, "stage")
            self._rules += self.rule_checker.stage_rules(item.children, item.text)
        elif kind == "context block":
            self._report.name_once(item, "context")
            if item.text in self._typer.signature.predicates:
                self._report.error(item, "context named as predicate")
            self._contexts[item.text] = self._context(item.children)
        elif kind == "#never" and parts:
            self._never(item.children[0])
        elif kind == "#interactive" and parts == ["name"]:
            self._is_stage(item.children[0])
            self._interactive.add(item.children[0].text)
        elif kind == "#trace" and parts[:-1] in (["_", "name"], ["number", "name"]):
            self._trace(*item.children)
        elif item.kind == "directive":
            self._report.error(item, "bad directive")
        else:
            self._top_level(item)

    def _context(self, body: Sequence[Node]) -> tuple[Fact, ...]:
        return check_context(body, self._contexts, self._read_row, self._typer)

    def _no_legend(self, row: Node, _: int) -> list[Fact]:
        self._report.error(row, "no legend")
        return []

    def _top_level(self, item: Node) -> None:
        name, options, body = self.rule_checker.label(item)
        self._report.name_once(name, "rule or clause")
        if body.kind in ("-o", "o-"):
            self._link(name, options, body)
        elif options:
            self._report.error(options[0], "clause with options")
        elif clause := self.rule_checker.clause(name.text, body):
            self._clauses.setdefault(clause.predicate, []).append(clause)

    def _link(self, name: Node, options: Sequence[Node], body: Node) -> None:
        left, right = sides(body)
        kept = [node for node in left if node.kind == "$" and node.children[0].kind == "stage"]
        sources = [n.children[0] for n in kept] + [n for n in left if n.kind == "stage"]
        targets = [n.children[0] for n in kept] + [n for n in right if n.kind == "stage"]
        left = [node for node in left if node.kind != "stage" and node not in kept]
        quis = [index for index, node in enumerate(left) if is_qui(node)]
        premises = [node for node in left if not is_qui(node)]
        conclusions = [node for node in right if node.kind != "stage"]
        rule = self.rule_checker.rule(name, premises, conclusions, options)
        if not sources:
            self._report.warn(name, "rule in no stage")
        elif len(sources) > 1 or len(quis) > 1:
            self._report.warn(name, "link never fires")
        elif len(targets) > 1:
            self._report.error(targets[1], "link with two targets")
        elif rule.by is not None:
            self._report.error(name, "link with by")
        else:
            link = ir.Link(targets[0].text if targets else None, quis[0] if quis else None)
            self._rules.append(rule._replace(stage=sources[0].text, link=link))

    def _is_stage(self, node: Node, *, needed: bool = True) -> bool:
        if node.text not in self._stages and node.text not in self._report.faulty_names:
            tell = self._report.error if needed else self._report.warn
            tell(node, "unknown stage", stages=self._stages)
        return node.text in self._stages

    def _never(self, node: Node) -> None:
        name = ""
        if node.kind == ":":
            label, node = node.children
            self._report.name_once(label, "signature or invariant")
            name = self._report.place(label).text
        pattern = self.rule_checker.pattern(node, Scope())
        self._invariants.append(ir.Invariant(name or pattern.text, pattern))

    def _trace(self, limit: Node, stage: Node, context: Node) -> None:
        self._typer.lenient, before = True, len(self._report.faults)
        facts = self._context(context.children if context.kind == "{}" else (context,))
        self._typer.lenient, faults = False, tuple(self._report.faults[before:])
        steps = int(limit.text) if limit.kind == "number" else None
        # The reference passes over a trace of an unknown stage, and runs another if there is one.
        starts = (node.text for item in self._all("#trace") for node in item.children[1:2])
        if self._is_stage(stage, needed=self._stages.keys().isdisjoint(starts)):
            place = self._report.place(context)
            self._traces.append(ir.Trace(steps, stage.text, facts, place, faults))
