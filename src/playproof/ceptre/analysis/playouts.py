"""Many random plays of one world. Run number N always draws from stream N of the seed."""

import json
import os
import pickle
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from playproof.base.errors import PlayproofError
from playproof.base.stored import parse_json
from playproof.batch.workers import Workers
from playproof.ceptre.analysis.balance import Balance, sample_step
from playproof.ceptre.analysis.strategies import Rules, Sides, Strategy, resolve
from playproof.ceptre.engine.machine import Machine, Stop
from playproof.ceptre.engine.python.compiler import Listed
from playproof.ceptre.kernel.check import check_pattern
from playproof.ceptre.kernel.loading import restore_setting
from playproof.ceptre.kernel.patterns import number
from playproof.ceptre.kernel.position import Setting
from playproof.ceptre.kernel.program import Program, Rule
from playproof.ceptre.kernel.runs import certify
from playproof.ceptre.world import World, as_list
from playproof.play.chance import Chance, fresh_seed
from playproof.proof.certificate import Certificate

DEFAULT_STEPS = 100_000  # for each run, where neither the caller nor the `#trace` gives a limit

_SUM = re.compile(r"\s*sum\s+([^\s:]+)\s*:(.*)", re.DOTALL)


class _Order(NamedTuple):
    """All that a worker needs to know."""

    token: str
    setup: str
    seed: int
    steps: int
    counted: list[str]
    tracked: list[str]
    strategies: Mapping[str, Strategy | Rules]


class _Measure:
    """A pattern's number of matches or, written `sum N: PATTERN`, the total of a variable."""

    def __init__(self, program: Program, text: str) -> None:
        summed = _SUM.fullmatch(text)
        self.query = query = check_pattern(program, summed[2] if summed else text, "--track")
        slots = {v.name: slot for slot, v in enumerate(query.variables[: query.shown])}
        self._slot = slots.get(summed[1]) if summed else None
        if summed and (
            self._slot is None or query.variables[self._slot].type not in program.signature.naturals
        ):
            raise PlayproofError(
                f"`{summed[1]}` is not a number that `{summed[2].strip()}` matches"
            )
        self._place = program.traces[0].place

    def take(self, matches: list[Listed]) -> int:
        if self._slot is None:
            return sum([weight for weight, _ in matches])
        return sum([weight * number(values[self._slot], self._place) for weight, values in matches])


class _Worker:
    def __init__(self, setting: Setting, order: _Order, *, record: bool = False) -> None:
        self._order = order
        self._setting = setting
        patterns = [check_pattern(setting.program, text, "--count") for text in order.counted]
        self._measures = {text: _Measure(setting.program, text) for text in order.tracked}
        patterns += (measure.query for measure in self._measures.values())
        self._sides = Sides(setting, order.strategies, patterns, record=record)

    def play(self, run: int, balance: Balance) -> tuple[Machine, Stop]:
        chance = Chance(self._order.seed, run)
        machine = Machine(self._sides.engine, chance)
        if not self._measures:
            return machine, self._sides.play(machine, self._order.steps, chance)
        first, before = len(self._order.counted), dict.fromkeys(self._measures, 0)
        changes = [balance._changes.setdefault(text, Counter()) for text in self._measures]
        for index in range(self._order.steps + 1):
            stop = self._sides.play(machine, min(sample_step(index), self._order.steps), chance)
            for place, (text, measure) in enumerate(self._measures.items()):
                if change := measure.take(machine.matches(first + place)) - before[text]:
                    changes[place][index] += change
                    before[text] += change
            if stop != "limit" or machine.steps == self._order.steps:
                break
        return machine, stop

    def tally(self, runs: range) -> Balance:
        balance, rules = Balance(self._order.seed, len(runs)), self._setting.program.rules
        firings, coverage, self._sides.stuck = [0] * len(rules), [0] * len(rules), 0
        for run in runs:
            machine, stop = self.play(run, balance)
            balance.steps += machine.steps
            balance.lengths[machine.steps] += 1
            balance.endings[stop] += 1
            for index, text in enumerate(self._order.counted):
                balance.counts[text] += machine.holds(index)
            for index, fired in enumerate(machine.fired):
                if fired:
                    firings[index] += fired
                    coverage[index] += 1
            if stop == "violated" and balance._first_violation is None:
                balance._first_violation = run
            machine.close()
        for name, fired, covered in zip(rule_names(rules), firings, coverage, strict=True):
            balance.firings[name], balance.coverage[name] = fired, covered
        balance.unrestricted = self._sides.stuck
        return balance

    def certificate(self, run: int) -> Certificate:
        position, made = self.play(run, Balance(0))[0].replay()
        moves = [move for move, _ in made]
        broken = position.broken()
        return certify(position, moves, "violated", broken.name if broken else None)


def rule_names(rules: Iterable[Rule]) -> list[str]:
    """A name for each rule, with its line where the name alone is not enough."""
    rules = list(rules)
    uses = Counter(rule.name for rule in rules)
    plain = (uses[rule.name] == 1 and not rule.name.startswith("`") for rule in rules)
    return [r.name + f" (line {r.place.line})" * (not p) for r, p in zip(rules, plain, strict=True)]


# A process compiles the rules once, however many batches of a simulation it is given.
_workers: dict[str, _Worker] = {}


def _tally(job: tuple[_Order, range]) -> Balance:
    order, runs = job
    worker = _workers.get(order.token)
    if worker is None:
        _workers.clear()
        setting = restore_setting(parse_json(order.setup, "<setup>"))
        worker = _workers[order.token] = _Worker(setting, order)
    return worker.tally(runs)


def _batches(runs: int, largest: int) -> Iterator[range]:
    """Small at first, so that progress shows at once."""
    start = 0
    while start < runs:
        size = min(1 + start // 8, largest, runs - start)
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
) -> Balance:
    """Play many times. A run stops at a broken invariant, and sensors never answer.

    `count` are patterns to look for in each last state, and `track` patterns to count over time.
    `strategies` go by side, which is a stage's name or a pattern; all other moves are random.
    `cluster` is the address of a Dask scheduler. `progress` is told how many more runs are done.
    """
    setting = world.setting
    if runs < 1 or (steps or 0) < 0:
        raise PlayproofError(
            f"runs must be at least 1 and steps at least 0, not {runs} and {steps}"
        )
    limit = next(n for n in (steps, setting.trace.limit, DEFAULT_STEPS) if n is not None)
    order = _Order(
        os.urandom(8).hex(),
        json.dumps(world.setup()),
        fresh_seed() if seed is None else seed,
        limit,
        list(dict.fromkeys(as_list(count))),
        list(dict.fromkeys(as_list(track))),
        {side: resolve(how) for side, how in (strategies or {}).items()},
    )
    workers = Workers(jobs, cluster)
    if workers != Workers(1):
        try:
            pickle.dumps(order.strategies)
        except (pickle.PicklingError, AttributeError, TypeError):
            raise PlayproofError(
                "with several jobs, a strategy must be a module's own function"
            ) from None
    _workers[order.token] = _Worker(setting, order)
    balance = Balance(order.seed)
    try:
        for part in workers.map(_tally, ((order, b) for b in _batches(runs, 1 + runs // 64))):
            balance._add(part)
            if progress:
                progress(part.runs)
    finally:
        _workers.pop(order.token, None)
    if balance._first_violation is not None:
        balance.violation = _Worker(setting, order, record=True).certificate(
            balance._first_violation
        )
    return balance
