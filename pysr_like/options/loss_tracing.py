"""Rewriting an elementwise NumPy loss as Julia source, so that the search never calls Python.

The function is called once on stand-ins that record what is done to them. Anything that is not
known to mean the same in Julia, row by row, raises.
"""

import math
from collections.abc import Callable
from numbers import Real
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

LONGEST_SOURCE = 10_000

_SAME_NAME = "sign exp expm1 sin cos tan sinh cosh tanh square cbrt floor ceil hypot"
_ARITHMETIC = {
    **{name: name for name in _SAME_NAME.split()},
    **{name: f"safe_{name}" for name in ("log", "log2", "log10", "log1p", "sqrt")},
    "add": "+",
    "subtract": "-",
    "multiply": "*",
    "divide": "/",
    "negative": "-",
    "power": "safe_pow",
    "absolute": "abs",
    "fabs": "abs",
    "arctan": "atan",
    "maximum": "max",
    "minimum": "min",
    "remainder": "mod",
}
_COMPARISONS = {
    "less": "<",
    "less_equal": "<=",
    "greater": ">",
    "greater_equal": ">=",
    "equal": "==",
    "not_equal": "!=",
}
_LOGIC = {"bitwise_and": "&", "bitwise_or": "|", "invert": "!"}


def julia_source(function: Callable[..., Any], arity: int) -> str | None:
    """The function of real numbers as Julia source, or None if it cannot be traced."""
    names = ("prediction", "target", "weight")[:arity]
    try:
        result = function(*(_Column(f"Float64({name})") for name in names))
    except Exception:  # The function is called for real later, and its own errors show then.
        return None
    return f"({', '.join(names)}) -> {_number(result)}" if isinstance(result, _Column) else None


class _Column(NDArrayOperatorsMixin):
    def __init__(self, source: str, is_mask: bool = False) -> None:
        if len(source) > LONGEST_SOURCE:
            raise TypeError("too long to trace")
        self.source, self.is_mask = source, is_mask

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **keywords: Any) -> Any:
        name = ufunc.__name__
        if method != "__call__" or keywords:
            return NotImplemented
        if all(getattr(item, "is_mask", False) for item in inputs):
            return _Column(f"({_LOGIC[name]})({', '.join(m.source for m in inputs)})", True)
        if name == "power" and isinstance(inputs[1], Real) and inputs[1] == 2:
            name, inputs = "square", inputs[:1]
        function = _COMPARISONS.get(name) or _ARITHMETIC[name]
        return _Column(f"({function})({', '.join(map(_number, inputs))})", name in _COMPARISONS)

    def __array_function__(self, function: Any, _: Any, inputs: Any, keywords: Any) -> Any:
        if keywords or len(inputs) != 3:
            return NotImplemented
        if function is np.where and inputs[0].is_mask:
            return _Column(f"ifelse({inputs[0].source}, {', '.join(map(_number, inputs[1:]))})")
        if function is np.clip:
            return np.minimum(np.maximum(inputs[0], inputs[1]), inputs[2])
        return NotImplemented

    def __array__(self, *_: Any, **__: Any) -> Any:
        raise TypeError("a traced column has no values")

    def __bool__(self) -> bool:
        raise TypeError("a traced column has no values")


def _number(value: Any) -> str:
    if isinstance(value, _Column):
        return f"Float64({value.source})" if value.is_mask else value.source
    if not isinstance(value, Real) or not math.isfinite(value):
        raise TypeError("not a finite scalar")
    return repr(float(value))
