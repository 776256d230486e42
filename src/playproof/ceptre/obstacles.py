"""Why a rule cannot fire, in words."""

from playproof.base.errors import IllegalMove
from playproof.base.words import counted, did_you_mean
from playproof.ceptre.kernel.literals import read_terms, with_hint
from playproof.ceptre.kernel.modes import binds
from playproof.ceptre.kernel.moves import weight_of
from playproof.ceptre.kernel.patterns import Values
from playproof.ceptre.kernel.position import Position
from playproof.ceptre.kernel.program import Absent, Atom, Call, Interval, Premise, Rule, Test
from playproof.ceptre.kernel.search import Match, Search
from playproof.ceptre.kernel.sensing import NeedsReading

_EXAMPLES = 3


def why_not(position: Position, question: str) -> str:
    """`question` is a rule's name, perhaps with values for its first variables."""
    name, _, arguments = question.strip().partition(" ")
    rules = position.setting.program.rules
    named = [rule for rule in rules if rule.name == name]
    if not named:
        hint = did_you_mean(name, (rule.name for rule in rules))
        raise IllegalMove(with_hint(f"there is no rule `{name}`", hint))
    here = [rule for rule in named if rule.stage == position.stage]
    if not here:
        return f"`{name}` belongs to the stage `{named[0].stage}`, and this is `{position.stage}`."
    try:
        return "\n".join(
            _explain(position, rule, _given(position, rule, arguments)) for rule in here
        )
    except NeedsReading as need:
        return f"`{name}` depends on the sensor `{need.sensor}`, which has not been read."


def _given(position: Position, rule: Rule, arguments: str) -> Values:
    variables = rule.query.variables
    for count in range(rule.query.shown + 1):
        terms = read_terms(
            position.setting.program.signature, arguments, [v.type for v in variables[:count]]
        )
        if terms is not None:
            return [*terms, *[None] * (len(variables) - count)]
    names = " ".join(variable.name for variable in variables[: rule.query.shown])
    raise IllegalMove(f"`{rule.name}` takes {counted(rule.query.shown, 'value')}: {names}")


def _explain(position: Position, rule: Rule, given: Values) -> str:
    search, premises = position.search(), rule.query.premises
    reached = [Match(given)]
    for count, premise in enumerate(premises, 1):
        further = search.matches(premises[:count], given)
        if not further:
            held = " * ".join(earlier.place.text for earlier in premises[: count - 1])
            heading = f"`{rule.name}` cannot fire:"
            lines = [f"{heading} `{held}` matches, but" if held else heading]
            reasons = dict.fromkeys(_reason(position, search, rule, premise, m) for m in reached)
            lines += (f"  {reason}" for reason in list(reasons)[:_EXAMPLES])
            if len(reasons) > _EXAMPLES:
                lines.append(f"  and so in {counted(len(reasons) - _EXAMPLES, 'more case')}")
            return "\n".join(lines)
        reached = further
    if not any(weight_of(rule, match) for match in reached):
        return f"`{rule.name}` matches, but its weight is 0."
    tiers = position.tiers()
    rank = next((rank for rank, tier in enumerate(tiers) if rule in tier), None)
    if rank is None:
        return f"`{rule.name}` matches, but the stage has ended."
    if first := position.enabled(tiers[:rank]):
        reason = "has a higher priority"
        if rule.link and not first.link:
            reason = "can still fire, and a link waits until the stage has no move"
        return f"`{rule.name}` matches, but `{first.name}` {reason}."
    labels = [move.label for move in position.merge([(rule, match) for match in reached])]
    more = f" and in {counted(len(labels) - 1, 'more way')}" if len(labels) > 1 else ""
    return f"`{rule.name}` can fire, as `{labels[0]}`{more}."


def _reason(position: Position, search: Search, rule: Rule, premise: Premise, match: Match) -> str:
    signature, text = position.setting.program.signature, premise.place.text
    slots = premise.shared if isinstance(premise, Absent) else binds(premise)
    known = [
        f"{variable.name} = {signature.show(value, variable.type)}"
        for slot, variable in enumerate(rule.query.variables)
        if slot in slots and (value := match.values[slot]) is not None
    ]
    where = f" with {', '.join(known)}" if known else ""
    if isinstance(premise, Absent):
        uses = search.matches(premise.premises, match.values)[0].uses
        shown = ", ".join(f"`{signature.show_fact(use.fact)}`" for use in uses)
        return f"`{text}` fails{where}" + (f", as the state has {shown}" if shown else "")
    if isinstance(premise, Test | Interval):
        return f"`{text}` is false{where}"
    if search.matches((premise,), match.values):
        return f"`{text}`{where} needs one more copy than the state has"
    if isinstance(premise, Atom) and search.matches((premise._replace(mark=""),), match.values):
        return f"`{text}`{where} needs a persistent fact, and the state's is linear"
    if isinstance(premise, Call):
        return f"`{text}` has no proof{where}"
    return f"no fact matches `{text}`{where}"
