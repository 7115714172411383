"""The estimator's methods for judging and picturing its equations."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ..equations import Front
from ..equations.digits import row_digits
from ..equations.tree import is_constant
from ..report.constant_units import constant_units
from ..report.diagnosis import diagnose
from ..report.notebook import front_html
from .fitted import Fitted
from .remote import Remote
from .results import Index, ResultsMixin

PLOT_DIGITS = 4


class AnalysisMixin(ResultsMixin):
    """Plots draw on ``ax`` (a list, with several outputs) or a new figure, and return it."""

    _fitted: Fitted

    def constants(self, index: Index = None) -> Any:
        """The chosen equation's constants: ``value``, ``standard_error``, ``unit``, ``best_fit``.

        The errors are those of least squares, taking the equation's form as true. ``best_fit``
        differs from ``value`` where the search has rounded that to a simple number.
        """
        return self._each(index, self._with_units(_constants))

    def diagnose(self, index: Index = None) -> Any:
        """Reasons to doubt the chosen equation, in plain words."""
        return self._each(index, self._with_units(diagnose))

    def plot_front(self, index: Index = None, *, ax: Any = None) -> Any:
        """Plot loss against complexity, marking the knee and the chosen equation."""
        from ..report import plots

        return self._plot(index, ax, plots.plot_front)

    def plot_fit(self, X: Any, y: Any, index: Index = None, *, ax: Any = None) -> Any:
        """Plot ``y`` against the chosen equation's predictions, above the residuals."""
        from ..report import plots

        fronts = self._fronts()
        if not fronts[0].vocabulary.is_numeric:
            raise ValueError("plot_fit needs numbers, and this model has a type_spec.")
        if np.size(y) != len(X) * len(fronts):
            raise ValueError(f"y has shape {np.shape(y)}, which does not match {len(X)} rows of X.")
        dtype = np.result_type(fronts[0].vocabulary.dtype, float)
        targets = iter(np.asarray(y, dtype).reshape(len(X), -1).T)

        def draw(front: Front, position: int, digits: int, ax: Any) -> Any:
            predicted = front.equation(position)(X)
            return plots.plot_fit(front, position, digits, next(targets), predicted, ax)

        return self._plot(index, ax, draw)

    def plot_tree(self, index: Index = None, *, ax: Any = None) -> Any:
        """Draw the chosen equation as a tree."""
        from ..report import plots

        return self._plot(index, ax, lambda f, i, *rest: plots.plot_tree(f.equation(i), *rest))

    def _with_units(self, read: Callable[[Front, int], Any]) -> Callable[[Front, int], Any]:
        """Rows that version 0.2 saved lack their constants' units, which the engine then adds."""

        def completed(front: Front, position: int) -> Any:
            row: Any = front.row(position)
            if front.units is not None and "units" not in row:
                row["units"] = Remote(self._fitted.description).units(row["tree"])
            return read(front, position)

        return completed

    def _plot(self, index: Index, ax: Any, draw: Callable[[Front, int, int, Any], Any]) -> Any:
        axes = iter(self._per_output(None if ax is None else np.ravel(ax), "ax"))
        return self._each(
            index, lambda f, i: draw(f, i, max(PLOT_DIGITS, row_digits(f, i)), next(axes))
        )

    def _repr_html_(self) -> str | None:
        if not hasattr(self, "fronts_"):
            return None
        return "\n".join(front_html(front, self._marked(front)) for front in self.fronts_)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        html = self._repr_html_()
        return {"text/plain": repr(self)} | ({"text/html": html} if html else {})


class _Figures(pd.DataFrame):
    """A table that shows significant digits, where pandas would show 2.4e-06 as 0.000002."""

    def __repr__(self) -> str:
        return self.to_string(float_format="{:.8g}".format)

    def _repr_html_(self) -> str:
        return self.to_html(float_format="{:.8g}".format)


def _constants(front: Front, position: int) -> pd.DataFrame:
    equation = front.equation(position)
    errors = front.row(position).get("standard_errors")
    is_numeric = front.vocabulary.is_numeric
    if errors is None and is_numeric and equation.constants:
        warnings.warn(
            "Standard errors are NaN: they are known only after a fit under the squared error.",
            stacklevel=5,
        )
    # A custom value's node ends with its text.
    shown = [node[-1] for node in equation.tree if is_constant(node)]
    values = pd.Series(np.array(shown, front.vocabulary.dtype) if is_numeric else shown)
    best_fits = front.row(position).get("best_fits", np.nan)
    return _Figures(
        {
            "value": values,
            "standard_error": pd.Series(errors, values.index, dtype=float),
            "unit": pd.Series(constant_units(front, position).texts, dtype=object),
            "best_fit": pd.Series(best_fits, values.index),
        }
    )
