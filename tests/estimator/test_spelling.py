"""Rules cost no law that has a legal spelling, and an exact answer is as short as it can be."""

import numpy as np
import pytest

from pysr_like import TemplateExpressionSpec


@pytest.mark.parametrize(
    ("law", "options", "size"),
    [
        (lambda a, b, c: 1.7 * np.sin(a - b), {"constraints": {"*": (-1, 1)}}, 6),
        (lambda a, b, c: 1.7 * np.sin(a - b), {"constraints": {"*": (1, -1)}}, 6),
        (lambda a, b, c: np.sin(a * b) + 0.4, {"constraints": {"+": (1, -1)}}, 6),
        (lambda a, b, c: np.sin(a) / (b * c), {"constraints": {"/": (-1, 1)}}, 6),
        (lambda a, b, c: 2.5 * a * b * c, {"maxdepth": 3}, 7),
        (lambda a, b, c: a / b / c, {"nested_constraints": {"/": {"/": 0}}}, 5),
    ],
)
def test_a_law_is_spelt_as_the_rules_allow(quick, X, law, options, size):
    model = quick(unary_operators=["sin"], niterations=20, **options).fit(X, law(*X.T))
    np.testing.assert_allclose(model.predict(X + 5), law(*(X + 5).T))
    assert model.get_best()["complexity"] == size


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("law", "size"),
    [(lambda a, b, c: 1 + (a / b) ** c, 7), (lambda a, b, c: np.exp(a * b - c), 6)],
)
def test_an_exact_law_has_its_shortest_spelling(quick, X, law, size, seed):
    operators = {"binary_operators": [*"+-*/^"], "unary_operators": ["exp", "log"]}
    model = quick(**operators, maxsize=20, niterations=60, random_state=seed).fit(X, law(*X.T))
    np.testing.assert_allclose(model.predict(X), law(*X.T))
    assert model.get_best()["complexity"] == size


def test_rounding_earns_an_objective_no_larger_row(quick, X):
    objective = """function squares(tree, data, options)
        values, ok = eval_tree_array(tree, data.X, options)
        return ok ? sum(abs2, values .- data.y) / data.n : Inf
    end"""
    model = quick(loss_function=objective, niterations=20).fit(X, X[:, 0] / 3 + X[:, 1] / 3)
    assert model.equations_["complexity"].max() == 5


def test_a_wildcard_unit_is_one_unit(quick, X):
    spec = TemplateExpressionSpec(combine="f(a)", expressions=["f"], variable_names=[*"abc"])
    model = quick(binary_operators=["+", "*"], dimensionless_constants_only=True, maxsize=5)
    y = X[:, 0] + X[:, 0] ** 2
    for options in ({}, {"expression_spec": spec}):
        model.set_params(**options).fit(X, y, X_units=["m", "s", "s"], y_units="m")
        assert model.equations_["loss"].min() > 0.01
