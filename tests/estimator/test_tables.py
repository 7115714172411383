"""Data as people keep it gives the same arrays as clean data. None of this needs Julia."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pysr_like.data.reader import Reader
from pysr_like.options.data import read_data

NUMBERS = Reader(None)
CLEAN = np.array([[1.0, 0.0], [2.0, 1.0], [3.0, 1.0]])


def read(X, y=(1, 2, 3), weights=None, names=None, reader=NUMBERS):
    return read_data(reader, X, y, weights, None, names)


@pytest.mark.parametrize(
    "X",
    [
        CLEAN.tolist(),
        CLEAN.astype(int),
        CLEAN.astype(object),
        CLEAN.astype(">f8"),
        np.ma.array(CLEAN),
        pd.DataFrame(
            {"a": pd.array([1, 2, 3], "Int64"), "b": [False, True, True]}, index=[7, 7, 2]
        ),
        pd.DataFrame({"a": ["1", "2.0", " 3"], "b": pd.Categorical([0, 1, 1])}),
    ],
)
def test_numbers_in_any_container(X):
    table = read(X).X
    assert table.dtype == np.float64
    np.testing.assert_array_equal(table, CLEAN)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"X": pd.DataFrame({"name": ["1", "Mars", "2"]})}, "row 1, column 'name' is 'Mars'"),
        ({"y": pd.Series(pd.to_timedelta([1, 2, 3], "s"), name="lap")}, "'lap'.*total_seconds"),
        ({"y": pd.Series([1, np.inf, 3], [9, 17, 4])}, r"row 1 \(labelled 17\)"),
        ({"X": [[1, 2], [3], [4, 5]]}, "same number of values"),
        ({"X": [1, 2, 3]}, "reshape"),
        ({"X": np.empty((0, 2)), "y": []}, "at least one sample"),
        ({"X": pd.DataFrame(CLEAN, columns=["a", "a"])}, "'a' more than once"),
        ({"y": [1, np.inf, 3]}, "`y` at row 1 is infinite"),
        ({"y": [1, 2]}, "3 rows and 2"),
        ({"y": [1e39, 1, 1], "reader": Reader(None, 32)}, "precision=64"),
        ({"weights": [1, -1, 1]}, "`weights` at row 1 is negative"),
        ({"weights": [0, 0, 0]}, "all zero"),
        ({"weights": [1, 1]}, "`weights` must"),
        ({"names": ["a"]}, "one name per feature"),
    ],
)
def test_bad_data_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        read(**{"X": CLEAN} | arguments)


@pytest.mark.parametrize(
    ("cells", "row", "fix"),
    [
        (["1", "33,2", "2"], 1, 'decimal=","'),
        (["12 kg", "3 kg", "4 kg"], 0, "X_units"),
        (["1", "2", "12J"], 2, "X_units"),
        ([1.5, "n/a", 3], 1, "na_values"),
        (["1", "2", "nan"], 2, "na_values"),
        (["S1", "S2", "S3"], 0, "identifier"),
        (["2021_01", "2021_02", "2021_03"], 0, "identifier"),
        ([None, "2024-01-05", "2024-01-06"], 1, "parse_dates"),
        (["oak", "elm", "oak"], 0, "categorical_features"),
        (pd.Categorical(["oak", "elm", "oak"]), 0, "categorical_features"),
    ],
)
def test_text_is_named_with_its_fix(cells, row, fix):
    with pytest.raises(ValueError, match=f"row {row}, column 'c' is '{cells[row]}'.*{fix}"):
        read(pd.DataFrame({"x": 1.0, "c": cells}))


@pytest.mark.parametrize("cells", [["1041", "1007", "1100"], ["01", "01", "02"]])
def test_digits_that_may_be_identifiers_are_not_read_silently(cells):
    with pytest.warns(UserWarning, match=f"column 'id' is the text '{cells[0]}'.*identifiers"):
        read(pd.DataFrame({"id": cells}))


@pytest.mark.parametrize(
    "X",
    [
        [[1], [None], [0]],
        np.ma.masked_equal([[1], [7], [0]], 7),
        *(
            pd.Series([1, None, 0], dtype=kind)
            for kind in ("Int64", "Float32", "boolean", "category")
        ),
        pd.Series([True, pd.NA, False], dtype=object),
        pd.Series(["1.0", " ", "0"]),
    ],
)
def test_blanks_in_any_container(X):
    np.testing.assert_array_equal(read(X).X, [[1], [np.nan], [0]])


def test_huge_numbers_are_not_mistaken_for_infinite():
    assert read(CLEAN * 1e200, y=[10**23, 1, 2]).y[0, 0] == 1e23


@given(st.lists(st.text(), min_size=1, max_size=5, unique=True), st.randoms())
def test_columns_are_found_by_name_in_any_order(names, random):
    frame = pd.DataFrame(np.arange(3.0 * len(names)).reshape(3, -1), columns=names)
    data = read(frame)
    shuffled = frame[random.sample(names, len(names))].assign(**{"".join(names) + "!": "text"})
    np.testing.assert_array_equal(data.columns.read(shuffled, "X", NUMBERS.features), data.X)


def test_a_frame_that_lacks_a_column_is_refused():
    columns = read(pd.DataFrame(CLEAN, columns=["a", "b"])).columns
    with pytest.raises(ValueError, match=r"missing features.*'b'"):
        columns.read(pd.DataFrame(CLEAN, columns=["a", "c"]), "X", NUMBERS.features)


@pytest.mark.parametrize(
    ("fields", "y", "outputs"),
    [
        ([["code", "Int"]], [[1, 2], [3, 4], [5, 6]], 2),
        ([["data", "Vector{Float64}"]], CLEAN, 1),
        ([["data", "Vector{Float64}"]], list(CLEAN), 1),
        ([["data", "Vector{Float64}"]], pd.DataFrame({"a": list(CLEAN), "b": list(CLEAN)}), 2),
        ([["n", "Int"], ["s", "String"]], np.array([(1, "a")] * 3, dtype=object), 1),
    ],
)
def test_the_type_tells_outputs_from_the_parts_of_a_value(fields, y, outputs):
    assert Reader(fields).targets(y, "y", 3).shape == (3, outputs)


def test_labels_in_another_order_are_noticed():
    frame = pd.DataFrame(CLEAN)
    with pytest.warns(UserWarning, match=r"y\.loc\[X\.index\]"):
        read(frame[::-1], frame[0])
