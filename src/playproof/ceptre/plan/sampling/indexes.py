"""The indexes that a plan's joins need, and the form of each."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from playproof.ceptre.plan.sampling.joins import Join, Plan
from playproof.ceptre.plan.sampling.scope import SamplingSchema
from playproof.ceptre.plan.schema import Condition, Relation, Scan, Unless


class Index(NamedTuple):
    """The tokens of a relation, in groups that agree on the `key` columns."""

    id: int
    key: tuple[int, ...]
    unique: bool  # groups are tuples, made anew at each change, and tokens keep no place
    dense: bool  # empty groups stay, as there cannot be many
    #: The one column outside the key, if groups hold its terms in place of tokens.
    bare: int | None
    piled: bool  # the groups are also kept as distinct rows with counts


class Indexes:
    def __init__(self, schema: SamplingSchema, plan: Plan) -> None:
        self.relations = [relation for relation in schema.all_relations() if relation.scanned]
        #: By a relation and a key, whether its first use found no two rows with the same key.
        self._wanted: dict[tuple[Relation, tuple[int, ...]], bool] = {}
        self._contested: set[Relation] = set()  # those that one join claims two rows of
        pairs = zip((*schema.rules, *schema.patterns), (*plan.rules, *plan.patterns), strict=True)
        for conjunction, join in pairs:
            if conjunction is not None and join is not None:
                self._collect(conjunction.conditions, join)
        for relation in self.relations:
            if relation.id in plan.piled and relation.fixed is None:
                # This one finds a copy to remove.
                self._wanted.setdefault((relation, tuple(range(relation.width))), False)
        self._indexes: dict[Relation, dict[tuple[int, ...], Index]] = {}
        for number, ((relation, key), unique) in enumerate(self._wanted.items()):
            dense = len(key) == 1 and schema.is_small(relation, key[0])
            bare, piled = self._bare(relation, key), relation.id in plan.piled
            index = Index(number, key, unique, dense, bare, piled)
            self._indexes.setdefault(relation, {})[key] = index

    def _collect(self, conditions: Sequence[Condition], join: Join) -> None:
        claims = Counter(c.relation for c in conditions if isinstance(c, Scan) and c.claimed)
        self._contested.update(relation for relation, count in claims.items() if count > 1)
        for step in join:
            condition = conditions[step.position]
            if isinstance(condition, Unless):
                self._collect(condition.conditions, step.inner)
            elif isinstance(condition, Scan) and condition.relation.width:
                self._wanted.setdefault((condition.relation, step.key), step.unique)

    def _bare(self, relation: Relation, key: tuple[int, ...]) -> int | None:
        rest = [column for column in range(relation.width) if column not in key]
        plain = relation.fixed is not None and relation not in self._contested
        return rest[0] if plain and len(rest) == 1 else None

    def of(self, relation: Relation) -> Iterable[Index]:
        return self._indexes.get(relation, {}).values()

    def get(self, relation: Relation, key: tuple[int, ...]) -> Index:
        return self._indexes[relation][key]
