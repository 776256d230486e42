"""What a program outside Playproof must know to read a module's numbers as rules and terms."""

from collections.abc import Sequence

from playproof.base.stored import Json
from playproof.ceptre.kernel.players import player_names
from playproof.ceptre.kernel.program import Variable
from playproof.ceptre.plan.dense.steps import DensePlan, RulePlan

VERSION = 1


def describe_plan(plan: DensePlan) -> dict[str, Json]:
    """Everything is listed in the order of its numbers. Fault N is the entry N - 1 of `faults`."""
    setting, program = plan.schema.setting, plan.schema.program
    types: dict[str, Json] = {
        kind: {"zero": number.zero, "successor": number.successor, "decimal": number.decimal}
        for kind, number in program.signature.numbers.items()
    }
    for kind, members in plan.encoding.types.items():
        types[kind] = {
            "constructors": [
                {
                    "name": member.name,
                    "first": member.first,
                    "fields": [
                        {"type": f.kind, "low": f.low, "size": f.size} for f in member.fields
                    ],
                }
                for member in members
            ]
        }
    return {
        "version": VERSION,
        "types": types,
        "stages": list(plan.schema.stages),
        "interactive": sorted(setting.interactive),
        "players": player_names(program),
        "invariants": [invariant.name for invariant in setting.invariants],
        "predicates": [
            {
                "name": r.name,
                "types": list(r.types),
                "persistent": None if r.mixed else r.persistent,
            }
            for r in plan.schema.relations.values()
        ],
        "rules": [_describe_rule(rule) for rule in plan.rules[: len(program.rules)]],
        "faults": [bound.describe() for bound in plan.bounds.all()],
    }


def _describe_rule(planned: RulePlan) -> Json:
    rule = planned.rule
    return {
        "name": rule.name,
        "stage": rule.stage,
        "link": rule.link is not None,
        "shown": sum(slot < rule.query.shown for slot in planned.slots),
        "values": _describe_slots(planned.slots, rule.query.variables),
        "every": [
            _describe_slots(repeat.slots, rule.query.variables) for repeat in planned.repeats
        ],
    }


def _describe_slots(slots: Sequence[int], variables: Sequence[Variable]) -> Json:
    """Any further slots only say whether a fact was persistent, and are left out."""
    named = (slot for slot in slots if slot < len(variables))
    return [{"slot": s, "name": variables[s].name, "type": variables[s].type} for s in named]
