"""Levels, split problems and answers: the data that all three games share."""

import re
from collections.abc import Collection, Iterable
from typing import Literal, NamedTuple, Self

from playproof.base.errors import PlayproofError
from playproof.base.stored import Field, Json, check_format
from playproof.base.words import counted
from playproof.base.writing import dump
from playproof.catabot.protocols import Proof
from playproof.proof.certificate import Certificate

LEVELS_FORMAT = "playproof-levels"
SPLIT_FORMAT = "playproof-split"
VERSION = 1

Status = Literal["proved", "satisfiable", "unknown"]

# A level's name is also the name of its files.
_NAME = re.compile(r"\w[\w.+-]{0,99}")


class Level(NamedTuple):
    """One game to win. `game` is its kind, and `setup` is all that is needed to build it."""

    name: str
    game: str
    setup: Json
    par: int | None = None  #: the scored moves of the best play known
    solution: tuple[str, ...] = ()  #: such a play
    lesson: str = ""  #: what the level teaches, in the game's words
    confirmed: bool = True  #: whether it is known to be winnable
    needs: tuple[str, ...] = ()  #: the levels that prove the lemmas it starts with

    def to_json(self) -> dict[str, Json]:
        """The level as data that `from_json` reads."""
        return {**self._asdict(), "solution": list(self.solution), "needs": list(self.needs)}

    @classmethod
    def from_json(cls, data: Json) -> Self:
        """The level that `to_json` gave this data."""
        field = as_field(data, "level")
        if not _NAME.fullmatch(field["name"].text()):
            raise field["name"].error("must be up to 100 letters, digits, `_`, `.`, `+` or `-`")
        par = field.get("par")
        return cls(
            field["name"].text(),
            field["game"].text(),
            field["setup"].value,
            None if par is None else par.integer(),
            tuple(field["solution"].texts()),
            field["lesson"].text(),
            field["confirmed"].flag(),
            tuple(field["needs"].texts()),
        )


def dump_levels(levels: Iterable[Level]) -> str:
    """A file of levels, one to a line."""
    text = dump(LEVELS_FORMAT, VERSION, {"levels": [level.to_json() for level in levels]})
    return re.sub(r' ?(\{"name": "[^"]*", "game": )', r"\n\1", text)


def load_levels(document: Field) -> list[Level]:
    check_format(document, LEVELS_FORMAT, VERSION)
    return [Level.from_json(item) for item in document["levels"].items()]


class Split(NamedTuple):
    """A problem cut into levels. `recipe` is the game's own plan for joining their plays.

    The recipe holds the problem, so it is for the owner alone; the levels hide their source.
    """

    game: str
    method: str
    levels: tuple[Level, ...]
    recipe: Json

    def playable(self, solved: Collection[str]) -> list[Level]:
        """The levels that are open, given the names of those that are `solved`.

        A level is open once all the lemmas that it starts with have been proved.
        """
        return [
            level
            for level in self.levels
            if level.name not in solved and all(name in solved for name in level.needs)
        ]

    def to_json(self) -> dict[str, Json]:
        """The split as versioned data that `from_json` reads."""
        body = {**self._asdict(), "levels": [level.to_json() for level in self.levels]}
        return {"format": SPLIT_FORMAT, "version": VERSION, **body}

    @classmethod
    def from_json(cls, data: Json) -> Self:
        """The split that `to_json` gave this data."""
        field = as_field(data, "split")
        check_format(field, SPLIT_FORMAT, VERSION)
        levels = tuple(Level.from_json(item) for item in field["levels"].items())
        return cls(field["game"].text(), field["method"].text(), levels, field["recipe"].value)


class Solution(NamedTuple):
    """The machine's answer to a problem."""

    status: Status
    proof: Proof | None = None
    lower_bound: int = 0  #: no proof is shorter than this
    model: Json = None  #: of a satisfiable problem, where one is known
    evidence: Certificate | None = None  #: that the problem is satisfiable
    reason: str = ""  #: the limit that was hit, or what an unchecked answer rests on
    counterexample: str = ""  #: the model in words
    contradictory_premises: bool = False  #: whether the premises were found to prove anything
    prover: str = "builtin"  #: who found the answer: `builtin` or `eprover`
    from_players: int = 0  #: the steps of the proof that came from players' plays

    @property
    def steps(self) -> int | None:
        """The length of the proof, if there is one."""
        return None if self.proof is None else self.proof.length

    @property
    def optimal(self) -> bool:
        """Whether the proof is shown to be a shortest one."""
        return self.proof is not None and self.proof.length <= self.lower_bound

    def certificate(self) -> Certificate | None:
        """The evidence for the answer, for `verify` to check, if there is any."""
        return self.evidence if self.proof is None else self.proof.certificate()


def require_plays(needed: Iterable[str], plays: Collection[str]) -> None:
    if missing := [name for name in needed if name not in plays]:
        raise PlayproofError(
            f"no play yet for {counted(len(missing), 'level')}: {', '.join(missing)}"
        )


def as_field(data: Json, place: str) -> Field:
    return data if isinstance(data, Field) else Field(data, place)
