"""The steps that made a negation true.

A negation holds when its body has no match. Each match that the body once had was ended by some
step, and the negation rests on the last step that ended each. That is usually a step that consumed
a fact. Under two negations it is one that made a fact.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

from playproof.ceptre.kernel.comprehensions import inner_firings
from playproof.ceptre.kernel.moves import Firing
from playproof.ceptre.kernel.patterns import Values, build_all, match_all, needed, variables
from playproof.ceptre.kernel.position import Setting
from playproof.ceptre.kernel.program import Absent, Atom, Call, Premise, within
from playproof.ceptre.kernel.search import Search
from playproof.ceptre.kernel.terms import Fact, Facts

#: An atom that a step relies on the absence of, with its values; with None, any of its facts.
Guard = tuple[Atom, Values | None]

_START = -1  # in place of a step's number


def guards_of(
    setting: Setting, premise: Premise, values: Values | None, *, negated: bool
) -> Iterator[Guard]:
    """The atoms of a premise, through its clauses too, that lie under a negation."""
    waiting, seen = [(premise, negated)], set()
    for goal, under in waiting:
        if isinstance(goal, Atom) and under:
            yield goal, values if goal is premise and not needed(goal.arguments) else None
        elif isinstance(goal, Absent) and goal is not premise:
            waiting += ((inner, True) for inner in goal.premises)
        elif isinstance(goal, Call) and (goal.predicate, under) not in seen:
            seen.add((goal.predicate, under))
            clauses = setting.program.clauses.get(goal.predicate, ())
            waiting += ((inner, under) for clause in clauses for inner in clause.body)


def concerns(guard: Guard, fact: Fact) -> bool:
    """Whether a fact of the guard's predicate fits it."""
    atom, values = guard
    return values is None or match_all(atom.arguments, fact.arguments, values.copy())


class _Losses:
    """The steps that lowered a count, and that no later rise has undone."""

    def __init__(self) -> None:
        self.count = 0
        self._falls: list[tuple[int, int, Fact]] = []

    def set(self, count: int, step: int, fact: Fact) -> None:
        if count < self.count:
            self._falls.append((self.count, step, fact))
        while self._falls and self._falls[-1][0] <= count:
            self._falls.pop()
        self.count = count

    def steps(self) -> dict[int, Fact]:
        return {step: fact for _, step, fact in self._falls}


class Absences:
    """Follows a play, a step at a time."""

    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        self._steps = 0
        self._facts = Facts()
        self._counts: dict[Fact, _Losses] = defaultdict(_Losses)
        #: By predicate: a step, a fact, and how its count changed there.
        self._changes: dict[str, list[tuple[int, Fact, int]]] = defaultdict(list)
        self._watches: dict[Hashable, _Watch] = {}
        for fact, copies in Facts(setting.trace.facts):
            self._change(_START, fact, copies)

    def _change(self, step: int, fact: Fact, copies: int) -> None:
        self._facts.add(fact, copies)
        self._changes[fact.predicate].append((step, fact, copies))
        self._counts[fact].set(self._counts[fact].count + copies, step, fact)

    def add(self, firing: Firing) -> dict[int, Fact]:
        """Take in the next step. Gives the steps that its negations rest on, each with a fact that
        it consumed or made."""
        enablers: dict[int, Fact] = {}
        for premises, values in self._matched(firing):
            for premise in filter(self._may_negate, premises):
                assert isinstance(premise, Absent | Call)
                used = (
                    premise.shared if isinstance(premise, Absent) else variables(premise.arguments)
                )
                known = [value if slot in used else None for slot, value in enumerate(values)]
                enablers |= self._enablers(premise, known)
        show = self._setting.program.signature.show_fact
        for fact, copies in sorted(firing.effect.net(), key=lambda change: show(change[0])):
            self._change(self._steps, fact, copies)
        self._steps += 1
        return enablers

    def _may_negate(self, premise: Premise) -> bool:
        stateful = isinstance(premise, Call) and premise.predicate in self._setting.clauses.stateful
        return stateful or isinstance(premise, Absent)

    def _matched(self, firing: Firing) -> Iterator[tuple[Sequence[Premise], Values]]:
        """The rule's premises with their values, and then those of each `every` that fired."""
        rule, clauses = firing.rule, self._setting.clauses
        yield rule.query.premises, firing.values
        inner = (premise for every in rule.comprehensions for premise in every.premises)
        if not any(map(self._may_negate, inner)):
            return
        # A firing does not keep its inner matches, so they are found again.
        for match in Search(clauses, self._facts).matches(
            rule.query.premises, firing.values.copy()
        ):
            consumed = [use.fact for use in match.uses if use.consumed]
            if consumed == firing.effect.consumed[: len(consumed)]:
                left = self._facts.copy()
                left.change(consumed, ())
                for every, fired in inner_firings(rule, match.values, clauses, left, None):
                    yield every.premises, fired.values
                return

    def _enablers(self, premise: Absent | Call, values: Values) -> dict[int, Fact]:
        if isinstance(premise, Absent) and len(premise.premises) == 1:
            atom = premise.premises[0]
            if isinstance(atom, Atom) and variables(atom.arguments) <= premise.shared:
                fact = Fact(atom.predicate, build_all(atom.arguments, values), atom.mark == "!")
                return self._counts[fact].steps()
        key = id(premise), *values
        if key not in self._watches:
            self._watches[key] = _Watch(self._setting, premise, values)
        return self._watches[key].catch_up(self._changes)


