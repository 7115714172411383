"""The estimator that makes new columns: the terms of a formula for the target."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import TransformerMixin

from .. import checks
from ..data.classes import Classes, holds_classes
from ..equations import Equation
from ..equations.components import components
from ..equations.digits import rounded
from ..options import Options
from ..options.combinations import WITH_COMPONENTS, refuse
from .base import SymbolicEstimator, constructor
from .inputs import Inputs
from .outcomes import Labels, amounts_or_counts
from .predicting import predict

NAME_DIGITS = 4


@dataclass(kw_only=True, eq=False, repr=False)
class TransformerOptions(Options):
    maxsize: int = 80
    niterations: int = 6
    n_components: int = 10


class PySRTransformer(TransformerMixin, SymbolicEstimator, TransformerOptions):
    """Makes a few formulas into new columns, for a linear model to weigh.

    It searches for one long formula for `y`, as `PySRRegressor` does or, if `y` holds classes, as
    `PySRClassifier` does, and takes their parameters. Each term becomes a column.

    Parameters
    ----------
    n_components : int, default=10
        The most columns. If the formula has more terms, the least of them share one.
    maxsize : int, default=80
        The greatest complexity of the whole formula.

    Attributes
    ----------
    formulas_ : list of Equation
        One for each column. Each can be called on a table, and has `sympy()`.
    """

    __init__ = constructor(TransformerOptions)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.target_tags.required = True
        return tags

    def fit(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        *,
        variable_names: Any = None,
        X_units: Any = None,
    ) -> PySRTransformer:
        """`y` holds classes if it is text, pandas' categories, or two whole numbers."""
        checks.integer("n_components", self.n_components, 1)
        refuse("PySRTransformer", self, WITH_COMPONENTS, float, "Leave that out.")
        if np.asarray(y).dtype.kind == "c" or getattr(getattr(X, "dtype", None), "kind", "") == "c":
            raise ValueError(
                "Complex data not supported. Give real and imaginary parts as columns."
            )
        inputs = Inputs(
            X, y, sample_weight=sample_weight, variable_names=variable_names, X_units=X_units
        )
        if self.noise == "auto" and self.elementwise_loss is None and holds_classes(y):
            return self._fit(inputs, Labels(classes=Classes.of(y)))
        return self._fit(inputs, amounts_or_counts(self.noise, fills_blanks=True))

    @property
    def formulas_(self) -> list[Equation]:
        return components(self._picks(None), checks.integer("n_components", self.n_components, 1))

    def transform(self, X: Any) -> NDArray[Any]:
        """A column for each of `formulas_`, with NaN where one has no value."""
        formulas = self.formulas_
        return predict(self._fitted, formulas, X).reshape(-1, len(formulas))

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[Any]:
        """The formulas as text. `input_features` names the columns of a table that had no names."""
        formulas, columns = self.formulas_, self._fitted.columns
        names = columns.names if input_features is None else list(map(str, input_features))
        if len(names) != len(columns.names):
            raise ValueError(
                "input_features should have length equal to number of features "
                f"({len(columns.names)}), got {len(names)}."
            )
        if columns.named and names != columns.names:
            raise ValueError("input_features is not equal to feature_names_in_.")
        words = replace(formulas[0].vocabulary, variable_names=[names[i] for i in columns.used])
        texts = [rounded(Equation(formula.tree, words), NAME_DIGITS) for formula in formulas]
        # Two classes' constants for one column have one name.
        counts = [texts[:place].count(text) for place, text in enumerate(texts)]
        return np.array(
            [t + f" ({n + 1})" * (n > 0) for t, n in zip(texts, counts, strict=True)], object
        )
