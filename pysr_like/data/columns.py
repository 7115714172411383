"""The names of a table's columns, and finding them again in another table."""

import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .. import checks
from .categories import Categories, coded
from .frames import mixed_as_frame, series_as_frame
from .times import Clock, counted

Convert = Callable[[Any, str], NDArray[Any]]


@dataclass(frozen=True)
class Columns:
    """Names are any text, and `named` is false when we made them up.

    Equations see only the columns at the positions `used`. `numbers` are the labels of a frame
    that had only integers for them. If some columns hold times, `clocks` has an entry for each
    column, and so has `categories` if some hold labels. A variable is a position in `used`.
    """

    names: list[str]
    named: bool
    used: list[int]
    numbers: list[int] | None = None
    clocks: list[Clock | None] | None = None
    categories: list[Categories | None] | None = None

    @classmethod
    def from_plain(cls, saved: dict[str, Any]) -> Columns:
        clocks = [clock and Clock(**clock) for clock in saved.get("clocks") or ()]
        categories = [levels and Categories(**levels) for levels in saved.get("categories") or ()]
        return replace(cls(**saved), clocks=clocks or None, categories=categories or None)

    @classmethod
    def of(cls, X: Any, width: int, variable_names: Any = None) -> Columns:
        labels = _labels(X)
        numbers = list(map(int, labels)) if labels and not _is_named(labels) else None
        if variable_names is not None:
            names = list(map(str, checks.sequence("variable_names", variable_names)))
            if not _is_named(labels):
                return cls(_one_each(names, width), True, list(range(width)), numbers)
            if names != _names(labels):
                warnings.warn(
                    "`variable_names` is ignored: the DataFrame's own column names are used.",
                    stacklevel=5,
                )
        names = _names(labels or list(range(width)))
        return cls(
            checks.distinct("X", names), not _is_default(labels), list(range(width)), numbers
        )

    @property
    def used_names(self) -> list[str]:
        return [self.names[position] for position in self.used]

    @property
    def used_clocks(self) -> list[Clock | None]:
        return self._clocks_at(self.used)

    @property
    def used_categories(self) -> list[Categories | None]:
        return self._categories_at(self.used)

    def position_of(self, key: Any, argument: str) -> int:
        """That of a column which an option gives by name or by position."""
        if isinstance(key, Integral) and not isinstance(key, bool):
            return checks.integer(f"a position in {argument}", key, 0, len(self.names) - 1)
        if key not in self.names:
            close = get_close_matches(str(key), self.names, n=1)
            hint = f"Did you mean {close[0]!r}?" if close else f"They are {self.names!r:.200}."
            raise ValueError(f"`{argument}` names {key!r}, which is no column of `X`. {hint}")
        return self.names.index(key)

    def with_levels_in(self, X: Any, argument: str, convert: Convert) -> Columns:
        """With the labels that are new in another table added to the categories."""
        if not self.categories:
            return self
        categories = list(self.categories)
        for position, levels in enumerate(categories):
            if levels is not None:
                table = pd.DataFrame(self._cells(X, argument, convert, [position]))
                levels.check_kind(table, 0, argument)
                categories[position] = levels.with_levels_in(table.iloc[:, 0])
        return replace(self, categories=categories)

    def only_used(self) -> Columns:
        numbers = self.numbers and [self.numbers[position] for position in self.used]
        everything = list(range(len(self.used)))
        clocks, categories = self.used_clocks, self.used_categories
        return Columns(self.used_names, self.named, everything, numbers, clocks, categories)

    def read(
        self, X: Any, argument: str, convert: Convert, variables: Sequence[int] | None = None
    ) -> NDArray[Any]:
        """Another table's `variables`, or all: by name if it has names, else by position."""
        wanted = self.used if variables is None else [self.used[i] for i in variables]
        table = self._cells(X, argument, convert, wanted)
        if not wanted:
            return np.empty((len(X), 0))
        table = coded(table, self._categories_at(wanted), argument)
        return convert(counted(table, self._clocks_at(wanted), argument), argument)

    def views(self, X: Any, argument: str, variables: Sequence[int]) -> list[NDArray[Any]] | None:
        """The columns that `read` gives, not copied or checked. None unless plainly real."""
        wanted = [self.used[i] for i in variables]
        labels = self._labels_in(X, argument, wanted)
        if labels is not None:
            views = [np.asarray(X[label]) for label in labels]
        elif type(X) is np.ndarray and X.shape[1:] == (len(self.names),):
            views = [X[:, position] for position in wanted]
        else:
            return None
        is_converted = any(self._clocks_at(wanted)) or any(self._categories_at(wanted))
        return views if not is_converted and all(map(_is_exact_as_float, views)) else None

    def in_order(self, given: Any, argument: str) -> Any:
        """Turn a dict or a Series by column name into a list. Anything else is left as it is."""
        keys = list(given.keys()) if self.named and hasattr(given, "keys") else []
        has_names = _is_named(keys) or bool(self.numbers and set(self.names) <= set(_names(keys)))
        if not has_names and not isinstance(given, Mapping):
            return given
        by_name = dict(zip(_names(list(given.keys())), dict(given).values(), strict=True))
        if missing := [name for name in self.names if name not in by_name]:
            raise ValueError(f"`{argument}` has no entry for the columns {missing!r:.200}.")
        return [by_name[name] for name in self.names]

    def _clocks_at(self, positions: list[int]) -> list[Clock | None]:
        return [self.clocks[position] if self.clocks else None for position in positions]

    def _categories_at(self, positions: list[int]) -> list[Categories | None]:
        return [self.categories[position] if self.categories else None for position in positions]

    def _cells(self, X: Any, argument: str, convert: Convert, wanted: list[int]) -> Any:
        X = self._framed(X, argument)
        labels = self._labels_in(X, argument, wanted)
        if labels is None:
            return self._by_position(X, argument, convert, wanted)
        return X if labels == _labels(X) else X[labels]

    def _framed(self, X: Any, argument: str) -> Any:
        if isinstance(X, pd.Series) and X.index.dtype.kind == "O" and self.used_names[0] in X.index:
            raise ValueError(
                f"`{argument}` is one row as a Series, which would be read as one column. Pass a "
                "table of one row, as in `table.iloc[[0]]`."
            )
        return series_as_frame(X)

    def _by_position(self, X: Any, argument: str, convert: Convert, wanted: list[int]) -> Any:
        table = mixed_as_frame(X)
        if not isinstance(table, pd.DataFrame) and (type(X) is not np.ndarray or X.ndim != 2):
            table = mixed_as_frame(convert(table, argument))
        if table.shape[1] != len(self.names):
            raise ValueError(
                f"{argument} has {table.shape[1]} features, but pysr_like is expecting "
                f"{len(self.names)} features as input."
            )
        if len(wanted) == len(self.names):
            return table
        if isinstance(table, pd.DataFrame):
            return table.iloc[:, wanted]
        # With labels, so that an error names the column as the user counts.
        return pd.DataFrame(table[:, wanted], columns=wanted, copy=False)

    def _labels_in(self, X: Any, argument: str, positions: list[int]) -> list[Any] | None:
        labels = _labels(X)
        if not labels or (self.named and not self.numbers and _is_default(labels)):
            return None
        is_numbered = not _is_named(labels)
        names = _names(self.numbers) if is_numbered and self.numbers else self.names
        found = _names(labels)
        label_of = {alias: label for label in labels for alias in _aliases(label)}
        label_of |= dict(zip(found, labels, strict=True))
        # pandas' own 0, 1, 2 are no names, so other numbers than the fit's must be chosen by both.
        both_chosen = not _is_default(labels) and not _is_default(self.numbers or [])
        is_same = len(labels) == len(names) and all(name in label_of for name in names)
        if is_numbered and not both_chosen and not is_same:
            return None
        # Names that we made up may match a few of another table's by chance.
        has_all = all(names[position] in label_of for position in self.used)
        if not self.named and not has_all and not set(found) < set(names):
            return None
        wanted = dict.fromkeys(names[position] for position in positions)
        if missing := [name for name in wanted if name not in label_of]:
            if not self.named:
                return None
            raise ValueError(
                f"`{argument}` is missing features that the model was fitted on: "
                f"{', '.join(map(repr, missing[:10]))}."
            )
        checks.distinct(argument, [name for name in found if name in wanted])
        return [label_of[name] for name in wanted]


