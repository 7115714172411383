"""The `X` of a fit, as numbers and as the columns by which later tables are read."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from numpy.typing import NDArray

from .columns import Columns
from .frames import mixed_as_frame, series_as_frame
from .reader import Reader
from .times import Clock, clocks_for, counted, time_columns
from .units import one_each


def read_features(
    reader: Reader, X: Any, variable_names: Any, X_units: Any, earlier: Columns | None
) -> tuple[Columns, NDArray[Any]]:
    X = series_as_frame(X)
    table = X if reader.fields else mixed_as_frame(X)
    times = {} if reader.fields else time_columns(table, "X")
    if not times:
        features = reader.features(table, "X")
        return Columns.of(X, features.shape[1], variable_names), features
    columns, chosen = Columns.of(X, table.shape[1], variable_names), clocks_for(times)
    # An earlier fit's equations hold only from its origin.
    for position, clock in enumerate((earlier and earlier.clocks) or ()):
        if clock and position in chosen and clock.kind == chosen[position].kind:
            chosen[position] = clock
    clocks: list[Clock | None] = [chosen.get(position) for position in range(table.shape[1])]
    units = units_of(replace(columns, clocks=clocks), X_units)
    clocks = [
        clock and clock.in_unit(unit, name)
        for clock, unit, name in zip(clocks, units, columns.names, strict=True)
    ]
    return replace(columns, clocks=clocks), reader.features(counted(table, clocks, "X"), "X")


def units_of(columns: Columns, X_units: Any) -> Any:
    """`X_units` in the order of the columns, with its clock's for a time that has none."""
    if not columns.clocks:
        return columns.in_order(X_units, "X_units")
    own = [clock and clock.unit for clock in columns.clocks]
    if isinstance(X_units, Mapping):
        X_units = {name: unit for name, unit in zip(columns.names, own, strict=True) if unit} | {
            **X_units
        }
    given = one_each(columns.in_order(X_units, "X_units"), len(own), "X_units", "column of X")
    return [ours if theirs is None else theirs for ours, theirs in zip(own, given, strict=True)]
