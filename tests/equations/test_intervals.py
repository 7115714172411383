"""Intervals of rows that are built by hand, against the derivatives worked out on paper."""

import numpy as np
from scipy import stats

from pysr_like.equations import Front, Vocabulary, parse
from pysr_like.equations.intervals import prediction_interval

WORDS = Vocabulary(["x"])
X = np.array([[2.0], [3.0]])


def reach(text, best_fits, root):
    """Half of the 95% interval in standard errors, where the noise has the deviation 0.1."""
    row = {"tree": parse(text, WORDS, any_builtin=True), "complexity": 5, "loss": 0.01}
    row |= {"best_fits": best_fits, "covariance_root": root, "degrees_of_freedom": 9}
    row["scatter"] = {"deviation": 0.1, "floor": np.inf}
    bounds = prediction_interval(Front([row], WORDS), 0, X, 0.95)
    return np.ptp(bounds, axis=1) / 2 / stats.t.ppf(0.975, 9)


def test_slopes_are_taken_at_the_best_fit_and_not_at_rounded_constants():
    x = X[:, 0]
    slopes = x**0.8 * (-30 + 3 * np.log(x) * 10)
    found = reach("2 * x ^ 1", [3.0, 0.8], [[-30.0], [10.0]])
    np.testing.assert_allclose(found, np.hypot(0.1, slopes), rtol=1e-3)


def test_a_loose_constant_near_the_edge_of_a_domain_has_finite_bounds():
    found = reach("log(x - 1.5)", [1.5], [[1e5]])
    np.testing.assert_allclose(found, 1e5 / (X[:, 0] - 1.5), rtol=1e-3)
    assert np.isfinite(reach("sqrt(x - 2)", [2.01], [[0.02]])).all()
