"""Expected rewards in a Markov chain, in fractions or in floating point.

The values v satisfy v = rewards + P v. Components of the chain are solved in topological order. In
one that play can never leave the equations have no unique solution, and the value is 0.
"""

from collections.abc import Iterator
from fractions import Fraction
from heapq import heappop, heappush
from itertools import pairwise, takewhile
from multiprocessing.pool import ThreadPool
from typing import Any

import numpy as np
from scipy.sparse import csc_array
from scipy.sparse.linalg import bicgstab, splu
from threadpoolctl import threadpool_limits

from playproof.base.clock import check_time
from playproof.base.errors import LimitReached
from playproof.ceptre.analysis.solving.digraph import Digraph, Indices, Numbers, starts_of

_BLOCK = 30_000  # nodes of small components that are factored together
_SMALL = 600  # nodes of a component that needs no reordering before it is factored
_DIRECT = 5000  # larger components may fill in when factored, so iteration is tried first
_RESIDUAL = 1e-14  # of an iteration's answer, as a share of its largest value
_REFINEMENTS = 5
_LOST = 1e-8  # the most probability that rounding may lose or invent


class TooLong(Exception):
    """Fractions would take too long, and floating point must do."""


class IllConditioned(LimitReached):
    """Play leaves some loop so rarely that floating point cannot say where it goes."""

    def __str__(self) -> str:
        return "some odds are too small for floating point"


