"""How the commands name a problem or a level."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from playproof.base.errors import Diagnostic, PlayproofError
from playproof.base.stored import Json, parse_json
from playproof.base.words import counted
from playproof.cli.common import note

if TYPE_CHECKING:
    from playproof.catabot.protocols import AnyGame, AnyProblem
    from playproof.catabot.records import Level

Callback = Callable[..., None]

_WARNINGS_SHOWN = 20
_FORMULAS_SHOWN = 30
_KEYBOARD_SIGNS = str.maketrans(
    {"¬": "~", "∧": "&", "∨": "|", "→": "->", "↔": "<->", "≠": "!=", "≤": "<=", "⊢": "|-"}
    | {"∀": "forall ", "∃": "exists ", "⊤": "true", "⊥": "false"}
)


def options(*decorators: Callable[[Callback], Callback]) -> Callable[[Callback], Callback]:
    """Several options as one."""

    def decorate(command: Callback) -> Callback:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


reading_options = options(
    click.option(
        "--level",
        "--exercise",
        "level",
        metavar="NAME",
        help="One level or exercise, where there are several.",
    ),
    click.option(
        "--format",
        type=click.Choice(["dimacs", "tptp", "infix", "prover9", "json"]),
        help="The problem's format. [default: detected]",
    ),
    click.option("--deduction", is_flag=True, help="Use natural deduction, not resolution."),
    click.option("--intuitionistic", is_flag=True, help="The same, without the classical rule."),
)
game_option = click.option(
    "--game",
    type=click.Choice(["propositional", "first-order", "deduction"]),
    default="propositional",
    show_default=True,
    help="Which campaign.",
)
seconds_option = click.option(
    "--seconds", type=click.FloatRange(min=0, min_open=True), help="Time limit. [default: 60]"
)


def note_warnings(warnings: Iterable[Diagnostic]) -> None:
    distinct = list(dict.fromkeys(warnings))
    for warning in distinct[:_WARNINGS_SHOWN]:
        note(warning.render())
    if len(distinct) > _WARNINGS_SHOWN:
        note(f"... and {counted(len(distinct) - _WARNINGS_SHOWN, 'more warning')}")


def warnings_to_json(warnings: Iterable[Diagnostic]) -> Json:
    keys = ("file", "line", "column", "message", "hint")
    return [{key: getattr(warning, key) for key in keys} for warning in warnings]


class Chosen(NamedTuple):
    """A problem of a file, with what the reader has to say about it."""

    name: str
    problem: AnyProblem | Level
    read_as: str = ""
    warnings: tuple[Diagnostic, ...] = ()

    def reading(self) -> str:
        """For people: how the formulas were read. The middle of a long list is left out."""
        shows_signs = "∀".encode(sys.stdout.encoding or "utf-8", "ignore")
        lines = self.read_as.translate({} if shows_signs else _KEYBOARD_SIGNS).split("\n")
        if len(lines) > _FORMULAS_SHOWN:
            hidden = counted(len(lines) - _FORMULAS_SHOWN, "more premise")
            lines = [*lines[: _FORMULAS_SHOWN - 1], f"... and {hidden}", lines[-1]]
        return f"Read as: {lines[0]}" if len(lines) == 1 else "\n  ".join(["Read as:", *lines])


class Reading(NamedTuple):
    """The values of `reading_options`."""

    level: str | None
    format: str | None
    deduction: bool
    intuitionistic: bool

    @classmethod
    def among(cls, values: dict[str, Any]) -> Reading:
        return cls(*(values[name] for name in cls._fields))

    def open(self, file: str) -> AnyProblem | Level:
        """A problem, or a level in a file of `split`'s. Says how formulas were read."""
        (chosen,) = self.choose(file, whole_sheet=False)
        if chosen.read_as:
            note(chosen.reading())
        return chosen.problem

    def choose(self, file: str, *, whole_sheet: bool) -> list[Chosen]:
        """What `--level` names, or else the file's only problem or, if wanted, all its exercises.

        The reader's warnings about them are shown.
        """
        from playproof.base.source import Source
        from playproof.catabot.problems import as_sequent
        from playproof.catabot.records import LEVELS_FORMAT, load_levels
        from playproof.logic.display import how_read
        from playproof.logic.inputs import parse_source, pick_level

        source = Source.read(file)
        if source.text.lstrip().startswith("{") and f'"{LEVELS_FORMAT}"' in source.text:
            levels = {level.name: level for level in load_levels(parse_json(source.text, file))}
            level = pick_level(levels, self.level, file)
            return [Chosen(level.name, level)]
        problems = parse_source(source, self.format, file)
        is_sheet = len(problems) > 1 and all(map(how_read, problems.values()))
        if not (whole_sheet and is_sheet and self.level is None):
            problems = {self.level or file: pick_level(problems, self.level, file)}
        note_warnings(each for problem in problems.values() for each in problem.warnings)
        chosen = []
        for name, problem in problems.items():
            played: AnyProblem = problem
            if self.deduction or self.intuitionistic:
                played = as_sequent(problem, classical=not self.intuitionistic)
            chosen.append(Chosen(name, played, how_read(problem), problem.warnings))
        return chosen

    def problem(self, file: str) -> AnyProblem:
        from playproof.catabot.records import Level

        if isinstance(found := self.open(file), Level):
            raise PlayproofError(f"{file} holds a level, which is small enough already")
        return found


def game_in(found: AnyProblem | Level, *, assisted: bool = True) -> AnyGame:
    from playproof.catabot.games import build_game, game_of, kind_named
    from playproof.catabot.records import Level

    if not isinstance(found, Level):
        return game_of(found, assisted=assisted)
    game = build_game(found.game, found.setup)
    return game if assisted else kind_named(found.game).by_hand(game)
