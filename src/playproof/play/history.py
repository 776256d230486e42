"""A play: a game, the moves made so far, undo and redo, and the saved form."""

from collections.abc import Callable
from copy import copy
from typing import Generic, NamedTuple, Self

from playproof.base.errors import IllegalMove, PlayproofError
from playproof.base.files import StrPath
from playproof.base.stored import Field, check_format, read_json
from playproof.base.writing import dump, write_file
from playproof.play.game import Game, S

FORMAT = "playproof-play"
VERSION = 1


class SavedPlay(NamedTuple):
    """A saved play as read from its file, before any game has looked at it."""

    kind: str
    setup: Field
    moves: list[str]
    automatic: frozenset[int]

    @classmethod
    def read(cls, path: StrPath) -> Self:
        document = read_json(path)
        check_format(document, FORMAT, VERSION)
        automatic = frozenset(document["automatic"].integers())
        return cls(document["game"].text(), document["setup"], document["moves"].texts(), automatic)


class _Turn(NamedTuple, Generic[S]):
    move: str
    state: S
    automatic: bool


class Play(Generic[S]):
    """One play of a game. An illegal move raises IllegalMove and changes nothing."""

    def __init__(self, game: Game[S]) -> None:
        self.game = game
        self._start = game.start()
        self._done: list[_Turn[S]] = []
        self._undone: list[_Turn[S]] = []

    @classmethod
    def resume(cls, saved: SavedPlay, kind: str, build: Callable[[Field], Game[S]]) -> "Play[S]":
        """Replay a saved play of the named game, which `build` makes from its setup."""
        file = saved.setup.place.partition("#")[0]
        if saved.kind != kind:
            raise PlayproofError(f"{file} is a play of {saved.kind}, not of {kind}")
        play = cls(build(saved.setup))
        for index, move in enumerate(saved.moves):
            try:
                play.move(move, automatic=index in saved.automatic)
            except IllegalMove as error:
                raise PlayproofError(f"{file}: move {index + 1} does not replay: {error}") from None
        return play

    def __len__(self) -> int:
        return len(self._done)

    @property
    def state(self) -> S:
        return self._done[-1].state if self._done else self._start

    def state_after(self, count: int) -> S:
        """The state after the first `count` moves."""
        return self._done[count - 1].state if count else self._start

    @property
    def history(self) -> list[str]:
        return [turn.move for turn in self._done]

    @property
    def last_move(self) -> str | None:
        return self._done[-1].move if self._done else None

    @property
    def outcome(self) -> str | None:
        return self.game.outcome(self.state)

    def move(self, move: str, *, automatic: bool = False) -> S:
        """Make a move. An automatic one is chance's or the machine's, and not the player's."""
        self._done.append(_Turn(move, self.game.apply(self.state, move), automatic))
        self._undone.clear()
        return self.state

    def copy(self) -> Self:
        """A play that goes on apart from this one. They share their states, which never change."""
        twin = copy(self)
        twin._done, twin._undone = self._done.copy(), self._undone.copy()
        return twin

    def undo(self) -> bool:
        """Take back the player's last move, and the automatic ones since. False if none."""
        if all(turn.automatic for turn in reversed(self._done)):
            return False
        while True:
            self._undone.append(self._done.pop())
            if not self._undone[-1].automatic:
                return True

    def redo(self) -> bool:
        """Restore what the last undo took back. False if there is nothing."""
        if not self._undone:
            return False
        self._done.append(self._undone.pop())
        while self._undone and self._undone[-1].automatic:
            self._done.append(self._undone.pop())
        return True

    def reset(self) -> None:
        """Undo every move of the player's. Redo still leads back."""
        while self.undo():
            pass

    def save(self, path: StrPath) -> None:
        body = {
            "game": self.game.kind,
            "setup": self.game.setup(),
            "moves": self.history,
            "automatic": [index for index, turn in enumerate(self._done) if turn.automatic],
        }
        write_file(path, dump(FORMAT, VERSION, body))
