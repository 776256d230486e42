"""The building game in the terminal. Bars show which rooms a piece stands in."""

from collections.abc import Mapping

from playproof.base.excerpts import printable
from playproof.base.words import counted
from playproof.catabot.deduction.bodies import readable
from playproof.catabot.deduction.game import DeductionGame
from playproof.catabot.deduction.notation import spelled
from playproof.catabot.deduction.workshop import Workshop
from playproof.catabot.words import standing
from playproof.play.history import Play
from playproof.play.terminal import Command, Screen


class DeductionScreen(Screen[Workshop]):
    move_help = """\
Build the blueprint from the bodies. G is a blueprint, and the other letters are bodies.
  build G [left|right|STACK]   plan it from its parts
  break B left|right           break off half of a couple
  feed M B, feed M for G       feed a mouth, or plan to
  part F for G                 open a room for each prong of a fork
  drop B STACK                 drop a stack, such as brick0 or @4, into a funnel
  unseal S for G               open a room where the lock holds a new brick
  swap|unswap E for G [#COPY]  swap equal stacks
  grow for G                   plan to grow it from a bare head
  flip for G                   open a room whose guest eats G, and make a bare head there
Forward moves: couple, fit, grow, seal, same, swap, assume, enter, fold, flip, melt, carry, join."""

    def __init__(self, play: Play[Workshop]) -> None:
        super().__init__(play)
        self._formulas = False

    def show(self) -> str:
        state, view = self.play.state, self.play.game.view(self.play.state)
        order = sorted(range(len(state.pieces)), key=lambda n: (*state.pieces[n].scope, n))
        lines = []
        for number in order:
            piece, body = view["pieces"][number], state.pieces[number].formula
            named = self._formulas and piece["role"] != "brick"
            shape = str(readable(body)) if named else spelled(piece["shape"])
            lines.append(f"{number:>4}  {'│ ' * len(piece['rooms'])}{piece['role']:9}  {shape}")
        lines.append(standing(state.steps, won=view["won"]))
        return printable("\n".join(lines))

    def commands(self) -> Mapping[str, Command]:
        return {
            "formulas": Command("formulas", "show bodies as formulas, or stop", self._switch),
            "tray": Command("tray", "list the blocks and bricks", self._tray),
        }

    def _switch(self, _: str) -> str:
        self._formulas = not self._formulas
        return self.show()

    def _tray(self, _: str) -> str:
        assert isinstance(self.play.game, DeductionGame)
        tray = self.play.game.tray
        return printable(
            "\n".join(
                f"{kind}{look}: {counted(arity, place)}" + (f", {name}" if self._formulas else "")
                for kind, place, symbols in (
                    ("block", "socket", tray.blocks),
                    ("brick", "stud", tray.bricks),
                )
                for look, (name, arity) in enumerate(symbols)
            )
        )
