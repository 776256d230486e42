"""Syntax trees to checked rules, clauses and patterns."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from playproof.base.source import did_you_mean
from playproof.ceptre.kernel.modes import IllModed, binds, schedule
from playproof.ceptre.kernel.parser import ARITHMETIC, COMPARISONS
from playproof.ceptre.kernel.patterns import Pattern, variables
from playproof.ceptre.kernel.program import (
    Absent,
    Action,
    Atom,
    AtStage,
    Call,
    Clause,
    Conclusion,
    Every,
    Hole,
    Link,
    Narration,
    Premise,
    Query,
    Range,
    Rule,
    Test,
    within,
)
from playproof.ceptre.kernel.sensing import is_sensor
from playproof.ceptre.kernel.signature import MAX_RANGE, Declaration
from playproof.ceptre.kernel.syntax import Node
from playproof.ceptre.kernel.typecheck import MAX_NESTING, NUMBER, Scope, Typer

_HOLE = re.compile(r"\{([^\s{}]+)\}")
_MARKS: dict[str, Literal["$", "!"]] = {"$": "$", "!": "!"}
_UNBOUND = "occurs on the right, but no premise gives it a value"


def factors(node: Node) -> Iterator[Node]:
    """A product's factors. `*` is associative, and its unit is `()`."""
    return (factor for factor in node.flatten("*") if factor.kind != "()")


def sides(rule: Node) -> tuple[list[Node], list[Node]]:
    left, right = rule.children if rule.kind == "-o" else reversed(rule.children)
    return list(factors(left)), list(factors(right))


def is_qui(node: Node) -> bool:
    return node.kind == "name" and node.text == "qui"


