"""The form of a dense plan. Every choice has been made: a back end only translates it.

All data are whole numbers in numbered slots. A join is a list of steps, each of which either
fails, goes on once, or goes on for each of several values. Whatever passes them all is a match.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from playproof.ceptre.kernel.program import Rule
from playproof.ceptre.plan.dense.bounds import Bound, Bounds
from playproof.ceptre.plan.dense.encoding import Encoding
from playproof.ceptre.plan.dense.stores import Index, Store
from playproof.ceptre.plan.determinacy import Mode
from playproof.ceptre.plan.schema import Conjunction, Relation, Schema

#: `times` may overflow and must be checked, and `*` cannot. `/` and `mod` are the language's;
#: `quotient` and `remainder` have no negative argument and no divisor of 0. Tests give 0 or 1.
Operator = Literal[
    "+", "-", "*", "times", "/", "mod", "quotient", "remainder", "min", "max", "distance",
    "==", "<>", "<", "<=", "and",
]  # fmt: skip


@dataclass(frozen=True)
class Slot:
    number: int


@dataclass(frozen=True)
class Operation:
    operator: Operator
    left: "Expression"
    right: "Expression"


@dataclass(frozen=True)
class Checked:
    """A value. If it lies outside the bound, the play stops and reports that."""

    value: "Expression"
    bound: Bound


@dataclass(frozen=True)
class Alphabetical:
    """A number that sorts as the term with this code does when it is written out."""

    value: "Expression"
    kind: str


Expression = int | Slot | Operation | Checked | Alphabetical


@dataclass(frozen=True)
class Let:
    slot: int
    value: Expression


@dataclass(frozen=True)
class Guard:
    """Fails if the test gives 0."""

    test: Expression


@dataclass(frozen=True)
class Mask:
    """One mask of an index, moved down by `shift` bits. Keys are counted from 0."""

    store: Store
    index: Index
    given: tuple[Expression, ...]
    shift: int


@dataclass(frozen=True)
class Pick:
    """Goes on for each value, in rising order, that all `masks` have and none of `without`.

    Bit 0 stands for `low`. An exclusion is a test, and a bit to leave out if it holds.
    """

    slot: int
    low: int
    size: int
    masks: tuple[Mask, ...]
    without: tuple[Mask, ...]
    exclusions: tuple[tuple[Expression, Expression], ...]
    window: int = -1  # the bits that stand for a value, where a plane's rows have gaps


@dataclass(frozen=True)
class Lookup:
    """Goes on for each row of a cell, in rising order, with its values and copies in slots."""

    store: Store
    key: tuple[Expression, ...]
    values: tuple[int, ...]
    copies: int | None
    certain: bool  # the cell is known to hold a row


@dataclass(frozen=True)
class Span:
    """Goes on for each number from `low` to `high`."""

    slot: int
    low: Expression
    high: Expression


@dataclass(frozen=True)
class Prove:
    """Goes on for each answer of a procedure, with its outputs and number of proofs in slots."""

    mode: Mode
    inputs: tuple[Expression, ...]
    outputs: tuple[int, ...]
    proofs: int
    most: int | None = None  # proofs in all, for a draw


@dataclass(frozen=True)
class Without:
    """Fails if the join has a match."""

    join: "Join"


@dataclass(frozen=True)
class InStage:
    """Fails in any other stage or, with no stage, if the current one has a move."""

    stage: int | None


@dataclass(frozen=True)
class Copy:
    """Only in a draw: takes one of so many copies of a fact."""

    store: Store
    copies: Expression


Step = Let | Guard | Pick | Lookup | Span | Prove | Without | InStage | Copy


@dataclass(frozen=True, eq=False)
class Join:
    """`steps` and then `tail`. If there is a tail, it is a pick and steps that cannot fail or
    change the weight, so its matches can be counted without going through them."""

    steps: tuple[Step, ...]
    tail: tuple[Step, ...]
    weight: Expression
    heavy: bool  # a sum of its weights may overflow
    cost: float  # expected, in simple operations
    matches: float  # expected


@dataclass(frozen=True)
class Draw:
    """A join in which each step goes on with one value, taken at random. A pick takes it from its
    first mask. `cost` is that of one try, and `candidates` how many different tries to expect."""

    steps: tuple[Step, ...]
    weight: int
    cost: float
    candidates: float


@dataclass(frozen=True)
class Change:
    """Adds a fact, removes one unless it is `kept`, or updates the values of a cell's one row."""

    action: Literal["add", "remove", "update"]
    store: Store
    key: tuple[Expression, ...]
    values: tuple[Expression, ...]
    kept: Expression = 0


@dataclass(frozen=True)
class Repeat:
    """An `every`. Its matches are gathered, and sorted by `order` if they compete for facts. Each
    then fires as often as its weight says, while `available` has a match."""

    join: Join
    slots: tuple[int, ...]  # that the join binds
    order: tuple[Expression, ...]
    available: Join
    removals: tuple[Change, ...]
    additions: tuple[Change, ...]


@dataclass
class RulePlan:
    """A firing makes its removals, those of its repeats, its additions and those of its repeats."""

    rule: Rule
    conjunction: Conjunction  # the facts that a match rests on
    join: Join
    slots: tuple[int, ...]  # that tell one match from another
    owner: Expression  # a player's number, or -1 for chance
    removals: tuple[Change, ...]
    repeats: tuple[Repeat, ...]
    additions: tuple[Change, ...]
    draw: Draw | None = None  # if that is tried before the matches are counted
    #: All that the join reads and play can change, if that is few enough bits to index its totals.
    deciders: tuple[Store, ...] = ()
    #: The rules, and after them the invariants, that may gain matches by a firing, or lose some.
    gains: set[int] = field(default_factory=set)
    losses: set[int] = field(default_factory=set)


@dataclass(frozen=True)
class Sum:
    """Adds `amount` to the account `to` for each match, or for each choice of the `distinct`."""

    join: Join
    amount: Expression
    to: Expression
    distinct: tuple[int, ...] | None


@dataclass(frozen=True)
class ClausePlan:
    """Input number K is in the slot -1 - K."""

    join: Join
    outputs: tuple[Expression, ...]


@dataclass
class DensePlan:
    """`rules` are the program's, and then those of each restriction."""

    schema: Schema
    encoding: Encoding
    bounds: Bounds
    stores: Mapping[Relation, Store]
    rules: Sequence[RulePlan]
    restrictions: Sequence[tuple[frozenset[str], range]]  # the names it restricts, and its rules
    invariants: Sequence[Join]
    patterns: Sequence[Join]
    measures: Sequence[Sum]
    payoffs: Sequence[Sum]
    procedures: Mapping[Mode, Sequence[ClausePlan]]
