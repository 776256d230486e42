"""A program's dead ends in groups, so that wins are told from the rest."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from playproof.base.clock import check_time
from playproof.ceptre.analysis.routes import Routes
from playproof.ceptre.engine.graph import StateGraph
from playproof.ceptre.kernel.parts import all_conclusions, all_premises
from playproof.ceptre.kernel.players import payoffs, player_names
from playproof.ceptre.kernel.position import Setting
from playproof.ceptre.kernel.program import Atom, Program

# Only the nearest dead ends are looked at: so many, or fewer if they would hold so many facts.
_MAX_ENDS, _MAX_FACTS = 5000, 500_000
_MAX_GROUPS = 12


class Ending(NamedTuple):
    """Dead ends that are alike, and a shortest play to one of them.

    `results` are their facts that some rule makes and none looks at, such as `winner x`. Where that
    would give many groups, only the predicates are named. `goal` says whether they match the goal,
    if one was given, and `payoffs` what each player gets in the one that `moves` lead to.
    """

    states: int
    results: list[str]
    goal: bool | None
    payoffs: dict[str, int]
    moves: list[str]
    state: list[str]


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
    """Groups of the nearest of these dead ends, those that match the pattern `goal` first."""
    program = setting.program
    predicates, show = _result_predicates(program), program.signature.show_fact
    kinds: dict[int, tuple[bool | None, tuple[int, ...], list[str]]] = {}
    for state in ends[: min(_MAX_ENDS, _MAX_FACTS // (len(setting.trace.facts) + 1) + 1)]:
        check_time()
        position = graph.position(state)
        results = sorted(show(fact) for p in predicates for fact in position.facts.of(p))
        matches = None if goal is None else bool(graph.matches[goal][state])
        kinds[state] = matches, payoffs(position) if program.payoffs else (), results

    groups: dict[Hashable, list[int]] = {}
    for state, (matches, paid, results) in kinds.items():
        groups.setdefault((matches, paid, *results), []).append(state)
    if len(groups) > _MAX_GROUPS:
        groups = {}
        for state, (matches, paid, results) in kinds.items():
            results[:] = dict.fromkeys(fact.split()[0] for fact in results)
            leaders = tuple(payoff == max(paid) for payoff in paid)
            groups.setdefault((matches, leaders, *results), []).append(state)

    ranked = sorted(groups.values(), key=lambda states: (not kinds[states[0]][0], -len(states)))
    endings = []
    for states in ranked[:_MAX_GROUPS]:
        matches, paid, results = kinds[states[0]]
        moves, end = routes.to(states[0])
        by_player = dict(zip(player_names(program), paid, strict=False))
        state_shown = program.signature.show_facts(end.facts)
        endings.append(Ending(len(states), results, matches, by_player, moves, state_shown))
    return endings
