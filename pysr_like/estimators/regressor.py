"""The estimator for targets that equations give directly."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import MultiOutputMixin, RegressorMixin

from .. import checks
from ..data.blanks import complete_rows
from ..data.categories import by_code
from ..data.reader import read_errors
from ..report.constant_tables import required_root
from .base import SymbolicEstimator
from .comparing import compare
from .new_tables import read_columns, read_filled, variables_of, with_rivals
from .predicting import predict
from .results import Index, unwrap
from .scoring import score


class PySRRegressor(MultiOutputMixin, RegressorMixin, SymbolicEstimator):
    """Symbolic regression: finds the equations behind a table.

    A parameter that PySR has keeps its name. docs/api.md lists them all.

    Parameters
    ----------
    model_selection : str, default="auto"
        Which row of `equations_` predicts and exports: the most probable, or by the rule "best",
        "accuracy", "score", "mdl", "knee", "validation" or "parsimony".
    noise : str, default="auto"
        How the targets scatter: "normal", "relative", "robust" (with outliers) or
        "relative+robust". By default the data decide, unless a loss is given.
    binary_operators, unary_operators : list of str
        Names, such as "cos", or Julia definitions, such as "sq(x) = x^2". The default is
        `+ - * /`. `operators={arity: [...]}` takes any arity.
    categorical_features : list, default="from_dtype"
        Columns of labels, by whose levels any constant may vary: names, positions or a mask.
        Columns of text, truth values and pandas' categories need no naming.
    formula : str
        Fit the named constants of this formula, such as "Vm * conc / (K[group] + conc)", in place
        of a search.
    monotonic_cst, bounds, passes_through, domain
        A shape that every equation keeps: {"dose": -1}, (0, 1), [({"dose": 0}, 1)], and
        {"dose": (0, 100)} for a wider range than the data's.
    elementwise_loss, loss_function : str or callable
        The loss of one row, or of a whole equation. The default is the squared error.
    maxsize : int, default=30
        The greatest complexity of an equation. See also `constraints`, `nested_constraints`.
    niterations, timeout_in_seconds, max_evals, early_stop_condition
        The search ends at the first of these, or when an exact fit stops getting shorter.
    type_spec : TypeSpec
        Search over values that are not numbers.
    expression_spec : TemplateExpressionSpec
        Fix the outer form of the equation.
    guesses : list of str
        Equations to start from.
    warm_start : bool, default=False
        Go on from the last fit, or from the checkpoint of `run_id`.
    random_state : int
        Gives one result on any number of threads, unless a clock stops the search.

    Attributes
    ----------
    equations_ : pandas.DataFrame
        The best equation of each complexity. With several outputs, a list of tables.
    noise_ : str
        The noise that the equations were fitted under.
    outliers_ : array of bool
        For each row of the table, whether it was left out as an outlier.
    categories_ : dict
        The labels of each categorical column.
    interrupted_ : bool
        Whether Ctrl-C ended the search.
    """

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self.type_spec is None
        return tags

    def predict(self, X: Any, index: Index = None) -> NDArray[Any]:
        """The chosen equation's value on each row.

        A DataFrame's columns are matched by name, and it needs only those that the equation reads.
        A blank in one gives NaN or, if the fit filled that column, is filled with a warning.
        """
        equations = self._chosen(index)
        return predict(self._fitted, equations, X)

    def to_numbers(self, X: Any) -> NDArray[Any]:
        """A table as the exports take it: times and labels as numbers, blanks as in `predict`."""
        vocabulary = self._fronts()[0].vocabulary
        variables = range(len(vocabulary.variable_names))
        columns, rows = read_filled(self._fitted, X, variables)
        for variable, categories in vocabulary.categories.items():
            columns[variable] = by_code(categories.numbers, columns[variable])
        return vocabulary.table_of(columns, rows)

    def compare(self, formulas: Any, X: Any, y: Any, weights: Any = None, sigma: Any = None) -> Any:
        """Rank `formulas`, a list or a dict by name, beside the chosen equation.

        All are fitted to this table under one model of noise. The table is sorted by `mdl`, and
        `weight` is the probability of each among them. The model stays as it is.
        """
        picks = self._chosen()
        return unwrap(compare(self, self._fitted, picks, formulas, X, y, weights, sigma))

    def predict_interval(
        self, X: Any, level: float = 0.95, index: Index = None, *, sigma: Any = None
    ) -> NDArray[Any]:
        """A low and a high for each row, between which a new measurement falls with chance `level`.

        They allow for the noise, the errors of the constants and the rival forms. `sigma` gives
        the new rows' own errors in place of the noise; with 0, the bounds are those of the law.
        The shape is `(rows, 2)`, or with several outputs `(rows, outputs, 2)`. A row that is
        blank where the equation reads it has NaN, since no interval holds for a filled cell.
        """
        from ..equations.intervals import prediction_interval

        if not 0 < checks.number("level", level) < 1:
            raise ValueError(f"`level` must be between 0 and 1, such as 0.95, not {level!r}.")
        picks = self._picks(index)
        columns = read_columns(self._fitted, X, variables_of(with_rivals(picks)))
        table = picks[0][0].vocabulary.table_of(*columns)
        sigma = self._fitted.by_output(sigma)
        errors = None if sigma is None else read_errors(sigma, (len(table), len(picks)))
        bounds = []
        for output, (front, position) in enumerate(picks):
            required_root(front.row(position), "A prediction interval")
            own = None if errors is None else errors[:, output]
            bounds.append(prediction_interval(front, position, table, level, own))
            _notice_unbounded(bounds[-1], front.equation(position).on_table(table), own)
        return bounds[0] if len(bounds) == 1 else np.stack(bounds, axis=1)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R², averaged over outputs. With a `type_spec`, the share of the loss explained."""
        equations = self._chosen()
        return score(self, self._fitted, equations, X, y, sample_weight)


def _notice_unbounded(bounds: NDArray[Any], values: NDArray[Any], sigma: Any) -> None:
    is_open = complete_rows([values, sigma], len(values)) & ~np.isfinite(bounds).all(axis=1)
    if is_open.any():
        warnings.warn(
            f"{is_open.sum()} of {len(values)} rows have no finite interval, since the data do not "
            "pin down the equation's constants there. Take a simpler equation, by `index` or "
            'model_selection="auto", or fit more rows.',
            stacklevel=3,
        )
