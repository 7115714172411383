"""Julia functions given in place of source, as in `elementwise_loss=jl.seval("...")`."""

from collections.abc import Mapping
from typing import Any

from ..engine.proxy import JuliaValue, source_for
from . import Options

_SOURCES = (
    "binary_operators",
    "unary_operators",
    "operators",
    "elementwise_loss",
    "loss_function",
    "loss_function_expression",
    "complexity_mapping",
    "early_stop_condition",
)


def with_sources(options: Options) -> Options:
    """A copy in which source stands for each Julia value, so that it is saved like any other."""
    # Of the same class, which has an estimator's own parameters. `copy.copy` would pickle it.
    copy, values = object.__new__(type(options)), vars(options)
    vars(copy).update(values | {name: _as_source(values[name]) for name in _SOURCES})
    return copy


def _as_source(value: Any) -> Any:
    if isinstance(value, JuliaValue):
        return source_for(value)
    if isinstance(value, Mapping):
        return {key: _as_source(item) for key, item in value.items()}
    return type(value)(map(_as_source, value)) if type(value) in (list, tuple) else value
