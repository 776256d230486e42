"""What a host needs to put a module's steps into words, and to keep its secrets.

Terms and expressions have the form that `frontend.appearance` gives them.
"""

from collections.abc import Sequence

from playproof.base.stored import Json
from playproof.ceptre.frontend.appearance import to_json
from playproof.ceptre.kernel.patterns import Pattern
from playproof.ceptre.kernel.program import Action, Conclusion, Narration, Secret
from playproof.ceptre.plan.dense.steps import RulePlan
from playproof.ceptre.plan.schema import Scan


def describe_secret(secret: Secret) -> Json:
    return {
        "predicate": secret.predicate,
        "arguments": list(map(to_json, secret.arguments)),
        "to": _player(secret.to),
    }


def describe_rule(planned: RulePlan) -> dict[str, Json]:
    """`inner` is for its `every` parts. `premises` decide which of two like moves is `#2`."""
    rule = planned.rule
    scans = [scan for scan in planned.conjunction.conditions if isinstance(scan, Scan)]
    return {
        **_told(rule.conclusions),
        "inner": [
            {**_told(every.conclusions), "order": list(every.local)}
            for every in rule.comprehensions
        ],
        "slots": list(planned.slots),
        "premises": [_premise(scan) for scan in scans if scan.is_fact],
    }


def _premise(scan: Scan) -> Json:
    return {
        "predicate": scan.relation.name,
        "arguments": list(map(to_json, scan.arguments)),
        "consumed": scan.consumed,
    }


def _told(conclusions: Sequence[Conclusion]) -> dict[str, Json]:
    return {
        "narration": [_line(part) for part in conclusions if isinstance(part, Narration)],
        "actions": [
            [part.predicate, *map(to_json, part.arguments)]
            for part in conclusions
            if isinstance(part, Action)
        ],
    }


def _line(narration: Narration) -> Json:
    pieces = [
        piece if isinstance(piece, str) else {"slot": piece.slot, "capital": piece.capital}
        for piece in narration.pieces
    ]
    return {"pieces": pieces, "to": _player(narration.to)}


def _player(pattern: Pattern | None) -> Json:
    return None if pattern is None else to_json(pattern)
