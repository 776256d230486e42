"""Running Z3 so that the current budget and Ctrl-C both stop it."""

from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

from playproof.base.budget import Budget
from playproof.base.clock import check_time


def decide(solver: Any, seconds: float | None) -> str:
    """Z3's answer within so many seconds: `sat`, `unsat` or `unknown`.

    Raises OutOfTime if the current budget runs out. Python cannot take a signal during a native
    call, so Z3 runs in a thread while this one waits.
    """
    check_time()
    budget = Budget(seconds)
    solver.set(ctrl_c=False)
    with ThreadPoolExecutor(1) as pool:
        answer = pool.submit(solver.check)
        try:
            while not answer.done() and budget.left() > 0:
                wait([answer], min(budget.left(), 1))
        finally:
            while not answer.done():
                solver.interrupt()
                wait([answer], 0.01)
    check_time()
    return str(answer.result())
