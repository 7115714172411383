"""The training data, and what is done to it before the search."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import checks
from ..data import preprocessing
from ..data.blank_rows import without_blanks
from ..data.blanks import has_blanks
from ..data.columns import Columns
from ..data.dataset import Data
from ..data.features import read_features
from ..data.frames import place
from ..data.label_columns import FROM_DTYPE, LabelColumns
from ..data.reader import Reader, notice_other_order, read_sigma, read_weights


@dataclass(kw_only=True, eq=False, repr=False)
class DataOptions:
    categorical_features: Any = FROM_DTYPE
    denoise: bool = False
    select_k_features: int | None = None


def read_data(
    reader: Reader,
    X: Any,
    y: Any,
    weights: Any,
    sigma: Any,
    variable_names: Any,
    X_units: Any = None,
    earlier: Columns | None = None,
    labelled: LabelColumns | None = None,
) -> Data:
    """Blanks are still in it. Times are counted in `X_units`, and as an `earlier` fit did."""
    columns, features = read_features(
        reader, X, variable_names, X_units, earlier, labelled or LabelColumns()
    )
    return with_targets(reader, columns, features, X, y, weights, sigma)


def with_targets(
    reader: Reader,
    columns: Columns,
    features: NDArray[Any],
    X: Any,
    y: Any,
    weights: Any,
    sigma: Any,
) -> Data:
    """`features` have been read from `X`."""
    targets = reader.targets(y, "y", len(features))
    if reader.fields is None and reader.precision == 32:
        _check_single_precision(targets, y)
    notice_other_order(X, y=y, weights=weights, sigma=sigma)
    # If either is complex, both are.
    dtype = np.result_type(features, targets)
    return Data(
        columns,
        features.astype(dtype, copy=False),
        targets.astype(dtype, copy=False),
        read_weights(weights, "weights", targets.shape)
        if sigma is None
        else read_sigma(sigma, targets.shape),
    )


def _check_single_precision(targets: NDArray[Any], y: Any) -> None:
    vanishes = np.fmax.reduce(np.abs(targets)) < np.finfo(np.float32).tiny
    if vanishes.any() and (abs(Reader(None).targets(y, "y", len(targets))[:, vanishes]) > 0).any():
        raise ValueError("`y` is too small for precision=32. Change its unit, or set precision=64.")


def check_squares(data: Data) -> None:
    """Refuse targets whose squared errors overflow, or round to 0 for any equation."""
    floats = np.finfo(np.float64)
    weights = np.ones(data.y.shape) if data.weights is None else data.weights
    for y, weight in zip(data.y.T, weights.T, strict=True):
        size = float(np.abs(y).max(where=weight > 0, initial=0))
        if size == 0:
            continue
        square, heaviest = 2 * math.log10(size), math.log10(weight.max())
        # Errors a millionth of the target must still be told apart, and many must add up.
        low, high = math.log10(floats.tiny) + 12, math.log10(floats.max / 4 / len(y))
        if not low < square < high:
            raise ValueError(
                f"`y` reaches {size:.3g}, so its squared errors "
                f"{'overflow' if square > 0 else 'underflow'}. Change its unit, as in "
                f"`y / {size:.0e}`, or give an `elementwise_loss` that does not square it."
            )
        if not low < square + heaviest < high:
            raise ValueError(
                "`weights` times the squared errors of `y` leave the range of floats. Divide "
                "`weights` by their largest, which changes no result."
            )


def select_columns(options: DataOptions, data: Data, seed: int, used: list[int] | None) -> Data:
    """Keep the columns that an earlier fit `used`, or else the `select_k_features` best."""
    if used is None and options.select_k_features is not None:
        k = checks.integer("select_k_features", options.select_k_features, 1)
        _require_reals("select_k_features", data)
        known = without_blanks(data)
        mask = preprocessing.select_features(known.X, known.y, known.weights, k, seed)
        used = np.flatnonzero(mask).tolist()
    if used is None or used == data.columns.used:
        return data
    return replace(data, columns=replace(data.columns, used=used), X=data.X[:, used])


def smooth(options: DataOptions, data: Data, reader: Reader, Xresampled: Any, seed: int) -> Data:
    if not checks.flag("denoise", options.denoise):
        return data
    _require_reals("denoise", data)
    if data.weights is not None:
        raise ValueError("`denoise` treats all rows alike, so it cannot take `weights` or `sigma`.")
    X = (
        data.X
        if Xresampled is None
        else data.columns.read(Xresampled, "Xresampled", reader.features)
    )
    if has_blanks(X):
        row, variable = np.argwhere(np.isnan(X))[0]
        raise ValueError(
            f"{place(Xresampled, 'Xresampled', (row,))} is blank in the column "
            f"{data.columns.used_names[variable]!r}. Drop or fill such rows."
        )
    y = np.column_stack([preprocessing.denoise(data.X, target, X, seed) for target in data.y.T])
    return replace(data, X=X, y=y, measured=data)


def _require_reals(argument: str, data: Data) -> None:
    if data.X.dtype.kind != "f":
        raise ValueError(f"`{argument}` needs real numbers, not complex ones or a `type_spec`.")
