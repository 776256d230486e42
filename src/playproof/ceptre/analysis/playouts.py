"""Many random plays of one world. Run number N always draws from stream N of the seed."""

import json
import os
import pickle
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from playproof.base.errors import PlayproofError
from playproof.base.stored import parse_json
from playproof.batch.workers import Workers
from playproof.ceptre.analysis.balance import Balance
from playproof.ceptre.analysis.doubts import strategy_warnings
from playproof.ceptre.analysis.lineup import DEFAULT_STEPS, engine_sides
from playproof.ceptre.analysis.measures import check_measure
from playproof.ceptre.analysis.strategies import Resolved, Strategy, resolve
from playproof.ceptre.engine.choosing import build_engine
from playproof.ceptre.engine.interface import Engine, EngineChoice, Tally, Task
from playproof.ceptre.frontend.checking import require_typed_start
from playproof.ceptre.frontend.storing import certify_run
from playproof.ceptre.kernel.check import check_pattern
from playproof.ceptre.kernel.labels import apply_move
from playproof.ceptre.kernel.players import player_names
from playproof.ceptre.kernel.position import Setting
from playproof.ceptre.kernel.program import Rule
from playproof.ceptre.world import World, as_list
from playproof.play.chance import fresh_seed
from playproof.proof.certificate import Certificate

_BATCHES = 32  # of a simulation, at least, so that progress shows and workers share the runs
_MAX_BATCH = 1 << 20


class _Order(NamedTuple):
    """All that a worker needs to know."""

    token: str
    setup: str
    seed: int
    runs: int
    steps: int
    counted: list[str]
    tracked: list[str]
    strategies: Mapping[str, Resolved]
    engine: EngineChoice


def _engine_for(setting: Setting, order: _Order) -> Engine:
    """Every worker chooses the same engine, as the choice depends on nothing but the order."""
    program = setting.program
    patterns = [check_pattern(program, text, "--count") for text in order.counted]
    measures = [check_measure(program, text, "--track") for text in order.tracked]
    sides = engine_sides(
        setting, order.strategies, patterns, steps=order.steps, engine=order.engine
    )
    # A chooser learns what its player has seen from the record.
    record = any(callable(side.how) for side in sides)
    task = Task(setting, setting.invariants, patterns, sides, measures, record)
    return build_engine(task, order.engine, runs=order.runs, steps=order.steps)


def rule_names(rules: Iterable[Rule]) -> list[str]:
    """A name for each rule, with its line where the name alone is not enough."""
    rules = list(rules)
    uses = Counter(rule.name for rule in rules)
    names = []
    for rule in rules:
        is_enough = uses[rule.name] == 1 and not rule.name.startswith("`")
        names.append(rule.name if is_enough else f"{rule.name} (line {rule.place.line})")
    return names


# A process compiles the rules once, however many batches of a simulation it is given.
_engines: dict[str, Engine] = {}


def _play_batch(job: tuple[_Order, range]) -> Tally:
    order, runs = job
    engine = _engines.get(order.token)
    if engine is None:
        _engines.clear()
        setting = Setting.restore(parse_json(order.setup, "<setup>"))
        engine = _engines[order.token] = _engine_for(setting, order)
    return engine.tally(order.seed, runs, order.steps)