class RuleChecker:
    def __init__(self, typer: Typer, stages: Iterable[str]) -> None:
        self._typer = typer
        self._report = typer.report
        self._signature = typer.signature
        self._stages = set(stages)
        self._in_pattern = False
        self._in_clause = False

    def rule(
        self,
        label: Node,
        left: Sequence[Node],
        right: Sequence[Node],
        options: Sequence[Node],
        stage: str,
        link: Link | None,
    ) -> Rule:
        """A forward rule, whose `id` is still to be given. Stage atoms have been taken out."""
        errors, scope = self._report.errors, Scope()
        premises, shown = self._premises(left, scope)
        known: set[int] = set()
        premises = self._schedule(premises, known, scope, errors)
        scope.closed = _UNBOUND
        conclusions = tuple(self._conclusions(right, scope))
        priority, weight = self._options(options, scope)
        self._warn_of_singletons(scope, errors)
        query = Query(premises, tuple(scope.variables), shown)
        place = self._report.place(label)
        return Rule(-1, label.text, stage, query, conclusions, link, priority, weight, place)

    def clause(self, name: str, node: Node) -> Clause | None:
        errors, scope, goals = self._report.errors, Scope(), []
        while node.kind in ("<-", "->"):
            node, body = node.children if node.kind == "<-" else reversed(node.children)
            goals.append(body)
        head, arguments = node.split()
        if head.kind != "name":
            self._report.error(node, "this is not a declaration, a rule or a clause")
            return None
        declaration = self._typer.find(head, self._signature.predicates, "predicate")
        if declaration and declaration.kind != "bwd":
            hint = "a rule is written with `-o`, and a starting fact goes in a context"
            self._report.error(head, f"`{head.text}` is not `bwd`, so it has no clauses", hint)
        patterns = self._arguments(declaration, head, arguments, scope)
        self._in_clause = True
        premises, _ = self._premises([f for goal in reversed(goals) for f in factors(goal)], scope)
        self._in_clause = False
        if goals:  # in a bare head, a variable used once plainly means "anything"
            self._warn_of_singletons(scope, errors)
        place = self._report.place(node)
        return Clause(name, head.text, patterns, premises, tuple(scope.variables), place)

    def pattern(self, node: Node) -> Query:
        errors, scope = self._report.errors, Scope()
        self._in_pattern = True
        premises, shown = self._premises(list(factors(node)), scope)
        self._in_pattern = False
        premises = self._schedule(premises, set(), scope, errors)
        for premise in within(premises):
            if isinstance(premise, Call) and self._kind(premise.predicate) == "sense":
                self._report.error(premise.place, "a pattern cannot read a sensor")
        return Query(premises, tuple(scope.variables), shown, self._report.place(node).text)

    def _kind(self, predicate: str) -> str:
        declaration = self._signature.predicates.get(predicate)
        return declaration.kind if declaration else ""

    def _schedule(
        self, premises: tuple[Premise, ...], known: set[int], scope: Scope, errors: int
    ) -> tuple[Premise, ...]:
        try:
            return schedule(premises, known, scope.variables)
        except IllModed as fault:
            if self._report.errors == errors:
                self._report.error(fault.place, fault.message, fault.hint)
            return premises

    def _premises(self, nodes: Sequence[Node], scope: Scope) -> tuple[tuple[Premise, ...], int]:
        """The premises as written, and how many variables there are outside their negations."""
        nodes = [part for node in nodes for part in self._spread_bang(node)]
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
            typed = (i for i in tests if self._compared_type(nodes[i], scope))
            tests.remove(index := next(typed, tests[0]))
            done[index] = self._test(nodes[index], scope)
        for index, node in enumerate(nodes):
            if node.kind == "~":
                done[index] = self._negation(node, scope)
        return tuple(premise for _, premise in sorted(done.items()) if premise), shown

    @staticmethod
    def _spread_bang(node: Node) -> list[Node]:
        if node.kind != "!" or node.children[0].kind not in ("*", "()"):
            return [node]
        return [node._replace(children=(factor,)) for factor in factors(node.children[0])]

    def _premise(self, node: Node, scope: Scope) -> Premise | None:
        place = self._report.place(node)
        if node.kind == "range":
            return self._range(node, scope)
        inner = node.children[0] if node.kind in ("$", "!") else node
        if inner.kind == "stage" or is_qui(inner):
            return self._stage_test(inner)
        head, arguments = inner.split()
        if head.kind != "name":
            self._misplaced(node, inner, "premise")
            return None
        declaration = self._typer.find(head, self._signature.predicates, "predicate")
        patterns = self._arguments(declaration, head, arguments, scope)
        kind = self._kind(head.text)
        if kind == "action":
            self._report.error(node, f"`{head.text}` is an action, so it can only be a conclusion")
        if kind in ("bwd", "sense") and node.kind == "$":
            tell = self._report.warn if self._in_clause else self._report.error  # as the reference
            tell(node, f"`$` is for facts, and `{head.text}` is `{kind}`", "drop it")
        if kind == "bwd" or is_sensor(self._signature, head.text):
            return Call(head.text, patterns, place, _MARKS.get(node.kind, ""))
        return Atom(head.text, patterns, _MARKS.get(node.kind, ""), place)

    def _stage_test(self, node: Node) -> Premise | None:
        if not self._in_pattern:
            word = "stage" if node.kind == "stage" else "qui"
            hint = "a link is written outside the stages: `qui * stage a -o stage b.`"
            self._report.error(node, f"`{word}` can only be a plain premise of a link", hint)
            return None
        if node.kind == "stage" and node.text not in self._stages:
            hint = did_you_mean(node.text, self._stages)
            self._report.error(node, f"unknown stage `{node.text}`", hint)
        return AtStage(node.text if node.kind == "stage" else None, self._report.place(node))

    def _misplaced(self, node: Node, inner: Node, role: str) -> None:
        if inner.kind in ("$", "!"):
            self._report.error(node, "a fact takes only one of `$` and `!`")
        elif inner.kind == "*":
            self._report.error(node, "`$` marks one fact, not a group", "write `$a * $b`")
        elif inner.kind in (*ARITHMETIC, "number"):
            hint = "a calculation goes in parentheses, as in `health P (H - 1)` or `N == (A * 2)`"
            self._report.error(node, f"a number is not a {role}", hint)
        elif inner.kind == ",":
            self._report.error(node, f"{role}s are joined with `*`, not with commas")
        elif inner.kind in ("-o", "o-"):
            self._report.error(node, "a rule cannot hold another rule", "is a period missing?")
        else:
            self._report.error(node, f"this cannot be a {role}")

    def _arguments(
        self, declaration: Declaration | None, head: Node, nodes: Sequence[Node], scope: Scope
    ) -> tuple[Pattern, ...]:
        return self._typer.terms(nodes, self._typer.argument_types(declaration, head, nodes), scope)

    def _range(self, node: Node, scope: Scope) -> Premise:
        variable, name = node.children
        declared = self._typer.find(name, self._signature.types, "type") is not None
        values = self._signature.values(name.text)
        if declared and values is None:
            message = f"`{name.text}` has endless values, or more than {MAX_RANGE:,}"
            self._report.error(name, f"{message}, so a variable cannot range over it")
        pattern = self._typer.term(variable, name.text * declared, scope)
        return Range((pattern,), values or (), self._report.place(node))

    def _compared_type(self, node: Node, scope: Scope) -> str:
        left, right = node.children
        return self._typer.infer(left, scope) or self._typer.infer(right, scope)

    def _test(self, node: Node, scope: Scope) -> Premise:
        kind = self._compared_type(node, scope) or next(iter(self._signature.naturals), NUMBER)
        ordering = node.kind not in ("==", "<>")
        if ordering:
            self._typer.check_numeric(node, kind)
        numeric = ordering or kind in (NUMBER, *self._signature.naturals)
        left, right = (self._typer.term(n, kind, scope, numeric=numeric) for n in node.children)
        return Test(node.kind, (left, right), self._report.place(node))

    def _negation(self, node: Node, scope: Scope) -> Premise | None:
        if scope.depth == MAX_NESTING:
            self._report.error(node, f"negations nest at most {MAX_NESTING} deep")
            return None
        premises, _ = self._premises(list(factors(node.children[0])), Scope(scope))
        mentioned = {slot for premise in within(premises) for slot in binds(premise)}
        shared = frozenset(mentioned.intersection(scope.slots.values()))
        return Absent(premises, shared, self._report.place(node))

    def _conclusions(self, nodes: Sequence[Node], scope: Scope) -> Iterator[Conclusion]:
        for node in (part for whole in nodes for part in self._spread_bang(whole)):
            inner = node.children[0] if node.kind in ("$", "!") else node
            head, arguments = inner.split()
            if node.kind == "string":
                yield self._narration(node, scope)
            elif node.kind == "$":
                self._report.error(node, "`$` belongs on the left", "drop it")
            elif head.text == "every" and [a.kind for a in arguments] == ["{}"]:
                yield from self._every(inner, scope)
            elif inner.kind == "stage" or is_qui(inner):
                message = "only a link can change the stage, and nothing can produce `qui`"
                self._report.error(node, message, "write `qui * stage a -o stage b.` at top level")
            elif head.kind != "name":
                self._misplaced(node, inner, "conclusion")
            else:
                yield self._product(node, head, arguments, scope)

    def _product(self, node: Node, head: Node, nodes: Sequence[Node], scope: Scope) -> Conclusion:
        declaration = self._typer.find(head, self._signature.predicates, "predicate")
        patterns = self._arguments(declaration, head, nodes, scope)
        kind, place = self._kind(head.text), self._report.place(node)
        if kind in ("bwd", "sense"):
            hint = f"declare `{head.text}` as `pred` if rules should make it"
            self._report.error(head, f"`{head.text}` is `{kind}`, so no rule can make it", hint)
        if kind == "action":
            return Action(head.text, patterns, place)
        return Atom(head.text, patterns, "!" if node.kind == "!" else "", place)

    def _every(self, node: Node, scope: Scope) -> Iterator[Conclusion]:
        body = node.children[1].children
        if not body or body[0].kind not in ("-o", "o-") or scope.depth:
            message = "`every` holds one rule, which holds no other `every`"
            self._report.error(node, message, "write `every { premises -o conclusions }`")
            return
        left, right = sides(body[0])
        errors, inner, first = self._report.errors, Scope(scope), len(scope.variables)
        premises, end = self._premises(left, inner)
        premises = self._schedule(premises, set(scope.slots.values()), inner, errors)
        inner.closed = _UNBOUND
        conclusions = tuple(self._conclusions(right, inner))
        yield Every(premises, tuple(range(first, end)), conclusions, self._report.place(node))

    def _narration(self, node: Node, scope: Scope) -> Narration:
        pieces: list[str | Hole] = []
        for index, piece in enumerate(_HOLE.split(json.loads(node.text))):
            name = piece.removeprefix("^").replace("’", "'").replace("′", "'")
            if index % 2 and name[:1].isupper():
                hole = self._typer.term(node._replace(kind="name", text=name), "", scope)
                pieces += (Hole(slot, piece[0] == "^") for slot in variables((hole,)))
            else:
                pieces.append(f"{{{piece}}}" if index % 2 else piece)
        return Narration(tuple(pieces), self._report.place(node))

    def _options(self, options: Sequence[Node], scope: Scope) -> tuple[int, Pattern]:
        priority = 0
        weight: Pattern = 1
        scope.closed = "is in the weight, but no premise gives it a value"
        for index, option in enumerate(options):
            value = option.children[0]
            if option.text in (earlier.text for earlier in options[:index]):
                self._report.error(option, f"`{option.text}` is given twice")
            elif option.text == "weight":
                kind = self._typer.infer(value, scope) or NUMBER
                self._typer.check_numeric(value, kind)
                weight = self._typer.term(value, kind, scope, numeric=True)
            elif option.text != "priority":
                hint = "the options are `priority` and `weight`"
                self._report.error(option, f"unknown option `{option.text}`", hint)
            elif re.fullmatch("-?[0-9]{1,18}", value.text):
                priority = int(value.text)
            else:
                self._report.error(value, "a priority is a whole number, such as 2 or -1")
        return priority, weight

    def _warn_of_singletons(self, scope: Scope, errors: int) -> None:
        if self._report.errors > errors:
            return
        names = {variable.name for variable in scope.variables}
        for mentions in scope.mentions.values():
            if len(mentions) == 1 and mentions[0].kind != "_":
                name = mentions[0].text
                hint = did_you_mean(name, names) if len(name) > 2 else ""
                message = f"`{name}` is used only once"
                self._report.warn(mentions[0], message, hint or "write `_` if any value will do")
