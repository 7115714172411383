"""The estimator for targets that equations give directly."""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import MultiOutputMixin, RegressorMixin

from .. import checks
from ..data.blanks import complete_rows
from ..data.reader import read_errors
from ..report.constant_tables import required_root
from .base import SymbolicEstimator
from .comparing import compare
from .inputs import Inputs
from .new_tables import read_columns, variables_of, with_rivals
from .outcomes import amounts_or_counts, read_exposure
from .predicting import predict
from .results import Index, unwrap
from .scoring import score
lazy from ..equations.intervals import count_interval, prediction_interval


class PySRRegressor(MultiOutputMixin, RegressorMixin, SymbolicEstimator):
    """Symbolic regression: finds the equations behind a table.

    A parameter that PySR has keeps its name. docs/api.md lists them all.

    Parameters
    ----------
    model_selection : str, default="auto"
        Which row of `equations_` predicts and exports: the most probable, or by the rule "best",
        "accuracy", "score", "mdl", "knee", "validation" or "parsimony".
    noise : str, default="auto"
        How the targets scatter: "normal", "relative", "robust" (with outliers),
        "relative+robust" or "poisson" (counts). By default the data decide among the first four,
        unless a loss is given.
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

    def fit(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        *,
        Xresampled: Any = None,
        weights: Any = None,
        sigma: Any = None,
        exposure: Any = None,
        variable_names: Any = None,
        complexity_of_variables: Any = None,
        X_units: Any = None,
        y_units: Any = None,
        X_val: Any = None,
        y_val: Any = None,
    ) -> Self:
        """Search for equations that give `y` from the columns of `X`.

        Parameters
        ----------
        X, y : array, list, Series or DataFrame
            A row for each sample. A 2D `y` gets one search for each column. `X` may hold labels,
            dates and durations, and both may have blanks: `print(model)` says how they were read.
        Xresampled : array, optional
            With `denoise`, the rows at which the smoothed target is searched.
        weights, sample_weight : array, optional
            How much each row's loss counts.
        sigma : number or array, optional
            In place of `weights`, the known standard error of each target, taken as absolute.
        exposure : number or array, optional
            With noise="poisson", the time or size over which each count was taken.
        variable_names : list of str, optional
            Any text. A DataFrame's own names win.
        complexity_of_variables : number or list, optional
        X_units, y_units : list of str, optional
            Units such as "kg * m / s^2", which every equation then keeps.
        X_val, y_val : optional
            Held-out data, which adds `validation_loss` to `equations_`.
        """
        inputs = Inputs(
            X,
            y,
            Xresampled=Xresampled,
            weights=weights,
            sample_weight=sample_weight,
            sigma=sigma,
            exposure=exposure,
            variable_names=variable_names,
            complexity_of_variables=complexity_of_variables,
            X_units=X_units,
            y_units=y_units,
            X_val=X_val,
            y_val=y_val,
        )
        return self._fit(inputs, amounts_or_counts(self.noise))

    def predict(self, X: Any, index: Index = None, *, exposure: Any = None) -> NDArray[Any]:
        """The chosen equation's value on each row.

        A DataFrame's columns are matched by name, and it needs only those that the equation reads.
        A blank in one gives NaN or, if the fit filled that column, is filled with a warning.
        For counts it is the rate or, given the `exposure`, the expected count.
        """
        equations = self._chosen(index)
        values = predict(self._fitted, equations, X)
        if exposure is None:
            return values
        return np.asarray(values * self._exposure(exposure, len(values)).reshape(values.shape))

    def _exposure(self, exposure: Any, rows: int) -> NDArray[Any]:
        noise = self._fronts()[0].conclusion.noise
        if noise is None or noise.name != "poisson":
            raise ValueError('`exposure` is for a model that was fitted with noise="poisson".')
        return read_exposure(self._fitted.by_output(exposure), (rows, self.nout_))

    def compare(
        self,
        formulas: Any,
        X: Any,
        y: Any,
        weights: Any = None,
        sigma: Any = None,
        *,
        exposure: Any = None,
    ) -> Any:
        """Rank `formulas`, a list or a dict by name, beside the chosen equation.

        All are fitted to this table under one model of noise. The table is sorted by `mdl`, and
        `weight` is the probability of each among them. The model stays as it is.
        """
        picks, inputs = (
            self._chosen(),
            Inputs(X, y, weights=weights, sigma=sigma, exposure=exposure),
        )
        outcome = amounts_or_counts(self.noise)
        return unwrap(compare(self, self._fitted, picks, formulas, inputs, outcome))

    def predict_interval(
        self,
        X: Any,
        level: float = 0.95,
        index: Index = None,
        *,
        sigma: Any = None,
        exposure: Any = None,
    ) -> NDArray[Any]:
        """A low and a high for each row, between which a new measurement falls with chance `level`.

        They allow for the noise, the errors of the constants and the rival forms. `sigma` gives
        the new rows' own errors in place of the noise; with 0, the bounds are those of the law.
        Counts are those over their `exposure`, by default 1.
        The shape is `(rows, 2)`, or with several outputs `(rows, outputs, 2)`. A row that is
        blank where the equation reads it has NaN, since no interval holds for a filled cell.
        """
        if not 0 < checks.number("level", level) < 1:
            raise ValueError(f"`level` must be between 0 and 1, such as 0.95, not {level!r}.")
        if sigma is not None and exposure is not None:
            raise ValueError("Give `sigma` for the bounds of a rate, or `exposure` for a count's.")
        picks = self._picks(index)
        columns = read_columns(self._fitted, X, variables_of(with_rivals(picks)))
        table = picks[0][0].vocabulary.table_of(*columns)
        sigma = self._fitted.by_output(sigma)
        errors = None if sigma is None else read_errors(sigma, (len(table), len(picks)))
        bounds = []
        for output, (front, position) in enumerate(picks):
            required_root(front.row(position), "A prediction interval")
            own = None if errors is None else errors[:, output]
            if exposure is None:
                bounds.append(prediction_interval(front, position, table, level, own))
            else:
                sizes = self._exposure(exposure, len(table))[:, output]
                bounds.append(count_interval(front, position, table, level, sizes))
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
