"""Pictures: a play's causes as a graph or a proof term, and a program's nearest states."""

import textwrap
from collections.abc import Sequence
from itertools import islice

from playproof.base.clock import check_time
from playproof.base.errors import LimitReached, PlayproofError
from playproof.ceptre.analysis.events import Copy, Events
from playproof.ceptre.analysis.limits import DRAWN_STATES
from playproof.ceptre.analysis.ordering import constraints, rounds
from playproof.ceptre.kernel.check import check_pattern
from playproof.ceptre.kernel.exhaustion import reachable
from playproof.ceptre.kernel.position import Position
from playproof.ceptre.kernel.terms import Fact
from playproof.ceptre.world import World
from playproof.proof.graph import Edge, Graph, Node, Role

MAX_STEPS = 20_000  # in a graph of actions, whose pruning takes their square in bits


def fact_graph(causes: Events, steps: Sequence[int], goal: Copy | None, *, stages: bool) -> Graph:
    """Steps and the facts between them. A dashed edge is a read, or a negation made true."""
    show, chosen = causes.setting.program.signature.show_fact, set(steps)
    events = [(step, causes.events[step]) for step in steps]
    used = {copy for _, event in events for copy in (*event.consumed, *event.read)}
    made = {copy for _, event in events for copy in event.made}
    copies = used | ({goal} if goal else made)
    nodes = [
        Node(f"x{copy.id}", show(copy.fact), _role(copy, goal))
        for copy in sorted(copies, key=lambda copy: copy.id)
    ]
    edges: list[Edge] = []
    for step, event in events:
        if not (stages or event.consumed or event.made) and event.firing.rule.link:
            continue
        nodes.append(Node(f"t{step}", f"{step + 1}. {event.firing.label}"))
        edges += (Edge(f"x{copy.id}", f"t{step}") for copy in event.consumed)
        edges += (Edge(f"x{copy.id}", f"t{step}", dashed=True) for copy in event.read)
        edges += (Edge(f"t{step}", f"x{copy.id}") for copy in event.made if copy in copies)
        edges += (
            Edge(f"t{enabler}", f"t{step}", "absence", dashed=True)
            for enabler in sorted(event.enablers.keys() & chosen)
        )
        if stages and event.entry in chosen:
            edges.append(Edge(f"t{event.entry}", f"t{step}", "stage", dashed=True))
    return Graph(nodes, edges)


def _role(copy: Copy, goal: Copy | None) -> Role:
    if copy == goal:
        return "goal"
    return "given" if copy.maker is None else "fact"


def action_graph(causes: Events, steps: Sequence[int], goal: Copy | None, *, stages: bool) -> Graph:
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
        ordered = orders[step] & above.keys() if orders else set()
        for source in sorted(direct | ordered, reverse=True):
            if not above[step] & bit[source]:
                edges.append(Edge(f"t{source}", f"t{step}", dashed=source not in direct))
                above[step] |= above[source] | bit[source]
        text = textwrap.fill(f"{step + 1}. {' '.join(firing.effect.narration) or firing.label}", 30)
        nodes.append(Node(f"t{step}", text, "goal" if step == last else "step"))
    return Graph(nodes, edges)


def proof_term(causes: Events, steps: Sequence[int]) -> str:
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


def state_graph(world: World, *, goal: str | None = None, most: int = DRAWN_STATES) -> Graph:
    """The nearest states, without the facts that they all share. Goal states are marked."""
    setting = world.setting
    if setting.clauses.sensors:
        raise PlayproofError("states that depend on a sensor cannot be drawn")
    pattern = None if goal is None else check_pattern(setting.program, goal, "--goal")
    found = []
    for state in islice(reachable(setting, quiesce=goal is not None), most):
        check_time()
        found.append(state)
    shared = set.intersection(*(set(position.facts) for position, _ in found))
    several_stages = len({(position.stage, position.phase) for position, _ in found}) > 1
    nodes: list[Node] = []
    edges: list[Edge] = []
    for number, (position, exits) in enumerate(found):
        lines = [f"[{position.stage}]"] if several_stages else []
        lines.append(_own_facts(position, shared))
        drawn = [way for way in exits if way.target < most]
        if len(drawn) < len(exits):
            lines.append("…")
        role: Role = "fact" if exits else "step"
        if pattern and position.witness(pattern):
            role = "goal"
        elif number == 0:
            role = "given"
        nodes.append(Node(f"s{number}", "\n".join(lines), role))
        edges += (Edge(f"s{number}", f"s{way.target}", way.label) for way in drawn)
    return Graph(nodes, edges)


def _own_facts(position: Position, shared: set[tuple[Fact, int]]) -> str:
    show = position.setting.program.signature.show_fact
    own = (pair for pair in position.facts if pair not in shared)
    shown = sorted(show(fact) if n == 1 else f"{show(fact)} ×{n}" for fact, n in own)
    # With spaces that do not break, a line ends only between two facts.
    joined = ", ".join(fact.replace(" ", "\u00a0") for fact in shown)
    return textwrap.fill(joined, 32).replace("\u00a0", " ")
