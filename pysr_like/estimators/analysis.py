"""The estimator's methods for judging and picturing its equations."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..data.blanks import complete_rows, with_median
from ..data.categories import by_code
from ..equations import Front
from ..report import constant_tables, tables
from ..report.diagnosis import diagnose
from ..report.notebook import front_html
from .fitted import Fitted
from .new_tables import read_columns, read_filled, variables_of, with_rivals
from .predicting import predict_every_row
from .remote import Remote
from .results import Index, ResultsMixin
lazy from ..report import fit_plot, plots
lazy from ..report.calibration_plot import plot_calibration


class AnalysisMixin(ResultsMixin):
    """Plots draw on ``ax`` (a list, with several outputs) or a new figure, and return it."""

    _fitted: Fitted

    @property
    def noise_(self) -> Any:
        """How the targets scatter: "normal", "relative", "robust", both, "poisson" or "bernoulli".

        It is None under a loss of your own, and for values that are not real numbers.
        """
        return self._each_front(
            lambda front: front.conclusion.noise and front.conclusion.noise.name
        )

    @property
    def outliers_(self) -> Any:
        """Whether each row of the fit's table is an outlier. None where `noise_` is."""
        return self._each_front(lambda front: front.conclusion.is_outlier)

    @property
    def guesses_(self) -> Any:
        """A table of the `guesses`, each with its constants fitted, whether or not it is a row."""
        return self._each_front(tables.guesses)

    @property
    def categories_(self) -> dict[str, list[Any]]:
        """The labels of each categorical column, by its name."""
        words = self._fronts()[0].vocabulary
        return {words.variable_names[i]: list(c.labels) for i, c in words.categories.items()}

    def alternatives(self) -> Any:
        """The most probable equation, and the forms that the data can hardly tell from it.

        ``weight`` is the probability of each among those that the search has found.
        """
        return self._each_front(tables.alternatives)

    def constants(self, index: Index = None) -> Any:
        """The chosen equation's constants: ``name``, ``value``, ``standard_error``, ``unit``.

        The errors are those of least squares under the fit's noise, taking the equation's form as
        true. ``best_fit`` differs from ``value`` where the search has rounded that to a simple
        number. ``low_95`` and ``high_95`` bound its confidence interval, which with few rows is
        over two errors wide on each side. A constant that varies by level has a row for its pooled
        value, and then one for each ``level``.
        """
        return self._each(index, self._with_units(constant_tables.constants))

    def covariance(self, index: Index = None) -> Any:
        """The covariance of the chosen equation's constants, labelled by their names."""
        return self._each(index, constant_tables.covariance)

    def diagnose(self, index: Index = None) -> Any:
        """Reasons to doubt the chosen equation, in plain words."""
        return self._each(index, self._with_units(diagnose))

    def to_numbers(self, X: Any) -> NDArray[Any]:
        """A table as the exports take it: times and labels as numbers, blanks as in `predict`."""
        vocabulary = self._fronts()[0].vocabulary
        variables = range(len(vocabulary.variable_names))
        columns, rows = read_filled(self._fitted, X, variables)
        for variable, categories in vocabulary.categories.items():
            columns[variable] = by_code(categories.numbers, columns[variable])
        return vocabulary.table_of(columns, rows)

    def plot_front(self, index: Index = None, *, ax: Any = None) -> Any:
        """Plot loss against complexity, marking the chosen equation."""
        return self._plot(index, ax, plots.plot_front)

    def plot_fit(self, X: Any, y: Any, index: Index = None, *, ax: Any = None) -> Any:
        """Plot the points, the chosen equation and its 95% band against each column in it.

        For classes, plot how often each was seen against its predicted log-odds.
        """
        if classes := self._fronts() and self._fitted.classes:
            return self._plot_calibration(X, classes.indicators(y, "y"), index, ax)
        if not self._fronts()[0].vocabulary.is_numeric:
            raise ValueError("plot_fit needs numbers, and this model has a type_spec.")
        picks = self._picks(index)
        vocabulary, read = picks[0][0].vocabulary, variables_of(with_rivals(picks))
        # A template is drawn against every column, and a constant against the first.
        if vocabulary.template or not all(front.equation(i).variables for front, i in picks):
            read = list(range(len(vocabulary.variable_names)))
        columns, rows = read_columns(self._fitted, X, read)
        if np.size(y) != rows * len(picks):
            raise ValueError(f"y has shape {np.shape(y)}, which does not match {rows} rows of X.")
        targets = iter(self._fitted.reader.targets(self._fitted.by_output(y), "y", rows).T)

        def draw(front: Front, position: int, ax: Any) -> Any:
            target, shown = next(targets), front.equation(position).variables or [0]
            kept = complete_rows([target, *(columns[i] for i in shown)], rows)
            if not kept.any():
                raise ValueError("plot_fit has no point to draw: every row has a blank.")
            # The columns that only rivals read are held at their medians in any case.
            known = {i: with_median(column[kept]) for i, column in columns.items()}
            table = vocabulary.table_of(known, int(kept.sum()))
            return fit_plot.plot_fit(front, position, table, target[kept], ax)

        return self._plot(index, ax, draw)

    def _plot_calibration(self, X: Any, indicators: Any, index: Index, ax: Any) -> Any:
        odds = predict_every_row(self._picks(index), self._fitted, X)
        targets = self._fitted.reader.targets(indicators, "y", len(odds))
        pairs = zip(odds.reshape(targets.shape).T, targets.T, strict=True)
        return self._plot(index, ax, lambda f, i, ax: plot_calibration(f, i, *next(pairs), ax))

    def plot_tree(self, index: Index = None, *, ax: Any = None) -> Any:
        """Draw the chosen equation as a tree."""
        return self._plot(index, ax, plots.plot_tree)

    def _with_units(self, read: Callable[[Front, int], Any]) -> Callable[[Front, int], Any]:
        """Rows that version 0.2 saved lack their constants' units, which the engine then adds."""

        def completed(front: Front, position: int) -> Any:
            row: Any = front.row(position)
            if front.units is not None and "units" not in row:
                row["units"] = Remote(self._fitted.description).units(row["tree"])
            return read(front, position)

        return completed

    def _plot(self, index: Index, ax: Any, draw: Callable[[Front, int, Any], Any]) -> Any:
        axes = iter(self._per_output(None if ax is None else np.ravel(ax), "ax"))
        return self._each(index, lambda front, position: draw(front, position, next(axes)))

    def _repr_html_(self) -> str | None:
        if not hasattr(self, "fronts_"):
            return None
        return "\n".join(
            front_html(front, self._marked(front), self._pick_if_any(front))
            for front in self.fronts_
        )

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        html = self._repr_html_()
        return {"text/plain": repr(self)} | ({"text/html": html} if html else {})
