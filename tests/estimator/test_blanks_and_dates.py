"""Whole fits on tables with blanks and dates."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from pysr_like import PySRRegressor
from pysr_like.data.blank_rows import without_blanks
from pysr_like.data.reader import Reader
from pysr_like.options.data import read_data


@pytest.fixture
def table(X):
    return pd.DataFrame(X, columns=list("abc")).eval("y = 2.5 * a / b")


def guessing(quick, guesses=("2 * a / b",), **parameters):
    return quick(niterations=0, guesses=list(guesses), **parameters)


@settings(max_examples=30)
@given(arrays(bool, (8, 4), elements=st.sampled_from([False, False, True]), fill=st.nothing()))
def test_rows_are_dropped_or_filled_as_pandas_would(is_blank):
    is_blank[0] = False
    frame = pd.DataFrame(np.random.default_rng(0).uniform(1, 2, (8, 4)), columns=list("abyw"))
    frame = frame.mask(is_blank)
    data = without_blanks(read_data(Reader(None), frame[["a", "b"]], frame.y, frame.w, None, None))
    measured, expected = frame.dropna(subset=["y", "w"]), frame.dropna()
    if 2 * len(expected) < len(measured):
        expected = measured.fillna(measured.quantile(0.5, interpolation="lower"))
    np.testing.assert_array_equal(np.hstack([data.X, data.y, data.weights]), expected)


def test_a_few_blanks_give_the_fit_of_the_complete_rows(quick, table):
    rng = np.random.default_rng(1)
    table = table.assign(y=table.y + rng.normal(0, 0.01, 60), sigma=0.01)
    table = table.mask(rng.random(table.shape) < 0.05).astype("Float64")
    table.loc[50] = [1, 1, 1, 7.5, 0.01]
    complete = table.dropna()
    model, reference = (
        quick(niterations=2, noise="robust").fit(t[["a", "b", "c"]], t.y, sigma=t.sigma)
        for t in (table, complete)
    )
    np.testing.assert_equal(model.fronts_[0].rows, reference.fronts_[0].rows)
    assert table.index[model.outliers_].tolist() == [50]
    assert f"Blanks: {60 - len(complete)} of 60 rows left out" in repr(model)
    assert "row 50 is left out as an outlier" in repr(model)
    is_open = table[["a", "b"]].isna().any(axis=1)
    np.testing.assert_array_equal(np.isnan(model.predict(table)), is_open)
    np.testing.assert_array_equal(np.isnan(model.predict_interval(table)[:, 0]), is_open)
    scored = table.dropna(subset=["a", "b", "y"])
    with pytest.warns(UserWarning, match=f"leaves out {60 - len(scored)} of 60 rows"):
        assert model.score(table, table.y) == model.score(scored, scored.y)
    assert len(model.plot_fit(table, table.y).collections[0].get_offsets()) == len(scored) - 1


@pytest.mark.filterwarnings("error")
def test_a_sparse_column_that_the_law_does_not_read_costs_no_row(quick, table):
    table.loc[10:, "c"] = np.nan
    model = guessing(quick).fit(table[["a", "b", "c"]], table.y)
    assert model.fronts_[0].rows[-1]["n_samples"] == 60
    assert "filled with medians (50 in c with" in repr(model)
    np.testing.assert_allclose(model.predict(table), table.y)


def test_a_filled_column_that_the_equation_reads_is_never_silent(quick, table):
    table.loc[25:, "a"] = np.nan
    with pytest.warns(UserWarning, match=r"reads the columns \['a'\], whose blanks were filled"):
        model = guessing(quick).fit(table[["a", "b"]], table.y)
    assert "Warning: The equation reads" in repr(model)
    with pytest.warns(UserWarning, match="column 'a' in 35 of 60 rows, first in row 25"):
        values = pickle.loads(pickle.dumps(model)).predict(table)
    np.testing.assert_array_equal(values, model.predict(table.fillna(table.a.median())))
    assert np.isnan(model.predict_interval(table)[25:]).all()


def test_each_output_keeps_the_rows_that_it_has(quick, table):
    X, y = table[["a", "b"]], pd.DataFrame({"u": table.y[:40], "v": 3 * table.b[35:]})
    model = guessing(quick, [["2 * a / b"], ["2 * b"]]).fit(X, y, X_val=X, y_val=y)
    np.testing.assert_allclose(model.predict(X), np.c_[table.y, 3 * table.b])
    assert [front.rows[-1]["n_samples"] for front in model.fronts_] == [40, 25]
    assert "35 of 60 rows left out (35 in v); 55 of the validation rows" in repr(model)
    for option in ({"denoise": True}, {"loss_function": lambda candidate, X, y: 0.0}):
        with pytest.raises(ValueError, match=f"`{next(iter(option))}` cannot take rows"):
            quick(**option).fit(X, y)


def test_blanks_in_columns_that_are_not_selected_cost_no_row(quick, table):
    table.loc[:9, "c"] = np.nan
    model = guessing(quick, select_k_features=2).fit(table[["a", "b", "c"]], table.y)
    assert model.fronts_[0].rows[-1]["n_samples"] == 60


@pytest.mark.parametrize(("column", "message"), [("c", "'c' of `X` is blank"), ("y", "nothing to")])
def test_a_column_of_nothing_but_blanks_is_named(quick, table, column, message):
    table[column] = np.nan
    with pytest.raises(ValueError, match=message):
        quick().fit(table[["a", "b", "c"]], table.y)


def test_a_law_of_time_keeps_its_origin(quick, table):
    days = np.arange(60)
    X = pd.DataFrame({"t": pd.date_range("2024-01-01", periods=60, tz="UTC"), "a": table.a})
    X.loc[5, "t"], y = pd.NaT, 0.5 * days * table.a
    model = guessing(quick, ["2 * t * a"], temp_equation_file=False, run_id="run")
    model.fit(X, y, X_units={"a": "kg"}, y_units="m")
    later = pd.DataFrame({"a": [2.0], "t": [pd.Timestamp("2025-01-01 09:00", tz="Asia/Tokyo")]})
    copies = pickle.loads(pickle.dumps(model)), PySRRegressor.from_file("outputs/run")
    resumed = PySRRegressor.from_file("outputs/run", warm_start=True).fit(X[30:], y[30:])
    for each in (model, *copies, resumed):
        assert repr(each).splitlines()[0].endswith("with t in days since 2024-01-01 00:00:00+00:00")
        assert each.predict(later) == each.get_best().lambda_format(later) == pytest.approx([366])
    assert model.constants()["unit"].tolist() == ["m/(d*kg)"]
    assert model.to_numbers(later).tolist() == [[366, 2]]
    assert model.predict_interval(later)[0] == pytest.approx([366, 366])
    with pytest.raises(ValueError, match="takes that column as dates"):
        model.predict(model.to_numbers(later))
    with pytest.raises(ValueError, match="Cannot warm-start after changing which columns"):
        resumed.fit(X, y, X_units=["h", "kg"])
