"""Assemble the plays of a split problem's levels into one proof of the problem."""

from collections import Counter
from collections.abc import Mapping, Sequence

from playproof.catabot.first_order.following import Start, follow, renaming, thawed
from playproof.catabot.first_order.lifting import Copy, Lifter
from playproof.catabot.first_order.recipes import Fact, Recipe, Task
from playproof.catabot.kernel.first_order.refutation import Refutation
from playproof.catabot.records import Split
from playproof.logic.errors import IllegalMove, InvalidCertificate, PlayproofError
from playproof.logic.stored import Field

_MOST_NAMED = 20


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
        raise PlayproofError(_missing(whole, plays))
    scored = filter(lifter.state.is_scored, lifter.state.ancestry(lifter.state.winner))
    return game.proof(lifter.state), Counter(makers[number] for number in scored)


def _replay(
    task: Task, moves: Sequence[str], facts: list[Fact], proved: dict[int, Start], lifter: Lifter
) -> Copy:
    level, name = task.game(facts), task.level or "the machine's part"
    state = level.start()
    for count, move in enumerate(moves, 1):
        try:
            state = level.apply(state, move)
        except IllegalMove as error:
            raise InvalidCertificate(f"{name}: move {count} is illegal: {error}") from None
    if state.winner is None:
        raise InvalidCertificate(f"the play of {name} does not reach a bare head")
    starts = {}
    for place, clause in enumerate(task.clauses(facts)):
        copy = proved[task.catabots[place][0]]
        starts[place] = copy and copy.under(renaming(clause, level.board.givens[place]))
    return follow(lifter, level.board, state, state.winner, starts)


def _missing(whole: Split, plays: Mapping[str, Sequence[str]]) -> str:
    names = [
        level.name + ("" if level.confirmed else " (unconfirmed)")
        for level in whole.levels
        if level.name not in plays
    ]
    if not names:
        return "the recipe of this split is damaged: its levels do not add up to a proof"
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return f"plays are missing for {', '.join(names[:_MOST_NAMED])}{more}"
