"""Choosing what a net keeps, by counterexample-guided refinement.

The first slice has only the pattern's predicates. Whenever a net reaches the pattern, the next one
also keeps what the rules on that way look at. Nothing here is trusted: any choice is sound.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from playproof.ceptre.analysis.covering import Coverer, Obstacle
from playproof.ceptre.kernel.boxes import Counts
from playproof.ceptre.kernel.counts import check_counts
from playproof.ceptre.kernel.modes import binds
from playproof.ceptre.kernel.net import Net
from playproof.ceptre.kernel.parts import all_conclusions, all_premises
from playproof.ceptre.kernel.patterns import Pattern, Struct, Var, parts, variables
from playproof.ceptre.kernel.places import STAGE, Abstraction, Argument
from playproof.ceptre.kernel.position import Setting
from playproof.ceptre.kernel.program import Absent, Atom, AtStage, Premise, Query, Rule, within

MAX_NUMBER = 1000

_LEAST_NUMBER = 12
_FEW_BOXES = 60  # beyond these, a finer net is likelier to help than a longer search
_MANY_BOXES = 3000


class NetProof(NamedTuple):
    """A proof by counts, and the abstraction whose net it is about."""

    abstraction: Abstraction
    counts: Counts


class Refiner:
    """Looks for proofs by counts about one program. Patterns share the nets that it builds."""

    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        self._signature = setting.program.signature
        self._coverers: dict[Abstraction, Coverer] = {}
        #: For each pattern, the abstractions that have been searched in vain.
        self.tried: dict[Query, dict[Abstraction, Obstacle]] = {}

    def prove(self, pattern: Query) -> NetProof | Obstacle:
        """A checked proof, or what stopped the finest net. Raises LimitReached if one is too large.

        After a time limit, a second call goes on from where the first had got to.
        """
        premises, tried = list(within(pattern.premises)), self.tried.setdefault(pattern, {})
        largest = min(max(_LEAST_NUMBER, 2 * self._largest_written(premises)), MAX_NUMBER)
        abstraction = Abstraction(frozenset(_predicates(premises)), frozenset(), largest)
        while True:
            found = tried.get(abstraction) or self._search(abstraction, pattern, _FEW_BOXES)
            if isinstance(found, NetProof):
                return found
            tried[abstraction] = found
            options = self._finer(abstraction, premises, found.rules)
            finer = next((each for each in options if each != abstraction), None)
            if finer is None:
                return found if found.reaches else self._search(abstraction, pattern, _MANY_BOXES)
            abstraction = finer

    def _search(self, abstraction: Abstraction, pattern: Query, boxes: int) -> NetProof | Obstacle:
        if abstraction not in self._coverers:
            self._coverers[abstraction] = Coverer(Net(self._setting, abstraction))
        coverer = self._coverers[abstraction]
        found = coverer.prove(pattern, boxes)
        if isinstance(found, Obstacle):
            return found
        check_counts(coverer.net, found, pattern, self._signature)
        return NetProof(abstraction, found)

    def _finer(
        self, old: Abstraction, pattern: list[Premise], blamed: list[Rule]
    ) -> Iterator[Abstraction]:
        """Ways to keep more, the cheapest first."""

        def adding(predicates: Iterable[str], arguments: Iterable[Argument]) -> Abstraction:
            kept = frozenset((*(old.predicates or ()), *predicates))
            return Abstraction(kept, old.arguments.union(arguments), old.largest)

        tested = list(_tested(pattern, pattern))
        yield adding((), filter(self._is_finite, tested))
        yield adding((), tested)
        looked_at = [name for rule in blamed for name in _predicates(all_premises(rule))]
        linked = [argument for rule in blamed for argument in _linked(rule, old.arguments)]
        # Each finite argument multiplies the places, so a predicate gets only one at first.
        first = dict(sorted(filter(self._is_finite, linked), reverse=True))
        numbers = [argument for argument in linked if not self._is_finite(argument)]
        yield adding([*looked_at, STAGE], [*first.items(), *numbers])
        yield adding((), linked)
        tested = [a for rule in blamed for a in _tested(list(all_premises(rule)), _atoms(rule))]
        yield adding((), filter(self._is_finite, tested))
        yield adding((), tested)

    def _is_finite(self, argument: Argument) -> bool:
        predicate, index = argument
        return self._signature.predicates[predicate].arguments[index] not in self._signature.numbers

    def _largest_written(self, premises: Sequence[Premise]) -> int:
        small = (abs(n) for n in written_numbers(self._setting, premises) if abs(n) <= MAX_NUMBER)
        return max(small, default=0)


def written_numbers(setting: Setting, premises: Sequence[Premise]) -> set[int]:
    """The numbers in the rules, the clauses, the start and these premises."""
    program = setting.program
    patterns: list[Pattern] = [value for fact in setting.trace.facts for value in fact.arguments]
    everything = list(premises)
    for rule in program.rules:
        everything += _atoms(rule)
    for clause in (clause for group in program.clauses.values() for clause in group):
        patterns += clause.head
        everything += within(clause.body)
    patterns += _arguments(everything)
    numbers = (getattr(part, "amount", part) for part in parts(patterns))  # the 3 of `N + 3` too
    return {number for number in numbers if isinstance(number, int)}


def _atoms(rule: Rule) -> list[Premise]:
    """A rule's premises, and the facts that it makes."""
    return [*all_premises(rule), *(c for c in all_conclusions(rule) if isinstance(c, Atom))]


def _arguments(premises: Iterable[Premise]) -> list[Pattern]:
    return [a for p in premises if not isinstance(p, Absent | AtStage) for a in p.arguments]


def _predicates(premises: Iterable[Premise]) -> list[str]:
    looking = (p for p in premises if isinstance(p, Atom | AtStage))
    return [p.predicate if isinstance(p, Atom) else STAGE for p in looking]


def _columns(premises: Iterable[Premise]) -> Iterator[tuple[Argument, Pattern]]:
    for atom in premises:
        if isinstance(atom, Atom):
            yield from (((atom.predicate, index), a) for index, a in enumerate(atom.arguments))


def _tested(premises: list[Premise], whole: list[Premise]) -> Iterator[Argument]:
    """The arguments of the premises' facts that hold more than a variable used once in all."""
    mentions = Counter(part for part in parts(_arguments(whole)) if isinstance(part, Var))
    for argument, pattern in _columns(premises):
        if not isinstance(pattern, Var) or mentions[pattern] > 1:
            yield argument


def _linked(rule: Rule, kept: frozenset[Argument]) -> Iterator[Argument]:
    """The arguments of a rule's premises from which its kept arguments take their values."""
    premises = list(all_premises(rule))
    wanted = variables(pattern for argument, pattern in _columns(_atoms(rule)) if argument in kept)
    from_facts = variables(pattern for _, pattern in _columns(premises))
    for premise in reversed(premises):
        if binds(premise) & (wanted - from_facts):
            wanted |= binds(premise)
    for argument, pattern in _columns(premises):
        if not isinstance(pattern, Struct) and variables((pattern,)) & wanted:
            yield argument
