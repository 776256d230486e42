"""A play's causes as a graph, and as a proof term."""

import textwrap
from collections.abc import Sequence

from playproof.base.errors import LimitReached
from playproof.ceptre.analysis.causes import Causes, Copy
from playproof.ceptre.analysis.ordering import constraints, rounds
from playproof.proof.graph import Edge, Graph, Node

MAX_STEPS = 20_000  # in a graph of actions, whose pruning takes their square in bits


def fact_graph(causes: Causes, steps: Sequence[int], goal: Copy | None, *, stages: bool) -> Graph:
    """Steps and the facts between them. A dashed edge is a read."""
    show, chosen = causes.setting.program.signature.show_fact, set(steps)
    events = [(step, causes.events[step]) for step in steps]
    used = {copy for _, event in events for copy in (*event.consumed, *event.read)}
    made = {copy for _, event in events for copy in event.made}
    copies = used | ({goal} if goal else made)
    nodes = [
        Node(
            f"x{c.id}",
            show(c.fact),
            "goal" if c == goal else "given" if c.maker is None else "fact",
        )
        for c in sorted(copies, key=lambda copy: copy.id)
    ]
    edges: list[Edge] = []
    for step, event in events:
        if not (stages or event.consumed or event.made) and event.firing.rule.link:
            continue
        nodes.append(Node(f"t{step}", f"{step + 1}. {event.firing.label}"))
        edges += (Edge(f"x{copy.id}", f"t{step}") for copy in event.consumed)
        edges += (Edge(f"x{copy.id}", f"t{step}", dashed=True) for copy in event.read)
        edges += (Edge(f"t{step}", f"x{copy.id}") for copy in event.made if copy in copies)
        if stages and event.entry in chosen:
            edges.append(Edge(f"t{event.entry}", f"t{step}", "stage", dashed=True))
    return Graph(nodes, edges)


def action_graph(causes: Causes, steps: Sequence[int], goal: Copy | None, *, stages: bool) -> Graph:
    """Steps alone, without the edges that others imply.

    Links are left out, and their causes passed on, unless `stages` asks for them. Then a dashed
    edge is an order that is no cause.
    """
    if len(steps) > MAX_STEPS:
        raise LimitReached(f"a graph holds at most {MAX_STEPS:,} steps; ask about one fact")
    orders = constraints(causes) if stages else None
    last = goal.maker if goal else None
    nodes, edges = [], []
    stands_for: dict[int, set[int]] = {}
    above: dict[int, int] = {}  # each step's ancestors, as bits
    bit = {step: 1 << place for place, step in enumerate(steps)}
    for step in steps:
        firing = causes.events[step].firing
        direct = {s for cause in causes.events[step].causes() for s in stands_for.get(cause, ())}
        if firing.rule.link and not stages and step != last:
            stands_for[step] = direct
            continue
        stands_for[step], above[step] = {step}, 0
        for source in sorted(direct | (orders[step] & above.keys() if orders else set()))[::-1]:
            if not above[step] & bit[source]:
                edges.append(Edge(f"t{source}", f"t{step}", dashed=source not in direct))
                above[step] |= above[source] | bit[source]
        text = textwrap.fill(f"{step + 1}. {' '.join(firing.effect.narration) or firing.label}", 30)
        nodes.append(Node(f"t{step}", text, "goal" if step == last else "step"))
    return Graph(nodes, edges)


def proof_term(causes: Causes, steps: Sequence[int]) -> str:
    """One `let` for each step. Those joined by `and` are concurrent, and `$` marks a read."""
    show, lines = causes.setting.program.signature.show_fact, []
    used = {c for step in steps for c in (*causes.events[step].consumed, *causes.events[step].read)}
    given = sorted((copy for copy in used if copy.maker is None), key=lambda copy: copy.id)
    lines += [f"given x{copy.id} : {show(copy.fact)}" for copy in given]
    for group in rounds(causes, steps):
        for step in group:
            event = causes.events[step]
            inputs = [*(f"x{c.id}" for c in event.consumed), *(f"$x{c.id}" for c in event.read)]
            outputs = ", ".join(f"x{copy.id} : {show(copy.fact)}" for copy in event.made)
            word = "let" if step == group[0] else "and"
            lines.append(f"{word} [{outputs}] = {event.firing.label} [{', '.join(inputs)}]")
        lines[-1] += ";"
    return "".join(line + "\n" for line in lines)
