"""How the commands name a problem or a level."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from playproof.base.errors import PlayproofError
from playproof.cli.common import note

if TYPE_CHECKING:
    from playproof.catabot.protocols import AnyGame, AnyProblem
    from playproof.catabot.records import Level

Callback = Callable[..., None]

_WARNINGS_SHOWN = 5


def options(*decorators: Callable[[Callback], Callback]) -> Callable[[Callback], Callback]:
    """Several options as one."""

    def decorate(command: Callback) -> Callback:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


reading_options = options(
    click.option("--level", metavar="NAME", help="One level, where there are several."),
    click.option(
        "--format",
        type=click.Choice(["dimacs", "tptp", "infix", "json"]),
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
        """A problem, or a level in a file of `split`'s."""
        from playproof.base.source import Source
        from playproof.base.stored import parse_json
        from playproof.catabot.problems import as_sequent
        from playproof.catabot.records import LEVELS_FORMAT, load_levels
        from playproof.logic.inputs import parse_source
        from playproof.logic.reading import pick_level

        source = Source.read(file)
        if source.text.lstrip().startswith("{") and f'"{LEVELS_FORMAT}"' in source.text:
            levels = load_levels(parse_json(source.text, file))
            return pick_level({level.name: level for level in levels}, self.level, file)
        problem = pick_level(parse_source(source, self.format, file), self.level, file)
        for warning in getattr(problem, "warnings", ())[:_WARNINGS_SHOWN]:
            note(warning.render())
        if self.deduction or self.intuitionistic:
            return as_sequent(problem, classical=not self.intuitionistic)
        return problem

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
