"""The first-order game in the terminal."""

from collections.abc import Mapping

from playproof.base.excerpts import printable
from playproof.catabot.first_order.board import State
from playproof.catabot.first_order.game import FirstOrderGame
from playproof.catabot.first_order.moves import USAGE
from playproof.catabot.kernel.first_order.inferences import variables_of
from playproof.catabot.words import standing
from playproof.logic.clauses import Clause, Literal
from playproof.logic.terms import Var
from playproof.play.history import Play
from playproof.play.terminal import Command, Screen

_PURPOSES = {
    "mate": "join two catabots at a +block and a -block",
    "factor": "squeeze two blocks of one catabot into one",
    "drop": "fill a tank with a brick from the tray",
    "pipe": "make two tanks hold the same",
    "swap": "replace a stack by the one that it balances",
}


class FirstOrderScreen(Screen[State]):
    move_help = "\n".join(
        [
            "Make a catabot with no blocks. Tank n is shown as _n. Everything counts from 0.",
            *(f"  {USAGE[verb]}\n      {purpose}" for verb, purpose in _PURPOSES.items()),
            "Where there is only one way, the catabots are enough: `mate 0 1`.",
        ]
    )

    def __init__(self, play: Play[State]) -> None:
        super().__init__(play)
        assert isinstance(play.game, FirstOrderGame)
        self._game = play.game

    def show(self) -> str:
        game, state = self._game, self.play.state
        numbers = range(len(state.catabots))
        lines = [self._row(number) for number in numbers if not game.board.is_reserve(number)]
        if any(variables_of(clause) for clause, _ in state.catabots):
            bricks = (
                f"{number}:{name}" + (f"({', '.join('_' * arity)})" if arity else "")
                for number, (name, arity) in enumerate(game.board.tray)
            )
            lines.append("tray  " + "  ".join(bricks))
        if game.aim is not None:
            lines.append(f"Aim: a new catabot of at most {game.aim.size} blocks, bricks and tanks.")
            if (verdict := game.view(state)["aim"]["last"]) in ("known", "too large"):
                lines.append(f"The last one is {verdict}.")
        lines.append(standing(game.steps(state), won=state.winner is not None))
        return printable("\n".join(lines))

    def _row(self, number: int) -> str:
        clause, move = self.play.state.catabots[number]
        return f"{number:>4}  {_blocks(clause)}" + (f"    <- {move}" if move else "")

    def commands(self) -> Mapping[str, Command]:
        return {
            "reserve": Command("reserve", "show the spare catabots for balances", self._reserve),
        }

    def _reserve(self, _: str) -> str:
        board = self._game.board
        rows = [self._row(n) for n in range(len(board.clauses)) if board.is_reserve(n)]
        return printable("\n".join(rows)) or "This level has no balances."


def _blocks(clause: Clause) -> str:
    names = {name: Var(f"_{number}") for number, name in enumerate(variables_of(clause))}
    blocks = (f"{number}:{_block(each.under(names))}" for number, each in enumerate(clause))
    return "  ".join(blocks) or "(a bare head)"


def _block(literal: Literal) -> str:
    atom = str(literal._replace(positive=True))
    return ("+" if literal.positive else "-") + (f"[{atom}]" if literal.is_equation else atom)
