"""Which columns of a relation are keys, and the bounds on what it holds.

That a cell holds at most one row, that a fact has at most one copy and that a numeric key stays
small are proved where that is easy, and otherwise guessed from sampled states.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from math import prod

from playproof.ceptre.kernel.patterns import Pattern
from playproof.ceptre.plan.dense.bounds import MAX_COPIES, MAX_NUMBER, Bound, Bounds, Unsupported
from playproof.ceptre.plan.dense.encoding import Encoding
from playproof.ceptre.plan.dense.flattening import Flat, FlatRule
from playproof.ceptre.plan.dense.ranges import Ranges
from playproof.ceptre.plan.dense.stores import MASK_BITS, Column, Store
from playproof.ceptre.plan.schema import Relation, Row, Scan, nested

_MAX_CELLS = 1 << 18  # of one relation, as it is first laid out
_MAX_GROWN_CELLS = 1 << 21
_MAX_NUMERIC_KEY = 1024
_MAX_ROWS = 4096  # in one cell


def too_large(relation: Relation) -> Unsupported:
    construct = f"the predicate `{relation.name}`, which has too many possible facts"
    return Unsupported(construct, about=relation.name)


class Shape:
    """Which columns are keys. That never changes, so a wider plan tries matches in the same order.

    `samples` are the relation's rows in some states. With `generous`, nothing is guessed tightly.
    """

    def __init__(
        self,
        relation: Relation,
        samples: Sequence[Mapping[Row, int]],
        rules: Sequence[FlatRule],
        proved: Ranges,
        encoding: Encoding,
        bounds: Bounds,
        *,
        generous: bool,
    ) -> None:
        self.relation = relation
        self._samples = list({frozenset(rows.items()): rows for rows in samples}.values())
        self._typical = samples[:: 1 + len(samples) // 16]
        self._rules, self._bounds = rules, bounds
        self._fixed = relation.fixed is not None
        self._generous = generous and not self._fixed
        self._largest: dict[tuple[tuple[int, ...], tuple[int, ...]], int] = {}
        self._shares: dict[tuple[int, ...], float] = {}
        #: The least and the greatest number seen in each numeric column, and the proved range.
        self.seen: dict[int, tuple[int, int]] = {}
        self._proved: dict[int, tuple[int, int]] = {}
        self.sizes: dict[int, int] = {}
        rows = {row for sample in self._samples for row in sample}
        for column, kind in enumerate(relation.column_types):
            if encoding.is_number(kind):
                low, high = proved.get((relation, column), (0, 0))
                self._proved[column] = int(max(low, -MAX_NUMBER)), int(min(high, MAX_NUMBER))
                numbers = [encoding.code(row[column]) for row in rows]
                nearest = min(max(0, self._proved[column][0]), self._proved[column][1])
                self.seen[column] = min(numbers, default=nearest), max(numbers, default=nearest)
                low, high = self._key_range(column)
                self.sizes[column] = high - low + 1
            else:
                self.sizes[column] = encoding.size(kind)
        self.values = self._choose_values()
        self.keys = tuple(column for column in self.sizes if column not in self.values)
        self._set_bounds()

    def _is_small(self, column: int) -> bool:
        low, high = self._proved[column]
        return high - low < (_MAX_NUMERIC_KEY if self._fixed else 2 * MASK_BITS)

    def _key_range(self, column: int) -> tuple[int, int]:
        """The range that a numeric column would begin with as a key."""
        least, most = self._proved[column]
        if self._is_small(column):
            return least, most
        low, high = self.seen[column]
        spare = max(high - low, 4) // 2 + 1
        if self._generous:
            spare = max(6 * spare, MASK_BITS // (2 if least < min(low, 0) else 1) - 1 - high + low)
        first = min(low - spare, 0) if low < MASK_BITS else low - spare
        return max(least, first), min(most, high + spare)

    def _choose_values(self) -> tuple[int, ...]:
        values: list[int] = []
        terms = [column for column in self.sizes if column not in self.seen]
        if not self._fixed and self._most_rows(terms) <= 1 and self._stays_single(terms):
            values += self.seen  # as with the two coordinates of a piece
        for column in sorted(
            self.seen.keys() - values, key=lambda each: (-self.sizes[each], -each)
        ):
            keys = [other for other in self.sizes if other != column and other not in values]
            if self.sizes[column] > _MAX_NUMERIC_KEY:
                values.append(column)
            elif self._fixed or column >= self.relation.arity or self._most_rows(keys) > 1:
                continue
            elif not self._is_small(column) or not keys or self._stays_single(keys):
                values.append(column)
        while prod(self.sizes[c] for c in self.sizes if c not in values) > _MAX_CELLS:
            values.append(max(self.sizes.keys() - values, key=lambda c: (c in self.seen, c)))
        return tuple(sorted(values))

    def _most_rows(self, keys: Sequence[int]) -> int:
        cells = (Counter(tuple([row[k] for k in keys]) for row in rows) for rows in self._samples)
        return max((max(rows.values(), default=0) for rows in cells), default=0)

    def _stays_single(self, keys: Sequence[int]) -> bool:
        """Whether no rule adds a fact to a cell without taking one from it."""
        if self.relation.persistent:
            return False
        for flat, made in self._firings():
            taken = [s.arguments for s in flat.scans if s.relation is self.relation and s.consumed]
            before, after = (Counter(tuple(a[k] for k in keys) for a in x) for x in (taken, made))
            if after - before:
                return False
        return True

    def _firings(self) -> Iterator[tuple[Flat, list[tuple[Pattern, ...]]]]:
        """The premises of each rule and of each `every`, with the rows that they add here."""
        for rule in self._rules:
            for flat, made in ((rule.flat, rule.made), *((e.flat, e.made) for e in rule.everies)):
                yield flat, [fact.arguments for fact in made if fact.relation is self.relation]

    def _may_pile_up(self) -> bool:
        """Whether some rule seems to expect, or to make, several copies of one fact."""
        for flat, made in self._firings():
            claimed = [s.arguments for s in flat.scans if s.relation is self.relation and s.claimed]
            if len(set(claimed)) < len(claimed) or len(set(made)) < len(made):
                return True
            negated = (c for c, depth in nested(flat.conditions) if depth and isinstance(c, Scan))
            guarded = any(scan.relation is self.relation for scan in negated)
            # Such an `every` makes one fact for each row of a table, as for a board's squares.
            tabled = not flat.scans
            if made and not (guarded or tabled or any(scan.consumed for scan in flat.scans)):
                return True
        return False

    def _set_bounds(self) -> None:
        name, guess = f"`{self.relation.name}`", self._bounds.guess
        wary = self._generous and not self._stays_single(self.keys)
        self.most_copies = max(max(rows.values(), default=0) for rows in self._samples)
        piled = self.most_copies > 1
        copies = MAX_COPIES if piled or wary or (not self._fixed and self._may_pile_up()) else 1
        family = "" if self._fixed else "copies"
        subject = f"the number of copies of one {name} fact"
        self.copies = guess(
            (self, "copies"), subject, (0, copies), (0, MAX_COPIES), MAX_COPIES, family
        )
        rows = max(1, self._most_rows(self.keys)) if self.values else 1
        if self.values and not self._fixed and (rows > 1 or wary):
            rows = max(4 * rows, 32) if self._generous else 2 * rows
        cells = prod(self.sizes[key] for key in self.keys) * rows
        if cells > _MAX_GROWN_CELLS:
            raise too_large(self.relation)
        guessed = [key for key in self.keys if key in self.seen and not self._is_small(key)]
        room = int((_MAX_GROWN_CELLS / cells) ** (1 / (len(guessed) + bool(self.values) or 1)))
        subject = f"the number of {name} facts that differ only in their numbers"
        most = max(rows, min(rows * room, _MAX_ROWS)) if self.values else 1
        self.rows = guess((self, "rows"), subject, (0, rows), (0, most))
        self._ranges: dict[int, Bound] = {}
        for column, (least, most) in self._proved.items():
            low, high = (least, most) if column in self.values else self._key_range(column)
            extra = (high - low + 1) * (min(room, 256) - 1) // 2
            widest = max(least, low - extra), min(most, high + extra)
            subject = f"argument {column + 1} of {name}"
            self._ranges[column] = guess((self, column), subject, (low, high), widest, 2)

    def store(self, encoding: Encoding) -> Store:
        """The layout under today's bounds."""
        columns = []
        for column, kind in enumerate(self.relation.column_types):
            if bound := self._ranges.get(column):
                columns.append(
                    Column(bound.low, bound.high, bound, max(map(abs, self.seen[column])))
                )
            else:
                columns.append(Column(0, encoding.size(kind) - 1, None))
        copies = Column(0, self.copies.high, self.copies, self.most_copies)
        return Store(self.relation, columns, self.values, copies, self.rows)

    def largest(self, given: tuple[int, ...], columns: tuple[int, ...]) -> int:
        """The most different codes seen in some columns, for one choice of the `given` keys."""
        if (given, columns) not in self._largest:
            most, both = 1, given + columns
            for rows in self._typical[-3:] if columns else ():
                distinct = {tuple([row[column] for column in both]) for row in rows}
                most = max(most, *Counter(each[: len(given)] for each in distinct).values(), 1)
            self._largest[given, columns] = most
        return self._largest[given, columns]

    def share(self, columns: tuple[int, ...]) -> float:
        """How many different rows a state has in these columns, for each choice of their keys."""
        if columns not in self._shares:
            counts = [len({tuple([r[c] for c in columns]) for r in rows}) for rows in self._typical]
            choices = prod(self.sizes[column] for column in columns if column in self.keys)
            self._shares[columns] = max(sum(counts) / len(counts), 0.05) / choices
        return self._shares[columns]
