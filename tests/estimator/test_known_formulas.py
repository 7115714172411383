"""`formula` and `compare`, against SciPy's fit from the true constants."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import curve_fit


def law(t, A, k):
    return A * k * t * np.exp(-k * t) + 2


def measured(seed):
    rng = np.random.default_rng(seed)
    t, true = np.linspace(0, 20, 30), rng.uniform([50, 0.2], [500, 0.8])
    return pd.DataFrame({"t": t}), law(t, *true) + rng.normal(0, 1, 30), true


@pytest.mark.parametrize("seed", range(3))
def test_constants_and_errors_are_those_of_curve_fit(quick, seed):
    X, y, true = measured(seed)
    model = quick(formula="conc = A * k * t * exp(-k * t) + 2", noise="normal").fit(X, y)
    best, covariance = curve_fit(law, X["t"], y, true)
    copy = pickle.loads(pickle.dumps(model))
    assert copy.constants()["name"].tolist() == ["A", "k"]
    np.testing.assert_allclose(copy.constants()["value"], best, rtol=1e-5)
    np.testing.assert_allclose(copy.covariance(), covariance, rtol=1e-3)
    np.testing.assert_allclose(copy.predict(X), law(X["t"], *best), rtol=1e-4)
    answer, first, *_ = repr(copy).splitlines()
    assert answer == "conc = A * k * t * exp(-k * t) + 2"
    value, error = map(float, first.removeprefix("  A = ").split(" ± "))
    assert (value, error) == pytest.approx((best[0], covariance[0, 0] ** 0.5), rel=0.05)


def test_a_formula_may_compute_with_truth_values_and_call_the_users_operators(quick, X):
    table = pd.DataFrame({"x": X[:, 0], "on": X[:, 1] > 2})
    model = quick(formula="a * twice(x) + b * on", unary_operators=["twice(x) = 2x"])
    model.fit(table, 3 * table["x"] - 0.7 * table["on"])
    np.testing.assert_allclose(model.constants()["value"], [1.5, -0.7])
    with pytest.raises(ValueError, match="changing `formula`"):
        model.set_params(warm_start=True, formula="a * x").fit(table, table["x"])


def test_a_formula_that_cannot_be_fitted_says_why(quick, X):
    with pytest.raises(ValueError, match="`formula` cannot be used with `guesses`"):
        quick(formula="a * x0", guesses=["x0"]).fit(X, X[:, 0])
    with pytest.raises(ValueError, match="`formula` a value on every row"):
        quick(formula="a * log(-x0)").fit(X, X[:, 0])


def test_compare_ranks_the_true_formula_first(quick):
    X, y, true = measured(0)
    formulas = {"bad": "a * log(t - 5)", "true": "A * k * t * exp(-k * t) + 2", "line": "a + b * t"}
    table = quick(maxsize=3, niterations=1).fit(X, y).compare(formulas, X, y, sigma=1)
    assert table["name"].iloc[[0, -1]].tolist() == ["true", "bad"]
    assert table["weight"].tolist() == pytest.approx([1, 0, 0, 0])
    expected = law(X["t"], *curve_fit(law, X["t"], y, true)[0])
    np.testing.assert_allclose(table["lambda_format"][0](X), expected, rtol=1e-4)
    assert table["chi2"][0] == pytest.approx(np.sum((y - expected) ** 2))
