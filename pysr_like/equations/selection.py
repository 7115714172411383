"""The rules that pick one row of a front. Each returns a position."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# The rule "best" looks only at losses within this factor of the lowest.
NEAR_BEST = 1.5

_NEEDS = {
    "validation": "validation data: call fit(X, y, X_val=..., y_val=...)",
    "mdl": "the residuals of a fit to numbers, which a custom type, a whole-dataset "
    "objective and a model read from a CSV file do not have",
}


def scores(complexity: Floats, loss: Floats) -> Floats:
    """How fast the logarithm of the loss falls, for each unit of added complexity."""
    with np.errstate(divide="ignore", invalid="ignore"):
        gains = -np.diff(np.log(loss)) / np.diff(complexity)
    return np.concatenate([[0.0], np.where(loss[1:] == 0, np.inf, gains)])[: len(loss)]


def heights(table: pd.DataFrame) -> Floats:
    """The losses on the scale on which the front is judged."""
    loss = _column(table, "loss")
    if "score" not in table:
        return loss
    # An exact fit stands one rounding error below the other rows.
    floor = np.min(loss[loss > 0], initial=1.0) * np.finfo(float).eps
    return np.log(np.where(loss > 0, loss, floor))


def knee(table: pd.DataFrame) -> int:
    """The row that lies furthest below the chord across the front.

    The front is taken to go on, flat, to twice its length. Otherwise its last row,
    where an exact law stands, would be on the chord and could never be the knee.
    """
    complexity, height = _column(table, "complexity"), heights(table)
    slope = np.ptp(height) / (2 * np.ptp(complexity) or 1)
    return _lowest(height + slope * complexity)


def _column(table: pd.DataFrame, name: str) -> Floats:
    return table[name].to_numpy(float)


def _lowest(values: Floats) -> int:
    return int(np.argmin(np.where(np.isnan(values), np.inf, values)))


def _least(name: str) -> Callable[[pd.DataFrame], int]:
    return lambda table: _lowest(_column(table, name))


def _top_score(table: pd.DataFrame, loss_factor: float | None = None) -> int:
    loss = _column(table, "loss")
    if "score" not in table:
        return _lowest(loss)
    eligible = True if loss_factor is None else loss <= loss_factor * loss.min()
    return _lowest(np.where(eligible, -_column(table, "score"), np.inf))


def _most_probable(table: pd.DataFrame) -> int:
    """Where there is no evidence to weigh, a closer fit is no accident, so PySR's rule serves."""
    return _RULES["mdl" if "mdl" in table else "best"](table)


_RULES: dict[str, Callable[[pd.DataFrame], int]] = {
    "auto": _most_probable,
    "best": lambda table: _top_score(table, NEAR_BEST),
    "accuracy": _least("loss"),
    "score": _top_score,
    "mdl": _least("mdl"),
    "knee": knee,
    "validation": _least("validation_loss"),
}
RULES = (*_RULES, "parsimony")


def check_selection(rule: Any, validation: bool, residuals: bool) -> None:
    """Refuse a rule that is unknown, or that the fit will not have the figures for."""
    if not isinstance(rule, str) or rule not in RULES:
        raise ValueError(f"model_selection must be one of {RULES}, not {rule!r}.")
    if not {"validation": validation, "mdl": residuals}.get(rule, True):
        raise ValueError(f"model_selection={rule!r} needs {_NEEDS[rule]}.")


def select(table: pd.DataFrame, rule: str, parsimony: float = 0.0) -> int:
    check_selection(rule, "validation_loss" in table, "mdl" in table)
    if table.empty:
        raise ValueError("The model has no equation yet. Let the search run for longer.")
    if rule == "parsimony":
        penalty = (parsimony or 0.0) * _column(table, "complexity")
        return _lowest(_column(table, "loss") + penalty)
    return _RULES[rule](table)
