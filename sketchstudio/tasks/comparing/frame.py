"""A comparison as the DataFrame that `compare` returns."""

from typing import Any

import pandas as pd

from sketchstudio.result import Record, Result
from sketchstudio.tasks.comparing.comparison import Comparison


class ComparisonFrame(pd.DataFrame, Result):
    """A DataFrame that is also a result. What is computed from it is a plain DataFrame."""

    _metadata = ["comparison", "notes", "call", "collection"]  # noqa: RUF012
    comparison: Comparison

    @classmethod
    def of(cls, comparison: Comparison) -> "ComparisonFrame":
        table = pd.DataFrame(comparison.rows(), columns=comparison.header)
        frame = cls(table.astype({"low": float, "high": float}))
        frame.comparison = comparison
        frame.notes = frame.attrs["notes"] = list(comparison.notes)
        return frame

    def __repr__(self) -> str:
        return repr(self.to_frame())

    def __reduce__(self) -> Any:
        return pd.DataFrame, (self.to_frame(),)

    def records(self) -> list[Record]:
        return list(self.comparison.records())

    def to_frame(self) -> pd.DataFrame:
        return self.copy()

    @property
    def method(self) -> str:
        return self.comparison.method
