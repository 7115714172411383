"""How an equation's values move with its constants, and what follows for their errors."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..equations import Equation
from ..equations.namespaces import numpy_namespace

Array = NDArray[Any]

# The share of a constant's direction that may lie where the data say nothing.
_UNSEEN = 1e-3


def values_at(equation: Equation, X: Array, constants: Array) -> Array:
    """The equation's values, with one row for each row of ``constants``."""
    if equation.needs_julia:
        return np.array([equation.with_constants(row.tolist())(X) for row in constants])
    xp = numpy_namespace(np.result_type(equation.vocabulary.dtype, np.float64))
    values = equation.program.evaluate(xp, lambda i: X[:, i], constants.T[..., np.newaxis], {})
    return np.broadcast_to(values, (len(constants), len(X)))


def relative_step(equation: Equation) -> float:
    """The step that balances the rounding and the curvature in a central difference."""
    dtype = equation.vocabulary.dtype if equation.needs_julia else np.float64
    return float(np.finfo(dtype).eps ** (1 / 3))


def jacobian(equation: Equation, X: Array) -> Array:
    """Derivatives, rows by constants. NaN where a constant cannot move, as in ``(-1)^2``."""
    constants = np.array(equation.constants, np.result_type(equation.vocabulary.dtype, float))
    if not len(constants):
        return np.empty((len(X), 0))
    steps = relative_step(equation) * np.where(constants == 0, 1, abs(constants))
    shifts = np.concatenate([np.diag(steps), -np.diag(steps)])
    above, below = np.split(values_at(equation, X, constants + shifts), 2)
    return (above - below).T / (2 * steps)


def least_squares_step(slopes: Array, residuals: Array) -> Array:
    """How far each constant is past its best value, by one Gauss-Newton step."""
    norms = np.linalg.norm(slopes, axis=0)
    free = np.isfinite(norms) & (norms > 0)
    step = np.zeros(len(norms), slopes.dtype)
    step[free] = np.linalg.lstsq(slopes[:, free] / norms[free], residuals, 1e-8)[0] / norms[free]
    return step


def standard_errors(slopes: Array, noise: Array, step: float) -> Array:
    """The errors of least-squares constants, given each row's ``noise``.

    A constant that others can make up for, like each of those in ``a * b * x``, has an
    infinite error. One that cannot move has none: NaN.
    """
    norms = np.linalg.norm(slopes, axis=0)
    errors = np.where(norms == 0, np.inf, np.nan)
    free = np.isfinite(norms) & (norms > 0)
    if not free.any():
        return errors
    basis, triangle = np.linalg.qr(slopes[:, free] / norms[free])
    turn, singular, directions = np.linalg.svd(triangle)
    rank = np.count_nonzero(singular > 100 * step**2)
    # How far each constant moves when one row's y does.
    influence = basis @ (turn[:, :rank] / singular[:rank] @ directions[:rank])
    spread = np.linalg.norm(influence * noise[:, np.newaxis], axis=0) / norms[free]
    errors[free] = np.where(np.linalg.norm(directions[rank:], axis=0) > _UNSEEN, np.inf, spread)
    return errors