class Effort:
    """An allowance of arithmetic on fractions. Long fractions use it up faster."""

    def __init__(self, operations: int) -> None:
        self._left = operations

    def spend(self, operations: int, *samples: Fraction | int) -> None:
        """Raises TooLong if so many operations on numbers like these are more than is left."""
        bits = max(sample.denominator.bit_length() for sample in samples)
        self._left -= operations * len(samples) * (1 + bits // 300 + (bits // 1000) ** 2)
        if self._left < 0:
            raise TooLong
        check_time()


def expected(
    chain: Digraph, odds: Numbers, rewards: Numbers, effort: Effort | None, *, leak: float = 0
) -> Numbers:
    """For each node, the expected total of the rewards of the nodes that play visits from it.

    `rewards` has a row for each node, and a column for each kind of reward. With an `effort`, the
    odds and the result are fractions. Floats may raise IllConditioned, unless play is given a small
    chance, the `leak`, of stopping at each step.
    """
    labels = chain.components()
    leaves = chain.count(labels[chain.sources] != labels[chain.targets]) > 0
    is_open = np.zeros(chain.size, dtype=bool)
    is_open[labels[leaves]] = True
    values = np.where((chain.degrees == 0)[:, None], rewards, 0 * rewards)
    # Within a component, the farthest nodes come first: most edges then point backwards.
    nodes = np.flatnonzero(is_open[labels])[::-1]
    nodes = nodes[np.argsort(labels[nodes], kind="stable")]
    sizes = np.bincount(labels[nodes])
    sizes = sizes[sizes > 0]
    if effort is None:
        _in_floats(chain, odds, rewards, values, nodes, sizes, leak)
    else:
        for first, last in pairwise(starts_of(sizes)):
            _in_fractions(chain, odds, rewards, values, nodes[first:last].tolist(), effort)
    return values


def _in_fractions(
    chain: Digraph,
    odds: Numbers,
    rewards: Numbers,
    values: Numbers,
    members: list[int],
    effort: Effort,
) -> None:
    """Gaussian elimination on sparse rows: each node in turn is replaced by its successors."""
    rows: dict[int, dict[int, Fraction]] = {node: {} for node in members}
    users: dict[int, set[int]] = {node: set() for node in members}
    for node, row in rows.items():
        values[node] = rewards[node]
        for edge in range(chain.starts[node], chain.starts[node + 1]):
            target = int(chain.targets[edge])
            if target in rows:
                row[target] = row.get(target, 0) + odds[edge]
                users[target].add(node)
            else:
                values[node] += values[target] * odds[edge]
        effort.spend(int(chain.degrees[node]), *values[node])
    order = []
    for node in _least_fill_first(rows, users):
        order.append(node)
        row = rows[node]
        if staying := row.pop(node, None):
            values[node] /= 1 - staying
            row.update({target: share / (1 - staying) for target, share in row.items()})
        for target in row:
            users[target].discard(node)
        for user in users[node] - {node}:
            factor = rows[user].pop(node)
            effort.spend(len(row), factor)
            effort.spend(1, *values[node])
            values[user] += values[node] * factor
            for target, share in row.items():
                rows[user][target] = rows[user].get(target, 0) + factor * share
                users[target].add(user)
    for node in reversed(order):
        for target, share in rows[node].items():
            values[node] += values[target] * share
        effort.spend(len(rows[node]), *values[node])


def _least_fill_first(
    rows: dict[int, dict[int, Fraction]], users: dict[int, set[int]]
) -> Iterator[int]:
    """Markowitz's order: next comes the node whose elimination makes the fewest products."""
    waiting = [(0, place, node) for place, node in enumerate(rows)]
    while waiting:
        cost, place, node = heappop(waiting)
        if (now := len(rows[node]) * len(users[node])) > cost:
            heappush(waiting, (now, place, node))
        else:
            yield node


def _in_floats(
    chain: Digraph,
    odds: Numbers,
    rewards: Numbers,
    values: Numbers,
    nodes: Indices,
    sizes: Indices,
    leak: float,
) -> None:
    places = np.full(chain.size, -1)
    for first, last, is_large in _blocks(sizes):
        check_time()
        block, size = nodes[first:last], last - first
        places[block] = diagonal = np.arange(size)
        edges = chain.edges_from(block)
        edges = edges[chain.sources[edges] != chain.targets[edges]]
        targets, shares = chain.targets[edges], odds[edges]
        rows, columns = places[chain.sources[edges]], places[targets]
        places[block] = -1
        inside, out = columns >= 0, columns < 0
        # 1 less the odds of staying put could round to 0, so the odds of moving on are summed.
        entries = np.append(np.bincount(rows, shares, size) + leak, -shares[inside])
        cells = np.append(diagonal, rows[inside]), np.append(diagonal, columns[inside])
        # One more column is the chance of leaving the block, which must come out as 1.
        constants = np.column_stack((rewards[block], np.full(size, leak)))
        for column, beyond in enumerate((*values[targets[out]].T, 1)):
            constants[:, column] += np.bincount(rows[out], shares[out] * beyond, size)
        solution = _solve(csc_array((entries, cells), shape=(size, size)), constants, is_large)
        if not leak and not np.all(abs(solution[:, -1] - 1) < _LOST):
            raise IllConditioned
        values[block] = solution[:, :-1]


def _blocks(sizes: Indices) -> Iterator[tuple[int, int, bool]]:
    """Runs of whole components: a large one alone, or many small ones."""
    offsets = starts_of(sizes)
    large = sizes > _SMALL
    begins = np.diff(offsets[:-1] // _BLOCK, prepend=-1) > 0
    begins |= large | np.roll(large, 1)
    for first, last in pairwise([*np.flatnonzero(begins), len(sizes)]):
        yield int(offsets[first]), int(offsets[last]), bool(large[first])


def _solve(matrix: Any, constants: Numbers, is_large: bool) -> Numbers:
    if not is_large:
        return _factor(matrix, constants, "NATURAL")
    if len(constants) > _DIRECT:
        # On a busy machine BLAS's threads wait for each other far longer than they work.
        with threadpool_limits(1):
            found = list(takewhile(len, (_iterate(matrix, column) for column in constants.T)))
        if len(found) == constants.shape[1]:
            return np.column_stack(found)
    # SuperLU cannot be interrupted, so it runs in a thread that can be left behind.
    with ThreadPool(1) as pool:
        solving = pool.apply_async(_factor, (matrix, constants, "MMD_AT_PLUS_A"))
        while not solving.ready():
            check_time()
            solving.wait(0.1)
        return solving.get()


def _factor(matrix: Any, constants: Numbers, order: Any) -> Numbers:
    # Natural order leaves a matrix that is nearly triangular, which gains nothing from panels.
    panel = 1 if order == "NATURAL" else None
    try:
        # The matrix is diagonally dominant, so it needs no pivoting.
        factors = splu(matrix, permc_spec=order, diag_pivot_thresh=0, panel_size=panel, relax=1)
    except RuntimeError:
        raise IllConditioned from None
    solution: Numbers = factors.solve(constants)
    return solution


def _iterate(matrix: Any, constants: Numbers) -> Numbers:
    """A solution by iterative refinement, or nothing if play mixes too slowly for that."""
    guess, residual = np.zeros_like(constants), constants
    for _ in range(_REFINEMENTS):
        scale = abs(residual).max()
        if scale <= _RESIDUAL * abs(guess).max():
            return guess
        # With most of the right side 0 the method breaks down, unless it starts off elsewhere.
        start = np.random.default_rng(0).random(len(guess))
        step, failed = bicgstab(
            matrix, residual / scale, start, rtol=1e-6, maxiter=150, callback=lambda _: check_time()
        )
        if failed:
            break
        guess += scale * step
        residual = constants - matrix @ guess
    return np.empty(0)
