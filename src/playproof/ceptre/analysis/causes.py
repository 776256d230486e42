"""The causes in a play.

A step is caused by the makers of the facts that it consumes or reads, and by the steps that made
its negations true. Reading a fact does not make it anew, so readers do not cause each other. Of
equal copies, the oldest is taken first.
"""

from collections import Counter, deque
from collections.abc import Iterable, Iterator

from playproof.base.errors import PlayproofError
from playproof.base.files import StrPath
from playproof.base.words import counted, did_you_mean
from playproof.ceptre.analysis.absences import Absences
from playproof.ceptre.analysis.drawing import action_graph
from playproof.ceptre.analysis.events import Copy as Copy
from playproof.ceptre.analysis.events import Event, as_certificate
from playproof.ceptre.engine.choosing import python_engine
from playproof.ceptre.engine.interface import Task
from playproof.ceptre.frontend.checking import read_fact, require_typed_start
from playproof.ceptre.kernel.check import check_pattern
from playproof.ceptre.kernel.labels import read_terms
from playproof.ceptre.kernel.moves import Firing
from playproof.ceptre.kernel.patterns import match_all
from playproof.ceptre.kernel.position import Position, Setting
from playproof.ceptre.kernel.program import Atom, Program
from playproof.ceptre.kernel.runs import open_run, replay
from playproof.ceptre.kernel.terms import Fact
from playproof.play.chance import Chance
from playproof.proof.certificate import Certificate


class Causes:
    """The causal structure of a `play`, which is a certificate or the path of one.

    With `loose`, a fact that a step consumes and makes again counts as read, as if it had `$`.
    A notebook shows it as a graph of its steps.
    """

    def __init__(self, play: Certificate | StrPath, *, loose: bool = False) -> None:
        position, moves = open_run(as_certificate(play))
        self._begin(position, loose)
        for firing in replay(position, moves):
            if firing is not None:
                self.add(firing)

    @classmethod
    def of(cls, start: Position, firings: Iterable[Firing], loose: bool) -> "Causes":
        """The causes in the play that makes these steps from the `start`."""
        causes = cls.__new__(cls)
        causes._begin(start, loose)
        for firing in firings:
            causes.add(firing)
        return causes

    def _begin(self, start: Position, loose: bool) -> None:
        self.setting = start.setting
        self.events: list[Event] = []
        self._loose = loose
        self._absences = Absences(self.setting)
        self._alive: dict[Fact, deque[Copy]] = {}
        self._latest: dict[Fact, Copy] = {}
        self._copies = 0
        self._entry: int | None = None
        for fact in self.setting.trace.facts:
            self._make(fact, None)

    def _make(self, fact: Fact, maker: int | None) -> Copy:
        copy = self._latest[fact] = Copy(self._copies, fact, maker)
        self._copies += 1
        self._alive.setdefault(fact, deque()).append(copy)
        return copy

    def add(self, firing: Firing) -> None:
        """Take in the next step."""
        effect, number = firing.effect, len(self.events)
        taken, made = Counter(effect.consumed), Counter(effect.produced)
        kept = taken & made if self._loose else Counter()
        consumed = [self._alive[fact].popleft() for fact in (taken - kept).elements()]
        read = [
            self._alive[fact][index]
            for fact, count in (Counter(effect.read) + kept).items()
            for index in range(min(count, len(self._alive[fact])))
        ]
        products = [self._make(fact, number) for fact in (made - kept).elements()]
        enablers = self._absences.add(firing)
        self.events.append(Event(firing, consumed, read, products, self._entry, enablers))
        if firing.rule.link:
            self._entry = number

    @property
    def labels(self) -> list[str]:
        """The label of each step."""
        return [event.firing.label for event in self.events]

    def _repr_svg_(self) -> str:
        return action_graph(self, range(len(self.events)), None, stages=False).to_svg()

    def find(self, fact: str) -> Copy:
        """The copy of a fact that was made last, even if it has since been consumed."""
        wanted = read_fact(self.setting.program, fact, "FACT")
        for candidate in (wanted, wanted._replace(persistent=True)):
            if self._alive.get(candidate):
                return self._alive[candidate][-1]
        if copy := self._latest.get(wanted):
            return copy
        show = self.setting.program.signature.show_fact
        hint = did_you_mean(
            show(wanted), (show(f) for f in self._latest if f.predicate == wanted.predicate)
        )
        raise _complaint(f"`{show(wanted)}` never holds in this play", hint)

    def ancestors(self, steps: Iterable[int], *, stages: bool = False) -> list[int]:
        """These steps and all that they depend on, in order."""
        found, waiting = set(), list(steps)
        while waiting:
            if (step := waiting.pop()) not in found:
                found.add(step)
                event = self.events[step]
                waiting += event.causes()
                if stages and event.entry is not None:
                    waiting.append(event.entry)
        return sorted(found)

    def numbers(self, fact: str, *, stages: bool = False) -> list[int]:
        """Like `why`, but gives each step's number, from 0."""
        maker = self.find(fact).maker
        return self.ancestors([] if maker is None else [maker], stages=stages)

    def why(self, fact: str, *, stages: bool = False) -> list[str]:
        """The labels of the steps that a fact depends on, in order.

        With `stages`, a step also depends on the link that led to its stage.
        """
        return [self.events[step].firing.label for step in self.numbers(fact, stages=stages)]

    def explain(self, fact: str, *, stages: bool = False) -> str:
        """`why` in words: each step, with the facts or absences that later ones took from it."""
        show, copy = self.setting.program.signature.show_fact, self.find(fact)
        verb = "holds" if copy in self._alive[copy.fact] else "held"
        steps = self.numbers(fact, stages=stages)
        if not steps:
            return f"`{show(copy.fact)}` {verb} from the start."
        events = [self.events[step] for step in steps]
        needed = {copy, *(used for event in events for used in (*event.consumed, *event.read))}
        share = f"{len(steps)} of {counted(len(self.events), 'step')}"
        lines = [f"`{show(copy.fact)}` {verb} because of {share}:"]
        enabled: dict[int, list[Fact]] = {}
        for event in events:
            for step, changed in event.enablers.items():
                enabled.setdefault(step, []).append(changed)
        for step, event in zip(steps, events, strict=True):
            gave = [show(made.fact) for made in event.made if made in needed]
            for changed in dict.fromkeys(enabled.get(step, ())):
                if changed in event.firing.effect.consumed:
                    gave.append(f"no more {show(changed)}")
                elif show(changed) not in gave:
                    gave.append(show(changed))
            line = f"{step + 1:>5}. {event.firing.label}"
            lines.append(f"{line}   -> {', '.join(gave)}" if gave else line)
            lines += (f"       {line}" for line in event.firing.effect.narration)
        return "\n".join(lines)

    def led_to(self, cause: str, effect: str) -> bool:
        """Whether a step like `effect` depends on an earlier step like `cause`.

        Each is a rule with some of its first values (`attack _ bo`), or a fact that the step
        made (`dead _`).
        """
        program = self.setting.program
        return self.links(Likeness(program, cause), Likeness(program, effect))

    def links(self, cause: "Likeness", effect: "Likeness") -> bool:
        """Like `led_to`, for descriptions that have been checked already."""
        direct = (step for later in effect.among(self) for step in self.events[later].causes())
        return not set(cause.among(self)).isdisjoint(self.ancestors(direct))


