"""Arrays, lists and frames of numbers, as finite arrays of one float type."""

import re
import warnings
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

# Rounding that is more than this share of a column's range would change what a search finds.
HARMFUL_ROUNDING = 1e-3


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


def check_integers(cast: NDArray[Any], original: Any, argument: str) -> None:
    """Tell of the integers in `original` that its copy as floats, `cast`, has rounded."""
    is_float = isinstance(original, np.ndarray) and original.dtype.kind in "fc"
    if is_float or cast.ndim not in (1, 2) or not cast.size:
        return
    table = cast.real.reshape(len(cast), -1)
    limit = 2.0 ** (np.finfo(cast.dtype).nmant + 1)
    if -limit < table.min() and table.max() < limit:
        return
    # NumPy would round the integers of a frame or a list that also holds floats.
    is_frame = hasattr(original, "iloc") and cast.ndim == 2
    cells = original.iloc if is_frame else np.asarray(original, object).reshape(table.shape)
    for column in np.flatnonzero(
        (abs(table) >= limit).any(axis=0) & np.isfinite(table).all(axis=0)
    ):
        given = cells[:, column]
        if given.dtype.kind == "f":
            continue
        pairs = zip(given.tolist(), table[:, column].tolist(), strict=True)
        errors = [abs(int(a) - int(b)) if isinstance(a, Integral) else 0 for a, b in pairs]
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
