"""How each relation is kept.

Some columns are keys, which together name a cell of an array. The others are values, which lie in
that cell: `coins ada 3` is a 3 in the cell of `ada`.
"""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

from playproof.ceptre.plan.dense.bounds import Bound, Bounds
from playproof.ceptre.plan.schema import Relation

MASK_BITS = 64


class Column(NamedTuple):
    """The codes that a column can hold. `bound` is there if it holds numbers."""

    low: int
    high: int
    bound: Bound | None
    seen: int = 0  # the greatest size of a number in the samples

    @property
    def size(self) -> int:
        return self.high - self.low + 1

    def packed(self, bounds: Bounds, spare_bits: int) -> "Column":
        """The room for this column in a stored state. It has a bound only if that is a guess.

        It includes 0, which an empty row holds.
        """
        low, high = min(self.low, 0), max(self.high, 0)
        guess = (1 << max(self.seen, 2).bit_length() + spare_bits) - 1
        if self.bound is None or high - low <= 2 * guess:
            return Column(low, high, None)
        now = max(low, -guess - 1), min(high, guess)
        bound = bounds.guess(
            (self.bound, "packed"), self.bound.subject, now, (low, high), 64, "packed"
        )
        return Column(bound.low, bound.high, bound)


class Index(NamedTuple):
    """For each choice of the `given` keys, a mask of the codes that some other keys have.

    There is one such key, or two for a plane, such as the squares of a board, row after row.
    """

    given: tuple[int, ...]
    columns: tuple[int, ...]


class Store:
    """A relation's layout under today's bounds. Lowering adds the indexes that it needs."""

    def __init__(
        self,
        relation: Relation,
        columns: Sequence[Column],
        values: tuple[int, ...],
        copies: Column,
        rows: Bound,
    ) -> None:
        assert copies.bound
        self.relation, self.columns, self.values = relation, columns, values
        self.keys = tuple(column for column in range(len(columns)) if column not in values)
        #: The count of a row, as if it were a column.
        self.count = copies
        #: The most copies of one fact, and the most rows in one cell.
        self.copies, self.rows = copies.bound, rows
        self.indexes: list[Index] = []
        #: Whether a rule draws from it, and the indexes whose largest group that needs to know.
        self.is_drawn = False
        self.leads: set[Index] = set()

    @property
    def is_set(self) -> bool:
        return self.copies.high == 1

    @property
    def is_listed(self) -> bool:
        """Whether a cell holds a list of rows, and not just one."""
        return self.rows.high > 1

    @property
    def is_bits(self) -> bool:
        """Whether the masks say all, so that no cells are needed."""
        return self.is_set and bool(self.keys) and not self.values

    def index(self, given: tuple[int, ...], *columns: int) -> Index:
        if (index := Index(given, columns)) not in self.indexes:
            self.indexes.append(index)
        return index

    def is_full(self, index: Index) -> bool:
        """Whether each bit of the index stands for one cell."""
        return len(index.given) + len(index.columns) == len(self.keys)

    def primary(self) -> Index:
        """The index that serves as the facts themselves where there are no cells."""
        full = [index for index in self.indexes if self.is_full(index)]
        if full:
            return max(full, key=lambda index: self.cells(index.columns))
        column = max(self.keys, key=lambda key: self.columns[key].size)
        return self.index(tuple(key for key in self.keys if key != column), column)

    def cells(self, keys: Sequence[int]) -> int:
        return prod(self.columns[key].size for key in keys)

    def total_words(self) -> int:
        """The memory that it takes, at most."""
        rows = 0 if self.is_bits else (self.rows.high + 1) * (len(self.values) + 1)
        masks = sum(self.cells(index.given) * self.words(index) for index in self.indexes)
        partial = (index for index in self.indexes if not self.is_full(index))
        return (
            self.cells(self.keys) * rows
            + masks
            + sum(self.cells(i.given + i.columns) for i in partial)
        )

    def words(self, index: Index) -> int:
        """The length of one mask."""
        return -(-self.cells(index.columns) // MASK_BITS)
