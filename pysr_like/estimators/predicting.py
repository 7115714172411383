"""The chosen equations' values on a user's table."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..equations import Equation, Front
from .fitted import Fitted
from .new_tables import plain_columns, read_filled, variables_of


def predict(fitted: Fitted, equations: list[Equation], X: Any) -> NDArray[Any]:
    variables = variables_of(equations)
    values = _on_plain_table(fitted, equations, X, variables)
    if values is None:
        columns, rows = read_filled(fitted, X, variables)
        values = [equation.on_columns(columns, rows) for equation in equations]
    return values[0] if len(values) == 1 else np.stack(values, axis=1)


def predict_every_row(picks: list[tuple[Front, int]], fitted: Fitted, X: Any) -> NDArray[Any]:
    """As `predict`. Where an equation has no value, the next simpler one that has stands in."""
    values = predict(fitted, [front.equation(position) for front, position in picks], X)
    undefined = np.isnan(values.reshape(len(values), -1)).any(axis=1)
    if not undefined.any():
        return values
    warnings.warn(
        f"The formula has no value on {undefined.sum()} of {len(values)} rows, first on row "
        f"{undefined.argmax()}. Simpler rows of `equations_` stand in there.",
        stacklevel=3,
    )
    for column, (front, position) in zip(values.reshape(len(values), -1).T, picks, strict=True):
        while np.isnan(column).any() and (position := position - 1) >= 0:
            simpler = predict(fitted, [front.equation(position)], X)
            np.copyto(column, simpler, where=np.isnan(column))
    return values


def _on_plain_table(
    fitted: Fitted, equations: list[Equation], X: Any, variables: list[int]
) -> list[NDArray[Any]] | None:
    """The values with no cell checked, which would take longer. None unless all are defined."""
    needs_julia = any(equation.needs_julia for equation in equations)
    if needs_julia or (columns := plain_columns(fitted, X, variables)) is None:
        return None
    outcomes = [equation.in_numpy(columns, len(X)) for equation in equations]
    # A blank or infinite cell gives NaN, and reading the table then fills or names it.
    return [values for values, _ in outcomes] if all(ok for _, ok in outcomes) else None
