"""The model of noise that a fit works out, and what is reported under it."""

import pickle

import numpy as np
import pytest
from scipy.optimize import curve_fit

from pysr_like import PySRRegressor, TemplateExpressionSpec

KINDS = ["normal", "relative", "robust", "relative+robust"]


def measured(kind, rows=200, size=0.02, seed=1):
    """A saturation, its values, and the rows that hold a slip of the decimal point."""
    rng = np.random.default_rng(seed)
    X = np.column_stack([np.exp(rng.uniform(0, 4, rows)), rng.uniform(0.2, 9, rows)])
    law = 2.7 * X[:, 0] * X[:, 1] / (1.3 + X[:, 1])
    y = law + size * (law if "relative" in kind else 20) * rng.normal(size=rows)
    slips = (np.arange(rows) % 37 == 5) & ("robust" in kind)
    return X, np.where(slips, 10 * y, y), law, slips


def named_loss(model, X, y, index):
    """The loss, worked out from the text that names it."""
    name, kept = model.equations_.attrs["loss"], ~model.outliers_
    text = name.removesuffix(", without the outliers").removeprefix("mean of ")
    text = text.replace("mean squared error", "(y - prediction)^2").replace("^", "**")
    names = {"y": y[kept], "prediction": model.predict(X, index)[kept]}
    return np.mean(eval(text, {"log": np.log, "cbrt": np.cbrt}, names))


@pytest.mark.parametrize("kind", KINDS)
def test_the_noise_is_named_and_the_law_is_picked(quick, kind):
    X, y, law, slips = measured(kind)
    model = quick(niterations=6).fit(X, y)
    assert model.noise_ == kind
    np.testing.assert_array_equal(model.outliers_, slips)
    np.testing.assert_allclose(model.predict(X), law, rtol=0.02)
    assert repr(model).splitlines()[1].startswith(f"Noise: {kind};")
    losses = [named_loss(model, X, y, index) for index in range(len(model.equations_))]
    np.testing.assert_allclose(model.equations_["loss"], losses, rtol=1e-9)


def test_a_saved_model_keeps_all_that_it_concluded(quick):
    X, y, _, _ = measured("relative+robust")
    model = quick(temp_equation_file=False, run_id="run", guesses=["2 * x0"]).fit(X, y)
    for copy in (pickle.loads(pickle.dumps(model)), PySRRegressor.from_file("outputs/run")):
        assert repr(copy) == repr(model)
        np.testing.assert_array_equal(copy.outliers_, model.outliers_)
        np.testing.assert_array_equal(copy.predict_interval(X), model.predict_interval(X))


@pytest.mark.parametrize("stated", [{"noise": "normal"}, {"elementwise_loss": "L2DistLoss()"}])
def test_a_stated_squared_error_counts_every_row(quick, stated):
    X, y, _, _ = measured("relative+robust")
    model = quick(**stated).fit(X, y)
    assert model.noise_ == stated.get("noise")
    assert model.get_best()["loss"] == pytest.approx(np.mean((model.predict(X) - y) ** 2))


@pytest.mark.parametrize("kind", KINDS[1:])
def test_a_stated_noise_holds_whatever_the_data(quick, kind):
    X, y, _, _ = measured("normal", size=0.002)
    assert quick(noise=kind, niterations=1).fit(X, y).noise_ == kind


def test_an_early_stop_is_on_the_squared_error(quick):
    X, y, law, _ = measured("relative")
    noise = np.mean((y - law) ** 2)
    model = quick(early_stop_condition=2 * noise, niterations=1000).fit(X, y)
    assert noise / 2 < model.equations_["loss"].min() < 2 * noise
    assert model.julia_state_[0]["search"]["steps"] < 20


@pytest.mark.parametrize("lognormal", [False, True])
def test_large_relative_noise_biases_no_constant(quick, lognormal):
    rng = np.random.default_rng(0)
    X, errors = np.exp(rng.uniform(0, 5, (8000, 1))), 0.2 * rng.normal(size=8000)
    y = 3.37 * X[:, 0] * (np.exp(errors) if lognormal else 1 + errors)
    model = quick(maxsize=3, niterations=2).fit(X, y)
    assert model.noise_ == "relative"
    constant = model.constants().iloc[0]
    assert constant["standard_error"] == pytest.approx(3.37 * 0.2 / 8000**0.5, rel=0.1)
    assert abs(constant["best_fit"] - 3.37) < 2.5 * constant["standard_error"]


def test_errors_under_relative_noise_are_those_of_a_line_on_log_axes(quick):
    rng = np.random.default_rng(0)
    x = np.exp(rng.uniform(-4, 8, 80))
    y = 8.3 * x**0.73 * np.exp(0.7 * rng.normal(size=80))
    model = quick(binary_operators=["+", "*", "^"]).fit(x[:, None], y)
    (power, level), covariance = np.polyfit(np.log(x), np.log(y), 1, cov=True)
    table = model.constants()
    np.testing.assert_allclose(table["best_fit"], [np.exp(level), power], rtol=1e-5)
    expected = np.sqrt(np.diag(covariance))[::-1] * [np.exp(level), 1]
    np.testing.assert_allclose(table["standard_error"], expected, rtol=1e-4)


