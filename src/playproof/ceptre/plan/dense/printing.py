"""A dense plan as text, for a designer who wonders what a rule costs."""

from collections.abc import Iterator, Sequence

from playproof.ceptre.kernel.program import Variable
from playproof.ceptre.plan.dense import steps
from playproof.ceptre.plan.dense.stores import Store


def show_dense_plan(plan: steps.DensePlan) -> str:
    """How each relation is kept, and each rule's steps. Terms appear as their codes."""
    lines = ["relations", *(f"  {_show_store(store)}" for store in plan.stores.values())]
    for rule in plan.rules:
        lines.append(f"{rule.rule.name} (stage {rule.rule.stage}, cost {rule.join.cost:,.0f})")
        lines += (f"  {line}" for line in _Printer(plan, rule.rule.query.variables).rule(rule))
    for (predicate, _), clauses in plan.procedures.items():
        for number, clause in enumerate(clauses, 1):
            printer = _Printer(plan, ())
            lines.append(f"{predicate} (clause {number})")
            lines += (f"  {line}" for line in printer.join(clause.join))
            lines.append(f"  answer   {printer.values(clause.outputs)}".rstrip())
    return "\n".join(lines)


def _show_store(store: Store) -> str:
    columns = []
    for number, (kind, held) in enumerate(
        zip(store.relation.column_types, store.columns, strict=True)
    ):
        if number in store.values:
            columns.append(f"{kind} as a value")
        else:
            columns.append(f"{kind} {held.low}..{held.high}" if held.bound else kind)
    notes = ["fixed"] if store.relation.fixed is not None else []
    notes.append("one copy of each" if store.is_set else "counted")
    if store.is_listed:
        notes.append(f"up to {store.rows.high} rows for a key")
    return f"{store.relation.name}({', '.join(columns)}): {', '.join(notes)}"


class _Printer:
    def __init__(self, plan: steps.DensePlan, variables: Sequence[Variable]) -> None:
        self._plan, self._variables = plan, variables

    def _slot(self, number: int) -> str:
        if number < 0:
            return f"input{-number}"
        named = number < len(self._variables) and self._variables[number].name != "_"
        return self._variables[number].name if named else f"_{number}"

    def value(self, expression: steps.Expression) -> str:
        match expression:
            case steps.Slot(number):
                return self._slot(number)
            case steps.Operation(operator, left, right):
                return f"({self.value(left)} {operator} {self.value(right)})"
            case steps.Checked(inner, _):
                return f"checked {self.value(inner)}"
            case steps.Alphabetical(inner, _):
                return self.value(inner)
        return str(expression)

    def values(self, expressions: Sequence[steps.Expression]) -> str:
        return ", ".join(map(self.value, expressions))

    def _mask(self, mask: steps.Mask) -> str:
        columns = dict(zip(mask.index.given, map(self.value, mask.given), strict=True))
        columns.update(dict.fromkeys(mask.index.columns, "?"))
        keys = ", ".join(columns.get(key, "_") for key in mask.store.keys)
        return f"{mask.store.relation.name}[{keys}]" + (f">>{mask.shift}" if mask.shift else "")

    def rule(self, rule: steps.RulePlan) -> Iterator[str]:
        if rule.deciders:
            names = ", ".join(store.relation.name for store in rule.deciders)
            yield f"remember the total for each state of {names}"
        if rule.draw:
            yield f"draw     first, among about {rule.draw.candidates:,.0f} candidates"
            yield from (f"  {line}" for line in self._steps(rule.draw.steps, None))
        yield from self.join(rule.join)
        yield from map(self._change, rule.removals)
        for repeat in rule.repeats:
            yield (
                f"every    in the order of {self.values(repeat.order)}" if repeat.order else "every"
            )
            inner = (
                *self.join(repeat.join),
                *map(self._change, repeat.removals + repeat.additions),
            )
            yield from (f"  {line}" for line in inner)
        yield from map(self._change, rule.additions)

    def _change(self, change: steps.Change) -> str:
        values = f" = {self.values(change.values)}" if change.values else ""
        return f"{change.action:<8} {change.store.relation.name}[{self.values(change.key)}]{values}"

    def join(self, join: steps.Join) -> Iterator[str]:
        yield from self._steps(join.steps + join.tail, len(join.steps))
        if join.weight != 1:
            yield f"weigh    {self.value(join.weight)}"

    def _steps(self, sequence: Sequence[steps.Step], counted: int | None) -> Iterator[str]:
        for place, step in enumerate(sequence):
            if isinstance(step, steps.Without):
                yield "unless"
                yield from (f"  {line}" for line in self.join(step.join))
            else:
                yield self._step(step, counted=place == counted)

    def _step(self, step: steps.Step, *, counted: bool) -> str:
        match step:
            case steps.Let(slot, value):
                return f"let      {self._slot(slot)} = {self.value(value)}"
            case steps.Guard(test):
                return f"guard    {self.value(test)}"
            case steps.Pick():
                terms = [*map(self._mask, step.masks)]
                terms += (f"not {self._mask(mask)}" for mask in step.without)
                terms += (f"not {self.value(bit)}" for _, bit in step.exclusions)
                verb = "count" if counted else "pick"
                return f"{verb:<8} {self._slot(step.slot)} from {' and '.join(terms)}"
            case steps.Lookup(store, key, values, copies, _):
                found = [*map(self._slot, values)]
                found += [] if copies is None else [f"{self._slot(copies)} copies"]
                gives = f" gives {', '.join(found)}" if found else ""
                return f"look up  {store.relation.name}[{self.values(key)}]{gives}"
            case steps.Span(slot, low, high):
                return f"span     {self._slot(slot)} in {self.value(low)}..{self.value(high)}"
            case steps.Prove((predicate, _), inputs, outputs, proofs):
                found = [*map(self._slot, outputs), f"{self._slot(proofs)} proofs"]
                return f"prove    {predicate}({self.values(inputs)}) gives {', '.join(found)}"
            case steps.Copy(_, copies):
                return f"take     one of {self.value(copies)} copies"
            case steps.InStage(int(stage)):
                return f"guard    stage {list(self._plan.schema.stages)[stage]}"
        return "guard    qui"
