"""Tables of an equation's constants and of their covariance."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
lazy from scipy.special import stdtrit

from ..equations import Equation, Front
from ..equations.display import display
from ..equations.front import Row
from ..equations.text import constant_names
from ..equations.tree import constant_nodes
from .constant_units import constant_units
from .figure_table import Figures
from .table_notes import time_clause


def constants(front: Front, position: int) -> pd.DataFrame:
    equation, row, noise = front.equation(position), front.row(position), front.conclusion.noise
    errors = row.get("standard_errors")
    is_numeric = front.vocabulary.is_numeric
    if errors is None and is_numeric and equation.constants:
        warnings.warn(
            "Standard errors are NaN: they are known only after a fit under the squared error or "
            "a model of `noise`.",
            stacklevel=5,
        )
    names = constant_names(equation.tree, front.vocabulary)
    # A custom value's node ends with its text.
    shown = [node[1 if is_numeric else -1] for node in constant_nodes(equation.tree)]
    values = pd.Series(np.array(shown, front.vocabulary.dtype) if is_numeric else shown)
    table = pd.DataFrame(
        {
            "name": pd.Series(names, dtype=object),
            "value": values,
            "standard_error": pd.Series(errors, values.index, dtype=float),
            "unit": pd.Series(constant_units(front, position).texts, dtype=object),
            "best_fit": pd.Series(row.get("best_fits", np.nan), values.index),
        }
    )
    # Version 0.2 saved only the number of rows.
    freedom = row.get("degrees_of_freedom", row.get("n_samples", 0) - len(values))
    table["freedom"] = np.inf if noise and noise.has_known_size else float(freedom)
    table = Figures(_with_levels(table, equation, row) if equation.by_level else table)
    # A complex constant has no interval.
    centres = table["best_fit"] if table["best_fit"].dtype.kind == "f" else np.nan
    quantile = stdtrit(table.pop("freedom"), 0.975)
    table["low_95"] = centres - quantile * table["standard_error"]
    table["high_95"] = centres + quantile * table["standard_error"]
    if is_numeric:
        target = "" if front.vocabulary.names_its_parts else f"{front.conclusion.subject} = "
        table.attrs["formula"] = target + display(equation, names) + time_clause(equation)
    return table


def _with_levels(shared: pd.DataFrame, equation: Equation, row: Row) -> pd.DataFrame:
    """The levels of a constant follow its pooled value, whose `level` is None."""
    sizes = np.array([np.size(value) for value in equation.values])
    table = shared.loc[shared.index.repeat(sizes)].reset_index(drop=True)
    values = np.concatenate([np.ravel(value) for value in equation.values])
    table["best_fit"] += values - table["value"]
    table["value"] = values.astype(equation.vocabulary.dtype)
    labels, errors = np.full(len(table), None), table["standard_error"].to_numpy(copy=True)
    for order, (place, constant) in enumerate(equation.by_level.items()):
        pooled, count = int(sizes[:place].sum()), int(sizes[place]) - 1
        levels = slice(pooled + 1, pooled + 1 + count)
        labels[levels] = equation.vocabulary.categories[constant.column].labels
        # The pooled value rests on the levels, however many rows each has.
        table.loc[pooled, "freedom"] = max(count - 1, 1)
        errors[levels] = row["level_errors"][order][:-1] if "level_errors" in row else np.nan
    table["standard_error"] = errors
    table.insert(1, "level", pd.Series(labels, dtype=object))
    return table


def covariance(front: Front, position: int) -> pd.DataFrame:
    row = front.row(position)
    names = constant_names(row["tree"], front.vocabulary)
    root = np.reshape(required_root(row, "A covariance"), (len(names), -1 if names else 0))
    matrix, errors = root @ root.T, np.array(row["standard_errors"], float)
    # The root leaves out the constants that cannot vary, and those that nothing bounds.
    is_open = ~np.isfinite(errors)
    matrix[is_open, :] = matrix[:, is_open] = np.nan
    matrix[is_open, is_open] = errors[is_open]
    return Figures(matrix, names, names)


def required_root(row: Row, what: str) -> Any:
    if "covariance_root" not in row:
        raise ValueError(
            f"{what} is known only for up to 100 real constants that version 0.4 or later has "
            "fitted under the squared error or a model of `noise`, and for tables of levels that "
            "are not too large. Fit again without a loss of your own, or with fewer constants."
        )
    return row["covariance_root"]
