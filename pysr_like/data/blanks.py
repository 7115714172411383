"""Blank cells, which are NaN once read: finding and filling them, and what a fit did about them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .categories import BLANK_LEVEL, UNSEEN


@dataclass(frozen=True)
class Blanks:
    """What a fit did about the blanks in a table of so many `rows`."""

    rows: int
    # One bit for each row: whether the search was given it.
    kept: NDArray[np.uint8]
    # For each variable, its blanks in the rows that have a target, and what fills them, if any.
    counts: list[int]
    fills: list[Any]
    # For each output, the rows with a blank target, with only a blank weight, and left out in all.
    unmeasured: list[int]
    unweighted: list[int]
    left_out: list[int]
    validation_left_out: int = 0
    # Whether every column has a fill, however few its blanks, so that every row has an answer.
    fills_all: bool = False

    @classmethod
    def none(cls, rows: int, variables: int, outputs: int) -> Blanks:
        kept = np.packbits(np.ones(rows, bool))
        zeros = [0] * outputs
        return cls(rows, kept, [0] * variables, [None] * variables, zeros, zeros, zeros)

    @property
    def is_kept(self) -> NDArray[np.bool_]:
        return np.unpackbits(self.kept, count=self.rows).astype(bool)

    @property
    def has_stand_ins(self) -> bool:
        """Whether some output was given rows of no weight, for the sake of another."""
        return max(self.left_out) > self.rows - int(self.is_kept.sum())

    def for_output(self, output: int) -> Blanks:
        own = slice(output, output + 1)
        return replace(
            self,
            unmeasured=self.unmeasured[own],
            unweighted=self.unweighted[own],
            left_out=self.left_out[own],
        )


def fill_text(fill: Any, is_categorical: bool) -> str:
    if is_categorical:
        return "the pooled value" if fill == UNSEEN else f"the level {BLANK_LEVEL}"
    return f"{fill:.6g}"


def has_blanks(values: NDArray[Any] | None) -> bool:
    """The values of a `TypeSpec` are never blank: None or NaN may be one of them."""
    if values is None or values.dtype.kind not in "fc":
        return False
    with np.errstate(over="ignore", invalid="ignore"):
        # One pass at memory speed, with no array of flags.
        return bool(np.isnan(values.sum()) and np.isnan(values).any())


def complete_rows(columns: Iterable[NDArray[Any] | None], rows: int) -> NDArray[np.bool_]:
    is_complete = np.ones(rows, bool)
    for column in columns:
        if column is not None and has_blanks(column):
            is_complete &= ~np.isnan(column)
    return is_complete


def median(column: NDArray[Any]) -> Any:
    """The lower one, which is a value that the column has, even if it counts or labels."""
    known = column[~np.isnan(column)]
    middle = (len(known) - 1) // 2
    return np.partition(known, middle)[middle].item() if len(known) else None


def with_median(column: NDArray[Any]) -> NDArray[Any]:
    return filled(column, [median(column)]) if has_blanks(column) else column


def filled(table: NDArray[Any], fills: Sequence[Any]) -> NDArray[Any]:
    """With each column's blanks replaced by its fill, unless that is None."""
    if not (given := [fill for fill in fills if fill is not None]):
        return table
    values = [np.nan if fill is None else fill for fill in fills]
    return np.where(np.isnan(table), np.array(values, np.result_type(table, *given)), table)
