"""Arrays, lists and frames of numbers, as finite arrays of one float type."""

import re
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray


def as_numbers(values: Any, argument: str) -> NDArray[Any]:
    """Give floats, or complex numbers if there are any. Missing cells become NaN."""
    array = _as_array(values, argument)
    if array.dtype.kind in "fc":
        return array
    if array.dtype.kind in "mM":
        raise ValueError(
            f"`{argument}` holds dates or durations. Convert them to numbers in a unit "
            "of your choice."
        )
    try:
        return array.astype(np.float64)
    except (TypeError, ValueError, OverflowError):
        return _cell_by_cell(array, values, argument)


def finite(array: NDArray[Any], dtype: DTypeLike, original: Any, argument: str) -> NDArray[Any]:
    """Cast to `dtype`, and name the first cell that is not finite."""
    with np.errstate(over="ignore", invalid="ignore"):
        cast = array.astype(dtype, copy=False)
        # One pass at memory speed, with no array of flags.
        if np.isfinite(cast.sum()) or np.isfinite(cast).all():
            return cast
    index = tuple(np.argwhere(~np.isfinite(cast))[0])
    where = place(original, argument, index)
    if np.isfinite(array[index]):
        raise ValueError(
            f"{where} is {array[index]:g}, too large for {cast.dtype}. Use precision=64."
        )
    found = "NaN or missing" if np.isnan(array[index]) else "infinite"
    raise ValueError(f"{where} is {found}. Drop or fill such rows.")


def place(table: Any, argument: str, index: tuple[int, ...]) -> str:
    """Name a cell, counting from 0 as Python does."""
    row = index[0] if index else 0
    where = f"`{argument}` at row {row}"
    if hasattr(table, "iloc") and str(table.index[row]) != str(row):
        where += f" (labelled {table.index[row]})"
    if len(index) < 2:
        return where
    labels = getattr(table, "columns", None)
    column = str(index[1]) if labels is None else repr(list(labels)[index[1]])
    return f"{where}, column {column}"


def _as_array(values: Any, argument: str) -> NDArray[Any]:
    if hasattr(values, "toarray"):
        raise TypeError(f"`{argument}` is sparse. Pass `{argument}.toarray()`.")
    if np.ma.is_masked(values):
        return np.where(values.mask, np.nan, values.data)
    try:
        return np.asarray(values)
    except ValueError:
        raise ValueError(
            f"`{argument}` must have the same number of values in every row."
        ) from None


def _cell_by_cell(array: NDArray[Any], original: Any, argument: str) -> NDArray[Any]:
    """The slow way, for complex numbers among objects, or to name a bad cell."""
    import pandas as pd

    numbers = np.empty(array.shape, dtype=np.complex128)
    for index, cell in np.ndenumerate(array.astype(object)):
        try:
            numbers[index] = np.nan if cell is None or cell is pd.NA else complex(cell)
        except (ValueError, OverflowError):
            advice = "Encode it as one, or describe it with a `type_spec`."
            if re.fullmatch(r"[-+\d.\s]*\d,\d[-+\d.,eE\s]*", str(cell)):
                advice = 'Read the file with decimal="," or thousands=",", as the comma means.'
            raise ValueError(
                f"{place(original, argument, index)} is {cell!r:.60}, which is not a "
                f"number. {advice}"
            ) from None
        except TypeError:
            raise TypeError(
                f"{place(original, argument, index)} is a {type(cell).__name__}. Without "
                "a `type_spec`, each cell of the argument must be a string or a number."
            ) from None
    return numbers if numbers.imag.any() else numbers.real.copy()
