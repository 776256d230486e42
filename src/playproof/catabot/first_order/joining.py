"""Assemble the plays of a split problem's levels into one proof of the problem."""

from collections import Counter
from collections.abc import Mapping, Sequence

from playproof.base.errors import PlayproofError
from playproof.base.stored import Field
from playproof.catabot.first_order.following import Start, follow, renaming, thawed
from playproof.catabot.first_order.lifting import Copy, Lifter
from playproof.catabot.first_order.proof import Refutation
from playproof.catabot.first_order.recipes import Fact, Recipe, Task
from playproof.catabot.records import Split, require_plays
from playproof.catabot.replaying import won_state


def join(whole: Split, plays: Mapping[str, Sequence[str]]) -> tuple[Refutation, Counter[str]]:
    """A proof of the original. A level may be skipped if the other plays are enough without it."""
    game, facts = Recipe.from_json(Field(whole.recipe, "recipe"))
    lifter = Lifter(game, game.start())
    proved: dict[int, Start] = {}
    makers = [""] * len(game.board.clauses)
    for number, fact in enumerate(facts):
        if not fact.tasks:
            proved[number] = lifter.copy(number) if number < len(game.board.givens) else None
        for task in fact.tasks:
            played = not task.level or task.level in plays
            if played and all(used in proved for used, _ in task.catabots):
                moves = plays[task.level] if task.level else task.moves
                proved[number] = thawed(_replay(task, moves, facts, proved, lifter), fact.tag)
                makers += [task.level or ""] * (len(lifter.state.catabots) - len(makers))
                break
    if len(facts) - 1 not in proved or lifter.state.winner is None:
        missing = [level for level in whole.levels if level.name not in plays]
        names = [each.name if each.confirmed else f"{each.name} (unconfirmed)" for each in missing]
        require_plays(names, ())
        raise PlayproofError("the split is damaged: its levels do not add up to a proof")
    scored = filter(lifter.state.is_scored, lifter.state.ancestry(lifter.state.winner))
    return game.proof(lifter.state), Counter(makers[number] for number in scored)


def _replay(
    task: Task, moves: Sequence[str], facts: list[Fact], proved: dict[int, Start], lifter: Lifter
) -> Copy:
    level, name = task.game(facts), task.level or "the machine's part"
    state = won_state(level, moves, f"the play of {name}")
    assert state.winner is not None
    starts = {}
    for place, clause in enumerate(task.clauses(facts)):
        copy = proved[task.catabots[place][0]]
        starts[place] = copy and copy.under(renaming(clause, level.board.givens[place]))
    return follow(lifter, level.board, state, state.winner, starts)
