"""The default answer from a handful of rows."""

import numpy as np
import pytest
from scipy.optimize import curve_fit

POWERS = {"binary_operators": list("+-*/^"), "unary_operators": ["exp", "log"]}

# Anscombe, Graphs in statistical analysis (1973).
ANSCOMBE_X = np.array([[10.0, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5]]).T
ANSCOMBE_I = np.array([8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68])
ANSCOMBE_III = np.array([7.46, 6.77, 12.74, 7.11, 7.81, 8.84, 6.08, 5.39, 8.15, 6.42, 5.73])


def noise(rows):
    return np.random.default_rng(0).normal(size=rows)


@pytest.mark.parametrize(("y", "outliers"), [(ANSCOMBE_I, []), (ANSCOMBE_III, [2])])
def test_anscombes_lines_are_lines(quick, y, outliers):
    model = quick(niterations=6, **POWERS).fit(ANSCOMBE_X, y)
    assert np.flatnonzero(model.outliers_).tolist() == outliers
    line = np.polyfit(np.delete(ANSCOMBE_X, outliers), np.delete(y, outliers), 1)
    np.testing.assert_allclose(model.predict([[30.0]]), np.polyval(line, 30), rtol=1e-3)


@pytest.mark.parametrize("row", [3, 7])
def test_one_slip_in_eight_rows_is_no_part_of_the_law(quick, row):
    x = np.arange(1.0, 9)
    y = (3.3 + 1.7 * x + 0.1 * noise(8)) * np.where(np.arange(8) == row, 10, 1)
    model = quick(niterations=6, **POWERS).fit(x[:, None], y)
    assert np.flatnonzero(model.outliers_).tolist() == [row]
    np.testing.assert_allclose(model.predict(x[:, None]), 3.3 + 1.7 * x, rtol=0.05)


def test_stated_errors_reject_a_simpler_form(quick):
    t = np.arange(0.0, 50, 5)
    y = 21.5 + 68 * np.exp(-0.051 * t) + 0.4 * noise(10)
    pick = quick(niterations=6, **POWERS).fit(t[:, None], y, sigma=0.4).get_best()
    assert pick["chi2"] < 20


def test_a_power_within_its_error_of_a_half_is_a_half(quick):
    length = np.linspace(0.2, 1.4, 7)
    period = 2.006 * length**0.5 + 0.005 * noise(7)
    assert 0.5 in quick(**POWERS).fit(length[:, None], period).constants()["value"].tolist()


def test_a_sigmoid_far_from_its_origin_is_given_by_its_midpoint(quick):
    def logistic(year, height, rate, midpoint):
        return height / (1 + np.exp(rate * (year - midpoint)))

    year = np.linspace(1800, 2000, 21)
    y = logistic(year, 197, -0.043, 1913) + noise(21)
    height, rate, midpoint = curve_fit(logistic, year, y, (197, -0.043, 1913))[0]
    found = quick(niterations=6, unary_operators=["exp"]).fit(year[:, None], y).constants()
    np.testing.assert_allclose(found["best_fit"][:3], [height, rate, -midpoint], rtol=1e-4)


def test_a_real_power_is_found_of_a_column_with_zeros(quick):
    dose = np.linspace(0, 6, 13)[:, None]
    model = quick(niterations=10, **POWERS).fit(dose, 7.7 / (1 + 0.3 * dose[:, 0] ** 2.7))
    np.testing.assert_allclose(model.predict([[20.0]]), 7.7 / (1 + 0.3 * 20**2.7), rtol=1e-8)
