import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import check_estimator

from pysr_like import PySRClassifier, PySRRegressor, PySRTransformer

COMPLEX = {"check_complex_data": "complex data is supported, and the check wants it refused"}


@pytest.mark.parametrize("estimator", [PySRRegressor, PySRClassifier, PySRTransformer])
def test_each_estimator_passes_scikit_learns_checks(quick, estimator):
    model = estimator(**quick(niterations=1, maxsize=7, populations=1).get_params())
    expected = COMPLEX if estimator is PySRRegressor else {}
    results = check_estimator(model, expected_failed_checks=expected, on_skip=None, on_fail=None)
    assert {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"} == {}
    assert sum(r["status"] == "passed" for r in results) > 40


def test_cross_validation_of_a_pipeline(quick, X):
    pipeline = make_pipeline(FunctionTransformer(np.log), quick(binary_operators=["+"]))
    np.testing.assert_allclose(cross_val_score(pipeline, X, np.log(X[:, 0] * X[:, 1]), cv=3), 1)


@pytest.mark.slow
def test_grid_search_in_two_processes(quick, X):
    grid = GridSearchCV(quick(), {"binary_operators": [["+"], ["*"]]}, cv=2, n_jobs=2)
    assert grid.fit(X, X[:, 0] * X[:, 1]).best_params_ == {"binary_operators": ["*"]}
