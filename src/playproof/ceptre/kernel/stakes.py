"""Syntax trees to payoffs and secrets."""

from collections.abc import Sequence

from playproof.ceptre.kernel.patterns import needed
from playproof.ceptre.kernel.program import Payoff, Program, Secret
from playproof.ceptre.kernel.rules import RuleChecker
from playproof.ceptre.kernel.signature import INTEGER
from playproof.ceptre.kernel.syntax import Node
from playproof.ceptre.kernel.typecheck import Scope


def check_items(program: Program, items: Sequence[Node], checker: RuleChecker) -> Program:
    payoffs, secrets = [], []
    for item in items:
        if not item.children:
            checker.typer.report.error(item, "bad directive")
        elif item.text == "#payoff":
            payoffs.append(_payoff(item.children, checker))
        else:
            secrets.append(_secret(item.children, checker))
    return program._replace(payoffs=tuple(payoffs), secrets=tuple(secrets))


def _payoff(parts: Sequence[Node], checker: RuleChecker) -> Payoff:
    (player, value, pattern), scope = parts, Scope()
    query = checker.pattern(pattern, scope)
    scope.closed = "unbound in payoff"
    amount = checker.typer.term(value, INTEGER, scope, numeric=True)
    return Payoff(checker.player(player, scope), amount, query, checker.typer.report.place(value))


def _secret(words: Sequence[Node], checker: RuleChecker) -> Secret:
    (head, inner), scope, typer = words[0].split(), Scope(), checker.typer
    nodes, declaration = [*inner, *words[1:]], typer.signature.predicates.get(head.text)
    # `to` may also be one of the program's constants.
    is_whole = declaration is not None and len(declaration.arguments) == len(nodes)
    addressed = len(nodes) >= 2 and nodes[-2].text == "to" and not is_whole
    kind, arguments = typer.atom(head, nodes[:-2] if addressed else nodes, scope)
    if kind not in ("", "pred") or needed(arguments):
        typer.report.error(head, "bad secret")
    scope.closed = "unbound in secret"
    to = checker.player(nodes[-1], scope) if addressed else None
    return Secret(head.text, arguments, to, tuple(scope.variables), typer.report.place(head))
