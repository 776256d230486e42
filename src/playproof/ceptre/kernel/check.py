"""Source text to a checked program. Only this pass may reject one."""

import json
from collections import defaultdict
from collections.abc import Sequence

from playproof.base.budget import check_time
from playproof.base.source import Source
from playproof.ceptre.kernel import program as ir
from playproof.ceptre.kernel.contexts import check_context, check_fact
from playproof.ceptre.kernel.declarations import declare_all
from playproof.ceptre.kernel.generative import check_grammar
from playproof.ceptre.kernel.parser import Parser
from playproof.ceptre.kernel.patterns import Var, needed
from playproof.ceptre.kernel.program import Atom, Program, Query, Restriction, Rule
from playproof.ceptre.kernel.rules import RuleChecker, factors, is_qui, sides
from playproof.ceptre.kernel.sensing import is_sensor
from playproof.ceptre.kernel.signature import INTEGER, Signature
from playproof.ceptre.kernel.syntax import Node, Place, Report
from playproof.ceptre.kernel.terms import Fact
from playproof.ceptre.kernel.typecheck import Scope, Typer


def check_program(source: Source, signature: Signature | None = None) -> Program:
    """What a program means, without warnings or its looks. Raises InputError if it has a fault."""
    report = Report(source)
    typer = Typer(signature or Signature(), report, ordered=True)
    program = Checker(typer, declare_all(Parser(report, set()).items(), typer)).program()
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


def read_fact(program: Program, text: str, name: str = "<fact>") -> Fact:  # FORWARD
    report = Report(Source(text, name))
    node = Parser(report, program.signature.names()).phrase()
    fact = check_fact(node, Typer(program.signature, report, ordered=False))
    report.finish()
    return fact


def check_restriction(program: Program, source: Source) -> Restriction:  # FORWARD
    from playproof.ceptre.kernel import restrictions

    return restrictions.check_restriction(program, source)


