"""From matches to moves: what firing does, and which matches count as the same move."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from playproof.base.clock import check_time
from playproof.ceptre.kernel.patterns import Values, build, build_all, number
from playproof.ceptre.kernel.program import Action, Atom, Conclusion, Narration, Rule
from playproof.ceptre.kernel.search import Clauses, Match
from playproof.ceptre.kernel.sensing import Readings
from playproof.ceptre.kernel.signature import Signature
from playproof.ceptre.kernel.terms import Fact, Facts, Term


class Effect:
    """What one firing does."""

    __slots__ = ("actions", "audience", "consumed", "narration", "player", "produced", "read")

    def __init__(self) -> None:
        self.player: Term | None = None  # the value of the rule's `by`
        self.consumed: list[Fact] = []
        self.read: list[Fact] = []  # the facts that it rests on and leaves in place
        self.produced: list[Fact] = []
        self.narration: list[str] = []
        self.audience: list[Term | None] = []  # who hears each line of narration; None for all
        self.actions: list[Fact] = []

    def net(self) -> frozenset[tuple[Fact, int]]:
        change = Counter(self.produced)
        change.subtract(self.consumed)
        return frozenset(item for item in change.items() if item[1])


class Firing(NamedTuple):
    """A move: all matches with this label and this effect, the first of which is kept."""

    label: str
    weight: int
    rule: Rule
    values: Values
    effect: Effect


def fire(rule: Rule, match: Match, clauses: Clauses, facts: Facts, readings: Readings) -> Effect:
    effect, signature = Effect(), clauses.program.signature
    effect.player = None if rule.by is None else build(rule.by, match.values)
    _note_uses(match, effect)
    _conclude(rule, rule.conclusions, match.values, signature, effect)
    if rule.comprehensions:
        from playproof.ceptre.kernel.comprehensions import inner_firings

        left = facts.copy()
        left.change(effect.consumed, ())
        for every, inner in inner_firings(rule, match.values, clauses, left, readings):
            _note_uses(inner, effect)
            _conclude(rule, every.conclusions, inner.values, signature, effect)
    return effect


def _note_uses(match: Match, effect: Effect) -> None:
    for use in match.uses:
        (effect.consumed if use.consumed else effect.read).append(use.fact)


def _conclude(
    rule: Rule,
    conclusions: Sequence[Conclusion],
    values: Values,
    signature: Signature,
    effect: Effect,
) -> None:
    for part in conclusions:
        if isinstance(part, Atom):
            fact = Fact(part.predicate, build_all(part.arguments, values), part.mark == "!")
            effect.produced.append(fact)
        elif isinstance(part, Action):
            effect.actions.append(Fact(part.predicate, build_all(part.arguments, values)))
        elif isinstance(part, Narration):
            from playproof.ceptre.kernel.narration import narrate

            effect.narration.append(narrate(part, rule, values, signature))
            effect.audience.append(None if part.to is None else build(part.to, values))


def label_of(rule: Rule, values: Values, signature: Signature) -> str:
    shown = rule.query.variables[: rule.query.shown]
    terms = [value for value in values[: len(shown)] if value is not None]
    return signature.show_all(rule.name, terms, [variable.type for variable in shown])


def weight_of(rule: Rule, match: Match) -> int:
    return match.weight * number(build(rule.weight, match.values), rule.place)


def merge(
    matches: Iterable[tuple[Rule, Match]], clauses: Clauses, facts: Facts, readings: Readings
) -> list[Firing]:
    """One move for each label and effect, by rule and then by label."""
    signature = clauses.program.signature
    groups: dict[str, list[Firing]] = {}
    for rule, match in matches:
        check_time()
        if weight := weight_of(rule, match):
            label = label_of(rule, match.values, signature)
            effect = fire(rule, match, clauses, facts, readings)
            groups.setdefault(label, []).append(Firing(label, weight, rule, match.values, effect))
    moves = [move for group in groups.values() for move in _tell_apart(group, signature)]
    return sorted(moves, key=lambda move: (move.rule.id, move.label))


def _tell_apart(group: list[Firing], signature: Signature) -> list[Firing]:
    if len(group) == 1:
        return group

    def order(move: Firing) -> tuple[int, list[str], list[str]]:
        show, effect = signature.show_fact, move.effect
        return move.rule.id, sorted(map(show, effect.consumed)), sorted(map(show, effect.read))

    merged: dict[object, Firing] = {}
    for move in sorted(group, key=order):
        first = merged.setdefault(key := outcome(move.rule, move.effect), move)
        if first is not move:
            merged[key] = first._replace(weight=first.weight + move.weight)
    return [
        move._replace(label=f"{move.label} #{place}") if place > 1 else move
        for place, move in enumerate(merged.values(), 1)
    ]


def outcome(rule: Rule, effect: Effect) -> object:
    """All that can be seen of a firing. Firings of one label with equal outcomes are one move."""
    target = rule.link.target if rule.link else rule.stage
    narration = tuple(zip(effect.narration, effect.audience, strict=True))
    return effect.net(), target, narration, tuple(effect.actions), effect.player
