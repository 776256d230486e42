"""A program as a game of the play layer."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from playproof.base.errors import Diagnostic, PlayproofError
from playproof.base.files import StrPath
from playproof.base.source import Source, did_you_mean
from playproof.base.stored import Field, Json
from playproof.ceptre.frontend.checking import check_program
from playproof.ceptre.frontend.files import read_source
from playproof.ceptre.kernel.labels import apply_move
from playproof.ceptre.kernel.loading import restore_setting, store_setting
from playproof.ceptre.kernel.moves import Firing
from playproof.ceptre.kernel.position import QUIESCE, Position, Setting
from playproof.ceptre.kernel.program import Invariant, Program
from playproof.ceptre.kernel.sensing import NeedsReading
from playproof.ceptre.kernel.terms import Fact

KIND = "ceptre"


class State:
    """One moment of a play. It never seems to change.

    All states of a play share one multiset, which the state last looked at holds. Each other
    state knows how it differs from a neighbour, so a step costs what it changes and no more.
    """

    def __init__(self, position: Position, steps: int = 0, firing: Firing | None = None) -> None:
        self.stage = position.stage
        self.steps = steps
        #: The step that led here. `(quiesce)` and readings are not steps.
        self.firing = firing
        self._position = position
        self._neighbour: State | None = None
        self._lacks: Sequence[Fact] = ()
        self._extra: Sequence[Fact] = ()

    def position(self) -> Position:
        """Good until another state of this play is looked at, and not to be changed."""
        path, holder = [], self
        while holder._neighbour is not None:
            path.append(holder)
            holder = holder._neighbour
        for state in reversed(path):
            self._position.facts.change(state._lacks, state._extra)
            holder._hand_to(state, state._extra, state._lacks)
            holder = state
        return self._position

    def _hand_to(self, other: "State", lacks: Sequence[Fact], extra: Sequence[Fact]) -> None:
        self._neighbour, self._lacks, self._extra = other, lacks, extra
        other._neighbour = None

    def after(self, move: str) -> "State":
        now = self.position()
        then = Position(now.setting, now.facts, now.stage, now.phase, now.readings)
        firing = apply_move(then, move)
        state = State(then, self.steps + (firing is not None), firing)
        effect = firing.effect if firing else None
        self._hand_to(state, effect.produced if effect else (), effect.consumed if effect else ())
        return state

    def options(self) -> list[Firing]:
        """The moves. Raises NeedsReading if a sensor must be read first."""
        return self.position().moves()

    def sensor(self) -> str | None:
        """The sensor that must be read before the moves are known."""
        try:
            if self._position.setting.clauses.sensors:
                self.options()
        except NeedsReading as need:
            return need.sensor
        return None

    @cached_property
    def broken(self) -> Invariant | None:
        return self.position().broken()


class World:
    """A checked program, ready to play and to analyse. Make one with `load` or `parse`."""

    kind = KIND

    def __init__(self, setting: Setting) -> None:
        self.setting = setting

    @classmethod
    def restore(cls, setup: Field) -> "World":
        return cls(restore_setting(setup))

    @property
    def name(self) -> str:
        return self.setting.program.source.name

    @property
    def stages(self) -> list[str]:
        return list(self.setting.program.stages)

    @property
    def interactive(self) -> frozenset[str]:
        return self.setting.interactive

    @property
    def warnings(self) -> tuple[Diagnostic, ...]:
        return self.setting.program.warnings

    def handing(self, *, to_player: Iterable[str] = (), to_chance: Iterable[str] = ()) -> "World":
        """The same world, with other stages in the player's hands."""
        setting, player, chance = self.setting, set(to_player), set(to_chance)
        for stage in sorted((player | chance) - set(self.stages)):
            hint = did_you_mean(stage, self.stages) or f"its stages are {', '.join(self.stages)}"
            raise PlayproofError(f"{self.name} has no stage `{stage}`; {hint}")
        for stage in sorted(player & chance):
            raise PlayproofError(f"the stage `{stage}` cannot go to both the player and chance")
        interactive = (setting.interactive | player) - chance
        return World(Setting(setting.program, setting.trace_number, interactive, setting.never))

    def setup(self) -> Json:
        return store_setting(self.setting)

    def start(self) -> State:
        return State(self.setting.start())

    def moves(self, state: State) -> list[str]:
        """Empty while a sensor waits to be read: a reading can be anything."""
        if state.sensor():
            return []
        moves = state.options()
        may_quiesce = moves and not moves[0].rule.link and state.stage in self.interactive
        return [move.label for move in moves] + [QUIESCE] * bool(may_quiesce)

    def apply(self, state: State, move: str) -> State:
        return state.after(move)

    def outcome(self, state: State) -> str | None:
        if state.broken:
            return "violated"
        if state.sensor():
            return None
        position = state.position()
        return None if position.enabled(position.tiers()) else "quiescent"

    def view(self, state: State) -> dict[str, Json]:
        sensor = state.sensor()
        moves = [] if sensor else state.options()
        return {
            "stage": state.stage,
            "steps": state.steps,
            "state": self.setting.program.signature.show_facts(state.position().facts),
            "moves": [{"label": move.label, "weight": move.weight} for move in moves],
            "player": bool(moves) and not moves[0].rule.link and state.stage in self.interactive,
            "sensor": sensor,
            "narration": state.firing.effect.narration if state.firing else [],
            "violated": state.broken.name if state.broken else None,
        }


def load(path: StrPath, *, trace: int = 1, never: Iterable[str] = ()) -> World:
    """Read a `.cep` file, or one of the examples by its name.

    `trace` picks among several `#trace` directives, from 1. `never` adds invariants. Raises
    InputError, whose `diagnostics` hold every error.
    """
    return _world(check_program(read_source(path)), trace, never)


def parse(text: str, *, name: str = "<text>", trace: int = 1, never: Iterable[str] = ()) -> World:
    """Like `load`, from the text of a program."""
    return _world(check_program(Source(text, name)), trace, never)


def _world(program: Program, trace: int, never: Iterable[str]) -> World:
    return World(Setting(program, trace, None, as_list(never)))


def as_list(texts: Iterable[str]) -> list[str]:
    """One string given for several means itself, and not its letters."""
    return [texts] if isinstance(texts, str) else list(texts)
