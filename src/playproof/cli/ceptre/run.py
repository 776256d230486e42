"""`playproof run`."""

import sys
from collections import Counter
from typing import NoReturn, TextIO

import click

from playproof.base.errors import IllegalMove
from playproof.base.words import counted
from playproof.ceptre.engine.compiler import Engine
from playproof.ceptre.engine.machine import Machine
from playproof.ceptre.kernel.position import Position
from playproof.ceptre.kernel.program import Action, Narration, all_conclusions
from playproof.ceptre.kernel.readings import parse_reading, reading_move
from playproof.ceptre.screen import CeptreScreen, show_state
from playproof.ceptre.session import Session
from playproof.cli.ceptre.options import never_option, open_world, steps_option, trace_option
from playproof.cli.common import (
    DONE,
    REFUTED,
    finish,
    json_option,
    note,
    proof_option,
    save_option,
    seed_option,
)
from playproof.play.chance import Chance
from playproof.play.terminal import Terminal

_ENDINGS = {
    "quiescent": "No move is left",
    "limit": "The step limit is reached",
    "quit": "You left",
}
_PATIENCE = 100  # times that one state may ask a sensor after the input has ended


@click.command()
@click.argument("file", required=False)
@seed_option
@steps_option
@click.option("--auto", is_flag=True, help="Play the interactive stages at random too.")
@click.option("--player", multiple=True, metavar="STAGE", help="Hand a stage to the player.")
@click.option("--chance", multiple=True, metavar="STAGE", help="Hand a stage to chance.")
@click.option("--story", "view", flag_value="story", help="Show the narration, and not the steps.")
@click.option("--quiet", "view", flag_value="quiet", help="Show no steps.")
@never_option
@trace_option
@save_option
@click.option("--resume", metavar="SAVED", help="Go on with a saved play, and keep saving to it.")
@proof_option
@json_option
def run(
    file: str | None,
    seed: int | None,
    steps: int | None,
    auto: bool,
    player: tuple[str, ...],
    chance: tuple[str, ...],
    view: str | None,
    never: tuple[str, ...],
    trace: int,
    save: str | None,
    resume: str | None,
    proof: str | None,
    as_json: bool,
) -> None:
    """Play a program. You choose in its interactive stages, and chance does in the others.

    \b
    Examples:
      playproof run skirmish
      playproof run tragedy --story --seed 7
    """
    output = sys.stderr if as_json else sys.stdout
    if resume is not None:
        if player or chance or never or trace != 1:
            raise click.UsageError("a saved play keeps its own stages, invariants and trace")
        session = Session.resume(resume, seed=seed, limit=steps)
        if file and open_world(file, 1).setup()["source"] != session.world.setup()["source"]:
            note(f"note: {file} has changed; the play goes on with the rules that were saved")
    elif file is None:
        raise click.UsageError("name a program, or a saved play with --resume")
    else:
        world = open_world(file, trace, never).handing(to_player=player, to_chance=chance)
        session = Session(world, seed=seed, limit=steps)
    view = view or ("quiet" if as_json else "steps")
    if view == "quiet" and not (save or resume or proof) and _is_silent(session, auto):
        machine = Machine(
            Engine(world.setting, invariants=world.setting.invariants), Chance(session.seed, 0)
        )
        ended: str = machine.play(session.limit)
        _report(session.seed, machine.steps, machine.position(), ended, [], view, as_json)
    for sensor in session.world.setting.clauses.sensors:
        session.bind(sensor, _Keyboard(session, sensor, output).read)
    screen = CeptreScreen(session, auto=auto, view=view, causes=_causes)
    try:
        ended = (
            Terminal(screen, save=save or resume, output=output).run() and session.ended
        ) or "quit"
    except _InputEnded:
        ended = "quit"
    if proof is not None:
        session.certificate().write(proof)
    position = session.play.state.position()
    _report(session.seed, session.steps, position, ended, screen.narration, view, as_json)


def _is_silent(session: Session, auto: bool) -> bool:
    """Whether nothing happens during the play that a user must see or answer."""
    setting = session.world.setting
    made = (part for rule in setting.program.rules for part in all_conclusions(rule))
    tells = any(isinstance(part, Narration | Action) for part in made)
    return not (tells or setting.clauses.sensors or (setting.interactive and not auto))


def _causes(session: Session, fact: str) -> str:
    from playproof.ceptre.analysis.causes import Causes

    return Causes(session.certificate()).explain(fact)


def _report(
    seed: int, steps: int, end: Position, ended: str, narration: list[str], view: str, as_json: bool
) -> NoReturn:
    signature = end.setting.program.signature
    state = signature.show_facts(end.facts)
    result = {"seed": seed, "steps": steps, "stage": end.stage, "state": state, "ended": ended}
    headline = _ENDINGS.get(ended, "")
    if ended == "violated" and (broken := end.broken()):
        result["violated"] = broken.name
        headline = f"The invariant `{broken.name}` is violated"
        if (match := end.witness(broken.pattern)) and match.uses:
            headline += " by " + ", ".join(signature.show_fact(use.fact) for use in match.uses)
    if narration:
        result["narration"] = narration
    text = f"\n{headline}: {counted(steps, 'step')}, stage {end.stage}, seed {seed}."
    if view != "story" and not as_json:
        text += "\n" + show_state(state)
    finish(as_json, result, text, REFUTED if ended == "violated" else DONE)


class _InputEnded(Exception):
    """The rules keep asking a sensor that will never answer."""


class _Keyboard:
    """A sensor that reads one line. An empty line, or the end of input, senses nothing."""

    def __init__(self, session: Session, sensor: str, output: TextIO) -> None:
        self._session, self._sensor, self._output = session, sensor, output
        self._unanswered: Counter[int] = Counter()

    def read(self) -> str | None:
        signature = self._session.world.setting.program.signature
        nullary = not signature.predicates[self._sensor].arguments
        while True:
            if not self._unanswered:
                print(f"{self._sensor}? ", end="(y/n) " * nullary, file=self._output, flush=True)
            if self._unanswered or not (line := sys.stdin.readline()):
                self._give_up()
                return None
            if nullary or not line.strip():
                return "" if line.strip().lower().startswith("y") else None
            try:
                parse_reading(signature, reading_move(self._sensor, [line.strip()]))
            except IllegalMove as error:
                print(error, file=self._output)
            else:
                return line.strip()

    def _give_up(self) -> None:
        state = hash((self._session.stage, *self._session.state))
        self._unanswered[state] += 1
        if self._unanswered[state] > _PATIENCE:
            raise _InputEnded
