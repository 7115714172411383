"""Gradients of the PyTorch and JAX exports, against differences of `predict`."""

import numpy as np
import pytest

from pysr_like.equations import Equation, Vocabulary, parse

X = np.array([[-2.0], [0.0], [0.5], [3.0]])


def equation(text, **options):
    vocabulary = Vocabulary(["x"], list(options.get("definitions", ())), **options)
    return Equation(parse(text, vocabulary, any_builtin=True), vocabulary)


def by_torch(model):
    torch = pytest.importorskip("torch")
    module = model.pytorch()
    module(torch.tensor(X)).nansum().backward()
    return module.constants.grad.numpy()


def by_jax(model):
    jax = pytest.importorskip("jax")
    jax.config.update("jax_enable_x64", True)
    export = model.jax()
    total = jax.grad(lambda p: jax.numpy.nansum(export["callable"](X, p)))
    return np.asarray(jax.jit(total)(export["parameters"]))


@pytest.mark.parametrize("gradient", [by_torch, by_jax])
@pytest.mark.parametrize(
    "text",
    [
        "1.5 * sqrt(2.5 * x)",
        "cbrt(1.5 * x) + protected_sqrt(0.7 * x)",
        "abs(1.5 * x) ^ 0.3",
        "acos(cos(x - x) - relu(0.3 * x) * 1.1)",
        "cond(x, 1.5 * x) + 2.5 / x",
        "1.5 * logistic(400 * x)",
    ],
)
def test_gradient_is_right_at_corners_and_beside_undefined_rows(gradient, text):
    model = equation(text, definitions={("logistic", 1): equation("1 / (1 + exp(-x))").tree})
    moved = lambda step: np.nansum(model.with_constants(model.constants + step)(X))  # noqa: E731
    steps = 1e-6 * np.eye(len(model.constants))
    expected = [(moved(step) - moved(-step)) / 2e-6 for step in steps]
    np.testing.assert_allclose(gradient(model), expected, rtol=1e-5, atol=1e-7)


@pytest.mark.parametrize("gradient", [by_torch, by_jax])
def test_the_exponent_of_a_negative_base_is_not_trained(gradient):
    x = X[:, 0]
    expected = [((x - 1) ** 3).sum(), -6 * ((x - 1) ** 2).sum(), 0]
    np.testing.assert_allclose(gradient(equation("2 * (x - 1) ^ 3")), expected)


def test_weight_decay_leaves_every_row_defined():
    torch = pytest.importorskip("torch")
    module = equation("2 * x ^ 2").pytorch()
    module(torch.tensor(X)).sum().backward()
    torch.optim.AdamW(module.parameters()).step()
    np.testing.assert_allclose(module(torch.tensor(X)).detach(), 2 * X[:, 0] ** 2, rtol=0.01)
