"""A split on disk: a file for each level, the plays beside them, and the owner's split.json."""

import json
from collections.abc import Iterable
from pathlib import Path

from playproof.base.errors import PlayproofError
from playproof.base.files import StrPath
from playproof.base.stored import read_json
from playproof.base.writing import write_file
from playproof.catabot.followed import Followed
from playproof.catabot.games import build_game, kind_named
from playproof.catabot.plays import follow_file
from playproof.catabot.records import Level, Split

SPLIT_FILE = "split.json"

_PLAY_SUFFIXES = (".lrat", ".tstp", ".drup", ".drat", ".play.json", ".proof.json")


def write_levels(folder: StrPath, levels: Iterable[Level], whole: Split | None = None) -> None:
    """Refuses a folder that holds other levels, since their plays would be taken for these."""
    path = Path(folder)
    texts = dict(kind_named(level.game).level_file(level) for level in levels)
    if whole is not None:
        texts[SPLIT_FILE] = json.dumps(whole.to_json()) + "\n"  # last, as the sign of a whole split
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise PlayproofError(f"cannot make the folder {path}: {error.strerror}") from None
    for file in sorted(path.iterdir()):
        ours = file.name in texts or file.name == SPLIT_FILE or file.suffix == ".cnf"
        if ours and file.read_bytes() != texts.get(file.name, "").encode():
            raise PlayproofError(f"{file} belongs to other levels; choose an empty folder")
    for name, text in texts.items():
        write_file(path / name, text)


def read_split(folder: StrPath) -> Split:
    file = Path(folder) / SPLIT_FILE
    if not file.is_file():
        raise PlayproofError(f"{folder} has no {SPLIT_FILE}; `playproof catabot split` writes it")
    return Split.from_json(read_json(file))


def plays_in(folder: StrPath, whole: Split) -> dict[str, Followed]:
    """The plays that are there, each checked.

    Of several for one level, the one that needs least of the machine counts, then the shortest.
    """
    plays = {}
    for level in whole.levels:
        files = [Path(folder) / f"{level.name}{suffix}" for suffix in _PLAY_SUFFIXES]
        if files := [file for file in files if file.exists()]:
            game = build_game(level.game, level.setup)
            plays[level.name] = min(
                (follow_file(game, file) for file in files),
                key=lambda play: (play.machine_steps, len(play.moves)),
            )
    return plays
