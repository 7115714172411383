"""Arrays, lists and frames of numbers, as arrays of one float type with NaN for a blank."""

import contextlib
import math
import warnings
from collections.abc import Callable
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import DTypeLike, NDArray

from . import text_cells
from .frames import place
from .times import kind_of

# Rounding that is more than this share of a column's range would change what a search finds.
HARMFUL_ROUNDING = 1e-3


def as_numbers(values: Any, argument: str) -> NDArray[Any]:
    """Give floats, or complex numbers if there are any. Blank cells become NaN."""
    if isinstance(values, pd.DataFrame) and not all(map(_is_plain, values.dtypes)):
        return _column_by_column(values, values, argument)
    array = _as_array(values, argument)
    if array.dtype.kind in "fc":
        return array
    if array.dtype.kind in "biu" or not array.size:
        return array.astype(np.float64)
    if array.dtype.kind in "US":
        # NumPy has turned any numbers beside the text into text.
        array = np.asarray(values, object)
    table = array.reshape(len(array) if array.ndim else 1, -1)
    frame = pd.DataFrame(table, dtype=object if array.dtype == object else None, copy=False)
    return _column_by_column(frame, values, argument, array.ndim).reshape(array.shape)


def finite_or_blank(
    array: NDArray[Any], dtype: DTypeLike, original: Any, argument: str
) -> NDArray[Any]:
    """Cast to `dtype`, and name the first cell that is infinite."""
    with np.errstate(over="ignore", invalid="ignore"):
        cast = array.astype(dtype, copy=False)
        # One pass at memory speed, with no array of flags.
        if np.isfinite(cast.sum()) or not np.isinf(cast).any():
            return cast
    index = tuple(np.argwhere(np.isinf(cast))[0])
    where = place(original, argument, index)
    if np.isfinite(array[index]):
        raise ValueError(
            f"{where} is {array[index]:g}, too large for {cast.dtype}. Use precision=64."
        )
    raise ValueError(f"{where} is infinite. Correct it, or make it blank (NaN).")


def check_integers(cast: NDArray[Any], original: Any, argument: str) -> None:
    """Tell of the integers in `original` that its copy as floats, `cast`, has rounded."""
    is_float = isinstance(original, np.ndarray) and original.dtype.kind in "fc"
    if is_float or cast.ndim not in (1, 2) or not cast.size:
        return
    table = cast.real.reshape(len(cast), -1)
    limit = 2.0 ** (np.finfo(cast.dtype).nmant + 1)
    if -limit < np.fmin.reduce(table, None) and np.fmax.reduce(table, None) < limit:
        return
    # NumPy would round the integers of a frame or a list that also holds floats.
    is_frame = hasattr(original, "iloc") and cast.ndim == 2
    cells = original.iloc if is_frame else np.asarray(original, object).reshape(table.shape)
    for column in np.flatnonzero((abs(table) >= limit).any(axis=0) & ~np.isinf(table).any(axis=0)):
        given = cells[:, column]
        if given.dtype.kind == "f":
            continue
        pairs = zip(given.tolist(), table[:, column].tolist(), strict=True)
        errors = [
            abs(int(a) - int(b)) if isinstance(a, Integral) and not math.isnan(b) else 0
            for a, b in pairs
        ]
        if not (error := max(errors)):
            continue
        row = errors.index(error)
        whole = [int(cell) for cell in given.tolist() if isinstance(cell, Integral)]
        remedy = "Use precision=64, or subtract" if limit < 2**53 else "Subtract"
        message = (
            f"{place(original, argument, (row, int(column))[: cast.ndim])} is the integer "
            f"{given.tolist()[row]}, which {table.dtype} rounds by {error}. {remedy} an origin, as "
            "in `t - t.min()`. To accept the rounding, convert to floats yourself."
        )
        if 0 < HARMFUL_ROUNDING * (max(whole) - min(whole)) < error:
            raise ValueError(message)
        warnings.warn(message, stacklevel=2)


def _is_plain(dtype: Any) -> bool:
    """Whether NumPy joins such a column to others as numbers. With booleans it makes objects."""
    return isinstance(dtype, np.dtype) and dtype.kind in "iufc"


def _as_array(values: Any, argument: str) -> NDArray[Any]:
    if hasattr(values, "toarray"):
        raise TypeError(f"`{argument}` is sparse. Pass `{argument}.toarray()`.")
    if np.ma.is_masked(values):
        cells = values.data if values.dtype.kind in "biufc" else values.data.astype(object)
        return np.where(values.mask, np.nan, cells)
    try:
        return np.asarray(values)
    except ValueError:
        raise ValueError(
            f"`{argument}` must have the same number of values in every row."
        ) from None


def _column_by_column(
    frame: pd.DataFrame, original: Any, argument: str, ndim: int = 2
) -> NDArray[Any]:
    def read(position: int) -> NDArray[Any]:
        def where(row: int) -> str:
            return place(original, argument, (row, position)[:ndim])

        return _column(frame.iloc[:, position], where)

    return np.array([read(position) for position in range(frame.shape[1])]).T


def _column(column: pd.Series[Any], where: Callable[[int], str]) -> NDArray[Any]:
    if column.dtype.kind in "biufc":
        return column.to_numpy(complex if column.dtype.kind == "c" else float, na_value=np.nan)
    rows = np.flatnonzero(column.notna())
    cells, numbers = column.to_numpy(object)[rows], np.full(len(column), np.nan)
    if set(map(type, cells)) <= {float, int, bool}:
        with contextlib.suppress(OverflowError):
            numbers[rows] = cells
            return numbers
    read = np.array(
        [_cell(cell, cells, where, row) for row, cell in zip(rows.tolist(), cells, strict=True)]
    )
    if text_cells.may_identify(cells):
        warnings.warn(
            f"{where(int(rows[0]))} is the text {cells[0]!r:.60}, and its column is read as "
            f"numbers. If they are identifiers, {text_cells.DROP_IDENTIFIER}. "
            "If not, use `pd.to_numeric`.",
            stacklevel=2,
        )
    values = read if read.imag.any() else read.real
    numbers = numbers.astype(values.dtype)
    numbers[rows] = values
    return numbers


def _cell(cell: Any, column: NDArray[Any], where: Callable[[int], str], row: int) -> complex:
    if isinstance(cell, str | bytes):
        text = str(cell) if isinstance(cell, str) else cell.decode(errors="replace")
        if (number := text_cells.number_in(text)) is None:
            advice = text_cells.advice(text, column)
            raise ValueError(f"{where(row)} is {text!r:.60}, which is not a number. {advice}")
        return number
    if kind_of(cell):
        raise ValueError(
            f"{where(row)} is {cell}, where a number is needed. Dates and durations are read only "
            "in a column of the table `X` that held nothing else in the fit. Convert them, as in "
            "`(date - origin) / pd.Timedelta(days=1)` or `duration.dt.total_seconds()`."
        )
    try:
        return complex(cell)
    except ValueError, OverflowError:
        raise ValueError(f"{where(row)} is {cell!r:.60}, which no float can hold.") from None
    except TypeError:
        raise TypeError(
            f"{where(row)} is a {type(cell).__name__}. Without a `type_spec`, each cell of the "
            "argument must be a string or a number."
        ) from None
