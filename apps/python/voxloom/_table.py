"""The table class."""

import html
import math
import numbers
import sys
from typing import Any

import numpy as np

from . import _native
from ._errors import UsageError

SHOWN_ROWS = 10
# Operations keep counts and labels in float64 too, where they are exact up to here.
LARGEST_WHOLE = 2**53


def _is_missing(value: Any) -> bool:
    if isinstance(value, float):
        return math.isnan(value)
    return value is None or value is getattr(sys.modules.get("pandas"), "NA", None)


def _column(name: str, values: Any) -> np.ndarray | list[str]:
    array = np.asarray(values)
    if array.ndim != 1 or array.dtype.kind not in "biufUOT":
        raise TypeError(f"the column '{name}' must be a sequence of numbers or of text")
    if array.dtype.kind == "O" and all(isinstance(one, numbers.Real | None) for one in array):
        return array.astype(float)
    if array.dtype.kind in "iu" and np.any((array > LARGEST_WHOLE) | (array < -LARGEST_WHOLE)):
        raise UsageError(f"the column '{name}' has integers that float64 would round; pass text")
    if array.dtype.kind in "biuf":
        return np.ascontiguousarray(array, float)
    return ["" if _is_missing(value) else str(value) for value in array]


class Table:
    """Named columns of equal length. `table["size"]` is a read-only array of float64 or of text.

    `columns` is a pandas DataFrame, or a mapping from names to sequences.
    """

    __slots__ = ("_native",)

    def __init__(self, columns: Any) -> None:
        if not hasattr(columns, "keys"):
            raise TypeError(f"expected a table, not {type(columns).__name__}")
        given = {str(name): _column(name, columns[name]) for name in columns.keys()}
        self._native = _native.Table(given)

    @property
    def columns(self) -> list[str]:
        return list(self._native.columns())

    def keys(self) -> list[str]:
        """The names of the columns, so that `dict(table)` works."""
        return self.columns

    def to_pandas(self) -> Any:
        """A DataFrame with a copy of the columns. Those named label, t and c become integers."""
        import pandas

        columns = dict(self._native.columns())
        for name in {"label", "t", "c"} & set(columns):
            values = columns[name]
            if not isinstance(values, list) and np.all(np.abs(values) <= LARGEST_WHOLE):
                columns[name] = values if np.any(values % 1) else values.astype(np.int64)
        return pandas.DataFrame(columns, copy=True)

    def __getitem__(self, name: str) -> np.ndarray:
        columns = self._native.columns()
        if name not in columns:
            raise KeyError(f"the table has no column {name!r}; it has {', '.join(columns)}")
        values = columns[name]
        return np.array(values, str) if isinstance(values, list) else values

    def __contains__(self, name: str) -> bool:
        return name in self.columns

    # It could mean rows or columns.
    __iter__ = None

    def __len__(self) -> int:
        """The number of rows."""
        return self._native.row_count

    def __reduce__(self) -> tuple[Any, ...]:
        return Table, (dict(self),)

    def _cells(self) -> list[list[str]]:
        """For each column, its name and its first values."""
        return [
            [name, *(one if isinstance(one, str) else f"{one:.7g}" for one in values[:SHOWN_ROWS])]
            for name, values in self._native.columns().items()
        ]

    def _size(self) -> str:
        return f"{len(self)} rows × {len(self.columns)} columns"

    def __repr__(self) -> str:
        padded = [[cell.rjust(max(map(len, cells))) for cell in cells] for cells in self._cells()]
        return "\n".join([*map("  ".join, zip(*padded, strict=True)), self._size()])

    def _repr_html_(self) -> str:
        rows: list[str] = []
        for row in zip(*self._cells(), strict=True):
            tag = "td" if rows else "th"
            rows.append("".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in row))
        return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table><p>{self._size()}</p>"


def table_from(native: _native.Table) -> Table:
    table = Table.__new__(Table)
    table._native = native
    return table
