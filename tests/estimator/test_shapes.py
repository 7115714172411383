"""A shape that the user knows: how it is described, refused, kept and contradicted."""

import numpy as np
import pandas as pd
import pytest

from pysr_like import PySRRegressor, TemplateExpressionSpec
from pysr_like.data.reader import Reader
from pysr_like.estimators.saving import plain_parameters, read_parameters
from pysr_like.options.data import read_data
from pysr_like.options.shape import describe_shape

TABLE = pd.DataFrame({"dose": [1.0, 4.0], "day": pd.to_datetime(["2024-03-01", "2024-03-11"])})
DAY = TABLE["day"][0]


def described(**options):
    """By way of a checkpoint's parameters, which must keep the shape for a warm start."""
    data = read_data(Reader(None), TABLE, [1, 2], None, None, None)
    saved = PySRRegressor(**read_parameters(plain_parameters(PySRRegressor(**options))))
    return [list(part.values()) for part in describe_shape(saved, data)]


def test_each_option_is_a_range_of_the_value_or_a_slope_over_a_box():
    box = [[0, 4], [0, 31]]
    assert described(
        monotonic_cst=[-1, 0],
        bounds=(0, None),
        passes_through=[({"dose": 0}, 1), ([2, DAY], 0.5)],
        domain={"dose": (0, 3), 1: (None, pd.Timestamp("2024-04-01"))},
    ) == [
        [0, -np.inf, 0, box],
        [None, 0, np.inf, box],
        [None, 1, 1, [[0, 0], [0, 31]]],
        [None, 0.5, 0.5, [[2, 2], [0, 0]]],
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"monotonic_cst": {"does": 1}}, "Did you mean 'dose'"),
        ({"monotonic_cst": {"dose": 2}}, "one of -1, 0, 1"),
        ({"monotonic_cst": [1]}, "each of the 2 columns"),
        ({"bounds": (1, 0)}, "low below high"),
        ({"bounds": 1}, r"must be \(low, high\)"),
        ({"domain": {"dose": (0, 9)}}, "Give one of them"),
        ({"bounds": (0, 1), "domain": {"dose": (0, np.inf)}}, "finite"),
        ({"passes_through": (0, 1)}, "a list of pairs"),
        ({"passes_through": [(0, 1)]}, "each of the 2 columns"),
        ({"passes_through": [({"dose": 0}, 2)], "bounds": (0, 1)}, "outside `bounds`"),
        ({"passes_through": [({"dose": 0}, 1), ({"day": DAY}, 2)]}, "at one place"),
        (
            {"passes_through": [({"dose": 0}, 1), ({"dose": 1}, 2)], "monotonic_cst": [-1, 0]},
            "against `monotonic_cst`",
        ),
    ],
)
def test_a_bad_or_contradictory_shape_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        described(**options)


def test_a_shape_is_refused_with_a_template(quick, X):
    spec = TemplateExpressionSpec("f(a, b, c)", ["f"], ["a", "b", "c"])
    with pytest.raises(ValueError, match="`bounds` cannot be used with a template"):
        quick(expression_spec=spec, bounds=(0, 1)).fit(X, X[:, 0])


def test_every_row_keeps_the_shape_over_the_domain(quick):
    rng = np.random.default_rng(0)
    x, wide = rng.uniform(0.5, 3, (30, 1)), np.linspace(0, 50, 500)[:, None]
    shape = {"monotonic_cst": [-1], "bounds": (0, 1), "passes_through": [(0, 1)]}
    model = quick(domain={0: (0, 50)}, **shape)
    model.fit(x, 1 / (1 + 0.7 * x[:, 0]) + rng.normal(0, 0.02, 30))
    for index in range(len(model.equations_)):
        values = model.predict(wide, index)
        assert values[0] == pytest.approx(1)
        assert values.min() >= 0
        assert np.diff(values).max() <= 1e-12
    assert model.predict([[10]]) == pytest.approx(1 / 8, rel=0.1)
    assert "shape" not in model.diagnose()


def test_a_formula_keeps_its_shape_and_the_data_may_object(quick, X):
    x, y = X[:, :1], 2 * X[:, 0] + np.random.default_rng(0).normal(0, 0.1, len(X))
    with pytest.warns(UserWarning, match="contradict .* y never rises as x0 grows"):
        model = quick(formula="a * x0 + b", monotonic_cst=[-1]).fit(x, y)
    assert model.constants()["value"][0] <= 0
    assert f"Warning: {model.diagnose()['shape']}" in repr(model)
