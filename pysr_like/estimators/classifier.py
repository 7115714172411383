"""The estimator for classes, whose equations give log-odds."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
lazy from scipy.special import log_expit, log_softmax

from ..data.classes import Classes
from ..options import Options
from .base import SymbolicEstimator, constructor
from .comparing import compare
from .inputs import Inputs
from .outcomes import Labels
from .predicting import predict_every_row
from .results import Index, unwrap


@dataclass(kw_only=True, eq=False, repr=False)
class ClassifierOptions(Options):
    maxsize: int = 100
    class_weight: Mapping[Any, float] | str | None = None


class PySRClassifier(ClassifierMixin, SymbolicEstimator, ClassifierOptions):
    """Symbolic classification: finds a formula for the log-odds of a class.

    Two classes get one formula, for the second of `classes_`. More get one each, against the rest.
    It takes the parameters of `PySRRegressor`, but for those of the loss and the noise.

    Parameters
    ----------
    class_weight : dict or "balanced"
        How much the rows of each class count. It tilts the probabilities by as much.
    maxsize : int, default=100
        The greatest complexity of a formula. The evidence mostly picks a far smaller one.

    Attributes
    ----------
    classes_ : array
        The labels, sorted.
    equations_ : pandas.DataFrame
        The best formula of each complexity, with its log loss. With many classes, a list of tables.
    """

    __init__ = constructor(ClassifierOptions)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def fit(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        *,
        weights: Any = None,
        variable_names: Any = None,
        complexity_of_variables: Any = None,
        X_units: Any = None,
        X_val: Any = None,
        y_val: Any = None,
    ) -> PySRClassifier:
        """Search for the log-odds of the labels `y`, which may be text, numbers or truth values.

        A `sample_weight` counts as so many rows, while `weights` are only relative. The other
        arguments are those of `PySRRegressor.fit`.
        """
        inputs = Inputs(
            X,
            y,
            sample_weight=sample_weight,
            weights=weights,
            variable_names=variable_names,
            complexity_of_variables=complexity_of_variables,
            X_units=X_units,
            X_val=X_val,
            y_val=y_val,
        )
        return self._fit(inputs, Labels(classes=Classes.of(y), class_weight=self.class_weight))

    @property
    def classes_(self) -> NDArray[Any]:
        self._fronts()
        return np.array(self._fitted.run.model["classes"])

    def decision_function(self, X: Any, index: Index = None) -> NDArray[Any]:
        """The chosen formula's log-odds on each row; with many classes, a column for each.

        Where it has no value, as after a division by zero, the next simpler one that has answers.
        """
        return predict_every_row(self._picks(index), self._fitted, X)

    def predict_log_proba(self, X: Any, index: Index = None) -> NDArray[Any]:
        """The logarithms of `predict_proba`."""
        odds = self.decision_function(X, index).astype(float)
        each = np.column_stack([-odds, odds]) if odds.ndim == 1 else odds
        return np.asarray(log_softmax(log_expit(each), axis=1))

    def predict_proba(self, X: Any, index: Index = None) -> NDArray[Any]:
        """A column for each of `classes_`. The chances of many are scaled to add up to 1."""
        return np.exp(self.predict_log_proba(X, index))

    def predict(self, X: Any, index: Index = None) -> NDArray[Any]:
        """The likeliest class of each row."""
        odds = self.decision_function(X, index)
        return np.asarray(
            self.classes_[(odds > 0).astype(int) if odds.ndim == 1 else odds.argmax(1)]
        )

    def compare(self, formulas: Any, X: Any, y: Any, sample_weight: Any = None) -> Any:
        """Rank `formulas` for the log-odds beside the chosen one, as the regressor does."""
        picks, inputs = self._chosen(), Inputs(X, y, sample_weight=sample_weight)
        classes = Classes(self._fitted.run.model["classes"])
        outcome = Labels(classes=classes, class_weight=self.class_weight)
        return unwrap(compare(self, self._fitted, picks, formulas, inputs, outcome))