def _complaint(message: str, hint: str) -> PlayproofError:
    return PlayproofError(f"{message}; {hint}" if hint else message)


def random_plays(
    setting: Setting, runs: int, steps: int, seed: int, loose: bool
) -> Iterator[Causes]:
    """The causes in each of so many random plays."""
    require_typed_start(setting)
    engine = python_engine(Task(setting, record=True))
    for run in range(runs):
        machine = engine.machine(Chance(seed, run))
        machine.play(steps)
        firings = (firing for _, firing in machine.replay()[1] if firing is not None)
        yield Causes.of(setting.start(), firings, loose)


class Likeness:
    """A description of some steps."""

    def __init__(self, program: Program, text: str) -> None:
        self._program = program
        self._name, _, self._rest = text.strip().partition(" ")
        self._atom: Atom | None = None
        rules = {rule.name for rule in program.rules}
        if self._name in rules:
            return
        if self._name.lstrip("!") not in program.signature.predicates:
            hint = did_you_mean(self._name, (*rules, *program.signature.predicates))
            raise _complaint(f"`{self._name}` is no rule or predicate", hint)
        query = check_pattern(program, text)
        if len(query.premises) != 1 or not isinstance(query.premises[0], Atom):
            raise PlayproofError(f"`{text}` must be one rule or one fact")
        self._atom, self._slots = query.premises[0], len(query.variables)

    def among(self, causes: Causes) -> Iterator[int]:
        """The numbers of a play's steps that fit."""
        return (number for number, event in enumerate(causes.events) if self._fits(event))

    def _fits(self, event: Event) -> bool:
        if atom := self._atom:
            made = (copy.fact for copy in event.made if copy.fact.predicate == atom.predicate)
            return any(match_all(atom.arguments, f.arguments, [None] * self._slots) for f in made)
        rule = event.firing.rule
        if rule.name != self._name:
            return False
        kinds = [variable.type for variable in rule.query.variables]
        for count in range(rule.query.shown + 1):
            wanted = read_terms(self._program.signature, self._rest, kinds[:count])
            if wanted is not None:
                return all(w in ("_", v) for w, v in zip(wanted, event.firing.values, strict=False))
        raise PlayproofError(f"`{self._name}` has {counted(rule.query.shown, 'variable')}")