def _labels(X: Any) -> list[Any]:
    return list(getattr(X, "columns", ()))


def _is_named(labels: Iterable[Any]) -> bool:
    return not all(isinstance(label, Integral) for label in labels)


def _is_default(labels: list[Any]) -> bool:
    return not _is_named(labels) and labels == list(range(len(labels)))


def _aliases(label: Any) -> list[str]:
    """A CSV file turns the label 450 into text, and PySR writes spaces as underscores."""
    text = str(label)
    return [text, f"x{text}"] if text.isdecimal() else [text.replace(" ", "_")]


def _is_exact_as_float(column: NDArray[Any]) -> bool:
    """At either precision."""
    if column.dtype.kind in "iu":
        # With no negative number, this one pass gives a bound.
        if (bits := int(np.bitwise_or.reduce(column))) >= 0:
            return bits < 2**24
        return int(column.min()) >= -(2**24) and int(column.max()) <= 2**24
    return column.dtype.kind in "bf"


def _names(labels: list[Any]) -> list[str]:
    """A bare number would read as a constant in an equation."""
    return [f"x{c}" if isinstance(c, Integral) else str(c) for c in labels]


def _one_each(names: list[str], width: int) -> list[str]:
    if len(names) != width:
        raise ValueError(
            f"`variable_names` must give one name per feature: it has {len(names)}, "
            f"and `X` has {width} columns."
        )
    return checks.distinct("variable_names", names)
