"""Tables of an equation's constants, of its rivals and of the guesses."""

import warnings
from collections.abc import Sequence
from html import escape
from itertools import count, islice
from typing import Any

import numpy as np
import pandas as pd

from ..equations import Equation, Front
from ..equations.digits import written
from ..equations.display import display
from ..equations.front import Row
from ..equations.text import quote
from ..equations.tree import is_constant
from .constant_units import constant_units
from .table_notes import time_clause


class _Figures(pd.DataFrame):
    """A table that shows significant digits, where pandas would show 2.4e-06 as 0.000002.

    Its printed form opens with `attrs["formula"]`, and leaves out the functions.
    """

    def __repr__(self) -> str:
        text = self._shown().to_string(float_format="{:.8g}".format)
        return "\n".join(filter(None, [self.attrs.get("formula"), text]))

    def _repr_html_(self) -> str:
        formula = self.attrs.get("formula")
        caption = f"<p><code>{escape(formula)}</code></p>\n" if formula else ""
        return caption + self._shown().to_html(float_format="{:.8g}".format)

    def _shown(self) -> pd.DataFrame:
        hidden = ["equation", "lambda_format"] if "formula" in self else []
        return pd.DataFrame(self).drop(columns=hidden, errors="ignore")


def constant_names(equation: Equation) -> list[str]:
    """`c1`, `c2` and so on, but for any that is a column; and `p[1]` for a template's parameter."""
    vocabulary = equation.vocabulary
    vectors = vocabulary.template.parameters if vocabulary.template else {}
    parameters = [f"{name}[{i + 1}]" for name, length in vectors.items() for i in range(length)]
    free = (f"c{n}" for n in count(1) if f"c{n}" not in vocabulary.variable_names)
    return [*islice(free, len(equation.constants) - len(parameters)), *parameters]


def constants(front: Front, position: int) -> pd.DataFrame:
    from scipy.special import stdtrit

    equation, row, noise = front.equation(position), front.row(position), front.conclusion.noise
    errors = row.get("standard_errors")
    is_numeric = front.vocabulary.is_numeric
    if errors is None and is_numeric and equation.constants:
        warnings.warn(
            "Standard errors are NaN: they are known only after a fit under the squared error or "
            "a model of `noise`.",
            stacklevel=5,
        )
    # A custom value's node ends with its text.
    shown = [node[-1] for node in equation.tree if is_constant(node)]
    values = pd.Series(np.array(shown, front.vocabulary.dtype) if is_numeric else shown)
    best_fits = pd.Series(row.get("best_fits", np.nan), values.index)
    errors = pd.Series(errors, values.index, dtype=float)
    # Version 0.2 saved only the number of rows.
    freedom = row.get("degrees_of_freedom", row.get("n_samples", 0) - len(values))
    # A complex constant has no interval.
    centres = best_fits if best_fits.dtype.kind == "f" else np.nan
    reach = stdtrit(np.inf if noise and noise.is_absolute else freedom, 0.975) * errors
    names = constant_names(equation)
    table = _Figures(
        {
            "name": pd.Series(names, dtype=object),
            "value": values,
            "standard_error": errors,
            "unit": pd.Series(constant_units(front, position).texts, dtype=object),
            "best_fit": best_fits,
            "low_95": centres - reach,
            "high_95": centres + reach,
        }
    )
    if is_numeric:
        target = "" if front.vocabulary.template else f"{quote(front.conclusion.target)} = "
        table.attrs["formula"] = target + display(equation, names) + time_clause(equation)
    return table


def covariance(front: Front, position: int) -> pd.DataFrame:
    row, names = front.row(position), constant_names(front.equation(position))
    root = np.reshape(required_root(row, "A covariance"), (len(names), -1 if names else 0))
    matrix, errors = root @ root.T, np.array(row["standard_errors"], float)
    # The root leaves out the constants that cannot vary, and those that nothing bounds.
    is_open = ~np.isfinite(errors)
    matrix[is_open, :] = matrix[:, is_open] = np.nan
    matrix[is_open, is_open] = errors[is_open]
    return _Figures(matrix, names, names)


def required_root(row: Row, what: str) -> Any:
    if "covariance_root" not in row:
        raise ValueError(
            f"{what} is known only for up to 100 real constants that version 0.4 or later has "
            "fitted under the squared error or a model of `noise`. Fit again without a loss of "
            "your own."
        )
    return row["covariance_root"]


def alternatives(front: Front) -> pd.DataFrame:
    from ..equations.intervals import weighed_forms

    if not front.rows or not all("mdl" in row for row in front.rows):
        raise ValueError(
            "Rivals are weighed by `mdl`, which this model lacks: it needs a loss that measures "
            "a fit to numbers."
        )
    rows, weights = weighed_forms(front)
    return _Figures({"weight": weights} | _equation_columns(front, rows))


def guesses(front: Front) -> pd.DataFrame:
    """A guess that has no value on some row stays as it was given, with an infinite loss."""
    pairs = front.conclusion.guesses
    rows = [fit or {"tree": tree, "complexity": len(tree), "loss": np.inf} for tree, fit in pairs]
    given = [str(Equation(tree, front.vocabulary)) for tree, _ in pairs]
    return _Figures({"guess": given} | _equation_columns(front, rows))


def _equation_columns(front: Front, rows: Sequence[Row]) -> dict[str, Any]:
    equations = [Equation(row["tree"], front.vocabulary) for row in rows]
    return {
        "complexity": [row["complexity"] for row in rows],
        "loss": [row["loss"] for row in rows],
        **front.figures(rows),
        "formula": list(map(written, equations, rows)),
        "equation": list(map(str, equations)),
        "lambda_format": equations,
    }
