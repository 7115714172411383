"""Which rows with blanks are searched, and with what in place of the blanks."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .blanks import Blanks, complete_rows, filled, has_blanks, median, with_median
from .categories import BLANK_LEVEL, UNSEEN
from .dataset import Data


def without_blanks(data: Data, fills_all: bool = False) -> Data:
    """Leave out the incomplete rows or, if they are most or it `fills_all`, fill in medians.

    A target is never filled: its row is left out for that output.
    """
    if not fills_all and not any(map(has_blanks, (data.X, data.y, data.weights))):
        return data
    weights = np.ones(data.y.shape) if data.weights is None else data.weights
    has_target = ~np.isnan(data.y)
    is_measured = has_target & ~np.isnan(weights)
    weights = np.where(is_measured, weights, 0.0)
    _require_targets(weights)
    is_blank, has_weight = np.isnan(data.X), np.any(weights > 0, axis=1)
    is_complete, is_kept = ~is_blank.any(axis=1), is_measured.any(axis=1)
    blanks = [np.count_nonzero(column & is_kept) for column in is_blank.T]
    fills = [None] * len(blanks)
    if fills_all:
        data = _with_blank_levels(data, blanks)
        fills = [_fill_of_any(data, i, has_weight) for i in range(len(blanks))]
    # No output may lose most of its rows.
    elif any(is_complete[weight > 0].mean() < 0.5 for weight in weights.T):
        data = _with_blank_levels(data, blanks)
        fills = [_fill(data, i, has_weight) if count else None for i, count in enumerate(blanks)]
    else:
        is_kept &= is_complete
    record = Blanks(
        len(is_kept),
        np.packbits(is_kept),
        list(map(int, blanks)),
        fills,
        unmeasured=(~has_target).sum(axis=0).tolist(),
        unweighted=(has_target & ~is_measured).sum(axis=0).tolist(),
        left_out=(~(is_measured & is_kept[:, None])).sum(axis=0).tolist(),
        fills_all=fills_all,
    )
    X, y = filled(data.X[is_kept], fills), data.y[is_kept]
    if is_measured[is_kept].all():
        return Data(data.columns, X, y, None if data.weights is None else weights[is_kept], record)
    # Outputs share their rows, so one that lacks a row gives it no weight, and any valid target.
    y = np.column_stack([with_median(target) for target in y.T])
    return Data(data.columns, X, y, weights[is_kept], record)


def held_out_without_blanks(held_out: Data, training: Data) -> tuple[Data, Data]:
    """Fill as in training and leave out what is still incomplete. `training` records how much."""
    X = filled(held_out.X, training.blanks.fills) if training.blanks else held_out.X
    is_kept = complete_rows([*X.T, *held_out.y.T], len(X))
    if is_kept.all():
        return replace(held_out, X=X), training
    if not is_kept.any():
        raise ValueError("Every row of `X_val` and `y_val` has a blank. Hold out complete rows.")
    searched = training.measured or training
    record = training.blanks or Blanks.none(len(searched.X), X.shape[1], searched.y.shape[1])
    record = replace(record, validation_left_out=int(np.sum(~is_kept)))
    return replace(held_out, X=X[is_kept], y=held_out.y[is_kept]), replace(training, blanks=record)


def _require_targets(weights: NDArray[Any]) -> None:
    for output in np.flatnonzero(~weights.any(axis=0)):
        which = f"Column {output} of `y`" if weights.shape[1] > 1 else "`y`"
        raise ValueError(
            f"{which} has nothing to fit: in every row it is blank (NaN), or has a blank or zero "
            "weight or sigma."
        )


def _fill(data: Data, variable: int, rows: NDArray[Any]) -> Any:
    if (value := median(data.X[rows, variable])) is None:
        raise ValueError(
            f"The column {data.columns.used_names[variable]!r} of `X` is blank (NaN) in every row "
            "that is fitted. Drop the column."
        )
    levels = data.columns.used_categories[variable]
    return levels.labels.index(BLANK_LEVEL) + 1.0 if levels else value


def _fill_of_any(data: Data, variable: int, rows: NDArray[Any]) -> Any:
    """A column that is all blank becomes constant, and so is never read."""
    if levels := data.columns.used_categories[variable]:
        return levels.labels.index(BLANK_LEVEL) + 1.0 if BLANK_LEVEL in levels.labels else UNSEEN
    return median(data.X[rows, variable]) or 0.0


def _with_blank_levels(data: Data, blanks: list[Any]) -> Data:
    """Labels have no median, so their blanks become a level."""
    categories = list(data.columns.categories or ())
    for position, count in zip(data.columns.used, blanks, strict=True):
        if count and categories and (levels := categories[position]):
            categories[position] = levels.with_levels_in(np.array([BLANK_LEVEL]))
    return replace(data, columns=replace(data.columns, categories=categories or None))
