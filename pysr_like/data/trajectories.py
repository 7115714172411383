"""Recordings as users keep them: one table or a list, with times, control inputs and errors."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .. import checks
from .columns import Columns
from .frames import place, series_as_frame
from .reader import Reader, read_errors
from .times import Clock, clocks_for, counted, kind_of, time_columns

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Trajectory:
    """A row for each time. States and controls are NaN where blank."""

    times: Floats
    states: Floats
    controls: Floats
    errors: Floats | None = None


@dataclass(frozen=True)
class Layout:
    """How the tables of a recording are read. Times that are dates or durations have a `clock`."""

    states: Columns
    controls: Columns | None
    clock: Clock | None


def is_several(X: Any) -> bool:
    """Whether `X` is a list of trajectories, and not a list of one's rows."""
    if isinstance(X, np.ndarray):
        return X.ndim == 3
    first: Any = X[0] if isinstance(X, list | tuple) and X else None
    return isinstance(first, pd.Series) or np.ndim(first) == 2


def read_trajectories(
    X: Any,
    t: Any,
    u: Any,
    sigma: Any = None,
    layout: Layout | None = None,
    variable_names: Any = None,
    t_units: Any = None,
) -> tuple[list[Trajectory], Layout]:
    """By the `layout` of an earlier fit, or else by a new one."""
    count = len(X) if is_several(X) else None
    tables, given_times = zip(
        *map(_with_times, X if count else [X], _for_each(t, count, "t", 1), strict=True),
        strict=True,
    )
    clock = layout.clock if layout else _clock_of(given_times, t_units)
    times = [read_times(given, clock, _named("t", i, count)) for i, given in enumerate(given_times)]
    controls = list(map(_sampled, _for_each(u, count, "u", 1), times, strict=True))
    layout = layout or _layout_of(tables[0], controls[0], variable_names, clock)
    found = []
    for i, errors in enumerate(_for_each(sigma, count, "sigma", 2)):
        states = read_table(layout.states, tables[i], _named("X", i, count), len(times[i]))
        inputs = read_controls(layout.controls, controls[i], _named("u", i, count), len(states))
        found.append(Trajectory(times[i], states, inputs, _errors(errors, layout.states, states)))
    return found, layout


def as_table(given: Any) -> Any:
    """A flat list is one column."""
    table = series_as_frame(given)
    return np.asarray(table)[:, np.newaxis] if np.ndim(table) == 1 else table


def read_table(columns: Columns, given: Any, argument: str, rows: int | None = None) -> Floats:
    table = columns.read(as_table(given), argument, Reader(None).features)
    if table.dtype.kind == "c":
        raise ValueError(f"`{argument}` is complex. Give its real and imaginary parts as columns.")
    if rows is not None and len(table) != rows:
        raise ValueError(f"`{argument}` has {len(table)} rows for {rows} times. Give one for each.")
    return table


def read_controls(columns: Columns | None, given: Any, argument: str, rows: int) -> Floats:
    if (columns is None) != (given is None):
        fix = "was fitted without `u`: leave it out" if columns is None else "needs the inputs `u`"
        raise ValueError(f"The model {fix}.")
    return np.empty((rows, 0)) if columns is None else read_table(columns, given, argument, rows)


def read_times(given: Any, clock: Clock | None, argument: str) -> Floats:
    if np.ndim(given) != 1:
        raise ValueError(f"`{argument}` must have one time for each row, not {given!r:.100}.")
    column = pd.DataFrame({"t": pd.Series(given).reset_index(drop=True)})
    times = Reader(None).features(counted(column, [clock], argument), argument)[:, 0]
    if times.dtype.kind == "c" or np.isnan(times).any():
        raise ValueError(f"`{argument}` must have a real time in every row. Drop those without.")
    if len(stalls := np.flatnonzero(np.diff(times) <= 0)):
        row = stalls[0] + 1
        raise ValueError(
            f"Times must increase, but {place(None, argument, (row,))} is {column['t'][row]}, "
            f"after {column['t'][row - 1]}. Sort the rows by time or, if they are of several runs, "
            "pass a list with a table for each."
        )
    return times


