"""Every ground instance of some rules that could ever fire.

Nothing is consumed here, so the facts only grow, and at the fixed point they include all facts of
all reachable states. The stage is one more fact, `stage NAME PHASE`.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from playproof.base.errors import LimitReached
from playproof.ceptre.kernel.patterns import Pattern, Values, build_all
from playproof.ceptre.kernel.program import Atom, Premise, Rule
from playproof.ceptre.kernel.search import Clauses, Match, Search
from playproof.ceptre.kernel.syntax import Place
from playproof.ceptre.kernel.terms import Fact, Facts

_PLENTY = 1 << 20  # copies of each fact, so that no premise goes short


class Schematic(NamedTuple):
    """A rule whose premises can only gain matches as facts are added."""

    rule: Rule
    premises: tuple[Premise, ...]
    conclusions: tuple[Atom, ...]
    slots: int


class Instance(NamedTuple):
    schematic: int
    values: Values
    need: Counter[Fact]
    change: dict[Fact, int]


def stage_fact(stage: str, phase: str = "playing") -> Fact:
    return Fact("stage", (stage, phase))


def stage_atom(stage: str, phase: Pattern, place: Place) -> Atom:
    return Atom("stage", (stage, phase), "", place)


def stage_change(rule: Rule) -> tuple[Atom, Atom]:
    """The stage that a rule needs, and the one that it leaves."""
    before = after = stage_atom(rule.stage, "playing", rule.place)
    if rule.link:
        phase = "playing" if rule.link.target else "halted"
        after = stage_atom(rule.link.target or rule.stage, phase, rule.place)
    return before, after


def needs(match: Match) -> Counter[Fact]:
    """How many copies of each fact a match must find."""
    claimed = Counter(use.fact for use in match.uses if use.claimed)
    return claimed | Counter({use.fact for use in match.uses})


class Grounding:
    """Raises LimitReached beyond `most_facts`, or after `most_work` partial matches.

    `admit` sees each fact that a rule adds, and may raise to stop.
    """

    def __init__(
        self,
        clauses: Clauses,
        schematics: Sequence[Schematic],
        start: Iterable[Fact],
        *,
        most_facts: int,
        most_work: int,
        admit: Callable[[Fact], None] = lambda _: None,
    ) -> None:
        self._clauses = clauses
        self._work = most_work
        self.facts: dict[Fact, None] = dict.fromkeys(start)
        found: dict[int, list[Instance]] = {}
        fresh: set[str] | None = None
        while fresh is None or fresh:
            if len(self.facts) > most_facts:
                raise LimitReached(f"grounding gives more than {most_facts:,} facts")
            self._universe = Facts.counted((fact, _PLENTY) for fact in self.facts)
            changed, fresh = fresh, set()
            for number, schematic in enumerate(schematics):
                looks_at = {p.predicate for p in schematic.premises if isinstance(p, Atom)}
                if changed is None or looks_at & changed:
                    found[number] = self._instances(number, schematic)
                    made = (f for each in found[number] for f, n in each.change.items() if n > 0)
                    for fact in made:
                        if fact not in self.facts:
                            admit(fact)
                            self.facts[fact] = None
                            fresh.add(fact.predicate)
        self.instances = [instance for instances in found.values() for instance in instances]

    def matches(self, premises: Sequence[Premise], slots: int) -> list[Match]:
        search, found = Search(self._clauses, self._universe), [Match([None] * slots)]
        for premise in premises:
            so_far, found = found, []
            for partial in so_far:
                more = search.extend((premise,), partial)
                found += more
                self._work -= 1 + len(more)
                if self._work < 0:
                    raise LimitReached("grounding the rules takes too many steps")
        return found

    def _instances(self, number: int, schematic: Schematic) -> list[Instance]:
        instances = []
        for match in self.matches(schematic.premises, schematic.slots):
            change = Counter(
                Fact(atom.predicate, build_all(atom.arguments, match.values), atom.mark == "!")
                for atom in schematic.conclusions
            )
            change.subtract(use.fact for use in match.uses if use.consumed)
            net = {fact: copies for fact, copies in change.items() if copies}
            instances.append(Instance(number, match.values, needs(match), net))
        return instances
