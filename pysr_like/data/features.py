"""The `X` of a fit, as numbers and as the columns by which later tables are read."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import zip_longest
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .categories import Categories, coded
from .columns import Columns
from .frames import mixed_as_frame, series_as_frame
from .label_columns import LabelColumns
from .reader import Reader
from .times import Clock, clocks_for, counted, time_columns
from .units import one_each


def read_features(
    reader: Reader,
    X: Any,
    variable_names: Any,
    X_units: Any,
    earlier: Columns | None,
    labelled: LabelColumns,
) -> tuple[Columns, NDArray[Any]]:
    X = series_as_frame(X)
    table = X if reader.fields else mixed_as_frame(X)
    if not isinstance(table, pd.DataFrame) or reader.fields:
        features = reader.features(table, "X")
        columns = Columns.of(X, features.shape[1], variable_names)
        if reader.fields or not labelled.names_any:
            return columns, features
        table = pd.DataFrame(np.asanyarray(table))
    else:
        columns = Columns.of(X, table.shape[1], variable_names)
    columns = _with_categories(columns, table, labelled, earlier)
    table = coded(table, columns.categories or (), "X")
    columns = _with_clocks(columns, table, X_units, earlier)
    return columns, reader.features(counted(table, columns.clocks or (), "X"), "X")


def _with_categories(
    columns: Columns, table: pd.DataFrame, labelled: LabelColumns, earlier: Columns | None
) -> Columns:
    # An earlier fit's equations hold only under its codes.
    known = {i: old for i, old in enumerate((earlier and earlier.categories) or ()) if old}
    positions = {*labelled.positions(table, columns), *known}
    categories: list[Categories | None] = [None] * table.shape[1]
    for position in positions & set(range(table.shape[1])):
        levels = known.get(position, Categories([]))
        levels.check_kind(table, position, "X")
        categories[position] = levels.with_levels_in(table.iloc[:, position])
    return replace(columns, categories=categories if any(categories) else None)


def _with_clocks(
    columns: Columns, table: pd.DataFrame, X_units: Any, earlier: Columns | None
) -> Columns:
    if not (chosen := clocks_for(time_columns(table, "X"))):
        return columns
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
    return replace(columns, clocks=clocks)


def units_of(columns: Columns, X_units: Any) -> Any:
    """`X_units` in the order of the columns, with its clock's for a time that has none.

    A categorical column needs no unit.
    """
    if not columns.clocks and not columns.categories:
        return columns.in_order(X_units, "X_units")
    own = [
        "1" if levels else clock and clock.unit
        for clock, levels in zip_longest(columns.clocks or (), columns.categories or ())
    ]
    if isinstance(X_units, Mapping):
        X_units = {name: unit for name, unit in zip(columns.names, own, strict=True) if unit} | {
            **X_units
        }
    given = one_each(columns.in_order(X_units, "X_units"), len(own), "X_units", "column of X")
    return [ours if theirs is None else theirs for ours, theirs in zip(own, given, strict=True)]
