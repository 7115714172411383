"""Which columns of a fit's `X` hold labels, and not quantities."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .. import checks
from . import text_cells
from .columns import Columns
from .times import kind_of

ARGUMENT = "categorical_features"
FROM_DTYPE = "from_dtype"


@dataclass(frozen=True)
class LabelColumns:
    """`given` is `categorical_features`. A formula's names are `indices` or `quantities`.

    Pandas' categories of numbers can be read either way. With `prefers_numbers`, they are labels
    only if they are named.
    """

    given: Any = None
    indices: Collection[str] = ()
    quantities: Collection[str] = ()
    prefers_numbers: bool = False

    @property
    def names_any(self) -> bool:
        """Whether even a table of plain numbers may have labels."""
        return bool(self.indices) or self._is_list

    @property
    def _is_list(self) -> bool:
        is_default = isinstance(self.given, str) and self.given == FROM_DTYPE
        return self.given is not None and not is_default

    def positions(self, table: pd.DataFrame, columns: Columns) -> list[int]:
        said = self._said(columns)

        def holds_labels(position: int, name: str) -> bool:
            if name in self.indices or position in said:
                return name in self.indices or said[position]
            if self.given is None:
                return False
            wants_numbers = self.prefers_numbers or name in self.quantities
            return _looks_like_labels(table.iloc[:, position], wants_numbers)

        return [i for i, name in enumerate(columns.names) if holds_labels(i, name)]

    def _said(self, columns: Columns) -> dict[int, bool]:
        if not self._is_list:
            return {}
        entries = checks.sequence(ARGUMENT, self.given)
        if not entries or not all(isinstance(entry, bool | np.bool_) for entry in entries):
            return {columns.position_of(entry, ARGUMENT): True for entry in entries}
        if len(entries) != len(columns.names):
            raise ValueError(
                f"As a mask, `{ARGUMENT}` needs an entry for each of the {len(columns.names)} "
                f"columns of `X`, and it has {len(entries)}."
            )
        return dict(enumerate(map(bool, entries)))


def _looks_like_labels(column: pd.Series[Any], wants_numbers: bool) -> bool:
    """Text that is refused here is read as numbers, whose error names the cell and the fix."""
    if column.dtype.kind in "biufcmM":
        return False
    try:
        counts = Counter(column.dropna().tolist())
    except TypeError:
        return False
    # A few marks in a column of blanks identify nothing.
    rows = max(counts.total(), len(column) // 10)
    if not counts or text_cells.identifies(len(counts), rows) or any(map(kind_of, counts)):
        return False
    if isinstance(column.dtype, pd.CategoricalDtype):
        return not wants_numbers or any(text_cells.number_in(str(cell)) is None for cell in counts)
    return any(isinstance(cell, str) for cell in counts) and text_cells.are_words(counts)
