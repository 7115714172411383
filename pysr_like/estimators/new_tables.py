"""Reading a table after the fit: only the columns that some equations need."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..data.blanks import fill_text, filled, has_blanks
from ..equations import Equation, Front
from .fitted import Fitted
lazy from ..equations.intervals import LEAST_WEIGHT

ByVariable = dict[int, NDArray[Any]]


def variables_of(equations: Iterable[Equation]) -> list[int]:
    return sorted({variable for equation in equations for variable in equation.variables})


def with_rivals(picks: Sequence[tuple[Front, int]]) -> Iterator[Equation]:
    """The chosen equations, and those that are probable enough to move their intervals."""
    for front, position in picks:
        yield front.equation(position)
        for rival in front.conclusion.rivals:
            if rival["mdl"] - front.row(position)["mdl"] < -np.log(LEAST_WEIGHT):
                yield Equation(rival["tree"], front.vocabulary)


def plain_columns(fitted: Fitted, X: Any, variables: Sequence[int]) -> ByVariable | None:
    """The columns, neither copied nor checked. None unless `X` is plainly a table of reals."""
    shape: tuple[int, ...] = getattr(X, "shape", ())
    if len(shape) != 2 or not shape[0] or fitted.reader.fields:
        return None
    views = fitted.columns.views(X, "X", variables)
    return None if views is None else dict(zip(variables, views, strict=True))


def read_columns(fitted: Fitted, X: Any, variables: Sequence[int]) -> tuple[ByVariable, int]:
    """The columns, with NaN for blanks, and the number of rows."""
    views = plain_columns(fitted, X, variables)
    with np.errstate(all="ignore"):
        if views is not None and all(np.isfinite(view.sum()) for view in views.values()):
            return views, len(X)
    table = fitted.columns.read(X, "X", fitted.reader.features, variables)
    if table.dtype.kind == "c" and not str(fitted.description["numbers"]).startswith("Complex"):
        raise ValueError("`X` is complex, and the model was fitted on real numbers.")
    return dict(zip(variables, table.T, strict=True)), len(table)


def read_filled(fitted: Fitted, X: Any, variables: Sequence[int]) -> tuple[ByVariable, int]:
    """As `read_columns`, with the blanks filled in any column where the fit filled them."""
    columns, rows = read_columns(fitted, X, variables)
    blanks = fitted.blanks
    for variable, column in columns.items():
        if blanks and blanks.fills[variable] is not None and has_blanks(column):
            columns[variable] = filled(column, [blanks.fills[variable]])
            if blanks.fills_all and blanks.counts[variable]:
                continue
            blank = np.flatnonzero(np.isnan(column))
            fill = fill_text(blanks.fills[variable], bool(fitted.columns.used_categories[variable]))
            warnings.warn(
                f"`X` is blank in the column {fitted.columns.used_names[variable]!r} in "
                f"{len(blank)} of {rows} rows, first in row {blank[0]}. "
                f"{'The fit met no such blank, and' if blanks.fills_all else 'As in the fit,'} "
                f"{fill} is used there, so those predictions are rough.",
                stacklevel=4,
            )
    return columns, rows
