"""Results as data frames, for notebooks. Only this needs pandas."""

from collections.abc import Iterable, Mapping
from typing import Any

from playproof.base.errors import PlayproofError


def data_frame(rows: Iterable[Mapping[str, object]]) -> Any:
    """A pandas DataFrame with one row for each mapping, whose keys name the columns."""
    try:
        from pandas import DataFrame
    except ImportError:
        raise PlayproofError("data frames need pandas: pip install pandas") from None
    return DataFrame(list(rows))
