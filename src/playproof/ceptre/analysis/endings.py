"""A program's dead ends in groups, so that wins are told from the rest."""

from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from playproof.base.clock import check_time
from playproof.ceptre.analysis.routes import Routes
from playproof.ceptre.engine.graph import StateGraph
from playproof.ceptre.kernel.parts import all_conclusions, all_premises
from playproof.ceptre.kernel.players import player_names
from playproof.ceptre.kernel.position import Setting
from playproof.ceptre.kernel.program import Atom, Program

# Facts are read only in the nearest dead ends: so many, or fewer if they would hold so many facts.
_MAX_ENDS, _MAX_FACTS = 5000, 500_000
_MAX_GROUPS = 12


class Ending(NamedTuple):
    """Dead ends that are alike, and a shortest play to one of them.

    `results` are their facts that some rule makes and none looks at, such as `winner x`. Where that
    would give many groups, only the predicates are named. `goal` says whether they match the goal,
    if one was given, and `payoffs` what each player gets in the one that `moves` lead to. `mixed`
    says whether the others pay differently.
    """

    states: int
    results: list[str]
    goal: bool | None
    payoffs: dict[str, int]
    moves: list[str]
    state: list[str]
    mixed: bool


class _Kind(NamedTuple):
    state: int
    matches: bool | None
    paid: tuple[int, ...]
    results: tuple[str, ...] = ()


def _result_predicates(program: Program) -> set[str]:
    made = (part for rule in program.rules for part in all_conclusions(rule))
    premises = [premise for rule in program.rules for premise in all_premises(rule)]
    premises += (p for clauses in program.clauses.values() for c in clauses for p in c.body)
    looked_at = {premise.predicate for premise in premises if isinstance(premise, Atom)}
    return {part.predicate for part in made if isinstance(part, Atom)} - looked_at


def group_endings(
    setting: Setting,
    graph: StateGraph,
    ends: Sequence[int],
    goal: int | None,
    routes: Routes,
) -> list[Ending]:
    """Groups of these dead ends, those that match the pattern `goal` first."""
    program = setting.program
    most = min(_MAX_ENDS, _MAX_FACTS // (len(setting.trace.facts) + 1) + 1)
    by_outcome = len(ends) > most and (goal is not None or program.payoffs)
    groups = _merged(_kinds(program, graph, ends, goal)) if by_outcome else []
    if len(groups) < 2:  # only their facts can tell them apart
        nearest = ends[:most]
        kinds = list(_with_results(program, graph, _kinds(program, graph, nearest, goal)))
        groups = _alike(kinds, lambda kind: kind[1:])
        groups = groups if len(groups) <= _MAX_GROUPS else _merged(map(_without_arguments, kinds))
    groups.sort(key=lambda group: (not group[0].matches, -len(group)))
    endings = []
    for group in groups[:_MAX_GROUPS]:
        state, matches, paid, results = group[0]
        moves, end = routes.to(state)
        by_player = dict(zip(player_names(program), paid, strict=False))
        shown, mixed = program.signature.show_facts(end.facts), any(k.paid != paid for k in group)
        endings.append(Ending(len(group), list(results), matches, by_player, moves, shown, mixed))
    return endings


def _kinds(
    program: Program, graph: StateGraph, ends: Sequence[int], goal: int | None
) -> Iterator[_Kind]:
    """What the search itself has noted of each dead end."""
    for state in ends:
        check_time()
        row = bisect_left(graph.dead_ends, state)
        paid = tuple([column[row] for column in graph.payoffs]) if program.payoffs else ()
        yield _Kind(state, None if goal is None else bool(graph.matches[goal][state]), paid)


def _with_results(program: Program, graph: StateGraph, kinds: Iterable[_Kind]) -> Iterator[_Kind]:
    predicates, show = _result_predicates(program), program.signature.show_fact
    for kind in kinds:
        facts = graph.position(kind.state).facts
        yield kind._replace(results=tuple(sorted(show(f) for p in predicates for f in facts.of(p))))


def _without_arguments(kind: _Kind) -> _Kind:
    return kind._replace(results=tuple(dict.fromkeys(fact.split()[0] for fact in kind.results)))


def _merged(kinds: Iterable[_Kind]) -> list[list[_Kind]]:
    """Groups in which payoffs may differ, as long as the same players lead."""

    def key(kind: _Kind) -> Hashable:
        best = max(kind.paid, default=0)
        return kind.matches, kind.results, *[payoff == best for payoff in kind.paid]

    return _alike(kinds, key)


def _alike(kinds: Iterable[_Kind], key: Callable[[_Kind], Hashable]) -> list[list[_Kind]]:
    groups: dict[Hashable, list[_Kind]] = {}
    for kind in kinds:
        groups.setdefault(key(kind), []).append(kind)
    return list(groups.values())
