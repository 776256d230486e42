"""The passes that need no sampled states. They find most programs that cannot be compiled."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from playproof.ceptre.kernel.position import Setting
from playproof.ceptre.kernel.program import Query, Restriction
from playproof.ceptre.kernel.syntax import Place
from playproof.ceptre.plan.dense.bounds import Bounds, Passed, Unsupported
from playproof.ceptre.plan.dense.encoding import Encoding, Vocabulary
from playproof.ceptre.plan.dense.flattening import Flattener
from playproof.ceptre.plan.schema import Schema

_MAX_RULES = 2000  # the sum of their weights must fit in a word


class Questions(NamedTuple):
    """What a plan must answer, beside the moves and the payoffs."""

    invariants: Sequence[Query] = ()
    patterns: Sequence[Query] = ()
    measures: Sequence[tuple[Query, int | None]] = ()  # with the slot to add up, if any
    restrictions: Sequence[Restriction] = ()


@contextmanager
def locating(setting: Setting, place: Place | None = None) -> Iterator[None]:
    """Give a refusal a place: the declaration that it is about, or this one, or the `#trace`."""
    program, place = setting.program, place or setting.trace.place
    try:
        yield
    except Passed:
        raise Unsupported("a number of more than 61 bits", place) from None
    except Unsupported as fault:
        signature = program.signature
        if declared := signature.types.get(fault.about) or signature.predicates.get(fault.about):
            place = Place(program.source, declared.at, declared.at + len(declared.name))
        raise Unsupported(fault.construct, fault.place or place) from None


class Outline:
    """A setting's rules and some questions, flattened. Raises Unsupported."""

    def __init__(self, setting: Setting, questions: Questions) -> None:
        program = setting.program
        rules = [*program.rules, *(rule for each in questions.restrictions for rule in each.rules)]
        if len(rules) > _MAX_RULES:
            raise Unsupported(f"more than {_MAX_RULES:,} rules", rules[_MAX_RULES].place)
        queries = [*questions.invariants, *questions.patterns]
        queries += (query for query, _ in questions.measures)
        queries += (payoff.pattern for payoff in program.payoffs)
        self.questions = questions
        self.schema = Schema(setting, queries, rules)
        self.flattener = Flattener(self.schema)
        self.rules = [self.flattener.rule(rule) for rule in rules]
        self.queries = [self.flattener.query(query) for query in queries]
        with locating(setting):
            self._check_types()

    def _check_types(self) -> None:
        signature = self.schema.program.signature
        unclosed = {kind for kind, number in signature.numbers.items() if not number.closed}
        if loose := signature.open_types | unclosed:
            kind = min(loose)
            raise Unsupported(f"the type `{kind}`, which may hold undeclared terms", about=kind)
        encoding = Encoding(signature, Vocabulary(()), Bounds(), 1)
        for relation in self.schema.all_relations():
            for kind in relation.column_types:
                if not kind:
                    raise Unsupported(f"the undeclared predicate `{relation.name}`")
                if not encoding.is_number(kind):
                    encoding.size(kind)  # it refuses a type without end
