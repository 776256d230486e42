"""Random-input testing: find a play that breaks an invariant, and shrink it."""

import json
from collections.abc import Callable, Iterator, Sequence
from math import inf
from time import monotonic
from typing import NamedTuple

from playproof.base.errors import IllegalMove, PlayproofError
from playproof.ceptre.engine.compiler import Engine
from playproof.ceptre.engine.machine import Machine
from playproof.ceptre.kernel.position import QUIESCE, Position, Setting
from playproof.ceptre.kernel.program import Invariant
from playproof.ceptre.kernel.runs import certify
from playproof.ceptre.kernel.sensing import NeedsReading, reading_move
from playproof.ceptre.kernel.signature import STRING, Signature
from playproof.ceptre.world import World
from playproof.play.chance import Chance, fresh_seed
from playproof.proof.certificate import Certificate

_QUIESCE_ODDS = (0, 50, 4)  # by turns, a run's player never, seldom or often ends a stage
_SHRINK_SECONDS = 20
_WORDS = ("", "a", "north", "two words", "ünï")


class Failure(NamedTuple):
    """A play that ends where an invariant is broken."""

    invariant: str
    moves: list[str]
    found_at: int  # its length before shrinking
    certificate: Certificate


def fuzz(
    world: World,
    *,
    runs: int = 1000,
    steps: int = 1000,
    seed: int | None = None,
    progress: Callable[[int], object] | None = None,
) -> Failure | None:
    """Play with random choices, `(quiesce)` and sensor readings included.

    None means that no run failed, which proves nothing.
    """
    setting = world.setting
    if not setting.invariants:
        raise PlayproofError("there is nothing to test: add `#never PATTERN.`, or give --never")
    seed = fresh_seed() if seed is None else seed
    return find_failure(setting, setting.invariants, runs, steps, seed, inf, progress)


def find_failure(
    setting: Setting,
    invariants: Sequence[Invariant],
    runs: int,
    steps: int,
    seed: int,
    deadline: float,
    progress: Callable[[int], object] | None = None,
) -> Failure | None:
    engine = Engine(setting, invariants=invariants, record=True)
    for run in range(runs):
        if monotonic() > deadline:
            break
        chance, odds = Chance(seed, run), _QUIESCE_ODDS[run % len(_QUIESCE_ODDS)]
        play = _interpret if setting.clauses.sensors else _run
        if (moves := play(engine, steps, chance, odds)) is not None:
            return _shrink(engine, moves, min(deadline, monotonic() + _SHRINK_SECONDS))
        if progress:
            progress(1)
    return None


def _run(engine: Engine, steps: int, chance: Chance, odds: int) -> list[str] | None:
    machine = Machine(engine, chance)
    stops = {engine.schema.stages[stage] for stage in engine.setting.interactive if odds}
    while (stop := machine.play(steps, stops)) == "stage":
        if not chance.below(odds) and machine.has_move():
            machine.quiesce()
        machine.play(machine.steps + 1)
    return [move for move, _ in machine.replay()[1]] if stop == "violated" else None


def _interpret(engine: Engine, steps: int, chance: Chance, odds: int) -> list[str] | None:
    position, signature = engine.setting.start(), engine.setting.program.signature
    moves: list[str] = []
    while not position.broken(engine.invariants):
        try:
            options = position.moves()
        except NeedsReading as need:
            kinds = signature.predicates[need.sensor].arguments
            line = " ".join(_any_term(signature, kind, chance, 4) for kind in kinds)
            line = json.loads(line) if kinds == (STRING,) else line
            move = reading_move(need.sensor, [line] if "?" not in line and chance.below(8) else [])
        else:
            if not options or (steps := steps - 1) < 0:
                return None
            move = options[chance.weighted([option.weight for option in options])].label
            if odds and not chance.below(odds) and position.may_quiesce():
                move = QUIESCE
        position.apply(move)
        moves.append(move)
    return moves


def _any_term(signature: Signature, kind: str, chance: Chance, depth: int) -> str:
    """A question mark stands for a term that could not be made."""
    if kind in signature.naturals:
        return str(chance.below(10 ** (1 + chance.below(3))))
    members = [member for member in signature.members(kind) if depth or not member.arguments]
    if not members:
        return json.dumps(chance.choice(_WORDS)) if kind == STRING else "?"
    member = chance.choice(members)
    inner = [_any_term(signature, each, chance, depth - 1) for each in member.arguments]
    return f"({' '.join((member.name, *inner))})" if inner else member.name


def _shrink(engine: Engine, moves: list[str], deadline: float) -> Failure:
    """Delta debugging: cut out ever smaller stretches while the same invariant still breaks."""
    found_at, (moves, end) = len(moves), _attempt(engine, moves)
    broken = end.broken(engine.invariants)
    assert broken is not None
    improved = True
    while improved:
        improved = False
        for size in _sizes(len(moves)):
            start = 0
            while start < len(moves) and monotonic() < deadline:
                shorter, last = _attempt(engine, moves[:start] + moves[start + size :])
                if last.broken(engine.invariants) is broken and len(shorter) < len(moves):
                    moves, end, improved = shorter, last, True
                else:
                    start += size if size > 8 else 1
    return Failure(broken.name, moves, found_at, certify(end, moves, "violated", broken.name))


def _sizes(length: int) -> Iterator[int]:
    while (length := length // 2) > 8:
        yield length
    yield from range(8, 0, -1)


def _attempt(engine: Engine, moves: Sequence[str]) -> tuple[list[str], Position]:
    """Follow the moves as nearly as possible, up to the first broken invariant."""
    position, made = engine.setting.start(), []
    for move in moves:
        if position.broken(engine.invariants):
            break
        try:
            position.apply(move)
        except IllegalMove:
            # A label holds values, such as a score, that a cut has changed.
            if (nearest := _nearest(position, move)) is None:
                continue
            position.apply(move := nearest)
        made.append(move)
    return made, position


def _nearest(position: Position, label: str) -> str | None:
    words = label.split()
    try:
        options = [move.label for move in position.moves() if move.rule.name == words[0]]
    except NeedsReading:
        return None
    return max(options, key=lambda o: sum(map(str.__eq__, o.split(), words)), default=None)
