"""An open problem as the store keeps it: its pool, its figures and its levels."""

import json
from typing import Any, NamedTuple, Self

from playproof.base.budget import Budget
from playproof.catabot.open_problems import WHOLE, OpenProblem
from playproof.catabot.records import Level
from playproof.server.catabot.work.levels import crowd_row
from playproof.store.outcome import OPEN, POOL, STANDING, Outcome

_DRAWING_SECONDS = 3.0  # to make up the levels on offer
_PATIENCE = 15.0  # for the first of them, as a busy server leaves background work little time

_VERSION = 1  # of a stored Standing
_LARGEST_WHOLE = 64 * 2**10  # characters of setup


class Standing(NamedTuple):
    """What can be known of an open problem without loading its pool."""

    share_closed: float = 0.0
    pool: int = 0
    proposals: int = 0
    seconds: float = 0.0
    searches: int = 1
    has_news: bool = False  #: whether the pool has changed since the last search
    owner_asked: bool = False  #: whether the next search is at the owner's request
    steps_by_players: int = 0  #: of the proof, those of deleted players among them
    alone: bool | None = None

    def dumps(self) -> str:
        return json.dumps({"version": _VERSION, **self._asdict()})

    @classmethod
    def parse(cls, text: str) -> Self:
        stored = json.loads(text)
        return cls(*(stored[name] for name in cls._fields))


def draw_levels(work: OpenProblem[Any]) -> None:
    work.draw_levels(Budget(_DRAWING_SECONDS), patience=_PATIENCE)


def whole_level(work: OpenProblem[Any]) -> Level | None:
    """The problem as one level in disguise, unless that is more than a page can show."""
    level = work.level(WHOLE)
    return level if len(json.dumps(level.setup)) <= _LARGEST_WHOLE else None


def still_open(work: OpenProblem[Any], standing: Standing) -> Outcome:
    """The problem with the levels that it offers. If none was drawn, it is its own level."""
    standing = standing._replace(
        share_closed=work.share_closed,
        pool=work.pool_size,
        proposals=work.open_proposals,
        seconds=work.seconds,
    )
    documents = {POOL: json.dumps(work.to_json()), STANDING: standing.dumps()}
    offered = work.levels()
    if not offered and work.status == "open" and (whole := whole_level(work)):
        offered = [whole]
    rows = [crowd_row(level, number) for number, level in enumerate(offered, 1)]
    detail = "the machine has no proof yet"
    if standing.searches > 1:
        detail += f": {work.solution.reason}"
    return Outcome("open", detail, documents, kind=work.game.kind, method=OPEN, levels=rows)
