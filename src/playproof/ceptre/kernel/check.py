"""Source text to a checked program. Only this pass may reject one."""

from collections.abc import Sequence

from playproof.base.source import Source, did_you_mean
from playproof.base.words import counted
from playproof.ceptre.kernel.contexts import check_context, check_fact, check_grammar
from playproof.ceptre.kernel.declarations import declare_all
from playproof.ceptre.kernel.lints import lint
from playproof.ceptre.kernel.parser import parse, parse_phrase, parse_rules
from playproof.ceptre.kernel.patterns import Var
from playproof.ceptre.kernel.program import (
    Atom,
    Clause,
    Grammar,
    Invariant,
    Link,
    Program,
    Query,
    Restriction,
    Rule,
    Trace,
    Variable,
    all_premises,
)
from playproof.ceptre.kernel.rules import RuleChecker, is_qui, sides
from playproof.ceptre.kernel.sensing import is_sensor
from playproof.ceptre.kernel.signature import Signature
from playproof.ceptre.kernel.syntax import Node, Place, Report
from playproof.ceptre.kernel.terms import Fact
from playproof.ceptre.kernel.typecheck import Typer

_DIRECTIVES = ("#trace", "#interactive", "#builtin", "#never")


def check_program(source: Source, signature: Signature | None = None) -> Program:
    """Raises InputError, with every error that can be found. Even then, an empty `signature`
    that is given receives the declarations."""
    report = Report(source)
    typer = Typer(signature or Signature(), report, ordered=True)
    items = declare_all(parse(report), typer)
    program = _Checker(typer, items).program()
    if not report.errors:
        lint(program, report)
    return program._replace(warnings=report.finish())


def check_pattern(program: Program, text: str, name: str = "<pattern>") -> Query:
    """A pattern, written like the left side of a rule."""
    report = Report(Source(text, name))
    node = parse_phrase(report, program.signature.names())
    typer = Typer(program.signature, report, ordered=False)
    query = RuleChecker(typer, program.stage_names()).pattern(node) if node else None
    report.finish()
    assert query is not None
    return query._replace(text=text)


def read_fact(program: Program, text: str, name: str = "<fact>") -> Fact:
    report = Report(Source(text, name))
    node = parse_phrase(report, program.signature.names())
    fact = check_fact(node, Typer(program.signature, report, ordered=False)) if node else None
    report.finish()
    assert fact is not None
    return fact


def check_restriction(program: Program, source: Source) -> Restriction:
    """A strategy from a file that holds only its rules."""
    report = Report(source)
    items = parse_rules(report, program.signature.names())
    checker = _Checker(Typer(program.signature, report, ordered=False), ())
    restriction = checker.restriction(items, program.rules)
    report.finish()
    return restriction


