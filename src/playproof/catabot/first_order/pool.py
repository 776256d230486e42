"""The clauses that have been derived from an open problem, as one long play of its game."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from playproof.base.errors import IllegalMove
from playproof.base.stored import Field, Json
from playproof.catabot.first_order.board import Catabot, State
from playproof.catabot.first_order.following import Start, follow
from playproof.catabot.first_order.game import FirstOrderGame
from playproof.catabot.first_order.lifting import Lifter
from playproof.catabot.first_order.usefulness import Profile, is_news, size
from playproof.catabot.pools import MACHINE, within_limits
from playproof.catabot.replaying import replay
from playproof.catabot.trail import Trail
from playproof.logic.clauses import Clause

MAX_SIZE = 150  #: blocks, bricks and tanks in a clause of the pool


class Pool:
    """`kept` are the catabots worth keeping. The state's others are only their ancestors."""

    def __init__(self, game: FirstOrderGame) -> None:
        self.game = game
        self.state = game.start()
        self.first = len(game.board.clauses)  #: the number of the first derived catabot
        self.makers = [MACHINE] * self.first  #: of each catabot
        self.kept: dict[int, Profile] = {}
        self._givens = [Profile.of(clause) for clause in game.board.givens]

    def known(self) -> list[Profile]:
        """The problem's clauses, and then the pool's."""
        return [*self._givens, *self.kept.values()]

    def lifter(self) -> Lifter:
        return Lifter(self.game, self.state)

    def lift(
        self, level: FirstOrderGame, played: State, assumed: Collection[int], maker: str
    ) -> dict[int, int]:
        """Make a level's moves again here. Gives the catabot here for each of the level's children.

        The level's catabots are ours, but for those `assumed`. Matings with these are left out.
        Nothing is made from a catabot that we do not have, or have no longer.
        """
        lifter, lifted = self.lifter(), {}
        starts: dict[int, Start] = dict.fromkeys(assumed)
        for number, (clause, move) in enumerate(played.catabots):
            if move is None:
                if number not in assumed and (copy := lifter.known(clause)):
                    starts[number] = copy
            elif all(parent in starts for parent in move.parents) and lifter.state.winner is None:
                try:
                    starts[number] = copy = follow(lifter, level.board, played, number, starts)
                except IllegalMove:  # with its further blocks, it is beyond the game's size limit
                    continue
                lifted[number] = copy.number
        self.extend(lifter.state, maker)
        return lifted

    def extend(self, state: State, maker: str) -> None:
        """Go on to a later state of the same play."""
        self.makers += [maker] * (len(state.catabots) - len(self.makers))
        self.state = state

    def keep(self, candidates: Iterable[int], pinned: Collection[Clause]) -> set[int]:
        """Keep the candidates that are news, and drop all that the limits have no room for.

        Gives those that were kept, by the numbers that they had. The `pinned` clauses stay.
        """
        before = set(self.kept)
        for number in candidates:
            clause = self.state.catabots[number].clause
            if number >= self.first and size(clause) <= MAX_SIZE and is_news(clause, self.known()):
                new = Profile.of(clause)
                self.kept = {
                    n: old
                    for n, old in self.kept.items()
                    if not new.subsumes(old) or old.clause in pinned
                }
                self.kept[number] = new
        if self.state.winner is not None:
            return set(self.kept) - before
        depths = self._depths()

        def rank(number: int) -> tuple[bool, float]:
            # A clause that is still small after a long derivation is seldom an accident.
            profile = self.kept[number]
            return profile.clause not in pinned, profile.size / math.log2(2 + depths[number])

        kept, steps = within_limits(sorted(self.kept, key=rank), self._ancestry)
        self._renumber(kept, sorted(steps))
        return set(kept) - before

    def _depths(self) -> list[int]:
        depths: list[int] = []
        for _, move in self.state.catabots:
            depths.append(1 + max(depths[parent] for parent in move.parents) if move else 0)
        return depths

    def _ancestry(self, number: int, known: Collection[int]) -> Iterable[int]:
        return (each for each in self.state.ancestry(number, until=known) if each >= self.first)

    def _renumber(self, kept: Sequence[int], steps: Sequence[int]) -> None:
        places = {old: new for new, old in enumerate(steps, self.first)}
        catabots = list(self.game.start().catabots)
        for old in steps:
            clause, move = self.state.catabots[old]
            assert move is not None
            parents = tuple(places.get(parent, parent) for parent in move.parents)
            catabots.append(Catabot(clause, move._replace(parents=parents)))
        self.state = State(Trail(catabots))
        self.makers[self.first :] = [self.makers[old] for old in steps]
        self.kept = {places[old]: self.kept[old] for old in kept}

    def used(self) -> list[int]:
        """The derived catabots that the bare head descends from."""
        assert self.state.winner is not None
        return list(self._ancestry(self.state.winner, ()))

    def shares(self) -> Counter[str]:
        return Counter(self.makers[n] for n in self.used() if self.state.is_scored(n))

    def by_players(self) -> list[int]:
        return [number for number in self.kept if self.makers[number] != MACHINE]

    def to_json(self) -> Json:
        moves = [str(move) for _, move in self.state.catabots if move]
        return {"moves": moves, "makers": self.makers[self.first :], "kept": list(self.kept)}

    def restore(self, field: Field) -> None:
        moves = field["moves"].texts()
        try:
            self.state = replay(self.game, moves)
        except IllegalMove as error:
            raise field["moves"].error(f"do not replay: {error}") from None
        self.makers += [item.text() for item in field["makers"].items(len(moves))]
        for item in field["kept"].items():
            if not self.first <= item.integer() < len(self.state.catabots):
                raise item.error("is not the number of a derived catabot")
            self.kept[item.integer()] = Profile.of(self.state.catabots[item.integer()].clause)