def _named(argument: str, position: int, count: int | None) -> str:
    return f"{argument}[{position}]" if count else argument


def _for_each(given: Any, count: int | None, argument: str, depth: int) -> list[Any]:
    """One entry for each trajectory. An entry has at least so many dimensions, or serves all."""
    is_list = isinstance(given, list | tuple) and len(given) > 0
    is_list = is_list and (callable(given[0]) or np.ndim(given[0]) >= depth)
    if not count or not (is_list or (isinstance(given, np.ndarray) and given.ndim == 3)):
        return [given] * (count or 1)
    if len(given) != count:
        raise ValueError(f"`{argument}` has {len(given)} entries for {count} trajectories.")
    return list(given)


def _with_times(X: Any, t: Any) -> tuple[Any, Any]:
    """The table of states, and its times as they were given."""
    table = as_table(X)
    if np.ndim(table) != 2:
        raise ValueError("`X` must have a row for each time and a column for each state.")
    if isinstance(t, str):
        if t not in getattr(table, "columns", ()):
            raise ValueError(f"`t` names {t!r}, which is no column of `X`.")
        return table.drop(columns=t), table[t]
    if t is None:
        return table, _time_index(table)
    if np.ndim(t) > 0:
        return table, t
    step = pd.Timedelta(t) if kind_of(t) else checks.number("t", t)
    return table, pd.Series(np.arange(len(table))) * step


def _time_index(table: Any) -> Any:
    """Row numbers are no times, even with some rows left out."""
    index = table.index if isinstance(table, pd.DataFrame) else pd.RangeIndex(0)
    if index.nlevels > 1 or (index.dtype.kind in "iu" and index.name is None):
        raise ValueError(
            "Give the times: `t` may be an array, the step between rows, or the name of a column. "
            "A DataFrame's index serves if it holds dates, durations or floats, or has a name."
        )
    return index


def _clock_of(times: Sequence[Any], unit: Any) -> Clock | None:
    if any(np.ndim(own) != 1 for own in times):
        return None
    column = pd.concat([pd.Series(own) for own in times], ignore_index=True).to_frame("t")
    clock = clocks_for(time_columns(column, "t")).get(0)
    return clock.in_unit(unit, "t") if clock and unit is not None else clock


def _sampled(u: Any, times: Floats) -> Any:
    return np.array([np.atleast_1d(u(time)) for time in times]) if callable(u) else u


def _layout_of(states: Any, controls: Any, variable_names: Any, clock: Clock | None) -> Layout:
    """As in PySINDy, `variable_names` may go on to name the controls."""
    width, given = np.shape(states)[1], variable_names
    names = None if given is None else list(checks.sequence("variable_names", given))
    if controls is None:
        return Layout(Columns.of(states, width, names), None, clock)
    controls = as_table(controls)
    inputs = Columns.of(controls, np.shape(controls)[1], (names and names[width:]) or None)
    if not inputs.named:
        inputs = replace(inputs, names=[f"u{i}" for i in inputs.used])
    return Layout(Columns.of(states, width, names and names[:width]), inputs, clock)


def _errors(sigma: Any, columns: Columns, states: Floats) -> Floats | None:
    """One number, one for each state, or one for each value."""
    if sigma is None:
        return None
    if np.ndim(sigma) == 2:
        sigma = read_table(columns, sigma, "sigma", len(states))
    elif np.shape(sigma := columns.in_order(sigma, "sigma")) == states.shape[1:]:
        sigma = np.broadcast_to(np.asarray(sigma), states.shape)
    errors = read_errors(sigma, states.shape)
    if len(unusable := np.argwhere(~(errors > 0) & ~np.isnan(states))):
        raise ValueError(f"`sigma` must be above zero, and is not in row {unusable[0][0]}.")
    return errors
