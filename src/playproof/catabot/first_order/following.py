"""Replay one game's moves in another, whose catabots may have further blocks.

To prove a clause, a level freezes its variables as new constants and assumes each literal false.
On replay, a mating with an assumption is left out. That block stays, so the replay of a win ends
in the frozen clause or a part of it. The catabot itself has variables where the constants were.
"""

from collections.abc import Mapping, Sequence

from playproof.catabot.first_order.board import Board, State
from playproof.catabot.first_order.lifting import Copy, Lifter
from playproof.catabot.first_order.moves import Move, derive, facing
from playproof.catabot.kernel.first_order.inferences import apart, variables_of
from playproof.catabot.kernel.first_order.unification import bind, unify
from playproof.logic.clauses import Clause, Literal, arguments
from playproof.logic.matching import match
from playproof.logic.terms import App, Substitution, Term, Var

Start = Copy | None  # None for an assumption


def freezing(clause: Clause, tag: int) -> Substitution:
    """A new constant for each variable. No reader gives a symbol such a name."""
    return {name: App(f"?{tag}.{name}") for name in variables_of(clause)}


def thawed(copy: Copy, tag: int) -> Copy:
    prefix = f"?{tag}."

    def thaw(term: Term) -> Term:
        if isinstance(term, Var):
            return term
        if term.symbol.startswith(prefix):
            return Var(term.symbol.removeprefix(prefix))
        return App(term.symbol, tuple(map(thaw, term.args)))

    return Copy(copy.number, tuple(b.with_args(map(thaw, b.args)) for b in copy.blocks))


def renaming(old: Sequence[Literal], new: Sequence[Literal]) -> Substitution:
    """What turns a clause into a variant of it."""
    return dict(zip(variables_of(old), map(Var, variables_of(new)), strict=True))


def follow(
    lifter: Lifter, board: Board, state: State, last: int, starts: Mapping[int, Start]
) -> Copy:
    """Replay the ancestry of the catabot `last` of a state, as far back as `starts`.

    Each start is written in the variables of the catabot that it stands for.
    """
    copies = dict(starts)
    for number in state.ancestry(last, until=starts):
        clause, move = state.catabots[number]
        if number in copies:
            continue
        if move is None:
            copies[number] = lifter.known(clause)  # an axiom of equality
            continue
        parents = state.parents(move)
        child = derive(move, parents, board.tray)
        instances = [child] if len(parents) == 1 else _unified(move, parents)
        ready = [
            copy and copy.under(match(arguments(parent), arguments(instance), {}) or {})
            for copy, parent, instance in zip(
                map(copies.get, move.parents), parents, instances, strict=True
            )
        ]
        copies[number] = _step(lifter, move, ready, instances).under(renaming(child, clause))
    result = copies[last]
    assert result is not None
    return result


def _unified(move: Move, parents: Sequence[Clause]) -> list[list[Literal]]:
    pair = apart(*parents)
    bindings = unify(*facing(move, pair))
    return [bind(parent, bindings) for parent in pair]


def _step(lifter: Lifter, move: Move, parents: list[Start], instances: list[list[Literal]]) -> Copy:
    def real(side: int) -> Copy:
        return parents[side] or lifter.excluded_middle(instances[side][0])

    first, second, *rest = move.details
    if move.verb == "swap":
        literal, new = instances[1][rest[0]], instances[0][first].args[1 - second]
        return lifter.swap(real(0), real(1), literal, tuple(rest[1:]), new)
    if move.verb == "mate" and all(parents):
        return lifter.resolve(real(0), real(1), instances[0][first])
    return lifter.tidy(real(0 if parents[0] else -1))
