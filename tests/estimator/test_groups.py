"""Constants that vary by level, against a fit of each group by itself."""

import pickle

import numpy as np
import pandas as pd
import pytest

from pysr_like import PySRRegressor, TemplateExpressionSpec

SLOPES = {"oak": 1.3, "elm": 2.9, "ash": 4.4, "_$yew": 6.1}


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"x": rng.uniform(1, 3, 48), "tree": list(SLOPES) * 12})
    return X, X["tree"].map(SLOPES) * X["x"] + rng.normal(0, 0.05, 48)


def test_the_search_finds_each_groups_slope_and_the_model_carries_them(quick, table):
    X, y = table
    model = quick(temp_equation_file=False, run_id="run").fit(X, y, X_val=X[:9], y_val=y[:9])
    assert repr(model).startswith("y = c1[tree] * x\n  c1[tree]: 4 levels")
    levels = model.constants().set_index("level")
    for label, x in X.groupby("tree")["x"]:
        assert levels["value"][label] == pytest.approx(x @ y[x.index] / (x @ x), rel=1e-3)
        assert levels["standard_error"][label] == pytest.approx(0.05 / np.sqrt(x @ x), rel=0.3)

    new = pd.DataFrame({"tree": ["elm", "fir", None], "x": 2.0})
    expected = 2 * np.array([levels["value"]["elm"], levels["value"].iloc[0], np.nan])
    for copy in (model, pickle.loads(pickle.dumps(model)), PySRRegressor.from_file("outputs/run")):
        assert copy.categories_ == {"tree": sorted(SLOPES)}
        np.testing.assert_allclose(copy.predict(new), expected)
    np.testing.assert_allclose(model.predict(model.to_numbers(new)), expected)
    seen, unseen, _ = np.ptp(model.predict_interval(new), axis=1)
    assert unseen > 20 * seen

    ax = model.plot_fit(X, y)
    ax.figure.canvas.draw()
    for label, line in zip(sorted(SLOPES), ax.lines, strict=True):
        x, curve = line.get_data()
        np.testing.assert_allclose(curve, levels["value"][label] * x)
    assert [text.get_text().strip() for text in ax.get_legend().get_texts()] == sorted(SLOPES)


def test_a_warm_start_appends_new_levels(quick, table):
    X, y = table
    is_early = X["tree"] != "ash"
    model = quick(warm_start=True, niterations=2).fit(X[is_early], y[is_early]).fit(X, y)
    assert model.categories_ == {"tree": ["_$yew", "elm", "oak", "ash"]}
    assert model.score(X, y) > 0.999


def test_groups_work_with_units_sigma_single_precision_and_two_outputs(quick, table):
    X, y = table
    both = pd.DataFrame({"a": y, "b": 2 * X["x"]})
    model = quick(precision=32, niterations=2)
    model.fit(X, both, sigma=0.05, X_units={"x": "s"}, y_units=["m", "m"])
    varying, shared = model.constants()
    assert set(varying["unit"]) == {"m/s"}
    assert "level" not in shared
    np.testing.assert_allclose(model.predict(X), both, atol=0.2)


@pytest.mark.parametrize(
    ("options", "name"),
    [
        ({"expression_spec": TemplateExpressionSpec("f(a, b)", ["f"], ["a", "b"])}, "a template"),
        ({"loss_function": "f(tree, data, options) = 1.0"}, "`loss_function`"),
        ({"denoise": True}, "`denoise`"),
        ({"select_k_features": 1}, "`select_k_features`"),
        ({"complexity_mapping": "tree -> 1"}, "`complexity_mapping`"),
        ({"should_optimize_constants": False}, "should_optimize_constants"),
        ({"bounds": (0, None)}, "`bounds`"),
    ],
)
def test_what_cannot_take_categories_is_named(quick, table, options, name):
    with pytest.raises(ValueError, match=f"column 'tree' cannot be used with {name}"):
        quick(**options).fit(*table)
