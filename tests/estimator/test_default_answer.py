"""The equation that default settings hand over, and what the model says that it does not know."""

import numpy as np
import pandas as pd
import pytest
import sympy
from scipy import stats
from scipy.optimize import curve_fit

from pysr_like import PySRRegressor

FUNCTIONS = ["exp", "log", "sin"]


def table(rows, columns=1, low=1, high=5, seed=0):
    rng = np.random.default_rng(seed)
    return rng.uniform(low, high, (rows, columns)), rng.normal(size=rows)


def formula(model):
    return model.constants().attrs["formula"]


@pytest.mark.parametrize("rows", [6, 40, 20_000])
def test_pure_noise_gives_a_constant(quick, rows):
    X, noise = table(rows, 2)
    assert quick(unary_operators=FUNCTIONS).fit(X, 5 + noise).get_best()["complexity"] == 1


def test_ten_points_on_a_line_give_the_line(quick):
    x, noise = table(10, low=0, high=10)
    model = quick(unary_operators=FUNCTIONS, maxsize=25).fit(x, 2.3 * x[:, 0] + 4.6 + 0.5 * noise)
    assert formula(model) == "y = c1 * x0 + c2"
    # A closer fit is still to be had.
    closest = model.set_params(model_selection="accuracy").get_best()
    assert closest["loss"] < model.alternatives()["loss"][0] / 2


@pytest.mark.parametrize(("origin", "unit"), [(0, 1), (1.7e9, 86400), (-273, 1e3)])
def test_a_line_is_a_line_from_any_origin(quick, origin, unit):
    x, noise = table(60, low=0, high=1)
    model = quick(unary_operators=FUNCTIONS).fit(origin + unit * x, 36 * x[:, 0] + 3 + 0.1 * noise)
    assert sympy.degree(model.sympy()) == 1


def test_a_digit_and_a_term_that_the_data_support_are_kept(quick):
    X, noise = table(1000, 2)
    model = quick().fit(X, 1.004 * X[:, 0] ** 2 + 0.1 * noise)
    assert model.constants()["value"].tolist() == pytest.approx([1.004], abs=0.001)
    assert (
        "x1" in quick().fit(X, X[:, 0] ** 2 + 0.06 * X[:, 1] + 0.5 * noise).get_best()["equation"]
    )


def test_a_saturation_is_written_as_one(quick):
    conc, noise = table(24, low=0.02, high=1.1)
    rate = pd.Series(213 * conc[:, 0] / (0.164 + conc[:, 0]) + 3 * noise, name="rate")
    model = quick(unary_operators=["exp", "log"]).fit(pd.DataFrame({"conc": conc[:, 0]}), rate)
    assert formula(model) == "rate = c1 * conc / (conc + c2)"
    height, half = model.constants()["value"]
    assert repr(model).splitlines()[0] == f"rate = {height:.2f} * conc / (conc + {half:.4f})"


def test_a_frequency_far_from_the_origin_has_a_phase_and_its_error(quick):
    t = 1920 + np.arange(240) / 12
    y = 49 + 11 * np.sin(6.2802 * (t - 1920) + 4.4) + 2.5 * table(240)[1]
    model = quick(unary_operators=["sin"], niterations=10).fit(t[:, None], y)
    wave = lambda t, a, b, rate, phase: a + b * np.sin(rate * (t - 1930) + phase)  # noqa: E731
    best, covariance = curve_fit(wave, t, y, [49, 11, 6.2802, 4.4])
    frequency = model.constants().set_index("value")["standard_error"].filter(like="6.2")
    assert np.abs(frequency.index).tolist() == pytest.approx([best[2]], abs=1e-4)
    assert frequency.tolist() == pytest.approx([covariance[2, 2] ** 0.5], rel=0.01)
    assert not model.diagnose()


def test_a_pole_is_kept_only_where_the_data_show_it(quick):
    x, noise = table(200)
    x = x[abs(x[:, 0] - 3.1) > 0.05]
    law, noise = 2.3 / (x[:, 0] - 3.1), noise[: len(x)]
    model = quick().fit(x, law + 0.1 * noise)
    np.testing.assert_allclose(model.predict(x), law, rtol=0.02)
    assert model.get_best()["complexity"] == 5
    assert not model.diagnose()
    y = 2.3 * x[:, 0] + 0.1 * noise
    y[17] += 2
    between = np.linspace(1, 5, 100_000)[:, None]
    values = quick(noise="normal").fit(x, y).predict(between)
    np.testing.assert_allclose(values, 2.3 * between[:, 0], atol=0.1)


def test_a_wandering_series_earns_no_waves(quick):
    t, shocks = np.arange(300.0)[:, None], table(300)[1]
    drift = np.convolve(shocks, 0.9 ** np.arange(60))[:300]
    model = quick(unary_operators=["sin"], maxsize=25, niterations=6).fit(t, 0.23 * t[:, 0] + drift)
    assert "sin" not in model.get_best()["equation"]
    assert "pattern" in model.diagnose()


