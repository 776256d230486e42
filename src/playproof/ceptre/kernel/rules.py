"""Syntax trees to checked rules, clauses and patterns."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from playproof.base.clock import check_time
from playproof.ceptre.kernel import program as ir
from playproof.ceptre.kernel.modes import IllModed, binds, schedule
from playproof.ceptre.kernel.parser import COMPARISONS
from playproof.ceptre.kernel.patterns import Arithmetic, Pattern
from playproof.ceptre.kernel.program import Conclusion, Premise, Query, Rule, within
from playproof.ceptre.kernel.sensing import is_sensor
from playproof.ceptre.kernel.signature import MAX_RANGE, NUMBER
from playproof.ceptre.kernel.syntax import Node
from playproof.ceptre.kernel.typecheck import MAX_NESTING, Scope, Typer

#: Options that say how front ends offer a move. They have no part in the semantics.
DISPLAY_OPTIONS = ("caption", "column", "row", "from-column", "from-row", "direction")

_MARKS: dict[str, Literal["", "$", "!"]] = {"$": "$", "!": "!"}


def factors(node: Node) -> list[Node]:
    """A product's factors. `*` is associative, and its unit is `()`."""
    return [factor for factor in node.flatten("*") if factor.kind != "()"]


def sides(rule: Node) -> tuple[list[Node], list[Node]]:
    left, right = rule.children if rule.kind == "-o" else reversed(rule.children)
    return factors(left), factors(right)


def is_qui(node: Node) -> bool:
    return node.kind == "name" and node.text == "qui"


def _spread_bangs(nodes: Iterable[Node]) -> Iterator[Node]:
    """`!(a * b)` is `!a * !b`."""
    for node in nodes:
        if node.kind == "!":
            yield from (node._replace(children=(part,)) for part in factors(node.children[0]))
        else:
            yield node


