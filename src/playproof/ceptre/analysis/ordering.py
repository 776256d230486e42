"""Which steps of a play could have happened in another order.

Beside its causes, three things hold a step in place. A read precedes the consumption of that copy.
A step that relies on an absence, through a negation, a comprehension or a rule of higher priority,
keeps its order with steps that change such facts. A link keeps its order with every step.
"""

from collections import Counter
from collections.abc import Iterable, Iterator

from playproof.base.errors import IllegalMove, PlayproofError
from playproof.base.files import StrPath
from playproof.ceptre.analysis.absences import Guard, concerns, guards_of
from playproof.ceptre.analysis.events import Event, Events, as_certificate
from playproof.ceptre.kernel.labels import moves_named
from playproof.ceptre.kernel.moves import Firing, outcome
from playproof.ceptre.kernel.position import Setting
from playproof.ceptre.kernel.program import Absent, Call, Every, within
from playproof.ceptre.kernel.runs import open_run, replay
from playproof.ceptre.kernel.terms import Fact
from playproof.ceptre.world import State
from playproof.proof.certificate import Certificate


def constraints(causes: Events) -> list[set[int]]:
    """For each step, earlier ones that it must follow although they are not its causes."""
    after: list[set[int]] = []
    readers: dict[int, list[int]] = {}
    changes: dict[str, list[tuple[int, Fact]]] = {}
    guards: dict[str, list[tuple[int, Guard]]] = {}
    for number, event in enumerate(causes.events):
        start = event.entry or 0
        earlier = {step for copy in event.consumed for step in readers.pop(copy.id, ())}
        if event.entry is not None:
            earlier.add(event.entry)
        after.append(earlier)
        if event.firing.rule.link:
            earlier.update(range(start, number))
            changes, guards = {}, {}
            continue
        own = list(_guards(causes.setting, event))
        changed = [copy.fact for copy in (*event.consumed, *event.made)]
        for guard in own:
            earlier.update(
                s for s, fact in changes.get(guard[0].predicate, ()) if concerns(guard, fact)
            )
        for fact in changed:
            earlier.update(
                s for s, guard in guards.get(fact.predicate, ()) if concerns(guard, fact)
            )
        for guard in own:
            guards.setdefault(guard[0].predicate, []).append((number, guard))
        for fact in changed:
            changes.setdefault(fact.predicate, []).append((number, fact))
        for copy in event.read:
            readers.setdefault(copy.id, []).append(number)
    return after


def _guards(setting: Setting, event: Event) -> Iterator[Guard]:
    rule, values = event.firing.rule, event.firing.values
    bodies = [
        p.premises
        for p in (*rule.query.premises, *rule.conclusions)
        if isinstance(p, Absent | Every)
    ]
    for premise in (premise for body in bodies for premise in within(body)):
        yield from guards_of(setting, premise, values, negated=True)
    for premise in rule.query.premises:
        if isinstance(premise, Call):
            yield from guards_of(setting, premise, None, negated=False)
    for tier in setting.tiers[rule.stage]:
        if tier[0].priority > rule.priority and not tier[0].link:
            for premise in (p for rival in tier for p in within(rival.query.premises)):
                yield from guards_of(setting, premise, None, negated=True)


def rounds(causes: Events, steps: Iterable[int] | None = None) -> list[list[int]]:
    """The steps in groups, each as early as it can be. Those of a group are concurrent."""
    levels: list[int] = []
    for event, earlier in zip(causes.events, constraints(causes), strict=True):
        levels.append(1 + max((levels[step] for step in earlier | event.causes()), default=0))
    groups: dict[int, list[int]] = {}
    for step in range(len(levels)) if steps is None else steps:
        groups.setdefault(levels[step], []).append(step)
    return [groups[level] for level in sorted(groups)]


def same_play(one: Certificate | StrPath, other: Certificate | StrPath) -> bool:
    """Whether swapping neighbouring independent steps turns one play into the other."""
    return difference(one, other) is None


def difference(one: Certificate | StrPath, other: Certificate | StrPath) -> str | None:
    """Why two plays are not the same up to reordering, or None if they are."""
    (start, first), (twin, second) = open_run(as_certificate(one)), open_run(as_certificate(other))
    settings = (start.setting, twin.setting)
    if len({(s.program.source.text, s.trace_number) for s in settings}) > 1:
        raise PlayproofError("the two plays are of different programs")
    state = State(start.copy())
    mine = list(zip(first, replay(start, first), strict=True))
    theirs = list(zip(second, replay(twin, second), strict=True))
    extra = Counter(map(_identity, mine)) - Counter(map(_identity, theirs))
    lacking = Counter(map(_identity, theirs)) - Counter(map(_identity, mine))
    for moves, surplus, which in ((mine, extra, "first"), (theirs, lacking, "second")):
        for move in moves:
            if _identity(move) in surplus:
                return f"the {which} play makes `{move[0]}` more often"
    states = [state]
    for done, wanted in enumerate(map(_identity, theirs)):
        place = next(i for i in range(done, len(mine)) if _identity(mine[i]) == wanted)
        while len(states) <= place:
            states.append(_make(states[-1], mine[len(states) - 1]))
        for index in reversed(range(done, place)):
            if not _independent(states[index], mine[index], mine[index + 1]):
                return f"`{mine[index + 1][0]}` cannot be moved before `{mine[index][0]}`"
            mine[index : index + 2] = mine[index + 1], mine[index]
            del states[index + 1 :]
    return None


_Made = tuple[str, Firing | None]


def _identity(move: _Made) -> object:
    """A label's `#2` depends on what else could fire, so the effect stands in for it."""
    label, firing = move
    if firing is None:
        return label
    return label.partition(" #")[0], outcome(firing.rule, firing.effect)


def _make(state: State, move: _Made) -> State:
    if move[1] is None:
        return state.after(move[0])
    for option in moves_named(state.position(), move[0]):
        if _identity((option.label, option)) == _identity(move):
            return state.after(option.label)
    raise IllegalMove(move[0])


def _independent(state: State, first: _Made, second: _Made) -> bool:
    """Whether the state has the facts for both at once, and the other order is legal too."""
    if first[1] is None or second[1] is None or first[1].rule.link or second[1].rule.link:
        return False
    one, other = first[1].effect, second[1].effect
    first_reads = Counter(fact for fact in one.read if not fact.persistent)
    read = first_reads | Counter(fact for fact in other.read if not fact.persistent)
    facts = state.position().facts
    if any(facts.count(f) < n for f, n in (Counter(one.consumed + other.consumed) + read).items()):
        return False
    try:
        _make(_make(state, second), first)
    except IllegalMove:
        return False
    return True
