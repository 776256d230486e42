"""Warnings about a whole program: calls that cannot work, and stages that cannot be reached."""

from playproof.ceptre.kernel.modes import IllModed, schedule_clause, show_mode
from playproof.ceptre.kernel.program import Call, Clause, Program, all_premises, within
from playproof.ceptre.kernel.syntax import Node, Report


def lint(program: Program, report: Report) -> None:
    _modes(program, report)
    _stages(program, report)


def _modes(program: Program, report: Report) -> None:
    """Follow every call from the rules, with the arguments that will be known."""
    premises = [premise for rule in program.rules for premise in all_premises(rule)]
    premises += [p for invariant in program.invariants for p in within(invariant.pattern.premises)]
    waiting = [premise for premise in premises if isinstance(premise, Call)]
    seen = set()
    for call in waiting:
        if (call.predicate, call.inputs) in seen:
            continue
        seen.add((call.predicate, call.inputs))
        for clause in program.clauses.get(call.predicate, ()):
            mode = show_mode(call.predicate, call.inputs)
            hint = "put the premise that gives the argument its value before this call"
            try:
                clause, entry, unknown = schedule_clause(clause, call.inputs)
            except IllModed as fault:
                report.warn(
                    call.place, f"{mode}, and then at line {fault.place.line} {fault.message}", hint
                )
                continue
            if unknown:
                name = clause.variables[min(unknown)].name
                message = f"the clause at line {clause.place.line} cannot find `{name}`"
                report.warn(call.place, f"{mode}, and {message}", hint)
            elif _repeats_itself(clause, entry):
                message = f"when {mode}, this clause at once makes the same call, and never ends"
                report.warn(clause.place, message, "put a subgoal that makes progress first")
            waiting += (goal for goal in within(clause.body) if isinstance(goal, Call))


def _repeats_itself(clause: Clause, inputs: tuple[bool, ...]) -> bool:
    first = clause.body[0] if clause.body else None
    if not isinstance(first, Call) or (first.predicate, first.inputs) != (clause.predicate, inputs):
        return False
    pairs = zip(first.arguments, clause.head, inputs, strict=True)
    return all(repr(again) == repr(before) for again, before, given in pairs if given)


def _stages(program: Program, report: Report) -> None:
    if not program.traces:
        end = len(program.source.text.rstrip())
        hint = "add `#trace _ STAGE CONTEXT.` to name the first stage and the starting facts"
        report.warn(Node("end", "", end, end), "there is no `#trace`, so nothing can be run", hint)
        return
    for number, trace in enumerate(program.traces[1:], 2):
        report.warn(
            trace.place,
            "only the first `#trace` runs by default",
            f"`--trace {number}` runs this one",
        )
    exits: dict[str, list[str]] = {}
    for rule in program.rules:
        if rule.link and rule.link.target:
            exits.setdefault(rule.stage, []).append(rule.link.target)
    reached = [trace.stage for trace in program.traces]
    for stage in reached:
        reached += exits.pop(stage, ())
    for name in program.stages.keys() - set(reached):
        hint = f"add a link such as `qui * stage {reached[0]} -o stage {name}.`"
        report.warn(
            program.stages[name], f"no link leads from the start to the stage `{name}`", hint
        )
