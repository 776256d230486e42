"""The propositional game in the terminal."""

from collections.abc import Mapping

from playproof.base.errors import IllegalMove
from playproof.catabot.actions import Desk
from playproof.catabot.propositional.game import Room
from playproof.catabot.words import piece, standing
from playproof.play.history import Play
from playproof.play.terminal import Command, Screen
from playproof.solvers.drafts import in_order

_MOST_SHOWN = 300


class PropositionalScreen(Screen[Room]):
    move_help = (
        "Make a catabot with no blocks. A plug [+2] fits a socket [-2].\n"
        "  mate I J A   mate catabots I and J at their blocks of kind A\n"
        "  I J          the same, where only one kind fits"
    )

    def __init__(self, play: Play[Room]) -> None:
        super().__init__(play)
        self._desk = Desk(play)

    def show(self) -> str:
        state = self.play.state
        self._desk.tidy()
        shown = [n for n in range(len(state.catabots)) if n not in self._desk.hidden][-_MOST_SHOWN:]
        lines = [self._row(number) for number in shown]
        if unseen := len(state.catabots) - len(shown):
            lines.append(f"      and {unseen} out of sight")
        return "\n".join([*lines, standing(len(state.matings), won=state.won)])

    def _row(self, number: int) -> str:
        catabots, matings, _ = self.play.state
        row = f"{number:>4}  (o.o)" + "".join(f"[{lit:+}]" for lit in in_order(catabots[number]))
        if (made := number - len(catabots) + len(matings)) < 0:
            return row
        return f"{row:28}  child of {matings[made].left} and {matings[made].right}"

    def interpret(self, line: str) -> str:
        words = line.lower().split()
        if words[0].isdecimal():
            words.insert(0, "mate")
        if len(words) == 3 and words[0] == "mate":
            catabots = self.play.state.catabots
            one, other = (catabots[piece(word, len(catabots), "catabot")] for word in words[1:])
            kinds = [str(kind) for kind in sorted({abs(lit) for lit in one if -lit in other})]
            if not kinds:
                raise IllegalMove("neither of them has a plug that fits a socket of the other")
            if len(kinds) > 1:
                raise IllegalMove(f"they fit at kinds {' and '.join(kinds)}; add the one you mean")
            words += kinds
        return " ".join(words)

    def commands(self) -> Mapping[str, Command]:
        return {
            "hide": Command("hide I...", "put catabots out of sight", self._hide),
            "unhide": Command("unhide", "bring them all back", self._unhide),
        }

    def _hide(self, rest: str) -> str:
        count = len(self.play.state.catabots)
        self._desk.hidden |= {piece(word, count, "catabot") for word in rest.split()}
        return self.show()

    def _unhide(self, _: str) -> str:
        self._desk.hidden.clear()
        return self.show()
