"""The search ranks on a sample, and nothing in the result shows it."""

import numpy as np
import pytest
from scipy.optimize import curve_fit

ROWS = 120_000


@pytest.fixture
def rng():
    return np.random.default_rng(3)


def test_losses_are_those_of_all_rows(quick, rng):
    X = rng.uniform(1, 3, (ROWS, 2))
    y = X[:, 0] / X[:, 1] + 0.1 * rng.standard_t(3, ROWS)
    weights = rng.exponential(size=ROWS)
    model = quick(noise="normal").fit(X, y, weights=weights)
    for index, loss in enumerate(model.equations_["loss"]):
        squares = (model.predict(X, index) - y) ** 2
        assert loss == pytest.approx(np.average(squares, weights=weights))


def test_constants_and_errors_are_those_of_all_rows(quick, rng):
    X = rng.uniform(0, 3, (ROWS, 1))
    y = 2.37 * np.exp(-1.31 * X[:, 0]) + 0.05 * rng.normal(size=ROWS)
    model = quick(binary_operators=["*"], unary_operators=["exp"], maxsize=6).fit(X, y)
    values, covariance = curve_fit(lambda x, a, k: a * np.exp(k * x), X[:, 0], y, (2, -1))
    found = model.constants().sort_values("best_fit", ascending=False)
    np.testing.assert_allclose(found["best_fit"], values, rtol=1e-7)
    np.testing.assert_allclose(found["standard_error"], np.diag(covariance) ** 0.5, rtol=1e-4)


def test_one_row_outside_a_function_s_domain(quick, rng):
    X = rng.uniform(0.01, 4, (ROWS, 1))
    X[77_777] = -0.5
    y = 1.7 * np.log(abs(X[:, 0])) + 0.01 * rng.normal(size=ROWS)
    model = quick(unary_operators=["log", "abs"], niterations=20).fit(X, y)
    assert model.get_best()["loss"] < 1.1e-4


def test_a_law_that_one_row_refutes_is_not_the_end(quick, rng):
    X = rng.uniform(1, 3, (ROWS, 3))
    X[:, 2] = np.arange(ROWS) == 54_321
    y = X[:, 0] * X[:, 1] + 4 * X[:, 2]
    np.testing.assert_allclose(quick(niterations=20).fit(X, y).predict(X), y)


@pytest.mark.parametrize("others", [0, 1e-30])
def test_the_rows_that_carry_the_weight_give_the_law(quick, rng, others):
    X = rng.uniform(1, 3, (ROWS, 3))
    law, is_kept = 1.5 * X[:, 0] / X[:, 1] + X[:, 2], np.arange(ROWS) % 3000 == 11
    y = np.where(is_kept, law, rng.normal(size=ROWS))
    model = quick(niterations=20).fit(X, y, weights=np.where(is_kept, 1, others))
    np.testing.assert_allclose(model.predict(X), law)


def test_a_rare_flag_gets_its_constant_and_its_error(quick, rng):
    x, flag = rng.uniform(1, 3, ROWS), np.arange(ROWS) % 6000 == 5
    y = x + 5.2 * flag + 0.1 * rng.normal(size=ROWS)
    model = quick(binary_operators=["+", "*"], maxsize=5, niterations=10).fit(np.c_[x, flag], y)
    found = model.constants().iloc[0]
    assert found["best_fit"] == pytest.approx(np.mean((y - x)[flag]))
    assert found["standard_error"] == pytest.approx(0.1 / np.sqrt(flag.sum()), rel=0.02)


def test_a_term_too_weak_for_any_sample_is_found(quick, rng):
    X = rng.uniform(1, 3, (ROWS, 4))
    y = 2.37 * X[:, 0] * X[:, 1] + 1.3 + 0.06 * X[:, 2] + rng.normal(size=ROWS)
    model = quick(niterations=40, model_selection="mdl").fit(X, y)
    assert {str(name) for name in model.sympy().free_symbols} == {"x0", "x1", "x2"}


def test_the_fit_to_all_rows_keeps_the_units(quick, rng):
    X = rng.uniform(1, 3, (ROWS, 1))
    y = X[:, 0] ** 2.002 + 0.3 * rng.normal(size=ROWS)
    model = quick(binary_operators=["*", "^"], dimensionless_constants_only=True, maxsize=5)
    model.fit(X, y, X_units=["m"], y_units="m^2")
    for index in range(len(model.equations_)):
        assert model.predict([[1000.0]], index) == pytest.approx(
            1e6 * model.predict([[1.0]], index)
        )


def test_a_warm_start_on_other_targets_has_their_losses(quick, rng):
    X = rng.uniform(1, 3, (ROWS, 2))
    model = quick(warm_start=True).fit(X, X[:, 0] * X[:, 1])
    y = X[:, 0] * X[:, 1] + np.sin(9 * X[:, 0])
    model.set_params(niterations=1).fit(X, y)
    for index, loss in enumerate(model.equations_["loss"]):
        assert loss == pytest.approx(np.mean((model.predict(X, index) - y) ** 2))
