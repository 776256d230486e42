"""Whether a job is quicker on WebAssembly, from a trial and from the cost that the plan expects.

Times are in nanoseconds on a typical machine. Only their ratios matter.
"""

from collections import Counter
from math import inf

from playproof.base.budget import OutOfTime
from playproof.base.errors import LimitReached
from playproof.ceptre.engine.graph import Limits, StateGraph, Survey
from playproof.ceptre.engine.interface import Engine, Search, Task
from playproof.ceptre.engine.python.engine import PythonEngine
from playproof.ceptre.engine.python.exploring import Explorer
from playproof.ceptre.engine.trial import Trial, try_out
from playproof.ceptre.kernel.position import Setting
from playproof.ceptre.kernel.program import Restriction
from playproof.ceptre.plan.dense.bounds import Passed, Unsupported
from playproof.ceptre.plan.dense.costs import stage_cost
from playproof.ceptre.plan.dense.outline import Outline, Questions
from playproof.ceptre.plan.dense.planner import Planner
from playproof.ceptre.plan.dense.printing import show_dense_plan
from playproof.ceptre.plan.dense.steps import DensePlan
from playproof.ceptre.plan.sampling.steps import show_steps

_PYTHON_STEP, _PYTHON_DRAW, _PYTHON_FACT, _PYTHON_TURN = 300, 550, 300, 200_000
_PYTHON_OPERATION, _NATIVE_OPERATION = 3, 0.35
_CAUTION = 2  # the cost of a plan is a rough estimate
_IMPORT, _COMPILE_RULE, _COMPILE_FACT = 100e6, 6e6, 40e3
# With so many facts, even a trial takes long, so it needs so many steps for each to be worth it.
_LARGE_WORLD, _STEPS_PER_FACT = 5000, 1000
_MANY = 60  # operations to count a rule's matches, from which drawing them may be quicker
_FEW_DRAWS = 40  # for a step
_LONG = 10**9
_MAX_PLAYOUTS = 1 << 24
_ASKED, _FITS = "it was asked for", "every rule compiles"


def outline_of(task: Task) -> Outline:
    """The first passes of a dense plan for a task. Raises Unsupported."""
    hows = [side.how for side in task.sides]
    if any(isinstance(how, Search) and how.playouts > _MAX_PLAYOUTS for how in hows):
        raise Unsupported(f"a search of more than {_MAX_PLAYOUTS:,} playouts")
    restrictions = [how for how in hows if isinstance(how, Restriction)]
    invariants = [invariant.pattern for invariant in task.invariants]
    return Outline(task.setting, Questions(invariants, task.patterns, task.measures, restrictions))


def _decide(task: Task, python: PythonEngine, runs: int, steps: int, forced: bool) -> Planner | str:
    """The planner for the WebAssembly engine, or the reason for keeping to Python."""
    runs, steps = min(runs, _LONG), min(steps, _LONG)  # so that they fit in a float
    facts = len(set(task.setting.trace.facts))
    if facts > _LARGE_WORLD and runs * steps < _STEPS_PER_FACT * facts and not forced:
        return f"the job is too small to repay compiling {facts:,} facts"
    if any(callable(side.how) for side in task.sides) and not forced:
        return "a side's moves are chosen in Python"
    outline = outline_of(task)
    trial = try_out(python, steps)
    length = trial.length + 1
    # A step that draws once or twice costs little more than its firing.
    step = _PYTHON_STEP + _PYTHON_DRAW * max(trial.work - 1.3, 0) + _PYTHON_FACT * facts / length
    playouts = [side.how.playouts for side in task.sides if isinstance(side.how, Search)]
    work = runs * length * (1 + max(playouts, default=0) * length / 2)
    in_python = work * step + runs * length * _PYTHON_TURN * bool(task.sides)
    compiling = _IMPORT + _COMPILE_RULE * len(outline.rules) + _COMPILE_FACT * facts
    if in_python < compiling and not forced:
        return "the job is too small to repay compiling"
    planner = Planner(outline, [sample.facts for sample in trial.samples])
    if planner.overflows and not forced:
        return "its numbers grow to more than 61 bits"
    if not outline.questions.restrictions:
        _draw_if_quicker(planner, trial, length)
    natively = compiling + work * _CAUTION * _native_step(planner.plan(), trial, length)
    in_python += work * _PYTHON_OPERATION * sum(check.cost for check in planner.plan().invariants)
    if natively > in_python and not forced:
        return "its rules have so many matches that the Python engine finds one sooner"
    return planner


