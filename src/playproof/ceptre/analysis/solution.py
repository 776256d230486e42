"""Who wins under best play, and how."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from playproof.base.budget import Budget
from playproof.base.errors import LimitReached, PlayproofError
from playproof.base.frames import data_frame
from playproof.base.stored import Json
from playproof.base.words import did_you_mean
from playproof.ceptre.analysis.advice import Advice, Adviser, Mistake
from playproof.ceptre.analysis.doubts import lineup_warnings
from playproof.ceptre.analysis.limits import DEFAULT_SECONDS, DEFAULT_STATES, Number
from playproof.ceptre.analysis.lineup import Lineup
from playproof.ceptre.analysis.solving.evidence import equilibrium_evidence, perfect_evidence
from playproof.ceptre.analysis.solving.hidden import Equilibrium
from playproof.ceptre.analysis.solving.perfect import PerfectPlay
from playproof.ceptre.analysis.strategies import Rules, Strategy, TreeSearch
from playproof.ceptre.engine.interface import EngineChoice
from playproof.ceptre.frontend.checking import require_typed_start
from playproof.ceptre.frontend.storing import stored_problem
from playproof.ceptre.kernel import values
from playproof.ceptre.kernel.check import check_pattern
from playproof.ceptre.kernel.games import Question
from playproof.ceptre.kernel.players import Observation, player_names
from playproof.ceptre.kernel.position import QUIESCE, Setting
from playproof.ceptre.kernel.sequences import MAX_NODES
from playproof.ceptre.kernel.sides import Restricted, as_seen
from playproof.ceptre.world import World
from playproof.proof.certificate import Certificate

CERTIFIED_STATES = 200_000  # the checker visits each in plain Python

_SHORT = 10**12  # a fraction with a smaller denominator is worth showing


class Decision(NamedTuple):
    """One turn of a strategy in a game with secrets.

    `seen` lists the steps before it as `player` saw them, with the secrets that each showed them.
    `facts` are those that they can now see, and `odds` say how often they make each move.
    """

    player: str
    seen: list[str]
    facts: list[str]
    odds: dict[str, Fraction]


class Solution:
    """The result of `solve`.

    `value` is what the game is worth to `player`. It is a Fraction where it is exact, and a float
    otherwise. `states` were searched, by `engine`, and `warnings` say what may mislead.
    """

    def __init__(self, lineup: Lineup, solved: PerfectPlay | Equilibrium) -> None:
        self._lineup, self._solved = lineup, solved
        self._players = player_names(lineup.setting.program)
        self._adviser = Adviser(solved)
        self.player = self._players[solved.question.player]
        self.value: Number = solved.start_value()
        self.states = solved.states
        self.engine, self.engine_reason = solved.engine
        self.warnings = lineup_warnings(lineup, solved.side_turns())
        program = lineup.setting.program
        if not (program.has_by or lineup.setting.interactive):
            self.warnings.append(
                "every move is chance's, so this is the value of random play; `by` gives a rule's "
                "moves to a player"
            )
        if any(isinstance(how, TreeSearch) for how in lineup.hows):
            self.warnings.append("tree search is taken to make one move at each turn, from seed 0")

    @cached_property
    def best(self) -> list[str] | None:
        """The player's best first moves. None if the first is not theirs, or there are secrets."""
        if isinstance(self._solved, Equilibrium):
            return None
        return [m.label for m in self.advise().moves if m.best and m.player == self.player] or None

    @cached_property
    def _verdicts(self) -> dict[str, list[tuple[str, bool, bool]]]:
        return {name: list(self._solved.rule_verdicts(n)) for n, name in enumerate(self._players)}

    @property
    def never_needed(self) -> dict[str, list[str]]:
        """For each player, the rules that they are offered and best play can always do without."""
        return {p: [rule for rule, idle, _ in rows if idle] for p, rows in self._verdicts.items()}

    @property
    def always_enough(self) -> dict[str, list[str]]:
        """For each player, the rules that best play can prefer wherever they are offered."""
        return {p: [rule for rule, _, sure in rows if sure] for p, rows in self._verdicts.items()}

    def advise(self, moves: Iterable[str] = ()) -> Advice:
        """The value, and each move's, once these moves have been made from the start.

        `moves` are labels, such as a session's `history`. Raises IllegalMove for a wrong one.
        """
        return self._adviser.advise(list(moves))

    def mistakes(self, moves: Iterable[str]) -> list[Mistake]:
        """The moves of a play by which a player gave away some of their value, in order."""
        return list(self._adviser.mistakes(list(moves)))

    def decisions(self) -> Iterator[Decision]:
        """In a game with secrets, each turn that best play can lead to. Otherwise nothing."""
        solved, signature = self._solved, self._lineup.setting.program.signature
        if isinstance(solved, PerfectPlay):
            return
        for side in (0, 1):
            for found, odds in solved.decisions(side):
                example, _ = solved.form.menus[found.player, found.memory]
                view = as_seen(solved.form.game.positions[example.state], found.player)
                seen = list(_told(self._lineup.setting, solved.form.recall(found.memory)))
                facts = signature.show_facts(view.facts)
                yield Decision(self._players[found.player], seen, facts, odds)

    @property
    def uncertified(self) -> str:
        """Why this answer can have no certificate. Empty if it can."""
        for seat, how in self._solved.question.sides:
            if how is not None and not isinstance(how, Restricted):
                return (
                    f"a certificate cannot hold the strategy of `{seat.name}`, which is not rules"
                )
        most = CERTIFIED_STATES if isinstance(self._solved, PerfectPlay) else MAX_NODES
        if self.states > most:
            return f"the game is too large for a certificate, which holds at most {most:,} states"
        return ""

    def certificate(self) -> Certificate:
        """Both sides' strategies and bounds, for `verify`. Raises LimitReached if `uncertified`."""
        if self.uncertified:
            raise LimitReached(self.uncertified)
        question = self._solved.question
        problem = stored_problem(question.setting)
        problem["player"] = self.player
        if question.goal is not None:
            problem["goal"] = question.goal.text
        problem["sides"] = [
            {"side": seat.name, **_stored(given)}
            for (seat, how), given in zip(question.sides, self._lineup.given, strict=True)
            if how is not None
        ]
        if isinstance(self._solved, PerfectPlay):
            sides = perfect_evidence(self._solved)
        else:
            sides = equilibrium_evidence(self._solved)
        return Certificate.make(values.KIND, problem, {"sides": sides})

    def to_frame(self) -> Any:
        """A pandas DataFrame of the first moves, each with its `value` and whether it is `best`.

        With secrets it has every move of the equilibrium instead, with its `odds`.
        """
        if isinstance(self._solved, Equilibrium):
            return data_frame(
                {"player": player, "seen": ", ".join(seen), "label": label, "odds": float(share)}
                for player, seen, _, odds in self.decisions()
                for label, share in odds.items()
            )
        return data_frame(
            {
                "player": move.player,
                "label": move.label,
                "value": None if move.value is None else float(move.value),
                "best": move.best,
            }
            for move in self.advise().moves
        )

    def __repr__(self) -> str:
        return f"Solution(player={self.player!r}, value={self.value!r}, states={self.states})"

    def to_json(self) -> dict[str, Json]:
        """What `solve --json` prints."""
        result: dict[str, Json] = {
            "value": float(self.value),
            "fraction": short_fraction(self.value),
            "player": self.player,
            "states": self.states,
            "best": self.best,
            "never_needed": self.never_needed,
            "always_enough": self.always_enough,
            "uncertified": self.uncertified or None,
            "engine": self.engine,
            "engine_reason": self.engine_reason,
            "warnings": self.warnings,
        }
        if isinstance(self._solved, Equilibrium):
            result["strategy"] = [
                {**each._asdict(), "odds": {label: float(p) for label, p in each.odds.items()}}
                for each in self.decisions()
            ]
        return result