def test_a_narrow_peak_is_no_cluster_of_outliers(quick):
    x = np.linspace(0, 10, 300)
    law = 0.4 * x + 3 * np.exp(-(((x - 6.2) / 0.2) ** 2))
    y = law + 0.05 * np.random.default_rng(0).normal(size=300)
    model = quick(unary_operators=["exp", "square"], maxsize=18, niterations=12).fit(x[:, None], y)
    assert model.noise_ == "normal"
    np.testing.assert_allclose(model.predict(x[:, None]), law, atol=0.1)
    # Nor is it one when no equation can follow it.
    assert not quick(maxsize=5).fit(x[:, None], y).outliers_[abs(x - 6.2) < 0.5].any()


def test_rare_labels_are_no_outliers(quick, X):
    y = np.arange(len(X)) % 12 == 0
    model = quick().fit(X, y.astype(float))
    assert model.noise_ == "normal"
    np.testing.assert_allclose(model.predict(X), y.mean(), rtol=1e-6)


def test_a_typing_error_in_exact_data_costs_no_digit(quick, X):
    y = 2.37 * X[:, 0] * X[:, 1]
    y[7] += 1
    model = quick().fit(X, y)
    assert (model.noise_, np.flatnonzero(model.outliers_).tolist()) == ("robust", [7])
    assert model.constants()["value"].tolist() == [2.37]


def test_outliers_keep_their_rows_under_a_mask_and_in_a_large_table(quick):
    X, y, law, slips = measured("robust", rows=30_000, size=0.002)
    weights = np.arange(len(y)) % 5 > 0
    model = quick(niterations=4).fit(X, y, weights=weights)
    assert np.sum(model.outliers_ != (slips & weights)) <= 3
    np.testing.assert_allclose(model.predict(X), law, rtol=1e-3)


def test_weights_of_importance_make_no_outliers(quick):
    X, y, _, _ = measured("normal")
    weights = np.where(np.arange(len(y)) % 15 == 0, 400.0, 1.0)
    assert quick().fit(X, y, weights=weights).noise_ == "normal"


@pytest.mark.parametrize("kind", ["robust", "relative"])
def test_a_template_has_a_noise_too(quick, kind):
    X, y, law, _ = measured(kind)
    spec = TemplateExpressionSpec("a * f(b)", ["f"], ["a", "b"])
    model = quick(expression_spec=spec, niterations=6, maxsize=7).fit(X, y)
    assert model.noise_ == kind
    np.testing.assert_allclose(model.predict(X), law, rtol=0.02)


def test_known_errors_are_absolute(quick):
    rng = np.random.default_rng(0)
    x, sigma = rng.uniform(1, 9, 30), rng.uniform(0.1, 0.5, 30)
    y = 1.73 * x + 4.37 + sigma * rng.normal(size=30) / 2
    model = quick().fit(x[:, None], y, sigma=sigma)
    best, covariance = curve_fit(lambda x, a, b: a * x + b, x, y, sigma=sigma, absolute_sigma=True)
    np.testing.assert_allclose(model.constants()["best_fit"], best, rtol=1e-6)
    np.testing.assert_allclose(model.covariance(), covariance, rtol=1e-5)
    chi2 = np.sum(((model.predict(x[:, None]) - y) / sigma) ** 2)
    assert model.get_best()["chi2"] == pytest.approx(chi2)
    assert f"χ² is {chi2:.1f} for 28 degrees of freedom" in repr(model)


def test_understated_errors_earn_no_terms(quick, X):
    y = 2.37 * X[:, 0] + 0.3 * np.random.default_rng(1).normal(size=len(X))
    assert quick().fit(X, y, sigma=0.001).get_best()["complexity"] == 3


@pytest.mark.parametrize(
    ("options", "given", "message"),
    [
        ({"noise": "gaussian"}, {}, "relative\\+robust"),
        ({"noise": "robust", "elementwise_loss": "L1DistLoss()"}, {}, "`elementwise_loss`"),
        ({"elementwise_loss": "L1DistLoss()"}, {"sigma": 1}, "`sigma` cannot be used"),
        ({"noise": "relative"}, {"sigma": 1}, "share of `y`"),
        ({}, {"sigma": 1, "weights": np.ones(60)}, "not both"),
        ({}, {"sigma": np.arange(60.0)}, "is 0 in row 0"),
        ({}, {"sigma": -1}, "negative"),
        ({}, {"sigma": [1, 2]}, "60 rows"),
    ],
)
def test_refusals(quick, X, options, given, message):
    with pytest.raises(ValueError, match=message):
        quick(**options).fit(X, X[:, 0], **given)


@pytest.mark.parametrize(("sigma", "is_rejected"), [(0.1, False), (0.05, True)])
def test_a_chi2_that_rejects_the_fit_is_a_serious_finding(quick, X, sigma, is_rejected):
    y = 2.3 * X[:, 0] + np.random.default_rng(1).normal(0, 0.1, len(X))
    model = quick(maxsize=3, niterations=1).fit(X, y, sigma=sigma)
    assert ("chi2" in model.diagnose()) == ("Warning: χ² rejects" in repr(model)) == is_rejected
