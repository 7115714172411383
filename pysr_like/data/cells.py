"""Tables whose cells are values of a `TypeSpec`, to and from plain data."""

import re
from collections.abc import Mapping
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import checks
from .frames import place

_SCALAR_TYPE = re.compile(r"U?Int\d*|BigInt|(Float|ComplexF)\d+|Bool|String|Char|Symbol")


def cell_table(table: Any, argument: str) -> NDArray[np.object_]:
    """Give a 2D array of cells. `np.asarray` would unpack cells that are lists."""
    if isinstance(table, np.ndarray) and table.ndim == 2:
        return np.asarray(table, dtype=object)
    if hasattr(table, "columns"):
        # Column by column, so that integers beside floats stay integers.
        rows: list[Any] = list(zip(*(table[label] for label in table.columns), strict=True))
    else:
        rows = list(table) if checks.is_sequence(table) else [table]
    if not all(map(checks.is_sequence, rows)):
        raise ValueError(f"`{argument}` must be a 2D array: a list of rows of cells.")
    widths = {len(row) for row in rows}
    if len(widths) > 1:
        raise ValueError(f"`{argument}` must have the same number of cells in each row.")
    cells = np.fromiter(chain.from_iterable(rows), dtype=object)
    return cells.reshape(len(rows), max(widths, default=0))


def cell_targets(y: Any, argument: str, fields: list[list[str]]) -> NDArray[np.object_]:
    """Give one column of cells per output. A list in a row of `y` may itself be one value."""
    if hasattr(y, "columns"):
        return cell_table(y, argument)
    if isinstance(y, np.ndarray) and y.ndim == 1:
        return cell_table(y[:, np.newaxis], argument)
    rows = checks.sequence(argument, y)
    if len(fields) == 1 and _SCALAR_TYPE.fullmatch(fields[0][1]):
        has_columns = bool(rows) and checks.is_sequence(rows[0])
    else:
        is_table = isinstance(y, np.ndarray) and y.dtype == object and y.ndim > 1 and y.size > 0
        has_columns = is_table and (y.shape[1] == 1 or checks.is_sequence(y[0, 0]))
    return cell_table(rows if has_columns else [[cell] for cell in rows], argument)


def plain_table(table: NDArray[np.object_], argument: str) -> NDArray[np.object_]:
    if set(map(type, table.flat)) <= {bool, int, float, str}:
        return table
    result = np.empty_like(table)
    for index, cell in np.ndenumerate(table):
        try:
            result[index] = plain(cell)
        except TypeError as error:
            raise ValueError(
                f"{place(table, argument, index)} holds a {error}. A cell is made of numbers, "
                "text, arrays, lists, tuples and dicts."
            ) from None
    return result


def plain(cell: Any) -> Any:
    if isinstance(cell, np.ndarray):
        return cell if cell.ndim and cell.dtype.kind in "biufc" else plain(cell.tolist())
    if isinstance(cell, np.generic):
        return plain(cell.item()) if cell.dtype.kind != "f" else float(cell)
    if cell is None or isinstance(cell, bool | int | float | complex | str | bytes):
        return cell
    if isinstance(cell, Mapping) and all(isinstance(key, str) for key in cell):
        return {key: plain(value) for key, value in cell.items()}
    if isinstance(cell, Mapping):
        return [plain(pair) for pair in cell.items()]
    if isinstance(cell, list | tuple | set | frozenset | range):
        return [plain(item) for item in cell]
    raise TypeError(type(cell).__name__)


def as_objects(values: list[Any]) -> NDArray[np.object_]:
    """From the engine's lists of fields to payloads (one field) or tuples. None stays None."""
    cells = (fields and (fields[0] if len(fields) == 1 else tuple(fields)) for fields in values)
    return np.fromiter(cells, dtype=object, count=len(values))
