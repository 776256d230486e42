"""Terminal play, written once for all games."""

import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Generic, NamedTuple, TextIO

from playproof.base.errors import IllegalMove, PlayproofError
from playproof.play.game import S
from playproof.play.history import Play


class Command(NamedTuple):
    """Something to type that is not a move. `run` gets the rest of the line and replies."""

    usage: str
    purpose: str
    run: Callable[[str], str]


class Screen(Generic[S]):
    """How one game looks in the terminal. A game overrides `show`, and the rest if it needs."""

    #: What the help says about typing a move.
    move_help = "Type a move."

    def __init__(self, play: Play[S]) -> None:
        self.play = play

    def show(self) -> str:
        """The current state, as the player sees it."""
        raise NotImplementedError

    def interpret(self, line: str) -> str:
        """The move that a typed line means. Raises IllegalMove if it means none."""
        return line

    def advance(self, say: Callable[[str], None]) -> None:
        """Report the player's move, and make the automatic ones that follow it."""

    def finished(self) -> bool:
        return self.play.outcome is not None

    def commands(self) -> Mapping[str, Command]:
        """Commands of this game alone, by their first word."""
        return {}


class Terminal(Generic[S]):
    """The loop of showing, asking and moving. With `save`, every change is on disk at once."""

    def __init__(
        self, screen: Screen[S], *, save: str | None = None, output: TextIO | None = None
    ) -> None:
        self._screen = screen
        self._play = screen.play
        self._path = save
        self._output = output or sys.stdout
        self._changed = True
        self._commands = {
            **screen.commands(),
            "undo": Command("undo", "take back your last move", self._undo),
            "redo": Command("redo", "make it again", self._redo),
            "reset": Command("reset", "go back to the start", self._reset),
            "show": Command("show", "show the game again", lambda _: screen.show()),
            "save": Command("save FILE", "save the play, now and after each move", self._save_as),
            "help": Command("help", "this list", self._help),
        }

    def run(self) -> bool:
        """Play to the end. False if the player quit, which the end of input also does."""
        if sys.stdin is not None and sys.stdin.isatty():
            with suppress(ImportError):
                import readline  # noqa: F401 - importing it gives `input` line editing
        self._store()  # a bad path is better found before the first move
        try:
            while True:
                if self._changed:
                    self._screen.advance(self._say)
                    self._store()
                    if shown := self._screen.show():
                        self._say(shown)
                    self._changed = False
                if self._screen.finished():
                    return True
                line = self._ask()
                if line is None or line.lower() in ("quit", "exit"):
                    return False
                if line:
                    self._obey(line)
        except BaseException:  # Ctrl-C, or a fault in the middle of automatic moves
            self._store()
            raise

    def _ask(self) -> str | None:
        try:
            if self._output is sys.stdout and sys.stdin.isatty():
                return input("> ").strip()
            print("> ", end="", file=self._output, flush=True)
            line = sys.stdin.readline()
        except EOFError:
            line = ""
        if not (line and sys.stdin.isatty()):
            self._say("")
        return line.strip() if line else None

    def _obey(self, line: str) -> None:
        word, _, rest = line.partition(" ")
        command = self._commands.get(word.lower())
        try:
            if command is None:
                self._play.move(self._screen.interpret(line))
                self._changed = True
            else:
                before = self._play.state
                self._say(command.run(rest.strip()))
                self._changed |= self._play.state is not before
        except IllegalMove as error:
            self._say(f"{error} (`help` lists what you can type)")
        except PlayproofError as error:
            self._say(error.render())

    def _say(self, text: str) -> None:
        print(text, file=self._output, flush=True)

    def _store(self) -> None:
        if self._path is not None:
            self._play.save(self._path)

    def _undo(self, _: str) -> str:
        return "Undone." if self._play.undo() else "There is nothing to undo."

    def _redo(self, _: str) -> str:
        return "Redone." if self._play.redo() else "There is nothing to redo."

    def _reset(self, _: str) -> str:
        self._play.reset()
        return "Back at the start."

    def _save_as(self, path: str) -> str:
        target = path or self._path
        if not target:
            return "Name a file: save FILE"
        try:
            self._play.save(target)
        except PlayproofError as error:
            return error.render()
        self._path = target
        return f"Saved to {target}."

    def _help(self, _: str) -> str:
        rows = [(command.usage, command.purpose) for command in self._commands.values()]
        rows.append(("quit", "stop playing"))
        width = max(len(usage) for usage, _ in rows)
        return "\n".join([self._screen.move_help, *(f"  {u:{width}}  {p}" for u, p in rows)])
