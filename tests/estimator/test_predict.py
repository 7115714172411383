"""Large tables take a quicker way through `predict`, to the same values and errors."""

import numpy as np
import pandas as pd
import pytest

LARGE = pd.DataFrame(np.random.default_rng(1).uniform(1, 9, (3000, 3)), columns=list("abc"))


@pytest.fixture
def model(quick, X):
    frame = pd.DataFrame(X, columns=list("abc"))
    return quick(niterations=0, guesses=["a / c"]).fit(frame, frame.a / frame.c)


@pytest.mark.parametrize(
    "table",
    [LARGE.to_numpy(), LARGE[list("cba")].assign(note="text"), LARGE.astype(object)],
    ids=["array", "reordered", "objects"],
)
def test_columns_are_found_as_in_a_small_table(model, table):
    np.testing.assert_array_equal(model.predict(table), LARGE.a / LARGE.c)


def test_integers_are_evaluated_as_floats(model):
    whole = LARGE.astype(np.int8)
    np.testing.assert_array_equal(model.predict(whole), whole.a.astype(float) / whole.c)


@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_a_bad_cell_that_matters_is_named(model, bad):
    table = LARGE.copy()
    table.loc[2500, "c"] = bad
    with pytest.raises(ValueError, match="row 2500, column 'c'"):
        model.predict(table)
    with pytest.raises(ValueError, match="2 features"):
        model.predict(LARGE.to_numpy()[:, :2])
