"""The causal graph of a play's latest steps, and why one fact holds."""

from collections.abc import Sequence
from typing import NamedTuple

from playproof.base.stored import Json
from playproof.ceptre.analysis.causes import Causes, Copy
from playproof.ceptre.analysis.drawing import action_graph, fact_graph
from playproof.ceptre.kernel.moves import Firing
from playproof.proof.graph import Graph, Node
from playproof.server.studio.work.programs import Draft
from playproof.server.studio.work.replay import Replay, replay_of


class Question(NamedTuple):
    #: A fact, whose newest copy is explained.
    fact: str | None = None
    #: Whether facts are drawn between the steps.
    facts: bool = True
    #: About how many edges to draw of the latest steps, and as many again of the fact's causes.
    size: int = 60


def explain(draft: Draft, moves: Sequence[str], question: Question) -> dict[str, Json]:
    replay = replay_of(draft).require(moves)
    # Readings and `(quiesce)` are moves but not steps, so the two are numbered apart.
    made = [(n, f) for n in range(len(moves)) if (f := replay.state(n + 1).firing) is not None]
    causes = _causes(replay, [firing for _, firing in made], exact=question.fact is not None)
    goal = None if question.fact is None else causes.find(question.fact)
    ancestors = causes.ancestors([] if goal is None or goal.maker is None else [goal.maker])
    latest = _last(causes, range(len(made)), question.size // (2 if goal else 1))
    steps = sorted({*latest, *_last(causes, ancestors, question.size)})
    if question.facts:
        graph, chosen = _with_facts(causes, steps, goal), goal and f"x{goal.id}"
    else:
        graph = action_graph(causes, steps, goal, stages=False)
        # The library wraps these for Graphviz, but to the page a second line is a note.
        graph = Graph(
            (n._replace(label=n.label.replace("\n", " ")) for n in graph.nodes), graph.edges
        )
        chosen = None if goal is None or goal.maker is None else f"t{goal.maker}"
    return {
        "graph": graph.to_json(),
        "drawn": len(steps),
        "steps": len(made),
        "chosen": chosen,
        "because": None if goal is None else [made[step][0] for step in ancestors],
    }


_last_causes: list[Causes] = []


def _causes(replay: Replay, firings: list[Firing], *, exact: bool) -> Causes:
    """Those of the last request, carried on if they are of this play.

    Unless `exact`, they may go on beyond it: later steps change nothing about earlier ones.
    """
    causes = _last_causes.pop() if _last_causes else None
    shared = min(len(causes.events), len(firings)) if causes else 0
    if (
        causes is None
        or causes.setting is not replay.setting
        or (exact and len(causes.events) > shared)
        or (shared and causes.events[shared - 1].firing is not firings[shared - 1])
    ):
        causes = Causes.of(replay.setting.start(), (), False)
    for firing in firings[len(causes.events) :]:
        causes.add(firing)
    _last_causes.append(causes)
    return causes


def _last(causes: Causes, steps: Sequence[int], edges: int) -> list[int]:
    """As many of the last steps as have this many edges, and at least one."""
    taken: list[int] = []
    for step in reversed(steps):
        event = causes.events[step]
        edges -= max(len(event.consumed) + len(event.read) + len(event.made), 1)
        if edges < 0 and taken:
            break
        taken.append(step)
    return taken


def _with_facts(causes: Causes, steps: list[int], goal: Copy | None) -> Graph:
    """In the order of time, so that each node comes after its sources."""
    graph = fact_graph(causes, steps, None, stages=False)
    nodes, order = {node.id: node for node in graph.nodes}, []
    if goal is not None:
        label = causes.setting.program.signature.show_fact(goal.fact)
        nodes[f"x{goal.id}"] = Node(f"x{goal.id}", label, "goal")
    for step in steps:
        event = causes.events[step]
        order += [f"x{copy.id}" for copy in (*event.consumed, *event.read)]
        order += [f"t{step}", *(f"x{copy.id}" for copy in event.made)]
    return Graph(
        (nodes[id_] for id_ in dict.fromkeys((*order, *nodes)) if id_ in nodes), graph.edges
    )
