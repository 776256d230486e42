"""`playproof run`."""

import os
import sys
from collections.abc import Sequence
from typing import NamedTuple, NoReturn, TextIO

import click

from playproof.base.excerpts import printable
from playproof.base.stored import Json
from playproof.base.words import counted
from playproof.base.writing import check_writable
from playproof.ceptre.engine.choosing import python_engine
from playproof.ceptre.engine.interface import Task
from playproof.ceptre.kernel.parts import all_conclusions
from playproof.ceptre.kernel.players import payoffs
from playproof.ceptre.kernel.position import Position
from playproof.ceptre.kernel.program import Action, Narration
from playproof.ceptre.screen import CeptreScreen, Seating, show_view
from playproof.ceptre.session import Session
from playproof.ceptre.world import World
from playproof.cli.ceptre.keyboard import HotSeat, InputEnded, Keyboard
from playproof.cli.ceptre.limits import strategy_option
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


class _Ending(NamedTuple):
    """How a play ended. The report shows only what all the `viewers` may see."""

    steps: int
    position: Position
    reason: str
    narration: Sequence[str] = ()
    viewers: Sequence[str] = ()


@click.command()
@click.argument("file", required=False)
@seed_option
@steps_option
@click.option("--auto", is_flag=True, help="Make the players' moves at random too.")
@strategy_option
@click.option("--reveal", is_flag=True, help="Show the secrets too, as the game's designer.")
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
    strategies: tuple[tuple[str, str], ...],
    reveal: bool,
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
    """Play a program. You make the players' moves, and chance makes the others.

    \b
    Examples:
      playproof run skirmish
      playproof run pawns --strategy black best
      playproof run tragedy --story --seed 7
    """
    output = sys.stderr if as_json else sys.stdout
    check_writable(save or resume, proof, inputs=[file])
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
    if (
        view == "quiet"
        and not (save or resume or proof or strategies)
        and _is_silent(session, auto)
    ):
        setting = session.world.setting
        machine = python_engine(Task(setting, setting.invariants)).machine(Chance(session.seed, 0))
        reason = machine.play(session.limit)
        ending = _Ending(machine.steps, machine.position(), reason)
    else:
        seating = Seating([], auto, reveal, hand_over=HotSeat(output).hand_over)
        seating = _seat_players(session.world, strategies, seating)
        ending = _play(session, seating, view, save or resume, output)
    if proof is not None:
        session.certificate().write(proof)
    _report(session, ending, view, as_json)


def _is_silent(session: Session, auto: bool) -> bool:
    """Whether the engine can play alone: a user has nothing to see or answer on the way."""
    setting = session.world.setting
    made = (part for rule in setting.program.rules for part in all_conclusions(rule))
    tells = any(isinstance(part, Narration | Action) for part in made)
    asks = setting.clauses.sensors or (setting.interactive and not auto)
    # A session draws the moves of a program with `by` itself, and a seed must mean one play.
    return not (tells or asks or setting.program.has_by)


def _seat_players(world: World, strategies: Sequence[tuple[str, str]], seating: Seating) -> Seating:
    """Give the computer its sides, and leave the other players to the keyboard."""
    has_turns = world.setting.program.has_by or world.interactive - dict(strategies).keys()
    people = world.players if has_turns and not seating.auto else []
    if not strategies:
        return seating._replace(people=people)
    from playproof.ceptre.analysis.opponents import Opponents
    from playproof.ceptre.analysis.strategies import by_side

    computer = Opponents(world, by_side(strategies))
    people = [player for player in people if player not in computer.players]
    return seating._replace(people=people, computer=computer.choose)


def _play(
    session: Session, seating: Seating, view: str, save: str | None, output: TextIO
) -> _Ending:
    for sensor in session.world.setting.clauses.sensors:
        session.bind(sensor, Keyboard(session, sensor, output).read)
    coloured = _takes_colour(output)
    screen = CeptreScreen(session, seating, detail=view, coloured=coloured, causes=_causes)
    try:
        finished = Terminal(screen, save=save, output=output).run()
    except InputEnded:
        finished = False
    reason = session.ended if finished and session.ended else "quit"
    viewers = seating.people if screen.private else ()
    return _Ending(session.steps, session.play.state.position(), reason, screen.narration, viewers)


def _takes_colour(output: TextIO) -> bool:
    return output.isatty() and not os.environ.get("NO_COLOR")


def _causes(session: Session, fact: str) -> str:
    from playproof.ceptre.analysis.causes import Causes

    return Causes(session.certificate()).explain(fact)


def _report(session: Session, ending: _Ending, view: str, as_json: bool) -> NoReturn:
    world, end, program = session.world, ending.position, session.world.setting.program
    seen = world.common_view(end, ending.viewers)
    result: dict[str, Json] = {
        "seed": session.seed,
        "steps": ending.steps,
        "stage": end.stage,
        "state": seen["state"],
        "ended": ending.reason,
    }
    headline = _ENDINGS.get(ending.reason, "")
    if ending.reason == "violated" and (broken := end.broken()):
        result["violated"] = broken.name
        headline = f"The invariant `{broken.name}` is violated"
        if not ending.viewers and (match := end.witness(broken.pattern)) and match.uses:
            facts = (program.signature.show_fact(use.fact) for use in match.uses)
            headline += f" by {', '.join(facts)}"
    if ending.narration:
        result["narration"] = ending.narration
    if ending.reason == "quiescent" and program.payoffs:
        result["payoffs"] = dict(zip(world.players, payoffs(end), strict=True))
    if not as_json:
        steps = counted(ending.steps, "step")
        print(printable(f"\n{headline}: {steps}, stage {end.stage}, seed {session.seed}."))
        if view != "story":
            print(show_view(world, seen, coloured=_takes_colour(sys.stdout)))
    paid = ", ".join(f"{name} {amount}" for name, amount in result.get("payoffs", {}).items())
    status = REFUTED if ending.reason == "violated" else DONE
    finish(as_json, result, f"Payoffs: {paid}." if paid else "", status)
