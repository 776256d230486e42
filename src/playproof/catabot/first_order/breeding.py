"""Levels for an open problem: a few catabots from which something new is known to be breedable."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from playproof.base.budget import Budget
from playproof.base.errors import IllegalMove
from playproof.catabot.first_order.board import State
from playproof.catabot.first_order.cutting import GENTLE, choices, fits
from playproof.catabot.first_order.disguise import arrange, relabelled
from playproof.catabot.first_order.game import FirstOrderGame
from playproof.catabot.first_order.lifting import Lifter
from playproof.catabot.first_order.search.derivations import Derived
from playproof.catabot.first_order.search.portfolio import search
from playproof.catabot.first_order.search.replay import replay
from playproof.catabot.first_order.search.saturation import Input, Saturation
from playproof.catabot.first_order.search.strategies import EXHAUSTIVE
from playproof.catabot.first_order.usefulness import Aim, Profile, is_news, size
from playproof.catabot.kernel.first_order.clause_form import ClauseForm
from playproof.catabot.records import Level
from playproof.catabot.replaying import replay as play
from playproof.logic.clauses import Clause
from playproof.play.chance import Chance

_CATABOTS = 6  # in a level, at most
_LONGEST = 6  # moves, of the machine's own win
_WORK = 250
_WORK_ON_A_CASE = 1500
_PARTNERS_TRIED = 25
_CANDIDATES_TRIED = 25
#: The most moves that a level may offer at its start. Each is tried only if those before fail.
_CHOICES = (GENTLE,) * 24 + (2 * GENTLE,) * 8 + (5 * GENTLE,) * 4 + (1000,) * 6


class Drawn(NamedTuple):
    """A level without a name, and its catabots in the problem's own symbols."""

    level: Level
    clauses: list[Clause]
    answer: Clause  #: what the machine's own win breeds


def lightest(saturation: Saturation) -> list[Derived]:
    """The derived clauses that a search is working with, smallest first."""
    found = [clause for clause in saturation.active if clause.steps and not clause.retired]
    return sorted(found, key=lambda clause: sum(literal.size for literal in clause.literals))


def breed(game: FirstOrderGame, state: State, is_useful: Callable[[Clause], bool]) -> State | None:
    """A later state whose `winner` is the smallest useful catabot that a short search finds."""
    numbers = [*range(len(game.board.givens)), *range(len(game.board.clauses), len(state.catabots))]
    inputs = [Input(number, state.catabots[number].clause, True) for number in numbers]
    saturation, work = Saturation(inputs, EXHAUSTIVE), 0
    for done in saturation.run():
        if (work := work + done) > _WORK:
            break
    found = [saturation.refutation] if saturation.refutation else []
    for derived in islice([*found, *lightest(saturation)], _CANDIDATES_TRIED):
        lifter = Lifter(game, state)
        try:
            number = replay(derived, lifter).number
        except IllegalMove:
            continue
        made = len(lifter.state.catabots) - len(state.catabots)
        if 0 < made <= _LONGEST and is_useful(lifter.state.catabots[number].clause):
            return lifter.state._replace(winner=number)
    return None


def closing_level(
    known: Sequence[Profile], assumed: Sequence[Clause], budget: Budget
) -> Drawn | None:
    """A level whose bare head refutes the assumptions, if a short search finds a small one."""
    clauses = [*assumed, *(each.clause for each in known)]
    whole = FirstOrderGame(ClauseForm.of_clauses(clauses, goals=range(len(assumed))))
    won = search(whole, whole.start(), budget, budget=_WORK_ON_A_CASE + 8 * len(clauses)).won
    if won is None or won.winner is None:
        return None
    room = [clauses[number] for number in won.ancestry(won.winner) if number < len(clauses)]
    if not fits(room):
        return None
    room = _arranged(room)
    game = FirstOrderGame(ClauseForm.of_clauses(relabelled(room)))
    won = search(game, game.start(), budget, budget=4 * _WORK_ON_A_CASE).won
    return None if won is None else Drawn(_level(game, won), room, ())


def breeding_level(
    known: Sequence[Profile],
    seeds: Sequence[Clause],
    assumed: Sequence[Clause],
    taken: Sequence[Profile],
    chance: Chance,
    budget: Budget,
) -> Drawn | None:
    """A level around the assumptions, or else one of the seeds. `taken` are others' answers."""
    for most in _CHOICES:
        budget.check()
        start = list(assumed) or [chance.choice(seeds)]
        if choices(start, most) > most:
            continue
        room = _arranged(_with_partners(start, known, most, chance))
        if choices(room) and (drawn := _with_aim(room, known, taken)):
            return drawn
    return None


def _with_partners(
    room: list[Clause], known: Sequence[Profile], most: int, chance: Chance
) -> list[Clause]:
    """Add small catabots that give new moves, while the level stays within `most` of them."""
    offered = choices(room)
    for partner in islice(_partners(room, known, chance), _PARTNERS_TRIED):
        larger = [*room, partner]
        if len(room) >= _CATABOTS:
            break
        if fits(larger) or most == _CHOICES[-1]:
            count = choices(larger, most)
            if count <= most and offered + choices([partner]) < count:
                room.append(partner)
                offered = count
    return room


def _partners(room: list[Clause], known: Sequence[Profile], chance: Chance) -> Iterator[Clause]:
    """Clauses that may meet those in the room, which grows meanwhile. Small ones tend to lead."""
    waiting = sorted(known, key=lambda each: each.size * (0.3 + chance.unit()))
    while True:
        opposites = Profile.of(tuple(x.negated() for clause in room for x in clause))
        for place, each in enumerate(waiting):
            if not each.symbols.isdisjoint(opposites.symbols) and each.clause not in room:
                yield waiting.pop(place).clause
                break
        else:
            return


def _arranged(room: Sequence[Clause]) -> list[Clause]:
    """Each catabot keeps its order of blocks, by which the pool finds it again."""
    return [room[place] for place, _ in arrange(room, 0)]


def _with_aim(
    room: list[Clause], known: Sequence[Profile], taken: Sequence[Profile]
) -> Drawn | None:
    own = FirstOrderGame(ClauseForm.of_clauses(room))
    old = [*map(Profile.of, room), *known, *taken]
    won = breed(own, own.start(), lambda clause: is_news(clause, old))
    if won is None or won.winner is None:
        return None
    answer = won.catabots[won.winner].clause
    symbols = Profile.of(tuple(y for clause in room for x in clause for y in (x, x.negated())))
    relevant = [k.clause for k in known if k.size <= size(answer) and k.symbols <= symbols.symbols]
    hidden = relabelled([*room, *relevant])
    aim = Aim(size(answer), hidden[len(room) :])
    game = FirstOrderGame(ClauseForm.of_clauses(hidden[: len(room)]), aim=aim)
    state = play(game, won.moves_to_win(len(own.board.clauses)))
    return Drawn(_level(game, state), room, answer)


def _level(game: FirstOrderGame, won: State) -> Level:
    proof = game.proof(won)
    return Level("", game.kind, game.setup(), proof.length, tuple(proof.moves()))
