"""Split by cases: assume each value of an atom in turn, until a contradiction fits a screen.

No proof is needed beforehand. The solver only says which clauses a case's contradiction lies in.
"""

import math
from collections import defaultdict
from dataclasses import dataclass

from playproof.base.budget import Budget
from playproof.base.errors import LimitReached
from playproof.catabot.propositional.cutting import Cutter, Pool, assuming_false, fits
from playproof.proof.resolution import Clause
from playproof.solvers.refutation import Subsets

_WORTH_REDUCING = 40  # clauses; a larger core seldom has a part that fits a screen
_WORTH_CARRYING = 2000  # clauses; of a larger pool, the cases get only the core


class TooManyCases(LimitReached):
    """Cases can explode, as they do on parity chains."""


@dataclass
class _Fork:
    pool: Pool
    literal: int  # false in the first case, and true in the second
    first: tuple[int, Clause] | None = None


def by_cases(cutter: Cutter, pool: Pool, limit: int, most_levels: float = math.inf) -> int:
    """The part that refutes an unsatisfiable pool. Raises TooManyCases beyond a limit."""
    forks: list[_Fork] = []
    case = pool
    for _ in range(2 * limit):  # there are about as many forks as cases
        if not fits((core := core_of(case, cutter.budget)).values()):
            forks.append(_Fork(case if len(case) <= _WORTH_CARRYING else core, busiest(core)))
            case = assuming_false(forks[-1].pool, frozenset({forks[-1].literal}))
            continue
        part = cutter.play(core)
        if cutter.count > most_levels:
            raise TooManyCases(f"the cases make more than {most_levels} levels")
        denied = frozenset[int]().union(*(pool[number] - core[number] for number in core))
        while forks:
            fork = forks[-1]
            if fork.first is None and fork.literal in denied:
                break
            # A case that did not use its assumption settles the other case too.
            if fork.first is not None and -fork.literal in denied:
                part = cutter.resolve(fork.first[0], part, fork.literal)
                denied = (denied | fork.first[1]) - {fork.literal, -fork.literal}
            forks.pop()
        else:
            return part
        fork.first = part, denied
        case = assuming_false(fork.pool, frozenset({-fork.literal}))
    raise TooManyCases(f"the problem needs more than {limit} cases; split it by lemmas instead")


def core_of(pool: Pool, budget: Budget) -> Pool:
    """An unsatisfiable part of the pool, of short clauses where there is a choice."""
    parts = sorted(pool, key=lambda part: len(pool[part]))
    if not pool[parts[0]]:
        return {parts[0]: pool[parts[0]]}
    with Subsets([pool[part] for part in parts], budget) as subsets:
        chosen = subsets.rough_core(range(len(parts)))
        if len(chosen) <= _WORTH_REDUCING:
            chosen = subsets.core(chosen)
    return {parts[number]: pool[parts[number]] for number in chosen}


def busiest(pool: Pool) -> int:
    """The atom that is most often in short clauses with both signs (Jeroslow and Wang)."""
    weights: dict[int, float] = defaultdict(float)
    for clause in pool.values():
        for literal in clause:
            weights[literal] += 0.5 ** len(clause)
    atoms = sorted({abs(literal) for literal in weights})
    return max(atoms, key=lambda atom: (weights[atom] + 0.01) * (weights[-atom] + 0.01))
