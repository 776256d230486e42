"""What a first-order certificate says of its problem."""

from playproof.catabot.kernel.claims import shown
from playproof.logic.problems import Problem


def stated(problem: Problem, relation: str, status: str) -> str:
    """The premises' `relation` to the conjecture or, where there is none, their `status`."""
    premises = f"the premises ({len(problem.premises)})"
    if problem.conjecture is None:
        return f"{premises} are {status}"
    return f"{premises} {relation} {shown(problem.conjecture, 'the conjecture')}"
