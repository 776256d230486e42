"""One play of a world, for a game that embeds the engine."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple, Self

from playproof.base.errors import IllegalMove, PlayproofError
from playproof.base.files import StrPath
from playproof.base.source import did_you_mean
from playproof.ceptre.engine.compiler import Engine
from playproof.ceptre.engine.machine import Machine
from playproof.ceptre.kernel.check import check_pattern
from playproof.ceptre.kernel.moves import Firing
from playproof.ceptre.kernel.position import QUIESCE, Position
from playproof.ceptre.kernel.readings import reading_move
from playproof.ceptre.kernel.runs import Ended, certify
from playproof.ceptre.kernel.signature import Signature
from playproof.ceptre.obstacles import why_not
from playproof.ceptre.world import KIND, State, World
from playproof.play.chance import Chance, fresh_seed
from playproof.play.history import Play, SavedPlay
from playproof.proof.certificate import Certificate

_BATCH = 64  # automatic steps that the engine takes before the kernel replays them


class Move(NamedTuple):
    """A choice. Under random play its odds are its weight over the sum of all weights."""

    label: str
    weight: int


class Step(NamedTuple):
    """What a move did. A fact that it consumed and made again is in neither list."""

    label: str
    removed: list[str]
    added: list[str]
    narration: list[str]
    actions: list[str]


def describe(firing: Firing, signature: Signature) -> Step:
    effect, show = firing.effect, signature.show_fact
    before, after = Counter(effect.consumed), Counter(effect.produced)
    removed, added = (
        list(map(show, facts.elements())) for facts in (before - after, after - before)
    )
    return Step(
        firing.label, removed, added, list(effect.narration), list(map(show, effect.actions))
    )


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
    """A play in progress.

    Chance depends on the seed and on how far the play has come, so undoing a move and making it
    again has the same result. `limit` is a number of steps, by default that of the `#trace`.
    `hooks` are given to `bind`.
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
        """Go on with a saved play, which holds its own copy of the program."""
        play = Play.resume(SavedPlay.read(path), KIND, World.restore)
        assert isinstance(play.game, World)
        session = cls(play.game, seed=seed, limit=limit, hooks=hooks)
        session.play = play
        return session

    def bind(self, predicate: str, hook: Callable[..., object]) -> None:
        """Connect a sensor or an action to a function. Redo and resume do not call it again.

        A sensor's is called at most once a step. It returns the arguments of the fact sensed, as
        text, or a list of such texts, or None. An action's is called when its rule fires, with
        numbers as `int` and other arguments as text.
        """
        actions = (p for p, d in self._signature.predicates.items() if d.kind == "action")
        if predicate not in (known := [*self.world.setting.clauses.sensors, *actions]):
            hint = did_you_mean(predicate, known) or "declare it with `: sense.` or `: action.`"
            raise PlayproofError(f"there is no sensor or action `{predicate}`; {hint}")
        self._hooks[predicate] = hook

    @property
    def state(self) -> list[str]:
        """Each copy of each fact, in alphabetical order."""
        return self._signature.show_facts(self.play.state.position().facts)

    @property
    def stage(self) -> str:
        return self.play.state.stage

    @property
    def steps(self) -> int:
        return self.play.state.steps

    @property
    def history(self) -> list[str]:
        return self.play.history

    @property
    def ended(self) -> Ended | None:
        """`quiescent`, `limit` or `violated`, or None while the play goes on."""
        if self.play.state.broken:
            return "violated"
        if self.limit is not None and self.steps >= self.limit:
            return "limit"
        return "quiescent" if self.play.outcome else None

    @property
    def violated(self) -> str | None:
        """The name of an invariant that the state breaks."""
        broken = self.play.state.broken
        return broken.name if broken else None

    def moves(self) -> list[Move]:
        """The distinct moves of the stage, or if it has none those of its links."""
        return [Move(move.label, move.weight) for move in self._options()]

    def _options(self) -> list[Firing]:
        while sensor := self.play.state.sensor():
            if sensor not in self._hooks:
                raise PlayproofError(
                    f"the rules read the sensor `{sensor}`, and nothing is bound to it"
                )
            lines = self._hooks[sensor]()
            self.play.move(
                reading_move(sensor, [] if lines is None else _lines(lines)), automatic=True
            )
        return self.play.state.options()

    def step(self, label: str | None = None) -> Step:
        """Make the move with this label, or a random one. Raises IllegalMove, saying why not."""
        if self.limit is not None and self.steps >= self.limit:
            raise IllegalMove(f"the limit of {self.limit} steps is reached")
        if label is None or self.world.setting.clauses.sensors:
            moves = self._options()
            label = self._draw(moves) if label is None else label
        self.play.move(label)
        return self.perform()

    def _draw(self, moves: list[Firing]) -> str:
        if not moves:
            raise IllegalMove("no move is left")
        weights = [move.weight for move in moves]
        return moves[Chance(self.seed, len(self.play)).weighted(weights)].label

    def perform(self) -> Step:
        """Carry out the actions of the move that was just made, and say what it did."""
        firing = self.play.state.firing
        if firing is None:
            return Step(QUIESCE, [], [], [], [])
        for action in firing.effect.actions:
            if actor := self._hooks.get(action.predicate):
                kinds = self._signature.predicates[action.predicate].arguments
                pairs = zip(action.arguments, kinds, strict=True)
                actor(*(t if isinstance(t, int) else self._signature.tell(t, k) for t, k in pairs))
        return describe(firing, self._signature)

    def advance(self, *, auto: bool = False) -> list[Step]:
        """Let chance play until the player has a move or the play ends. With `auto`, to the end."""
        return list(self.advancing(auto=auto))

    def advancing(self, *, auto: bool = False) -> Iterator[Step]:
        """Like `advance`, one step at a time. A program may never end; stop when you like."""
        players = frozenset() if auto else self.world.interactive
        sensing = bool(self.world.setting.clauses.sensors)
        for label in self._interpret(players) if sensing else self._run_engine(players):
            self.play.move(label, automatic=True)
            yield self.perform()

    def _interpret(self, players: frozenset[str]) -> Iterator[str]:
        while not self.ended and (moves := self._options()):
            if self.stage in players and not moves[0].rule.link:
                return
            yield self._draw(moves)

    @cached_property
    def _engine(self) -> Engine:
        return Engine(self.world.setting, invariants=self.world.setting.invariants, record=True)

    def _run_engine(self, players: frozenset[str]) -> Iterator[str]:
        """The engine chooses each step, and the kernel makes it."""
        engine, position = self._engine, self.play.state.position()
        layout = engine.lay_out(position.facts, engine.start)
        chance = Chance(self.seed, len(self.play))
        machine = Machine(engine, chance, layout, position.stage, position.phase)
        stops = {engine.schema.stages[stage] for stage in players}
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
        return self.play.redo()

    def query(self, pattern: str) -> list[dict[str, str]]:
        """The distinct ways in which a pattern matches: each variable's name to its value."""
        return query_position(self.play.state.position(), pattern)

    def why_not(self, rule: str) -> str:
        """Why a rule cannot fire now. Values for its first variables may follow its name."""
        return why_not(self.play.state.position(), rule)

    def save(self, path: StrPath) -> None:
        self.play.save(path)

    def certificate(self) -> Certificate:
        """Evidence that the play so far is legal, for `verify` and for `why`."""
        ended = self.ended or "quit"
        return certify(self.play.state.position(), self.history, ended, self.violated)


def _lines(reading: Any) -> list[str]:
    return [str(reading)] if isinstance(reading, str | int) else list(map(str, reading))
