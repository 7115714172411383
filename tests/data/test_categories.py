"""Which columns hold labels, and how labels become codes."""

import io
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pysr_like.data.blank_rows import without_blanks
from pysr_like.data.columns import Columns
from pysr_like.data.label_columns import LabelColumns
from pysr_like.data.reader import Reader
from pysr_like.engine import wire
from pysr_like.options.data import read_data

NUMBERS = Reader(None)


def read(X, named="from_dtype", earlier=None):
    return read_data(
        NUMBERS, X, np.ones(len(X)), None, None, None, None, earlier, LabelColumns(named)
    )


def labels(data):
    return [levels and levels.labels for levels in data.columns.used_categories]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["oak", "elm", "oak", "oak"], ["elm", "oak"]),
        (["none", "full", "none", "none"], ["full", "none"]),
        (
            pd.Categorical(["5 mg", "10 mg", "5 mg", "5 mg"], ["5 mg", "0", "10 mg"]),
            ["5 mg", "10 mg"],
        ),
        (pd.Categorical([7, 3, 7, 7]), [3, 7]),
        ([True, False, True, True], None),
        (pd.cut([1, 5, 1, 1], [0, 2, 9]), ["(0, 2]", "(2, 9]"]),
        ([7, 3, 7, 7], None),
        (["7", "3.5", "7", "7"], None),
    ],
)
def test_labels_are_told_by_their_type(cells, expected):
    assert labels(read(pd.DataFrame({"x": 1.0, "c": cells}))) == [None, expected]


@pytest.mark.parametrize(
    "cells",
    [
        ["1,5", "2,5"] * 5,
        ["12 kg", "3 kg"] * 5,
        ["n/a", "1", "1", "2", "2"],
        ["<0.1", "<0.1", "<0.1", "0.3", "0.4"],
        ["$5", "$7"] * 5,
        ["lost", "broken", *["1"] * 8],
        ["2024-01-05", "2024-01-06"] * 5,
        [f"S{max(i, 1)}" for i in range(20)],
    ],
)
def test_numbers_and_identifiers_are_categories_only_if_named(cells):
    X = pd.DataFrame({"c": cells})
    with pytest.raises(ValueError, match="row 0, column 'c' is") as error:
        read(X)
    assert repr(cells[0]) in str(error.value)
    assert labels(read(X, ["c"])) == [sorted(set(cells))]


@pytest.mark.parametrize("named", [["x1"], [1], [False, True], np.array([False, True])])
def test_a_column_of_an_array_is_named_by_name_position_or_mask(named):
    data = read(np.array([[0.5, 30], [1.5, 10], [2.5, 30]]), named)
    np.testing.assert_array_equal(data.X, [[0.5, 2], [1.5, 1], [2.5, 2]])


@pytest.mark.parametrize(
    ("named", "message"),
    [(["stie"], "Did you mean 'site'"), ([2], "from 0 to 1"), ([True], "mask"), ("site", "a list")],
)
def test_a_bad_choice_of_columns_is_named(named, message):
    with pytest.raises(ValueError, match=message):
        read(pd.DataFrame({"x": [1.0], "site": [1]}), named)


def test_old_codes_are_kept_and_new_labels_are_unseen_or_appended():
    columns = read(pd.DataFrame({"c": ["b", "c", "b"]})).columns
    later = pd.DataFrame({"c": ["a", "c", None, " ", "b"]})
    codes = columns.read(later, "X", NUMBERS.features)[:, 0]
    np.testing.assert_array_equal(codes, [0, 2, np.nan, np.nan, 1])
    assert labels(read(later, earlier=columns)) == [["b", "c", "a"]]
    with pytest.raises(ValueError, match=r"row 0, column 'c' is 1, .* such as 'b'"):
        columns.read(pd.DataFrame({"c": [1, 2]}), "X", NUMBERS.features)


def test_a_blank_label_loses_its_row_or_becomes_a_level():
    few, most = (pd.DataFrame({"c": ["a", "a", "b", *[None] * n]}) for n in (1, 4))
    assert without_blanks(read(few)).X[:, 0].tolist() == [1, 1, 2]
    assert without_blanks(read(most)).X[:, 0].tolist() == [1, 1, 2, 3, 3, 3, 3]
    assert labels(without_blanks(read(most))) == [["a", "b", "(blank)"]]


@settings(max_examples=30)
@given(
    st.one_of(
        st.lists(kind, min_size=1, max_size=6)
        for kind in (
            st.text("a1-.é $", max_size=4).filter(str.strip),
            st.integers(-(2**70), 2**70),
            st.floats(allow_nan=False),
            st.booleans(),
        )
    )
)
def test_labels_survive_a_checkpoint_and_their_numbers_give_their_codes(cells):
    X = pd.DataFrame({"c": pd.Series(cells, dtype=object)})
    data = read(X, ["c"])
    saved = b"".join(wire.pack(asdict(data.columns)))
    columns = Columns.from_plain(wire.unpack(io.BytesIO(saved)))
    [levels], codes = columns.categories, data.X[:, 0].astype(int)
    assert [levels.labels[code - 1] for code in codes] == cells
    assert {type(label) for label in levels.labels} == {type(cells[0])}
    for table in (X, levels.numbers[codes, None]):
        np.testing.assert_array_equal(columns.read(table, "X", NUMBERS.features), data.X)