def _told(setting: Setting, observations: Iterable[Observation]) -> Iterator[str]:
    """Each step, with any secrets that it let the player in on."""
    program = setting.program
    secret = {each.predicate for each in program.secrets}
    known = set(setting.start().facts)
    for observation in observations:
        new = (fact for fact, _ in observation.facts - known if fact.predicate in secret)
        learnt = ", ".join(sorted(map(program.signature.show_fact, new)))
        step = observation.step or QUIESCE
        yield f"{step} [{learnt}]" if learnt else step
        known = set(observation.facts)


def _stored(strategy: object) -> dict[str, Json]:
    return {"rules": strategy.text} if isinstance(strategy, Rules) else {"strategy": str(strategy)}


def short_fraction(number: Number) -> str | None:
    """An exact number as text such as `-1/18`, unless that would be long."""
    return str(number) if isinstance(number, Fraction) and number.denominator < _SHORT else None


def solve(
    world: World,
    *,
    player: str | None = None,
    goal: str | None = None,
    strategies: Mapping[str, Strategy] | None = None,
    max_states: int = DEFAULT_STATES,
    seconds: float = DEFAULT_SECONDS,
    engine: EngineChoice = "auto",
    progress: Callable[[int], object] | None = None,
) -> Solution:
    """Find the value of a game of one or two players under best play.

    The value is `player`'s, by default the first one's: their expected payoff, less their
    opponent's. With a `goal` it is the chance that the play ends in a match of that pattern.
    A side in `strategies` keeps to its strategy, and the others play their best. `engine` is
    `auto`, `python` or `wasm`, and `progress` is told how many more states have been found.

    Raises LimitReached after `max_states` or `seconds`, and PlayproofError for a game that has no
    single value, such as one of three players or one whose menus leak a secret.
    """
    setting, program = world.setting, world.setting.program
    require_typed_start(setting)
    with Budget(seconds):
        lineup = Lineup(setting, strategies or {}, engine=engine)
        question = Question(
            setting,
            _player_number(world, player),
            None if goal is None else check_pattern(program, goal, "--goal"),
            lineup.for_solver(best_is_free=True),
        )
        question.require_solvable()
        if goal is None and not program.payoffs:
            raise PlayproofError(
                f"{world.name} has nothing to play for: add a `#payoff`, or give a --goal"
            )
        if program.secrets:
            return Solution(lineup, Equilibrium(question, max_states))
        return Solution(lineup, PerfectPlay(question, max_states, engine, progress))


def _player_number(world: World, player: str | None) -> int:
    names = player_names(world.setting.program)
    if player is not None and player not in names:
        hint = did_you_mean(player, names) or f"its players are {', '.join(names)}"
        if not world.setting.program.has_by:
            hint = "no rule says whose move it is with `by`"
        raise PlayproofError(f"{world.name} has no player `{player}`; {hint}")
    return 0 if player is None else names.index(player)
