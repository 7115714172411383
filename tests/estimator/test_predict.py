"""`predict` reads only the columns that it needs, and plain tables by a quicker way."""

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
    [
        LARGE.to_numpy(),
        LARGE[list("cba")].assign(note="text"),
        LARGE.astype(object),
        LARGE[["c", "a"]],
        LARGE.assign(b=np.inf).to_numpy(),
        LARGE.assign(b="text").to_numpy().tolist(),
    ],
    ids=["array", "reordered", "objects", "fewer", "unread infinity", "unread text"],
)
def test_columns_are_found_in_any_table(model, table):
    np.testing.assert_array_equal(model.predict(table), LARGE.a / LARGE.c)


def test_integers_are_evaluated_as_floats(model):
    whole = LARGE.astype(np.int8)
    np.testing.assert_array_equal(model.predict(whole), whole.a.astype(float) / whole.c)


def test_a_cell_that_matters_is_never_a_wrong_number(model):
    table = LARGE.copy()
    table.loc[7, "b"] = table.loc[2500, "c"] = np.nan
    np.testing.assert_array_equal(model.predict(table), table.a / table.c)
    for given, column in ((table.fillna(np.inf), "'c'"), (table.fillna(np.inf).to_numpy(), "2")):
        with pytest.raises(ValueError, match=f"row 2500, column {column} is infinite"):
            model.predict(given)
    with pytest.raises(ValueError, match="2 features"):
        model.predict(LARGE.to_numpy()[:, :2])
    with pytest.raises(ValueError, match=r"missing features.*'c'"):
        model.predict(LARGE.a)


def test_every_method_does_without_the_unread_columns(model):
    fewer, y = LARGE[["c", "a"]][:20], (LARGE.a / LARGE.c)[:20]
    assert model.score(fewer, y) == 1
    np.testing.assert_allclose(model.predict_interval(fewer), np.c_[y, y])
    np.testing.assert_array_equal(model.get_best().lambda_format(fewer), y)
    assert model.plot_fit(fewer, y).get_xlabel() == "a"


def test_names_that_were_made_up_do_not_match_by_chance(quick, X):
    model = quick(niterations=0, guesses=["x1"]).fit(X, X[:, 1])
    counted_from_one = pd.DataFrame(X, columns=["x1", "x2", "x3"])
    np.testing.assert_array_equal(model.predict(counted_from_one), X[:, 1])
    with pytest.raises(ValueError, match="has 4 features"):
        model.predict(counted_from_one.assign(y=0))


def test_a_series_is_a_column_and_never_a_row(quick):
    table = LARGE[:30]
    model = quick(niterations=0, guesses=["2 * a"]).fit(table.a, 2 * table.a)
    for given in (table.a, table, table.a.rename(None), table[["a"]].to_numpy()):
        np.testing.assert_allclose(model.predict(given), 2 * table.a)
    with pytest.raises(ValueError, match="one row as a Series"):
        model.predict(table.iloc[0])
