"""The engines against the kernel, on random programs."""

from collections.abc import Callable

from playproof.ceptre.engine.choosing import python_engine
from tests.ceptre.engines import check_graphs, check_play, check_runs, random_task, wasm_engine


def plays(seed: int) -> str:
    """Each move, weight and answer along some random plays."""
    task = random_task(seed)
    native = wasm_engine(task, seed)
    for engine in filter(None, (python_engine(task), native)):
        check_play(engine, seed)
        check_runs(engine, seed)
    return "both agree" if native else "python agrees"


def states(seed: int) -> str:
    """Each state and edge of a small program."""
    return ("too large", "python agrees", "both agree")[check_graphs(random_task(seed), seed)]


TRIALS: dict[str, Callable[[int], str]] = {"plays": plays, "states": states}
