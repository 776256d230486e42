"""The board of the day, and the recipes from which the owner has it made."""

import time
from typing import Annotated

from fastapi import APIRouter, Path, Response
from pydantic import Field

from playproof.base.errors import LimitReached
from playproof.base.stored import Json
from playproof.server.access import Owner, Player, Site
from playproof.server.http.replies import Reply, json_reply
from playproof.server.plays.levels import today
from playproof.server.sweeper.replies import SweeperPlay
from playproof.server.sweeper.starting import NEW_BOARDS, WORKER_SECONDS, NewBoard
from playproof.server.sweeper.work import boards
from playproof.server.sweeper.work.recipes import WEEK, Recipe, weekday_of
from playproof.store import levels, scores
from playproof.store import sweeper as store
from playproof.store.plays import Place

router = APIRouter(prefix="/api/sweeper", tags=["sweeper"])

Weekday = Annotated[int, Path(ge=0, lt=len(WEEK), description="From 0 for Monday.")]


class DailyBoard(Reply):
    date: str
    title: str
    board: str = Field(description="The name of its leaderboard.")
    started: bool
    streak: int


class DailyRecipe(Reply):
    title: str
    custom: bool = Field(description="Whether the owner has set it.")
    width: int
    height: int
    colours: int | None
    mines: int | None
    rules: list[str]
    tier: str
    hard_steps: int | None
    difficulty: int | None


class DailyRecipes(Reply):
    week: list[DailyRecipe] = Field(description="From Monday.")


async def _week(site: Site) -> list[Recipe]:
    custom = await site.database.read(store.recipes)
    return [
        Recipe.from_json(custom[weekday]) if weekday in custom else usual
        for weekday, usual in enumerate(WEEK)
    ]


@router.get("/daily")
async def daily_board(site: Site, player: Player) -> DailyBoard:
    """What today's board is like, without showing it."""
    day = today()
    key = store.DAILY + day
    made = await site.database.read(levels.with_key, key)
    return DailyBoard(
        date=day,
        title=made.name if made else (await _week(site))[weekday_of(day)].title(),
        board=key,
        started=await site.database.read(store.has_started, player, key),
        streak=await site.database.read(scores.streak, player, store.DAILY, day),
    )


@router.post("/daily", response_model=SweeperPlay, dependencies=[NEW_BOARDS])
async def play_daily_board(site: Site, player: Player) -> Response:
    """The player's one play of today's board, and the `seconds` since it began."""
    day = today()
    key, weekday = store.DAILY + day, weekday_of(day)

    async def generate(recipe: Recipe) -> dict[str, Json]:
        return await site.pool.run(boards.generated, recipe, party=key, seconds=WORKER_SECONDS)

    async def make() -> dict[str, Json]:
        try:
            return await generate((await _week(site))[weekday])
        except LimitReached:  # a recipe that worked once may still fail, and the day needs a board
            return await generate(WEEK[weekday])

    place = Place(await site.levels.keep(key, make), "daily", board=key)
    session = await site.levels.start(player, place, once=True)
    play = await site.plays.describe(session)
    return json_reply(play | {"seconds": time.time() - session.row.started})


@router.get("/recipes")
async def daily_recipes(site: Site, _: Owner) -> DailyRecipes:
    """The kind of board that each day of the week gets."""
    week = [
        DailyRecipe(title=recipe.title(), custom=recipe is not usual, **recipe._asdict())
        for recipe, usual in zip(await _week(site), WEEK, strict=True)
    ]
    return DailyRecipes(week=week)


@router.post("/recipes/{weekday}")
async def set_daily_recipe(
    site: Site, owner: Owner, weekday: Weekday, body: NewBoard
) -> DailyRecipes:
    """Set a day's recipe, if a trial board can be made from it. A board in play is not changed."""
    recipe = body.recipe()
    await site.pool.run(boards.generated, recipe, party="owner", seconds=WORKER_SECONDS)
    await site.database.write(store.set_recipe, weekday, recipe.to_json())
    return await daily_recipes(site, owner)


@router.delete("/recipes/{weekday}")
async def reset_daily_recipe(site: Site, owner: Owner, weekday: Weekday) -> DailyRecipes:
    """Go back to the built-in recipe for a day."""
    await site.database.write(store.forget_recipe, weekday)
    return await daily_recipes(site, owner)
