"""From a setting to running code: plan, generate, and remember the result for each plan."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from playproof.base.clock import check_time
from playproof.ceptre.engine.interface import Task
from playproof.ceptre.engine.python.codegen import Generator
from playproof.ceptre.engine.python.linking import Code, Functions
from playproof.ceptre.kernel.patterns import Var, calculate
from playproof.ceptre.kernel.search import Search
from playproof.ceptre.kernel.signature import MAX_RANGE
from playproof.ceptre.kernel.syntax import Place
from playproof.ceptre.kernel.terms import Compound, Fact, Facts, compound
from playproof.ceptre.plan.sampling.joins import Plan, make_plan, piled
from playproof.ceptre.plan.sampling.scope import SamplingSchema
from playproof.ceptre.plan.sampling.steps import Steps
from playproof.ceptre.plan.schema import Row, Solve

_MAX_ANSWERS = 50_000  # calls remembered for one premise
_MAX_PLANS = 64

#: A match's weight, and what its rule's `fire` function takes.
Listed = tuple[int, Any]


class Layout(NamedTuple):
    """A state, ready to be loaded any number of times."""

    rows: Mapping[int, Sequence[Row]]
    mirror: Facts
    size: int  # distinct facts
    plan: Plan
    code: Code


class Compiled:
    """A task's plans and their code. Its patterns are the invariants, then the task's own
    patterns, then its measures and then the payoffs."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.setting = setting = task.setting
        self.invariants = tuple(task.invariants)
        self.first_pattern = len(task.invariants)
        self.first_measure = self.first_pattern + len(task.patterns)
        queries = [invariant.pattern for invariant in task.invariants]
        queries += (*task.patterns, *(measure.query for measure in task.measures))
        self.first_payoff = len(queries)
        queries += (payoff.pattern for payoff in setting.program.payoffs)
        self.schema = SamplingSchema(setting, queries)
        self.stage_names = list(self.schema.stages)
        self.records = task.record
        self._codes: dict[Plan, Code] = {}
        self._answers: dict[Solve, _Answers] = {}
        #: What the last machine to close has left.
        self.spare: Functions | None = None
        self.start = self.lay_out(Facts(setting.trace.facts))

    def lay_out(self, facts: Facts, like: Layout | None = None) -> Layout:
        """Sort a state's facts into relations. It gets its own joins, or those of `like`."""
        rows: dict[int, list[Row]] = {r.id: [] for r in self.schema.relations.values()}
        mirror, size = Facts(), 0
        for fact, copies in facts:
            check_time()
            relation = self.schema.relation_of(fact)
            if relation.mirrored:
                mirror.add(fact, copies)
            if relation.scanned and relation.fixed is None:
                rows[relation.id] += [relation.row(fact)] * copies
            size += 1
        if like is None:
            plan = make_plan(self.schema, rows)
        else:
            plan = like.plan._replace(piled=piled(self.schema, rows))
        return Layout(rows, mirror, size, plan, self._compile(plan))

    def functions(self, layout: Layout) -> Functions:
        spare, self.spare = self.spare, None
        return spare if spare is not None and spare.code is layout.code else Functions(layout.code)

    def steps(self, plan: Plan) -> Steps:
        return Steps(self.schema, plan, guards=len(self.invariants), record=self.records)

    def _compile(self, plan: Plan) -> Code:
        if plan not in self._codes:
            if len(self._codes) == _MAX_PLANS:
                self._codes.clear()
            schema = self.schema
            generator = Generator(self.steps(plan))
            names = {**_RUNTIME, "fixed": [relation.fixed for relation in schema.all_relations()]}
            self._codes[plan] = Code(generator, names, self._resolve)
        return self._codes[plan]

    def _resolve(self, constant: object) -> object:
        if not isinstance(constant, Solve):
            return constant
        return self._answers.setdefault(constant, _Answers(self.schema, constant))


class _Answers(dict[Any, list[Row]]):
    """The outputs of a call, by its inputs. With a bound there is a row for each proof;
    otherwise each row ends in its number of proofs."""

    def __init__(self, schema: SamplingSchema, solve: Solve) -> None:
        self._clauses = schema.setting.clauses
        self._expand = schema.proofs(solve) is not None
        self._call = solve.call._replace(arguments=tuple(map(Var, range(len(solve.call.inputs)))))

    def __missing__(self, key: Any) -> list[Row]:
        inputs = self._call.inputs
        given = iter((key,) if sum(inputs) == 1 else key)
        values = [next(given) if known else None for known in inputs]
        rows: list[Row] = []
        for match in Search(self._clauses, Facts()).matches((self._call,), values):
            pairs = zip(match.values, inputs, strict=True)
            outputs = tuple([term for term, known in pairs if not known and term is not None])
            rows += [outputs] * match.weight if self._expand else [(*outputs, match.weight)]
        if len(self) == _MAX_ANSWERS:
            self.clear()
        self[key] = rows
        return rows


def locate(matches: Sequence[Listed], drawn: int) -> Any:
    """The match that a number below the total weight names."""
    for weight, match in matches:
        if (drawn := drawn - weight) < 0:
            return match
    raise AssertionError("the draw exceeds the total weight")


def pile(groups: dict[object, dict[Row, int]], key: object, row: Row, copies: int) -> None:
    """Change a row's count. Nothing is kept for a count of 0."""
    group = groups.setdefault(key, {})
    if count := group.get(row, 0) + copies:
        group[row] = count
    elif len(group) > 1:
        del group[row]
    else:
        del groups[key]


def span(low: int, high: int, place: Place) -> range:
    """The numbers of an interval."""
    if high - low >= MAX_RANGE:
        raise place.fault("long interval", limit=MAX_RANGE)
    return range(low, high + 1)


def without(group: tuple[object, ...], token: object) -> tuple[object, ...]:
    return tuple([other for other in group if other is not token])


_RUNTIME = {
    "Compound": Compound,
    "Fact": Fact,
    "calculate": calculate,
    "compound": compound,
    "defaultdict": defaultdict,
    "locate": locate,
    "nothing": {},
    "pile": pile,
    "span": span,
    "weight": itemgetter(0),
    "without": without,
}
