"""The result of a simulation, as a program and a notebook see it."""

from itertools import zip_longest
from typing import Any

from playproof.base.frames import data_frame
from playproof.ceptre.analysis import report
from playproof.ceptre.analysis.tallies import Tallies


class Balance(Tallies):
    """The result of `simulate`. A notebook shows it as a report with charts."""

    def to_frame(self) -> Any:
        """Every figure as a row of a pandas DataFrame, with the columns of `simulate --csv`."""
        columns = report.COLUMNS
        return data_frame(dict(zip_longest(columns, row)) for row in report.figures(self))

    def _repr_html_(self) -> str:
        return report.as_html({"": self}, "the game", as_page=False)
