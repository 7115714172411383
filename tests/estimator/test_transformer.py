import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline

from pysr_like import PySRTransformer

QUIET = {"niterations": 3, "random_state": 0, "progress": False, "temp_equation_file": True}


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.uniform(1, 3, (400, 4)), columns=list("abcd"))
    return X, 2 * X["a"] * X["b"] - 5 / X["c"] + 0.7 * X["d"] + rng.normal(0, 0.05, 400)


def test_the_columns_are_the_laws_terms_and_are_named_by_them(table):
    X, y = table
    model = PySRTransformer(**QUIET).set_output(transform="pandas").fit(X, y)
    made = model.transform(X)
    terms = np.column_stack([X["a"] * X["b"], 1 / X["c"], X["d"]])
    likeness = np.abs(np.corrcoef(made.T, terms.T)[:3, 3:])
    assert made.shape == (400, 3)
    assert (likeness.max(axis=0) > 0.9999).all()
    for name in made:
        np.testing.assert_allclose(X.eval(name), made[name], rtol=1e-3)
    pd.testing.assert_frame_equal(pickle.loads(pickle.dumps(model)).transform(X), made)


def test_fewer_columns_than_terms_still_add_up_to_the_formula(table):
    pipeline = make_pipeline(PySRTransformer(n_components=2, **QUIET), LinearRegression())
    assert pipeline.fit(*table).score(*table) > 0.999
    assert len(pipeline[:-1].get_feature_names_out()) == 2


def test_classes_get_columns_that_a_linear_classifier_lacks():
    X = np.random.default_rng(0).normal(size=(400, 3))
    y = np.where(X[:, 0] * X[:, 1] > 0, "same", "opposite")
    assert LogisticRegression().fit(X, y).score(X, y) < 0.65
    pipeline = make_pipeline(PySRTransformer(**QUIET), LogisticRegression())
    assert pipeline.fit(X, y).score(X, y) > 0.97
