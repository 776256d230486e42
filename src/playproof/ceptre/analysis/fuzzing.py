"""Random-input testing: find a play that breaks an invariant, and shrink it."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from math import inf
from typing import NamedTuple

from playproof.base.budget import Budget, OutOfTime
from playproof.base.clock import check_time
from playproof.base.errors import IllegalMove, PlayproofError
from playproof.ceptre.engine.choosing import build_engine
from playproof.ceptre.engine.interface import EngineChoice, Task
from playproof.ceptre.engine.stepwise import QUIESCE_ODDS
from playproof.ceptre.frontend.checking import require_typed_start
from playproof.ceptre.frontend.storing import certify_run
from playproof.ceptre.kernel.labels import apply_move, may_quiesce
from playproof.ceptre.kernel.position import QUIESCE, Position, Setting
from playproof.ceptre.kernel.program import Invariant
from playproof.ceptre.kernel.readings import reading_move
from playproof.ceptre.kernel.sensing import NeedsReading
from playproof.ceptre.kernel.signature import STRING, Signature
from playproof.ceptre.world import World
from playproof.play.chance import Chance, fresh_seed
from playproof.proof.certificate import Certificate

_MAX_BATCH = 100_000  # runs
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
    engine: EngineChoice = "auto",
) -> Failure | None:
    """Look for a play that breaks an invariant, in `runs` random plays of at most `steps` each.

    The choices include `(quiesce)` and sensor readings. None means that no run failed, which proves
    nothing. `progress` is told how many more runs are done. `engine` is as for `simulate`.
    """
    setting = world.setting
    require_typed_start(setting)
    if not setting.invariants:
        raise PlayproofError("there is nothing to test: add `#never PATTERN.`, or give --never")
    seed = fresh_seed() if seed is None else seed
    return _search(Task(setting, setting.invariants), runs, steps, seed, progress, engine)


def find_failure(
    setting: Setting,
    invariants: Sequence[Invariant],
    runs: int,
    steps: int,
    seed: int,
    *,
    progress: Callable[[int], object] | None = None,
) -> Failure | None:
    """Like `fuzz`, for some invariants. It also gives None when the current budget runs out."""
    try:
        return _search(Task(setting, invariants), runs, steps, seed, progress, "auto")
    except OutOfTime:
        return None


def _search(
    task: Task,
    runs: int,
    steps: int,
    seed: int,
    progress: Callable[[int], object] | None,
    choice: EngineChoice,
) -> Failure | None:
    engine = build_engine(task, choice, runs=runs, steps=steps)
    first = 0
    while first < runs:
        size = 1 if engine.name == "python" else min(1 + first // 4, _MAX_BATCH, runs - first)
        if task.setting.clauses.sensors:
            moves = _interpret(task, steps, Chance(seed, first), first)
        else:
            moves = engine.find_violation(seed, range(first, first + size), steps)
        if moves is not None:
            return _shrink(task, moves)
        first += size
        if progress:
            progress(size)
    return None


def _interpret(task: Task, steps: int, chance: Chance, run: int) -> list[str] | None:
    """One run on the kernel, as only that reads sensors."""
    odds = QUIESCE_ODDS[run % len(QUIESCE_ODDS)]
    position, signature = task.setting.start(), task.setting.program.signature
    moves: list[str] = []
    while not position.broken(task.invariants):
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
            if odds and not chance.below(odds) and may_quiesce(position):
                move = QUIESCE
        apply_move(position, move)
        moves.append(move)
    return moves


def _any_term(signature: Signature, kind: str, chance: Chance, depth: int) -> str:
    """A question mark stands for a term that could not be made."""
    if number := signature.numbers.get(kind):
        size = chance.below(10 ** (1 + chance.below(3)))
        return str(-size if number.signed and chance.below(2) else size)
    members = [member for member in signature.members(kind) if depth or not member.arguments]
    if not members:
        return json.dumps(chance.choice(_WORDS)) if kind == STRING else "?"
    member = chance.choice(members)
    inner = [_any_term(signature, each, chance, depth - 1) for each in member.arguments]
    return f"({' '.join((member.name, *inner))})" if inner else member.name


def _shrink(task: Task, moves: list[str]) -> Failure:
    """Delta debugging: cut out ever smaller stretches while the same invariant still breaks."""
    found_at = len(moves)
    moves, end = _attempt(task, task.setting.start(), moves)
    broken = end.broken(task.invariants)
    assert broken is not None
    with suppress(OutOfTime), Budget(_SHRINK_SECONDS):
        before = inf
        while len(moves) < before:
            before = len(moves)
            for size in _sizes(len(moves)):
                start, position = 0, task.setting.start()  # which is after `start` moves
                while start < len(moves):
                    check_time()
                    rest, last = _attempt(task, position.copy(), moves[start + size :])
                    if last.broken(task.invariants) is broken:
                        moves, end = moves[:start] + rest, last
                        continue
                    stride = size if size > 8 else 1
                    for move in moves[start : start + stride]:
                        apply_move(position, move)
                    start += stride
    return Failure(broken.name, moves, found_at, certify_run(end, moves, "violated", broken.name))


def _sizes(length: int) -> Iterator[int]:
    while (length := length // 2) > 8:
        yield length
    yield from range(8, 0, -1)


def _attempt(task: Task, position: Position, moves: Sequence[str]) -> tuple[list[str], Position]:
    """Follow the moves as nearly as possible, up to the first broken invariant."""
    made = []
    for move in moves:
        if position.broken(task.invariants):
            break
        try:
            apply_move(position, move)
        except IllegalMove:
            # A label holds values, such as a score, that a cut has changed.
            if (nearest := _nearest(position, move)) is None:
                continue
            move = nearest
            apply_move(position, move)
        made.append(move)
    return made, position


def _nearest(position: Position, label: str) -> str | None:
    words = label.split()
    try:
        options = [move.label for move in position.moves() if move.rule.name == words[0]]
    except NeedsReading:
        return None
    return max(options, key=lambda o: sum(map(str.__eq__, o.split(), words)), default=None)
