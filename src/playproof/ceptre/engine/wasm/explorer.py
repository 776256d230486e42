"""The host's side of a breadth-first search: it runs batches, and collects what they find."""

from array import array
from bisect import bisect_left

from playproof.base.budget import OutOfTime
from playproof.ceptre.engine.graph import OUT_OF_TIME, Limits, StateGraph, Survey
from playproof.ceptre.engine.wasm.building import Build
from playproof.ceptre.engine.wasm.exploring import FULL, GOAL, MAX_KEY_BYTES, Exploring
from playproof.ceptre.engine.wasm.host import Instance, OutOfMemory
from playproof.ceptre.engine.wasm.layout import Frame, Layout
from playproof.ceptre.engine.wasm.playing import Playing
from playproof.ceptre.kernel.position import Position
from playproof.ceptre.plan.dense.bounds import Passed
from playproof.ceptre.plan.dense.planner import Planner


def explore_natively(planner: Planner, survey: Survey, limits: Limits) -> StateGraph:
    """Raises Passed if some state lies beyond what a module can hold."""

    def write(playing: Playing) -> tuple[Playing, Exploring]:
        code = Exploring(playing, survey)
        playing.module.export("begin", 1, code.begin)
        playing.module.export("expand", 1, code.expand)
        playing.module.export("visit", 1, code.visit)
        playing.module.export("number", 0, code.number)
        return playing, code

    return Build(planner, write).attempt(
        lambda made, host: _Search(*made, host, survey).run(limits)
    )


class _Search:
    def __init__(
        self, playing: Playing, code: Exploring, instance: Instance, survey: Survey
    ) -> None:
        self._code, self._instance, self._survey = code, instance, survey
        self._layout: Layout = playing.basics.layout
        self._setting = playing.plan.schema.setting
        self._found = {name: array(output.code) for name, output in code.outputs.items()}
        self._found["parents"].append(0)
        self._found["starts"].append(0)

    def run(self, limits: Limits) -> StateGraph:
        code, instance, survey = self._code, self._instance, self._survey
        graph = StateGraph(survey, self._position, self._number)
        limits.restart()
        self._load(survey.start or self._setting.start())
        instance.call("begin", instance.heap)
        while instance[code.expanded] < instance[code.states.count] and not graph.limit:
            graph.limit = limits.reached(self._counted()) or self._expand(limits)
            self._collect()
        limits.reached(self._counted())
        self._fill(graph)
        return graph

    def _counted(self) -> int:
        """The states that count towards a limit."""
        return self._instance[self._code.states.count] - self._instance[self._code.quiet]

    def _expand(self, limits: Limits) -> str:
        """Gives the limit that was reached, if any."""
        code, instance = self._code, self._instance
        try:
            status = instance.run("expand", min(limits.most, 1 << 62))
        except OutOfTime:
            return OUT_OF_TIME
        except OutOfMemory as limit:
            return str(limit)
        found = instance.read(code.found.start, len(self._survey.patterns))
        if status == GOAL and all(found[goal] for goal in self._survey.goals):
            limits.goals_found(self._counted())
        return f"the states would fill more than {MAX_KEY_BYTES >> 30} GB" if status == FULL else ""

    def _collect(self) -> None:
        instance = self._instance
        for name, output in self._code.outputs.items():
            start, length = 8 * output.items.start, instance[output.count] * output.items.size
            self._found[name].frombytes(instance.bytes[start : start + length])
            instance[output.count] = 0

    def _fill(self, graph: StateGraph) -> None:
        code, instance, found, program = (
            self._code,
            self._instance,
            self._found,
            self._setting.program,
        )
        graph.count, graph.expanded = instance[code.states.count], instance[code.expanded]
        graph.quiet = instance[code.quiet]
        fired = instance.read(code.fired.start, len(program.rules))
        graph.fired = {rule for rule, can_fire in enumerate(fired) if can_fire}
        self._drop_unfinished(graph.expanded)
        graph.matches = [bytearray(found[f"matches {n}"]) for n in range(len(graph.matches))]
        graph.is_quiet = bytearray(found["is_quiet"])
        graph.payoffs = [found[f"payoffs {player}"] for player in range(len(program.players))]
        graph.parents, graph.dead_ends = found["parents"], found["dead_ends"]
        graph.starts, graph.targets, graph.weights = (
            found["starts"],
            found["targets"],
            found["weights"],
        )
        graph.owners, graph.rules, graph.allowed = found["owners"], found["rules"], found["allowed"]

    def _drop_unfinished(self, expanded: int) -> None:
        """A search that was stopped may have begun on one more state."""
        found = self._found
        ends = bisect_left(found["dead_ends"], expanded)
        lengths = {"matches": expanded, "is_quiet": expanded, "dead_ends": ends, "payoffs": ends}
        for name in ("targets", "weights", "owners", "rules", "allowed"):
            lengths[name] = found["starts"][-1]
        for name, items in found.items():
            del items[lengths.get(name.split()[0], len(items)) :]

    def _load(self, position: Position) -> None:
        self._instance.write(self._layout.origin, self._layout.write(Frame(position)))

    def _position(self, number: int) -> Position:
        self._instance.call("visit", int(number))
        layout = self._layout
        return layout.read(self._instance.read(layout.origin, layout.frame_words)).position

    def _number(self, position: Position) -> int | None:
        try:
            self._load(position)
            number = self._instance.call("number")
        except Passed:
            return None  # every state that was found lies within the bounds
        return None if number < 0 else number
