"""A constant that varies by level, as a SymPy function of its column.

A `Piecewise` would take quadratic time to build, and could not hold text.
"""

import keyword
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import sympy
from numpy.typing import NDArray
from sympy.core.symbol import Str

from ..data.categories import Categories, by_code, coded


@dataclass(frozen=True, eq=False)
class LevelTable:
    """`values` are by code. It takes labels, or the numbers that `to_numbers` has for them."""

    name: str
    column: str
    categories: Categories
    values: NDArray[Any]

    def call(self) -> Any:
        # `lambdify` writes the name into source, and calls `_imp_` for it.
        name = self.name + "_" * keyword.iskeyword(self.name)
        return sympy.Function(name, _imp_=self, eval=_Substitution(self))(sympy.Symbol(self.column))

    def __call__(self, labels: Any) -> Any:
        if isinstance(labels, sympy.Basic):
            # `evalf` tries this on the column's symbol, which must not pass for an unseen label.
            raise TypeError(f"{labels} is not a label.")
        table = pd.DataFrame({self.column: np.ravel(labels)})
        codes = coded(table, [self.categories], "labels").to_numpy(float).reshape(np.shape(labels))
        return by_code(self.values, codes)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, LevelTable)
            and self.categories == other.categories
            and np.array_equal(self.values, other.values)
        )

    def __hash__(self) -> int:
        return hash(self.name)


@dataclass(frozen=True)
class _Substitution:
    """SymPy compares functions by their `eval`, and a bound method would differ in each copy."""

    table: LevelTable

    def __call__(self, label: Any) -> Any:
        """None leaves the call as it is. `subs` makes a word a symbol, and leaves a `Str` alone."""
        is_word = label.is_Symbol and label.name != self.table.column
        if isinstance(label, Str) or (is_word and label.name in self.table.categories.labels):
            return sympy.Float(self.table(label.name))
        if label.is_Number:
            return sympy.Float(self.table(int(label) if label.is_Integer else float(label)))
        return None


def table_behind(call: Any) -> LevelTable | None:
    table = getattr(call.func, "_imp_", None)
    return table if isinstance(table, LevelTable) else None
