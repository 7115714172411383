"""What PyTorch and JAX share for constants that vary by level."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..data.categories import UNSEEN
from ..equations.namespaces import Namespace
from ..equations.program import Program
from ..equations.vocabulary import Vocabulary


def flattened(values: Sequence[Any], vocabulary: Vocabulary) -> NDArray[Any]:
    """An equation's `values` as one vector, in the order of the rows of `constants()`."""
    return np.concatenate([[], *map(np.ravel, values)]).astype(vocabulary.dtype)


def unflattened(parameters: Any, program: Program, vocabulary: Vocabulary) -> list[Any]:
    levels = {
        step.subject: len(vocabulary.categories[program.column_of(step)].labels)
        for step in program.steps
        if step.kind == "by_level"
    }
    values, start = [], 0
    for place in range(len(parameters) - sum(levels.values())):
        end = start + 1 + levels.get(place, 0)
        values.append(parameters[start:end] if place in levels else parameters[start])
        start = end
    return values


def as_codes(xp: Namespace, column: Any, variable: int, vocabulary: Vocabulary) -> Any:
    """A categorical column of `to_numbers` as codes, and any other as it is.

    `xp` works in Float32, in which a label is the same whatever the precision of its table.
    """
    if (categories := vocabulary.categories.get(variable)) is None:
        return column
    order, given = np.argsort(categories.numbers), xp.number(column)
    numbers = xp.number(categories.numbers[order])
    found = xp.clip(xp.searchsorted(numbers, xp.ravel(given)), 0, len(order) - 1)
    # Where labels are not numbers, an unknown number is a mistake, and no unseen level.
    unknown = xp.where(xp.isnan(given), math.nan, UNSEEN if categories.are_numbers else math.nan)
    return xp.where(numbers[found] == given, xp.number(order)[found], unknown)
