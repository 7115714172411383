import json
import pickle
from dataclasses import replace

import numpy as np
import pytest
from matplotlib import pyplot
from scipy.optimize import curve_fit

from pysr_like import PySRRegressor, TemplateExpressionSpec
from pysr_like.engine import lease
from pysr_like.equations import Equation, parse

DECAY = ["1.0", "2 / (x + 1)", "2 * exp(-1 * x)", "2 * exp(-1 * x) + 0.1 * sin(3 * z) + 0.1 * z"]


def given_front(texts, X, y, rule="mdl", weights=None, tune=True, loss="L2DistLoss()", **given):
    """A model whose front has these forms, with constants from SciPy and figures from the core."""
    names = given.pop("names", ("x", "z", *(f"u{i}" for i in range(X.shape[1] - 2))))
    model = PySRRegressor(
        binary_operators=[*"+-*/^"],
        unary_operators=["exp", "sin", "tan", "log"],
        elementwise_loss=loss,
        model_selection=rule,
        niterations=0,
        guesses=["1.0"],
        progress=False,
        temp_equation_file=True,
    ).fit(X, y, weights=weights, variable_names=list(names), **given)
    fitted, vocabulary, rows = model._fitted, model.fronts_[0].vocabulary, []
    for text in texts:
        equation = Equation(parse(text, vocabulary), vocabulary)
        if tune and equation.constants:
            equation, model.scipy_covariance = tuned(equation, X, y, weights)
        error = np.average(abs(equation(X) - y) ** (2 if "L2" in loss else 1), weights=weights)
        rows.append({"tree": equation.tree, "complexity": len(equation.tree), "loss": error})
    task = {
        "description": fitted.description,
        "X": X,
        "X_val": given.get("X_val"),
        "outputs": [{"y": y, "weights": weights, "y_val": given.get("y_val"), "guesses": []}],
    }
    with lease() as engine:
        [reply] = engine.request("assess", task | {"fronts": [rows]})
    run = replace(fitted.run, fronts=[reply["front"]], findings=[reply["findings"]])
    model._adopt(replace(fitted, run=run))
    return model


def held_out(rows=300):
    return dict(zip(("X_val", "y_val"), decay(rows, seed=1), strict=True))


def tuned(equation, X, y, weights):
    values, covariance = curve_fit(
        lambda X, *values: equation.with_constants(values)(X),
        X,
        y,
        equation.constants,
        sigma=None if weights is None else weights**-0.5,
    )
    return equation.with_constants(values.tolist()), covariance


