"""The names of a table's columns, and finding them again in another table."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import checks


@dataclass(frozen=True)
class Columns:
    """Names are any text, and `named` is false when we made them up.

    Equations see only the columns at the positions `used`. `numbers` are the labels of a frame
    that had only integers for them.
    """

    names: list[str]
    named: bool
    used: list[int]
    numbers: list[int] | None = None

    @classmethod
    def of(cls, X: Any, width: int, variable_names: Any = None) -> "Columns":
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

    def only_used(self) -> "Columns":
        numbers = self.numbers and [self.numbers[position] for position in self.used]
        return Columns(self.used_names, self.named, list(range(len(self.used))), numbers)

    def read(
        self, X: Any, argument: str, convert: Callable[[Any, str], NDArray[Any]]
    ) -> NDArray[Any]:
        """Give the used columns of another table: by name if it has them, else by position."""
        labels = self._labels_in(X, argument)
        if labels is not None:
            return convert(X if labels == _labels(X) else X[labels], argument)
        table = convert(X, argument)
        if table.shape[1] != len(self.names):
            raise ValueError(
                f"{argument} has {table.shape[1]} features, but PySRRegressor is expecting "
                f"{len(self.names)} features as input."
            )
        return table if len(self.used) == len(self.names) else table[:, self.used]

    def views(self, X: Any, argument: str) -> list[NDArray[Any]] | None:
        """The columns that `read` gives, not copied or checked. None unless plainly real."""
        labels = self._labels_in(X, argument)
        if labels is not None:
            views = [np.asarray(X[label]) for label in labels]
        elif type(X) is np.ndarray and X.shape[1:] == (len(self.names),):
            views = [X[:, position] for position in self.used]
        else:
            return None
        return views if all(map(_is_exact_as_float, views)) else None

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

    def _labels_in(self, X: Any, argument: str) -> list[Any] | None:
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
        wanted = dict.fromkeys(names[position] for position in self.used)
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
