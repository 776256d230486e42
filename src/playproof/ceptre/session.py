"""One play of a world, for a game that embeds the engine."""

from collections.abc import Callable, Iterator, Mapping
from copy import copy
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from playproof.base.errors import IllegalMove, PlayproofError
from playproof.base.files import StrPath
from playproof.base.frames import data_frame
from playproof.base.stored import Json
from playproof.base.words import counted, did_you_mean
from playproof.ceptre.boards import present
from playproof.ceptre.engine.choosing import python_engine
from playproof.ceptre.engine.interface import Task
from playproof.ceptre.frontend.storing import certify_run
from playproof.ceptre.kernel.check import check_pattern
from playproof.ceptre.kernel.labels import find_move
from playproof.ceptre.kernel.moves import Effect, Firing
from playproof.ceptre.kernel.players import owner
from playproof.ceptre.kernel.position import QUIESCE, Position
from playproof.ceptre.kernel.readings import reading_move
from playproof.ceptre.kernel.runs import Ended
from playproof.ceptre.kernel.signature import Signature
from playproof.ceptre.kernel.terms import Fact
from playproof.ceptre.listing import Menu, Move
from playproof.ceptre.obstacles import why_not
from playproof.ceptre.states import State, is_turn_move, turn_move
from playproof.ceptre.world import KIND, World
from playproof.play.chance import Chance, fresh_seed, weighted_once
from playproof.play.history import Play, SavedPlay
from playproof.proof.certificate import Certificate

if TYPE_CHECKING:
    from playproof.ceptre.engine.python.engine import PythonEngine

__all__ = ["Move", "Session", "Step", "describe", "query_position"]

_SHOWN = 10  # latest steps, in a notebook
_BATCH = 64  # automatic steps that the engine takes before the kernel replays them


class Step(NamedTuple):
    """What a move did: the facts that it `removed` and `added`, its lines of `narration`, and the
    `actions` that it performed. A fact that it consumed and made again is in neither list."""

    label: str
    removed: list[str]
    added: list[str]
    narration: list[str]
    actions: list[str]


def describe(firing: Firing, signature: Signature) -> Step:
    removed, added, actions = _in_words(firing.effect, signature)
    return Step(firing.label, [*removed], [*added], [*firing.effect.narration], [*actions])


@lru_cache(maxsize=4096)  # a move that a play meets again has the very same effect
def _in_words(effect: Effect, signature: Signature) -> tuple[list[str], list[str], list[str]]:
    change: dict[Fact, int] = {}
    for fact in effect.consumed:
        change[fact] = change.get(fact, 0) - 1
    for fact in effect.produced:
        change[fact] = change.get(fact, 0) + 1
    removed: list[str] = []
    added: list[str] = []
    for fact, copies in change.items():
        if copies:
            (added if copies > 0 else removed).extend([signature.show_fact(fact)] * abs(copies))
    return removed, added, [signature.show_fact(action) for action in effect.actions]


def query_position(position: Position, pattern: str) -> list[dict[str, str]]:
    program = position.setting.program
    query = check_pattern(program, pattern)
    rows = {
        tuple(
            (variable.name, program.signature.tell(value, variable.type))
            for variable, value in zip(query.variables[: query.shown], match.values, strict=False)
            if variable.name != "_" and value is not None
        )
        for match in position.matches(query)
    }
    return [dict(row) for row in sorted(rows)]


