"""Which engine does a job. The choice depends on the program and the request, never on timing."""

from playproof.ceptre.engine.graph import StateGraph, Survey
from playproof.ceptre.engine.interface import Engine, EngineChoice, Task
from playproof.ceptre.engine.python.engine import PythonEngine
from playproof.ceptre.engine.python.exploring import Explorer
from playproof.ceptre.kernel.position import Setting


def python_engine(task: Task) -> PythonEngine:
    """The engine for a few steps, as it starts at once."""
    return PythonEngine(task)


def build_engine(task: Task, engine: EngineChoice = "auto", *, runs: int, steps: int) -> Engine:
    """The engine for about so many runs of at most so many steps each."""
    return PythonEngine(task)


def explore_states(setting: Setting, survey: Survey, engine: EngineChoice = "auto") -> StateGraph:
    """Search breadth first. If the current budget runs out, the graph's `limit` says so."""
    graph = Explorer(setting, survey).run()
    graph.engine = "python"
    return graph
