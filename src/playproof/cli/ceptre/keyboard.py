"""What `playproof run` asks at the keyboard beside moves: sensors, and changing seats."""

import sys
from collections import Counter
from typing import TextIO

from playproof.base.errors import IllegalMove
from playproof.base.excerpts import printable
from playproof.ceptre.kernel.readings import parse_reading, reading_move
from playproof.ceptre.session import Session

_PATIENCE = 100  # times that one state may ask a sensor after the input has ended
_CLEAR = "\x1b[H\x1b[2J\x1b[3J"  # the screen, and what has scrolled off it


class HotSeat:
    """Passes one keyboard between players who must not see each other's screens."""

    def __init__(self, output: TextIO) -> None:
        self._output = output
        self._occupied = False

    def hand_over(self, player: str) -> None:
        name = printable(player)
        if not (sys.stdin.isatty() and self._output.isatty()):
            print(f"\n--- For {name} only ---", file=self._output)
            return
        if self._occupied:
            self._wait("\nPress Enter to clear the screen.")
        self._wait(f"{_CLEAR}Pass the keyboard to {name}, who then presses Enter.")
        self._occupied = True

    def _wait(self, prompt: str) -> None:
        print(prompt, end=" ", file=self._output, flush=True)
        sys.stdin.readline()


class InputEnded(Exception):
    """The rules keep asking a sensor that will never answer."""


class Keyboard:
    """A sensor that reads one line. An empty line, or the end of input, senses nothing."""

    def __init__(self, session: Session, sensor: str, output: TextIO) -> None:
        self._session, self._sensor, self._output = session, sensor, output
        self._unanswered: Counter[int] = Counter()

    def read(self) -> str | None:
        signature = self._session.world.setting.program.signature
        nullary = not signature.predicates[self._sensor].arguments
        while True:
            if not self._unanswered:
                print(
                    f"{self._sensor}? ",
                    end="(y/n) " if nullary else "",
                    file=self._output,
                    flush=True,
                )
            if self._unanswered or not (line := sys.stdin.readline()):
                self._give_up()
                return None
            if nullary or not line.strip():
                return "" if line.strip().lower().startswith("y") else None
            try:
                parse_reading(signature, reading_move(self._sensor, [line.strip()]))
            except IllegalMove as error:
                print(error, file=self._output)
            else:
                return line.strip()

    def _give_up(self) -> None:
        state = hash((self._session.stage, *self._session.state))
        self._unanswered[state] += 1
        if self._unanswered[state] > _PATIENCE:
            raise InputEnded
