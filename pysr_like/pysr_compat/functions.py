"""The functions that PySR had before it had an estimator."""

import warnings
from collections.abc import Callable
from typing import Any, NoReturn

lazy from ..estimators.regressor import PySRRegressor


def pysr(X: Any, y: Any, weights: Any = None, **parameters: Any) -> Any:
    """Fit a `PySRRegressor`, and give its `equations_`."""
    warnings.warn("In place of `pysr`, fit a `PySRRegressor`.", FutureWarning, stacklevel=2)
    names = parameters.pop("variable_names", None)
    return PySRRegressor(**parameters).fit(X, y, weights=weights, variable_names=names).equations_


def install(*_: Any, **__: Any) -> None:
    warnings.warn(
        "`install` does nothing: the first fit sets Julia up, as does `python -m pysr_like setup`.",
        FutureWarning,
        stacklevel=2,
    )


def _replaced(name: str, method: str) -> Callable[..., NoReturn]:
    def refuse(*_: Any, **__: Any) -> NoReturn:
        raise NotImplementedError(f"In place of `{name}`, call `{method}` on a fitted model.")

    return refuse


best = _replaced("best", "sympy")
best_row = _replaced("best_row", "get_best")
best_tex = _replaced("best_tex", "latex")
best_callable = _replaced("best_callable", "predict")
