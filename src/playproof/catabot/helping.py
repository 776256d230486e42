"""Open problems of any game, and the plays in files that help the machine with one."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from playproof.base.errors import IllegalMove, PlayproofError
from playproof.base.files import StrPath
from playproof.base.stored import Json, check_format
from playproof.catabot.folders import SPLIT_FILE, read_split
from playproof.catabot.games import build_game, kind_named, kind_of
from playproof.catabot.open_problems import FORMAT, METHOD, VERSION, OpenProblem
from playproof.catabot.plays import open_play, read_play
from playproof.catabot.protocols import AnyGame, AnyProblem
from playproof.catabot.records import Level, as_field


def open_problem(problem: AnyProblem, *, seed: int = 0) -> OpenProblem[Any]:
    """Start work on a problem that may be too hard for the machine. `advance` gives it levels.

    The problem's own lemmas count as proposals. `seed` fixes which levels are drawn.
    """
    return kind_of(problem).open(problem, seed)


def load_open_problem(data: Json) -> OpenProblem[Any]:
    """The open problem whose `to_json()` this is. Every step in it is checked again."""
    field = as_field(data, "open problem")
    check_format(field, FORMAT, VERSION)
    kind = kind_named(field["game"].text())
    work = kind.reopen(kind.build(field["setup"]), field["seed"].integer())
    work.restore(field)
    return work


def helped_by(problem: AnyProblem, paths: Sequence[StrPath], seed: int) -> OpenProblem[Any]:
    """The problem with the clauses of these plays in its pool. Each play is credited to its file.

    A path is a play of the problem, the folder of its open split, or a play in that folder.
    """
    work, folder = open_problem(problem, seed=seed), None
    for path in map(Path, paths):
        home = path if path.is_dir() else path.parent
        if path.is_dir() or ((home / SPLIT_FILE).is_file() and _level_played(path) is not None):
            if folder is None:
                work, folder = _work_in(home, work), home.resolve()
            elif folder != home.resolve():
                raise PlayproofError(f"{path} is of a second split; give the newest one alone")
    for path in map(Path, paths):
        for file in _plays_in(path) if path.is_dir() else [path]:
            try:
                _add(work, file, in_split=file.parent.resolve() == folder)
            except IllegalMove as error:
                raise PlayproofError(f"{file}: {error}") from None
    return work


def _work_in(folder: Path, fresh: OpenProblem[Any]) -> OpenProblem[Any]:
    whole = read_split(folder)
    if whole.method != METHOD:
        raise PlayproofError(f"the machine has a proof for {folder} already; `join` its plays")
    work = load_open_problem(whole.recipe)
    if not kind_named(whole.game).is_same(work.game, fresh.game):
        raise PlayproofError(f"{folder} is a split of another problem")
    return work


def _plays_in(folder: Path) -> Iterator[Path]:
    """The files that are named after a level, but for the level's own."""
    for level in read_split(folder).levels:
        own, _ = kind_named(level.game).level_file(level)
        yield from (file for file in sorted(folder.glob(f"{level.name}.*")) if file.name != own)


def _level_played(file: Path) -> Level | None:
    """The level of the split beside it that a file is named after, or is a saved play of."""
    levels = read_split(file.parent).levels
    for level in levels:
        if file.name.startswith(f"{level.name}."):
            return level
    if file.suffix != ".json":
        return None
    game, _ = open_play(file)
    kind = kind_named(game.kind)
    return next((each for each in levels if kind.is_same(game, _game(each))), None)


def _game(level: Level) -> AnyGame:
    return build_game(level.game, level.setup)


def _add(work: OpenProblem[Any], file: Path, *, in_split: bool) -> None:
    level = _level_played(file) if in_split else None
    game = work.game if level is None else _game(level)
    if file.suffix in (".lrat", ".drup", ".drat", ".tstp"):
        moves = read_play(game, file)
    else:
        played, moves = open_play(file)
        if level is not None and not kind_named(game.kind).is_same(game, played):
            raise PlayproofError(f"{file} is not a play of {level.name}")
        game = played
    if level is not None:
        work.add_play(level.name, moves, str(file), draw=False)
        return
    try:
        work.add_whole_play(game, moves, str(file))
    except PlayproofError as error:
        raise PlayproofError(f"{file}: {error}") from None
