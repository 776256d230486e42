"""An upper bound on the number of proofs of a call, found from the clauses alone.

Drawing needs one. Only clauses whose heads agree on the inputs can both succeed, and a clause has
at most the product of its subgoals' proofs. The bound is the least fixed point of those two rules.
"""

from playproof.ceptre.kernel.modes import IllModed, schedule_clause
from playproof.ceptre.kernel.patterns import Arithmetic, Pattern, Struct, Successor, Var
from playproof.ceptre.kernel.program import Call, Clause, Interval, Program, Range
from playproof.ceptre.kernel.terms import Compound

MAX_PROOFS = 32  # with more, drawing among them is mostly wasted
_MAX_CLAUSES = 300  # heads are compared in pairs


#: A predicate, and which of its arguments are inputs.
Mode = tuple[str, tuple[bool, ...]]


def proof_bound(program: Program, mode: Mode) -> int | None:
    """None if there may be many proofs."""
    bodies: dict[Mode, list[Clause]] = {}
    waiting = [mode]
    for predicate, inputs in waiting:
        if (predicate, inputs) in bodies:
            continue
        try:
            clauses = [schedule_clause(c, inputs)[0] for c in program.clauses.get(predicate, ())]
        except IllModed:
            return None
        if len(clauses) > _MAX_CLAUSES or any(
            isinstance(g, Range | Interval) for c in clauses for g in c.body
        ):
            return None
        bodies[predicate, inputs] = clauses
        waiting += (call for clause in clauses for call in _calls(clause))
    rivals = {
        key: [[other for other in clauses if _overlap(c, other, key[1])] for c in clauses]
        for key, clauses in bodies.items()
    }
    # Starting from 1 and not 0 keeps a call that always fails from hiding an endless one.
    bounds = dict.fromkeys(bodies, 1)
    while max(bounds.values()) <= MAX_PROOFS:
        raised = {
            key: max([sum(_proofs(c, bounds) for c in group) for group in groups], default=1)
            for key, groups in rivals.items()
        }
        if raised == bounds:
            return bounds[mode]
        bounds = raised
    return None


def _calls(clause: Clause) -> list[Mode]:
    return [(goal.predicate, goal.inputs) for goal in clause.body if isinstance(goal, Call)]


def _proofs(clause: Clause, bounds: dict[Mode, int]) -> int:
    count = 1
    for call in _calls(clause):
        count *= bounds[call]
    return count


def _overlap(one: Clause, other: Clause, inputs: tuple[bool, ...]) -> bool:
    columns = zip(one.head, other.head, inputs, strict=True)
    return all(_may_agree(a, b) for a, b, given in columns if given)


def _may_agree(a: Pattern, b: Pattern) -> bool:
    if isinstance(a, Var | Arithmetic) or isinstance(b, Var | Arithmetic):
        return True
    if isinstance(b, Successor):
        a, b = b, a
    if isinstance(a, Successor):
        return b >= a.amount if isinstance(b, int) else not isinstance(b, str) or not a.amount
    if isinstance(a, Struct | Compound) and isinstance(b, Struct | Compound):
        if isinstance(a, Compound) and isinstance(b, Compound):
            return a is b
        return a.functor == b.functor and all(map(_may_agree, a.arguments, b.arguments))
    return a == b
