"""The states of a play, which share one multiset of facts and yet never seem to change."""

from collections.abc import Callable, Iterator, Sequence

from playproof.base.errors import IllegalMove
from playproof.ceptre.kernel.labels import apply_move, find_move
from playproof.ceptre.kernel.moves import Firing
from playproof.ceptre.kernel.players import by_owner, owner, player_names
from playproof.ceptre.kernel.position import Position
from playproof.ceptre.kernel.program import Invariant
from playproof.ceptre.kernel.sensing import NeedsReading
from playproof.ceptre.kernel.terms import Fact
from playproof.ceptre.listing import Follower, Lister, Menu

#: A step, the stage that it led to, and the steps before it.
_Past = tuple[Firing, str, "_Past"] | None


def turn_move(player: str) -> str:
    """Chance's move that gives the turn to a player, where several could move."""
    return f"(turn {player})"


def is_turn_move(move: str) -> bool:
    return move.startswith("(turn ")


class State:
    """One moment of a play.

    The state last looked at holds the facts. Each other state knows how it differs from a
    neighbour, so a step costs what it changes and no more. `lister` is for a play from the
    program's own start; without one, the kernel lists the moves.
    """

    def __init__(
        self,
        position: Position,
        lister: Callable[[], Lister | None] | None = None,
        *,
        earlier: "State | None" = None,
    ) -> None:
        self.stage = position.stage
        self.steps: int = earlier.steps if earlier else 0
        #: The step that led here. `(quiesce)`, `(turn P)` and readings are not steps.
        self.firing: Firing | None = None
        #: The player whom chance has given the turn to, if several could move.
        self.picked: int | None = None
        self._past: _Past = earlier._past if earlier else None
        self._position = position
        self._follower: Follower = earlier._follower if earlier else Follower(lister)
        self._neighbour: State | None = None
        self._lacks: Sequence[Fact] = ()
        self._extra: Sequence[Fact] = ()
        self._broken: list[Invariant | None] = []

    def position(self) -> Position:
        """Good until another state of this play is looked at, and not to be changed."""
        if self._neighbour is None:
            return self._position
        path, holder = [], self
        while holder._neighbour is not None:
            path.append(holder)
            holder = holder._neighbour
        for state in reversed(path):
            self._position.facts.change(state._lacks, state._extra)
            holder._hand_to(state, state._lacks, state._extra)
            holder = state
        return self._position

    def _hand_to(self, other: "State", removed: Sequence[Fact], added: Sequence[Fact]) -> None:
        """The facts have just been changed into those of `other`."""
        self._neighbour, self._lacks, self._extra = other, added, removed
        other._neighbour = None
        self._follower.follow(removed, added, other._position)

    def after(self, move: str) -> "State":
        """The state that a move leads to. Raises IllegalMove."""
        now, menu = self.position(), self._follower.menu
        then = Position(now.setting, now.facts, now.stage, now.phase, now.readings)
        firing, picked = None, None
        if menu is not None and move in menu:
            # A step is an object of its own, by which callers can tell two plays apart.
            firing = Firing._make(menu[move].firing(now))
            then.fire(firing)
        elif is_turn_move(move):
            picked = self._pick(move)
        else:
            if self.picked is not None and owner(now.setting, find_move(now, move)) != self.picked:
                name = player_names(now.setting.program)[self.picked]
                raise IllegalMove(f"it is the turn of {name}, and `{move}` is not their move")
            firing = apply_move(then, move)
        state = State(then, earlier=self)
        state.picked = picked
        if firing is None:
            self._hand_to(state, (), ())
        else:
            state.firing, state.steps = firing, self.steps + 1
            state._past = firing, then.stage, self._past
            self._hand_to(state, firing.effect.consumed, firing.effect.produced)
        return state

    def _pick(self, move: str) -> int:
        names, owners = player_names(self._position.setting.program), self.owners()
        for player in owners if len(owners) > 1 else ():
            if player is not None and move == turn_move(names[player]):
                return player
        raise IllegalMove(f"`{move}` needs several who could move, and that player among them")

    def past(self) -> Iterator[tuple[Firing, str]]:
        """Each step so far and the stage that it led to, the latest first."""
        past = self._past
        while past is not None:
            firing, stage, past = past
            yield firing, stage

    def menu(self) -> Menu:
        """The moves. Raises NeedsReading if a sensor must be read first."""
        position, follower = self.position(), self._follower
        if follower.menu is not None:
            return follower.menu
        menu = follower.list_moves(position)
        if self.picked is not None:
            mine = by_owner(position.setting, (each.firing(position) for each in menu.values()))
            menu = {firing.label: menu[firing.label] for firing in mine[self.picked]}
        follower.menu = menu
        return menu

    def options(self) -> list[Firing]:
        """The moves, with their effects."""
        return [option.firing(self._position) for option in self.menu().values()]

    def owners(self) -> dict[int | None, list[Firing]]:
        """The moves by whose they are: a player's number, or None for chance."""
        return by_owner(self._position.setting, self.options())

    def sensor(self) -> str | None:
        """The sensor that must be read before the moves are known."""
        try:
            if self._position.setting.clauses.sensors:
                self.menu()
        except NeedsReading as need:
            return need.sensor
        return None

    @property
    def broken(self) -> Invariant | None:
        """The first invariant that this state breaks."""
        if not self._position.setting.invariants:
            return None
        if not self._broken:
            position = self.position()
            self._broken.append((self._follower.machine or position).broken())
        return self._broken[0]
