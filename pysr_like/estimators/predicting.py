"""The chosen equations' values on a user's table."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..equations import Equation
from .fitted import Fitted

# Beyond this, checking every cell would take longer than most equations do.
FULLY_CHECKED_ROWS = 1000


def predict(fitted: Fitted, equations: list[Equation], X: Any) -> NDArray[Any]:
    values = _on_large_table(fitted, equations, X)
    if values is None:
        table = fitted.features(X)
        if table.dtype.kind == "c" and np.dtype(equations[0].vocabulary.dtype).kind != "c":
            raise ValueError("`X` is complex, and the model was fitted on real numbers.")
        values = [equation(table) for equation in equations]
    return values[0] if len(values) == 1 else np.stack(values, axis=1)


def _on_large_table(fitted: Fitted, equations: list[Equation], X: Any) -> list[NDArray[Any]] | None:
    """The values, reading only the columns that they need. None unless `X` is large and plain."""
    shape: tuple[int, ...] = getattr(X, "shape", ())
    if len(shape) != 2 or shape[0] <= FULLY_CHECKED_ROWS or any(e.needs_julia for e in equations):
        return None
    columns = fitted.columns.views(X, "X")
    if columns is None:
        return None
    outcomes = [equation.in_numpy(columns, shape[0]) for equation in equations]
    # A missing or infinite cell that matters gives NaN, and reading the table then names it.
    if not all(is_defined for _, is_defined in outcomes):
        fitted.features(X)
    return [values for values, _ in outcomes]
