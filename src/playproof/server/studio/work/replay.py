"""A play as its list of moves.

Each request brings all its moves, so any worker can answer it. One that has seen the play before
replays only the moves that differ, and a move costs the same however long the play is.
"""

from collections.abc import Sequence
from functools import lru_cache
from time import thread_time

from playproof.base.budget import Budget
from playproof.base.errors import IllegalMove, PlayproofError
from playproof.ceptre.kernel.moves import Firing
from playproof.ceptre.kernel.readings import reading_move
from playproof.ceptre.session import Session
from playproof.ceptre.world import State
from playproof.server.studio.work.computer import Computer, opponents
from playproof.server.studio.work.programs import Draft, misfits

MAX_MOVES = 10_000

_SETTLED = 500  # steps that chance takes between two of the player's moves, in one request
# Of processor time, so that a busy machine draws the same moves; and of the clock, at the worst.
_BURST_SECONDS, _BURST_PATIENCE = 0.5, 3.0


class Replay:
    """`ignored` are the draft's `never` patterns that an edit has made meaningless."""

    def __init__(self, draft: Draft) -> None:
        self.ignored = misfits(draft)
        never = tuple(pattern for pattern in draft.never if pattern not in self.ignored)
        self.world = draft._replace(never=never).world()
        self.session = Session(self.world)
        self.setting = self.world.setting
        self.moves: list[str] = []
        self._options: tuple[State, list[Firing]] | None = None

    def state(self, count: int | None = None) -> State:
        """After so many moves, or after all."""
        return self.session.play.state_after(len(self.moves) if count is None else count)

    def follow(self, moves: Sequence[str]) -> PlayproofError | None:
        """Become the play of these moves, or of as many as are legal. Returns what stopped it."""
        shared = 0
        for made, wanted in zip(self.moves, moves, strict=False):
            if made != wanted:
                break
            shared += 1
        while len(self.moves) > shared:
            self.session.undo()
            self.moves.pop()
        try:
            for move in moves[shared:]:
                self._make(move)
        except PlayproofError as error:
            return error
        return None

    def require(self, moves: Sequence[str]) -> "Replay":
        if (error := self.follow(moves)) is not None:
            raise IllegalMove(f"move {len(self.moves) + 1} does not replay: {error}")
        return self

    def _make(self, move: str) -> None:
        self.session.play.move(move)
        self.moves.append(move)

    def options(self) -> list[Firing]:
        """The moves on offer: none at the end, or while a sensor waits."""
        state = self.state()
        if self._options is None or self._options[0] is not state:
            self._options = state, [] if self.ended or state.sensor() else state.options()
        return self._options[1]

    @property
    def ended(self) -> str | None:
        return "limit" if len(self.moves) >= MAX_MOVES else self.session.ended

    def turn(self) -> str | None:
        """The player who must choose now, if one must."""
        return None if self.ended else self.world.current_player(self.state())

    def choose(self, move: str) -> None:
        if self.ended:
            raise IllegalMove("the play is over")
        self._make(move)

    def answer(self, text: str) -> None:
        """Give the waiting sensor a line, or nothing if the line is blank."""
        if (sensor := self.state().sensor()) is None:
            raise IllegalMove("no sensor is waiting for a reading")
        self.choose(reading_move(sensor, [text] if text.strip() else []))

    def draw(
        self, seed: int, count: int, computer: Computer = (), *, for_people: bool = True
    ) -> None:
        """Let chance and the computer make up to `count` moves, or fewer if they are slow to come.

        With `for_people`, chance also moves for the players whom the computer does not play.
        """
        self.session.seed = seed
        chooser = opponents(self.world, computer) if computer else None
        spent, patience = thread_time() + _BURST_SECONDS, Budget(_BURST_PATIENCE)
        has_thought = False
        for _ in range(count):
            if not self.options():
                return
            move = chooser.choose(self.session) if chooser and self.turn() else None
            if move is None:
                move = self.session.chance_move(auto=for_people)
            elif not has_thought:
                # One slow reply must not keep chance from the steps that follow it.
                spent, patience = thread_time() + _BURST_SECONDS, Budget(_BURST_PATIENCE)
                has_thought = True
            if move is None:
                return
            self._make(move)
            if thread_time() > spent or patience.left() <= 0:
                return

    def settle(self, seed: int, computer: Computer = ()) -> None:
        """Play on until it is a person's turn, if the program has a player at all."""
        if self.setting.interactive or self.setting.program.has_by:
            self.draw(seed, _SETTLED, computer, for_people=False)


@lru_cache(maxsize=32)
def replay_of(draft: Draft, holder: int = 0) -> Replay:
    """`holder` keeps several people's plays of one program from displacing each other."""
    return Replay(draft)
