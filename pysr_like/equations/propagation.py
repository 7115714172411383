"""How far the errors of an equation's constants move its predictions."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from .equation import Equation
from .front import Row

Floats = NDArray[np.float64]

# Slopes are taken over these shares of the errors, by the precision of the floats. The smaller ones
# serve the rows on which a loose constant would cross a pole or leave a function's domain.
STEPS = {"float64": (1e-3, 1e-5, 1e-7, 1e-9), "float32": (0.1, 1e-2, 1e-3)}


def variance_from_constants(equation: Equation, row: Row, X: Floats, noise: Floats) -> Floats:
    """For each row of `X`, whose noise has the deviation `noise`."""
    # The covariance is that of the best fit. At rounded constants, its large terms do not cancel.
    variances = _variances(equation.with_constants(row["best_fits"]), row, X, noise)
    if (is_open := np.isnan(variances)).any():
        variances[is_open] = _variances(equation, row, X[is_open], noise[is_open])
    return variances


def _variances(equation: Equation, row: Row, X: Floats, noise: Floats) -> Floats:
    centre = equation.on_table(X).astype(float)
    shared = np.array(row["covariance_root"])
    roots = list(shared)
    for place, root in zip(equation.by_level, row.get("level_roots", ()), strict=True):
        # The core has the unseen level last, and its code is the first.
        roots[place] = np.roll(root, 1, axis=0)

    def change(direction: int, step: float) -> Floats:
        pairs = zip(equation.values, roots, strict=True)
        moved = equation.with_constants(v + step * root[..., direction] for v, root in pairs)
        return np.asarray(moved.on_table(X) - centre)

    steps, variances = STEPS[np.dtype(equation.vocabulary.dtype).name], 0 * centre
    for direction in range(shared.shape[-1]):
        variances += _slopes(partial(change, direction), steps, noise) ** 2
    return variances


def _slopes(change: Callable[[float], Floats], steps: tuple[float, ...], noise: Floats) -> Floats:
    """Each row's, over the first step on whose two sides it is about the same."""
    slopes, is_open = np.full(len(noise), np.nan), np.isfinite(noise)
    for step in steps:
        ahead, behind = change(step) / step, change(-step) / -step
        # At the edge of a domain, only one side has a slope.
        mean = (np.fmin(ahead, behind) + np.fmax(ahead, behind)) / 2
        slopes = np.where(is_open, mean, slopes)
        is_open &= ~(np.abs(ahead - behind) <= np.abs(mean) / 10 + noise)
        if not is_open.any():
            break
    return slopes