def _batches(runs: int, first: int) -> Iterator[range]:
    """Small at first, so that progress shows at once."""
    start = 0
    while start < runs:
        size = min(first + start // 4, 1 + runs // _BATCHES, _MAX_BATCH, runs - start)
        yield range(start, start + size)
        start += size


def simulate(
    world: World,
    *,
    runs: int = 1000,
    steps: int | None = None,
    seed: int | None = None,
    count: Iterable[str] = (),
    track: Iterable[str] = (),
    strategies: Mapping[str, Strategy] | None = None,
    jobs: int = 1,
    cluster: str | None = None,
    progress: Callable[[int], object] | None = None,
    engine: EngineChoice = "auto",
) -> Balance:
    """Play `runs` times, for at most `steps` each, and add up what happened.

    A run stops at a broken invariant, and sensors never answer. `count` are patterns to look for in
    each last state, and `track` patterns to count over time. `strategies` go by side, which is a
    player, a stage or a pattern; all other moves are random.

    The runs are shared among `jobs` processes, or the workers of the Dask scheduler whose address
    is `cluster`. Neither changes the result for a `seed`, but the `engine` does: it is `python`,
    `wasm`, or `auto` for the quicker one. `progress` is told how many more runs are done.
    """
    setting = world.setting
    require_typed_start(setting)
    if runs < 1 or (steps or 0) < 0:
        raise PlayproofError(
            f"runs must be at least 1 and steps at least 0, not {runs} and {steps}"
        )
    order = _Order(
        os.urandom(8).hex(),
        json.dumps(world.setup()),
        fresh_seed() if seed is None else seed,
        runs,
        next(limit for limit in (steps, setting.trace.limit, DEFAULT_STEPS) if limit is not None),
        list(dict.fromkeys(as_list(count))),
        list(dict.fromkeys(as_list(track))),
        {side: resolve(how) for side, how in (strategies or {}).items()},
        engine,
    )
    workers = Workers(jobs, cluster)
    if workers != Workers(1):
        _check_can_travel(order)
    chosen = _engines[order.token] = _engine_for(setting, order)
    tally = Tally()
    try:
        batches = _batches(runs, 1 if chosen.name == "python" or order.strategies else 100)
        for part in workers.map(_play_batch, ((order, batch) for batch in batches)):
            tally.add(part)
            if progress:
                progress(part.results.total())
    finally:
        _engines.pop(order.token, None)
    return _balance(chosen, order, tally)


def _check_can_travel(order: _Order) -> None:
    try:
        pickle.dumps(order.strategies)
    except (pickle.PicklingError, AttributeError, TypeError):
        raise PlayproofError(
            "with several jobs, a strategy must be a module's own function"
        ) from None


def _balance(engine: Engine, order: _Order, tally: Tally) -> Balance:
    setting = engine.task.setting
    balance = Balance(order.seed, order.runs, engine=engine.name, engine_reason=engine.reason)
    players = player_names(setting.program) if setting.program.payoffs else []
    for result, runs in tally.results.items():
        balance.steps += result.steps * runs
        balance.lengths[result.steps] += runs
        balance.endings[result.stop] += runs
        for text, matches in zip(order.counted, result.matches, strict=False):
            balance.counts[text] += runs if matches else 0
        for player, payoff in zip(players, result.payoffs, strict=False):
            balance.payoffs.setdefault(player, Counter())[payoff] += runs
        for text, value in zip(order.tracked, result.measures, strict=True):
            balance.finals.setdefault(text, Counter())[value] += runs
    for rule, name in enumerate(rule_names(setting.program.rules)):
        balance.firings[name] += tally.firings[rule]
        balance.coverage[name] += tally.coverage[rule]
    balance._changes = {text: Counter() for text in order.tracked}
    for (measure, sample), change in tally.changes.items():
        balance._changes[order.tracked[measure]][sample] = change
    balance.turns.update({side: tally.turns[n] for n, side in enumerate(order.strategies)})
    balance.unrestricted = tally.unrestricted.total()
    balance.warnings = strategy_warnings(setting, order.strategies, balance.turns, order.steps)
    if tally.first_violation is not None:
        balance._first_violation = tally.first_violation
        moves = engine.moves_of(order.seed, tally.first_violation, order.steps)
        balance.violation = _certify_violation(setting, moves)
    return balance


def _certify_violation(setting: Setting, moves: list[str]) -> Certificate:
    position = setting.start()
    for move in moves:
        apply_move(position, move)
    broken = position.broken()
    assert broken is not None, "the engine reported a violation that the kernel does not see"
    return certify_run(position, moves, "violated", broken.name)
