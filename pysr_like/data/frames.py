"""Whatever holds a table, in a form whose columns can be told apart."""

from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from .. import checks


def series_as_frame(X: Any) -> Any:
    """A Series, an Index or a flat array of times is one column, unless it holds rows."""
    if isinstance(X, np.ndarray) and X.ndim == 1 and X.dtype.kind in "mM":
        return mixed_as_frame(X[:, np.newaxis])
    if not isinstance(X, pd.Series | pd.Index) or any(map(checks.is_sequence, islice(X, 1))):
        return X
    return X.to_frame() if isinstance(X, pd.Series) else X.to_frame(index=False)


def mixed_as_frame(X: Any) -> Any:
    """An array or a list of rows with text, times or None, as a frame of the very same cells."""
    if not isinstance(X, np.ndarray | list | tuple):
        return X
    try:
        array = np.asarray(X)
    except ValueError:
        return X
    if array.ndim != 2 or array.dtype.kind in "biufc":
        return X
    if isinstance(X, np.ndarray):
        if X.dtype in ("m8[M]", "m8[Y]"):
            # At their mean length. pandas would count them on the calendar, from 1970.
            X = X.astype("m8[s]")
        return pd.DataFrame(X, dtype=None if X.dtype.kind in "mM" else object, copy=False)
    # NumPy would turn the numbers beside text into text, and those beside durations into durations.
    return pd.DataFrame(list(map(list, X)), dtype=object)


def in_column_order(table: Any, wanted: list[Any]) -> Any:
    """A frame of just the `wanted` columns, in their order. Anything else is left as it is."""
    labels = list(getattr(table, "columns", ()))
    is_shuffled = labels != wanted and len(labels) == len(set(labels)) == len(wanted)
    return table[wanted] if is_shuffled and set(labels) == set(wanted) else table


def place(table: Any, argument: str, index: tuple[int | np.intp, ...]) -> str:
    """Name a cell, counting from 0 as Python does."""
    row = index[0] if index else 0
    where = f"`{argument}` at row {row}"
    if hasattr(table, "iloc") and str(table.index[row]) != str(row):
        where += f" (labelled {table.index[row]})"
    if len(index) < 2:
        is_named = isinstance(table, pd.Series) and isinstance(table.name, str)
        return f"{where}, column {table.name!r}" if is_named else where
    labels = getattr(table, "columns", None)
    column = str(index[1]) if labels is None else repr(list(labels)[index[1]])
    return f"{where}, column {column}"
