"""A model in words, such as "sun is true; rain and tent are false"."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from playproof.base.words import listed
from playproof.catabot.kernel.deduction.countermodels import World
from playproof.catabot.kernel.first_order.models import Model
from playproof.logic.formulas import EQUALS, Formula, functions_of, predicates_of
from playproof.logic.terms import Symbol

_MOST_LISTED = 40


def _some(words: Sequence[str]) -> str:
    if len(words) <= _MOST_LISTED:
        return listed(words)
    return listed([*words[:_MOST_LISTED], f"{len(words) - _MOST_LISTED:,} more"])


def of_truth_values(values: Mapping[str, bool]) -> str:
    """Which of some statements are true, and which false."""
    parts = []
    for value, word in ((True, "true"), (False, "false")):
        if names := [name for name in values if values[name] == value]:
            parts.append(f"{_some(names)} {'is' if len(names) == 1 else 'are'} {word}")
    return "; ".join(parts)


def _predicates(formulas: Iterable[Formula]) -> list[Symbol]:
    found = dict.fromkeys(symbol for formula in formulas for symbol in predicates_of(formula))
    return [symbol for symbol in found if symbol != Symbol(EQUALS, 2)]


def of_model(model: Model, formulas: Sequence[Formula]) -> str:
    """What a finite model makes of the symbols of these formulas."""
    predicates = _predicates(formulas)
    propositions = {name: (name, ()) in model.facts for name, arity in predicates if not arity}
    functions = {symbol for formula in formulas for symbol in functions_of(formula)}
    parts = []
    if functions or len(propositions) < len(predicates) or model.size > 1:
        objects = listed(map(str, range(model.size)))
        parts.append("the only object is 0" if model.size == 1 else f"the objects are {objects}")
    values = [each for each in model.values.items() if (each[0][0], len(each[0][1])) in functions]
    for name, points in groupby(sorted(values), key=lambda each: each[0][0]):
        parts.append(_some([f"{name}{_arguments(at)} is {value}" for (_, at), value in points]))
    relations = [symbol for symbol in predicates if symbol.arity]
    parts += [_extension(symbol, model) for symbol in relations[:_MOST_LISTED]]
    if len(parts) > _MOST_LISTED:
        parts[_MOST_LISTED:] = ["and so on"]
    return "; ".join(filter(None, [*parts, of_truth_values(propositions)]))


def _arguments(elements: Sequence[int]) -> str:
    return f"({', '.join(map(str, elements))})" if elements else ""


def _extension(predicate: Symbol, model: Model) -> str:
    holders = sorted(at for name, at in model.facts if (name, len(at)) == predicate)
    if not holders:
        return f"{predicate.name} is never true"
    if len(holders) == model.size**predicate.arity:
        return f"{predicate.name} is always true"
    points = [str(at[0]) if predicate.arity == 1 else _arguments(at) for at in holders]
    return f"{predicate.name} is true only of {_some(points)}"


def of_worlds(worlds: Sequence[World], formulas: Sequence[Formula]) -> str:
    """What a Kripke model with one object makes of the symbols of these formulas."""
    if len(worlds) == 1:
        facts = frozenset((name, (0,) * arity) for name, arity in worlds[0].true)
        return of_model(Model(1, {}, facts), formulas)
    parts = []
    for number, world in enumerate(worlds):
        known = [name for name, arity in _predicates(formulas) if (name, arity) in world.true]
        verb = "are" if len(known) > 1 else "is"
        parts.append(f"at stage {number}, {_some(known) or 'nothing'} {verb} known")
        if later := sorted(world.later - {number}):
            parts[-1] += f", and stage {listed(map(str, later), 'or')} may follow"
    return "; ".join(parts)