class _Watch:
    """The matches of one negation's body, for one choice of its shared values, through a play.

    A call whose clauses hide a negation is watched as the negation of its failure.
    """

    def __init__(self, setting: Setting, premise: Absent | Call, values: Values) -> None:
        self._setting, self._values = setting, values
        self._guards: dict[str, list[Guard]] = defaultdict(list)
        self._body: tuple[Premise, ...] = ()
        if isinstance(premise, Absent):
            self._body = premise.premises
        elif any(guards_of(setting, premise, None, negated=False)):
            shared = frozenset(variables(premise.arguments))
            self._body = (Absent((premise,), shared, premise.place),)
        for inner in within(self._body):
            for guard in guards_of(setting, inner, values, negated=True):
                self._guards[guard[0].predicate].append(guard)
        self._facts = Facts()
        self._read = dict.fromkeys(self._guards, 0)
        self._matches: dict[Hashable, _Losses] = defaultdict(_Losses)
        self._is_begun = False

    def catch_up(self, changes: dict[str, list[tuple[int, Fact, int]]]) -> dict[int, Fact]:
        by_step: dict[int, list[tuple[Fact, int]]] = {} if self._is_begun else {_START: []}
        self._is_begun = True
        for predicate, guards in self._guards.items():
            for step, fact, copies in changes[predicate][self._read[predicate] :]:
                if any(concerns(guard, fact) for guard in guards):
                    by_step.setdefault(step, []).append((fact, copies))
            self._read[predicate] = len(changes[predicate])
        for step in sorted(by_step) if self._guards else ():
            self._step(step, by_step[step])
        return {s: f for losses in self._matches.values() for s, f in losses.steps().items()}

    def _step(self, step: int, changed: list[tuple[Fact, int]]) -> None:
        for fact, copies in changed:
            self._facts.add(fact, copies)
        search = Search(self._setting.clauses, self._facts)
        weights = dict.fromkeys((key for key, m in self._matches.items() if m.count), 0)
        for match in search.matches(self._body, self._values.copy()):
            key = *match.values, *(use.fact for use in match.uses)
            weights[key] = weights.get(key, 0) + match.weight
        # What a step consumed says more about an absence than what it made.
        fact = min(changed, key=lambda change: change[1])[0] if changed else Fact("")
        for match_key, weight in weights.items():
            self._matches[match_key].set(weight, step, fact)
