"""A column of class labels, and the targets of 0 and 1 that stand for it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import column_or_1d

from .categories import UNSEEN, Categories, Label, by_code
from .frames import place

MOST_CLASSES = 100


@dataclass(frozen=True)
class Classes:
    """Two classes have one output, for the second. More have one each, against all the rest."""

    labels: list[Label]

    @classmethod
    def of(cls, y: Any) -> Classes:
        labels = Categories([]).with_levels_in(label_column(y, "y")).labels
        if len({isinstance(label, str) for label in labels}) > 1:
            raise ValueError(
                f"`y` mixes text and numbers, as in {labels[0]!r:.60} and {labels[-1]!r:.60}. "
                "Write all its labels one way."
            )
        if any(isinstance(label, float) and not np.isfinite(label) for label in labels):
            raise ValueError("`y` contains infinity, which is no class. Drop those rows.")
        if len(labels) < 2:
            raise ValueError(
                f"`y` must have at least two classes, and it has {len(labels)} class: {labels!r}."
            )
        if type_of_target(labels) == "continuous":
            raise ValueError(
                "Unknown label type: `y` is continuous. Use PySRRegressor for amounts, or write "
                "the classes as whole numbers or text."
            )
        if len(labels) > MOST_CLASSES:
            raise ValueError(
                f"`y` has {len(labels):,} classes, and at most {MOST_CLASSES} can each have a "
                "formula. Merge the rare ones, or use PySRRegressor for amounts."
            )
        return cls(labels)

    @property
    def of_outputs(self) -> list[Label]:
        return self.labels[1:] if len(self.labels) == 2 else self.labels

    def indicators(self, y: Any, argument: str) -> pd.DataFrame:
        """A column for each output, with NaN for a blank label."""
        column = label_column(y, argument)
        codes = Categories(self.labels).codes(column)
        if len(unseen := np.flatnonzero(codes == UNSEEN)):
            raise ValueError(
                f"{place(y, argument, (unseen[0],))} is {column.iloc[unseen[0]]!r:.60}, which is "
                f"not among the classes {self.labels!r:.200}."
            )
        table = np.eye(len(self.labels) + 1)[:, -len(self.of_outputs) :]
        return pd.DataFrame(np.column_stack([by_code(c, codes) for c in table.T]), column.index)

    def shares(self, indicators: NDArray[Any]) -> NDArray[Any]:
        """A column for each class, from one for each output."""
        return np.hstack([1 - indicators, indicators]) if len(self.labels) == 2 else indicators


def label_column(y: Any, argument: str) -> pd.Series[Any]:
    if y is None:
        raise ValueError(
            f"The model requires {argument} to be passed, but the target {argument} is None."
        )
    # As objects, so that a list of text and NaN keeps its blanks, and categories sort by label.
    cells = np.asarray(y, dtype=None if isinstance(y, np.ndarray) else object)
    index = y.index if isinstance(y, pd.Series | pd.DataFrame) else None
    return pd.Series(column_or_1d(cells, warn=True), index, name=argument).infer_objects()


def holds_classes(y: Any) -> bool:
    """Whether `y` is one column of text, of pandas' categories or of two values."""
    cells = np.asarray(y)
    if cells.ndim == 0 or cells.size != len(cells) or cells.dtype.kind == "c":
        return False
    known = pd.Series(cells.ravel()).dropna()
    if isinstance(getattr(y, "dtype", None), pd.CategoricalDtype):
        return True
    numbers = pd.to_numeric(known, errors="coerce")
    return bool(numbers.isna().mean() > 0.5 or (numbers.nunique() == 2 and not (numbers % 1).any()))
