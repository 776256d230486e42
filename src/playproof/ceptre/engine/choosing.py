"""Which engine does a job. The choice depends on the program and the request, never on timing.

The WebAssembly engine and its planner are imported only where they may be used, as that takes
longer than a small job does.
"""

from playproof.base.budget import OutOfTime
from playproof.base.errors import PlayproofError
from playproof.ceptre.engine.graph import Limits, StateGraph, Survey
from playproof.ceptre.engine.interface import Engine, EngineChoice, Task
from playproof.ceptre.engine.python.engine import PythonEngine
from playproof.ceptre.engine.python.exploring import Explorer
from playproof.ceptre.kernel.position import Setting

_FEW_STEPS = 3000  # in all runs together
_FEW_STATES = 1000
_ASKED = "it was asked for"


def python_engine(task: Task) -> PythonEngine:
    """The engine for a few steps, as it starts at once."""
    return PythonEngine(task)


def _check(engine: str) -> None:
    if engine not in ("auto", "python", "wasm"):
        raise PlayproofError(f"the engine must be auto, python or wasm, not `{engine}`")


def build_engine(task: Task, engine: EngineChoice = "auto", *, runs: int, steps: int) -> Engine:
    """The engine for about so many runs of at most so many steps each.

    Raises InputError, naming the construct, if `wasm` is asked for and cannot run the program.
    """
    _check(engine)
    if engine == "python":
        return PythonEngine(task, _ASKED)
    if engine == "auto" and runs * steps <= _FEW_STEPS and not task.sides:
        return PythonEngine(task, "the job is too small to repay compiling")
    from playproof.ceptre.engine import weighing

    return weighing.engine_for(task, runs, steps, forced=engine == "wasm")


def explore_states(setting: Setting, survey: Survey, engine: EngineChoice = "auto") -> StateGraph:
    """Search breadth first. If the current budget runs out, the graph's `limit` says so."""
    _check(engine)
    limits = Limits(survey)
    try:
        explorer = Explorer(setting, survey, limits)
    except OutOfTime:
        return StateGraph.unsearched(survey, survey.start or setting.start())
    if engine == "python":
        return explorer.run().made_by("python", _ASKED)
    if engine == "auto" and (graph := explorer.run_while_under(_FEW_STATES)):
        return graph.made_by("python", "the search ended too soon to repay compiling")
    from playproof.ceptre.engine import weighing

    return weighing.explore(setting, survey, explorer, limits, forced=engine == "wasm")


def describe_plan(setting: Setting) -> str:
    """Which engine a long simulation would use and why, and each rule's steps on that engine."""
    from playproof.ceptre.engine import weighing

    return weighing.describe(Task(setting, setting.invariants))
