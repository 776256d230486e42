"""`playproof catabot play`."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import click

from playproof.base.errors import PlayproofError
from playproof.base.excerpts import printable
from playproof.base.words import counted
from playproof.base.writing import check_writable
from playproof.cli.catabot.inputs import Reading, game_in, game_option, reading_options
from playproof.cli.catabot.outputs import Outputs, proof_options
from playproof.cli.common import note, save_option

if TYPE_CHECKING:
    from playproof.catabot.protocols import AnyGame
    from playproof.catabot.records import Level
    from playproof.catabot.terminal import RuleBook
    from playproof.play.history import Play


@click.command()
@click.argument("file", required=False)
@game_option
@click.option("--manual", is_flag=True, help="First order: make every drop and pipe yourself.")
@save_option
@click.option("--resume", metavar="FILE", help="Go on with a saved play, and keep saving there.")
@click.option("--rules", metavar="FILE", help="Keep your derived rules in this file.")
@reading_options
@proof_options
def play(
    file: str | None,
    game: str,
    manual: bool,
    save: str | None,
    resume: str | None,
    rules: str | None,
    **values: Any,
) -> None:
    """Play in the terminal: the campaign, a problem, or the folder of a split.

    \b
    Example:
      playproof catabot play --save game.json
      playproof catabot play --resume game.json
      playproof catabot play --game deduction --level 3
      playproof catabot play problem.p --manual
    """
    from playproof.catabot.games import campaign
    from playproof.catabot.terminal import RuleBook

    reading = Reading.among(values)
    session = _Session(RuleBook(rules), Outputs.among(values), save or resume, not manual)
    check_writable(save, rules, *session.outputs, inputs=[file])
    if resume and file:
        raise PlayproofError("a saved play carries its problem, so give FILE or --resume")
    if resume:
        session.resume(resume)
    elif file is None:
        wants_deduction = reading.deduction or reading.intuitionistic
        levels = campaign("deduction" if wants_deduction else game)
        session.campaign(levels, _place(levels, reading.level))
    elif os.path.isdir(file):
        session.folder(file, reading.level)
    else:
        found = reading.open(file)
        if getattr(found, "lemmas", ()):
            note(f"{file} has lemmas; `playproof catabot split` makes a level of each")
        session.alone(session.begin(found))


def _place(levels: list[Level], name: str | None) -> int:
    """The index of a level that is given by its name, or by its number from 1."""
    places = {key: n for n, level in enumerate(levels) for key in (level.name, str(n + 1))}
    if name is not None and name not in places:
        raise PlayproofError(f"there is no level `{name}`; they are numbered 1 to {len(levels)}")
    return places[name or "1"]


def _say(text: str) -> None:
    print(printable(text), flush=True)


class _Session(NamedTuple):
    book: RuleBook
    outputs: Outputs
    save: str | None
    assisted: bool

    def begin(self, found: Any) -> Play[Any]:
        from playproof.play.history import Play

        return Play(game_in(found, assisted=self.assisted))

    def run(self, play: Play[Any], level: Level | None = None) -> bool:
        """Whether the player won."""
        from playproof.catabot.terminal import PlayScreen
        from playproof.play.terminal import Terminal

        game = cast("AnyGame", play.game)
        self.outputs.check(game.kind)
        as_recorded = level is not None and level.setup == game.setup()
        screen = PlayScreen(play, self.book, level.solution if level and as_recorded else ())
        if won := Terminal(screen, save=self.save).run():
            self.outputs.write(game.proof(play.state))
        return won

    def alone(self, play: Play[Any]) -> None:
        _say("Type `help` for the moves.")
        if self.run(play):
            proof = cast("AnyGame", play.game).proof(play.state)
            _say(
                "\n" + self.outputs.shown(proof, f"Your proof has {counted(proof.length, 'step')}.")
            )

    def resume(self, path: str) -> None:
        from functools import partial

        from playproof.catabot.games import build_game, kind_named
        from playproof.play.history import Play, SavedPlay

        saved = SavedPlay.read(path)
        play = Play.resume(saved, saved.kind, partial(build_game, saved.kind))
        levels, setup = kind_named(saved.kind).campaign(), play.game.setup()
        for index, level in enumerate(levels):
            for session in (self, self._replace(assisted=False)):
                if session.begin(level).game.setup() == setup:
                    return session.campaign(levels, index, play)
        return self.alone(play)

    def campaign(self, levels: list[Level], first: int, play: Play[Any] | None = None) -> None:
        from playproof.catabot.replaying import score, stars

        _say("Type `help` for the moves, `hint` for a nudge, and `quit` to stop.")
        for number, level in enumerate(levels[first:], first + 1):
            _say(f"\nLevel {number} of {len(levels)}, par {level.par}. {level.lesson}".rstrip())
            if play is None:
                play = self.begin(level)
            if not self.run(play, level):
                return
            made = cast("AnyGame", play.game).steps(play.state)
            _say(f"{'*' * stars(made, level.par or made)} Score: {score(number, made):.2f}")
            play = None
        _say("\nThat was the last level.")

    def folder(self, folder: str, name: str | None) -> None:
        """Play a split's open levels. Each win is written into the folder, for `join`."""
        from playproof.catabot.folders import plays_in, read_split
        from playproof.catabot.open_problems import METHOD

        whole = read_split(folder)
        solved = set(plays_in(folder, whole))
        chosen = whole.levels[_place(list(whole.levels), name) :][:1] if name else None
        skipped: set[str] = set()
        while waiting := chosen or whole.playable(solved | skipped):
            level, chosen = waiting[0], None
            doubt = "" if level.confirmed else " It may be unwinnable; `quit` skips it."
            par = "" if level.par is None else f", par {level.par}"
            _say(f"\n{level.name}{par}; {len(solved)} of {len(whole.levels)} are won.{doubt}")
            play = self.begin(level)
            if self.run(play, level):
                play.save(os.path.join(folder, f"{level.name}.play.json"))
                solved.add(level.name)
                continue
            if whole.method == METHOD and len(play):  # its catabots may help all the same
                play.save(os.path.join(folder, f"{level.name}.unfinished.json"))
            if level.confirmed:
                return
            skipped.add(level.name)
        if whole.method == METHOD:
            _say(f"\nNo level is left. Give `--with {folder}` to `solve` or `split`.")
        else:
            _say(f"\nNo level is left. `playproof catabot join {folder}` assembles the proof.")
