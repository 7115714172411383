"""What the data say about each row of a front, worked out once while they are at hand.

The results are plain numbers, so a model can be saved and judged without its data.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..equations import Equation, Vocabulary
from ..equations.front import Row
from ..equations.tree import Tree
from . import description_length as length
from .sensitivity import Array, jacobian, relative_step, unit_errors, values_at
from .singularities import is_singular, probe_points

Loss = Callable[[list[Tree], Array, Array], Sequence[float]]

# Derivatives on more rows than this would cost time and change nothing but late digits.
SAMPLE_ROWS = 5000
# Residuals within this many rounding errors of y count as an exact fit.
ROUNDINGS = 16
# Printing may move the values by this share of the noise, or else of the spread of y.
PRINT_NOISE, PRINT_SPREAD = 0.5, 0.01


@dataclass(frozen=True)
class _Sample:
    """Rows of the data. ``root_weights`` are scaled so that the weights average one."""

    X: Array
    y: Array
    root_weights: Array
    total_rows: int
    spread: float
    rounding: float


def assess(
    rows: Sequence[Row],
    vocabulary: Vocabulary,
    X: Any,
    y: Any,
    weights: Any = None,
    validation: tuple[Any, Any] | None = None,
    loss: Loss | None = None,
    residuals: bool = True,
) -> list[Row]:
    """The rows, with the figures that selection, ``constants`` and ``diagnose`` need.

    Parameters
    ----------
    loss
        ``(trees, X, y) -> losses``, unless the loss is the squared error.
    residuals
        False when the equations are not meant to match ``y``, as under an objective.
    """
    equations = [Equation(row["tree"], vocabulary) for row in rows]
    figures: list[dict[str, Any]] = [{} for _ in rows]
    with np.errstate(all="ignore"):
        if validation is not None:
            losses = _validation_losses(equations, *validation, loss)
            figures = [{"validation_loss": value} for value in losses]
        if residuals and vocabulary.is_numeric:
            rng = np.random.default_rng(0)
            sample = _sample(np.asarray(X), np.asarray(y), weights, vocabulary, rng)
            points = None if np.iscomplexobj(sample.y) else probe_points(sample.X, rng)
            for row, equation, found in zip(rows, equations, figures, strict=True):
                found |= _judge(equation, sample, None if loss else row["loss"])
                found["singular"] = points is not None and is_singular(equation, points)
    return [{**row, **found} for row, found in zip(rows, figures, strict=True)]


def _validation_losses(
    equations: list[Equation], X: Array, y: Array, loss: Loss | None
) -> list[float]:
    if loss:
        losses = loss([equation.tree for equation in equations], X, y)
    else:
        losses = [np.mean(abs(equation(X) - y) ** 2, dtype=float) for equation in equations]
    return [math.inf if math.isnan(value) else float(value) for value in losses]


def _sample(
    X: Array, y: Array, weights: Any, vocabulary: Vocabulary, rng: np.random.Generator
) -> _Sample:
    weights = np.broadcast_to(1.0 if weights is None else weights, y.shape)
    counted = np.flatnonzero(weights)
    kept = counted
    if len(counted) > SAMPLE_ROWS:
        kept = counted[rng.choice(len(counted), SAMPLE_ROWS, replace=False)]
    wide = np.result_type(vocabulary.dtype, float)
    X, y, weights = np.asfortranarray(X[kept], wide), y[kept].astype(wide), weights[kept]
    root_weights = np.sqrt(weights / weights.mean())
    size = _rms(root_weights * y) or 1.0
    rounding = ROUNDINGS * float(np.finfo(vocabulary.dtype).eps) * size
    spread = _rms(root_weights * (y - np.average(y, weights=weights)))
    return _Sample(X, y, root_weights, len(counted), max(spread, rounding), rounding)


def _judge(equation: Equation, sample: _Sample, squared_error: float | None) -> dict[str, Any]:
    constants = np.array(equation.constants)
    count = sample.total_rows
    noise = _noise(equation, sample) if squared_error is None else math.sqrt(squared_error)
    is_exact, noise = noise <= sample.rounding, max(noise, sample.rounding)
    slopes = jacobian(equation, sample.X) * sample.root_weights[:, np.newaxis]
    pulls = np.sqrt(np.mean(abs(slopes) ** 2, axis=0))
    parts = 2 if np.iscomplexobj(sample.y) else 1
    mdl = (
        length.tree_length(equation)
        + length.constants_length(equation, noise / (pulls * math.sqrt(count)))
        + length.residual_length(noise, sample.spread, parts * count)
    )
    figures = {
        "mdl": math.inf if math.isnan(mdl) else mdl,
        "n_samples": count,
        "exact": bool(is_exact),
        "digits": _digits(float(np.nansum(pulls * abs(constants))), noise, sample.spread),
    }
    if squared_error is not None:
        freedom = count - np.count_nonzero(np.isfinite(pulls))
        scale = noise * math.sqrt(len(sample.y) / freedom) if freedom > 0 else math.inf
        figures["standard_errors"] = (scale * unit_errors(slopes, relative_step(equation))).tolist()
    return figures


def _noise(equation: Equation, sample: _Sample) -> float:
    """The size of the residuals, in the shorter of a normal and a Laplace code."""
    values = values_at(equation, sample.X, np.array([equation.constants]))[0]
    errors = abs(values - sample.y) * sample.root_weights
    return min(_rms(errors), length.laplace_equivalent(float(errors.mean())))


def _digits(leverage: float, noise: float, spread: float) -> int:
    """``leverage`` bounds how far the values move for each relative change of the constants."""
    allowed = max(PRINT_NOISE * noise, PRINT_SPREAD * spread)
    needed = 1 + np.log10(0.5 * leverage / allowed)
    return math.ceil(np.clip(np.nan_to_num(needed), 1, 17))


def _rms(values: Array) -> float:
    return math.sqrt(np.mean(abs(values) ** 2))
