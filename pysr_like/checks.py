"""Checks of single arguments. Each returns the value as plain data."""

import math
from collections.abc import Collection, Iterable, Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np


def integer(argument: str, value: Any, low: int = 0, high: float = math.inf) -> int:
    """Accept a whole number in a range. People write `1e6`, so floats may pass."""
    whole = isinstance(value, Integral) or (isinstance(value, Real) and float(value).is_integer())
    if isinstance(value, bool) or not whole or not low <= value <= high:
        span = f"of at least {low}" if high == math.inf else f"from {low} to {high}"
        raise ValueError(f"`{argument}` must be a whole number {span}, not {value!r}.")
    return int(value)


def number(argument: str, value: Any, low: float = -math.inf) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not float(value) >= low:
        span = "" if low == -math.inf else f" of at least {low:g}"
        raise ValueError(f"`{argument}` must be a number{span}, not {value!r}.")
    return float(value)


def flag(argument: str, value: Any) -> bool:
    return bool(choice(argument, value, (True, False)))


def choice[T](argument: str, value: T, choices: Collection[Any]) -> T:
    if isinstance(value, np.ndarray) or value not in tuple(choices):
        listed = ", ".join(map(repr, choices))
        raise ValueError(f"`{argument}` must be one of {listed}, not {value!r}.")
    return value


def source(argument: str, value: Any) -> str:
    if not isinstance(value, str) or not value.strip():
        raise ValueError(f"`{argument}` must contain Julia source, not {value!r}.")
    return str(value)


def identifier(argument: str, value: Any) -> str:
    if not isinstance(value, str) or not value.isidentifier():
        raise ValueError(f"`{argument}`: {value!r} is not an identifier.")
    return str(value)


def is_sequence(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def sequence(argument: str, value: Any) -> list[Any]:
    if not is_sequence(value):
        raise ValueError(f"`{argument}` must be a list, such as [{value!r}].")
    return list(value)


def mapping(argument: str, value: Any) -> Mapping[Any, Any]:
    """Accept a dict, or None for an empty one."""
    if value is not None and not isinstance(value, Mapping):
        raise ValueError(f"`{argument}` must be a dict, not {value!r}.")
    return value or {}


def distinct(argument: str, names: list[str]) -> list[str]:
    seen: set[str] = set()
    for name in names:
        if name in seen:
            raise ValueError(f"`{argument}` uses the name {name!r} more than once.")
        seen.add(name)
    return names
