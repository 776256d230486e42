"""What a catabot game gives to the rest of Playproof: one row of the table in `games`."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from importlib.resources import files
from typing import Any, Generic, TypeVar

from playproof.base.errors import LimitReached, PlayproofError
from playproof.base.source import Source
from playproof.base.stored import Field, Json, parse_json
from playproof.catabot.effort import Effort
from playproof.catabot.followed import Followed
from playproof.catabot.open_problems import OpenProblem
from playproof.catabot.protocols import AnyGame, AnyProblem, Proof
from playproof.catabot.records import Level, Solution, Split, dump_levels, load_levels
from playproof.catabot.replaying import replay
from playproof.logic.formulas import EQUALS
from playproof.logic.terms import Symbol
from playproof.play.history import Play
from playproof.play.terminal import Screen
from playproof.proof.certificate import Certificate

P = TypeVar("P", bound=AnyProblem)
G = TypeVar("G", bound=AnyGame)


class GameKind(ABC, Generic[P, G]):
    """One game: its problems are of type P, and a game in progress is a G."""

    #: As `--game` and views have it. Stored files have `id`.
    name: str
    #: The formats that `Proof.export` writes.
    exports: tuple[str, ...]
    #: The kind of certificate that holds a play of this game.
    certificate: str
    #: Whether a move and a view always take next to no time.
    quick = False

    @property
    def id(self) -> str:
        """The game's name in levels, splits and saved plays."""
        return f"catabot-{self.name}"

    # Playing

    @abstractmethod
    def accepts(self, problem: AnyProblem) -> bool:
        """Whether the problem can be played as this game."""

    @abstractmethod
    def game_of(self, problem: P) -> G:
        """The game whose wins prove the whole problem."""

    @abstractmethod
    def build(self, setup: Field) -> G:
        """The game whose `setup()` this is."""

    def is_same(self, game: G, other: AnyGame) -> bool:
        """Whether two games start from the same pieces."""
        return bool(game.setup() == other.setup())

    def has_same_problem(self, game: G, other: AnyGame) -> bool:
        """Whether a win of the other game proves just what a win of this one does."""
        return self.is_same(game, other)

    def difficulty(self, level: Level) -> float:
        """A number to sort levels by, which is lowest for those that suit a newcomer."""
        return level.par or 0

    def game_for(self, proof: Proof, game: G) -> G:
        """The game that a proof's moves fit, given the game of the problem that it proves."""
        return game

    def by_hand(self, game: G) -> G:
        """The same game without whatever help it gives the player."""
        return game

    def is_repeat(self, history: Sequence[str], move: str) -> bool:
        """Whether a move can only make again what an earlier move has made."""
        return move in history

    def player_view(self, game: G, state: Any) -> dict[str, Json]:
        """The view, without what a page does not draw."""
        return game.view(state)

    @abstractmethod
    def formulas(self, game: G, state: Any) -> list[str]:
        """Each numbered piece as a textbook would write it, in the game's own names."""

    @abstractmethod
    def legend(self, game: G) -> list[dict[str, Json]]:
        """What each look in a view stands for. `legend_of` makes the entries."""

    @abstractmethod
    def screen(self, play: Play[Any]) -> Screen[Any]:
        """How a play looks in the terminal."""

    def campaign(self) -> list[Level]:
        """The levels that come with the game: those in the `campaign.json` of its package."""
        stored = files(type(self).__module__.rpartition(".")[0]) / "campaign.json"
        return load_levels(parse_json(stored.read_text(encoding="utf-8"), stored.name))

    # The machine

    @abstractmethod
    def solve(self, problem: P, effort: Effort) -> Solution:
        """Prove a problem, show that it has no proof, or give up in time."""

    def solve_game(self, game: G, effort: Effort) -> Solution:
        """As `solve`, with a proof whose moves fit this very game."""
        try:
            moves = self.finish(game, game.start(), effort.budget.left())
        except LimitReached as error:
            return Solution("unknown", reason=str(error))
        except PlayproofError:
            return Solution("satisfiable", reason="this rests on the search, which is unchecked")
        return Solution("proved", game.proof(replay(game, moves)))

    @abstractmethod
    def finish(self, game: G, state: Any, seconds: float) -> list[str]:
        """Moves that win from here. Raises LimitReached, or PlayproofError if none do."""

    @abstractmethod
    def nudges(self, move: str, pieces: Sequence[int]) -> Sequence[str]:
        """Ever plainer hints at a move. The last, which may be empty, is said with the move."""

    # Levels

    @abstractmethod
    def split(
        self, problem: P, method: str, lemmas: Sequence[Sequence[int]], effort: Effort
    ) -> Split | Solution:
        """The levels of a problem, or the Solution of one that has no proof."""

    @abstractmethod
    def split_proof(self, game: G, moves: Sequence[str], effort: Effort) -> Split:
        """The levels that are cut from a winning play, whoever found it."""

    @abstractmethod
    def join(self, whole: Split, plays: Mapping[str, Sequence[str]]) -> tuple[Proof, Counter[str]]:
        """The proof from the levels' plays, and how many of its steps each level gave."""

    def open(self, problem: P, seed: int) -> OpenProblem[Any]:
        """The problem as an open one, with an empty pool."""
        return self.reopen(self.game_of(problem), seed)

    def reopen(self, game: G, seed: int) -> OpenProblem[Any]:
        """As `open`, for a game that is already built."""
        raise PlayproofError(
            f"the {self.name} game has no open problems; plays help the machine only in resolution"
        )

    def level_file(self, level: Level) -> tuple[str, str]:
        """The name and the text of the file that a player is given. It holds no solution."""
        return f"{level.name}.json", dump_levels([level._replace(solution=())])

    # Proofs in files

    def holds_play(self, certificate: Certificate) -> bool:
        """Whether a certificate is best opened as a play of this game."""
        return certificate.kind == self.certificate

    @abstractmethod
    def open_certificate(self, certificate: Certificate) -> tuple[G, list[str]]:
        """The game and the moves that a certificate of this game holds."""

    def read_proof(self, game: G, source: Source, *, extend: bool = False) -> Followed:
        """The play that follows a proof in one of the field's own formats.

        With `extend`, it may be a play of a game that also has the other prover's own clauses.
        """
        raise PlayproofError(f"{source.name} is neither a certificate nor a saved play")


def legend_of(piece: str, looks: Iterable[tuple[int, Symbol]]) -> list[dict[str, Json]]:
    """Entries for the looks of a `block` or a `brick`. Equality needs none."""
    return [
        {"name": symbol.name, "piece": piece, "look": look, "arity": symbol.arity}
        for look, symbol in looks
        if symbol != Symbol(EQUALS, 2)
    ]


def refuse_cases(method: str, lemmas: Sequence[Sequence[int]]) -> None:
    """For the games that are split by the lemmas of the problem or of a proof alone."""
    if method == "cases" or lemmas:
        raise PlayproofError(
            "cases, and lemmas given as clauses, are for propositional resolution only"
        )
