"""A checked program: what the checker hands to the semantics, the compiler and the analyses."""

from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from playproof.base.errors import Diagnostic
from playproof.base.source import Source
from playproof.ceptre.kernel.patterns import Pattern
from playproof.ceptre.kernel.signature import Signature
from playproof.ceptre.kernel.syntax import Fault, Node, Place
from playproof.ceptre.kernel.terms import Fact, Term


class Atom(NamedTuple):
    """A fact of the state. As a premise it is consumed, read (`$`) or persistent (`!`)."""

    predicate: str
    arguments: tuple[Pattern, ...]
    mark: Literal["", "$", "!"]
    place: Place


class Call(NamedTuple):
    """A goal that clauses prove or a sensor answers. Scheduling fills in which are `inputs`."""

    predicate: str
    arguments: tuple[Pattern, ...]
    place: Place
    mark: Literal["", "$", "!"] = ""
    inputs: tuple[bool, ...] = ()


class Test(NamedTuple):
    """A comparison. Once scheduled, the right side is known; `==` may bind the left."""

    operator: str
    arguments: tuple[Pattern, Pattern]
    place: Place


class Range(NamedTuple):
    """`P : player`."""

    arguments: tuple[Pattern]
    values: tuple[Term, ...]
    place: Place


class Interval(NamedTuple):
    """`K in A..B`. The arguments are K, A and B, and once scheduled A and B are known."""

    arguments: tuple[Pattern, Pattern, Pattern]
    place: Place


class Absent(NamedTuple):
    """`~p`: no match in the whole state. `shared` are the variables that are not local to it."""

    premises: "tuple[Premise, ...]"
    shared: frozenset[int]
    place: Place


class AtStage(NamedTuple):
    """`stage S` in a pattern, or with no name `qui`: the current stage has no move."""

    name: str | None
    place: Place


Premise = Atom | Call | Test | Range | Interval | Absent | AtStage


class Variable(NamedTuple):
    name: str
    type: str


class Query(NamedTuple):
    """Premises in the order in which they run. The first `shown` variables are those of labels."""

    premises: tuple[Premise, ...]
    variables: tuple[Variable, ...]
    shown: int
    text: str = ""


class Every(NamedTuple):
    """`every { P -o C }`. `local` are the variables that its own premises bind."""

    premises: tuple[Premise, ...]
    local: tuple[int, ...]
    conclusions: "tuple[Conclusion, ...]"
    place: Place


class Hole(NamedTuple):
    """`{P}` in narration, or `{^P}` for a capital first letter."""

    slot: int
    capital: bool


class Narration(NamedTuple):
    pieces: tuple[str | Hole, ...]
    place: Place
    to: Pattern | None = None  # the one player who hears it


class Action(NamedTuple):
    predicate: str
    arguments: tuple[Pattern, ...]
    place: Place


Conclusion = Atom | Every | Narration | Action


class Link(NamedTuple):
    """What a top-level rule does to the stage. With no target it halts the play."""

    target: str | None
    qui_after: int | None  # how many premises stand before `qui`, if it is written


class Rule(NamedTuple):
    id: int
    name: str
    stage: str
    query: Query
    conclusions: tuple[Conclusion, ...]
    link: Link | None
    priority: int
    weight: Pattern
    place: Place
    by: Pattern | None = None  # whose move it is
    display: tuple[Node, ...] = ()  # options for menus and boards, which mean nothing here

    @property
    def comprehensions(self) -> list[Every]:
        return [part for part in self.conclusions if isinstance(part, Every)]


class Clause(NamedTuple):
    name: str
    predicate: str
    head: tuple[Pattern, ...]
    body: tuple[Premise, ...]
    variables: tuple[Variable, ...]
    place: Place


class Trace(NamedTuple):
    limit: int | None
    stage: str
    facts: tuple[Fact, ...]
    place: Place
    faults: tuple[Fault, ...] = ()  # ill-typed facts, which the reference plays all the same


class Invariant(NamedTuple):
    """`#never`: no state may match the pattern."""

    name: str
    pattern: Query


class Production(NamedTuple):
    nonterminal: str
    nonterminals: tuple[str, ...]
    terminals: tuple[Fact, ...]


class Grammar(NamedTuple):
    """A generative signature. Its seed is the right side of `start`."""

    name: str
    start: Production
    productions: tuple[Production, ...]
    place: Place


class Restriction(NamedTuple):
    """A strategy as rules. A move of a rule in `names` must also be a move of one of `rules`."""

    names: frozenset[str]
    rules: tuple[Rule, ...]


class Payoff(NamedTuple):
    """`#payoff PLAYER = VALUE : PATTERN`."""

    player: Pattern
    value: Pattern
    pattern: Query
    place: Place


class Secret(NamedTuple):
    """`#secret FACT to PLAYER`. With no `to`, the fact is hidden from every player."""

    predicate: str
    arguments: tuple[Pattern, ...]
    to: Pattern | None
    variables: tuple[Variable, ...]
    place: Place


class Program(NamedTuple):
    source: Source
    signature: Signature
    stages: Mapping[str, Place]
    rules: tuple[Rule, ...]
    clauses: Mapping[str, tuple[Clause, ...]]
    contexts: Mapping[str, tuple[Fact, ...]]
    traces: tuple[Trace, ...]
    interactive: frozenset[str]
    invariants: tuple[Invariant, ...]
    grammars: tuple[Grammar, ...] = ()
    strategies: Mapping[str, Restriction] = {}
    warnings: tuple[Diagnostic, ...] = ()
    players: tuple[Term, ...] = ("player",)  # without `by`, there is just one
    player_type: str = ""
    payoffs: tuple[Payoff, ...] = ()
    secrets: tuple[Secret, ...] = ()
    display: tuple[Node, ...] = ()  # directives that describe the board

    @property
    def has_by(self) -> bool:
        return any(rule.by is not None for rule in self.rules)

    def stage_names(self) -> list[str]:
        """The declared stages, and then those that only links mention, which have no rules."""
        targets = (rule.link.target for rule in self.rules if rule.link and rule.link.target)
        return list(dict.fromkeys((*self.stages, *targets, *(rule.stage for rule in self.rules))))


def within(premises: tuple[Premise, ...]) -> Iterator[Premise]:
    """The premises, and those under their negations."""
    for premise in premises:
        yield premise
        if isinstance(premise, Absent):
            yield from within(premise.premises)
