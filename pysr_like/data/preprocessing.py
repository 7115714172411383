"""Classical steps before a search: filtering columns and smoothing the target."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy from sklearn.ensemble import ExtraTreesRegressor
lazy from sklearn.exceptions import ConvergenceWarning
lazy from sklearn.gaussian_process import GaussianProcessRegressor
lazy from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel

FOREST_ROWS = 5_000
# A Gaussian process takes cubic time: its kernel is fitted on fewer rows than it smooths.
KERNEL_ROWS = 300
SMOOTHED_ROWS = 5_000


def select_features(
    X: NDArray[Any], y: NDArray[Any], weights: NDArray[Any] | None, k: int, seed: int
) -> NDArray[np.bool_]:
    """Mark the `k` columns that a forest of random trees finds most useful."""
    shares = None if weights is None else weights.mean(axis=1)
    rows = _some_rows(len(X), FOREST_ROWS, seed, shares)
    forest = ExtraTreesRegressor(n_estimators=50, min_samples_leaf=3, random_state=seed)
    targets = _standard(y[rows], y[rows])
    forest.fit(
        _standard(X[rows], X[rows]),
        targets[:, 0] if targets.shape[1] == 1 else targets,
        sample_weight=None if shares is None else shares[rows],
    )
    mask = np.zeros(X.shape[1], dtype=bool)
    mask[np.argsort(-forest.feature_importances_, kind="stable")[:k]] = True
    return mask


def denoise(X: NDArray[Any], y: NDArray[Any], at: NDArray[Any], seed: int) -> NDArray[Any]:
    """Give the mean, at the rows `at`, of a Gaussian process fitted to one output."""
    if len(X) > SMOOTHED_ROWS:
        raise ValueError(
            f"`denoise` takes at most {SMOOTHED_ROWS:,} rows, and `X` has {len(X):,}. "
            "With so many, the search averages out the noise by itself."
        )
    inputs, targets = _standard(X, X), _standard(y, y)
    rows = _some_rows(len(X), KERNEL_ROWS, seed)
    kernel = ConstantKernel() * RBF(np.ones(X.shape[1])) + WhiteKernel(0.1, (1e-8, 10))
    with warnings.catch_warnings():
        # The length scale of an irrelevant column rightly runs to its bound.
        warnings.simplefilter("ignore", ConvergenceWarning)
        kernel = GaussianProcessRegressor(kernel).fit(inputs[rows], targets[rows]).kernel_
    process = GaussianProcessRegressor(kernel, optimizer=None).fit(inputs, targets)
    blocks = np.array_split(_standard(at, X), 1 + len(at) // SMOOTHED_ROWS)
    smooth = np.concatenate([process.predict(block) for block in blocks])
    return np.asarray(smooth * y.std(dtype=float) + y.mean(dtype=float), dtype=y.dtype)


def _some_rows(
    count: int, most: int, seed: int, weights: NDArray[Any] | None = None
) -> NDArray[np.int64]:
    """Only rows that carry weight, and above all those that carry much."""
    rng = np.random.default_rng(seed)
    if weights is None:
        return rng.choice(count, min(count, most), replace=False)
    carrying = np.flatnonzero(weights)
    chances = 1 + weights[carrying] / weights[carrying].mean()
    return rng.choice(carrying, min(len(carrying), most), replace=False, p=chances / chances.sum())


def _standard(values: NDArray[Any], like: NDArray[Any]) -> NDArray[np.float64]:
    """scikit-learn's forests and kernels assume numbers near 1, and SI data is not."""
    spread = like.std(axis=0, dtype=float)
    centred = values - like.mean(axis=0, dtype=float)
    return np.asarray(centred / np.where(spread > 0, spread, 1.0))
