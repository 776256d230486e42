"""A step, taken apart into pieces that each consume and make a fixed list of facts."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from playproof.ceptre.kernel.patterns import Var
from playproof.ceptre.kernel.places import STAGE
from playproof.ceptre.kernel.position import Setting
from playproof.ceptre.kernel.program import (
    Absent,
    Atom,
    AtStage,
    Call,
    Premise,
    Rule,
    Variable,
    all_premises,
    within,
)


class Piece(NamedTuple):
    """A plain rule. None of its `rivals` can fire when it does."""

    premises: Sequence[Premise]
    made: Sequence[Atom]
    variables: Sequence[Variable]
    rivals: Sequence[Rule] = ()


def pieces(setting: Setting, rule: Rule) -> Iterator[Piece]:
    """A real step fires the first piece once, and then the others any number of times."""
    names, link = rule.query.variables, rule.link
    stage = Atom(STAGE, (rule.stage, "playing"), "" if link else "$", rule.place)
    made = [part for part in rule.conclusions if isinstance(part, Atom)]
    if link:
        after = (link.target, "playing") if link.target else (rule.stage, "halted")
        made.append(stage._replace(arguments=after))
    # A weight can only forbid a move, so it is dropped. Narration and actions change no fact.
    yield Piece([stage, *rule.query.premises], made, names, list(_rivals(setting, rule)))
    # A comprehension's facts are still there, as it takes only what the step has left. It does not
    # see the step's products, so what it denies may be there by now: such negations are dropped.
    for every in rule.comprehensions:
        kept = [p for p in every.premises if not isinstance(p, Absent) or is_pure(setting, p)]
        yield Piece(kept, [part for part in every.conclusions if isinstance(part, Atom)], names)
    # What a clause consumes is still there too. Any fact of its predicate may vanish.
    for predicate, arity in dict.fromkeys(_consumed_by_calls(setting, rule)):
        atom = Atom(predicate, tuple(map(Var, range(arity))), "", rule.place)
        yield Piece([atom], [], [Variable("", "")] * arity)


def is_pure(setting: Setting, premise: Premise) -> bool:
    """Whether a premise ignores the state and the sensors."""
    return not any(
        isinstance(p, Atom | AtStage)
        or (isinstance(p, Call) and p.predicate in setting.clauses.stateful)
        for p in within((premise,))
    )


def _rivals(setting: Setting, rule: Rule) -> Iterator[Rule]:
    """The rules of higher priority. A link also waits for its stage, unless a player can end it."""
    waits = rule.stage not in setting.interactive
    for other in setting.program.rules:
        if other.stage == rule.stage:
            same_kind = (other.link is None) == (rule.link is None)
            if other.priority > rule.priority if same_kind else rule.link and waits:
                yield other


def _consumed_by_calls(setting: Setting, rule: Rule) -> Iterator[tuple[str, int]]:
    program, seen = setting.program, set()
    waiting: list[Premise] = [p for p in all_premises(rule) if isinstance(p, Call)]
    for goal in waiting:
        if isinstance(goal, Call) and goal.predicate not in seen:
            seen.add(goal.predicate)
            for clause in program.clauses.get(goal.predicate, ()):
                waiting += within(clause.body)
        # The reference's input predicates are calls that also match facts.
        if isinstance(goal, Atom | Call) and not goal.mark:
            if program.signature.predicates[goal.predicate].kind == "pred":
                yield goal.predicate, len(goal.arguments)
