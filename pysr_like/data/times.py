"""Dates and durations, as numbers of a unit since an origin."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .frames import place
from .units import seconds_in

BILLION = 10**9
# A twelfth of the year of 365.25 days, as Pint has it.
MONTH_SECONDS = 2_629_800
NANOSECONDS = {
    "years": 12 * MONTH_SECONDS * BILLION,
    "months": MONTH_SECONDS * BILLION,
    "days": 86_400 * BILLION,
    "hours": 3_600 * BILLION,
    "minutes": 60 * BILLION,
    "seconds": BILLION,
    "milliseconds": 10**6,
    "microseconds": 10**3,
    "nanoseconds": 1,
}
# A unit serves if the times are whole in it, or span this many of it.
ENOUGH_UNITS = 10

DATES, ZONED, DURATIONS = "dates without a time zone", "dates with a time zone", "durations"
MONTHS = "periods of months, quarters or years"
_MONTHLY = (pd.offsets.MonthEnd, pd.offsets.QuarterEnd, pd.offsets.YearEnd)


@dataclass(frozen=True)
class Times:
    """A column of one `kind`, as an index of pandas."""

    kind: str
    values: Any

    def after(self, origin: int) -> NDArray[np.float64]:
        """The nanoseconds since `origin`, NaN where blank."""
        ticks, length = _ticks(self.values)
        # In two parts, since 64 bits hold only 292 years of nanoseconds.
        whole, rest = np.divmod(ticks, max(BILLION // length, 1))
        seconds = whole * max(length // BILLION, 1) - origin // BILLION
        elapsed = seconds * float(BILLION) + (rest * length - origin % BILLION)
        return np.where(self.values.isna(), np.nan, elapsed)


@dataclass(frozen=True)
class Clock:
    """Counts one `kind` of times in a `unit` of so many `nanoseconds`.

    The `origin` is in nanoseconds after 1970, and `since` spells it. Durations count from 0.
    """

    kind: str
    unit: str
    nanoseconds: float
    origin: int = 0
    since: str | None = None

    def __str__(self) -> str:
        return f"{self.unit} since {self.since}" if self.since else self.unit

    def in_unit(self, unit: Any, name: str) -> Clock:
        """With the unit that `X_units` gives for the column `name`."""
        if unit == self.unit:
            return self
        if (seconds := seconds_in(str(unit))) is None:
            raise ValueError(
                f"`X_units`: the column {name!r} holds {self.kind}, so its unit must be one of "
                f'time, such as "s", "day" or "year", or None to have one chosen; not {unit!r}.'
            )
        nanoseconds = float(f"{seconds * BILLION:.14g}")
        is_same = nanoseconds == self.nanoseconds
        return self if is_same else replace(self, unit=str(unit), nanoseconds=nanoseconds)


def kind_of(cell: Any) -> str | None:
    """None unless the cell is a date, a period or a duration."""
    if isinstance(cell, datetime.timedelta | np.timedelta64):
        return DURATIONS
    if isinstance(cell, pd.Period):
        return MONTHS if isinstance(cell.freq, _MONTHLY) else DATES
    if isinstance(cell, datetime.date | np.datetime64):
        return DATES if getattr(cell, "tzinfo", None) is None else ZONED
    return None


def time_columns(table: Any, argument: str) -> dict[int, Times]:
    """By position, those whose first cell that is not blank is a time."""
    if not isinstance(table, pd.DataFrame):
        return {}
    others = (i for i, dtype in enumerate(table.dtypes) if dtype.kind not in "biufc")
    return {i: times for i in others if (times := _times_in(table, i, argument))}


def clocks_for(columns: Mapping[int, Times]) -> dict[int, Clock]:
    """Columns of one kind share a clock, so that `end - start` is the time between them."""
    kinds = {times.kind for times in columns.values()}
    shared = {kind: _clock([t for t in columns.values() if t.kind == kind]) for kind in kinds}
    return {position: shared[times.kind] for position, times in columns.items()}


def counted(table: Any, clocks: Sequence[Clock | None], argument: str) -> Any:
    """The table with numbers in each column that has a clock."""
    if not any(clocks):
        return table
    given = pd.DataFrame(table)
    result = given.copy(deep=False)
    for position, clock in enumerate(clocks):
        if clock is None:
            continue
        times = _times_in(given, position, argument, clock.kind)
        numbers = times.after(clock.origin) / clock.nanoseconds if times else np.nan
        result.isetitem(position, numbers)  # type: ignore[arg-type]
    return result


def _times_in(
    table: pd.DataFrame, position: int, argument: str, kind: str | None = None
) -> Times | None:
    """None if the column is all blank or, with no `kind` required, does not begin with a time."""
    column: Any = table.iloc[:, position]
    rows = np.flatnonzero(column.notna())
    if not len(rows) or not (kind := kind or kind_of(column.iloc[rows[0]])):
        return None
    is_uniform = isinstance(
        column.array, pd.arrays.DatetimeArray | pd.arrays.TimedeltaArray | pd.arrays.PeriodArray
    )
    checked = rows[:1] if is_uniform else rows
    for row, cell in zip(checked, column.iloc[checked], strict=True):
        if kind_of(cell) != kind:
            raise ValueError(
                f"{place(table, argument, (row, position))} is {cell!r:.80}, but the model takes "
                f"that column as {kind}. Make all its cells so, as with `pd.to_datetime`, "
                "`pd.to_timedelta`, `.dt.tz_localize` or `.dt.to_period`."
            )
    if not is_uniform:
        column = column.astype(object).where(column.notna(), pd.NaT)
    if kind == DURATIONS:
        return Times(kind, pd.TimedeltaIndex(column))
    if isinstance(column.iloc[rows[0]], pd.Period):
        periods = pd.PeriodIndex(column)
        return Times(kind, periods.asfreq("M", "S") if kind == MONTHS else periods.start_time)
    dates = column if is_uniform else pd.to_datetime(column, utc=kind == ZONED)
    return Times(kind, pd.DatetimeIndex(dates))


def _ticks(values: Any) -> tuple[NDArray[np.int64], int]:
    """The integers that pandas keeps, and the nanoseconds in each."""
    if isinstance(values, pd.PeriodIndex):
        return values.asi8, NANOSECONDS["months"]  # type: ignore[attr-defined]
    return values.asi8, pd.Timedelta(1, values.unit).value


def _clock(columns: list[Times]) -> Clock:
    kind, origin, since = columns[0].kind, 0, None
    if kind != DURATIONS:
        earliest = min((times.values for times in columns), key=lambda values: values.min())
        (ticks, length), row = _ticks(earliest), earliest.argmin()
        origin, since = int(ticks[row]) * length, str(earliest[row]).removesuffix(" 00:00:00")
    elapsed = np.abs(
        np.concatenate([times.after(origin)[times.values.notna()] for times in columns])
    )
    if kind == MONTHS:
        unit = "months" if (elapsed % NANOSECONDS["years"]).any() else "years"
    else:
        span = elapsed.max()
        unit = next(
            name
            for name, size in NANOSECONDS.items()
            if size <= NANOSECONDS["days"]
            and (span >= ENOUGH_UNITS * size or not (elapsed % size).any())
        )
    return Clock(kind, unit, float(NANOSECONDS[unit]), origin, since)
