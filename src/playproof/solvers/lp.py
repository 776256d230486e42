"""Linear and integer programs in equality form, by HiGHS. The answers are floating point."""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate
from threading import Event
from typing import NamedTuple

from playproof.base.budget import Budget
from playproof.base.errors import LimitReached

#: Coefficients by column, and the right side.
Row = tuple[Mapping[int, float], float]

_LARGE = 2000  # columns


class Optimum(NamedTuple):
    value: float
    point: list[float]


class Program:
    """Ax = b with x >= 0, to be asked for one maximum after another. It must be bounded.

    The first `integers` columns take whole values only.
    """

    def __init__(self, columns: int, rows: Sequence[Row], *, integers: int = 0) -> None:
        import highspy

        model = highspy.HighsLp()
        model.num_col_, model.num_row_ = columns, len(rows)
        model.sense_ = highspy.ObjSense.kMaximize
        model.col_cost_ = model.col_lower_ = [0.0] * columns
        model.col_upper_ = [highspy.kHighsInf] * columns
        model.row_lower_ = model.row_upper_ = [float(right) for _, right in rows]
        matrix = model.a_matrix_
        matrix.format_ = highspy.MatrixFormat.kRowwise
        matrix.start_ = [0, *accumulate(len(left) for left, _ in rows)]
        matrix.index_ = [column for left, _ in rows for column in left]
        matrix.value_ = [float(value) for left, _ in rows for value in left.values()]
        if integers:
            kinds = [highspy.HighsVarType.kInteger, highspy.HighsVarType.kContinuous]
            model.integrality_ = [kinds[column >= integers] for column in range(columns)]
        self._highs = highspy.Highs()
        self._highs.setOptionValue("output_flag", False)
        self._highs.setOptionValue("threads", 1)
        # Presolving would throw away the basis between questions, and the ray of an empty one.
        self._highs.setOptionValue("presolve", "off")
        self._highs.passModel(model)
        self._may_take_long = integers > 0 or columns > _LARGE
        self._interrupted = Event()
        if self._may_take_long:
            interrupted = self._interrupted
            for callback in (self._highs.cbMipInterrupt, self._highs.cbSimplexInterrupt):
                callback.subscribe(lambda event: event.interrupt(interrupted.is_set()))
        self._statuses = highspy.HighsModelStatus
        self._objective: list[int] = []

    def maximise(self, columns: Iterable[int], budget: Budget) -> Optimum | None:
        """The greatest sum of these columns, or None if the program has no solution."""
        budget.check()
        costs = dict.fromkeys(self._objective, 0.0) | dict.fromkeys(columns, 1.0)
        self._objective = [column for column, cost in costs.items() if cost]
        highs = self._highs
        highs.changeColsCost(len(costs), list(costs), list(costs.values()))
        highs.setOptionValue("time_limit", highs.getRunTime() + max(budget.left(), 0) + 0.01)
        if self._may_take_long:
            self._run_interruptibly()
        else:
            self._run()
        status = highs.getModelStatus()
        if status in (self._statuses.kInfeasible, self._statuses.kUnboundedOrInfeasible):
            return None
        if status != self._statuses.kOptimal:
            budget.check()
            raise LimitReached(f"the LP solver stopped: {highs.modelStatusToString(status)}")
        return Optimum(highs.getObjectiveValue(), highs.getSolution().col_value)

    def _run(self) -> None:
        # HiGHS keeps one pool of threads, and refuses a run that asks for another size.
        self._highs.resetGlobalScheduler(True)
        self._highs.run()
        self._highs.resetGlobalScheduler(True)

    def _run_interruptibly(self) -> None:
        """Ctrl-C reaches only the main thread, and only outside native code."""
        with ThreadPoolExecutor(1) as pool:
            try:
                pool.submit(self._run).result()
            except BaseException:
                self._interrupted.set()
                raise

    def duals(self) -> list[float]:
        """A multiplier for each row. Their sum bounds the last objective by its maximum."""
        return list(self._highs.getSolution().row_dual)

    def ray(self) -> list[float]:
        """After a failure, multipliers that sum the rows to 0 <= something negative."""
        return [-float(value) for value in self._highs.getDualRay()[2]]