def test_counts_under_their_likelihood(quick):
    x = np.linspace(0.2, 10, 400)[:, None]
    rate = 3 + 1.7 * x[:, 0]
    counts = np.random.default_rng(0).poisson(rate)
    model = quick(elementwise_loss="(p, k) -> p > 0 ? p - k * log(p) : Inf").fit(x, counts)
    assert model.get_best()["complexity"] == 5
    np.testing.assert_allclose(model.predict(x), rate, rtol=0.15)


def test_labels_under_their_likelihood(quick):
    X = table(600, 3, -2, 2)[0]
    labels = np.sign(1.8 * X[:, 0] * X[:, 1] + np.random.default_rng(1).logistic(size=600))
    model = quick(elementwise_loss="LogitMarginLoss()").fit(X, labels)
    assert model.sympy().as_coeff_Mul()[1] == sympy.sympify("x0 * x1")


def test_every_guess_is_reported_with_its_fit(quick):
    x, noise = table(50)
    y = 2.3 * x[:, 0] ** 2 + 0.1 * noise
    guesses = ["1.1 * x0 + 1.1", "log(x0 - 3)", "1.1 * x0 * x0 + 1.1 * x0 + 1.1 / x0"]
    with pytest.warns(UserWarning, match="left out of the search"):
        model = quick(guesses=guesses, unary_operators=["log"], maxsize=7).fit(x, y)
    line, invalid, long = model.guesses_.itertuples()
    np.testing.assert_allclose(line.lambda_format.constants, np.polyfit(x[:, 0], y, 1), rtol=0.02)
    assert line.mdl > 50 and invalid.loss == np.inf and long.loss < 0.02
    assert repr(model).count("The guess") == 3


def test_rivals_that_the_data_cannot_tell_apart_share_the_weight(quick):
    X, noise = table(40, 2)
    X[:, 1] = X[:, 0] + 1e-3 * X[:, 1]
    model = quick().fit(X, 2.37 * X[:, 0] ** 2 + 0.3 * noise)
    rivals = model.alternatives()
    assert rivals["equation"][0] == model.get_best()["equation"]
    assert rivals["weight"].sum() == pytest.approx(1) and rivals["weight"][1] > 0.1
    np.testing.assert_allclose(rivals["weight"], rivals["weight"][0] * np.exp(-rivals["mdl"]))
    # Where the columns part, the interval holds what either would give.
    low, high = model.predict_interval([[1.0, 3.0]])[0]
    assert low < 2.37 < 9 * 2.37 < high


def test_the_interval_of_a_line_is_the_textbook_one(quick):
    x, noise = table(12)
    y = 2.37 * x[:, 0] + 4.61 + 0.2 * noise
    model = quick(maxsize=5, binary_operators=["+", "*"]).fit(x, y)
    A, new = np.c_[x, np.ones(12)], np.array([[0.0, 1], [3, 1], [20, 1]])
    variance = np.linalg.lstsq(A, y)[1][0] / 10
    leverage = np.sum(new @ np.linalg.inv(A.T @ A) * new, axis=1)
    for sigma, own in ((None, 1), (0, 0)):
        bounds = model.predict_interval(new[:, :1], 0.9, sigma=sigma)
        reach = stats.t.ppf(0.95, 10) * np.sqrt(variance * (own + leverage))
        np.testing.assert_allclose(np.diff(bounds)[:, 0] / 2, reach, rtol=2e-3)


@pytest.mark.parametrize("lognormal", [False, True])
def test_intervals_follow_relative_noise(quick, lognormal):
    x, noise = table(4400, low=0, high=6)
    x = np.exp(x)
    y = -3.3 * x[:, 0] * (np.exp(0.5 * noise) if lognormal else 1 + 0.1 * noise)
    low, high = quick().fit(x[:400], y[:400]).predict_interval(x[400:], 0.9).T
    is_inside = (low < y[400:]) & (y[400:] < high)
    for half in (x[400:, 0] < 20, x[400:, 0] > 20):
        assert 0.87 < is_inside[half].mean() < 0.93


def test_several_outputs_have_their_own_names_noises_and_intervals(quick):
    X, noise = table(100, low=0.1, high=30)
    y = pd.DataFrame({"a": 2.3 * X[:, 0] + noise, "b c": 2.3 * X[:, 0] * (1 + 0.05 * noise)})
    model = quick().fit(X, y)
    assert model.noise_ == ["normal", "relative"]
    assert model.predict_interval(X[:7]).shape == (7, 2, 2)
    assert "\n`b c` = 2.2" in repr(model)


def test_what_cannot_be_known_is_refused(quick, X):
    with pytest.raises(ValueError, match="not fitted"):
        PySRRegressor().predict_interval(X)
    model = quick(elementwise_loss="L1DistLoss()", niterations=1).fit(X, X[:, 0] + X[:, 1] ** 0.3)
    for method in (model.covariance, lambda: model.predict_interval(X)):
        with pytest.raises(ValueError, match="without a loss of your own"):
            method()
    with pytest.raises(ValueError, match="between 0 and 1"):
        model.predict_interval(X, 95)
