"""Plays, each a log of actions that only grows."""

import time
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, and_, bindparam, insert, or_, select, update

from playproof.base.stored import Json
from playproof.store import jobs, players, scores
from playproof.store.database import Gone, Record, prepared_upsert
from playproof.store.levels import add, lend, offer_play, take_back
from playproof.store.schema.catabot import contests, problems
from playproof.store.schema.plays import actions, bests, levels, plays

# What a win with so many stars says of a player's skill, as a multiple of the level's difficulty.
_SKILL_SHOWN = {1: 0.75, 2: 1.0, 3: 1.5}
_SKILL_GAIN = 0.4
_SKILL_AFTER_GIVING_UP = 0.85


class StoredAction(NamedTuple):
    play_id: int
    number: int
    verb: str
    text: str
    time: float


class Place(NamedTuple):
    """A level, and how a player comes to it."""

    level: int | Mapping[str, Json]  #: its id, or a new level for this play alone
    source: str
    board: str
    number: int | None = None
    contest_id: int | None = None


class Win(NamedTuple):
    moves: Sequence[str]
    steps: int  #: the scored moves played
    length: int  #: those of them that the win needed
    stars: int

    def earned(self, hinted: bool) -> int:
        """The third star is for players who were not told a move."""
        return min(self.stars, 2) if hinted else self.stars


News = tuple[Record, list[tuple[str, str]]]

_UNFINISHED = and_(plays.c.won.is_(None), ~plays.c.abandoned)


_SAME_PLACE = [plays.c[name] == bindparam(name) for name in ("player_id", "board", "level_id")]
_LAST = (
    select(plays.c.id, _UNFINISHED.label("unfinished"))
    .where(*_SAME_PLACE)
    .order_by(plays.c.id.desc())
    .limit(1)
)
_ANY_HINTED = select(plays.c.id).where(*_SAME_PLACE, plays.c.hinted).limit(1)
_NEW = insert(plays).returning(plays.c.id)


def hints_last(source: str) -> bool:
    """Where players compete or prove, starting again does not wash a hint away."""
    return source != "campaign"


def start(
    connection: Connection, player: int, place: Place, *, resume: bool = False, once: bool = False
) -> int:
    """A new play, or the last one here: with `resume` if it is unfinished, with `once` always."""
    level = place.level if isinstance(place.level, int) else add(connection, place.level)
    key = {"player_id": player, "board": place.board, "level_id": level}
    if resume or once:
        players.get(connection, player, lock=True)
        last = connection.execute(_LAST, key).first()
        if last and (once or last.unfinished):
            return int(last.id)
    hinted = hints_last(place.source) and connection.scalar(_ANY_HINTED, key) is not None
    row = {"source": place.source, "number": place.number, "contest_id": place.contest_id}
    added = connection.execute(_NEW, {**row, **key, "hinted": hinted, "started": time.time()})
    return int(added.scalar_one())


def start_for_crowd(
    connection: Connection, player: int, kind: str | None, *, resume: bool = False
) -> int | None:
    skill = players.get(connection, player, lock=True).skill
    if resume:
        last = connection.execute(
            select(plays.c.id, _UNFINISHED.label("unfinished"), levels.c.kind)
            .select_from(plays.join(levels))
            .where(plays.c.player_id == player, plays.c.board == scores.CROWD)
            .order_by(plays.c.id.desc())
            .limit(1)
        ).first()
        if last and last.unfinished and kind in (None, last.kind):
            return int(last.id)
    level = lend(connection, player, skill, kind)
    return None if level is None else start(connection, player, Place(level, "crowd", scores.CROWD))


_OWN = (
    select(
        *plays.c["id", "player_id", "level_id", "contest_id", "source", "board", "number"],
        plays.c.started,
        *levels.c["kind", "setup", "par", "solution", "lesson", "confirmed"],
        *levels.c["name", "problem_id"],
        problems.c.method,
    )
    .select_from(plays.join(levels).outerjoin(problems, levels.c.problem_id == problems.c.id))
    .where(plays.c.id == bindparam("play"), plays.c.player_id == bindparam("player"))
)
_NEWS = (
    select(
        plays.c.hinted,
        *contests.c["hints", "formulas", "proofs", "starts", "ends"],
        *actions.c["verb", "text"],
    )
    .select_from(
        plays.outerjoin(contests).outerjoin(
            actions, and_(actions.c.play_id == plays.c.id, actions.c.number > bindparam("after"))
        )
    )
    .where(plays.c.id == bindparam("play"))
    .order_by(actions.c.number)
)