class RuleChecker:
    def __init__(
        self, typer: Typer, stages: Iterable[str], player_type: str = "", narrated: bool = True
    ) -> None:
        self._narrated = narrated
        self.typer = typer
        self._report = typer.report
        self._signature = typer.signature
        self._stages = set(stages)
        self._unnamed = 0
        self._inside: Literal["rule", "clause", "pattern"] = "rule"
        #: The first term that names a player settles this for all the others.
        self.player_type = player_type
        #: The variables of each rule and clause, by its offset in the text.
        self.scopes: dict[int, Scope] = {}

    def label(self, item: Node) -> tuple[Node, tuple[Node, ...], Node]:
        """An item's name, its options and its body. One without a name gets the next number."""
        check_time()
        if item.kind != ":":
            self._unnamed += 1
            return item._replace(text=f"`anon{self._unnamed - 1}"), (), item
        name, rest = item.children[0].split()
        if name.kind != "name" or [node.kind for node in rest] not in ([], ["[]"]):
            self._report.error(item.children[0], "bad label")
            rest = ()
        return name, rest[0].children if rest else (), item.children[1]

    def stage_rules(self, items: Iterable[Node], stage: str) -> Iterator[Rule]:
        for item in items:
            name, options, body = self.label(item)
            if body.kind in ("-o", "o-"):
                yield self.rule(name, *sides(body), options)._replace(stage=stage)
            else:
                self._report.error(item, "not a rule")

    def rule(
        self, label: Node, left: Sequence[Node], right: Sequence[Node], options: Sequence[Node]
    ) -> Rule:
        """A forward rule that has no id, stage or link yet. Stage atoms have been taken out."""
        scope = self.scopes[label.at] = Scope()
        self._inside = "rule"
        premises, shown = self._scheduled(left, scope)
        conclusions = self.conclusions(right, scope)
        query = Query(premises, tuple(scope.variables), shown)
        rule = Rule(-1, label.text, "", query, conclusions, None, 0, 1, self._report.place(label))
        scope.closed = "unbound in option"
        for index, option in enumerate(options):
            if option.text in (earlier.text for earlier in options[:index]):
                self._report.error(option, "option twice")
            rule = self._with_option(rule, option, scope)
        return rule

    def _with_option(self, rule: Rule, option: Node, scope: Scope) -> Rule:
        value = option.children[0]
        if option.text == "by":
            return rule._replace(by=self.player(value, scope))
        if option.text == "weight":
            kind = self.typer.infer(value, scope) or NUMBER
            self.typer.check_numeric(value, kind)
            weight = self.typer.term(value, kind, scope, numeric=True)
            if self.typer.is_signed(kind):
                weight = Arithmetic("max", weight, 0, rule.place)
            return rule._replace(weight=weight)
        if option.text in DISPLAY_OPTIONS:
            return rule._replace(display=(*rule.display, option))
        if option.text != "priority":
            self._report.error(option, "unknown option", known=(DISPLAY_OPTIONS,))
        elif re.fullmatch("-?[0-9]{1,18}", value.text):
            return rule._replace(priority=int(value.text))
        else:
            self._report.error(value, "bad priority")
        return rule

    def player(self, node: Node, scope: Scope) -> Pattern:
        """A term that names a player. Its variables must be known."""
        if not self.player_type:
            self.player_type = self.typer.infer(node, scope)
            named = self.player_type or node.kind == "number"
            if named and not self._signature.values(self.player_type):
                self._report.error(node, "endless players", kind=self.player_type or NUMBER)
        return self.typer.term(node, self.player_type, scope)

    def clause(self, name: str, node: Node) -> ir.Clause | None:
        scope = Scope()
        goals: list[Node] = []
        while node.kind in ("<-", "->"):
            node, body = node.children if node.kind == "<-" else reversed(node.children)
            goals = factors(body) + goals
        head, arguments = node.split()
        if head.kind != "name":
            self._report.error(node, "not an item")
            return None
        kind, patterns = self.typer.atom(head, arguments, scope)
        if kind not in ("", "bwd"):
            self._report.error(head, "clause of a fact")
        self._inside = "clause"
        premises, _ = self._premises(goals, scope)
        self.scopes[node.at] = scope
        place = self._report.place(node)
        return ir.Clause(name, head.text, patterns, premises, tuple(scope.variables), place)

    def pattern(self, node: Node, scope: Scope) -> Query:
        self._inside = "pattern"
        premises, shown = self._scheduled(factors(node), scope)
        return Query(premises, tuple(scope.variables), shown, self._report.place(node).text)

    def _scheduled(self, nodes: Sequence[Node], scope: Scope) -> tuple[tuple[Premise, ...], int]:
        """Like `_premises`, in running order."""
        errors, known = self._report.errors, set(scope.slots.values())
        premises, shown = self._premises(nodes, scope)
        try:
            premises = schedule(premises, known, scope.variables)
        except IllModed as fault:
            if self._report.errors == errors:
                self._report.error(fault.place, "never known", name=fault.name)
        return premises, shown

    def _premises(self, nodes: Sequence[Node], scope: Scope) -> tuple[tuple[Premise, ...], int]:
        """The premises as written, and how many variables there are outside their negations."""
        nodes = _localize(list(_spread_bangs(nodes)), scope)
        done: dict[int, Premise | None] = {}
        for index, node in enumerate(nodes):
            if node.kind in COMPARISONS:
                for variable in node.variables():
                    scope.add(variable)
            elif node.kind != "~":
                done[index] = self._premise(node, scope)
        shown = len(scope.variables)
        # A comparison takes its type from the atoms, or from a comparison that has done so.
        tests = [index for index, node in enumerate(nodes) if node.kind in COMPARISONS]
        while tests:
            typed = (i for i in tests if self.typer.infer(nodes[i], scope))
            tests.remove(index := next(typed, tests[0]))
            done[index] = self._comparison(nodes[index], scope)
        for index, node in enumerate(nodes):
            if node.kind == "~":
                done[index] = self._negation(node, scope)
        return tuple(premise for _, premise in sorted(done.items()) if premise), shown

    def _premise(self, node: Node, scope: Scope) -> Premise | None:
        if node.kind == "range":
            return self._range(node, scope)
        inner = node.children[0] if node.kind in ("$", "!") else node
        if inner.kind == "stage" or is_qui(inner):
            return self._stage_test(inner)
        head, arguments = inner.split()
        if head.kind != "name":
            self._report.error(node, "misplaced", inner=inner.kind, role="premise")
            return None
        kind, patterns = self.typer.atom(head, arguments, scope)
        if kind == "action":
            self._report.error(node, "action as premise", name=head.text)
        if kind == "sense" and self._inside == "pattern":
            self._report.error(node, "sensor in pattern")
        if kind in ("bwd", "sense") and node.kind == "$":
            # The reference lets this pass in a clause.
            tell = self._report.warn if self._inside == "clause" else self._report.error
            tell(node, "kept call", name=head.text, kind=kind)
        mark, place = _MARKS.get(node.kind, ""), self._report.place(node)
        if kind == "bwd" or is_sensor(self._signature, head.text):
            return ir.Call(head.text, patterns, place, mark)
        return ir.Atom(head.text, patterns, mark, place)

    def _stage_test(self, node: Node) -> Premise:
        name = node.text if node.kind == "stage" else None
        if self._inside != "pattern":
            self._report.error(node, "stage as premise", word="stage" if name else "qui")
        elif name and name not in self._stages:
            self._report.error(node, "unknown stage", stages=self._stages)
        return ir.AtStage(name, self._report.place(node))

    def _range(self, node: Node, scope: Scope) -> Premise:
        variable, name = node.children
        declared = self.typer.find(name, self._signature.types, "type")
        values = self._signature.values(name.text)
        if declared and values is None:
            self._report.error(name, "endless range", limit=MAX_RANGE)
        pattern = self.typer.term(variable, name.text if declared else "", scope)
        return ir.Range((pattern,), values or (), self._report.place(node))

    def _comparison(self, node: Node, scope: Scope) -> Premise:
        kind = self.typer.infer(node, scope) or next(iter(self._signature.numbers), NUMBER)
        if node.kind not in ("==", "<>"):
            self.typer.check_numeric(node, kind)
        numeric = kind == NUMBER or kind in self._signature.numbers or node.kind not in ("==", "<>")
        left, right = node.children
        parts = (
            (left, *right.children) if (node.kind, right.kind) == ("in", "..") else (left, right)
        )
        first, second, *third = (self.typer.term(n, kind, scope, numeric=numeric) for n in parts)
        if third:
            return ir.Interval((first, second, third[0]), self._report.place(node))
        if node.kind == "in":
            self._report.error(node, "bad interval")
        return ir.Test(node.kind, (first, second), self._report.place(node))

    def _negation(self, node: Node, scope: Scope) -> Premise | None:
        if scope.depth == MAX_NESTING:
            self._report.error(node, "deep negation", limit=MAX_NESTING)
            return None
        premises, _ = self._premises(factors(node.children[0]), Scope(scope))
        mentioned = {slot for premise in within(premises) for slot in binds(premise)}
        shared = frozenset(mentioned.intersection(scope.slots.values()))
        return ir.Absent(premises, shared, self._report.place(node))

    def conclusions(self, nodes: Sequence[Node], scope: Scope) -> tuple[Conclusion, ...]:
        scope.closed = scope.closed or "unbound on the right"
        return tuple(filter(None, (self._conclusion(n, scope) for n in _spread_bangs(nodes))))

    def _conclusion(self, node: Node, scope: Scope) -> Conclusion | None:
        inner = node.children[0] if node.kind == "!" else node
        head, arguments = inner.split()
        place = self._report.place(node)
        if head.kind == "string" and node is inner:
            return self._narration(head, arguments, scope) if self._narrated else None
        if head.text == "every" and [argument.kind for argument in arguments] == ["{}"]:
            return self._every(inner, scope)
        if head.kind != "name" or is_qui(inner):
            self._report.error(node, "misplaced", inner=inner.kind, role="conclusion")
            return None
        kind, patterns = self.typer.atom(head, arguments, scope)
        if kind in ("bwd", "sense"):
            self._report.error(head, "call as conclusion", kind=kind)
        if kind == "action":
            return ir.Action(head.text, patterns, place)
        return ir.Atom(head.text, patterns, _MARKS.get(node.kind, ""), place)

    def _every(self, node: Node, scope: Scope) -> Conclusion | None:
        body = node.children[1].children
        if not body or body[0].kind not in ("-o", "o-") or scope.depth:
            self._report.error(node, "bad every")
            return None
        left, right = sides(body[0])
        inner, first = Scope(scope), len(scope.variables)
        premises, end = self._scheduled(left, inner)
        conclusions = self.conclusions(right, inner)
        return ir.Every(premises, tuple(range(first, end)), conclusions, self._report.place(node))

    def _narration(self, node: Node, rest: Sequence[Node], scope: Scope) -> Conclusion:
        from playproof.ceptre.kernel.narration import pieces_of

        pieces = tuple(pieces_of(node, self.typer, scope))
        addressed = len(rest) == 2 and rest[0].text == "to"
        if rest and not addressed:
            self._report.error(rest[0], "bad narration")
        to = self.player(rest[1], scope) if addressed else None
        return ir.Narration(pieces, self._report.place(node), to)


def _localize(nodes: list[Node], scope: Scope) -> list[Node]:
    """`X <> box Y`, where nothing else can give Y a value, means `~(X == box Y)`."""
    binders = (node for node in nodes if node.kind not in ("<>", "~"))
    bound = {variable.text for node in binders for variable in node.variables()} - {"_"}
    bound.update(scope.slots)
    for index, node in enumerate(nodes):
        shapes = [side for side in node.children if node.kind == "<>" and side.kind == "apply"]
        if any(v.text not in bound for shape in shapes for v in shape.variables()):
            nodes[index] = node._replace(kind="~", children=(node._replace(kind="=="),))
    return nodes