class _Checker:
    def __init__(self, typer: Typer, items: Sequence[Node]) -> None:
        self._typer = typer
        self._report = typer.report
        self._items = items
        self._stages: dict[str, Place] = {}
        for item in items:
            if item.kind == "stage block":
                self._name_once(item, self._stages, "stage")
        starts = (i.children[1:2] for i in items if (i.kind, i.text) == ("directive", "#trace"))
        self._can_start = any(stage.text in self._stages for start in starts for stage in start)
        self._checker = RuleChecker(typer, self._stages)
        self._rules: list[Rule] = []
        self._clauses: dict[str, list[Clause]] = {}
        self._contexts: dict[str, tuple[Fact, ...]] = {}
        self._traces: list[Trace] = []
        self._interactive: set[str] = set()
        self._invariants: list[Invariant] = []
        self._grammars: list[Grammar] = []
        self._names: dict[str, dict[str, Place]] = {}
        self._unnamed = 0

    def program(self) -> Program:
        for item in self._items:
            self._item(item)
        strategies = {}
        for item in self._items:
            if item.kind == "strategy block":
                self._name_once(item, self._names.setdefault("strategy", {}), "strategy")
                strategies[item.text] = self.restriction(item.children, self._rules)
        self._check_loose_facts()
        self._prove_from_facts()
        return Program(
            self._report.source,
            self._typer.signature,
            self._stages,
            tuple(self._rules),
            {name: tuple(clauses) for name, clauses in self._clauses.items()},
            self._contexts,
            tuple(self._traces),
            frozenset(self._interactive),
            tuple(self._invariants),
            tuple(self._grammars),
            strategies,
        )

    def _name_once(self, name: Node, taken: dict[str, Place], what: str) -> None:
        if name.text in taken:
            hint = f"the first is at line {taken[name.text].line}"
            self._report.error(name, f"there is already a {what} named `{name.text}`", hint)
        taken.setdefault(name.text, self._report.place(name))

    def _item(self, item: Node) -> None:
        if item.kind == "stage block":
            for member in item.children:
                if rule := self._stage_rule(member, item.text):
                    self._rules.append(rule._replace(id=len(self._rules)))
        elif item.kind == "context block":
            self._name_once(item, self._names.setdefault("context", {}), "context")
            if item.text in self._typer.signature.predicates:
                self._report.error(item, f"`{item.text}` is already the name of a predicate")
            self._contexts[item.text] = check_context(item.children, self._contexts, self._typer)
        elif item.kind == "signature block":
            self._name_once(item, self._names.setdefault("invariant", {}), "signature or invariant")
            self._grammars += filter(None, [check_grammar(item, self._typer)])
        elif item.kind == "directive":
            self._directive(item)
        elif item.kind != "strategy block":
            self._top_level(item)

    def _label(self, item: Node) -> tuple[Node, tuple[Node, ...], Node]:
        """An item's name, its options and its body. One without a name gets the next number."""
        if item.kind != ":":
            self._unnamed += 1
            return item._replace(text=f"`anon{self._unnamed - 1}"), (), item
        name, rest = item.children[0].split()
        if name.kind != "name" or [node.kind for node in rest] not in ([], ["[]"]):
            hint = "a declaration ends in `: pred.`, `: bwd.`, `: type.` or the name of a type"
            self._report.error(item.children[0], "a rule or a clause has one name", hint)
            return name, (), item.children[1]
        return name, rest[0].children if rest else (), item.children[1]

    def _stage_rule(self, item: Node, stage: str) -> Rule | None:
        name, options, body = self._label(item)
        if body.kind in ("-o", "o-"):
            return self._checker.rule(name, *sides(body), options, stage, None)
        hint = "a rule is written with `-o`; declarations and clauses go outside the braces"
        self._report.error(item, "only rules can stand here", hint)
        return None

    def _top_level(self, item: Node) -> None:
        name, options, body = self._label(item)
        self._name_once(name, self._names.setdefault("rule", {}), "rule or clause")
        if body.kind in ("-o", "o-"):
            self._link(name, options, body)
            return
        if options:
            self._report.error(options[0], "a clause takes no options")
        if clause := self._checker.clause(name.text, body):
            self._clauses.setdefault(clause.predicate, []).append(clause)

    def _link(self, name: Node, options: Sequence[Node], body: Node) -> None:
        left, right = sides(body)
        kept = [n.children[0] for n in left if n.kind == "$" and n.children[0].kind == "stage"]
        sources = kept + [node for node in left if node.kind == "stage"]
        targets = kept + [node for node in right if node.kind == "stage"]
        left = [
            n for n in left if n.kind != "stage" and not (n.kind == "$" and n.children[0] in kept)
        ]
        quis = [index for index, node in enumerate(left) if is_qui(node)]
        link = Link(targets[0].text if targets else None, quis[0] if quis else None)
        rule = self._checker.rule(
            name,
            [node for node in left if not is_qui(node)],
            [node for node in right if node.kind != "stage"],
            options,
            sources[0].text if sources else "",
            link,
        )
        for stage in (*sources, *targets):
            if stage.text not in self._stages:
                hint = did_you_mean(stage.text, self._stages) or "it counts as one with no rules"
                self._report.warn(stage, f"unknown stage `{stage.text}`", hint)
        if not sources:
            hint = "move it into a stage, or make it a link: `qui * stage a * ... -o stage b.`"
            self._report.warn(name, "this rule is in no stage, so it never fires", hint)
        elif len(sources) > 1 or len(quis) > 1:
            self._report.warn(name, "this link never fires: there is one `stage` and one `qui`")
        elif len(targets) > 1:
            self._report.error(targets[1], "a link leads to one stage", "write a link for each")
        else:
            self._rules.append(rule._replace(id=len(self._rules)))

    def restriction(self, items: Sequence[Node], rules: Sequence[Rule]) -> Restriction:
        known = {rule.name for rule in rules if rule.link is None}
        names = set()
        allowed: list[Rule] = []
        for item in items:
            if item.kind == "~" and item.children[0].kind == "name":
                name = item.children[0]
            elif item.kind == ":":
                name = item.children[0].split()[0]
                allowed += filter(None, [self._stage_rule(item, "")])
            else:
                hint = "write `name : premises -o conclusions.`, or `~name.` to forbid a rule"
                self._report.error(item, "a strategy names the rule that it restricts", hint)
                continue
            names.add(name.text)
            if name.text not in known:
                hint = did_you_mean(name.text, known)
                self._report.error(name, f"no stage has a rule `{name.text}`", hint)
        return Restriction(frozenset(names), tuple(allowed))

    def _directive(self, item: Node) -> None:
        kinds = [node.kind for node in item.children]
        if item.text == "#never" and kinds:
            self._never(item.children[0])
        elif item.text == "#interactive" and kinds == ["name"]:
            self._interactive.add(self._stage_name(item.children[0]))
        elif item.text == "#trace" and kinds[:2] in (["_", "name"], ["number", "name"]):
            self._trace(item)
        elif item.text in _DIRECTIVES:
            usage = {"#never": "PATTERN", "#interactive": "STAGE", "#trace": "LIMIT STAGE CONTEXT"}
            hint = "the limit is `_` or a numeral" * (item.text == "#trace")
            self._report.error(item, f"this is written `{item.text} {usage[item.text]}.`", hint)
        else:
            hint = did_you_mean(item.text, _DIRECTIVES) or "a comment starts with `%`"
            self._report.error(item, f"unknown directive `{item.text}`", hint)

    def _stage_name(self, node: Node, *, needed: bool = True) -> str:
        if node.text not in self._stages and node.text not in self._report.spoilt:
            hint = did_you_mean(node.text, self._stages)
            if self._stages and not hint:
                hint = "the stages are " + ", ".join(f"`{name}`" for name in self._stages)
            tell = self._report.error if needed else self._report.warn
            tell(node, f"unknown stage `{node.text}`", hint)
        return node.text

    def _never(self, node: Node) -> None:
        name = ""
        if node.kind == ":":
            label, node = node.children
            self._name_once(
                label, self._names.setdefault("invariant", {}), "signature or invariant"
            )
            name = self._report.place(label).text
        pattern = self._checker.pattern(node)
        self._invariants.append(Invariant(name or pattern.text, pattern))

    def _trace(self, item: Node) -> None:
        if len(item.children) != 3:
            self._report.error(item, "this is written `#trace LIMIT STAGE CONTEXT.`")
            return
        limit, stage, context = item.children
        self._typer.lenient = True
        body = context.children if context.kind == "{}" else (context,)
        facts = check_context(body, self._contexts, self._typer)
        self._typer.lenient = False
        steps = int(limit.text) if limit.kind == "number" else None
        # The reference passes over a trace of an unknown stage, and runs another if there is one.
        if self._stage_name(stage, needed=not self._can_start) in self._stages:
            self._traces.append(Trace(steps, stage.text, facts, self._report.place(context)))

    def _check_loose_facts(self) -> None:
        """A fact of the wrong length stops the reference only if a premise looks at it."""
        premises = [premise for rule in self._rules for premise in all_premises(rule)]
        arity = {p.predicate: len(p.arguments) for p in premises if isinstance(p, Atom)}
        for trace in self._traces[:1]:
            for fact in trace.facts:
                wanted = arity.get(fact.predicate, len(fact.arguments))
                if wanted != len(fact.arguments) and not self._report.errors:
                    shown = self._typer.signature.show_fact(fact)
                    message = f"`{fact.predicate}` takes {counted(wanted, 'argument')}"
                    self._report.error(trace.place, f"{message}, which `{shown}` has not")

    def _prove_from_facts(self) -> None:
        """In the reference, a `bwd` atom written inside `#trace` is a fact that proves itself."""
        signature = self._typer.signature
        places = {fact.predicate: trace.place for trace in self._traces for fact in trace.facts}
        for name, place in places.items():
            declaration = signature.predicates.get(name)
            if declaration and declaration.kind == "bwd" and not is_sensor(signature, name):
                variables = tuple(Variable("_", kind) for kind in declaration.arguments)
                head = tuple(map(Var, range(len(variables))))
                clause = Clause(name, name, head, (Atom(name, head, "", place),), variables, place)
                self._clauses.setdefault(name, []).append(clause)
