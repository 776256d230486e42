"""The code that keeps a state's relations.

A copy of a fact is a token: an object with its columns and its place in each index. An index is a
list of tokens, or a dictionary of such lists, so a token is drawn, added or removed in constant
time. A relation that never changes is kept in tuples, which are fewer reads from memory. A relation
without columns is a counter. The kernel reads a `mirror` instead.

Names in the code: `n3` counts relation 3; `i5` is index 5, and `h5` the most that any of its groups
has held. A token's `c1` is column 1, and `s5` its place in index 5. If the relation is piled, `p5`
has the same groups as distinct rows with counts.
"""

from collections.abc import Iterable, Sequence

from playproof.ceptre.engine.python.writer import Writer, as_key, as_tuple
from playproof.ceptre.plan.sampling.indexes import Index, Indexes
from playproof.ceptre.plan.schema import Relation


class Storage:
    def __init__(self, indexes: Indexes, out: Writer) -> None:
        self._indexes, self._out = indexes, out

    def _name(self, letter: str, relation: Relation, index: Index) -> str:
        """What never changes is global, and the rest belongs to one state."""
        name = f"{letter}{index.id}"
        return self._out.shared(name) if relation.fixed is None else name

    def counter(self, relation: Relation) -> str:
        return self._out.shared(f"n{relation.id}")

    def group(self, relation: Relation, index: Index, terms: Iterable[str]) -> str:
        """An expression for the tokens that have these terms in the key's columns."""
        name = self._name("i", relation, index)
        if not index.key:
            return name
        return f"{name}[{as_key(terms)}]" if index.dense else f"{name}.get({as_key(terms)}, ())"

    def piles(self, relation: Relation, index: Index, terms: Iterable[str]) -> str:
        """Like `group`, for pairs of a distinct row and its count."""
        return f"{self._name('p', relation, index)}.get({as_key(terms)}, nothing).items()"

    def largest(self, relation: Relation, index: Index) -> str:
        return self._name("h", relation, index)

    def declare(self, relation: Relation) -> None:
        """Write the class of a changing relation's tokens."""
        columns = (f"c{column}" for column in range(relation.width))
        places = (f"s{index.id}" for index in self._indexes.of(relation) if not index.unique)
        self._out.line(f"class T{relation.id}: __slots__ = {(*columns, *places)}")

    def load(self, relation: Relation, rows: str) -> None:
        """Create a relation's indexes, and fill them."""
        out = self._out
        if not relation.width:
            out.line(f"{self.counter(relation)} = len({rows})")
            return
        for index in self._indexes.of(relation):
            name = self._name("i", relation, index)
            if index.key:
                out.line(f"{name} = defaultdict({'tuple' if index.unique else 'list'})")
                out.line(f"{self.largest(relation, index)} = 0")
            else:
                out.line(f"{name} = []")
            if index.piled:
                out.line(f"{self._name('p', relation, index)} = {{}}")
        columns = [f"c{column}" for column in range(relation.width)]
        with out.block(f"for {as_tuple(columns)} in {rows}:"):
            self._pile(relation, columns, 1)
            if relation.fixed is None:
                self._insert(relation, columns)
            else:
                self._insert_fixed(relation, columns)
        if relation.fixed is not None:
            self._freeze(relation)

    def _insert_fixed(self, relation: Relation, columns: Sequence[str]) -> None:
        self._out.line(f"t = {as_tuple(columns)}")
        for index in self._indexes.of(relation):
            key = as_key(columns[column] for column in index.key)
            group = f"i{index.id}[{key}]" if index.key else f"i{index.id}"
            self._out.line(f"{group}.append({'t' if index.bare is None else columns[index.bare]})")

    def _freeze(self, relation: Relation) -> None:
        for index in self._indexes.of(relation):
            if index.key:
                name = f"i{index.id}"
                self._out.line(
                    f"{name} = defaultdict(tuple, zip({name}, map(tuple, {name}.values())))",
                    f"h{index.id} = max(map(len, {name}.values()), default=0)",
                )

    def tokens(self, relation: Relation) -> str:
        """An expression for the row of each of a relation's tokens."""
        if not relation.width:
            return f"[()] * {self.counter(relation)}"
        index = min(self._indexes.of(relation), key=lambda index: len(index.key))
        name = self._name("i", relation, index)
        row = as_tuple(f"t.c{column}" for column in range(relation.width))
        groups = f"{name}.values()" if index.key else f"({name},)"
        return f"[{row} for b in {groups} for t in b]"

    def add(self, relation: Relation, columns: Sequence[str]) -> None:
        self._reflect(relation, columns, 1)
        if relation.scanned and relation.width:
            self._insert(relation, columns)
        elif relation.scanned:
            self._out.line(f"{self.counter(relation)} += 1")

    def remove(self, relation: Relation, token: str) -> None:
        self._reflect(relation, [f"{token}.c{column}" for column in range(relation.width)], -1)
        if not relation.width:
            self._out.line(f"{self.counter(relation)} -= 1")
        for index in self._indexes.of(relation):
            self._leave(index, token)

    def remove_row(self, relation: Relation, columns: Sequence[str]) -> None:
        """Remove a token that is known only by its columns."""
        if not relation.scanned:
            self._reflect(relation, columns, -1)
            return
        if relation.width:
            finest = max(self._indexes.of(relation), key=lambda index: len(index.key))
            key = finest.key
            rest = [f"t.c{i} == {c}" for i, c in enumerate(columns) if i not in key]
            group = self.group(relation, finest, (columns[column] for column in key))
            with self._out.block(f"for t in {group}:"):
                self._out.line(f"if {' and '.join(rest) or 'True'}: break")
        self.remove(relation, "t")

    def rewrite(self, relation: Relation, token: str, changes: dict[int, str]) -> None:
        """Turn a consumed token into a produced one, and touch only the indexes that notice."""
        if not changes:
            return
        columns = [f"{token}.c{column}" for column in range(relation.width)]
        moved = [index for index in self._indexes.of(relation) if changes.keys() & index.key]
        self._reflect(relation, columns, -1)
        for index in moved:
            self._leave(index, token)
        for column, term in changes.items():
            self._out.line(f"{columns[column]} = {term}")
            columns[column] = term if term.isidentifier() else columns[column]
        for index in moved:
            self._enter(index, token, columns)
        self._reflect(relation, columns, 1)

    def _insert(self, relation: Relation, terms: Sequence[str]) -> None:
        indexes = list(self._indexes.of(relation))
        self._out.line(f"t = T{relation.id}()", *(f"t.c{i} = {c}" for i, c in enumerate(terms)))
        columns = [term if term.isidentifier() else f"t.c{i}" for i, term in enumerate(terms)]
        for index in indexes:
            self._enter(index, "t", columns)

    def _enter(self, index: Index, token: str, columns: Sequence[str]) -> None:
        name, place = self._out.shared(f"i{index.id}"), f"{token}.s{index.id}"
        if not index.key:
            self._out.line(f"{place} = len({name})", f"{name}.append({token})")
            return
        key = as_key(columns[column] for column in index.key)
        most = self._out.shared(f"h{index.id}")
        if index.unique:
            self._out.line(
                f"{name}[{key}] = b = {name}[{key}] + ({token},)",
                f"if len(b) > {most}: {most} = len(b)",
            )
            return
        self._out.line(
            f"b = {name}[{key}]",
            f"{place} = j = len(b)",
            f"b.append({token})",
            f"if j >= {most}: {most} = j + 1",
        )

    def _leave(self, index: Index, token: str) -> None:
        """The last token of the group fills the gap."""
        out, group = self._out, self._out.shared(f"i{index.id}")
        key = as_key(f"{token}.c{column}" for column in index.key)
        if index.key:
            out.line(f"b = {group}[{key}]")
            group = "b"
        if index.unique:
            name = f"i{index.id}[{key}]"
            out.line(
                f"if len(b) > 1: {name} = without(b, {token})",
                f"else: {name} = ()" if index.dense else f"else: del {name}",
            )
            return
        out.line(
            f"e = {group}.pop()",
            f"if e is not {token}: e.s{index.id} = j = {token}.s{index.id}; {group}[j] = e",
        )
        if index.key and not index.dense:
            out.line(f"elif not b: del i{index.id}[{key}]")

    def _pile(self, relation: Relation, columns: Sequence[str], copies: int) -> None:
        if piled := [index for index in self._indexes.of(relation) if index.piled]:
            self._out.line(f"row = {as_tuple(columns)}")
            for index in piled:
                key = as_key(f"row[{column}]" for column in index.key)
                self._out.line(f"pile({self._name('p', relation, index)}, {key}, row, {copies})")

    def _reflect(self, relation: Relation, columns: Sequence[str], copies: int) -> None:
        self._pile(relation, columns, copies)
        if relation.mirrored:
            name, arguments = self._out.constant(relation.name), as_tuple(columns[: relation.arity])
            mirror = self._out.shared("mirror")
            persistent = f"{columns[-1]} == 1" if relation.mixed else relation.persistent
            self._out.line(f"{mirror}(Fact({name}, {arguments}, {persistent}), {copies})")
