"""R², and its counterpart for values that cannot be subtracted or averaged."""

import warnings
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import UndefinedMetricWarning

from ..data.blanks import complete_rows
from ..data.reader import notice_other_order, read_weights
from ..engine.schema import Description, is_objective
from ..equations import Equation
from ..equations.tree import Tree
from ..options import Options
from .fitted import Fitted, remote
from .new_tables import read_filled, variables_of
from .remote import Remote

BASELINE_CANDIDATES = 64


def score(
    options: Options, fitted: Fitted, equations: list[Equation], X: Any, y: Any, sample_weight: Any
) -> float:
    columns, rows = read_filled(fitted, X, variables_of(equations))
    targets = fitted.reader.targets(fitted.by_output(y), "y", rows)
    if targets.shape[1] != len(equations):
        raise ValueError(f"`y` has {targets.shape[1]} outputs, and the model {len(equations)}.")
    weights = read_weights(fitted.by_output(sample_weight), "sample_weight", targets.shape)
    notice_other_order(X, y=y, sample_weight=sample_weight)
    scores = []
    for k, equation in enumerate(equations):
        target, weight = targets[:, k], None if weights is None else weights[:, k]
        kept = _scored_rows([target, weight, *(columns[i] for i in equation.variables)], rows)
        target, weight = target[kept], None if weight is None else weight[kept]
        if len(target) < 2 or (weight is not None and not weight.any()):
            warnings.warn(
                "A score compares with the best constant, so it needs at least two rows.",
                UndefinedMetricWarning,
                stacklevel=3,
            )
            return np.nan
        if equation.vocabulary.is_numeric:
            scores.append(_r_squared(equation.on_columns(columns, rows)[kept], target, weight))
        else:
            julia = remote(fitted.description, options)
            table = equation.vocabulary.table_of(columns, rows)
            scores.append(_loss_explained(julia, equation.tree, table[kept], target, weight))
    return float(np.mean(scores))


def _scored_rows(columns: list[Any], rows: int) -> NDArray[np.bool_] | slice:
    is_complete = complete_rows(columns, rows)
    if is_complete.all():
        return slice(None)
    warnings.warn(
        f"The score leaves out {np.sum(~is_complete)} of {rows} rows, which are blank in the "
        "target, its weight or a column that the equation reads.",
        stacklevel=4,
    )
    return is_complete


def _r_squared(prediction: NDArray[Any], y: NDArray[Any], weights: Any) -> float:
    """Unlike scikit-learn's, it takes complex numbers, and gives -inf if a row has no value."""
    loss = np.average(abs(prediction - y) ** 2, weights=weights)
    spread = np.average(abs(y - np.average(y, weights=weights)) ** 2, weights=weights)
    return _share(float(loss), float(spread))


def _loss_explained(
    julia: Remote, tree: Tree, X: NDArray[Any], y: NDArray[Any], weights: Any
) -> float:
    """One minus the tree's loss over that of the best constant among the targets.

    The loss is the model's elementwise one, or else 0 for a match and 1 for a miss.
    """
    description = cast(Description, julia.description).copy()
    if is_objective(description["loss"]):
        description["loss"] = description["python_loss"] = None
    lone_field = description["type"] is not None and len(description["type"]["fields"]) == 1
    rows = np.random.default_rng(0).permutation(len(y))[:BASELINE_CANDIDATES]
    constants = [[["c", [cell] if lone_field else cell]] for cell in y[rows]]
    [loss] = Remote(description, julia.threads).losses([tree], X, y, weights)
    plain: Description = {**description, "template": None}
    baseline = min(Remote(plain, julia.threads).losses(constants, X, y, weights))
    return _share(loss, baseline)


def _share(loss: float, baseline: float) -> float:
    if not np.isfinite(loss):
        return -np.inf
    return 1 - loss / baseline if baseline > 0 else float(loss <= baseline)
