"""The estimator for targets that equations give directly."""

from typing import Any

from numpy.typing import NDArray
from sklearn.base import MultiOutputMixin, RegressorMixin

from .base import SymbolicEstimator
from .predicting import predict
from .results import Index
from .scoring import score


class PySRRegressor(MultiOutputMixin, RegressorMixin, SymbolicEstimator):
    """Symbolic regression: finds the equations behind a table.

    Every parameter has the name that it has in PySR. docs/api.md lists them all.

    Parameters
    ----------
    model_selection : str, default="best"
        Which row of `equations_` predicts and exports: "best", "accuracy", "score", "mdl",
        "knee", "validation" or "parsimony".
    binary_operators, unary_operators : list of str
        Names, such as "cos", or Julia definitions, such as "sq(x) = x^2". The default is
        `+ - * /`. `operators={arity: [...]}` takes any arity.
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
    interrupted_ : bool
        Whether Ctrl-C ended the search.
    """

    def predict(self, X: Any, index: Index = None) -> NDArray[Any]:
        """The chosen equation's value on each row. A DataFrame's columns are matched by name."""
        equations = self._chosen(index)
        return predict(self._fitted, equations, X)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R², averaged over outputs. With a `type_spec`, the share of the loss explained."""
        equations = self._chosen()
        return score(self, self._fitted, equations, X, y, sample_weight)
