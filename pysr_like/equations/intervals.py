"""Prediction intervals, from the core's figures for the scatter, the constants and the rivals."""

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtr, ndtri, stdtrit
lazy from scipy.stats import nbinom

from ..data.categories import UNSEEN
from .equation import Equation
from .front import Front, Row
from .propagation import Floats, variance_from_constants

# A rival of less weight cannot move the ends of a usual interval.
LEAST_WEIGHT = 0.005
HALVINGS = 14


def weighed_forms(front: Front) -> tuple[list[Row], Floats]:
    """The most probable row and its rivals, and the probability of each among them."""
    rows: list[Row] = [min(front.rows, key=lambda row: row["mdl"]), *front.conclusion.rivals]
    # After `denoise`, the rows as measured may favour one of the rivals.
    distinct = {Equation(row["tree"], front.vocabulary): row for row in rows}
    rows = sorted(distinct.values(), key=lambda row: row["mdl"])
    odds = np.exp([rows[0]["mdl"] - row["mdl"] for row in rows])
    return rows, odds / odds.sum()


def prediction_interval(
    front: Front, position: int, X: Floats, level: float, sigma: Floats | None = None
) -> Floats:
    """A low and a high for each row of the engine's `X`. Only the most probable row has rivals."""
    chosen, noise = front.row(position), front.conclusion.noise
    if noise and noise.loss == "poisson" and sigma is None:
        return count_interval(front, position, X, level, np.ones(len(X)))
    rows, weights = weighed_forms(front) if "mdl" in chosen else ([], np.ones(0))
    if not rows or Equation(rows[0]["tree"], front.vocabulary) != front.equation(position):
        rows, weights = [chosen], np.ones(1)
    if noise:
        # New rows have outliers too, which no interval holds.
        share = len(noise.outliers) / (len(noise.outliers) + chosen["n_samples"])
        level = min(level / (1 - share), 1 - (1 - level) / 10)
    tail, is_log = (1 - level) / 2, noise is not None and noise.loss == "log"
    kept = [
        i for i, row in enumerate(rows) if weights[i] > LEAST_WEIGHT and "covariance_root" in row
    ]
    with np.errstate(all="ignore"):
        spreads = [_spread(front, rows[i], X, tail, sigma) for i in kept]
        centres, scales = (np.array(part) for part in zip(*spreads, strict=True))
        signs = np.sign(centres[0])
        if is_log:
            centres, scales = np.log(centres * signs), scales / np.abs(centres)
        ends = np.column_stack(
            [_quantile(centres, scales, weights[kept], q) for q in (tail, 1 - tail)]
        )
        return np.sort(signs[:, None] * np.exp(ends)) if is_log else ends


def count_interval(
    front: Front, position: int, X: Floats, level: float, exposure: Floats
) -> Floats:
    """Those of a negative binomial count, which scatters as the fit's did about an unsure mean."""
    equation, row = front.equation(position), front.row(position)
    rates = equation.on_table(X).astype(float)
    means = np.maximum(exposure * rates, np.finfo(float).tiny)
    doubts = exposure**2 * variance_from_constants(equation, row, X, np.abs(rates))
    with np.errstate(all="ignore"):
        chances = np.minimum(1 / (row["scatter"]["deviation"] ** 2 + doubts / means), 1 - 1e-9)
        ends = np.array([[1 - level], [1 + level]]) / 2
        return np.asarray(nbinom.ppf(ends, means * chances / (1 - chances), chances).T)


def noise_deviation(row: Row, predictions: Floats) -> Floats:
    """The standard deviation of the noise about each prediction."""
    deviation, floor = row["scatter"]["deviation"], row["scatter"]["floor"]
    sizes = np.hypot(predictions, floor) if np.isfinite(floor) else np.ones_like(predictions)
    return np.asarray(deviation * sizes)


def _spread(
    front: Front, row: Row, X: Floats, tail: float, sigma: Floats | None
) -> tuple[Floats, Floats]:
    """One equation's predictions, and the scales of normals that have its Student's t's `tail`."""
    equation, noise = Equation(row["tree"], front.vocabulary), front.conclusion.noise
    values = equation.on_table(X).astype(float)
    deviations = noise_deviation(row, values)
    variances = (deviations if sigma is None else sigma) ** 2
    variances = variances + variance_from_constants(equation, row, X, deviations)
    freedom: Floats | float = (
        np.inf if noise and noise.has_known_size else row["degrees_of_freedom"]
    )
    for constant in equation.by_level.values():
        # An unseen level's spread rests on the levels, however many rows each has.
        levels = len(front.vocabulary.categories[constant.column].labels)
        is_unseen = X[:, constant.column] == UNSEEN
        freedom = np.where(is_unseen, np.minimum(freedom, max(levels - 1, 1)), freedom)
    return values, stdtrit(freedom, tail) / ndtri(tail) * np.sqrt(variances)


def _quantile(
    centres: Floats, scales: Floats, weights: Sequence[float] | Floats, share: float
) -> Floats:
    """Of a mixture of normals, for each column. A rival that has no value there drops out."""
    own = centres + ndtri(share) * scales
    is_defined = ~np.isnan(own)
    shares = is_defined * np.reshape(weights, (-1, 1))
    shares /= shares.sum(axis=0)
    # It lies among those of the parts. Halving on a log scale is safe from a wild rival.
    low, high = np.fmin.reduce(own), np.fmax.reduce(own)
    unit = np.where(scales[0] > 0, scales[0], 1.0)
    low, high = (np.arcsinh((end - own[0]) / unit) for end in (low, high))
    for _ in range(HALVINGS * (len(own) > 1)):
        middle = (low + high) / 2
        below = ndtr((own[0] + unit * np.sinh(middle) - centres) / scales)
        is_low = np.sum(shares * below, axis=0, where=is_defined) < share
        low, high = np.where(is_low, middle, low), np.where(is_low, high, middle)
    return np.where(np.isinf(own[0]), own[0], own[0] + unit * np.sinh((low + high) / 2))
