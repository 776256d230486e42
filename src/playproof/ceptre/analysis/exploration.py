"""Every reachable state: how many, the dead ends, a shortest way to a goal, and exact odds."""

import textwrap
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from time import monotonic

from playproof.base.errors import PlayproofError
from playproof.base.stored import Json
from playproof.ceptre.analysis.general import Chain, GeneralSpace
from playproof.ceptre.analysis.odds import absorption
from playproof.ceptre.analysis.packed import walk_packed
from playproof.ceptre.analysis.playouts import rule_names
from playproof.ceptre.analysis.walks import Request, Walk
from playproof.ceptre.kernel.check import check_pattern
from playproof.ceptre.kernel.exhaustion import reachable
from playproof.ceptre.kernel.position import Setting
from playproof.ceptre.kernel.runs import certify
from playproof.ceptre.kernel.terms import Facts
from playproof.ceptre.world import World, as_list
from playproof.proof.certificate import Certificate
from playproof.proof.graph import Edge, Graph, Node, Role

DEFAULT_STATES = 2_000_000
DEFAULT_SECONDS = 120
DRAWN_STATES = 300

_SHOWN_ENDS = 3
_SMALL = 2000  # states
# States to look at once the goal is found, in the hope of also counting them all.
_AFTER_PACKED, _AFTER_GENERAL = 1_000_000, 100_000


@dataclass(frozen=True)
class Exploration:
    """The result of `explore`. If it is not complete, it holds what was learnt before `limit`."""

    states: int
    limit: str
    dead_ends: int
    #: The nearest dead ends, each as a shortest play and its last state.
    endings: list[tuple[list[str], list[str]]]
    unfired: list[str]
    #: A shortest play to the goal and its certificate, if one was asked for and found.
    moves: list[str] | None
    certificate: Certificate | None
    #: Fractions where the chain is small, and floats otherwise. Empty if not complete.
    odds: dict[str, Fraction | float]
    #: The probability that random play ends at all.
    ends: Fraction | float | None

    @property
    def complete(self) -> bool:
        return not self.limit

    def to_json(self) -> dict[str, Json]:
        result: dict[str, Json] = {
            "states": self.states,
            "complete": self.complete,
            "dead_ends": self.dead_ends,
            "endings": [{"moves": moves, "state": state} for moves, state in self.endings],
            "unfired": self.unfired,
        }
        if self.limit:
            result["limit"] = self.limit
        if self.ends is not None:
            result["odds"] = {pattern: float(odds) for pattern, odds in self.odds.items()}
            result["ends"] = float(self.ends)
        if isinstance(self.ends, Fraction) and _is_short(self.odds.values()):
            result["fractions"] = {pattern: str(odds) for pattern, odds in self.odds.items()}
        return result


def _is_short(numbers: Iterable[Fraction | float]) -> bool:
    return all(Fraction(number).denominator.bit_length() < 10_000 for number in numbers)


def walk_states(setting: Setting, request: Request) -> Walk:
    """Grounding for the fast explorer takes a while and may fail, so a small space goes without."""
    general = request._replace(afterwards=min(request.afterwards, _AFTER_GENERAL))
    if request.states <= _SMALL:
        return GeneralSpace(setting, general).search()
    small = GeneralSpace(setting, general._replace(states=_SMALL, progress=None)).search()
    if len(small.order) <= _SMALL:
        return small
    return walk_packed(setting, request) or GeneralSpace(setting, general).search()


def explore(
    world: World,
    *,
    goal: str | None = None,
    odds: Iterable[str] = (),
    max_states: int = DEFAULT_STATES,
    seconds: float = DEFAULT_SECONDS,
    progress: Callable[[int], object] | None = None,
) -> Exploration:
    """Search breadth first. Invariants and the `#trace`'s step limit do not end a play here.

    On the way to `goal`, a player may use `(quiesce)`. `odds` are patterns, each of which gets the
    probability that random play ends in a state that matches it.
    """
    setting, program = world.setting, world.setting.program
    if setting.clauses.sensors:
        sensor = min(setting.clauses.sensors)
        raise PlayproofError(f"the states depend on what the sensor `{sensor}` reads; try `fuzz`")
    goals = [] if goal is None else [check_pattern(program, goal, "--goal")]
    patterns = {text: check_pattern(program, text, "--odds") for text in as_list(odds)}
    quiesce = bool(goals and setting.interactive)
    request = Request(goals, quiesce, max_states, monotonic() + seconds, _AFTER_PACKED, progress)
    chances: dict[str, Fraction | float] = {}
    ends = None
    if patterns:
        random = request._replace(quiesce=False, afterwards=max_states)
        space = GeneralSpace(setting, random, list(patterns.values()))
        walk = space.search()
        if space.chain and not walk.limit:
            chances, ends = _odds(space.chain, walk, list(patterns))
    limit = walk.limit if patterns else ""
    if quiesce or not patterns:
        walk = walk_states(setting, request._replace(deadline=monotonic() + seconds))
    moves, certificate = None, None
    if 0 in walk.hits:
        moves, end = walk.path(walk.hits[0])
        certificate = certify(end, moves, "quit")
    paths = map(walk.path, walk.dead_ends[:_SHOWN_ENDS])
    names = zip(rule_names(program.rules), program.rules, strict=True)
    return Exploration(
        min(len(walk.order) - walk.quiet, max_states),
        limit or walk.limit,
        len(walk.dead_ends),
        [(labels, program.signature.show_facts(end.facts)) for labels, end in paths],
        [name for name, rule in names if rule.id not in walk.fired],
        moves,
        certificate,
        chances,
        ends,
    )


def _odds(
    chain: Chain, walk: Walk, patterns: list[str]
) -> tuple[dict[str, Fraction | float], Fraction | float]:
    mass = absorption(chain)

    def total(states: Iterable[int]) -> Fraction | float:
        return min(sum((mass[state] for state in states), mass[0] * 0), mass[0] * 0 + 1)

    return dict(zip(patterns, map(total, chain.endings), strict=True)), total(walk.dead_ends)


def state_graph(world: World, *, goal: str | None = None, most: int = DRAWN_STATES) -> Graph:
    """The nearest states, without the facts that they all share. Goal states are marked."""
    setting = world.setting
    pattern = None if goal is None else check_pattern(setting.program, goal, "--goal")
    found = list(islice(reachable(setting, quiesce=goal is not None), most))
    shared = set.intersection(*(set(position.facts) for position, _ in found))
    stages = len({(position.stage, position.phase) for position, _ in found}) > 1
    nodes = []
    edges: list[Edge] = []
    for number, (position, exits) in enumerate(found):
        own = Facts.counted(pair for pair in position.facts if pair not in shared)
        shown = sorted(setting.program.signature.show_fact(f) + f" ×{n}" * (n > 1) for f, n in own)
        text = textwrap.fill(", ".join(fact.replace(" ", "\u00a0") for fact in shown), 32)
        text = f"[{position.stage}]\n" * stages + text.replace("\u00a0", " ")
        text += "\n…" * any(way.target >= most for way in exits)
        role: Role = "fact" if exits else "step"
        role = "goal" if pattern and position.witness(pattern) else "given" if not number else role
        nodes.append(Node(f"s{number}", text, role))
        edges += (
            Edge(f"s{number}", f"s{way.target}", way.label) for way in exits if way.target < most
        )
    return Graph(nodes, edges)