class Checker:
    """Checks the items of a program that are not declarations."""

    def __init__(self, typer: Typer, items: Sequence[Node], player_type: str = "") -> None:
        self._typer = typer
        self._report = typer.report
        self._items = items
        self._names: defaultdict[str, dict[str, Place]] = defaultdict(dict)
        self._stages = self._names["stage"]
        for item in self._all("stage block"):
            self._name_once(item, "stage")
        self.rule_checker = RuleChecker(typer, self._stages, player_type)
        self._rules: list[Rule] = []
        self._clauses: dict[str, list[ir.Clause]] = {}
        self._contexts: dict[str, tuple[Fact, ...]] = {}
        self._legend: dict[str, list[Atom]] = {}
        self._traces: list[ir.Trace] = []
        self._interactive: set[str] = set()
        self._invariants: list[ir.Invariant] = []
        self._grammars: list[ir.Grammar] = []
        self._payoffs: list[ir.Payoff] = []
        self._secrets: list[ir.Secret] = []
        self._unnamed = 0

    def _all(self, *kinds: str) -> list[Node]:
        """The blocks of these kinds, or the directives of these names."""
        return [i for i in self._items if (i.text if i.kind == "directive" else i.kind) in kinds]

    def program(self) -> Program:
        for item in self._all("#legend"):
            self._legend_entry(item)
        for item in self._items:
            check_time()
            self._item(item)
        strategies = {}
        for item in self._all("strategy block"):
            self._name_once(item, "strategy")
            strategies[item.text] = self.restriction(item.children, self._rules)
        self._prove_from_facts()
        signature, kind = self._typer.signature, self.rule_checker.player_type
        has_by = any(rule.by is not None for rule in self._rules)
        players = (signature.values(kind) if kind else None) or ("player",)
        return Program(
            self._report.source,
            signature,
            self._stages,
            tuple(rule._replace(id=number) for number, rule in enumerate(self._rules)),
            {name: tuple(clauses) for name, clauses in self._clauses.items()},
            self._contexts,
            tuple(self._traces),
            frozenset(() if has_by else self._interactive),
            tuple(self._invariants),
            tuple(self._grammars),
            strategies,
            players=players if has_by else players[:1],
            player_type=kind,
            payoffs=tuple(self._payoffs),
            secrets=tuple(self._secrets),
            display=tuple(self._all("#board", "#tile")),
        )

    def _name_once(self, name: Node, what: str) -> None:
        taken = self._names[what]
        if name.text in taken:
            self._report.error(name, "named twice", what=what, first=taken[name.text].at)
        taken.setdefault(name.text, self._report.place(name))

    def _item(self, item: Node) -> None:
        if item.kind == "stage block":
            self._rules += filter(None, (self._stage_rule(m, item.text) for m in item.children))
        elif item.kind == "context block":
            self._name_once(item, "context")
            if item.text in self._typer.signature.predicates:
                self._report.error(item, "context named as predicate")
            self._contexts[item.text] = self._context(item.children)
        elif item.kind == "signature block":
            self._name_once(item, "signature or invariant")
            self._grammars += check_grammar(item, self._typer)
        elif item.kind == "directive":
            self._directive(item)
        elif item.kind != "strategy block":
            self._top_level(item)

    def _context(self, body: Sequence[Node]) -> tuple[Fact, ...]:
        return check_context(body, self._contexts, self._legend, self._typer)

    def _label(self, item: Node) -> tuple[Node, tuple[Node, ...], Node]:
        """An item's name, its options and its body. One without a name gets the next number."""
        if item.kind != ":":
            self._unnamed += 1
            return item._replace(text=f"`anon{self._unnamed - 1}"), (), item
        name, rest = item.children[0].split()
        if name.kind != "name" or [node.kind for node in rest] not in ([], ["[]"]):
            self._report.error(item.children[0], "bad label")
            rest = ()
        return name, rest[0].children if rest else (), item.children[1]

    def _stage_rule(self, item: Node, stage: str) -> Rule | None:
        check_time()
        name, options, body = self._label(item)
        if body.kind in ("-o", "o-"):
            return self.rule_checker.rule(name, *sides(body), options)._replace(stage=stage)
        self._report.error(item, "not a rule")
        return None

    def _top_level(self, item: Node) -> None:
        name, options, body = self._label(item)
        self._name_once(name, "rule or clause")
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
        for stage in (*sources, *targets):
            if stage.text not in self._stages:
                self._report.warn(stage, "link to unknown stage", known=(self._stages,))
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

    def restriction(self, items: Sequence[Node], rules: Sequence[Rule]) -> Restriction:
        """A strategy's items: rules that restrict those of their names, and `~name` to ban one."""
        known = {rule.name for rule in rules if rule.link is None}
        names, allowed = set(), []
        for item in items:
            if item.kind not in ("~", ":") or (
                item.kind == "~" and item.children[0].kind != "name"
            ):
                self._report.error(item, "bad strategy item")
                continue
            name = item.children[0].split()[0]
            names.add(name.text)
            if name.text not in known:
                self._report.error(name, "unknown rule", known=(known,))
            if item.kind == ":" and (rule := self._stage_rule(item, "")):
                allowed.append(rule)
        return Restriction(frozenset(names), tuple(allowed))

    def _directive(self, item: Node) -> None:
        kinds = [node.kind for node in item.children]
        if item.text == "#never" and kinds:
            self._never(item.children[0])
        elif item.text == "#interactive" and kinds == ["name"]:
            self._is_stage(item.children[0])
            self._interactive.add(item.children[0].text)
        elif item.text == "#trace" and kinds[:-1] in (["_", "name"], ["number", "name"]):
            self._trace(*item.children)
        elif item.text == "#payoff" and kinds:
            self._payoff(*item.children)
        elif item.text == "#secret" and kinds:
            self._secret(item.children)
        elif item.text not in ("#legend", "#board", "#tile"):
            self._report.error(item, "bad directive")

    def _is_stage(self, node: Node, *, needed: bool = True) -> bool:
        if node.text not in self._stages and node.text not in self._report.faulty_names:
            tell = self._report.error if needed else self._report.warn
            tell(node, "unknown stage", stages=self._stages)
        return node.text in self._stages

    def _never(self, node: Node) -> None:
        name = ""
        if node.kind == ":":
            label, node = node.children
            self._name_once(label, "signature or invariant")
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

    def _payoff(self, player: Node, value: Node, pattern: Node) -> None:
        scope = Scope()
        query = self.rule_checker.pattern(pattern, scope)
        scope.closed = "unbound in payoff"
        paid = self.rule_checker.player(player, scope)
        amount = self._typer.term(value, INTEGER, scope, numeric=True)
        self._payoffs.append(ir.Payoff(paid, amount, query, self._report.place(value)))

    def _secret(self, words: Sequence[Node]) -> None:
        head, scope = words[0].split()[0], Scope()
        nodes = [*words[0].split()[1], *words[1:]]
        declaration = self._typer.signature.predicates.get(head.text)
        addressed = len(nodes) >= 2 and nodes[-2].text == "to"
        if declaration and len(declaration.arguments) == len(nodes):
            addressed = False  # `to` is one of the program's constants
        kind, arguments = self._typer.atom(head, nodes[:-2] if addressed else nodes, scope)
        if kind not in ("", "pred") or needed(arguments):
            self._report.error(head, "bad secret")
        scope.closed = "unbound in secret"
        to = self.rule_checker.player(nodes[-1], scope) if addressed else None
        place = self._report.place(head)
        self._secrets.append(ir.Secret(head.text, arguments, to, tuple(scope.variables), place))

    def _legend_entry(self, item: Node) -> None:
        """`#legend "@" : man X Y`, where X is the character's column and Y its row."""
        entry = item.children[0].children if item.children and item.children[0].kind == ":" else ()
        if not entry or entry[0].kind != "string" or len(json.loads(entry[0].text)) != 1:
            self._report.error(item, "bad directive")
            return
        self._name_once(entry[0], "legend entry")
        scope = Scope()
        for name in "XY":
            scope.add(item._replace(kind="name", text=name))
        scope.closed = "unbound in legend"
        parts = self.rule_checker.conclusions(factors(entry[1]), scope)
        atoms = [part for part in parts if isinstance(part, Atom)]
        if len(atoms) < len(parts):
            self._report.error(entry[1], "bad legend")
        for variable in scope.variables[:2]:
            self._typer.check_numeric(entry[1], variable.type)
        self._legend[json.loads(entry[0].text)] = [] if self._report.errors else atoms

    def _prove_from_facts(self) -> None:
        """In the reference, a `bwd` atom written inside `#trace` is a fact that proves itself."""
        signature = self._typer.signature
        places = {fact.predicate: trace.place for trace in self._traces for fact in trace.facts}
        for name, place in places.items():
            declaration = signature.predicates.get(name)
            if declaration and declaration.kind == "bwd" and not is_sensor(signature, name):
                variables = tuple(ir.Variable("_", kind) for kind in declaration.arguments)
                head = tuple(map(Var, range(len(variables))))
                body = (Atom(name, head, "", place),)
                clause = ir.Clause(name, name, head, body, variables, place)
                self._clauses.setdefault(name, []).append(clause)
