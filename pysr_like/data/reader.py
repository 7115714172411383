"""Reading features, targets and weights, of numbers or of a declared type."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .cells import cell_table, cell_targets, plain_table
from .frames import place
from .numbers import as_numbers, check_integers, finite_or_blank


@dataclass(frozen=True)
class Reader:
    """`fields` are those of a `TypeSpec`, or None for numbers of this `precision`, NaN if blank."""

    fields: list[list[str]] | None
    precision: int = 64

    def features(self, X: Any, argument: str) -> NDArray[Any]:
        table = self._numbers(X, argument) if self.fields is None else cell_table(X, argument)
        if table.ndim != 2:
            raise ValueError(
                f"`{argument}` must be a 2D array with a row for each sample, not of shape "
                f"{table.shape}. Reshape your data: one feature is `{argument}.reshape(-1, 1)`."
            )
        for count, what in zip(table.shape, ("sample", "feature"), strict=True):
            if count == 0:
                raise ValueError(
                    f"`{argument}` needs at least one {what}: it has 0 {what}(s) "
                    f"(shape={table.shape}) while a minimum of 1 is required."
                )
        return table if self.fields is None else plain_table(table, argument)

    def targets(self, y: Any, argument: str, rows: int) -> NDArray[Any]:
        """Give one column for each output."""
        if y is None:
            raise ValueError(
                f"The model requires {argument} to be passed, but the target {argument} is None."
            )
        if self.fields is None:
            table = self._numbers(y, argument)
        else:
            table = plain_table(cell_targets(y, argument, self.fields), argument)
        if table.ndim not in (1, 2) or 0 in table.shape[1:]:
            raise ValueError(
                f"`{argument}` must have a value for each row, or a column for each output, "
                f"not the shape {table.shape}."
            )
        if len(table) != rows:
            raise ValueError(
                f"The features and `{argument}` have inconsistent numbers of samples: {rows} rows "
                f"and {len(table)}."
            )
        return table.reshape(rows, -1)

    def _numbers(self, values: Any, argument: str) -> NDArray[Any]:
        array = as_numbers(values, argument)
        dtype = (
            f"complex{2 * self.precision}" if array.dtype.kind == "c" else f"f{self.precision // 8}"
        )
        cast = finite_or_blank(array, dtype, values, argument)
        check_integers(cast, values, argument)
        return cast


def notice_other_order(X: Any, name: str = "X", /, **others: Any) -> None:
    """Rows are paired by position, which is seldom meant when pandas' labels say otherwise."""
    for argument, other in others.items():
        ours, theirs = getattr(X, "index", None), getattr(other, "index", None)
        if not isinstance(ours, pd.Index) or not isinstance(theirs, pd.Index):
            continue
        if not ours.equals(theirs) and ours.is_unique and ours.isin(theirs).all():
            warnings.warn(
                f"`{argument}` has the row labels of `{name}` in another order, and rows are "
                f"paired by position. To pair them by label, pass `{argument}.loc[{name}.index]`.",
                stacklevel=4,
            )


def read_errors(sigma: Any, shape: tuple[int, ...]) -> NDArray[Any]:
    """Give `sigma` in the targets' `shape`. One number serves all rows."""
    return _for_each_target(
        np.full(shape[0], sigma) if np.ndim(sigma) == 0 else sigma, "sigma", shape
    )


def read_sigma(sigma: Any, shape: tuple[int, ...]) -> NDArray[Any]:
    """Give the inverse variances for errors of this size."""
    array = read_errors(sigma, shape)
    with np.errstate(all="ignore"):
        weights = array**-2.0
    is_unusable = np.isinf(weights) | (weights == 0)
    if is_unusable.any():
        row, output = np.argwhere(is_unusable)[0]
        raise ValueError(
            f"`sigma` is {array[row, output]:g} in row {row}. Each error must be above zero, "
            "with a square that is a float: give the row its true error, or drop it."
        )
    return weights


def read_weights(weights: Any, argument: str, shape: tuple[int, ...]) -> NDArray[Any] | None:
    """Give weights of the targets' `shape`. One weight for each row serves all outputs."""
    if weights is None:
        return None
    array = _for_each_target(weights, argument, shape)
    if not array.any(axis=0).all():
        raise ValueError(f"`{argument}` are all zero, so no row would count.")
    return array


def _for_each_target(weights: Any, argument: str, shape: tuple[int, ...]) -> NDArray[Any]:
    array = as_numbers(weights, argument)
    if array.dtype.kind == "c" or array.shape not in (shape, shape[:1], (shape[0], 1)):
        raise ValueError(
            f"`{argument}` must be real, with one number for each of the {shape[0]} rows, or for "
            f"each value of `y`. It has the shape {array.shape}."
        )
    array = finite_or_blank(array, np.float64, weights, argument)
    if (array < 0).any():
        raise ValueError(
            f"{place(weights, argument, tuple(np.argwhere(array < 0)[0]))} is negative."
        )
    return np.broadcast_to(array.reshape(shape[0], -1), shape)
