"""A column of labels: its levels, and the numbers that stand for them."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .frames import place

Label = str | int | float | bool

# The code of a label that the fit has not met. Its constants have their pooled values.
UNSEEN = 0
# The label of the rows that had none, in a fit that fills its blanks.
BLANK_LEVEL = "(blank)"
# Float32 holds every integer below this.
EXACT_INTEGERS = 2**24


@dataclass(frozen=True)
class Categories:
    """The code of `labels[i]` is `i + 1`. Labels are plain data, so that checkpoints keep them."""

    labels: list[Label]

    def with_levels_in(self, column: Any) -> Categories:
        """New levels come last, so that earlier equations keep their meaning."""
        found = dict.fromkeys(map(_label, _factorized(column)[1]))
        new = [label for label in found if label is not None and label not in self._codes]
        return Categories(self.labels + new)

    def check_kind(self, table: pd.DataFrame, position: int, argument: str) -> None:
        """Refuse numbers for text and text for numbers, which would all pass as unseen levels."""
        rows, cells = _factorized(table.iloc[:, position])
        kinds = {isinstance(label, str) for label in self.labels}
        for index, label in enumerate(map(_label, cells)):
            if kinds and isinstance(label, str) not in kinds and label not in self._codes:
                where = place(table, argument, (int(np.argmax(rows == index)), position))
                raise ValueError(
                    f"{where} is {label!r:.60}, but the model's labels are such as "
                    f"{self.labels[0]!r:.60}. Give the column the type that it had in the fit."
                )

    def codes(self, column: Any) -> NDArray[np.float64]:
        """NaN for a blank."""
        rows, cells = _factorized(column)
        codes = [self._codes.get(_label(cell), UNSEEN) for cell in cells]
        return np.array([*codes, np.nan])[rows]

    @cached_property
    def are_numbers(self) -> bool:
        """Whether a tensor of either precision can hold the labels themselves."""
        if any(isinstance(label, str) or abs(label) >= EXACT_INTEGERS for label in self.labels):
            return False
        return len(set(np.array(self.labels, np.float32).tolist())) == len(self.labels)

    @cached_property
    def numbers(self) -> NDArray[np.float64]:
        """What stands for each code, from `UNSEEN` on, in the table that exports take.

        Labels that are numbers stand for themselves. The others get halves below zero, for which
        neither a raw label nor another library's code is mistaken.
        """
        if self.are_numbers:
            return np.array([-float(EXACT_INTEGERS), *self.labels])
        return -0.5 - np.arange(len(self.labels) + 1.0)

    @cached_property
    def _codes(self) -> dict[Label | None, float]:
        """By label, and by its number at either precision."""
        codes: dict[Label | None, float] = {None: np.nan}
        for numbers in (self.numbers, self.numbers.astype(np.float32)):
            codes |= {number: code for code, number in enumerate(numbers.tolist())}
        return codes | {label: code for code, label in enumerate(self.labels, start=1)}


def coded(table: Any, categories: Sequence[Categories | None], argument: str) -> Any:
    """The table with codes in each column that has categories."""
    if not any(categories):
        return table
    given = pd.DataFrame(table)
    result = given.copy(deep=False)
    for position, levels in enumerate(categories):
        if levels is not None:
            levels.check_kind(given, position, argument)
            result.isetitem(position, levels.codes(given.iloc[:, position]))
    return result


def by_code(values: NDArray[Any], codes: NDArray[Any]) -> NDArray[Any]:
    """The entry of `values` for each code, and NaN for a blank."""
    return np.append(values, np.nan)[np.nan_to_num(codes, nan=-1).astype(int)]


def _factorized(column: Any) -> tuple[NDArray[np.intp], list[Any]]:
    """Each row's place among the distinct cells, or -1 for a blank, and those cells in order."""
    try:
        rows, cells = pd.factorize(column, sort=True)
    except TypeError:
        raise ValueError(
            f"The categorical column {column.name!r} must hold labels of one kind, such as text or "
            "numbers. Convert it, as with `.astype(str)`."
        ) from None
    return rows, list(cells)


def _label(cell: Any) -> Label | None:
    """None for empty text. What is no number, such as a date or an interval, is kept as text."""
    if isinstance(cell, bool | np.bool_):
        return bool(cell)
    if isinstance(cell, Real) and not isinstance(cell, np.timedelta64):
        return int(cell) if isinstance(cell, Integral) else float(cell)
    if isinstance(cell, datetime.date | np.datetime64):
        return str(pd.Timestamp(cell)).removesuffix(" 00:00:00")
    text = cell.decode(errors="replace") if isinstance(cell, bytes) else str(cell)
    return text if text.strip() else None
