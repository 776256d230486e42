"""Plays, from request to disk and back.

The database is the truth, and a session is a cache of it. Action n + 1 is checked against the
state after action n, and stored under its number, which only one writer can take. So a process
whose cache is behind loses that race, catches up and checks again; it never needs to be told.
"""

import asyncio
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from starlette.exceptions import HTTPException
from starlette.responses import Response

from playproof import catabot
from playproof.base.errors import IllegalMove
from playproof.base.stored import Json
from playproof.server.cache import Cache
from playproof.server.journal import Journal
from playproof.server.replies import json_reply
from playproof.server.rules import rules_for
from playproof.server.session import Deed, Session
from playproof.store import plays
from playproof.store.database import Database
from playproof.store.plays import Action, Place

R = TypeVar("R")

# A session weighs what its reply and its log would as JSON. In memory it is some 20 times that.
_CACHE_WEIGHT, _LEAST_WEIGHT, _ACTION_WEIGHT = 16 * 2**20, 4 * 2**10, 30
_SHORT_REPLAY = 50


class Sessions:
    def __init__(self, database: Database, on_win: Callable[[], None]) -> None:
        self._database = database
        self._on_win = on_win
        self._journal = Journal(database)
        self._kept = Cache[Session](_CACHE_WEIGHT, _LEAST_WEIGHT)
        self._threads = ThreadPoolExecutor(2, "game")

    async def start(
        self,
        player: int,
        level: int | Mapping[str, Json],
        *,
        source: str,
        board: str,
        number: int | None = None,
        contest: int | None = None,
        resume: bool = False,
        once: bool = False,
    ) -> Session:
        """Begin a stored level, or a new one that is this play's alone.

        `resume` goes back to the player's last play of it if that is unfinished, and `once` even
        if it is finished. With an empty `board`, a win counts on no leaderboard.
        """
        place = Place(level, source, board, number, contest)
        play = await self._database.write(plays.start, player, place, resume=resume, once=once)
        return await self.open(play, player)

    async def open(self, play: int, player: int) -> Session:
        """A player's own play, up to date."""
        cached = self._kept.get(play) is not None
        session = await self._find(play, player)
        if cached:
            async with session.turn:
                await self._catch_up(session)
        return session

    async def reply(self, session: Session) -> Response:
        return self._weighed(session, await self.describe(session))

    def _weighed(self, session: Session, body: Json, status: int = 200) -> Response:
        reply = json_reply(body, status)
        if self._kept.get(session.id) is session:
            self._kept.put(session.id, session, len(reply.body) + _ACTION_WEIGHT * session.version)
        return reply

    async def describe(self, session: Session) -> dict[str, Json]:
        async with session.turn:
            if not session.loaded:
                await self._catch_up(session)
            return await self._describe(session)

    async def history(self, session: Session) -> list[str]:
        """The moves that stand, without any that is still on its way to disk."""
        async with session.turn:
            if not session.loaded:
                await self._catch_up(session)
            return session.play.history

    async def note_hint(self, session: Session, *, telling: bool) -> None:
        """Count a hint. A telling one costs the play its third star."""
        await self._database.write(plays.note_hint, session.id, telling=telling)
        async with session.turn:
            session.hinted |= telling
            session.view = session.win = None

    async def act(self, play: int, player: int, deed: Deed, version: int | None) -> Response:
        """Do something in a play. `version` is the one that the player had in front of them."""
        session = await self._find(play, player)
        if version is not None or (deed[0] == "move" and session.rules.knows_retries):
            return await self._in_turn(session, deed, version)
        if deed in session.under_way:
            raise HTTPException(409, "the same request is under way already")
        session.under_way.add(deed)
        try:
            return await self._in_turn(session, deed, None)
        finally:
            session.under_way.remove(deed)

    async def _in_turn(self, session: Session, deed: Deed, version: int | None) -> Response:
        async with session.turn:
            if version is None:
                doubtful = session.shared or session.is_retry(deed)
            else:
                doubtful = version != session.version
            fresh = doubtful or not session.loaded or session.row.contest_id is not None
            if fresh:
                await self._catch_up(session)
            while version in (None, session.version):
                if version is None and session.is_retry(deed):
                    return self._weighed(session, await self._describe(session))
                seen = session.version
                try:
                    if await self._try(session, deed):
                        return self._weighed(session, await self._describe(session))
                except IllegalMove:
                    if fresh:
                        raise
                await self._catch_up(session)
                raced = version is None and fresh and deed in session.log[seen:]
                if raced and not session.is_retry(deed):
                    return await self._conflict(session, "the same request has just been made")
                fresh = True
            assert version is not None
            if session.log[version : version + 1] == [deed]:  # a retry
                return self._weighed(session, await self._describe(session))
            return await self._conflict(session, f"this play is at version {session.version}")

    async def _conflict(self, session: Session, detail: str) -> Response:
        return self._weighed(
            session, {"detail": detail, "play": await self._describe(session)}, 409
        )

    async def _try(self, session: Session, deed: Deed) -> bool:
        """Check an action and store it. False if another process took its number."""
        if not session.in_time:
            raise HTTPException(403, "this contest is not running")
        stored = False
        try:
            await self._work(session, session.attempt, *deed)
        except IllegalMove:
            raise
        except BaseException:
            self._kept.drop(session.id)  # a thread may still be changing it
            raise
        try:
            action = Action(session.id, session.version, *deed, time.time())
            if session.win is not None and deed[0] in ("move", "use", "redo"):
                write = self._database.write
                session.stakes = await write(plays.append_win, session.player, action, session.win)
                stored = session.stakes is not None
                if session.row.source in ("crowd", "contest"):
                    self._on_win()
            else:
                stored = await self._journal.append(action)
            session.shared |= not stored
        finally:
            if not stored:
                session.forget()
        return stored

    async def _find(self, play: int, player: int) -> Session:
        session = self._kept.get(play)
        if session is None and (stored := await self._database.read(plays.load, play, player)):
            row, news = stored
            quick = rules_for(row.kind).is_quick(row.kind)
            made = Session(row) if quick else await self._on_thread(Session, row)
            await self._learn(made, news)
            if (session := self._kept.get(play)) is None:  # unless another request was quicker
                self._kept.put(play, session := made, _ACTION_WEIGHT * made.version)
        if session is None or session.player != player:
            raise HTTPException(404, "there is no such play")
        return session

    async def _catch_up(self, session: Session) -> None:
        news = await self._database.read(plays.news, session.id, session.version)
        await self._learn(session, news)

    async def _learn(self, session: Session, news: plays.News) -> None:
        state, deeds = news
        if state.hinted != session.hinted:
            session.hinted, session.view, session.win = state.hinted, None, None
        if session.row.contest_id is not None:
            session.hints_allowed = state.hints
            session.in_time = state.starts <= time.time() < state.ends
        session.shared |= session.loaded and bool(deeds)
        if not deeds:
            session.loaded = True
        elif len(deeds) > _SHORT_REPLAY:
            await self._on_thread(session.replay, deeds)
        else:
            await self._work(session, session.replay, deeds)

    async def _work(self, session: Session, function: Callable[..., None], *args: Any) -> None:
        if session.rules.is_quick(session.row.kind):
            function(*args)
        else:
            await self._on_thread(function, *args)

    async def _on_thread(self, function: Callable[..., R], *args: Any) -> R:
        return await asyncio.get_running_loop().run_in_executor(self._threads, function, *args)

    async def _describe(self, session: Session) -> dict[str, Json]:
        if session.view is None:
            await self._work(session, session.look)
        row = session.row
        return {
            "id": session.id,
            "version": session.version,
            "view": session.view,
            "source": row.source,
            "number": row.number,
            "contest": row.contest_id,
            "par": row.par,
            "lesson": row.lesson,
            "opening": row.solution[0] if session.teaches else None,
            "confirmed": row.confirmed,
            "hidden": sorted(session.hidden),
            "moves_made": len(session.play),
            "can_undo": len(session.play) > 0,
            "can_redo": session.can_redo,
            "hints": session.hints_allowed,
            "hinted": session.hinted,
            "result": session.win and await self._result(session, session.win),
        }

    async def _result(self, session: Session, win: plays.Win) -> dict[str, Json]:
        stakes = session.stakes or await self._database.read(plays.stakes, session.id)
        session.stakes, session.hinted, row = None, stakes.hinted, session.row
        return {
            "steps": win.steps,
            "length": win.length,
            "stars": win.earned(stakes.hinted),
            "best": win.steps if stakes.fewest_steps is None else stakes.fewest_steps,
            "record": stakes.best_length,
            "score": catabot.score(row.number, win.steps) if row.source == "campaign" else None,
        }
