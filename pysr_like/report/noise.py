"""The shape of an equation's residuals.

Measurements are often good to a percentage. Taken as even noise, the few largest rows
then seem to justify extra terms, and the errors of the constants come out too small.
"""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .sensitivity import Array, least_squares_step

# Where noise stops shrinking with the prediction, in multiples of the median prediction.
FLOORS = (0.01, 0.1, 1.0, 10.0)
# What it costs, in nats, to name a shape other than even, normal noise.
SHAPE_COST = 6.0
# Laplace noise of mean size one is as costly to send as normal noise of this size.
LAPLACE = math.sqrt(2 * math.e / math.pi)


@dataclass(frozen=True)
class Shape:
    """``scales`` are the rows' relative noise, with a geometric mean of one.

    ``shrink`` is the size of even, normal noise that is as costly to send, over the
    rms residual.
    """

    scales: Array
    shrink: float = 1.0
    cost: float = 0.0

    @property
    def is_uneven(self) -> bool:
        return bool(np.ptp(self.scales))


def even_shape(rows: int) -> Shape:
    return Shape(np.ones(rows))


def shortest_shape(errors: Array, values: Array) -> Shape:
    """Even and normal, even and Laplace, or growing with the predicted ``values``."""
    even, size = even_shape(len(errors)), np.median(abs(values))
    shapes = [even, Shape(even.scales, LAPLACE * errors.mean() / rms(errors), SHAPE_COST)]
    for floor in FLOORS:
        scales = np.hypot(abs(values) / size, floor)
        scales /= np.exp(np.log(scales).mean())
        shapes.append(Shape(scales, rms(errors / scales) / rms(errors), SHAPE_COST))
    usable = (shape for shape in shapes if 0 < shape.shrink < math.inf)
    return min(usable, key=lambda s: len(errors) * math.log(s.shrink) + s.cost, default=even)


def refitted(shape: Shape, residuals: Array, slopes: Array) -> Shape:
    """The shape after one Gauss-Newton step of the constants, weighted by its scales.

    The search took the noise as even. Without this step, a needless term would get the
    credit for undoing the bias that the largest rows put on the true law's constants.
    """
    design, target = slopes / shape.scales[:, np.newaxis], residuals / shape.scales
    step = least_squares_step(design, target)
    left = target - design[:, step != 0] @ step[step != 0]
    return replace(shape, shrink=rms(left) / rms(residuals))


def rms(values: Array, axis: int | None = None) -> Any:
    return np.sqrt(np.mean(abs(values) ** 2, axis=axis))
