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
from typing import NamedTuple

from playproof.ceptre.engine.python.writer import Writer, as_key, as_tuple
from playproof.ceptre.plan.sampling.joins import Join, Plan
from playproof.ceptre.plan.sampling.scope import SamplingSchema
from playproof.ceptre.plan.schema import Condition, Relation, Scan, Unless


class Index(NamedTuple):
    id: int
    key: tuple[int, ...]
    unique: bool  # groups are tuples, made anew at each change, and tokens keep no place
    dense: bool  # empty groups stay, as there cannot be many


class Storage:
    def __init__(self, schema: SamplingSchema, plan: Plan, out: Writer) -> None:
        self._schema, self._out = schema, out
        self.relations = [relation for relation in schema.all_relations() if relation.scanned]
        self._indexes: dict[int, dict[tuple[int, ...], Index]] = {r.id: {} for r in self.relations}
        self._count = 0
        self._piled = plan.piled
        self._contested: set[int] = set()  # relations that one join claims two rows of
        pairs = zip((*schema.rules, *schema.patterns), (*plan.rules, *plan.patterns), strict=True)
        for conjunction, join in pairs:
            if conjunction is not None and join is not None:
                self._collect(conjunction.conditions, join)
        for relation in self.relations:
            if relation.id in plan.piled and relation.fixed is None:
                self._index(relation, tuple(range(relation.width)))  # finds a copy to remove

    def _collect(self, conditions: Sequence[Condition], join: Join) -> None:
        claims = [c.relation.id for c in conditions if isinstance(c, Scan) and c.claimed]
        self._contested.update(number for number in claims if claims.count(number) > 1)
        for step in join:
            condition = conditions[step.position]
            if isinstance(condition, Unless):
                self._collect(condition.conditions, step.inner)
            elif isinstance(condition, Scan) and condition.relation.width:
                self._index(condition.relation, step.key, step.unique)

    def _index(self, relation: Relation, key: tuple[int, ...], unique: bool = False) -> None:
        indexes = self._indexes[relation.id]
        if key not in indexes:
            dense = len(key) == 1 and self._schema.is_small(relation, key[0])
            indexes[key] = Index(self._count, key, unique, dense)
            self._count += 1

    def indexes(self, relation: Relation) -> Iterable[Index]:
        return self._indexes.get(relation.id, {}).values()

    def variables(self) -> list[str]:
        """The names that may hold the relations that change."""
        changing = [relation for relation in self.relations if relation.fixed is None]
        names = [f"{v}{index.id}" for r in changing for index in self.indexes(r) for v in "ihp"]
        return names + [f"n{relation.id}" for relation in changing]

    def group(self, relation: Relation, key: tuple[int, ...], terms: Iterable[str]) -> str:
        """An expression for the tokens that have these terms in the key's columns."""
        index = self._indexes[relation.id][key]
        if not key:
            return f"i{index.id}"
        wanted = as_key(terms)
        return f"i{index.id}[{wanted}]" if index.dense else f"i{index.id}.get({wanted}, ())"

    def bare(self, relation: Relation, key: tuple[int, ...]) -> int | None:
        """The one column outside the key, if groups can hold its terms in place of tokens."""
        rest = [column for column in range(relation.width) if column not in key]
        plain = relation.fixed is not None and relation.id not in self._contested
        return rest[0] if plain and len(rest) == 1 else None

    def piles(self, relation: Relation, key: tuple[int, ...], terms: Iterable[str]) -> str | None:
        """Like `group`, for pairs of a distinct row and its count. None if it is not piled."""
        if relation.id not in self._piled:
            return None
        return f"p{self._indexes[relation.id][key].id}.get({as_key(terms)}, nothing).items()"

    def largest(self, relation: Relation, key: tuple[int, ...]) -> str:
        return f"h{self._indexes[relation.id][key].id}"

    def declare(self, relation: Relation) -> None:
        """Write the class of a changing relation's tokens."""
        columns = (f"c{column}" for column in range(relation.width))
        places = (f"s{index.id}" for index in self.indexes(relation) if not index.unique)
        self._out.line(f"class T{relation.id}: __slots__ = {(*columns, *places)}")

    def load(self, relation: Relation, rows: str) -> None:
        """Create a relation's indexes, and fill them."""
        out = self._out
        if not relation.width:
            out.line(f"n{relation.id} = len({rows})")
            return
        for index in self.indexes(relation):
            out.line(
                f"i{index.id} = defaultdict({'tuple' if index.unique else 'list'}); h{index.id} = 0"
                if index.key
                else f"i{index.id} = []"
            )
            if relation.id in self._piled:
                out.line(f"p{index.id} = {{}}")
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
        for index in self.indexes(relation):
            key = as_key(columns[column] for column in index.key)
            bare = self.bare(relation, index.key)
            group = f"i{index.id}" + f"[{key}]" * bool(index.key)
            self._out.line(f"{group}.append({'t' if bare is None else columns[bare]})")

    def _freeze(self, relation: Relation) -> None:
        for index in self.indexes(relation):
            if index.key:
                name = f"i{index.id}"
                self._out.line(
                    f"{name} = defaultdict(tuple, zip({name}, map(tuple, {name}.values())))",
                    f"h{index.id} = max(map(len, {name}.values()), default=0)",
                )

    def tokens(self, relation: Relation) -> str:
        """An expression for the row of each of a relation's tokens."""
        if not relation.width:
            return f"[()] * n{relation.id}"
        index = min(self.indexes(relation), key=lambda index: len(index.key))
        row = as_tuple(f"t.c{column}" for column in range(relation.width))
        groups = f"i{index.id}.values()" if index.key else f"(i{index.id},)"
        return f"[{row} for b in {groups} for t in b]"

    def add(self, relation: Relation, columns: Sequence[str]) -> None:
        self._reflect(relation, columns, 1)
        if relation.scanned and relation.width:
            self._insert(relation, columns)
        elif relation.scanned:
            self._out.line(f"n{relation.id} += 1")

    def remove(self, relation: Relation, token: str) -> None:
        self._reflect(relation, [f"{token}.c{column}" for column in range(relation.width)], -1)
        if not relation.width:
            self._out.line(f"n{relation.id} -= 1")
        for index in self.indexes(relation):
            self._leave(index, token)

    def remove_row(self, relation: Relation, columns: Sequence[str]) -> None:
        """Remove a token that is known only by its columns."""
        if not relation.scanned:
            self._reflect(relation, columns, -1)
            return
        if relation.width:
            key = max(self.indexes(relation), key=lambda index: len(index.key)).key
            rest = [f"t.c{i} == {c}" for i, c in enumerate(columns) if i not in key]
            group = self.group(relation, key, (columns[column] for column in key))
            with self._out.block(f"for t in {group}:"):
                self._out.line(f"if {' and '.join(rest) or 'True'}: break")
        self.remove(relation, "t")

    def rewrite(self, relation: Relation, token: str, changes: dict[int, str]) -> None:
        """Turn a consumed token into a produced one, and touch only the indexes that notice."""
        if not changes:
            return
        columns = [f"{token}.c{column}" for column in range(relation.width)]
        moved = [index for index in self.indexes(relation) if changes.keys() & index.key]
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
        indexes = list(self.indexes(relation))
        self._out.line(f"t = T{relation.id}()", *(f"t.c{i} = {c}" for i, c in enumerate(terms)))
        columns = [term if term.isidentifier() else f"t.c{i}" for i, term in enumerate(terms)]
        for index in indexes:
            self._enter(index, "t", columns)

    def _enter(self, index: Index, token: str, columns: Sequence[str]) -> None:
        name, place = f"i{index.id}", f"{token}.s{index.id}"
        if not index.key:
            self._out.line(f"{place} = len({name})", f"{name}.append({token})")
            return
        key = as_key(columns[column] for column in index.key)
        if index.unique:
            self._out.line(
                f"{name}[{key}] = b = {name}[{key}] + ({token},)",
                f"if len(b) > h{index.id}: h{index.id} = len(b)",
            )
            return
        self._out.line(
            f"b = {name}[{key}]",
            f"{place} = j = len(b)",
            f"b.append({token})",
            f"if j >= h{index.id}: h{index.id} = j + 1",
        )

    def _leave(self, index: Index, token: str) -> None:
        """The last token of the group fills the gap."""
        out, group = self._out, f"i{index.id}"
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
        if relation.id in self._piled:
            self._out.line(f"row = {as_tuple(columns)}")
            for index in self.indexes(relation):
                key = as_key(f"row[{column}]" for column in index.key)
                self._out.line(f"pile(p{index.id}, {key}, row, {copies})")

    def _reflect(self, relation: Relation, columns: Sequence[str], copies: int) -> None:
        self._pile(relation, columns, copies)
        if relation.mirrored:
            name, arguments = self._out.constant(relation.name), as_tuple(columns[: relation.arity])
            persistent = f"{columns[-1]} == 1" if relation.mixed else relation.persistent
            self._out.line(f"mirror(Fact({name}, {arguments}, {persistent}), {copies})")
