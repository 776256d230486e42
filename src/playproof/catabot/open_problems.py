"""A problem that the machine has not finished, and what players have found out about it so far.

This module keeps the books that every game needs. Each game's `opening` module does the logic.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Generic, Literal, NamedTuple, TypeVar

from playproof.base.budget import Budget
from playproof.base.errors import LimitReached, PlayproofError
from playproof.base.stored import Field, Json
from playproof.catabot.effort import Effort, effort_of, overtime
from playproof.catabot.pools import MACHINE, Contribution, Credit
from playproof.catabot.protocols import AnyGame
from playproof.catabot.records import Level, Solution, Split
from playproof.play.chance import Chance
from playproof.proof.certificate import Certificate

G = TypeVar("G", bound=AnyGame)

FORMAT = "playproof-open-problem"
VERSION = 1
METHOD = "open"  #: of a Split whose recipe is an open problem
WHOLE = "whole"  #: the name of the level that has every clause of the problem

MAX_PROPOSALS = 20  #: that are being worked on
LEVELS = 8  #: that are on offer, besides those of proposals

_STORED_ANSWER = ("status", "model", "evidence", "reason", "counterexample", "prover")
_FEW_LEVELS = 3
_REMEMBERED = 200  # levels, so that a play that comes late still counts
_DRAWING_SECONDS = 5.0
_OVERTIME_FOR_A_LEVEL = 0.7
_SHARE_OF_DRAWING = 0.2


class Handout(NamedTuple):
    """A level, and the game's own note of how its catabots stand to the problem's clauses."""

    level: Level
    origin: Json


class OpenProblem(ABC, Generic[G]):
    """A problem, the pool of clauses derived from it so far, and levels that may add to those.

    Every clause in the pool has been derived from the problem's own by checked steps.
    `open_problem` makes one, and `load_open_problem` reads what `to_json` gives.
    """

    def __init__(self, game: G, seed: int) -> None:
        self.game = game  #: the whole problem
        self.seconds = 0.0  #: that the machine has spent
        #: The answer so far. While it is `unknown`, its `reason` says what was last tried.
        self.solution = Solution("unknown", reason="the machine has not searched yet")
        self._seed = seed
        self._alone: bool | None = None
        self._handouts: dict[str, Handout] = {}
        self._offered: list[str] = []
        self._draws = self._numbered = 0

    @property
    def status(self) -> Literal["open", "proved", "satisfiable"]:
        """`open` until there is an answer in `solution`."""
        return "open" if self.solution.status == "unknown" else self.solution.status

    def levels(self) -> list[Level]:
        """The levels that are worth playing now, gentlest first. No name is used twice."""
        handouts = [self._handouts[name] for name in self._offered if self.status == "open"]
        handouts.sort(key=lambda each: (each.origin.get("choices", 0), each.level.par))
        return [each.level for each in handouts]

    def level(self, name: str) -> Level:
        """A level that is, or lately was, on offer. `whole` has every clause of the problem."""
        return self._handout(name).level

    def add_play(
        self, level: str, moves: Sequence[str], player: str = MACHINE, *, draw: bool = True
    ) -> Contribution:
        """Lift every catabot of a play of the named level, won or not, into the pool.

        `player` is any name, for `credit`. Raises IllegalMove, and adds nothing, if a move is not
        legal. The same play can be added again when it has grown. With `draw`, new levels are drawn
        if few are left.
        """
        contribution = self._lift(self._handout(level), moves, player)
        if contribution.won and level in self._offered:
            self._offered.remove(level)
        self._withdraw_stale()
        if draw and len(self._offered) < _FEW_LEVELS:
            self.draw_levels(Budget(_DRAWING_SECONDS))
        return contribution

    def propose_lemma(self, level: str, blocks: Json, player: str) -> list[Level]:
        """Ask others to breed a catabot, and return the new levels in which they can try.

        `blocks` is the catabot as the view of the named level would draw it.
        Raises PlayproofError if it says nothing new, or if too many proposals are open.
        """
        return self._propose(self._add_lemma, level, Field(blocks, "blocks"), player)

    def propose_cases(self, level: str, block: Json, player: str) -> list[Level]:
        """Split the problem by whether a block holds, and return the new levels of the two cases.

        `block` is drawn as in the view of the named level, and may not hold a tank.
        """
        return self._propose(self._add_cases, level, Field(block, "block"), player)

    def advance(self, seconds: float, *, prover: str = "auto") -> None:
        """Let the machine search for `seconds` with the pool, and then draw new levels.

        `prover` is as for `solve`. Look at `status` afterwards.
        """
        effort = effort_of(seconds, seed=self._seed, prover=prover)
        if self.status == "open":
            searching = Budget(effort.budget.left() * (1 - _SHARE_OF_DRAWING))
            self._work(effort._replace(budget=searching))
            self.seconds += min(searching.seconds, searching.seconds - searching.left())
            self._withdraw_stale()
            self.draw_levels(effort.budget)

    def draw_levels(self, budget: Budget, *, patience: float = _OVERTIME_FOR_A_LEVEL) -> None:
        """Make up the number of levels on offer, as far as time allows.

        A first level may take `patience` seconds longer, since there should always be one.
        """
        with suppress(LimitReached):
            if self.status == "open" and not self._offered:
                self._draw(overtime(budget, patience))
            self._draw_for_proposals(budget)
            while self.status == "open" and self._count_general() < LEVELS and self._draw(budget):
                budget.check()

    def credit(self) -> Credit:
        """Whose work the proof uses. Raises PlayproofError while there is no proof."""
        if self.status != "proved":
            raise PlayproofError("there is no proof yet, and so no credit")
        steps = self._shares()
        machine = steps.pop(MACHINE, 0)
        proposers = sorted(set(self._proposers()) - {MACHINE})
        return Credit(dict(steps), machine, proposers, self.seconds, self._alone)

    def try_alone(self, *, prover: str = "auto") -> bool:
        """Whether the machine proves the problem without the pool, in all the time it has had.

        This can take `seconds` again. `credit` remembers the result.
        """
        fresh = type(self)(self.game, self._seed)
        fresh.search(effort_of(max(self.seconds, 1.0), seed=self._seed, prover=prover))
        self._alone = fresh.status == "proved"
        return self._alone

    def as_split(self) -> Split:
        """The levels on offer, with this whole object as their recipe."""
        return Split(self.game.kind, METHOD, tuple(self.levels()), self.to_json())

    def to_json(self) -> dict[str, Json]:
        """The whole state as versioned data. It holds the problem, so it is not for players."""
        handouts = [[level.to_json(), origin] for level, origin in self._handouts.values()]
        evidence = self.solution.evidence
        answer = {**self.solution._asdict(), "evidence": evidence and evidence.dumps()}
        return {
            "format": FORMAT,
            "version": VERSION,
            "game": self.game.kind,
            "setup": self.game.setup(),
            "seed": self._seed,
            "seconds": float(self.seconds),
            "alone": self._alone,
            "draws": self._draws,
            "numbered": self._numbered,
            "handouts": handouts,
            "offered": list(self._offered),
            "answer": {key: answer[key] for key in _STORED_ANSWER},
            "work": self._stored_work(),
        }

    def restore(self, field: Field) -> None:
        """Take on a stored state, checking every step of its pool again."""
        if not isinstance(seconds := field["seconds"].value, int | float):
            raise field["seconds"].error("must be a number")
        alone, answer = field.get("alone"), field["answer"]
        self.seconds, self._alone = seconds, None if alone is None else alone.flag()
        self._draws, self._numbered = field["draws"].integer(), field["numbered"].integer()
        for stored, origin in (item.items(2) for item in field["handouts"].items()):
            level = Level.from_json(stored)
            self._handouts[level.name] = Handout(level, origin.value)
        self._offered = [name for name in field["offered"].texts() if name in self._handouts]
        self._restore_work(field["work"])
        if self.status == "open":  # `proved` is never taken from the file, only from the steps
            model, evidence = answer.get("model"), answer.get("evidence")
            self.solution = Solution(
                "satisfiable" if answer["status"].text() == "satisfiable" else "unknown",
                model=model and model.value,
                evidence=None if evidence is None else Certificate.parse(evidence.text()),
                reason=answer["reason"].text(),
                counterexample=answer["counterexample"].text(),
            )
        self.solution = self.solution._replace(prover=answer["prover"].text())

    def _handout(self, name: str) -> Handout:
        if name == WHOLE:
            return self._whole()
        if name not in self._handouts:
            raise PlayproofError(f"this problem has no level `{name[:40]}`, or has it no longer")
        return self._handouts[name]

    def _chance(self) -> Chance:
        self._draws += 1
        return Chance(self._seed, "open", self._draws)

    def _offer(self, level: Level, origin: Json) -> None:
        self._numbered += 1
        name = f"level-{self._numbered:03}"
        self._handouts[name] = Handout(level._replace(name=name), origin)
        self._offered.append(name)
        retired = [each for each in self._handouts if each not in self._offered]
        for old in retired[: max(0, len(self._handouts) - _REMEMBERED)]:
            del self._handouts[old]

    def _origins(self) -> list[Json]:
        return [self._handouts[name].origin for name in self._offered]

    def _count_general(self) -> int:
        return sum(origin["proposal"] is None for origin in self._origins())

    def _withdraw_stale(self) -> None:
        self._offered = [name for name in self._offered if self._is_live(self._handouts[name])]

    def _propose(
        self, add: Callable[[Handout, Field, str], None], level: str, drawn: Field, player: str
    ) -> list[Level]:
        if self.status != "open":
            raise PlayproofError("this problem is finished")
        if self.open_proposals >= MAX_PROPOSALS:
            raise PlayproofError(f"{MAX_PROPOSALS} proposals are open already; win some first")
        add(self._handout(level), drawn, player)
        before = set(self._offered)
        with suppress(LimitReached):
            self._draw_for_proposals(Budget(_DRAWING_SECONDS))
        return [level for level in self.levels() if level.name not in before]

    def _prove(self, solution: Solution) -> None:
        shares = self._shares()
        self.solution = solution._replace(from_players=shares.total() - shares[MACHINE])

    # What each game supplies

    @property
    @abstractmethod
    def share_closed(self) -> float:
        """From 0 to 1: the closed cases, of which one with n assumptions counts 1 / 2**n."""

    @property
    @abstractmethod
    def pool_size(self) -> int:
        """How many derived clauses the pool holds."""

    @property
    @abstractmethod
    def open_proposals(self) -> int:
        """How many proposed lemmas and cases are still to be proved."""

    @abstractmethod
    def add_whole_play(self, game: AnyGame, moves: Sequence[str], player: str) -> Contribution:
        """As `add_play`, for a play of the problem itself, in a game such as `game_of` gives."""

    @abstractmethod
    def search(self, effort: Effort) -> None:
        """One search for the whole proof, with the pool. It sets `solution`."""

    @abstractmethod
    def _work(self, effort: Effort) -> None:
        """`search`, and whatever else helps later rounds, such as closing cases."""

    @abstractmethod
    def _whole(self) -> Handout: ...

    @abstractmethod
    def _lift(self, handout: Handout, moves: Sequence[str], player: str) -> Contribution: ...

    @abstractmethod
    def _is_live(self, handout: Handout) -> bool:
        """Whether a win of the level would still tell us something."""

    @abstractmethod
    def _draw(self, budget: Budget) -> bool:
        """Offer one more level, if one can be found. Its origin's `proposal` is None."""

    @abstractmethod
    def _draw_for_proposals(self, budget: Budget) -> None:
        """Offer a level for each open proposal that has none."""

    @abstractmethod
    def _add_lemma(self, handout: Handout, blocks: Field, player: str) -> None: ...

    @abstractmethod
    def _add_cases(self, handout: Handout, block: Field, player: str) -> None: ...

    @abstractmethod
    def _shares(self) -> Counter[str]:
        """The steps of the proof, by who made them."""

    @abstractmethod
    def _proposers(self) -> Iterable[str]: ...

    @abstractmethod
    def _stored_work(self) -> Json: ...

    @abstractmethod
    def _restore_work(self, field: Field) -> None: ...