def decay(rows=300, columns=2, noise=0.02, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.uniform(0, 3, (rows, columns))
    return X, 2.5 * np.exp(-1.3 * X[:, 0]) + noise * rng.normal(size=rows)


@pytest.fixture(autouse=True)
def close_figures():
    yield
    pyplot.close("all")


@pytest.mark.parametrize("rule", ["auto", "mdl", "knee", "validation"])
def test_rules_pick_the_law_over_a_closer_fit(rule):
    model = given_front(DECAY, *decay(), rule, **held_out(3000))
    assert model.equations_["loss"].argmin() == 3
    assert model.get_best().name == 2


@pytest.mark.parametrize("scale", [1e-20, 1e30])
def test_description_length_ignores_the_unit_of_y(scale):
    X, y = decay()

    def length(factor):
        text = f"{2.49 * factor} * exp(-1.3 * x) + {0.01 * factor} * z^2"
        texts = [str(0.67 * factor), text]
        return given_front(texts, X, y * factor, tune=False).equations_["mdl"][0]

    assert length(scale) == pytest.approx(length(1))


def test_rounding_errors_earn_no_larger_equation():
    X = decay()[0]
    y = X[:, 0] / 3 + X[:, 1] / 3
    model = given_front(["(x + z) / 3", "x / 3 + z / 3"], X, y, tune=False)
    assert model.equations_["loss"][0] > model.equations_["loss"][1] == 0
    assert model.get_best().name == 0


@pytest.mark.parametrize("rows", [12, 300, 40_000])
@pytest.mark.parametrize("weighted", [False, True])
def test_standard_errors_match_scipy(rows, weighted):
    X, y = decay(rows)
    model = given_front(DECAY[2:3], X, y, weights=10 + 30 * X[:, 1] if weighted else None)
    expected = np.sqrt(np.diag(model.scipy_covariance))
    np.testing.assert_allclose(model.constants()["standard_error"], expected, rtol=1e-4)
    np.testing.assert_allclose(model.covariance(), model.scipy_covariance, rtol=1e-3)
    assert list(model.covariance()) == list(model.constants()["name"]) == ["c1", "c2"]
    assert model.constants().attrs["formula"] == "y = c1 * exp(c2 * x)"


def test_errors_under_the_squared_error_allow_for_noise_of_a_percentage():
    misses = []
    for seed in range(40):
        rng = np.random.default_rng(seed)
        X = np.exp(rng.normal(size=(200, 2)) * 1.5)
        model = given_front(["1 * x"], X, 3 * X[:, 0] * (1 + 0.02 * rng.normal(size=200)))
        assert "uneven_noise" in model.diagnose()
        constant = model.constants().iloc[0]
        misses.append((constant["value"] - 3) / constant["standard_error"])
    assert 0.7 < np.std(misses) < 1.3


def test_standard_errors_of_a_template_s_parameters():
    X, y = decay()
    spec = TemplateExpressionSpec(
        combine="p[1] * exp(p[2] * f(x))",
        expressions=["f"],
        variable_names=["x"],
        parameters={"p": 2},
    )
    model = PySRRegressor(expression_spec=spec, maxsize=1, niterations=2, progress=False)
    direct = given_front(DECAY[2:3], X, y).constants()
    found = model.fit(X[:, :1], y).constants()
    for column in ("best_fit", "standard_error"):
        np.testing.assert_allclose(found[column], direct[column], rtol=1e-4)


def test_constants_that_stand_in_for_each_other_have_no_bound():
    model = given_front(["1.25 * exp(-1.3 * x) * 1.99"], *decay(), tune=False)
    assert np.isinf(model.constants()["standard_error"]).tolist() == [True, False, True]
    assert "1.25, 1.99" in model.diagnose()["loose_constants"]


def test_a_one_that_only_sets_a_scale_leaves_the_others_their_errors():
    X = decay()[0]
    y = 2.2 / (1 + 0.7 * X[:, 0]) + 0.01 * np.random.default_rng(1).normal(size=300)
    errors = given_front(["2.2 / (1 + 0.7 * x)"], X, y, tune=False).constants()["standard_error"]
    _, expected = curve_fit(lambda x, a, b: a / (1 + b * x), X[:, 0], y)
    np.testing.assert_allclose(errors, np.insert(np.sqrt(np.diag(expected)), 1, np.nan), rtol=1e-4)


def test_no_standard_errors_are_claimed_under_another_loss():
    held = held_out()
    model = given_front(DECAY, *decay(), loss="L1DistLoss()", **held)
    misses = [np.mean(abs(model.predict(held["X_val"], i) - held["y_val"])) for i in range(4)]
    np.testing.assert_allclose(model.equations_["validation_loss"], misses)
    with pytest.warns(UserWarning, match="squared error"):
        assert model.constants()["standard_error"].isna().all()
    assert model.get_best().name == 2


def test_figures_are_plain_data_and_survive_a_pickle():
    model = given_front(DECAY, *decay(), X_units=["ms", "m"], y_units="mV")
    rows = model.fronts_[0].rows
    assert json.loads(json.dumps(rows)) == rows
    assert pickle.loads(pickle.dumps(model)).constants()["unit"].tolist() == ["mV", "1/ms"]


def test_latex_has_as_many_digits_as_the_fit_needs():
    X = decay()[0] + 1958
    model = given_front(["x - 1958.25"], X, X[:, 0] - 1958.25, tune=False)
    assert model.latex() == "x - 1958.25"
    assert model.latex(precision=3) == r"x - 1.96 \cdot 10^{3}"
    assert given_front(DECAY, *decay()).latex() == "2.4951 e^{- 1.2992 x}"


def test_a_sound_fit_has_a_clean_diagnosis():
    diagnosis = given_front(DECAY, *decay(), **held_out()).diagnose()
    assert (dict(diagnosis), str(diagnosis)) == ({}, "No sign of trouble found.")


def test_few_rows_and_unused_columns_alarm_only_where_they_matter():
    assert "few_rows" in given_front(DECAY[2:3], *decay(4)).diagnose()
    assert not given_front(DECAY[:3], *decay(12)).diagnose()
    assert not given_front(DECAY, *decay(columns=12)).diagnose()


def test_a_wrong_form_shows_as_a_pattern_under_the_table():
    model = given_front(DECAY[:2], *decay())
    assert "pattern" in model.diagnose()
    assert repr(model).splitlines()[-1].startswith("Warning: The residuals follow a pattern")


def test_diagnosis_of_overfitting():
    X, y = decay()
    model = given_front(DECAY, X, y + 0.03 * X[:, 1] - 0.05, "accuracy", **held_out())
    assert "at index 2" in model.diagnose()["validation_rises"]


@pytest.mark.parametrize(
    ("text", "singular"),
    [
        ("1 / (x - 1.5)", True),
        ("1 / ((x - 1.5) * (x - 1.5))", True),
        ("(x - 1.5) ^ -2", True),
        ("tan(x)", True),
        ("1 / (x + 0.1)", False),
        ("tan(x / 2)", False),
        ("log(z - x)", False),
    ],
)
def test_diagnosis_of_singularities(text, singular):
    X, y = decay()
    X[:, 1] += X[:, 0]
    assert ("singularity" in given_front([text], X, y, tune=False).diagnose()) == singular


def test_diagnosis_of_units():
    units = {"X_units": ["km", "m"], "y_units": "°C"}
    assert {"mixed_scales", "shifted_zero"} <= set(
        given_front(["2 * (x + z)"], *decay(), **units).diagnose()
    )


def test_plot_front_marks_the_pick():
    model = given_front(DECAY, *decay(), "accuracy")
    given = pyplot.subplots()[1]
    assert model.plot_front(ax=given) is given
    marks = {line.get_label(): line.get_xdata().tolist() for line in given.lines}
    assert marks == {"training": [1, 5, 6, 17], "pick": [17]}


def test_plot_fit_shows_the_residuals():
    X, y = decay()
    model = given_front(DECAY, X, y)
    below = model.plot_fit(X, y).figure.axes[1]
    residuals = y - model.get_best()["lambda_format"](X)
    np.testing.assert_array_equal(below.collections[0].get_offsets()[:, 1], residuals)


def test_names_stay_text_in_the_tree_and_the_notebook():
    names = ("$\\oops$", "<script>")
    model = given_front(["`$\\oops$` * `<script>`"], *decay(), names=names)
    ax = model.plot_tree()
    ax.figure.canvas.draw()
    assert [text.get_text() for text in ax.texts] == ["×", *names]
    html = model._repr_mimebundle_()["text/html"]
    assert "<script" not in html
    assert "script" in html
