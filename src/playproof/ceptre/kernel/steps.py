"""A step, taken apart into pieces that each consume and make a fixed list of facts."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from playproof.ceptre.kernel import program
from playproof.ceptre.kernel.parts import all_premises
from playproof.ceptre.kernel.patterns import Var
from playproof.ceptre.kernel.places import STAGE
from playproof.ceptre.kernel.problem import Problem
from playproof.ceptre.kernel.program import Absent, Atom, AtStage, Call, Premise, Rule, Variable


class Piece(NamedTuple):
    """A rule with no options and no comprehension."""

    premises: Sequence[Premise]
    made: Sequence[Atom]
    variables: Sequence[Variable]


def pieces(problem: Problem, rule: Rule) -> Iterator[Piece]:
    """A real step fires the first piece once, and then the others any number of times."""
    names, link = rule.query.variables, rule.link
    stage = Atom(STAGE, (rule.stage, "playing"), "" if link else "$", rule.place)
    made = [part for part in rule.conclusions if isinstance(part, Atom)]
    if link:
        after = (link.target, "playing") if link.target else (rule.stage, "halted")
        made.append(stage._replace(arguments=after))
    # Weights, priorities and a link's wait for quiescence only forbid moves, so they are dropped.
    yield Piece([stage, *rule.query.premises], made, names)
    # A comprehension's facts are still there, as it takes only what the step has left. It does not
    # see the step's products, so what it denies may be there by now: such negations are dropped.
    for every in rule.comprehensions:
        kept = [p for p in every.premises if not isinstance(p, Absent) or is_pure(problem, p)]
        yield Piece(kept, [part for part in every.conclusions if isinstance(part, Atom)], names)
    # What a clause consumes is still there too. Any fact of its predicate may vanish.
    for predicate, arity in dict.fromkeys(_consumed_by_calls(problem, rule)):
        atom = Atom(predicate, tuple(map(Var, range(arity))), "", rule.place)
        yield Piece([atom], [], [Variable("", "")] * arity)


def is_pure(problem: Problem, premise: Premise) -> bool:
    """Whether a premise ignores the state and the sensors."""
    return not any(
        isinstance(p, Atom | AtStage)
        or (isinstance(p, Call) and p.predicate in problem.clauses.stateful)
        for p in program.within((premise,))
    )


def _consumed_by_calls(problem: Problem, rule: Rule) -> Iterator[tuple[str, int]]:
    kinds, seen = problem.program.signature.predicates, set()
    waiting: list[Premise] = [p for p in all_premises(rule) if isinstance(p, Call)]
    for goal in waiting:
        if isinstance(goal, Call) and goal.predicate not in seen:
            seen.add(goal.predicate)
            for clause in problem.program.clauses.get(goal.predicate, ()):
                waiting += program.within(clause.body)
        # The reference's input predicates are calls that also match facts.
        if isinstance(goal, Atom | Call) and not goal.mark and kinds[goal.predicate].kind == "pred":
            yield goal.predicate, len(goal.arguments)
