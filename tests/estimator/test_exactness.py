"""An equation is exact only if it matches every row, each at its own scale."""

import numpy as np
import pytest

from pysr_like import TemplateExpressionSpec


def decades(low, high, rows=400):
    return 10 ** np.random.default_rng(0).uniform(low, high, (rows, 1))


@pytest.mark.parametrize(
    ("law", "x", "unary"),
    [
        (lambda x: x**4 + 2.5 / x, decades(-2, 4), ["square"]),
        (lambda x: np.exp(x) + x, decades(-1, 1.8), ["exp"]),
        (lambda x: x**3 + 7, decades(-1, 6), ["cube"]),
        (lambda x: x * x + 3 * x, decades(-3, 13, 50_000), []),
    ],
    ids=["power", "exponential", "constant", "large table"],
)
def test_a_term_that_only_small_rows_show_is_found(quick, law, x, unary):
    y = law(x[:, 0])
    model = quick(unary_operators=unary, niterations=20).fit(x, y)
    np.testing.assert_allclose(model.predict(x), y, rtol=1e-9)


def test_the_same_of_complex_numbers(quick):
    z = decades(-2, 4) * np.exp(1j * np.linspace(0, 1, 400))[:, None]
    y = z[:, 0] ** 4 + 1 / z[:, 0]
    model = quick(unary_operators=["square"], niterations=40).fit(z, y)
    np.testing.assert_allclose(model.predict(z), y, rtol=1e-9)


def test_the_same_in_a_template(quick):
    x = decades(-2, 4)
    y = 2 * (x[:, 0] ** 4 + 1 / x[:, 0])
    spec = TemplateExpressionSpec(combine="2 * f(x)", expressions=["f"], variable_names=["x"])
    model = quick(expression_spec=spec, unary_operators=["square"], niterations=40).fit(x, y)
    np.testing.assert_allclose(model.predict(x), y, rtol=1e-9)


def test_the_same_in_single_precision(quick):
    x = decades(-2, 2).astype(np.float32)
    y = x[:, 0] ** 4 + 1 / x[:, 0]
    model = quick(unary_operators=["square"], precision=32, niterations=20).fit(x, y)
    np.testing.assert_allclose(model.predict(x), y, rtol=1e-5)


def test_a_law_that_crosses_zero_is_still_exact(quick):
    x = np.linspace(-3, 3, 601)[:, None]
    model = quick(niterations=20).fit(x, (x[:, 0] - 0.1) * (x[:, 0] + 2.2))
    assert model.fronts_[0].rows[-1]["exact"]
    assert model.equations_["complexity"].max() <= 9


def test_targets_that_are_all_zero(quick, X):
    assert quick().fit(X, np.zeros(len(X))).equations_["equation"].tolist() == ["0.0"]


def test_a_small_error_is_not_lost_in_print(quick, X):
    y = 1.234567 * X[:, 0] * X[:, 1] * (1 + 8e-6 * np.sin(50 * X[:, 2]))
    assert "1.2345" in quick(maxsize=5).fit(X, y).latex()
