"""Inputs for which any number would mislead."""

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import UndefinedMetricWarning


@pytest.mark.parametrize(
    ("scale", "weight", "precision", "message"),
    [
        (1e200, 1, 64, "`y` reaches .* overflow"),
        (1e-200, 1, 64, "`y` reaches .* underflow"),
        (1e100, 1e200, 64, "Divide `weights`"),
        (1e-100, 1e-200, 64, "Divide `weights`"),
        (1e-60, 1, 32, "`y` is too small for precision=32"),
    ],
)
def test_squares_that_leave_the_floats(quick, X, scale, weight, precision, message):
    with pytest.raises(ValueError, match=message):
        quick(precision=precision).fit(X, scale * X[:, 0], weights=np.full(len(X), weight))


@pytest.mark.parametrize("scale", [1e-140, 1e140])
def test_squares_that_stay_in_the_floats(quick, X, scale):
    y = scale * 2.5 * X[:, 0] * X[:, 1]
    np.testing.assert_allclose(quick().fit(X, y).predict(X), y)


def test_an_empty_front_names_its_cause(quick, X):
    model = quick(binary_operators=["+"], dimensionless_constants_only=True, niterations=1)
    with pytest.raises(ValueError, match=r"no valid equation for the outputs \[1\].*`y_units`"):
        model.fit(X, X[:, :2], X_units=["m", "s", "kg"], y_units=["m", "m * s"])
    assert model.equations_ is None
    with pytest.raises(ValueError, match="never be finite: `elementwise_loss`"):
        quick(elementwise_loss="(p, t) -> Inf", niterations=0).fit(X, X[:, 0])


def test_one_row_has_no_score(quick, X):
    model = quick(niterations=0).fit(X, X[:, 0])
    with pytest.warns(UndefinedMetricWarning):
        assert np.isnan(model.score(X[:1], X[:1, 0]))


def test_held_out_targets_in_another_order(quick, X):
    X = pd.DataFrame(X, columns=list("abc"))
    y = X[["a", "b"]]
    with pytest.warns(UserWarning, match="`y_val` has the row labels"):
        quick(niterations=0).fit(X, y, X_val=X, y_val=y[::-1])
    model = quick(niterations=1).fit(X, y, X_val=X, y_val=y[["b", "a"]])
    assert [row.validation_loss for row in model.get_best()] == [0, 0]
