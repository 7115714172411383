"""The figures that a user would publish, from real fits."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import curve_fit

from pysr_like import TemplateExpressionSpec


def line(rows, slope, noise, seed):
    rng = np.random.default_rng(seed)
    x = rng.uniform(1, 5, rows)
    return x[:, None], slope * x + noise * rng.normal(size=rows)


def test_a_rounded_constant_shows_its_least_squares_value(quick):
    X, y = line(200, 2.0, 0.05, seed=0)
    y -= (np.linalg.lstsq(X, y)[0] - 2.0003) * X[:, 0]
    [found] = quick(maxsize=3).fit(X, y).constants().itertuples()
    assert found.value == 2
    assert found.best_fit == pytest.approx(2.0003, rel=1e-9)


def test_the_errors_of_a_large_table_are_as_large_as_its_constants_scatter(quick):
    misses = []
    for seed in range(12):
        X, y = line(800_000, 1.2345678, 1.0, seed)
        model = quick(maxsize=3, niterations=0, guesses=["1.1 * x0"]).fit(X, y)
        [found] = model.constants().itertuples()
        misses.append((found.value - 1.2345678) / found.standard_error)
    assert 0.5 < np.sqrt(np.mean(np.square(misses))) < 1.7


def test_small_constants_print_with_their_digits(quick, X):
    model = quick(niterations=0, guesses=["7.0 + 2.4e-6 * x0"]).fit(X, 7 + 2.4e-6 * X[:, 0])
    assert "2.4e-06" in str(model.constants())


@pytest.mark.parametrize("by_name", [dict, pd.Series])
def test_units_are_matched_to_columns_by_name(quick, X, by_name):
    table = pd.DataFrame(X[:, :2], columns=["a", "b"])
    units = {"X_units": by_name({"b": "s", "a": "m"}), "y_units": "m/s"}
    assert list(quick().fit(table, 3 * table.a / table.b, **units).constants()["unit"]) == ["1"]
    with pytest.raises(ValueError, match=r"X_units.*no entry.*'b'"):
        quick().fit(table, table.a, X_units=by_name({"a": "m"}))


@pytest.mark.parametrize(
    "options",
    [
        {"denoise": True},
        {"elementwise_loss": "L2DistLoss()"},
        {"elementwise_loss": "squared(p, t) = (p - t)^2"},
    ],
)
def test_errors_are_those_of_the_measurements(quick, options):
    rng = np.random.default_rng(4)
    x = rng.uniform(1, 5, 150)
    y = 1.83 * x + 2.71 + 0.3 * rng.normal(size=150)
    model = quick(binary_operators=["+", "*"], maxsize=5, model_selection="accuracy", **options)
    found = model.fit(x[:, None], y).constants()
    slope = found.iloc[(found["value"] - 1.83).abs().argmin()]
    values, covariance = np.polyfit(x, y, 1, cov=True)
    assert slope["best_fit"] == pytest.approx(values[0])
    assert slope["standard_error"] == pytest.approx(covariance[0, 0] ** 0.5, rel=1e-4)


def test_a_guess_s_whole_exponent_is_fitted(quick):
    x = np.linspace(1.3, 1.7, 6)[:, None]
    y = 0.77 * x[:, 0] ** 3.86 + 0.02 * np.random.default_rng(0).normal(size=6)
    model = quick(binary_operators=["*", "^"], niterations=0, guesses=["1 * x0^5"]).fit(x, y)
    values, _ = curve_fit(lambda x, a, b: a * x**b, x[:, 0], y)
    least = np.mean((values[0] * x[:, 0] ** values[1] - y) ** 2)
    assert model.equations_["loss"].min() == pytest.approx(least, rel=0.01)


def test_a_template_s_tiny_constant_is_fitted(quick):
    x = np.linspace(1e11, 3e12, 80)[:, None]
    spec = TemplateExpressionSpec(combine="tanh(f(x))", expressions=["f"], variable_names=["x"])
    model = quick(
        expression_spec=spec, binary_operators=["*"], maxsize=3, guesses=[{"f": "1e-12 * #1"}]
    )
    model.set_params(niterations=0).fit(x, np.tanh(7.31e-13 * x[:, 0]))
    assert model.constants()["value"].tolist() == pytest.approx([7.31e-13], rel=1e-9, abs=0)
