"""A loss written in Python, as the engine calls it. This runs in the engine's process."""

import inspect
import io
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..data.cells import as_objects, cell_table, plain_table
from . import wire


@dataclass(frozen=True)
class PythonLoss:
    function: Callable[..., Any]

    def __call__(self, message: bytes) -> Callable[[Any], float | str]:
        """Take a dataset, and give a function from a candidate to its loss or to an error's text.

        An elementwise loss is sent no columns, and its candidates are their predictions.
        """
        columns, y, weights = _read(message)
        if columns is None:
            score = self._elementwise(_values(y), weights)
        else:
            score = self._objective(np.stack(list(map(_values, columns)), 1), _values(y), weights)

        def guarded(candidate: Any) -> float | str:
            try:
                with np.errstate(all="ignore"):
                    return float(score(candidate))
            except Exception as error:
                return f"{type(error).__name__}: {error}"

        return guarded

    def _elementwise(self, y: NDArray[Any], weights: Any) -> Callable[[bytes], Any]:
        weighs_itself = weights is not None and accepts(self.function, 3)
        extra = (weights,) if weighs_itself else ()

        def score(message: bytes) -> Any:
            losses = np.asarray(
                self.function(_values(_read(message), True), y, *extra), dtype=float
            )
            if losses.shape != y.shape:
                raise ValueError(f"it must return one loss for each of the {len(y)} rows")
            if weights is None:
                return losses.mean()
            return (losses.sum() if weighs_itself else losses @ weights) / weights.sum()

        return score

    def _objective(self, X: NDArray[Any], y: NDArray[Any], weights: Any) -> Callable[[Any], Any]:
        X.flags.writeable = False
        extra = () if weights is None else (weights,)

        def score(evaluate: Callable[[bytes], bytes]) -> Any:
            def candidate(rows: Any) -> NDArray[Any]:
                # Julia has its own copy of X, which cannot have changed.
                table = None if rows is X else _like(X, rows)
                return _values(_read(evaluate(b"".join(wire.pack(table)))), writeable=True)

            return self.function(candidate, X, y, *extra)

        return score


def accepts(function: Callable[..., Any], count: int) -> bool:
    try:
        inspect.signature(function).bind(*range(count))
    except TypeError, ValueError:
        return False
    return True


def _like(X: NDArray[Any], rows: Any) -> NDArray[Any]:
    is_cells = X.dtype == object
    table = plain_table(cell_table(rows, "X"), "X") if is_cells else np.asarray(rows, X.dtype)
    if table.ndim != 2 or table.shape[1] != X.shape[1] or not len(table):
        raise ValueError(f"a candidate takes rows of {X.shape[1]} columns")
    return table


def _read(message: bytes) -> Any:
    return wire.unpack(io.BytesIO(message))


def _values(column: Any, writeable: bool = False) -> NDArray[Any]:
    """Read-only by default, so that a loss cannot change the data for later candidates."""
    values = column if isinstance(column, np.ndarray) else as_objects(column)
    values.flags.writeable = writeable
    return values