class Session:
    """A play of a `world` in progress.

    Chance depends on the `seed` and on how far the play has come, so undoing a move and making it
    again has the same result. `limit` is a number of steps, by default that of the `#trace`.
    `hooks` maps sensors and actions to functions, as `bind` does.

    A session is the host's, and shows everything. Give a player only what `view` returns.
    """

    def __init__(
        self,
        world: World,
        *,
        seed: int | None = None,
        limit: int | None = None,
        hooks: Mapping[str, Callable[..., object]] | None = None,
    ) -> None:
        self.world = world
        self.seed = fresh_seed() if seed is None else seed
        self.limit = world.setting.trace.limit if limit is None else limit
        self.play: Play[State] = Play(world)
        self._signature = world.setting.program.signature
        self._sensors = world.setting.clauses.sensors
        self._hooks: dict[str, Callable[..., Any]] = {}
        for predicate, hook in (hooks or {}).items():
            self.bind(predicate, hook)

    @classmethod
    def resume(
        cls,
        path: StrPath,
        *,
        seed: int | None = None,
        limit: int | None = None,
        hooks: Mapping[str, Callable[..., object]] | None = None,
    ) -> Self:
        """Go on with the play that was saved at `path`, which holds its own copy of the program.

        The other arguments are those of a new session.
        """
        play = Play.resume(SavedPlay.read(path), KIND, World.restore)
        assert isinstance(play.game, World)
        session = cls(play.game, seed=seed, limit=limit, hooks=hooks)
        session.play = play
        return session

    def copy(self, *, seed: int | None = None) -> Self:
        """A session that goes on from here by itself, for looking ahead. No facts are copied.

        It has the same hooks, and unless it gets another `seed` the same luck. A session and its
        copies share memory, so keep them in one thread.
        """
        twin = copy(self)
        twin.play, twin._hooks = self.play.copy(), dict(self._hooks)
        twin.seed = self.seed if seed is None else seed
        return twin

    def bind(self, predicate: str, hook: Callable[..., object]) -> None:
        """Connect the sensor or action `predicate` to the function `hook`.

        A sensor's is called at most once a step. It returns the arguments of the fact sensed, as
        text, or a list of such texts, or None. An action's is called when its rule fires, with
        numbers as `int` and other arguments as text. Redo and resume call neither again.
        """
        actions = (p for p, d in self._signature.predicates.items() if d.kind == "action")
        if predicate not in (known := [*self._sensors, *actions]):
            hint = did_you_mean(predicate, known) or "declare it with `: sense.` or `: action.`"
            raise PlayproofError(f"there is no sensor or action `{predicate}`; {hint}")
        self._hooks[predicate] = hook

    @property
    def state(self) -> list[str]:
        """Each copy of each fact, in alphabetical order."""
        return self._signature.show_facts(self.play.state.position().facts)

    @property
    def stage(self) -> str:
        """The name of the current stage."""
        return self.play.state.stage

    @property
    def steps(self) -> int:
        """How many rules and links have fired."""
        return self.play.state.steps

    @property
    def history(self) -> list[str]:
        """The moves so far, as a certificate lists them."""
        return [move for move in self.play.history if not is_turn_move(move)]

    @property
    def ended(self) -> Ended | None:
        """`quiescent`, `limit` or `violated`, or None while the play goes on."""
        state = self.play.state
        if state.broken:
            return "violated"
        if self.limit is not None and state.steps >= self.limit:
            return "limit"
        return None if state.sensor() or state.menu() else "quiescent"

    @property
    def violated(self) -> str | None:
        """The name of an invariant that the state breaks."""
        broken = self.play.state.broken
        return broken.name if broken else None

    @property
    def player(self) -> str | None:
        """Who must choose a move. None if it is chance's turn, or if the play has ended."""
        if not self.ended and self._sensors:
            self._menu()
        return None if self.ended else self.world.current_player(self.play.state)

    @property
    def payoffs(self) -> dict[str, int]:
        """What each player has won. It is 0 for all until the play ends with no move left."""
        if self.play.outcome != "quiescent":
            return dict.fromkeys(self.world.players, 0)
        return self.world.payoffs(self.play.state)

    def odds(self) -> dict[str, Fraction]:
        """Chance's moves and the probability of each. Empty unless it is chance's turn.

        Where several could move, chance's move `(turn P)` gives the turn to the player P.
        """
        return {} if self.ended or self.player is not None else self.world.odds(self.play.state)

    def view(self, player: str | None = None) -> dict[str, Json]:
        """What the named `player` may see, as JSON; with none, everything. See `World.view`."""
        return self.world.view(self.play.state, player)

    def information_state(self, player: str) -> str:
        """All that `player` has seen, as text. Plays that look alike to them give the same."""
        return self.world.information_state(self.play.state, player)

    def moves(self) -> list[Move]:
        """The distinct moves of the stage, or if it has none those of its links."""
        return [option.move for option in self._menu().values()]

    def caption(self, label: str) -> str:
        """What a menu should show for the move with this `label`: its caption, or its label."""
        if label == QUIESCE:
            return label
        self._menu()
        firing = find_move(self.play.state.position(), label)
        return str(present(self.world.appearance, firing)["caption"])

    def _menu(self) -> Menu:
        while self._sensors and (sensor := self.play.state.sensor()):
            if sensor not in self._hooks:
                raise PlayproofError(
                    f"the rules read the sensor `{sensor}`, and nothing is bound to it"
                )
            self.play.move(reading_move(sensor, _lines(self._hooks[sensor]())), automatic=True)
        return self.play.state.menu()

    def step(self, label: str | None = None) -> Step:
        """Make the move with this `label`, or a random one. Raises IllegalMove, saying why not."""
        if self.limit is not None and self.steps >= self.limit:
            raise IllegalMove(f"the limit of {self.limit} steps is reached")
        if label is None:
            label = self._draw()
        elif self._sensors:
            self._menu()
        self.play.move(label)
        return self.perform()

    def _draw(self) -> str:
        moves = self.moves()
        if not moves:
            raise IllegalMove("no move is left")
        weights = [move.weight for move in moves]
        return moves[weighted_once(weights, self.seed, len(self.play))].label

    def perform(self) -> Step:
        """Carry out the actions of the move that was just made, and say what it did."""
        firing = self.play.state.firing
        if firing is None:
            return Step(self.play.last_move or QUIESCE, [], [], [], [])
        for action in firing.effect.actions:
            if actor := self._hooks.get(action.predicate):
                kinds = self._signature.predicates[action.predicate].arguments
                pairs = zip(action.arguments, kinds, strict=True)
                actor(*(t if isinstance(t, int) else self._signature.tell(t, k) for t, k in pairs))
        return describe(firing, self._signature)

    def advance(self, *, auto: bool = False) -> list[Step]:
        """Let chance play until a player must choose or the play ends. With `auto`, to the end."""
        return list(self.advancing(auto=auto))

    def advancing(self, *, auto: bool = False) -> Iterator[Step]:
        """Like `advance`, one step at a time. A program may never end; stop when you like."""
        listing = self._sensors or self.world.setting.program.has_by
        for label in self._draw_from_menus(auto) if listing else self._run_engine(auto):
            self.play.move(label, automatic=True)
            if not is_turn_move(label):
                yield self.perform()

    def _draw_from_menus(self, auto: bool) -> Iterator[str]:
        while (label := self.chance_move(auto=auto)) is not None:
            yield label

    def chance_move(self, *, auto: bool = False) -> str | None:
        """The move that chance would make now, or None if it is not chance's turn. With `auto`,
        chance chooses for the players too."""
        if self.ended or not self._menu() or not (auto or self.player is None):
            return None
        label, position = self._draw(), self.play.state.position()
        player = owner(position.setting, self._menu()[label].firing(position))
        # Drawing a move has also drawn its owner, with just the right odds.
        return label if auto or player is None else turn_move(self.world.players[player])

    @cached_property
    def _engine(self) -> "PythonEngine":
        setting = self.world.setting
        return python_engine(Task(setting, setting.invariants, record=True))

    def _run_engine(self, auto: bool) -> Iterator[str]:
        """The engine samples each step without listing the moves, and the kernel makes it."""
        stops = frozenset() if auto else self.world.interactive
        if self.stage in stops and self.player is not None:
            return
        start = self._engine.prepare(self.play.state.position())
        machine = self._engine.machine(Chance(self.seed, len(self.play)), start)
        limit = None if self.limit is None else max(self.limit - self.steps, 0)
        while machine.steps != limit:
            goal = machine.steps + _BATCH
            stop = machine.play(goal if limit is None else min(goal, limit), stops)
            if stop == "stage" and not machine.has_move():
                stop = machine.play(machine.steps + 1)
            yield from machine.labels(lambda: self.play.state.position())
            if stop != "limit":
                return

    def undo(self) -> bool:
        """Take back the last `step`, and what chance did after it. False if there is none."""
        return self.play.undo()

    def redo(self) -> bool:
        """Restore what the last `undo` took back. False if there is nothing."""
        return self.play.redo()

    def query(self, pattern: str) -> list[dict[str, str]]:
        """The distinct ways in which a `pattern` matches: each variable's name to its value."""
        return query_position(self.play.state.position(), pattern)

    def why_not(self, rule: str) -> str:
        """Why a `rule` cannot fire now. Values for its first variables may follow its name."""
        return why_not(self.play.state.position(), rule)

    def save(self, path: StrPath) -> None:
        """Write the play, with its whole program, to the file at `path`, for `resume`."""
        self.play.save(path)

    def to_frame(self) -> Any:
        """The steps so far as a pandas data frame. Its columns are `step`, `stage`, `player`,
        `rule`, `label`, `caption`, `removed`, `added` and `narration`."""
        return data_frame(self._steps())

    def _steps(self, latest: int | None = None) -> list[dict[str, Any]]:
        setting, players, rows = self.world.setting, self.world.players, []
        for back, (firing, _) in enumerate(islice(self.play.state.past(), latest)):
            step, mover = describe(firing, self._signature), owner(setting, firing)
            rows.append(
                {
                    "step": self.steps - back,
                    "stage": firing.rule.stage,
                    "player": None if mover is None else players[mover],
                    "rule": firing.rule.name,
                    "label": firing.label,
                    "caption": present(self.world.appearance, firing)["caption"],
                    "removed": step.removed,
                    "added": step.added,
                    "narration": " ".join(step.narration),
                }
            )
        return rows[::-1]

    def _repr_html_(self) -> str:
        from playproof.ceptre.notebook import to_html

        title = f"{self.world.name}, in stage {self.stage} after {counted(self.steps, 'step')}"
        view = self.world.common_view(self.play.state.position(), ())
        rows = [
            (row["step"], row["player"] or "chance", row["caption"], row["narration"])
            for row in self._steps(_SHOWN)
        ]
        headings = ("Step", "By", "Move", "Narration")
        return to_html(title, view, self.world.appearance, headings, rows)

    def certificate(self) -> Certificate:
        """Evidence that the play so far is legal, for `verify` and for `why`."""
        ended = self.ended or "quit"
        return certify_run(self.play.state.position(), self.history, ended, self.violated)


def _lines(reading: Any) -> list[str]:
    if reading is None:
        return []
    return [str(reading)] if isinstance(reading, str | int) else list(map(str, reading))
