"""Boards as levels, and help in playing them. All but the small things run in a worker."""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

from playproof import sweeper
from playproof.base.errors import LimitReached, PlayproofError
from playproof.base.stored import Field, Json
from playproof.server.sweeper.work.recipes import Recipe, check_size
from playproof.server.workers.remarks import remarks
from playproof.sweeper.board import Board
from playproof.sweeper.formats.text import format_text
from playproof.sweeper.game import State, Sweeper
from playproof.sweeper.generator.remarks import remarks_on
from playproof.sweeper.grid import MINE
from playproof.sweeper.review import Guess, guesses

SECONDS = 10.0

_CLUES_PER_LINE = 4
_GRADING_SECONDS = 2.0


def level_of(board: Board, title: str) -> dict[str, Json]:
    return {"name": title, "kind": "sweeper", "setup": Sweeper(board).setup() | {"title": title}}


def needs_first_click(board: Board) -> bool:
    """Whether it is a bare layout of mines, on which nothing shows."""
    plain = all(clue.rule.name in ("number", "total") for clue in board.clues)
    return board.grid.classic and plain and not board.given


def generated(recipe: Recipe) -> dict[str, Json]:
    # Anyone who could guess the seed could make the same board, and read its solution.
    seed = secrets.randbits(128)
    board = next(sweeper.generate(**recipe._asdict(), seed=seed, seconds=SECONDS))
    level = level_of(board, recipe.title())
    if notes := list(remarks_on(board, recipe.tier, recipe.hard_steps)):
        level["setup"]["notes"] = notes
    return level


def imported(text: str) -> dict[str, Json]:
    board = sweeper.parse(text, name="board")
    if not isinstance(board, Board):
        raise PlayproofError("this is a position, not a whole board; open it in the analyser")
    grid, warnings = board.grid, remarks(board.warnings)
    extra = [clue for clue in board.clues if clue.rule.name != "number"]
    check_size(grid, variant=not grid.classic or any(c.rule.name != "total" for c in extra))
    most = _CLUES_PER_LINE * (grid.width + grid.height)
    if sum(clue.on != "tile" for clue in extra) > most:
        raise PlayproofError(f"a {grid} board can have at most {most} clues beside it")
    if not board.given:  # a bare layout: start from an opening, if it has one
        zeros = (clue.at for clue in board.tile_clues.values() if clue.number == 0)
        if grid.classic and (first := next(zeros, None)) is not None:
            board = board.starting_at(grid.cell(first))
    tier = ""
    with suppress(LimitReached):
        tier = " or ".join(sweeper.grade(board, seconds=_GRADING_SECONDS).tiers) or "needs a guess"
    recipe = Recipe(grid.width, grid.height, grid.colours, board.solution.count(MINE), (), tier)
    level = level_of(board, recipe.title())
    if warnings:
        level["setup"]["warnings"] = warnings
    return level


@lru_cache(maxsize=16)
def _game(text: str) -> Sweeper:
    return Sweeper.from_setup(Field({"text": text}, "level"))


def share_code(text: str) -> str:
    return sweeper.dumps(_game(text).board, to="code").decode().strip()


@lru_cache(maxsize=16)
def _hint(text: str, state: State) -> sweeper.Hint | None:
    return sweeper.hint(_game(text), state, seconds=SECONDS)


def hint(text: str, state: State, stage: int, scored: bool) -> dict[str, Json] | None:
    game, found = _game(text), _hint(text, state)
    if found is None:
        return None
    step, deduction = found.explanation, None
    settled = [cell for cell, colours in step.left.items() if len(colours) == 1]
    if stage == 3 and settled and step.tier != "basic" and not scored:
        position = format_text(game.position(state))
        deduction = {"text": position, "cell": settled[0], "last_step": True}
    return found.to_json(game.grid, stage=stage) | {"deduction": deduction}


def loss(text: str, state: State, scored: bool) -> dict[str, Json]:
    """A scored game can go on by undo, so it is told only what follows from the visible clues."""
    found = sweeper.explain_loss(_game(text), state, seconds=SECONDS)
    assert found is not None
    whole = found.to_json()
    told = {key: whole[key] for key in ("cell", "said", "forced", "steps", "clues")}
    if scored:
        return told | {"solution": None, "wrong_marks": []}
    return told | {"solution": whole["solution"], "wrong_marks": whole["wrong_marks"]}


@lru_cache(maxsize=4)
def _guesses(text: str, moves: tuple[str, ...]) -> list[Guess]:
    return guesses(_game(text), moves, seconds=SECONDS)


def review(text: str, transcript: Sequence[str], back: int) -> dict[str, Json]:
    found = _guesses(text, tuple(transcript))
    guess = found[-1 - back].to_json(seconds=SECONDS) if back < len(found) else None
    moves = sum(line not in ("undo", "redo", "restart") for line in transcript)
    return {"moves": moves, "unforced": len(found), "guess": guess}