def load(connection: Connection, play: int, player: int) -> tuple[Record, News] | None:
    """A player's own play: what never changes, with its level, and then all the rest."""
    row = connection.execute(_OWN, {"play": play, "player": player}).first()
    return None if row is None else (row, news(connection, play, 0))


def news(connection: Connection, play: int, after: int) -> News:
    """What may have changed: `hinted`, the contest's terms, and the actions after a number."""
    rows = connection.execute(_NEWS, {"play": play, "after": after}).all()
    if not rows:
        raise Gone("this level has been taken away")
    return rows[0], [(row.verb, row.text) for row in rows if row.verb is not None]


_APPEND = prepared_upsert(
    actions, lambda new: new.on_conflict_do_nothing().returning(actions.c.number)
)


def append(connection: Connection, action: StoredAction) -> bool:
    """Add an action. False if its number was taken."""
    return connection.scalar(_APPEND(connection), action._asdict()) is not None


def append_all(connection: Connection, batch: Sequence[StoredAction]) -> None:
    """Add every action, or raise Gone if a number is taken or a play deleted.

    It is one statement, since the driver gives up the interpreter's lock for each that it runs.
    """
    mark = "?" if connection.dialect.name == "sqlite" else "%s"
    rows = ",".join([f"({','.join([mark] * len(StoredAction._fields))})"] * len(batch))
    # One order for all processes, so that their locks cannot cross.
    values = tuple(value for action in sorted(batch) for value in action)
    connection.exec_driver_sql(
        f"INSERT INTO actions ({','.join(StoredAction._fields)}) VALUES {rows}", values
    )


_STAKES = (
    select(
        *plays.c["level_id", "board", "hinted", "steps", "length"],
        *levels.c["problem_id", "difficulty", "best_length"],
        bests.c.steps.label("fewest_steps"),
    )
    .select_from(
        plays.join(levels).outerjoin(
            bests, and_(*(bests.c[n] == plays.c[n] for n in ("player_id", "board", "level_id")))
        )
    )
    .where(plays.c.id == bindparam("play"))
)
_CHANGE = update(plays).where(plays.c.id == bindparam("play"))


def stakes(connection: Connection, play: int) -> Record:
    """What a win is measured against: the play's, the player's and the level's best so far."""
    found = connection.execute(_STAKES, {"play": play}).first()
    if found is None:
        raise Gone("this level has been taken away")
    return found


def append_win(
    connection: Connection, player: int, action: StoredAction, win: Win
) -> Record | None:
    """Add a winning move with all that follows from it, and return the new stakes.

    None if its number was taken.
    """
    skill = players.get(connection, player, lock=True).skill
    if not append(connection, action):
        return None
    play = stakes(connection, action.play_id)
    if play.length is None or (win.length, win.steps) < (play.length, play.steps):
        best = {"won": action.time, "steps": win.steps, "length": win.length, "moves": win.moves}
        connection.execute(_CHANGE, {"play": action.play_id, **best})
    stars, level = win.earned(play.hinted), play.level_id
    if play.board and scores.record(connection, player, play.board, level, stars, win.steps):
        players.change(connection, player, skill=_skill_after(skill, play.difficulty, stars))
    if play.best_length is None or win.length <= play.best_length:
        kept = offer_play(connection, level, win.moves, win.length, player, hinted=play.hinted)
        if kept and play.problem_id is not None:
            jobs.ask(connection, play.problem_id, "assemble")
    return stakes(connection, action.play_id)


def _skill_after(skill: float, difficulty: float, stars: int) -> float:
    shown = difficulty * _SKILL_SHOWN[stars]
    if not difficulty or (stars == 3 and shown < skill):
        return skill  # a perfect win of an easy level says nothing against a player
    return skill + _SKILL_GAIN * (shown - skill)


def note_hint(connection: Connection, play: int, *, telling: bool) -> None:
    connection.execute(update(plays).filter_by(id=play).values(hints=plays.c.hints + 1))
    if telling:
        # A hint also helps the player's other open plays of the level.
        own = select(*plays.c["player_id", "board", "level_id"]).filter_by(id=play)
        for key in connection.execute(own).mappings().all():
            helped = or_(plays.c.id == play, plays.c.won.is_(None))
            connection.execute(update(plays).filter_by(**key).where(helped).values(hinted=True))


def abandon(connection: Connection, play: int, player: int) -> None:
    skill = players.get(connection, player, lock=True).skill
    given_up = connection.execute(
        update(plays)
        .where(plays.c.id == play, _UNFINISHED)
        .values(abandoned=True)
        .returning(plays.c.level_id, plays.c.source)
    ).first()
    if given_up and given_up.source == "crowd":
        take_back(connection, given_up.level_id)
        players.change(connection, player, skill=max(1, skill * _SKILL_AFTER_GIVING_UP))
