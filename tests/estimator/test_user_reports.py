"""Faults that users of other tools ran into. Those of saving, stopping and set-up are elsewhere."""

import numpy as np
import pandas as pd
import pytest
import sympy
from scipy import optimize


def squared_errors(model, X, y):
    return [np.mean((model.predict(X, i) - y) ** 2) for i in model.equations_.index]


def by_sympy(model, X):
    symbols = sympy.symbols(f"x:{X.shape[1]}")
    return [float(model.sympy().subs(dict(zip(symbols, row, strict=True)))) for row in X]


def test_losses_are_true_when_the_signal_dwarfs_the_noise(quick, X):
    y = 2000 * X[:, 0] * X[:, 1] + np.random.default_rng(0).normal(size=len(X))
    model = quick().fit(X, y)
    losses = model.equations_["loss"]
    np.testing.assert_allclose(losses, squared_errors(model, X, y), rtol=1e-9)
    assert (np.diff(losses) < 0).all() and losses.min() < 1.5


@pytest.mark.parametrize(("x_scale", "y_scale"), [(1e-20, 1e-20), (1e30, 1e30), (1, 1e23)])
def test_the_law_is_the_same_at_any_scale(quick, X, x_scale, y_scale):
    y = 3.7 * X[:, 0] / X[:, 1] * y_scale
    model = quick().fit(X * x_scale, [int(v) for v in y] if y_scale == 1e23 else y)
    assert model.get_best()["complexity"] == 5
    np.testing.assert_allclose(model.predict(X * x_scale), y, rtol=1e-9)


def test_cube_roots_of_negative_numbers_stay_real(quick):
    X = np.linspace(-5, 5, 20)[:, None]
    model = quick(unary_operators=["cbrt"]).fit(X, np.cbrt(X[:, 0]))
    for values in (model.predict(X), by_sympy(model, X)):
        np.testing.assert_allclose(values, np.cbrt(X[:, 0]))


def test_column_names_are_only_text(quick):
    names = ["N", "E", "gamma", "lambda", "exec", "flow rate", "T (°C)", 'a"); exit(); ("']
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 8)), columns=names)
    original = frame.copy()
    model = quick(temp_equation_file=False, populations=1).fit(frame, frame)
    assert model.sympy() == [sympy.Symbol(name) for name in names]
    np.testing.assert_array_equal(model.predict(frame[names[::-1]]), frame)
    pd.testing.assert_frame_equal(frame, original)


def test_integers_booleans_and_column_vectors(quick, X):
    model = quick().fit(X, X[:, [0]] * X[:, [1]] - X[:, [2]], weights=np.ones((len(X), 1)))
    assert model.predict(np.array([[2**40, 2**40, 0]])).tolist() == [2.0**80]
    assert model.predict(np.array([[False, True, True]])).tolist() == [-1.0]


@pytest.mark.parametrize(
    ("guess", "law"),
    [
        (
            "min(31, ceil(max(9.5*x0 - 2, 7 - 3*x1)) - 0.19)",
            lambda a, b: np.minimum(31, np.ceil(np.maximum(9.5 * a - 2, 7 - 3 * b)) - 0.19),
        ),
        ("(x0 > 0.48) - x0", lambda a, b: (a > 0.48) - a),
        (
            "sinc(x0) + round(x1) + atanh(x0 / 4)",
            lambda a, b: np.sinc(a) + b.round() + np.arctanh(a / 4),
        ),
    ],
)
def test_search_predict_and_export_agree(quick, guess, law):
    X = np.column_stack([np.linspace(-3.9, 3.9, 14), np.arange(14) - 6.5])
    operators = {1: ["ceil", "sinc", "round", "atanh"], 2: ["+", "-", "*", "/", "min", "max", ">"]}
    model = quick(operators=operators, guesses=[guess], niterations=0, maxsize=30)
    model.set_params(should_optimize_constants=False).fit(X, law(*X.T))
    assert model.get_best()["loss"] < 1e-25
    for values in (model.predict(X), by_sympy(model, X)):
        np.testing.assert_allclose(values, law(*X.T), atol=1e-12)


def test_a_failed_export_keeps_the_fit(quick, X):
    model = quick(
        unary_operators=["odd(x) = x > 1 ? x : -x"], extra_sympy_mappings={"odd": lambda x: 1 / 0}
    ).fit(X, np.where(X[:, 0] > 1, X[:, 0], -X[:, 0]))
    with pytest.warns(UserWarning, match="sympy_format"):
        assert model.equations_["equation"].iloc[-1] == "odd(x0)"
    assert model.predict([[0.5, 1, 1]]).tolist() == [-0.5]


def test_a_constant_subtree_reaches_pytorch(quick, X):
    torch = pytest.importorskip("torch")
    guess = "square(exp(sign(0.448))) + 1.5*x1"
    model = quick(unary_operators=["square", "exp", "sign"], guesses=[guess], niterations=0)
    model.set_params(should_optimize_constants=False).fit(X, np.e**2 + 1.5 * X[:, 1])
    np.testing.assert_allclose(model.pytorch()(torch.tensor(X)).detach(), model.predict(X))


def test_a_warm_start_scores_old_equations_again(quick, X):
    model = quick(warm_start=True).fit(X, X[:, 0] * X[:, 1])
    y = X[:, 0] * X[:, 1] + np.sin(X[:, 2])
    model.set_params(niterations=0).fit(X, y)
    np.testing.assert_allclose(model.equations_["loss"], squared_errors(model, X, y))
    model.set_params(elementwise_loss="L1DistLoss()").fit(X, y)
    assert model.get_best(-1)["loss"] == pytest.approx(abs(model.predict(X, -1) - y).mean())


def test_prefixed_units_hold_and_constants_show_theirs(quick, X):
    model = quick().fit(X[:, :2], 2.5 * X[:, 0] / X[:, 1], X_units=["nm", "V"], y_units="J/V")
    assert model.constants()["unit"].tolist() in (["J/nm"], ["nm/J"])


def test_scipy_cannot_improve_the_constants_under_an_l1_loss(quick, X):
    y = 2.3 * X[:, 0] ** 1.7 + np.random.default_rng(0).laplace(0, 0.2, len(X))
    model = quick(binary_operators=["*", "^"], elementwise_loss="L1DistLoss()", maxsize=5)
    best = model.fit(X, y).get_best(-1)
    equation = best["lambda_format"]
    polished = optimize.minimize(
        lambda c: abs(equation.with_constants(c)(X) - y).mean(),
        equation.constants,
        method="Nelder-Mead",
    )
    assert best["loss"] < 0.25 and polished.fun > 0.999 * best["loss"]


@pytest.mark.parametrize("loss_scale", ["log", "linear"])
def test_a_likelihood_that_goes_negative(quick, X, loss_scale):
    rate = 20 * X[:, 0] * X[:, 1]
    counts = np.random.default_rng(0).poisson(rate)
    loss = "poisson(rate, count) = rate > 0 ? rate - count * log(rate) : Inf"
    model = quick(elementwise_loss=loss, loss_scale=loss_scale, maxsize=5).fit(X, counts)
    assert model.get_best()["loss"] < 0
    np.testing.assert_allclose(model.predict(X), rate, rtol=0.05)
