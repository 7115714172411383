"""What is known of the law's shape: where it rises or falls, its bounds, and points on it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import Any

import pandas as pd

from .. import checks
from ..data.columns import Columns
from ..data.dataset import Data
from ..data.times import counted
from ..engine.schema import Requirement

SHAPES = ("monotonic_cst", "bounds", "passes_through")

# The coordinates that are given, by their columns' positions, and the value there.
_Point = tuple[dict[int, float], float]


@dataclass(kw_only=True, eq=False, repr=False)
class ShapeOptions:
    monotonic_cst: Mapping[str | int, int] | Sequence[int] | None = None
    bounds: tuple[float | None, float | None] | None = None
    passes_through: Sequence[tuple[Any, float]] | None = None
    domain: Mapping[str | int, tuple[Any, Any]] | None = None


def describe_shape(options: ShapeOptions, data: Data) -> list[Requirement] | None:
    """A column that `select_k_features` has dropped is in no equation, and so needs no rule."""
    if all(getattr(options, name) is None for name in SHAPES):
        if options.domain is not None:
            raise ValueError(
                "`domain` says where `monotonic_cst`, `bounds` and `passes_through` hold. Give one "
                "of them, or leave it out."
            )
        return None
    columns = data.columns
    signs, (low, high) = _signs(options.monotonic_cst, columns), _bounds(options.bounds)
    points = list(_points(options.passes_through, columns))
    _refuse_contradictions(points, signs, low, high)
    box = _box(options.domain, data)
    shape: list[Requirement] = []
    for variable, position in enumerate(columns.used):
        if sign := signs.get(position):
            least, most = sorted([0.0, sign * math.inf])
            shape.append({"column": variable, "low": least, "high": most, "box": box})
    if math.isfinite(low) or math.isfinite(high):
        shape.append({"column": None, "low": low, "high": high, "box": box})
    for at, value in points:
        sides = zip(columns.used, box, strict=True)
        place = [[at[position]] * 2 if position in at else side for position, side in sides]
        shape.append({"column": None, "low": value, "high": value, "box": place})
    return shape or None


def _signs(given: Any, columns: Columns) -> dict[int, int]:
    entries = {} if given is None else _by_position("monotonic_cst", given, columns)
    return {i: int(checks.choice("monotonic_cst", s, (-1, 0, 1))) for i, s in entries.items()}


def _bounds(given: Any) -> tuple[float, float]:
    low, high = (None, None) if given is None else _pair("bounds", given, "(low, high)")
    low = -math.inf if low is None else checks.number("bounds", low)
    high = math.inf if high is None else checks.number("bounds", high)
    if not low < high:
        raise ValueError(f"`bounds` must be (low, high) with low below high, not {given!r}.")
    return low, high


def _points(given: Any, columns: Columns) -> Iterator[_Point]:
    argument = "passes_through"
    for point in () if given is None else checks.sequence(argument, given):
        where, value = _pair(argument, point, 'a list of pairs, such as [({"x": 0}, 1.5)]')
        is_lone = not checks.is_sequence(where) and not isinstance(where, Mapping)
        at = _by_position(argument, [where] if is_lone else where, columns)
        if not at:
            raise ValueError(f"Each point of `{argument}` must give the value of some column.")
        yield (
            {i: _coordinate(argument, x, i, columns) for i, x in at.items()},
            _finite(argument, value),
        )


def _box(domain: Any, data: Data) -> list[list[float]]:
    ends = zip(data.X.min(axis=0).tolist(), data.X.max(axis=0).tolist(), strict=True)
    box = dict(zip(data.columns.used, map(list, ends), strict=True))
    for key, given in checks.mapping("domain", domain).items():
        position = data.columns.position_of(key, "domain")
        pair = _pair(f"domain[{key!r}]", given, "(low, high)")
        wider = [_coordinate("domain", x, position, data.columns) for x in pair if x is not None]
        if wider != sorted(wider):
            raise ValueError(f"`domain[{key!r}]` must be (low, high), not {given!r}.")
        if position in box:
            box[position] = [min(box[position] + wider), max(box[position] + wider)]
    return list(box.values())


def _refuse_contradictions(
    points: list[_Point], signs: dict[int, int], low: float, high: float
) -> None:
    for _, value in points:
        if not low <= value <= high:
            raise ValueError(
                f"`passes_through` has the value {value:g}, which is outside `bounds`. Correct one."
            )
    for (here, first), (there, second) in permutations(points, 2):
        # A column that either point leaves open can be the same in both.
        moves = {i: there[i] - here[i] for i in here.keys() & there.keys() if there[i] != here[i]}
        if second < first and all(signs.get(i, 0) * move > 0 for i, move in moves.items()):
            cause = "go against `monotonic_cst`" if moves else "can be at one place"
            raise ValueError(
                f"The points of `passes_through` with the values {first:g} and {second:g} {cause}. "
                "Correct or drop one."
            )


def _by_position(argument: str, given: Any, columns: Columns) -> dict[int, Any]:
    """From a dict by name or position, or a list with an entry for each column."""
    if hasattr(given, "items"):
        return {columns.position_of(key, argument): value for key, value in given.items()}
    if not checks.is_sequence(given) or len(entries := list(given)) != len(columns.names):
        raise ValueError(
            f"`{argument}` needs a dict by column name, or an entry for each of the "
            f"{len(columns.names)} columns of `X`, not {given!r:.100}."
        )
    return dict(enumerate(entries))


def _pair(argument: str, given: Any, form: str) -> list[Any]:
    if not checks.is_sequence(given) or len(pair := list(given)) != 2:
        raise ValueError(f"`{argument}` must be {form}, but it has {given!r:.100}.")
    return pair


def _coordinate(argument: str, value: Any, position: int, columns: Columns) -> float:
    if clock := columns.clocks and columns.clocks[position]:
        table = pd.DataFrame({columns.names[position]: [value]})
        value = counted(table, [clock], argument).iloc[0, 0]
    return _finite(argument, value)


def _finite(argument: str, value: Any) -> float:
    if math.isinf(number := checks.number(argument, value)):
        raise ValueError(f"`{argument}` takes finite numbers, not {value!r}.")
    return number
