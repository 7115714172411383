"""Rows in an order of their own, so that neither the user's order nor copies change a fit."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .dataset import Data

# A larger table stays as it is.
MOST_ROWS = 100_000


def with_weights_as_copies(data: Data) -> Data:
    """For a likelihood, under which a whole weight is so many rows."""
    rows, weights = np.arange(len(data.y)), data.weights
    if weights is not None and not (weights % 1).any() and weights[:, 0].sum() <= MOST_ROWS:
        rows, weights = rows.repeat(weights[:, 0].astype(int)), None
    if len(rows) > MOST_ROWS:
        return data
    rows = _sorted(data, rows)[_shuffled(len(rows))]
    kept = None if weights is None else weights[rows]
    return replace(data, X=data.X[rows], y=data.y[rows], weights=kept)


def with_copies_as_weights(data: Data) -> Data:
    """For amounts. Replicates that never differ are copies: they weigh more, and prove no more."""
    if len(data.y) > MOST_ROWS:
        return data
    weights = np.ones(data.y.shape) if data.weights is None else data.weights
    rows = _sorted(data, np.flatnonzero(weights.any(axis=1)))
    is_new = _is_new(data.X[rows])
    if (_is_new(data.y[rows]) & ~is_new).any():
        is_new[:] = True
    order = _shuffled(int(is_new.sum()))
    kept, places = rows[is_new][order], np.full(len(data.y), -1)
    places[rows] = np.argsort(order)[np.cumsum(is_new) - 1]
    summed = np.add.reduceat(weights[rows], np.flatnonzero(is_new))[order]
    is_even = bool((summed == summed[0, 0]).all())
    return replace(
        data, X=data.X[kept], y=data.y[kept], weights=None if is_even else summed, places=places
    )


def _sorted(data: Data, rows: NDArray[Any]) -> NDArray[Any]:
    """Equal rows of `X` come together. One key for all columns is far quicker than one for each."""

    def key(table: NDArray[Any]) -> NDArray[Any]:
        parts = (np.cos(i + 1) * np.arcsinh(column) for i, column in enumerate(table.T))
        return np.asarray(sum(parts))[rows]

    return rows[np.lexsort([key(data.y), key(data.X)])]


def _shuffled(count: int) -> NDArray[Any]:
    return np.random.default_rng(0).permutation(count)


def _is_new(table: NDArray[Any]) -> NDArray[Any]:
    return np.concatenate([[True], (table[1:] != table[:-1]).any(axis=1)])
