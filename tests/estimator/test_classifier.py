"""The classifier, against logistic regression and the laws that made the labels."""

import pickle

import numpy as np
import pandas as pd
import pytest
import sympy
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from pysr_like import PySRClassifier, PySRRegressor, PySRTransformer

QUIET = {"niterations": 2, "random_state": 0, "progress": False, "temp_equation_file": True}


def classifier(**parameters):
    return PySRClassifier(**QUIET | parameters)


@pytest.fixture
def patients():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(1500, 3)), columns=["age", "dose", "noise"])
    odds = 1.4 * X["age"] - 0.8 * X["dose"] - 0.6
    return X, pd.Series(np.where(rng.random(1500) < expit(odds), "ill", "fit"), name="state")


def test_a_linear_law_has_the_constants_and_errors_of_logistic_regression(patients):
    X, y = patients
    model, used = classifier().fit(X, y), X[["age", "dose"]]
    assert repr(model).startswith("logit P(state = 'ill') = ")
    peer = LogisticRegression(alpha=0, tol=1e-8).fit(used, y)
    np.testing.assert_allclose(model.predict_proba(X), peer.predict_proba(used), atol=0.01)
    assert (model.predict(X) == peer.predict(used)).mean() > 0.99

    fitted = classifier(formula="a * age + b * dose + c").fit(X, y).constants()
    design, chance = np.column_stack([used, np.ones(len(X))]), peer.predict_proba(used)[:, 1]
    information = design.T @ (design * (chance * (1 - chance))[:, None])
    np.testing.assert_allclose(fitted["value"], [*peer.coef_[0], *peer.intercept_], rtol=0.01)
    expected = np.sqrt(np.diag(np.linalg.inv(information)))
    np.testing.assert_allclose(fitted["standard_error"], expected, rtol=0.02)


def test_an_interaction_is_found():
    rng = np.random.default_rng(1)
    X = rng.normal(size=(3000, 3))
    y = rng.random(3000) < expit(1.7 * X[:, 0] * X[:, 1] + 0.7)
    model = classifier().fit(X, y)
    terms = sympy.expand(model.sympy()).as_coefficients_dict()
    assert {str(term): float(value) for term, value in terms.items()} == pytest.approx(
        {"x0*x1": 1.7, "1": 0.7}, abs=0.2
    )
    assert model.predict(X).dtype == bool


def test_labels_that_are_chance_give_their_share():
    rng = np.random.default_rng(2)
    X, y = rng.normal(size=(300, 4)), rng.random(300) < 0.3
    np.testing.assert_allclose(classifier().fit(X, y).predict_proba(X)[:, 1], y.mean(), atol=0.03)


def test_separable_classes_give_finite_constants_and_a_finding():
    X = np.random.default_rng(0).normal(size=(80, 2))
    model = classifier().fit(X, X[:, 0] > 0.4)
    assert model.score(X, X[:, 0] > 0.4) >= 0.98
    assert np.abs(model.decision_function(X)).max() < 1000
    assert np.isfinite(model.constants()["standard_error"]).all()
    assert "separated" in model.diagnose()


def test_many_classes_on_a_raw_table_survive_saving():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"size": rng.normal(size=300), "site": rng.choice(["n", "s"], 300)})
    X["day"] = pd.date_range("2024-01-01", periods=300)
    y = np.where(X["site"] == "n", "fir", np.where(X["size"] > 0, "oak", "ash"))
    X.loc[::50, "size"] = np.nan
    model = classifier(temp_equation_file=False, run_id="run").fit(X, y)
    assert repr(model).count("Blanks: filled with medians (6 in size") == 1
    assert list(model.classes_) == ["ash", "fir", "oak"]
    assert model.score(X, y) > 0.95
    np.testing.assert_allclose(model.predict_proba(X).sum(axis=1), 1)
    for copy in (pickle.loads(pickle.dumps(model)), PySRClassifier.from_file("outputs/run")):
        np.testing.assert_array_equal(copy.predict_proba(X), model.predict_proba(X))
    for other in (PySRRegressor, PySRTransformer):
        with pytest.raises(ValueError, match="holds a PySRClassifier"):
            other.from_file("outputs/run")
    assert len(model.plot_fit(X, y)) == len(model.latex()) == 3


def test_class_weights_tilt_the_odds_and_sample_weights_count_as_rows(patients):
    X, y = patients
    make = lambda **more: classifier(formula="a * age + b * dose + c", **more)  # noqa: E731
    plain = make().fit(X, y).constants()
    tilted = make(class_weight="balanced").fit(X, y).constants()
    shift = tilted["value"].iloc[2] - plain["value"].iloc[2]
    assert shift == pytest.approx(-logit((y == "ill").mean()), abs=0.03)
    heavy = make().fit(X, y, sample_weight=np.full(len(y), 4)).constants()
    np.testing.assert_allclose(heavy["standard_error"], plain["standard_error"] / 2, rtol=0.02)


def test_a_warm_start_goes_on_only_with_the_same_classes(patients):
    X, y = patients
    model = classifier(warm_start=True, niterations=1).fit(X, y)
    before = model.equations_["loss"].min()
    assert model.fit(X, y).equations_["loss"].min() <= before
    with pytest.raises(ValueError, match="classes"):
        model.fit(X, y.replace("ill", "sick"))


def test_compare_and_a_known_trend_apply_to_the_log_odds(patients):
    X, y = patients
    model = classifier(monotonic_cst={"dose": -1}).fit(X, y)
    assert (
        model.decision_function(X.assign(dose=X["dose"] + 1)) < model.decision_function(X)
    ).all()
    ranked = model.compare({"age alone": "a * age + b"}, X, y)
    assert ranked["weight"].iloc[0] > 0.999
    assert ranked["name"].iloc[-1] == "age alone"


@pytest.mark.parametrize(
    ("y", "parameters", "message"),
    [
        (["a"] * 6, {}, "at least two classes"),
        ([0.1, 0.2, 0.3, 0.4, 0.5, 0.6], {}, "Use PySRRegressor"),
        (["a", 1] * 3, {}, "mixes text and numbers"),
        ([0, 1] * 3, {"class_weight": {2: 1.0}}, "not among the classes"),
        ([0, 1] * 3, {"elementwise_loss": "L1DistLoss()"}, "elementwise_loss"),
        ([0, 1] * 3, {"noise": "robust"}, "noise"),
    ],
)
def test_bad_input_is_named(y, parameters, message):
    with pytest.raises(ValueError, match=message):
        classifier(**parameters).fit(np.arange(6.0)[:, None], y)


@pytest.mark.parametrize(
    ("loss", "low"), [("LogitMarginLoss()", -1), ("f(p, y) = log(1 + exp(p)) - y * p", 0)]
)
def test_a_logistic_loss_of_the_users_gets_the_classifiers_answer(patients, loss, low):
    X, y = patients
    model = PySRRegressor(elementwise_loss=loss, **QUIET).fit(X, np.where(y == "ill", 1, low))
    expected = classifier().fit(X, y).decision_function(X)
    np.testing.assert_allclose(model.predict(X), expected, atol=0.15)
