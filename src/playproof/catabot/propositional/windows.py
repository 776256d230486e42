"""Split by lemmas: cut a machine's proof into windows, each of which fits a screen.

A window derives one clause, its lemma, from inputs and earlier lemmas. Its level is those clauses
with the lemma assumed false. Windows grow from the inputs down, for as long as they fit.
"""

from collections import Counter
from collections.abc import Sequence

from playproof.base.budget import Budget
from playproof.catabot.propositional.cutting import Cutter, Pool, assuming_false, fits
from playproof.catabot.shortest.search import another_refutation, polish
from playproof.proof.resolution import Clause, Resolution
from playproof.solvers.drafts import Draft

_WORK = 20_000  # steps of proofs to build, and again to look over, in search of a short one
_MOST_PROOFS = 20
_MOST_TRIES = 300
_WORTH_REPEATING = 2  # leaves; a lemma this cheap is derived again wherever it is needed


def by_lemmas(cutter: Cutter, pool: Pool) -> int:
    """The part that refutes an unsatisfiable pool."""
    return by_windows(cutter, pool, _short_refutation(list(pool.values()), cutter))


def by_windows(cutter: Cutter, pool: Pool, steps: Sequence[Resolution]) -> int:
    """As `by_lemmas`, from a given refutation. It may hold no tautology."""
    proof = Draft(pool.values(), steps)
    parts = dict(enumerate(pool))
    for lemma, leaves in _windows(proof, cutter.budget):
        window = {parts[leaf]: proof.clauses[leaf] for leaf in sorted(leaves)}
        parts[lemma] = cutter.play(assuming_false(window, proof.clauses[lemma]))
    return parts[proof.root()]


def _short_refutation(clauses: Sequence[Clause], cutter: Cutter) -> list[Resolution]:
    """A shorter proof makes fewer levels. The effort is fixed, so the clock changes nothing."""
    best = another_refutation(clauses, cutter.chance, cutter.budget)
    repeats = _WORK // (len(clauses) + len(best))
    for _ in range(min(_MOST_PROOFS, repeats)):
        best = min(best, another_refutation(clauses, cutter.chance, cutter.budget), key=len)
    cutter.budget.check()
    return polish(clauses, best, min(_MOST_TRIES, 5 * repeats), cutter.chance)


def _windows(proof: Draft, budget: Budget) -> list[tuple[int, frozenset[int]]]:
    """Each lemma, in order, with the leaves of its window."""
    uses = Counter(parent for step in proof.steps for parent in step[:2])
    leaves: dict[int, frozenset[int]] = {}

    def ways(parent: int) -> list[frozenset[int]]:
        """A parent is a leaf, or else its own window becomes part of the child's."""
        inside = parent in leaves and (uses[parent] == 1 or len(leaves[parent]) <= _WORTH_REPEATING)
        return [leaves[parent], frozenset({parent})] if inside else [frozenset({parent})]

    for number, (left, right, _) in enumerate(proof.steps, proof.inputs):
        budget.check()
        # Where both parents do not fit, the one with the larger window becomes a lemma.
        smaller, larger = sorted((ways(left), ways(right)), key=lambda found: len(found[0]))
        leaves[number] = next(
            window
            for window in (one | other for one in smaller for other in larger)
            if fits({proof.clauses[leaf] - proof.clauses[number] for leaf in window})
        )
    needed = {proof.root()}
    for number in reversed(leaves):
        if number in needed:
            needed |= leaves[number]
    return [(number, window) for number, window in leaves.items() if number in needed]
