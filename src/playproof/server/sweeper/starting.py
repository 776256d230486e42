"""Starting a sweeper play with no score: a new board, a given one, or a lesson."""

import hashlib
from collections.abc import Mapping
from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import Field, StringConstraints

from playproof.base.stored import Json
from playproof.server.access import Player, Site, found, rate
from playproof.server.http import limits
from playproof.server.http.bodies import Body, Count, Text
from playproof.server.http.replies import Reply
from playproof.server.sweeper.replies import SweeperPlay
from playproof.server.sweeper.work import boards
from playproof.server.sweeper.work.recipes import MAX_SIDE, MAX_VARIANT_SIDE, Recipe
from playproof.store import levels
from playproof.store.plays import Place
from playproof.sweeper import lessons
from playproof.sweeper.rules import extra_rules

router = APIRouter(prefix="/api/sweeper", tags=["sweeper"])

WORKER_SECONDS = 2.5 * boards.SECONDS
NEW_BOARDS = rate("new boards", 10, 500)

Word = Annotated[Text, StringConstraints(max_length=30)]


class NewBoard(Body):
    width: Count
    height: Count
    colours: Count | None = Field(default=None, description="Give this or `mines`.")
    mines: Count | None = None
    rules: list[Word] = Field(default=[], max_length=20)
    tier: Word = "basic"
    hard_steps: Count | None = Field(default=None, description="The fewest steps above `basic`.")
    difficulty: Count | None = Field(default=None, description="A score to meet within 15%.")

    def recipe(self) -> Recipe:
        """Raises PlayproofError for a board that is too large, or is known not to exist."""
        recipe = Recipe(**self.model_dump())._replace(rules=tuple(self.rules))
        recipe.check()
        return recipe


class BoardText(Body):
    text: Text = Field(description="A share code, or a whole board in any text format.")


class Lesson(Reply):
    name: str
    title: str
    rule: str
    tasks: list[str]


class SizeLimits(Reply):
    side: int
    variant_side: int = Field(description="For a board with colours or extra rules.")


class SweeperCatalogue(Reply):
    rules: list[str]
    lessons: list[Lesson] = Field(description="One for each rule.")
    tier_lessons: list[Lesson]
    limits: SizeLimits


def _listed(table: Mapping[str, lessons.Lesson]) -> list[Lesson]:
    return [
        Lesson(name=name, title=title, rule=rule, tasks=[each.task for each in exercises])
        for name, (title, rule, exercises) in table.items()
    ]


@router.get("")
async def sweeper_catalogue() -> SweeperCatalogue:
    """The extra rules, the lessons, and the limits on a board's size."""
    return SweeperCatalogue(
        rules=list(extra_rules()),
        lessons=_listed(lessons.LESSONS),
        tier_lessons=_listed(lessons.TIER_LESSONS),
        limits=SizeLimits(side=MAX_SIDE, variant_side=MAX_VARIANT_SIDE),
    )


async def _start(site: Site, player: int, level: int | dict[str, Json], source: str) -> Response:
    return await site.plays.reply(await site.levels.start(player, Place(level, source, board="")))


@router.post("/boards", response_model=SweeperPlay, dependencies=[NEW_BOARDS])
async def play_new_board(site: Site, player: Player, body: NewBoard) -> Response:
    """A board that needs exactly the tier, and no guess."""
    level = await site.pool.run(
        boards.generated, body.recipe(), party=player, seconds=WORKER_SECONDS
    )
    return await _start(site, player, level, "free")


@router.post("/imports", response_model=SweeperPlay, dependencies=[NEW_BOARDS])
async def play_given_board(site: Site, player: Player, body: BoardText) -> Response:
    """A board from its share code or its text."""
    level = await site.pool.run_once(
        boards.imported, body.text, party=player, seconds=WORKER_SECONDS
    )
    return await _start(site, player, level, "free")


@router.post(
    "/lessons/{name}/{number}", response_model=SweeperPlay, dependencies=[rate(*limits.NEW_PLAYS)]
)
async def play_lesson(site: Site, player: Player, name: str, number: int) -> Response:
    """An exercise of a lesson, counted from 1."""
    lesson = found((lessons.LESSONS | lessons.TIER_LESSONS).get(name), "lesson")
    exercise = found(dict(enumerate(lesson.exercises, 1)).get(number), "exercise")
    level = boards.level_of(exercise.board(), f"{lesson.title} {number}")
    # An exercise that a later version changes gets a new key, so old plays still replay.
    digest = hashlib.sha256(level["setup"]["text"].encode()).hexdigest()[:16]
    stored = await site.database.write(levels.keep, f"sweeper-lesson:{name}:{digest}", level)
    return await _start(site, player, stored, "lesson")
