"""A program as a game of the play layer."""

import threading
from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property
from itertools import count
from typing import Any

from playproof.base.errors import Diagnostic, PlayproofError
from playproof.base.files import StrPath
from playproof.base.source import Source
from playproof.base.stored import Field, Json
from playproof.base.words import did_you_mean, listed
from playproof.ceptre import views
from playproof.ceptre.boards import draw, present
from playproof.ceptre.frontend.appearance import Description, describe
from playproof.ceptre.frontend.checking import check_program
from playproof.ceptre.frontend.files import read_source
from playproof.ceptre.frontend.storing import stored_problem
from playproof.ceptre.frontend.web_editor import imported
from playproof.ceptre.kernel.players import is_hidden, payoffs, player_names
from playproof.ceptre.kernel.position import QUIESCE, Position, Setting
from playproof.ceptre.kernel.program import Program
from playproof.ceptre.kernel.terms import Facts
from playproof.ceptre.listing import Lister
from playproof.ceptre.states import State, turn_move

__all__ = ["KIND", "State", "World", "as_list", "load", "parse"]

KIND = "ceptre"

# After an edit, a designer may want just one menu, which the kernel lists sooner than many rules
# can be compiled.
_MANY_RULES, _FIRST_MENUS = 100, 3


class World:
    """A checked program, ready to play and to analyse. Make one with `load` or `parse`.

    To play it, give it to a `Session`. The methods that take a `state` are the play layer's: they
    never change a state, so a search can keep any number of them.
    """

    kind = KIND

    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self._per_thread = threading.local()  # compiled rules are not safe to share
        self._menus = count()

    def __reduce__(self) -> tuple[Any, ...]:
        return World, (self.setting,)

    def _repr_html_(self) -> str:
        from playproof.ceptre.notebook import stage_rows, to_html

        view, rows = self.common_view(self.setting.start(), ()), stage_rows(self.setting.program)
        return to_html(self.name, view, self.appearance, ("Stage", "Rules", "Links"), rows)

    @classmethod
    def restore(cls, setup: Field) -> "World":
        """The world that `setup` gave this JSON for."""
        return cls(Setting.restore(setup))

    @property
    def name(self) -> str:
        """The name of the program's file."""
        return self.setting.program.source.name

    @property
    def stages(self) -> list[str]:
        """The names of the stages, in the order of the text."""
        return list(self.setting.program.stages)

    @property
    def interactive(self) -> frozenset[str]:
        """The stages in which the one player chooses. Empty if rules say `by` whom they are."""
        return self.setting.interactive

    @property
    def players(self) -> list[str]:
        """The players' names, in the order of declaration. Without `by` there is just one."""
        return player_names(self.setting.program)

    @property
    def warnings(self) -> tuple[Diagnostic, ...]:
        """What `playproof check` would say of the program."""
        return self.setting.program.warnings

    @cached_property
    def appearance(self) -> Description:
        """The program's board and captions as JSON, for a front end that draws them itself."""
        return describe(self.setting.program)

    def handing(self, *, to_player: Iterable[str] = (), to_chance: Iterable[str] = ()) -> "World":
        """The same world, with the stages `to_player` interactive and those `to_chance` not."""
        setting, player, chance = self.setting, set(to_player), set(to_chance)
        if setting.program.has_by and (player or chance):
            reason = "its rules say `by` whom they are played"
            raise PlayproofError(f"no stage of {self.name} can be handed over, as {reason}")
        if unknown := sorted((player | chance) - set(self.stages)):
            hint = did_you_mean(unknown[0], self.stages) or f"it has {listed(self.stages)}"
            raise PlayproofError(f"{self.name} has no stage `{unknown[0]}`; {hint}")
        if both := sorted(player & chance):
            raise PlayproofError(f"the stage `{both[0]}` cannot go to both the player and chance")
        interactive = (setting.interactive | player) - chance
        return World(Setting(setting.program, setting.trace_number, interactive, setting.never))

    def player_number(self, player: str) -> int:
        """A player's place in `players`. Raises PlayproofError if there is no such player."""
        names = self.players
        if player not in names:
            hint = did_you_mean(str(player), names) or f"it has {listed(names)}"
            raise PlayproofError(f"{self.name} has no player `{player}`; {hint}")
        return names.index(player)

    def setup(self) -> Json:
        """The program's whole text and how it is played, as a saved play holds them."""
        return stored_problem(self.setting)

    def start(self) -> State:
        """The first state of a new play."""
        return State(self.setting.start(), self._lister)

    def _lister(self) -> Lister | None:
        if not hasattr(self._per_thread, "lister"):
            if len(self.setting.program.rules) > _MANY_RULES and next(self._menus) < _FIRST_MENUS:
                return None
            self._per_thread.lister = Lister(self.setting)
        lister: Lister = self._per_thread.lister
        return lister

    def moves(self, state: State) -> list[str]:
        """The labels of the moves. Empty while a sensor waits, as a reading can be anything."""
        if state.sensor():
            return []
        labels = list(state.menu())
        may_quiesce = state.stage in self.interactive and self.current_player(state) is not None
        return [*labels, QUIESCE] if may_quiesce else labels

    def apply(self, state: State, move: str) -> State:
        """The state after a move. Raises IllegalMove, saying why."""
        return state.after(move)

    def outcome(self, state: State) -> str | None:
        """`violated` if an invariant is broken, `quiescent` if no move is left, or else None."""
        if state.broken:
            return "violated"
        return None if state.sensor() or state.menu() else "quiescent"

    def current_player(self, state: State) -> str | None:
        """Who must choose a move. None if it is chance's turn, or if the play is over."""
        if state.broken or state.sensor() or not (menu := state.menu()):
            return None
        if not self.setting.program.has_by:
            is_link = next(iter(menu.values())).rule.link is not None
            return self.players[0] if state.stage in self.interactive and not is_link else None
        player, *others = state.owners()
        return None if others or player is None else self.players[player]

    def odds(self, state: State) -> dict[str, Fraction]:
        """Chance's moves and the probability of each. Empty unless it is chance's turn.

        Where several could move, chance's move `(turn P)` gives the turn to the player P.
        """
        if self.outcome(state) or state.sensor() or self.current_player(state) is not None:
            return {}
        weights = {}
        for player, moves in state.owners().items():
            if player is None:
                weights.update({move.label: move.weight for move in moves})
            else:
                weights[turn_move(self.players[player])] = sum(move.weight for move in moves)
        total = sum(weights.values())
        return {label: Fraction(weight, total) for label, weight in weights.items()}

    def payoffs(self, state: State) -> dict[str, int]:
        """What the program's `#payoff` lines give each player, if the play ends in this state."""
        return dict(zip(self.players, payoffs(state.position()), strict=True))

    def information_state(self, state: State, player: str) -> str:
        """All that a player has seen. It is equal for two plays that look alike to them."""
        return views.information_state(self.setting, state, self.player_number(player))

    def common_view(self, position: Position, players: Iterable[str]) -> dict[str, Json]:
        """The facts, as `state`, and the `board` that all these `players` may see."""
        program, numbers = self.setting.program, list(map(self.player_number, players))
        facts = Facts.counted(
            (fact, copies)
            for fact, copies in position.facts
            if not any(is_hidden(program, fact, number) for number in numbers)
        )
        board = draw(self.appearance, (fact for fact, _ in facts))
        return {"state": program.signature.show_facts(facts), "board": board}

    def view(self, state: State, player: str | None = None) -> dict[str, Json]:
        """What a player may see, as JSON. With no player it is the designer's view, of everything.

        It has the `stage`, the number of `steps`, the facts as `state`, the `board`, the `last`
        step and its `narration`, the viewer's `moves`, and once the play is over its `payoffs`.
        `player` is whether the viewer must choose, and `turn` names whoever must, unless that
        could give a secret away.
        """
        program = self.setting.program
        number = None if player is None else self.player_number(player)
        turn, outcome = self.current_player(state), self.outcome(state)
        guarded = player is not None and bool(program.secrets)
        offered = not state.sensor() and player in (None, turn)
        moves = []
        for move in state.options() if offered else ():
            # A weight counts matches, and so could count hidden facts.
            weight = 1 if guarded else move.weight
            moves.append({"label": move.label, "weight": weight, **present(self.appearance, move)})
        last = state.firing and views.seen_step(self.setting, self.appearance, state.firing, number)
        return {
            "stage": state.stage,
            "steps": state.steps,
            **self.common_view(state.position(), [] if player is None else [player]),
            "last": last,
            "narration": last["narration"] if last else [],
            "moves": moves,
            "player": turn is not None and player in (None, turn),
            "turn": None if guarded and turn != player else turn,
            "sensor": None if guarded else state.sensor(),
            "violated": state.broken.name if state.broken else None,
            "payoffs": self.payoffs(state) if outcome == "quiescent" and program.payoffs else None,
        }


def load(path: StrPath, *, trace: int = 1, never: Iterable[str] = ()) -> World:
    """Read the `.cep` file at `path` and all that it includes, or an example by its name.

    `trace` picks among several `#trace` directives, from 1. `never` adds invariants: patterns that
    no state may match. Raises InputError, whose `diagnostics` hold every error.
    """
    return _world(check_program(read_source(path)), trace, never)


def parse(text: str, *, name: str = "<text>", trace: int = 1, never: Iterable[str] = ()) -> World:
    """Like `load`, from the `text` of a program, which messages call `name`.

    It reads no file, so an `#include` is an error.
    """
    return _world(check_program(imported(Source(text, name))), trace, never)


def _world(program: Program, trace: int, never: Iterable[str]) -> World:
    return World(Setting(program, trace, None, as_list(never)))


def as_list(texts: Iterable[str]) -> list[str]:
    """One string given for several means itself, and not its letters."""
    return [texts] if isinstance(texts, str) else list(texts)
