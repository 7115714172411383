"""Dates and durations become the time since an origin. None of this needs Julia."""

from datetime import date, datetime, timedelta

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pysr_like.data.reader import Reader
from pysr_like.options.data import read_data

NUMBERS = Reader(None)
DAYS = pd.to_datetime(["2024-03-30", None, "2024-04-02"])
SINCE = "days since 2024-03-30"


def read(X, units=None):
    return read_data(NUMBERS, X, np.ones(len(X)), None, None, None, units)


@pytest.mark.parametrize(
    ("X", "last", "clock"),
    [
        (DAYS, 3, SINCE),
        (DAYS.to_numpy().astype("M8[D]"), 3, SINCE),
        (list(DAYS.to_numpy().astype("M8[ns]")[:, None]), 3, SINCE),
        ([[date(2024, 3, 30)], [None], [date(2024, 4, 2)]], 3, SINCE),
        (pd.Series(DAYS, dtype="category"), 3, SINCE),
        (DAYS.to_period("D"), 3, SINCE),
        (DAYS.to_period("M"), 1, "months since 2024-03"),
        (pd.PeriodIndex(["1850", None, "1900"], freq="Y"), 50, "years since 1850-01"),
        # The clocks went forward in between.
        (DAYS.tz_localize("Europe/Berlin"), 71, "hours since 2024-03-30 00:00:00+01:00"),
        (DAYS - DAYS[0], 3, "days"),
        ([[timedelta(0)], [pd.NA], [timedelta(seconds=90.5)]], 90.5, "seconds"),
        (np.array([[0], ["NaT"], [7]], "m8[ms]"), 7, "milliseconds"),
        (pd.to_datetime([10**18, None, 10**18 + 7]), 7, "nanoseconds since 2001-09-09 01:46:40"),
    ],
)
def test_times_in_any_container(X, last, clock):
    data = read(X)
    np.testing.assert_array_equal(data.X, [[0], [np.nan], [last]])
    assert str(data.columns.clocks[0]) == clock


@settings(max_examples=30)
@given(st.lists(st.datetimes(), min_size=1, max_size=4), st.datetimes())
def test_any_date_is_counted_as_python_counts_it(fitted, later):
    def column(dates):
        return np.array(dates, "M8[us]")[:, None]

    data, origin = read(column(fitted)), min(fitted)
    unit = timedelta(**{data.columns.clocks[0].unit: 1})
    np.testing.assert_allclose(data.X[:, 0], [(t - origin) / unit for t in fitted], rtol=1e-9)
    found = data.columns.read(column([later]), "X", NUMBERS.features)
    np.testing.assert_allclose(found, [[(later - origin) / unit]], rtol=1e-9)


def test_dates_share_an_origin_and_units_choose_the_unit():
    frame = pd.DataFrame({"start": DAYS, "end": DAYS + timedelta(days=14), "m": 1.0})
    np.testing.assert_array_equal(read(frame).X[0], [0, 14, 1])
    np.testing.assert_array_equal(read(frame, {"end": "week", "m": "kg"}).X[2], [3, 17 / 7, 1])
    with pytest.raises(ValueError, match=r"'end' holds dates.* must be one of time"):
        read(frame, [None, "m", "kg"])


@pytest.mark.parametrize(
    "cell", [3.0, "2024-04-02", timedelta(days=3), pd.Timestamp("2024-04-02", tz="UTC")]
)
def test_another_kind_of_cell_is_never_taken_for_a_date(cell):
    columns = read(pd.DataFrame({"t": DAYS})).columns
    with pytest.raises(ValueError, match=r"row 0, column 't' is .* dates without a time zone"):
        columns.read(pd.DataFrame({"t": [cell]}), "X", NUMBERS.features)
    with pytest.raises(ValueError, match="row 1, column 't'"):
        read(pd.DataFrame({"t": [datetime(2024, 1, 1), cell]}))


def test_a_date_is_never_taken_for_a_number():
    with pytest.raises(ValueError, match=r"row 0, column 't' is 2024-03-30.* a number is needed"):
        read(pd.DataFrame({"t": [1.0]})).columns.read(
            pd.DataFrame({"t": DAYS}), "X", NUMBERS.features
        )
