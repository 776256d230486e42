"""Where random play ends: the absorption probabilities of a Markov chain.

Probability flows through the strongly connected components in topological order. Within one, the
expected visits v satisfy v = inflow + v Q. Small chains are solved in fractions, others by sparse
linear algebra. What flows into a component without an exit never ends.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from playproof.base.errors import LimitReached
from playproof.ceptre.analysis.general import Chain

_EXACT_STATES = 20_000
_EXACT_COMPONENT = 60
_DIRECT = 5000  # larger components fill in too much when factored, so iteration is tried first

Number = Fraction | float


def absorption(chain: Chain) -> list[Number]:
    """For each dead end, the probability of ending there. Other entries mean nothing."""
    components = list(_components(chain))
    states = len(chain.starts) - 1
    exact = states <= _EXACT_STATES and max(map(len, components)) <= _EXACT_COMPONENT
    mass: list[Number] = [Fraction(0) if exact else 0.0] * states
    mass[0] += 1
    for members in reversed(components):
        place = {state: index for index, state in enumerate(members)}
        exits = [_exits(chain, state, exact) for state in members]
        leaving = [(i, t, p) for i, row in enumerate(exits) for t, p in row if t not in place]
        if not leaving:
            continue
        staying = [(i, place[t], p) for i, row in enumerate(exits) for t, p in row if t in place]
        visits = [mass[state] for state in members]
        if len(members) == 1:
            visits[0] /= sum(odds for _, _, odds in leaving)
        else:
            visits = (_eliminate if exact else _solve)(staying, visits)
        for source, target, odds in leaving:
            mass[target] += visits[source] * odds
    return mass


def _exits(chain: Chain, state: int, exact: bool) -> list[tuple[int, Number]]:
    span = slice(chain.starts[state], chain.starts[state + 1])
    total = sum(chain.weights[span])
    pairs = zip(chain.targets[span], chain.weights[span], strict=True)
    return [(t, Fraction(w, total) if exact else w / total) for t, w in pairs]


def _components(chain: Chain) -> Iterator[list[int]]:
    """Tarjan's algorithm, which gives a component after all those that it leads to."""
    states = len(chain.starts) - 1
    low, done = [0] * states, states + 1
    low[0], count, stack, calls = 1, 1, [0], [(0, 1, chain.starts[0])]
    while calls:
        state, index, edge = calls.pop()
        while edge < chain.starts[state + 1] and low[target := chain.targets[edge]]:
            low[state], edge = min(low[state], low[target]), edge + 1
        if edge < chain.starts[state + 1]:
            low[target] = count = count + 1
            stack.append(target)
            calls += ((state, index, edge), (target, count, chain.starts[target]))
        elif low[state] == index:
            members = [stack.pop()]
            while members[-1] != state:
                members.append(stack.pop())
            for member in members:
                low[member] = done
            yield members


def _eliminate(staying: Sequence[tuple[int, int, Number]], inflow: list[Number]) -> list[Number]:
    """The matrix is diagonally dominant by columns, so no pivot is zero."""
    size = len(inflow)
    rows: list[list[Number]] = [
        [*(Fraction(i == j) for j in range(size)), inflow[i]] for i in range(size)
    ]
    for source, target, odds in staying:
        rows[target][source] -= odds
    for column in range(size):
        pivot = rows[column] = [entry / rows[column][column] for entry in rows[column]]
        for index, row in enumerate(rows):
            if index != column and (factor := row[column]):
                rows[index] = [a - factor * b if b else a for a, b in zip(row, pivot, strict=True)]
    return [row[-1] for row in rows]


def _solve(staying: Sequence[tuple[int, int, Number]], inflow: list[Number]) -> list[Number]:
    import numpy
    from scipy.sparse import csc_array, eye_array
    from scipy.sparse.linalg import lgmres, splu

    size, wanted = len(inflow), numpy.array(inflow, dtype=float)
    sources, targets, odds = zip(*staying, strict=True)
    within = csc_array((numpy.array(odds, dtype=float), (targets, sources)), shape=(size, size))
    matrix = csc_array(eye_array(size) - within)
    if size > _DIRECT:
        visits, _ = lgmres(matrix, wanted, rtol=1e-14, maxiter=200)
        # What the residual misplaces is at most its sum, as no outcome gets more than all of it.
        if abs(matrix @ visits - wanted).sum() < 1e-10:
            return [float(visit) for visit in visits]
    try:
        return [float(visit) for visit in splu(matrix, permc_spec="MMD_AT_PLUS_A").solve(wanted)]
    except RuntimeError:
        raise LimitReached("some odds are too small for floating point") from None