def _native_step(plan: DensePlan, trial: Trial, length: float) -> float:
    """Without the invariants, which count only by how much more they cost in Python."""
    stages = Counter(sample.stage for sample in trial.samples)
    total = sum(stage_cost(plan, stage) * samples for stage, samples in stages.items())
    playing = total / (stages.total() or 1)
    cells = sum(s.cells(s.keys) for s in plan.stores.values() if s.relation.fixed is None)
    return _NATIVE_OPERATION * (playing + cells / 8 / length)


def _draw_if_quicker(planner: Planner, trial: Trial, length: float) -> None:
    counting = _native_step(planner.plan(), trial, length)
    # Where the Python engine's draws mostly fail, these will too.
    if trial.work < _FEW_DRAWS and any(rule.join.cost >= _MANY for rule in planner.plan().rules):
        planner.draw_from(_MANY)
        if 1.5 * _native_step(planner.plan(), trial, length) > counting:
            planner.draw_from(inf)


def engine_for(task: Task, runs: int, steps: int, *, forced: bool) -> Engine:
    """See `choosing.build_engine`."""
    python = PythonEngine(task)
    try:
        decision = _decide(task, python, runs, steps, forced)
        if isinstance(decision, Planner):
            from playproof.ceptre.engine.wasm.engine import WasmEngine

            return WasmEngine(task, decision, _ASKED if forced else _FITS)
    except Unsupported as fault:
        if forced:
            raise fault.refusal("the WebAssembly engine cannot run") from None
        decision = f"WebAssembly cannot run {fault}"
    python.reason = decision
    return python


def explore(
    setting: Setting, survey: Survey, explorer: Explorer, limits: Limits, *, forced: bool
) -> StateGraph:
    """Search on WebAssembly, or else let the Python explorer go on from where it is."""
    restrictions = survey.restrictions if survey.edges == "full" else ()
    try:
        outline = Outline(setting, Questions((), survey.patterns, (), restrictions))
        samples = [*explorer.samples(), *try_out(PythonEngine(Task(setting)), _LONG).samples]
        planner = Planner(outline, [sample.facts for sample in samples])
        from playproof.ceptre.engine.wasm.explorer import explore_natively

        return explore_natively(planner, survey, limits).made_by(
            "wasm", _ASKED if forced else _FITS
        )
    except Unsupported as fault:
        if forced:
            raise fault.refusal("the WebAssembly engine cannot run") from None
        reason = f"WebAssembly cannot run {fault}"
    except Passed as passed:
        reason = f"on WebAssembly, {passed}"
    except OutOfTime:
        reason = "the time ran out while compiling"
    except LimitReached as limit:
        reason = str(limit)
    limits.restart()
    return explorer.run().made_by("python", reason)


def describe(task: Task) -> str:
    """See `choosing.describe_plan`."""
    python = PythonEngine(task)
    try:
        decision = _decide(task, python, _LONG, task.setting.trace.limit or _LONG, False)
    except Unsupported as fault:
        decision = f"WebAssembly cannot run {fault}"
    if isinstance(decision, Planner):
        return f"Engine: wasm, as {_FITS}.\n\n{show_dense_plan(decision.plan())}"
    compiled = python.compiled
    return f"Engine: python, as {decision}.\n\n{show_steps(compiled.steps(compiled.start.plan))}"
