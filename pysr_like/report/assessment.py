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
from .noise import even_shape, refitted, rms, shortest_shape
from .sensitivity import (
    Array,
    jacobian,
    least_squares_step,
    relative_step,
    standard_errors,
    values_at,
)
from .singularities import is_singular, probe_points

Loss = Callable[[list[Tree], Array, Array], Sequence[float]]

# Derivatives on more rows than this would cost time and change nothing but late digits.
SAMPLE_ROWS = 5000
# A template's parameter may rest on a few rows, so it gets more, up to this many derivatives.
SAMPLE_CELLS = 1_000_000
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
                fitted_share = row.get("fitted_rows", len(y)) / len(y)
                found |= _judge(equation, sample, None if loss else row["loss"], fitted_share)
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
    total = len(y) if weights is None else int(np.count_nonzero(weights))
    parameters = sum(vocabulary.template.parameters.values()) if vocabulary.template else 0
    most = max(SAMPLE_ROWS, SAMPLE_CELLS // max(parameters, 20) if parameters else 0)
    kept = np.arange(total) if total <= most else rng.choice(total, most, False)
    if total < len(y):
        kept = np.flatnonzero(weights)[kept]
    wide = np.result_type(vocabulary.dtype, float)
    X, y = np.asfortranarray(X[kept], wide), y[kept].astype(wide)
    weights = np.ones(len(y)) if weights is None else np.asarray(weights)[kept].astype(float)
    root_weights = np.sqrt(weights / weights.mean())
    rounding = ROUNDINGS * float(np.finfo(vocabulary.dtype).eps) * (rms(root_weights * y) or 1.0)
    spread = rms(root_weights * (y - np.average(y, weights=weights)))
    return _Sample(X, y, root_weights, total, max(spread, rounding), rounding)


def _judge(
    equation: Equation, sample: _Sample, squared_error: float | None, fitted_share: float
) -> dict[str, Any]:
    constants = np.array(equation.constants)
    values = values_at(equation, sample.X, constants[np.newaxis])[0]
    residuals = (values - sample.y) * sample.root_weights
    noise = rms(residuals) if squared_error is None else math.sqrt(squared_error)
    is_exact, noise = noise <= sample.rounding, max(noise, sample.rounding)
    shape = even_shape(len(values)) if is_exact else shortest_shape(abs(residuals), values)
    slopes = jacobian(equation, sample.X) * sample.root_weights[:, np.newaxis]
    if shape.is_uneven:
        shape = refitted(shape, residuals, slopes)

    count, typical = sample.total_rows, max(noise * shape.shrink, sample.rounding)
    pulls = rms(slopes / shape.scales[:, np.newaxis], axis=0)
    parts = 2 if np.iscomplexobj(sample.y) else 1
    mdl = (
        length.tree_length(equation)
        + length.constants_length(equation, typical / (pulls * math.sqrt(count)))
        + length.residual_length(typical, sample.spread, parts * count)
        + shape.cost
    )
    figures = {
        "mdl": math.inf if math.isnan(mdl) else float(mdl),
        "n_samples": count,
        "exact": bool(is_exact),
        "uneven_noise": shape.is_uneven,
        "digits": _digits(equation, rms(slopes, axis=0), noise, sample.spread),
    }
    if squared_error is not None:
        # The constants of a large table are fitted to a share of it, and are only that precise.
        freedom = count * fitted_share - np.count_nonzero(np.isfinite(pulls))
        inflation = math.sqrt(len(values) / freedom) if freedom > 0 else math.inf
        row_noise = (typical if shape.is_uneven else noise) * shape.scales
        found = standard_errors(slopes, row_noise, relative_step(equation))
        figures["standard_errors"] = (inflation * found).tolist()
        if is_exact or len(values) == count:
            move = 0 if is_exact else least_squares_step(slopes, residuals)
            figures["best_fits"] = (constants - move).tolist()
    return figures


def _digits(equation: Equation, pulls: Array, noise: float, spread: float) -> int:
    """Enough digits to keep the fit, and no more than the constants have."""
    leverage = np.nansum(pulls * np.abs(equation.constants))
    allowed = max(PRINT_NOISE * noise, PRINT_SPREAD * spread)
    needed = math.ceil(np.clip(np.nan_to_num(1 + np.log10(0.5 * leverage / allowed)), 1, 17))
    parts = [part for value in equation.constants for part in (value.real, value.imag)]
    return next(
        (n for n in range(1, needed) if all(float(f"{p:.{n}g}") == p for p in parts)), needed
    )
