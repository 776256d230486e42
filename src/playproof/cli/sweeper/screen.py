"""The sweeper in the terminal."""

import re
from collections.abc import Mapping
from typing import cast

from playproof.cli.sweeper.generate import code_of
from playproof.cli.sweeper.options import wants_colour
from playproof.play.history import Play
from playproof.play.terminal import Command, Screen
from playproof.sweeper.drawing.text import to_text
from playproof.sweeper.game import State, Sweeper
from playproof.sweeper.hints import counter_board, hint
from playproof.sweeper.loss import explain_loss

_SECONDS = 30
_SHORT = {"p": "paint", "e": "exclude", "x": "exclude", "u": "unmark", "c": "chord"}
_CLASSIC = {"o": "safe", "open": "safe", "f": "mine", "flag": "mine"}


class SweeperScreen(Screen[State]):
    def __init__(self, play: Play[State]) -> None:
        super().__init__(play)
        self._game = cast(Sweeper, play.game)
        self._hinted: tuple[State, int] | None = None
        first = (
            "`R C` opens the tile in row R and column C, and `flag R C` flags it."
            if self._game.grid.classic
            else "`R C red` paints row R, column C red. `exclude R C red` marks it not red."
        )
        self.move_help = (
            f"{first}\n`unmark R C` clears marks. `chord R C`, `chord row N` and `chord column N` "
            "do what one clue makes plain."
        )

    def show(self) -> str:
        state = self.play.state
        board = to_text(self._game.position(state), marks=state.marks, ansi=wants_colour())
        if state.mistake:
            tile, colour = state.mistake
            grid = self._game.grid
            wrong = f"{grid.name(tile)} is not {grid.phrase(1 << colour)}"
            return f"{board}\nLost: {wrong}. Type `why`, `undo` or `quit`."
        if self.play.outcome:
            return f"{board}\nSolved."
        return board if len(self.play) else f"{board}\n{self.move_help} `help` tells more."

    def finished(self) -> bool:
        return self.play.outcome == "won"

    def interpret(self, line: str) -> str:
        verb, *rest = re.findall(r"[^\s,()]+", line.lower()) or [line]
        if verb.isdigit():
            verb, rest = "paint", [verb, *rest]
        classic = self._game.grid.classic
        if classic and len(rest) == 2 and verb in (*_CLASSIC, "paint"):
            verb, rest = "paint", [*rest, _CLASSIC.get(verb, "safe")]
        return " ".join([_SHORT.get(verb, verb), *rest])

    def commands(self) -> Mapping[str, Command]:
        return {
            "hint": Command(
                "hint", "where to look; again for the clues, then the reason", self._hint
            ),
            "step": Command("step", "make the next deduction for me", self._step),
            "why": Command("why", "was my last move forced, or a guess?", self._why),
            "code": Command("code", "this board's share code", lambda _: code_of(self._game.board)),
        }

    def _no_hint(self) -> str:
        return "Undo the losing move first." if self.play.outcome else "Nothing is forced here."

    def _hint(self, _: str) -> str:
        state = self.play.state
        found = hint(self._game, state, seconds=_SECONDS)
        if found is None:
            return self._no_hint()
        stage = min(self._hinted[1] + 1, 2) if self._hinted and self._hinted[0] == state else 0
        self._hinted = state, stage
        if stage < 2:
            return found.stages[stage]
        board = to_text(self._game.position(state), step=found.explanation, ansi=wants_colour())
        step = found.explanation
        return "\n".join([board, step.sentence(legend=False), *step.readings()])

    def _step(self, _: str) -> str:
        found = hint(self._game, self.play.state, seconds=_SECONDS)
        if found is None:
            return self._no_hint()
        for number, move in enumerate(found.moves):
            self.play.move(move, automatic=number > 0)
        return found.stages[2]

    def _why(self, _: str) -> str:
        if not len(self.play):
            return "Make a move first."
        move, before = self.play.history[-1], self.play.state_after(len(self.play) - 1)
        lost = explain_loss(self._game, self.play.state, seconds=_SECONDS)
        if lost and lost.steps:
            board = to_text(self._game.position(before), step=lost.steps[-1], ansi=wants_colour())
            verdict = f"`{move}` was not forced. {lost.sentence()}"
            return "\n".join([board, verdict, *lost.steps[-1].readings()])
        if move.split()[0] not in ("paint", "exclude"):
            return f"`{move}` only follows your marks."
        other = counter_board(self._game, before, move, seconds=_SECONDS)
        if other is None:
            return f"`{move}` was forced."
        board = to_text(other, ansi=wants_colour())
        return f"`{move}` was not forced. This colouring fits every clue that showed:\n{board}"
