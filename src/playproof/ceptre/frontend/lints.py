"""Faults of a whole program that leave its meaning clear, but are hardly what its author meant."""

import re
from collections.abc import Mapping, Sequence

from playproof.base.clock import check_time
from playproof.base.words import counted
from playproof.ceptre.kernel.modes import IllModed, schedule_clause
from playproof.ceptre.kernel.parts import all_premises
from playproof.ceptre.kernel.program import Atom, Call, Clause, Program, within
from playproof.ceptre.kernel.rules import sides
from playproof.ceptre.kernel.syntax import Node, Report
from playproof.ceptre.kernel.typecheck import Scope


def lint(
    program: Program, items: Sequence[Node], scopes: Mapping[int, Scope], report: Report
) -> None:
    """`items` are the program's syntax trees, and `scopes` the variables of its rules."""
    _starting_facts(program, report)
    _constants(program, report)
    _singletons(program, scopes, report)
    _modes(program, report)
    _links(program, items, report)
    _stages(program, report)
    _players(program, items, report)


def _starting_facts(program: Program, report: Report) -> None:
    """Ill-typed facts in a `#trace` only warn, but for two kinds that cannot play as meant."""
    for trace in program.traces:
        for fault in trace.faults:
            is_number = fault.details.get("kind") in program.signature.numbers
            if is_number and re.fullmatch("-[0-9]+", fault.where.text):
                report.error(fault.where, fault.code, **fault.details)
    # A fact of the wrong length stops the reference too, if a premise looks at it.
    premises = [premise for rule in program.rules for premise in all_premises(rule)]
    arity = {p.predicate: len(p.arguments) for p in premises if isinstance(p, Atom)}
    for trace in program.traces[:1]:
        for fact in trace.facts:
            wanted = arity.get(fact.predicate, len(fact.arguments))
            if wanted != len(fact.arguments):
                shown, takes = program.signature.show_fact(fact), counted(wanted, "argument")
                report.error(
                    trace.place, "loose fact", name=fact.predicate, wanted=takes, fact=shown
                )
                return


def _constants(program: Program, report: Report) -> None:
    for name, _, arguments, _, at in program.signature.constructors.values():
        if name[0].isupper() and not arguments:
            where = Node("name", name, at, at + len(name))
            report.warn(where, "capital constant", better=name[0].lower() + name[1:])


def _singletons(program: Program, scopes: Mapping[int, Scope], report: Report) -> None:
    # In a clause without a body, a variable used once plainly means "anything".
    bare = {c.place.at for group in program.clauses.values() for c in group if not c.body}
    for at, scope in scopes.items():
        names = {variable.name for variable in scope.variables}
        for mentions in () if at in bare else scope.mentions.values():
            if len(mentions) == 1 and mentions[0].kind != "_":
                # Any two short names look alike, so a guess would not help.
                known = (names,) if len(mentions[0].text) > 2 else ()
                report.warn(mentions[0], "used once", known=known)


def _modes(program: Program, report: Report) -> None:
    """Follow every call from the rules, with the arguments that will be known."""
    patterns = [each.pattern for each in program.invariants] + [p.pattern for p in program.payoffs]
    premises = [premise for rule in program.rules for premise in all_premises(rule)]
    premises += [premise for pattern in patterns for premise in within(pattern.premises)]
    waiting = [premise for premise in premises if isinstance(premise, Call)]
    seen = set()
    for call in waiting:
        if (call.predicate, call.inputs) in seen:
            continue
        seen.add((call.predicate, call.inputs))
        for clause in program.clauses.get(call.predicate, ()):
            check_time()
            try:
                clause, entry, unknown = schedule_clause(clause, call.inputs)
            except IllModed as fault:
                line = fault.place.line
                report.warn(call.place, "call will stall", call=call, line=line, name=fault.name)
                continue
            if unknown:
                line, name = clause.place.line, clause.variables[min(unknown)].name
                report.warn(call.place, "call will fail", call=call, line=line, name=name)
            elif _repeats_itself(clause, entry):
                report.warn(clause.place, "call will loop", call=call)
            waiting += (goal for goal in within(clause.body) if isinstance(goal, Call))


def _repeats_itself(clause: Clause, inputs: tuple[bool, ...]) -> bool:
    first = clause.body[0] if clause.body else None
    if not isinstance(first, Call) or (first.predicate, first.inputs) != (clause.predicate, inputs):
        return False
    pairs = zip(first.arguments, clause.head, inputs, strict=True)
    return all(repr(again) == repr(before) for again, before, given in pairs if given)


def _links(program: Program, items: Sequence[Node], report: Report) -> None:
    for item in items:
        rule = item.children[1] if item.kind == ":" else item
        for side in sides(rule) if rule.kind in ("-o", "o-") else ():
            for node in (part.children[0] if part.kind == "$" else part for part in side):
                if node.kind == "stage" and node.text not in program.stages:
                    report.warn(node, "link to unknown stage", known=(program.stages,))


def _stages(program: Program, report: Report) -> None:
    if not program.traces:
        end = len(program.source.text.rstrip())
        report.warn(Node("end", "", end, end), "no trace")
        return
    for number, trace in enumerate(program.traces[1:], 2):
        report.warn(trace.place, "later trace", number=number)
    exits: dict[str, list[str]] = {}
    for rule in program.rules:
        if rule.link and rule.link.target:
            exits.setdefault(rule.stage, []).append(rule.link.target)
    reached = [trace.stage for trace in program.traces]
    for stage in reached:
        reached += exits.pop(stage, ())
    for name in program.stages.keys() - set(reached):
        report.warn(program.stages[name], "unreachable stage", start=reached[0])


def _players(program: Program, items: Sequence[Node], report: Report) -> None:
    signature = program.signature
    if not program.has_by:
        places = [p.place for p in program.payoffs] + [s.place for s in program.secrets if s.to]
        if places and len(signature.values(program.player_type) or ()) > 1:
            player = signature.show(program.players[0], program.player_type)
            report.warn(places[0], "one player only", player=player)
        return
    for item in items:
        if (item.kind, item.text) == ("directive", "#interactive"):
            rules = [r for r in program.rules if r.stage == item.children[0].text and not r.link]
            if rules and all(rule.by is None for rule in rules):
                report.warn(item, "idle interactive", rule=rules[0].name)
